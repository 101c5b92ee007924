/* The error estimate against far tighter solves, on geometries that invite false convergence. */
#include <math.h>

#include "solve/tortuosity_sample.h"

constexpr double tight = 1e-10;

static void assert_covers(const tufa_tortuosity_result *result, double truth, int seed)
{
    const double error = result->relative_diffusivity / truth - 1;
    cr_assert(error > -2 * tight && error <= result->error_estimate + 2 * tight,
              "seed %d: an error of %g after %d iterations, estimated as %g", seed, error, result->iterations,
              result->error_estimate);
}

static void assert_honest(tufa_context *context, const tufa_volume *volume, const sample_phases *phases,
                          int seed)
{
    tufa_tortuosity_options options = {phases->phases, 3, .convention = seed % 2, .tolerance = tight,
                                       .max_iterations = 1000};
    const double truth = sample_converge(context, volume, options).relative_diffusivity;
    const double tolerances[] = {1e-1, 1e-2, 1e-3, 0, 1e-6};
    options.max_iterations = 0;
    for (int i = 0; i < COUNT_OF(tolerances); i++) {
        options.tolerance = tolerances[i];
        const tufa_tortuosity_result result = sample_converge(context, volume, options);
        assert_covers(&result, truth, seed);
    }
}

typedef void (*carve_fn)(tufa_volume *volume, int seed);

static void try_seeds(tufa_backend backend, carve_fn carve, sample_phases phases)
{
    tufa_context *context = test_context(backend);
    for (int seed = 0; seed < 8; seed++) {
        tufa_volume *volume =
            seed < 6 ? sample_solid(context, 30 + seed, 26, 23) : sample_solid(context, 90 + seed, 70, 0);
        carve(volume, seed);
        assert_honest(context, volume, &phases, seed);
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

static void sparse_pores(tufa_volume *volume, int seed)
{
    sample_scatter(volume, 0.15, 1, seed);
    sample_wander(volume, seed);
}

static void at_the_percolation_threshold(tufa_volume *volume, int seed)
{
    sample_scatter(volume, volume->dims == 3 ? 0.32 : 0.59, 1, seed);
    sample_wander(volume, seed);
}

static void one_throat(tufa_volume *volume, int seed)
{
    const int32_t wall = 7 + 2 * seed, y = 3 * seed, z = volume->dims == 3 ? 2 * seed : 0;
    sample_scatter(volume, seed % 3 ? 0.85 : 1, 1, seed);
    sample_fill(volume, (tufa_box){{wall - 2, 0, 0}, {wall + 3, INT32_MAX, INT32_MAX}}, 1);
    sample_fill(volume, (tufa_box){{wall, 0, 0}, {wall + 1, INT32_MAX, INT32_MAX}}, 0);
    *sample_cell(volume, wall, y, z) = 1 + seed / 4;
}

static void mixed_cells(tufa_volume *volume, int seed)
{
    sample_scatter(volume, 0.8, 3, seed);
}

static void grains(tufa_volume *volume, int seed)
{
    uint64_t random = seed;
    sample_fill(volume, volume->array.box, 2);
    for (int grain = 0; grain < 40; grain++) {
        tufa_box box;
        for (int axis = 0; axis < 3; axis++) {
            box.hi[axis] = 1 + (int32_t)(random_bits(&random) % volume->array.box.hi[axis]);
            box.lo[axis] = box.hi[axis] - 3 - (int32_t)(random_bits(&random) % 8);
        }
        sample_fill(volume, box, grain % 4 ? 1 : 3);
    }
}

BACKEND_TEST(tortuosity_estimate, is_honest_at_low_porosity)
{
    try_seeds(backend, sparse_pores, phases_of(1, 0, 0));
}

BACKEND_TEST(tortuosity_estimate, is_honest_at_the_percolation_threshold)
{
    try_seeds(backend, at_the_percolation_threshold, phases_of(1, 0, 0));
}

BACKEND_TEST(tortuosity_estimate, is_honest_through_a_single_throat)
{
    try_seeds(backend, one_throat, phases_of(1, 1e-3, 0));
}

BACKEND_TEST(tortuosity_estimate, is_honest_for_contrast_between_cells)
{
    try_seeds(backend, mixed_cells, phases_of(1, 1e-6, 1e-3));
}

BACKEND_TEST(tortuosity_estimate, is_honest_for_contrast_between_grains)
{
    try_seeds(backend, grains, phases_of(1, 1e-6, 1e-3));
}

BACKEND_TEST(tortuosity_estimate, is_honest_when_the_iterations_run_out)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 40, 30, 30);
    at_the_percolation_threshold(volume, 1);
    tufa_tortuosity_options options = pores_along(0);
    options.tolerance = tight;
    const double truth = sample_converge(context, volume, options).relative_diffusivity;
    for (options.max_iterations = 1; options.max_iterations <= 4; options.max_iterations++) {
        tufa_tortuosity_result result;
        ASSERT_FAILS(context, tufa_tortuosity_solve(context, volume, &options, &result), TUFA_NOT_CONVERGED,
                     "");
        assert_covers(&result, truth, 1);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
