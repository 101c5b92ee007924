/* Reaches the solvers' GPU kernels on small grids, each array in its own allocation, for compute-sanitizer.
 */
#include "solve/diffusion_plain.h"
#include "solve/tortuosity_sample.h"

static tufa_context *watched_context(void)
{
    return test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
}

static void sanitize_medium(tufa_context *context, medium medium)
{
    plain_balance(&medium);
    bed bed = bed_make(context, &medium);
    double *expected = plain_solve(&medium);
    bed_solve(&bed);
    bed_step(&bed, 5, TUFA_CRANK_NICOLSON);
    scene_assert_field(&medium.scene, bed.u, expected, 2e-5 * medium_largest(&medium, expected));
    free(bed_flux(&bed));
    free(expected);
    bed_free(&bed);
    medium_free(&medium);
}

Test(cuda_sanitize, diffusion)
{
    tufa_context *context = watched_context();
    sanitize_medium(context, medium_rock(&(scene_spec){{27, 18, 17}, SCATTERED, .periodic = "y"}, TUFA_F32));

    /* Constant k, long cells and floating parts take other paths. */
    medium even = medium_make(&(scene_spec){{70, 45}, SCATTERED, .periodic = "y"}, TUFA_F64);
    even.options.spacing[1] = 2;
    medium_bound(&even, TUFA_AT_X_LOW, TUFA_FIXED_FLUX, 1);
    sanitize_medium(context, even);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, tortuosity)
{
    tufa_context *context = watched_context();
    tufa_volume *volume = sample_solid(context, 26, 19, 17);
    sample_scatter(volume, 0.6, 2, 1);
    const sample_phases phases[] = {phases_of(1, 1, 1), phases_of(1, 0.1, 0)};
    for (int i = 0; i < COUNT_OF(phases); i++) {
        const tufa_tortuosity_options options = {phases[i].phases, 2, i, i, {[2] = i}, .keep_fields = true};
        const tufa_tortuosity_result result = sample_converge(context, volume, options);
        tufa_field_destroy(result.concentration);
        tufa_field_destroy(result.flux);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
