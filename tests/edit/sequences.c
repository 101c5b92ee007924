/* Seeded sequences of every edit, held to the dense model. */
#include "edit/model.h"

static void assert_tags(const edit_model *model, tufa_reach reach, int field)
{
    const scene *scene = &model->scene;
    uint8_t *padding = scene_padding(scene, reach);
    ASSERT_OK(model->context, tufa_field_tag_padding(model->fields[field], 1, reach));
    for (int64_t i = 0; i < scene->cells; i++)
        model->values[field][scene->cells + i] = padding[i];
    scene_assert_field(scene, model->fields[field], model->values[field], 0);
    free(padding);
}

static void run_sequence(tufa_context *context, const scene_spec *spec, bool unbounded, int edits)
{
    static const edit_kind growing[] = {ADD_BOX, DILATE, UNITE, ADD_BOX};
    edit_model model = model_make(context, spec, unbounded);
    for (int i = 0; i < edits; i++) {
        /* Most kinds remove, and would soon leave nothing to work on. */
        const edit_kind kind = i % 3 == 2 ? growing[i / 3 % COUNT_OF(growing)]
                                          : (edit_kind)(random_bits(&model.random) % EDIT_KINDS);
        edit edit = edit_make(&model, kind);
        assert_tags(&model, edit.reach, edit.field);
        ASSERT_OK(context, edit_perform(&model, &edit));
        model_follow(&model, &edit);
        edit_free(&edit);
    }
    model_free(&model);
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
}

static const scene_spec plain[] = {
    {{21, 18, 25}, BLOBS, .origin = {-19, -3, -40}},
    {{13, 1, 70}, SCATTERED, .origin = {-1, 4, 0}},
    {{9, 9, 9}, .pattern = NO_CELL},
    {{100, 50}, BLOBS, .origin = {-51, -7}},
    {{1, 1}, .pattern = ONE_CELL},
    {{1700}, NEARLY_FULL, .origin = {-900}},
};

static const scene_spec periodic[] = {
    {{24, 16, 8}, NEARLY_FULL, .periodic = "xyz", .origin = {-3, 5, -8}},
    {{35, 9, 17}, BLOBS, .periodic = "xyz", .origin = {-4, -4, -4}},
    {{13, 1, 40}, ONE_CELL, .periodic = "xyz"},
    {{3, 2, 1}, FULL, .periodic = "xyz"},
    {{17, 16, 11}, SCATTERED, .periodic = "xy"},
    {{64, 48}, BLOBS, .periodic = "xy"},
    {{97, 47}, ONE_CELL, .periodic = "xy", .origin = {-50, -7}},
    {{9, 17}, SCATTERED, .periodic = "x"},
    {{1024}, ONE_CELL, .periodic = "x"},
    {{1539}, BLOBS, .periodic = "x", .origin = {-1}},
    {{5}, FULL, .periodic = "x"},
};

static void run_sequences(tufa_backend backend, int edits)
{
    tufa_context *context = test_context(backend);
    for (int i = 0; i < 2 * COUNT_OF(plain); i++)
        run_sequence(context, &plain[i / 2], i % 2, edits);
    for (int i = 0; i < COUNT_OF(periodic); i++)
        run_sequence(context, &periodic[i], false, edits);
    tufa_context_destroy(context);
}

BACKEND_TEST(edit, random_sequences_match_the_dense_model)
{
    run_sequences(backend, 36);
}

Test(cpu_edit_large, long_sequences_match_the_dense_model)
{
    run_sequences(TUFA_BACKEND_CPU, 300);
}

Test(cuda_sanitize, edits)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    edit_model model = model_make(context, &(scene_spec){{19, 16, 11}, NEARLY_FULL, .periodic = "xy"}, false);
    for (int i = 0; i < 2 * EDIT_KINDS; i++) {
        edit edit = edit_make(&model, i % 2 ? ADD_BOX : i / 2);
        assert_tags(&model, edit.reach, edit.field);
        ASSERT_OK(context, edit_perform(&model, &edit));
        model_follow(&model, &edit);
        edit_free(&edit);
    }
    model_free(&model);
    tufa_context_destroy(context);
}
