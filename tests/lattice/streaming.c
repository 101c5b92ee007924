/* Streaming in place, with plain bounce-back, against the two-copy loop. */
#include <math.h>

#include "lattice/twin.h"

static const tufa_type storage_types[] = {TUFA_F32, TUFA_F64, TUFA_F16};

static const scene_spec scenes_1d[] = {
    {{2100}, FULL, .periodic = "x"},     {{1024}, NEARLY_FULL, .periodic = "x", .origin = {-700}},
    {{1500}, SCATTERED, .origin = {-3}}, {{1}, FULL, .periodic = "x"},
    {{2}, FULL, .periodic = "x"},        {{513}, FULL, .periodic = "x"},
    {{9}, .pattern = NO_CELL},
};

static const scene_spec scenes_2d[] = {
    {{96, 64}, FULL, .periodic = "xy"}, {{100, 70}, NEARLY_FULL, .origin = {-40, -9}},
    {{75, 49}, BLOBS, .periodic = "x"}, {{33, 17}, SCATTERED, .periodic = "xy"},
    {{1, 70}, FULL, .periodic = "xy"},  {{13, 2}, SCATTERED, .periodic = "y"},
    {{9, 9}, .pattern = ONE_CELL},
};

static const scene_spec scenes_3d[] = {
    {{13, 1, 70}, FULL, .periodic = "y"},
    {{13, 1, 70}, SCATTERED, .origin = {-13, -1, -35}},
    {{9, 9, 9}, FULL, .periodic = "xyz"},
    {{17, 17, 17}, NEARLY_FULL, .periodic = "xz", .origin = {-8, 3, -20}},
    {{24, 16, 8}, SCATTERED, .periodic = "xyz"},
    {{30, 20, 12}, .pattern = BLOBS},
    {{2, 1, 2}, FULL, .periodic = "xyz"},
    {{1, 1, 1}, FULL, .periodic = "xyz"},
    {{9, 9, 9}, .pattern = ONE_CELL},
    {{9, 9, 9}, .pattern = NO_CELL},
};

static void try_each_type(tufa_backend backend, const lattice_model *model, const scene_spec *scenes,
                          int count)
{
    tufa_context *context = test_context(backend);
    for (int t = 0; t < COUNT_OF(storage_types); t++)
        for (int i = 0; i < count; i++)
            twin_trial(context, &(lattice_spec){model, .type = storage_types[t]}, &scenes[i]);
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice, d1q3_matches_the_plain_loop)
{
    try_each_type(backend, &model_d1q3, scenes_1d, COUNT_OF(scenes_1d));
}

BACKEND_TEST(lattice, d2q5_matches_the_plain_loop)
{
    try_each_type(backend, &model_d2q5, scenes_2d, COUNT_OF(scenes_2d));
}

BACKEND_TEST(lattice, d2q9_matches_the_plain_loop)
{
    try_each_type(backend, &model_d2q9, scenes_2d, COUNT_OF(scenes_2d));
}

BACKEND_TEST(lattice, d3q7_matches_the_plain_loop)
{
    try_each_type(backend, &model_d3q7, scenes_3d, COUNT_OF(scenes_3d));
}

BACKEND_TEST(lattice, d3q19_matches_the_plain_loop)
{
    try_each_type(backend, &model_d3q19, scenes_3d, COUNT_OF(scenes_3d));
}

BACKEND_TEST(lattice, d3q27_matches_the_plain_loop)
{
    try_each_type(backend, &model_d3q27, scenes_3d, COUNT_OF(scenes_3d));
}

BACKEND_TEST(lattice, full_blocks_amid_full_blocks_match_it_too)
{
    const scene_spec scenes[] = {{{32, 32, 32}, FULL, .periodic = "xyz"},
                                 {{32, 32, 32}, .pattern = NEARLY_FULL},
                                 {{25, 24, 26}, FULL, .periodic = "xz"}};
    tufa_context *context = test_context(backend);
    for (int t = 0; t < COUNT_OF(storage_types); t++)
        for (int i = 0; i < COUNT_OF(scenes); i++) {
            twin *twin =
                twin_make(context, &(lattice_spec){&model_d3q19, .type = storage_types[t]}, &scenes[i]);
            twin_run(twin, 3);
            twin_assert_same(twin);
            twin_free(twin);
        }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice, each_axis_wraps_or_not_at_any_extent)
{
    const char *periodic[] = {"", "x", "y", "z", "xy", "xz", "yz", "xyz"};
    const int32_t extents[] = {1, 2, 3, 7, 8, 9, 16, 17};
    tufa_context *context = test_context(backend);
    uint64_t random = 1;
    for (int round = 0; round < 48; round++) {
        scene_spec scene = {.pattern = round / 8 % 2 ? FULL : SCATTERED, .periodic = periodic[round % 8]};
        for (int axis = 0; axis < 3; axis++) {
            scene.size[axis] = extents[random_bits(&random) % COUNT_OF(extents)];
            scene.origin[axis] = (int32_t)(random_bits(&random) % 41) - 30;
        }
        twin_trial(context, &(lattice_spec){.model = &model_d3q27}, &scene);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice, coefficients_have_any_type_and_are_read_afresh)
{
    const tufa_type types[] = {TUFA_U8, TUFA_F64, TUFA_I32, TUFA_F16, TUFA_F32};
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(types); i++) {
        const lattice_spec spec = {&model_d3q7, storage_types[i % 3],
                                   .coefficient_types = {types[i], types[(i + 1) % COUNT_OF(types)]}};
        twin *twin = twin_make(context, &spec, &(scene_spec){{27, 24, 25}, NEARLY_FULL, .periodic = "x"});
        twin_run(twin, 3);
        ASSERT_OK(context, tufa_field_fill(twin->options.coefficients[0], 0, 5));
        for (int64_t cell = 0; cell < twin->plain.scene.cells; cell++)
            twin->plain.coefficients[cell] = 5;
        twin_run(twin, 2);
        twin_assert_same(twin);
        twin_free(twin);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice, one_field_may_hold_several_coefficients)
{
    tufa_context *context = test_context(backend);
    twin *twin = twin_prepare(context, &(lattice_spec){.model = &model_d2q9}, &scenes_2d[2]);
    tufa_field **coefficients = twin->options.coefficients;
    tufa_field_destroy(coefficients[0]);
    tufa_field_destroy(coefficients[1]);
    coefficients[0] = scene_field(&twin->plain.scene, twin->grid, TUFA_F32, 2, twin->plain.coefficients);
    coefficients[1] = nullptr;
    twin_start(twin);
    twin_run(twin, 3);
    twin_assert_same(twin);
    twin_free(twin);
    tufa_context_destroy(context);
}

static void try_on_this_cpu(const tufa_context_options *options)
{
    tufa_context *context = test_context_with(*options);
    for (int t = 0; t < COUNT_OF(storage_types); t++) {
        const lattice_spec spec = {&model_d3q19,
                                   storage_types[t],
                                   {TUFA_U8, TUFA_F16},
                                   true,
                                   2,
                                   {{.place = TUFA_AT_Y_LOW}, {TUFA_AT_Y_HIGH, .mirror = true}}};
        twin_trial(context, &spec,
                   &(scene_spec){{19, 16, 9}, t == 1 ? BLOBS : NEARLY_FULL, .periodic = "xz"});
        twin_trial(context, &(lattice_spec){&model_d2q9, .type = storage_types[t]}, &scenes_2d[t]);
    }
    tufa_context_destroy(context);
}

Test(cpu_lattice, every_vector_width_gives_the_same_bits)
{
    for (tufa_simd simd = TUFA_SIMD_PORTABLE; simd <= TUFA_SIMD_AVX512; simd++)
        try_on_this_cpu(&(tufa_context_options){TUFA_BACKEND_CPU, .simd = simd});
}

Test(cpu_lattice, every_thread_count_gives_the_same_bits)
{
    for (int threads = 1; threads <= 7; threads += 3)
        try_on_this_cpu(&(tufa_context_options){TUFA_BACKEND_CPU, .threads = threads});
}

static double total_of(const twin *twin)
{
    double total = 0;
    for (int direction = 0; direction < twin->options.velocities->count; direction++) {
        tufa_field_summary summary;
        ASSERT_OK(twin->context, tufa_field_summarize(twin_populations(twin), direction, &summary));
        cr_assert_eq(summary.nonfinite, 0);
        total += summary.sum;
    }
    return total;
}

/* Padding and the cells of regions hold no density, and must not be taken for a divergence. */
BACKEND_TEST(lattice, a_model_may_divide_by_its_density)
{
    tufa_context *context = test_context(backend);
    for (int t = 0; t < COUNT_OF(storage_types); t++) {
        const lattice_spec spec = {&model_d3q7, storage_types[t], .boundary_count = 1,
                                   .boundaries = {{TUFA_AT_REGION, .label = LABEL_GRIT}}};
        twin *twin = twin_prepare(context, &spec, &(scene_spec){{27, 20, 13}, BLOBS, .periodic = "x"});
        const plain_lattice *plain = &twin->plain;
        for (int64_t i = 0; i < 7 * plain->scene.cells; i++)
            plain->populations[i] *= plain->labels[i % plain->scene.cells] != LABEL_GRIT;
        twin_replace_collision(twin, &divide7);
        twin_start(twin);
        const double before = total_of(twin);
        ASSERT_OK(context, tufa_lattice_run(twin->lattice, nullptr, 11));
        cr_assert_lt(fabs(total_of(twin) / before - 1), spec.type == TUFA_F16 ? 1e-3 : 1e-6);
        twin_free(twin);
    }
    tufa_context_destroy(context);
}
