/* Closed forms, and changes to a sample that must leave its permeability alone. */
#include <math.h>

#include "permeability/solve.h"

/* The mean over the cells' centres, which lie on the exact parabola. */
static double slit_permeability(double gap, double width)
{
    return gap / width * (gap * gap + 0.5) / 12;
}

BACKEND_TEST(permeability_exact, a_slit_of_20_in_128)
{
    tufa_context *context = test_context(backend);
    for (int32_t depth = 0; depth <= 5; depth += 5) {
        tufa_volume *volume = sample_solid(context, 12, 128, depth);
        sample_fill(volume, (tufa_box){{0, 50, 0}, {12, 70, 5}}, 1);
        tufa_permeability_options options = flow_along(0, 0);
        options.periodic[1] = options.periodic[2] = true;
        const tufa_permeability_result result = flow_converge(context, volume, options);
        ASSERT_NEAR(result.voxel2, 5.21, 2e-3);
        ASSERT_NEAR(result.voxel2, slit_permeability(20, 128), result.error_estimate);
        ASSERT_NEAR(result.porosity, 20.0 / 128, 1e-12);
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_exact, sides_are_walls_down_to_a_gap_and_a_length_of_one_cell)
{
    tufa_context *context = test_context(backend);
    for (int32_t gap = 1; gap <= 13; gap += 3) {
        for (int32_t length = 1; length <= 21; length += 10) {
            tufa_volume *volume = open_sample(context, gap, length, 0);
            ASSERT_NEAR(flow_converge(context, volume, flow_along(1, 1e-4)).voxel2,
                        slit_permeability(gap, gap), 1e-4);
            tufa_volume_destroy(volume);
        }
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_exact, a_square_duct_of_16_cells_acts_as_a_long_one)
{
    tufa_context *context = test_context(backend);
    tufa_volume *stub = open_sample(context, 20, 20, 16), *duct = open_sample(context, 20, 20, 70);
    const double permeability = flow_converge(context, duct, flow_along(2, 0)).voxel2;
    ASSERT_NEAR(permeability, 0.0351442537 * 20 * 20, 3e-3);
    ASSERT_NEAR(flow_converge(context, stub, flow_along(2, 0)).voxel2, permeability, 1e-4);
    tufa_volume_destroy(stub);
    tufa_volume_destroy(duct);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_exact, pores_that_do_not_span_count_in_the_porosity_alone)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 20, 30, 0);
    sample_fill(volume, (tufa_box){{0, 2, 0}, {20, 8, 1}}, 1);
    sample_fill(volume, (tufa_box){{5, 10, 0}, {10, 14, 1}}, 1);
    sample_fill(volume, (tufa_box){{0, 20, 0}, {19, 30, 1}}, 1);
    tufa_permeability_options options = flow_along(0, 1e-4);
    options.keep_fields = true;
    const tufa_permeability_result result = flow_converge(context, volume, options);
    ASSERT_NEAR(result.voxel2, slit_permeability(6, 30), 1e-4);
    ASSERT_NEAR(result.porosity, (120 + 20 + 190) / 600.0, 1e-12);
    ASSERT_NEAR(result.connected_porosity, 120 / 600.0, 1e-12);
    cr_assert_eq(tufa_grid_active_count(tufa_field_grid(result.velocity)), 120);
    tufa_field_destroy(result.pressure);
    tufa_field_destroy(result.velocity);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_exact, units_come_with_the_voxel_size)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = open_sample(context, 9, 10, 0);
    tufa_permeability_result result = flow_converge(context, volume, flow_along(0, 1e-4));
    cr_assert(isnan(result.m2) && isnan(result.millidarcy) && result.cell_size == 0);

    volume->voxel[0] = volume->voxel[1] = 2e-6;
    result = flow_converge(context, volume, flow_along(0, 1e-4));
    ASSERT_NEAR(result.voxel2, 8.375, 1e-4);
    ASSERT_NEAR(result.m2, 33.5e-12, 1e-4);
    ASSERT_NEAR(result.millidarcy, 33.5 * 1013.25, 1e-4);
    cr_assert_eq(result.cell_size, 2e-6);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

/* A slit 10 voxels wide, whose voxels are that many times as wide as long. */
BACKEND_TEST(permeability_exact, voxels_are_cut_into_cubes)
{
    const struct {
        double aspect;
        int asked, used, gap;
    } cases[] = {{1, 3, 3, 30},     {2, 0, 1, 20},   {1.5, 0, 2, 30},
                 {1.333, 0, 3, 40}, {1.5, 1, 1, 15}, {1.37, 0, 1, 14}};
    tufa_context *context = test_context(backend);
    tufa_volume *volume = open_sample(context, 4, 10, 0);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        tufa_permeability_options options = flow_along(0, 1e-4);
        options.refinement = cases[i].asked;
        volume->voxel[0] = 1e-6;
        volume->voxel[1] = 1e-6 * cases[i].aspect;
        const tufa_permeability_result result = flow_converge(context, volume, options);
        const int used = cases[i].used, gap = cases[i].gap;
        cr_assert(result.refinement == used && result.cells[0] == 4 * used && result.cells[1] == gap,
                  "case %d", i);
        ASSERT_NEAR(result.cell_size, 1e-6 / used, 1e-12);
        ASSERT_NEAR(result.voxel2, slit_permeability(gap, gap) / used / used, 1e-4);
        ASSERT_NEAR(result.m2, result.voxel2 * 1e-12, 1e-12);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_exact, long_voxels_act_as_repeated_layers)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = rubble_sample(context, 15, 12, 7, 1), *repeated = sample_solid(context, 15, 12, 14);
    FOR_EACH_VOXEL(repeated)
    {
        *sample_cell(repeated, x, y, z) = *sample_cell(volume, x, y, z / 2);
    }
    volume->voxel[0] = volume->voxel[1] = 1e-6;
    volume->voxel[2] = 2e-6;
    for (int axis = 0; axis < 3; axis++)
        ASSERT_NEAR(flow_converge(context, volume, flow_along(axis, 0)).voxel2,
                    flow_converge(context, repeated, flow_along(axis, 0)).voxel2, 1e-9);
    tufa_volume_destroy(volume);
    tufa_volume_destroy(repeated);
    tufa_context_destroy(context);
}

/* Along a slit at 45 degrees, each row of `gap` cells has two ledges. */
BACKEND_TEST(permeability_exact, the_magic_number_falls_with_the_ledges_a_cell)
{
    tufa_context *context = test_context(backend);
    for (int32_t gap = 4; gap <= 16; gap *= 2) {
        tufa_volume *volume = sample_solid(context, 3, 2 * gap, 2 * gap);
        FOR_EACH_VOXEL(volume)
        {
            *sample_cell(volume, x, y, z) = (y + z) % (2 * gap) < gap;
        }
        tufa_permeability_options options = flow_along(0, 0);
        options.periodic[1] = options.periodic[2] = true;
        const tufa_permeability_result result = flow_converge(context, volume, options);
        ASSERT_NEAR(result.magic, fmax(3.0 / 16 / (1 + pow(2.0 / gap / 0.29, 4)), 0.05), 1e-12);
        ASSERT_NEAR(result.voxel2, gap * gap / 48.0, 1.0 / (gap * gap));
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_exact, the_relaxation_time_changes_nothing)
{
    const double times[] = {0.6, 0.8, 1, 1.5, 2};
    tufa_context *context = test_context(backend);
    tufa_volume *volume = rubble_sample(context, 28, 20, 18, 2);
    const double truth = flow_converge(context, volume, flow_along(0, 1e-5)).voxel2;
    for (int run = 0; run < 2 * COUNT_OF(times); run++) {
        tufa_permeability_options options = flow_along(0, run % 2 ? 1e-5 : 0);
        options.relaxation_time = times[run / 2];
        const tufa_permeability_result result = flow_converge(context, volume, options);
        ASSERT_NEAR(result.relaxation_time, options.relaxation_time, 1e-12);
        ASSERT_NEAR(result.voxel2, truth, run % 2 ? 2e-5 : 2.5e-3);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
