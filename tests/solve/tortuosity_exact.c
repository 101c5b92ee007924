/* Tortuosities that are known in closed form, from a series, or from the plain loop. */
#include <math.h>

#include "solve/diffusion_plain.h"
#include "solve/tortuosity_sample.h"

BACKEND_TEST(tortuosity_exact, an_open_box_gives_one)
{
    tufa_context *context = test_context(backend);
    const int32_t sizes[][3] = {{40, 40, 40}, {33, 4, 9}, {21, 50}, {700}, {3, 3, 3}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        tufa_volume *volume = sample_solid(context, sizes[i][0], sizes[i][1], sizes[i][2]);
        sample_fill(volume, volume->array.box, 1);
        for (int run = 0; run < 2 * volume->dims; run++) {
            tufa_tortuosity_options options = pores_along(run / 2);
            options.convention = run % 2;
            const tufa_tortuosity_result result = sample_converge(context, volume, options);
            ASSERT_NEAR(result.tortuosity, 1, 1e-12);
            ASSERT_NEAR(result.relative_diffusivity, 1, 1e-12);
            cr_assert(result.porosity == 1 && result.connected_porosity == 1);
        }
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_exact, a_boolean_volume_one_cell_thick_needs_no_options)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = nullptr;
    tufa_tortuosity_result result;
    ASSERT_OK(context, tufa_volume_generate(context, TUFA_GEOMETRY_FULL, 3, (int32_t[]){1, 9, 5}, &volume));
    ASSERT_OK(context, tufa_tortuosity_solve(context, volume, nullptr, &result));
    ASSERT_NEAR(result.tortuosity, 1, 1e-12);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

/* The layers lie across one axis of a box with three different edges, so no two axes can be mistaken. */
static void try_layers(tufa_context *context, int across, const double d[3])
{
    tufa_volume *volume = sample_solid(context, 18, 12, 27);
    FOR_EACH_VOXEL(volume)
    {
        *sample_cell(volume, x, y, z) = 1 + (int32_t[]){x, y, z}[across] % 3;
    }
    volume->voxel[0] = 1e-6, volume->voxel[1] = 0.5e-6, volume->voxel[2] = 2e-6;
    const sample_phases phases = phases_of(d[0], d[1], d[2]);
    const double n = volume->array.box.hi[across], mean = (d[0] + d[1] + d[2]) / 3;
    const double resistance = n / 3 * (1 / d[0] + 1 / d[1] + 1 / d[2]);
    const double series[] = {n / resistance, (n - 1) / (resistance - 0.5 / d[0] - 0.5 / d[2])};
    for (int run = 0; run < 6; run++) {
        const tufa_tortuosity_options options = {phases.phases, 3, run / 2, run % 2, .tolerance = 1e-6};
        const tufa_tortuosity_result result = sample_converge(context, volume, options);
        const double expected = options.axis == across ? series[options.convention] : mean;
        ASSERT_NEAR(result.relative_diffusivity, expected, 2e-6);
        ASSERT_NEAR(result.tortuosity, mean / expected, 2e-6);
    }
    tufa_volume_destroy(volume);
}

BACKEND_TEST(tortuosity_exact, layers_in_series_and_in_parallel)
{
    tufa_context *context = test_context(backend);
    for (int across = 0; across < 3; across++) {
        try_layers(context, across, (double[]){1, 0.1, 2.5});
        try_layers(context, across, (double[]){1e-9, 1e-15, 3e-12});
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_exact, isolated_pores_and_dead_ends_count_as_each_convention_says)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 20, 10, 10);
    sample_fill(volume, (tufa_box){{0, 1, 1}, {20, 3, 3}}, 1);  /* 80 cells of duct */
    sample_fill(volume, (tufa_box){{9, 3, 1}, {10, 8, 2}}, 1);  /* 5 in a side branch */
    sample_fill(volume, (tufa_box){{4, 5, 5}, {7, 8, 8}}, 1);   /* 27 closed in */
    sample_fill(volume, (tufa_box){{12, 6, 6}, {20, 7, 7}}, 1); /* 8 that open on one face */
    tufa_tortuosity_options options = pores_along(0);
    for (options.convention = 0; options.convention < 2; options.convention++) {
        const tufa_tortuosity_result result = sample_converge(context, volume, options);
        ASSERT_NEAR(result.porosity, 120 / 2000.0, 1e-12);
        ASSERT_NEAR(result.connected_porosity, 85 / 2000.0, 1e-12);
        ASSERT_NEAR(result.relative_diffusivity, 0.04, 1e-4);
        ASSERT_NEAR(result.tortuosity, (options.convention == TUFA_CONVENTION_FACE ? 120 : 85) / 80.0, 1e-4);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_exact, the_later_of_overlapping_phases_counts)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 9, 4, 0);
    for (int32_t y = 0; y < 4; y++)
        sample_fill(volume, (tufa_box){{0, y, 0}, {9, y + 1, 1}}, y);
    const tufa_phase phases[] = {{{0, 3}, 2}, {{1, 2}, 0.5}, {{2, 2}, 0}};
    const tufa_tortuosity_result result =
        sample_converge(context, volume, (tufa_tortuosity_options){phases, .phase_count = 3});
    ASSERT_NEAR(result.porosity, 0.75, 1e-12);
    ASSERT_NEAR(result.relative_diffusivity, (2 + 0.5 + 0 + 2) / 4, 1e-4);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

static double sphere_array(tufa_context *context, double fraction, int32_t n)
{
    const double radius = n * cbrt(3 * fraction / (4 * M_PI)), middle = (n - 1) / 2.0;
    tufa_volume *volume = sample_solid(context, n, n, n);
    FOR_EACH_VOXEL(volume)
    {
        const double dx = x - middle, dy = y - middle, dz = z - middle;
        *sample_cell(volume, x, y, z) = dx * dx + dy * dy + dz * dz > radius * radius;
    }
    const double relative = sample_converge(context, volume, pores_along(2)).relative_diffusivity;
    /* Whole cells miss the sphere's volume erratically. Maxwell's formula gives what that costs. */
    const double excess = (double)count_value(volume, 0) / (n * n * n) - fraction;
    tufa_volume_destroy(volume);
    return relative + 6 * excess / ((2 + fraction) * (2 + fraction));
}

/* Sangani and Acrivos (1983). */
BACKEND_TEST(tortuosity_exact, sphere_arrays_converge_at_first_order)
{
    tufa_context *context = test_context(backend);
    const double published[] = {0.85711, 0.72670, 0.60567, 0.49031};
    for (int i = 0; i < COUNT_OF(published); i++) {
        const double coarse = 1 - sphere_array(context, 0.1 * (i + 1), 32) / published[i];
        const double fine = 1 - sphere_array(context, 0.1 * (i + 1), 128) / published[i];
        cr_assert(fine > 0 && fine < 0.012 && fabs(log2(coarse / fine) / 2 - 1) < 0.15,
                  "fraction 0.%d: the error fell from %g to %g", i + 1, coarse, fine);
    }
    tufa_context_destroy(context);
}

/* The same problem as a medium, in which the solid takes no part because its k is 0. */
static medium medium_of(const tufa_volume *volume, const scene_spec *spec, const double *k_by_label, int axis)
{
    medium made = medium_make(spec, TUFA_F64);
    made.scene.options.periodic[axis] = false;
    made.options = (tufa_diffusion_options){{volume->voxel[0], volume->voxel[1], volume->voxel[2]},
                                            .k_by_label = k_by_label};
    made.labels = medium_array(&made, 1);
    for (int64_t i = 0; i < made.scene.cells; i++)
        made.labels[i] = sample_cell(volume, 0, 0, 0)[i];
    medium_bound(&made, TUFA_AT_X_LOW + 2 * axis, TUFA_FIXED_WALL, 1);
    medium_bound(&made, TUFA_AT_X_HIGH + 2 * axis, TUFA_FIXED_WALL, 0);
    return made;
}

static void compare_fields(const medium *medium, const tufa_tortuosity_result *result, double *u,
                           const double *flux, int axis)
{
    const scene *scene = &medium->scene;
    cr_assert(tufa_field_type(result->concentration) == TUFA_F32 &&
              tufa_field_type(result->flux) == TUFA_F32);
    cr_assert_eq(tufa_field_components(result->flux), scene->options.dims);
    bool *spans = plain_spanning(medium, axis);
    int64_t conducting = 0, on_paths = 0;
    for (int64_t i = 0; i < scene->cells; i++) {
        conducting += medium->labels[i] > 0;
        on_paths += spans[i];
        u[i] = spans[i] || !medium->labels[i] ? u[i] : NAN;
    }
    free(spans);
    cr_assert_eq(tufa_grid_active_count(tufa_field_grid(result->concentration)), conducting);
    ASSERT_NEAR(result->connected_porosity, (double)on_paths / (double)scene->cells, 1e-12);
    scene_assert_field(scene, result->concentration, u, 2e-4);
    scene_assert_field(scene, result->flux, flux, 1e-3 * medium_largest(medium, flux + axis * scene->cells));
}

static void try_random(tufa_context *context, const scene_spec *spec, int labels, double depth, int axis)
{
    static const double d[256] = {0, 1, 0.05, 3};
    tufa_volume *volume = sample_solid(context, spec->size[0], spec->size[1], spec->size[2]);
    sample_scatter(volume, volume->dims == 3 ? 0.5 : 0.75, labels, axis);
    volume->voxel[0] = volume->voxel[2] = depth ? 2e-6 : 0;
    volume->voxel[1] = depth;
    medium medium = medium_of(volume, spec, d, axis);
    double *u = plain_solve(&medium), *flux = plain_flux(&medium, u), mean_flux = 0;
    for (int64_t i = 0; i < medium.scene.cells; i++)
        mean_flux += flux[axis * medium.scene.cells + i] / (double)medium.scene.cells;

    const sample_phases phases = phases_of(d[1], d[2], d[3]);
    tufa_tortuosity_options options = {phases.phases, labels, axis, .keep_fields = true};
    for (int side = 0; side < 3; side++)
        options.periodic[side] = side == axis || medium.scene.options.periodic[side];
    const tufa_tortuosity_result result = sample_converge(context, volume, options);
    ASSERT_NEAR(result.relative_diffusivity, mean_flux * spec->size[axis] * medium_spacing(&medium, axis),
                1e-4);
    compare_fields(&medium, &result, u, flux, axis);
    tufa_field_destroy(result.concentration);
    tufa_field_destroy(result.flux);
    free(u);
    free(flux);
    medium_free(&medium);
    tufa_volume_destroy(volume);
}

BACKEND_TEST(tortuosity_exact, random_volumes_and_their_fields_match_the_plain_loop)
{
    tufa_context *context = test_context(backend);
    for (int axis = 0; axis < 3; axis++) {
        try_random(context, &(scene_spec){{21, 14, 11}, .pattern = FULL}, 1, 0, axis);
        try_random(context, &(scene_spec){{13, 18, 11}, FULL, .periodic = "xyz"}, 3, 0, axis);
        try_random(context, &(scene_spec){{16, 9, 19}, FULL, .periodic = "y"}, 1 + axis, 4e-6, axis);
        try_random(context, &(scene_spec){{37, 45}, FULL, .periodic = "x"}, 1 + axis, 1e-6 * axis, axis % 2);
    }
    tufa_context_destroy(context);
}
