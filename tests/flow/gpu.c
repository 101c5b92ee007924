/* What only concerns the GPU: compiling for it, and compute-sanitizer's case. */
#include "flow/tank.h"

Test(flow_toolkit, each_set_collision_and_type_compiles_for_compute_capability_90)
{
    const tufa_flow_options models[] = {
        {&tufa_d2q9, TUFA_F64, .smagorinsky = 0.1},
        {&tufa_d3q19, .type = TUFA_F16},
        {&tufa_d3q27, .collision = TUFA_REGULARIZED},
    };
#ifndef TESTS_HAVE_CUDA
    skip_without_cuda("this build has no CUDA back end");
#endif
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int i = 0; i < COUNT_OF(models); i++)
        ASSERT_OK(context, tufa_flow_compile(context, &models[i], 90));
    tufa_context_destroy(context);
}

/* Reaches every kernel of a flow, each array in its own allocation. */
Test(cuda_sanitize, flow_with_every_kind_of_boundary)
{
    const tufa_flow_boundary boundaries[] = {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {0.02}},
                                             {TUFA_AT_X_HIGH, .condition = TUFA_FLOW_OUTFLOW},
                                             {TUFA_AT_Y_LOW, .condition = TUFA_FLOW_SLIP},
                                             {TUFA_AT_REGION, TUFA_FLOW_PRESSURE, .label = 1}};
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    tank tank = tank_make(context, &(scene_spec){{27, 24, 25}, NEARLY_FULL, .periodic = "z"});
    tank.labels[scene_index(&tank.scene, (tufa_point){{3, 4, 5}})] = 1;
    tank_fill(&tank, &(tufa_flow_options){.boundaries = boundaries, .boundary_count = COUNT_OF(boundaries)});
    tank_apply(&tank, tufa_flow_start, uniform_state, &(fluid_state){0, {0.02}});
    tank_run(&tank, 3);
    ASSERT_WITHIN(tank_rate(&tank, 0), -0.02 * 24 * 25, 0.1);
    tank_measure(&tank, TUFA_FLUID_VORTICITY, tank.velocity);
    cr_assert_lt(tank_largest(&tank, tank.velocity, 3), 0.05);
    tank_free(&tank);
    tufa_context_destroy(context);
}
