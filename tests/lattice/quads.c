/* The GPU takes rows of four full blocks together, once a grid has enough of them to fill it. */
#include "lattice/twin.h"

static void compare(tufa_context *context, const lattice_spec *spec, const scene_spec *scene)
{
    twin *twin = twin_make(context, spec, scene);
    twin_run(twin, 3);
    twin_assert_same(twin);
    twin_free(twin);
}

Test(cuda_lattice_large, quads_match_the_plain_loop)
{
    const scene_spec wrapped = {{96, 96, 128}, FULL, .periodic = "xyz"};
    const scene_spec walled = {{203, 96, 90}, FULL, .periodic = "yz", .origin = {-13, 5, 0}};
    tufa_context *context = test_context(TUFA_BACKEND_CUDA);
    compare(context, &(lattice_spec){&model_d3q19, .type = TUFA_F16}, &wrapped);
    compare(context, &(lattice_spec){&model_d3q27, .type = TUFA_F32}, &wrapped);
    compare(context, &(lattice_spec){&model_d3q7, TUFA_F32, .coefficient_types = {TUFA_U8, TUFA_F16}},
            &walled);
    compare(context, &(lattice_spec){&model_d3q7, .type = TUFA_F16}, &walled);
    tufa_context_destroy(context);
}
