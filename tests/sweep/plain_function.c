/* Callbacks as plain function pointers. */
#include "sweep/rig.h"
#include "sweep/trial.h"

#define TUFA_TYPED(name) name
#define tufa_cell tufa_site
#define tufa_value double
#define tufa_get tufa_site_get
#define tufa_set tufa_site_set
#define tufa_neighbor tufa_site_neighbor
#define tufa_neighbor_or tufa_site_neighbor_or
#define tufa_has_neighbor tufa_site_has_neighbor
#define tufa_coefficient tufa_site_coefficient
#define tufa_reduce tufa_site_reduce
#define tufa_coordinate tufa_site_coordinate
#define tufa_step tufa_site_step
#define tufa_dims tufa_site_dims
#include "stencils/mix_rule.h"

typedef struct {
    mix_form form;
    int64_t *calls;
} plain_params;

static void plain_mix(tufa_site *site, const void *params)
{
    const plain_params *given = params;
    ++*given->calls;
    mix(site, &trial_params, given->form);
}

static void assert_matches_dense_loop(tufa_context *context, tufa_type type, const scene_spec *scene)
{
    const tufa_stencil stencil = tufa_stencil_from_function("plain", &integer_survey.spec, plain_mix);
    const problem_spec spec = {&stencil,
                               type,
                               .steps = 3,
                               .first_step = 4,
                               .coefficient_types = {TUFA_U8},
                               .boundaries = {{TUFA_AT_Y_HIGH, TUFA_FIXED_WALL, .value = 2}}};
    problem problem = problem_make(&spec, scene);
    const outcome expected = reference_run(&problem, reference_mix, &trial_params);

    int64_t calls = 0;
    const plain_params params = {mix_form_of(&stencil.spec, !tufa_type_is_real(type)), &calls};
    rig rig = rig_make(context, &problem);
    rig_start(&rig, TUFA_METHOD_AUTO);
    ASSERT_OK(context, tufa_sweep_run(rig.sweep, &params, spec.steps));
    rig_assert_outcome(&rig, &expected, trial_tolerance(type));
    cr_assert_eq(tufa_sweep_method(rig.sweep), TUFA_METHOD_CHECKED);
    cr_assert_eq(calls, spec.steps * scene_active_count(&problem.scene));

    rig_free(&rig);
    free(expected.values);
    problem_free(&problem);
}

Test(cpu_plain_function, serves_every_type_once_a_cell_and_step)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (tufa_type type = TUFA_F32; type <= TUFA_U8; type++) {
        assert_matches_dense_loop(context, type, &seamed_3d[0]);
        assert_matches_dense_loop(context, type, &seamed_2d[1]);
    }
    tufa_context_destroy(context);
}

static void look_too_far(tufa_site *site, const void *params)
{
    (void)params;
    tufa_site_set(site, 0, tufa_site_neighbor(site, 0, 0, 1000, 0));
}

BACKEND_TEST(plain_function, is_checked_on_the_cpu_and_refused_on_the_gpu)
{
    tufa_context *context = test_context(backend);
    const tufa_stencil stencil =
        tufa_stencil_from_function("curious", &(tufa_stencil_spec){.radius = 1}, look_too_far);
    scene scene = scene_make(&plain_3d[0]);
    tufa_grid *grid = scene_grid(&scene, context);
    tufa_sweep_options options = {};
    tufa_sweep *sweep = nullptr;
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F64, 1, &options.fields[0]));

    const tufa_status status = tufa_sweep_create(grid, &stencil, &options, &sweep);
    if (backend == TUFA_BACKEND_CUDA) {
        ASSERT_FAILS(context, status, TUFA_UNSUPPORTED, "CPU");
    } else {
        ASSERT_OK(context, status);
        ASSERT_FAILS(context, tufa_sweep_run(sweep, nullptr, 1), TUFA_BAD_STENCIL, "(0, 0, 1000)");
    }
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(options.fields[0]);
    tufa_grid_destroy(grid);
    scene_free(&scene);
    tufa_context_destroy(context);
}
