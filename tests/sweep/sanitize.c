/* Reaches every GPU kernel on small grids, each array in its own allocation, for compute-sanitizer. The
 * problems are among those of the other trials, so their compiled code is shared. */
#include "sweep/trial.h"

static void sanitize(const problem_spec *spec, const scene_spec *scene)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    trial_mix(context, spec, scene);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, full_and_ragged_blocks)
{
    sanitize(&(problem_spec){&real_star1, TUFA_F32, .steps = 5},
             &(scene_spec){{75, 48, 33}, .pattern = NEARLY_FULL});
}

Test(cuda_sanitize, two_dimensions)
{
    sanitize(&(problem_spec){&real_survey, TUFA_F32, .steps = 5},
             &(scene_spec){{150, 70}, BLOBS, .periodic = "x"});
}

Test(cuda_sanitize, one_dimension)
{
    sanitize(&(problem_spec){&real_star4, TUFA_F64, .steps = 2},
             &(scene_spec){{2100}, FULL, .periodic = "x"});
}

Test(cuda_sanitize, seams_regions_coefficients_and_reductions)
{
    const problem_spec spec = {&integer_survey, TUFA_U8, .steps = 5, .coefficient_types = {TUFA_U8},
                               .boundaries = {{TUFA_AT_REGION, TUFA_FIXED_VALUE, .value = 2, .label = SPECKS},
                                              {TUFA_AT_Z_LOW, TUFA_FIXED_WALL, .value = 3}}};
    sanitize(&spec, &(scene_spec){{27, 24, 25}, NEARLY_FULL, .periodic = "xy"});
}
