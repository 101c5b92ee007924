/* Fields: their storage, conversions and summaries. */
#include <math.h>

#include "scene.h"

typedef struct {
    tufa_context *context;
    scene scene;
    tufa_grid *grid;
} fixture;

static fixture fixture_make(tufa_context *context, const scene_spec *spec)
{
    fixture made = {.context = context, .scene = scene_make(spec)};
    made.grid = scene_grid(&made.scene, context);
    return made;
}

static void fixture_free(fixture *fixture)
{
    tufa_grid_destroy(fixture->grid);
    scene_free(&fixture->scene);
    tufa_context_destroy(fixture->context);
}

static const scene_spec rock = {{45, 30, 41}, SCATTERED, .periodic = "x", .origin = {-9, -1, 0}};

static tufa_field_summary summary_of(const tufa_field *field, int component)
{
    tufa_field_summary summary;
    ASSERT_OK(tufa_grid_context(tufa_field_grid(field)), tufa_field_summarize(field, component, &summary));
    return summary;
}

BACKEND_TEST(field, starts_as_zeros_in_used_memory_and_fills_one_component)
{
    fixture fixture = fixture_make(test_context(backend), &rock);
    for (tufa_type type = TUFA_F32; type <= TUFA_U8; type++) {
        tufa_field *field = nullptr;
        ASSERT_OK(fixture.context, tufa_field_create(fixture.grid, type, 3, &field));
        cr_assert_eq(tufa_field_type(field), type);
        cr_assert_eq(tufa_field_components(field), 3);
        ASSERT_OK(fixture.context, tufa_field_fill(field, 1, 7));
        for (int f = 0; f < 3; f++) {
            const tufa_field_summary summary = summary_of(field, f);
            const double value = f == 1 ? 7 : 0;
            cr_assert(summary.min == value && summary.max == value);
            cr_assert_eq(summary.sum, value * (double)scene_active_count(&fixture.scene));
        }
        tufa_field_destroy(field);
    }
    fixture_free(&fixture);
}

BACKEND_TEST(field, stores_little_more_than_its_active_cells)
{
    fixture fixture = fixture_make(test_context(backend), &(scene_spec){{64, 64, 64}, .pattern = SCATTERED});
    cr_assert_lt(tufa_grid_topology(fixture.grid)->slot_count,
                 1.15 * (double)scene_active_count(&fixture.scene));
    fixture_free(&fixture);
}

BACKEND_TEST(field, integers_round_toward_zero_and_saturate)
{
    fixture fixture = fixture_make(test_context(backend), &(scene_spec){{6}, .pattern = FULL});
    const double given[] = {-1e30, -2.9, 2.9, 300, INFINITY, NAN};
    tufa_field *bytes = scene_field(&fixture.scene, fixture.grid, TUFA_U8, 1, given);
    tufa_field *words = scene_field(&fixture.scene, fixture.grid, TUFA_I32, 1, given);
    scene_assert_field(&fixture.scene, bytes, (double[]){0, 0, 2, 255, 255, 0}, 0);
    scene_assert_field(&fixture.scene, words, (double[]){INT32_MIN, -2, 2, 300, INT32_MAX, 0}, 0);

    int16_t shorts[6];
    const tufa_dense array = scene_array(&fixture.scene, shorts, TUFA_I16, 1);
    const int16_t expected[] = {INT16_MIN, -2, 2, 300, INT16_MAX, 0};
    ASSERT_OK(fixture.context, tufa_field_export(words, 0, &array, 0));
    cr_assert_arr_eq(shorts, expected, sizeof expected);
    tufa_field_destroy(bytes);
    tufa_field_destroy(words);
    fixture_free(&fixture);
}

BACKEND_TEST(field, a_transfer_may_overhang_the_grid_and_does_not_wrap)
{
    fixture fixture = fixture_make(test_context(backend), &(scene_spec){{5}, FULL, .periodic = "x"});
    tufa_field *field = scene_field(&fixture.scene, fixture.grid, TUFA_F32, 1, (double[]){1, 2, 3, 4, 5});
    float row[] = {10, 20, 30, 40}, wide[9];
    const tufa_dense in = tufa_dense_make(row, &(tufa_dense_format){.box = {{3, 0, 0}, {7, 1, 1}}});
    const tufa_dense out = tufa_dense_make(wide, &(tufa_dense_format){.box = {{-2, 0, 0}, {7, 1, 1}}});
    ASSERT_OK(fixture.context, tufa_field_import(field, 0, &in));
    ASSERT_OK(fixture.context, tufa_field_export(field, 0, &out, -1));
    const float expected[] = {-1, -1, 1, 2, 3, 10, 20, -1, -1};
    for (int i = 0; i < COUNT_OF(expected); i++)
        cr_assert_eq(wide[i], expected[i], "element %d", i);
    tufa_field_destroy(field);
    fixture_free(&fixture);
}

static tufa_field_summary summarize_rock(tufa_context *context, tufa_field_summary *expected)
{
    fixture fixture = fixture_make(context, &rock);
    double *values = scene_random_values(&fixture.scene, TUFA_F64, 1, 1);
    *expected = (tufa_field_summary){0, INFINITY, -INFINITY, 0};
    for (int64_t i = 0; i < fixture.scene.cells; i++) {
        if (i % 997 == 0)
            values[i] = i % 2 ? NAN : -INFINITY;
        if (fixture.scene.active[i] && !isfinite(values[i]))
            expected->nonfinite++;
        else if (fixture.scene.active[i])
            *expected = (tufa_field_summary){expected->sum + values[i], fmin(expected->min, values[i]),
                                             fmax(expected->max, values[i]), expected->nonfinite};
    }
    tufa_field *field = scene_field(&fixture.scene, fixture.grid, TUFA_F64, 1, values);
    const tufa_field_summary summary = summary_of(field, 0);
    tufa_field_destroy(field);
    free(values);
    fixture_free(&fixture);
    return summary;
}

BACKEND_TEST(field, a_summary_skips_nonfinite_values_and_has_the_same_bits_anywhere)
{
    tufa_field_summary expected;
    const tufa_field_summary summary = summarize_rock(test_context(backend), &expected);
    cr_assert_float_eq(summary.sum / expected.sum, 1, 1e-13);
    cr_assert(summary.min == expected.min && summary.max == expected.max);
    cr_assert_eq(summary.nonfinite, expected.nonfinite);
    for (int threads = 1; threads <= 5; threads += 4) {
        tufa_context *cpu = test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = threads});
        cr_assert_eq(summarize_rock(cpu, &expected).sum, summary.sum);
    }
}

BACKEND_TEST(field, may_have_no_cell)
{
    fixture fixture = fixture_make(test_context(backend), &(scene_spec){{9, 9}, .pattern = NO_CELL});
    tufa_field *field = nullptr;
    ASSERT_OK(fixture.context, tufa_field_create(fixture.grid, TUFA_F32, 2, &field));
    const tufa_field_summary summary = summary_of(field, 1);
    cr_assert(summary.sum == 0 && summary.min == INFINITY && summary.max == -INFINITY && !summary.nonfinite);
    tufa_field_destroy(field);
    fixture_free(&fixture);
}

BACKEND_TEST(field, bad_input_is_refused_and_changes_nothing)
{
    fixture fixture = fixture_make(test_context(backend), &rock);
    tufa_context *context = fixture.context;
    tufa_field *field = nullptr;
    ASSERT_FAILS(context, tufa_field_create(fixture.grid, TUFA_U16, 1, &field), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_field_create(fixture.grid, (tufa_type)99, 1, &field), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_field_create(fixture.grid, TUFA_F32, 0, &field), TUFA_INVALID, "component");
    ASSERT_FAILS(context, tufa_field_create(fixture.grid, TUFA_F64, INT32_MAX, &field), TUFA_OUT_OF_MEMORY,
                 "bytes");
    cr_assert_null(field);

    double *values = scene_random_values(&fixture.scene, TUFA_F64, 2, 1);
    double *others = scene_random_values(&fixture.scene, TUFA_F64, 2, 2);
    field = scene_field(&fixture.scene, fixture.grid, TUFA_F64, 2, values);
    const tufa_dense pair = scene_array(&fixture.scene, others, TUFA_F64, 2);
    const tufa_dense no_data = scene_array(&fixture.scene, nullptr, TUFA_F64, 2);
    const tufa_dense no_type = scene_array(&fixture.scene, others, TUFA_TYPE_COUNT, 2);
    tufa_field_summary summary;
    ASSERT_FAILS(context, tufa_field_fill(field, 2, 1), TUFA_INVALID, "component");
    ASSERT_FAILS(context, tufa_field_summarize(field, -1, &summary), TUFA_INVALID, "component");
    ASSERT_FAILS(context, tufa_field_import(field, 1, &pair), TUFA_INVALID, "component");
    ASSERT_FAILS(context, tufa_field_export(field, INT32_MAX, &pair, 0), TUFA_INVALID, "component");
    ASSERT_FAILS(context, tufa_field_import(field, 0, &no_data), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_field_import(field, 0, &no_type), TUFA_INVALID, "type");
    ASSERT_FAILS(context, tufa_field_import(field, 0, nullptr), TUFA_INVALID, "");
    scene_assert_field(&fixture.scene, field, values, 0);

    tufa_field_destroy(field);
    free(values);
    free(others);
    fixture_free(&fixture);
}
