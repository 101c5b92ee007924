/* How the iterations depend on size, contrast and the cells' shape. */
#include <math.h>

#include "solve/diffusion_medium.h"

/* Between two faces that meet, so that the solution varies along more than one axis. */
static int iterations_in(tufa_context *context, tufa_geometry geometry, int32_t n, double depth)
{
    const tufa_boundary walls[] = {{TUFA_AT_X_LOW, TUFA_FIXED_WALL, .value = 1},
                                   {TUFA_AT_Z_HIGH, TUFA_FIXED_WALL, .value = 0}};
    const tufa_diffusion_options options = {{1, 1, depth}, .boundaries = walls, .boundary_count = 2};
    tufa_volume *volume = nullptr;
    bed bed = {};
    tufa_solve_result result;
    ASSERT_OK(context, tufa_volume_generate(context, geometry, 3, (int32_t[]){n, n, n}, &volume));
    ASSERT_OK(context, tufa_grid_from_mask(context, nullptr, &volume->array, &bed.grid));
    ASSERT_OK(context, tufa_field_create(bed.grid, TUFA_F32, 1, &bed.u));
    ASSERT_OK(context, tufa_diffusion_create(bed.grid, &options, &bed.solver));
    ASSERT_OK(context, tufa_diffusion_solve(bed.solver, bed.u, nullptr, nullptr, &result));
    bed_free(&bed);
    tufa_volume_destroy(volume);
    return result.iterations;
}

static void assert_flat(tufa_backend backend, tufa_geometry geometry, int32_t largest, int gibibytes)
{
    tufa_context *context = test_context(backend);
    skip_without_memory(context, gibibytes);
    const int first = iterations_in(context, geometry, 64, 1);
    cr_assert_leq(first, 15, "%d iterations at 64", first);
    for (int32_t n = 128; n <= largest; n *= 2) {
        const int count = iterations_in(context, geometry, n, 1);
        cr_assert_leq(count, first + 4, "%d iterations at %d, but %d at 64", count, n, first);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(diffusion_iterations, stay_flat_in_a_full_box)
{
    assert_flat(backend, TUFA_GEOMETRY_FULL, 128, 1);
}

BACKEND_TEST(diffusion_iterations, stay_flat_in_a_pack)
{
    assert_flat(backend, TUFA_GEOMETRY_PACK, 128, 1);
}

Test(cpu_diffusion_large, iterations_stay_flat_in_a_pack)
{
    assert_flat(TUFA_BACKEND_CPU, TUFA_GEOMETRY_PACK, 256, 2);
}

Test(cuda_diffusion_large, iterations_stay_flat_in_a_full_box)
{
    assert_flat(TUFA_BACKEND_CUDA, TUFA_GEOMETRY_FULL, 512, 24);
}

Test(cuda_diffusion_large, iterations_stay_flat_in_a_pack)
{
    assert_flat(TUFA_BACKEND_CUDA, TUFA_GEOMETRY_PACK, 512, 8);
}

BACKEND_TEST(diffusion_iterations, long_voxels_converge_as_cubes_do)
{
    tufa_context *context = test_context(backend);
    const tufa_geometry geometries[] = {TUFA_GEOMETRY_FULL, TUFA_GEOMETRY_PACK};
    for (int i = 0; i < COUNT_OF(geometries); i++) {
        const int cubic = iterations_in(context, geometries[i], 64, 1);
        const int stretched = iterations_in(context, geometries[i], 64, 2);
        cr_assert_leq(stretched, cubic + 2, "%s: %d iterations, but %d with cubes",
                      tufa_geometry_name(geometries[i]), stretched, cubic);
    }
    tufa_context_destroy(context);
}

/* The power of ten of k, from 0 to 6, given a cell and a random fraction. */
typedef double (*contrast_fn)(const int32_t at[3], double chance);

static double blobs(const int32_t at[3], double chance)
{
    (void)chance;
    return 6 * (sin(0.4 * at[0] + 0.1 * at[1]) + sin(0.33 * at[1] - 0.15 * at[2]) + sin(0.29 * at[2]) > 0.7);
}

static double layers(const int32_t at[3], double chance)
{
    (void)chance;
    return 6 * (at[0] / 3 % 2);
}

static double inclusions(const int32_t at[3], double chance)
{
    (void)chance;
    return 6 * (at[0] % 7 > 2 && at[1] % 7 > 2 && at[2] % 7 > 2);
}

static double random_cells(const int32_t at[3], double chance)
{
    (void)at;
    return 6 * (chance < 0.3);
}

static double random_powers(const int32_t at[3], double chance)
{
    (void)at;
    return 6 * chance;
}

static void assert_bounded(tufa_backend backend, contrast_fn power)
{
    tufa_context *context = test_context(backend);
    for (int32_t n = 24; n <= 48; n *= 2) {
        medium medium = medium_make(&(scene_spec){{n, n, n}, .pattern = FULL}, TUFA_F64);
        medium.k = scene_random_values(&medium.scene, TUFA_F64, 1, n);
        for (int64_t i = 0; i < medium.scene.cells; i++) {
            const tufa_point cell = scene_point(&medium.scene, i);
            medium.k[i] = pow(10, power(cell.at, medium.k[i]));
        }
        medium_bound(&medium, TUFA_AT_X_LOW, TUFA_FIXED_WALL, 1);
        medium_bound(&medium, TUFA_AT_X_HIGH, TUFA_FIXED_WALL, 0);
        bed bed = bed_make(context, &medium);
        const int count = bed_solve(&bed);
        cr_assert_leq(count, 50, "%d iterations at %d", count, n);
        bed_free(&bed);
        medium_free(&medium);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(diffusion_iterations, are_bounded_for_a_millionfold_contrast_in_blobs)
{
    assert_bounded(backend, blobs);
}

BACKEND_TEST(diffusion_iterations, are_bounded_for_a_millionfold_contrast_in_layers)
{
    assert_bounded(backend, layers);
}

BACKEND_TEST(diffusion_iterations, are_bounded_for_a_millionfold_contrast_in_inclusions)
{
    assert_bounded(backend, inclusions);
}

BACKEND_TEST(diffusion_iterations, are_bounded_for_a_millionfold_contrast_in_random_cells)
{
    assert_bounded(backend, random_cells);
}

BACKEND_TEST(diffusion_iterations, are_bounded_for_a_millionfold_range_in_random_cells)
{
    assert_bounded(backend, random_powers);
}
