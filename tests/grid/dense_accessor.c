/* Dense arrays of every layout: in a user's own loops and kernels, and on their way into and out of fields.
 */
#include "grid/loops.h"
#include "scene.h"

enum {
    INACTIVE = -7,
};

constexpr int64_t past_2_31 = ((int64_t)1 << 31) + 4096;

/* A scene, and a field of two floats a cell on it. */
typedef struct {
    tufa_context *context;
    scene scene;
    double *values;
    tufa_field *field;
} fixture;

static fixture fixture_make(tufa_context *context, const scene_spec *spec)
{
    fixture made = {.context = context, .scene = scene_make(spec)};
    made.values = scene_random_values(&made.scene, TUFA_U8, 2, 1);
    tufa_grid *grid = scene_grid(&made.scene, context);
    made.field = scene_field(&made.scene, grid, TUFA_F32, 2, made.values);
    tufa_grid_destroy(grid);
    return made;
}

static void fixture_free(fixture *fixture)
{
    tufa_field_destroy(fixture->field);
    free(fixture->values);
    scene_free(&fixture->scene);
}

/* Where an element belongs, worked out without tufa_dense_make. */
static int64_t element_of(const tufa_dense_format *format, tufa_point cell, int f)
{
    int64_t at[3], extent[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = cell.at[axis] - format->box.lo[axis] + format->ghosts[axis];
        extent[axis] = format->box.hi[axis] - format->box.lo[axis] + 2 * format->ghosts[axis];
    }
    const bool interleaved = format->layout == TUFA_ZYXF;
    const int64_t row = format->pitch ? format->pitch / 4 : extent[0] * (interleaved ? 2 : 1);
    return interleaved ? (at[2] * extent[1] + at[1]) * row + 2 * at[0] + f
                       : ((f * extent[2] + at[2]) * extent[1] + at[1]) * row + at[0];
}

static void exchange_densely(fixture *fixture, const tufa_dense_format *format, float *array)
{
    const scene *scene = &fixture->scene;
    for (int64_t i = 0; i < scene->cells; i++) {
        const tufa_point cell = scene_point(scene, i);
        if (!scene->active[i])
            continue;
        fixture->values[scene->cells + i] =
            array[element_of(format, scene_moved(scene, cell, -1, 0, 1), 0)] +
            2 * array[element_of(format, scene_moved(scene, cell, 1, -1, 0), 0)];
        array[element_of(format, cell, 1)] = (float)fixture->values[i] + array[element_of(format, cell, 0)];
    }
}

static void exchange_in_place(const fixture *fixture, const tufa_dense *array)
{
    tufa_sparse_accessor field;
    ASSERT_OK(fixture->context, tufa_field_access(fixture->field, array->space, &field));
    cr_assert(loops_for(tufa_context_backend(fixture->context))->exchange_all(array, field));
}

/* An array in either space, beside a host copy of what it should hold. */
typedef struct {
    tufa_dense array;
    void *memory;
    float *expected;
    int64_t bytes;
} twin;

static twin twin_make(tufa_context *context, const tufa_dense_format *format)
{
    twin made = {.bytes = tufa_dense_bytes(format)};
    made.expected = test_allocate(made.bytes, 1);
    for (int64_t i = 0; i < made.bytes / 4; i++)
        made.expected[i] = (float)(i % 4093);
    ASSERT_OK(context, tufa_memory_allocate(context, format->space, made.bytes, &made.memory));
    ASSERT_OK(context, tufa_memory_copy(context, made.memory, made.expected, made.bytes));
    made.array = tufa_dense_make(made.memory, format);
    return made;
}

/* This covers ghost layers and padding too. */
static void twin_assert_and_free(tufa_context *context, twin *twin)
{
    float *actual = test_allocate(twin->bytes, 1);
    ASSERT_OK(context, tufa_memory_copy(context, actual, twin->memory, twin->bytes));
    cr_assert_arr_eq(actual, twin->expected, twin->bytes);
    free(actual);
    free(twin->expected);
    tufa_memory_free(context, twin->memory);
}

static void for_each_format(tufa_backend backend, bool on_host,
                            void (*check)(fixture *, const tufa_dense_format *))
{
    tufa_context *context = test_context(backend);
    for (int variant = 0; variant < 4; variant++) {
        fixture fixture =
            fixture_make(context, &(scene_spec){{13, 9, 17}, SCATTERED, "x", .origin = {-4, 3, -20}});
        const tufa_dense_format format = {
            .box = fixture.scene.options.box,
            .components = 2,
            .layout = variant % 2 ? TUFA_ZYXF : TUFA_FZYX,
            .space = on_host ? TUFA_HOST_MEMORY : tufa_context_space(context),
            .ghosts = {1, 2, 3},
            .pitch = variant / 2 ? 256 : 0,
        };
        check(&fixture, &format);
        fixture_free(&fixture);
    }
    tufa_context_destroy(context);
}

static void check_own_loop(fixture *fixture, const tufa_dense_format *format)
{
    twin twin = twin_make(fixture->context, format);
    exchange_in_place(fixture, &twin.array);
    exchange_densely(fixture, format, twin.expected);
    scene_assert_field(&fixture->scene, fixture->field, fixture->values, 0);
    twin_assert_and_free(fixture->context, &twin);
}

static void check_import_and_export(fixture *fixture, const tufa_dense_format *format)
{
    const scene *scene = &fixture->scene;
    twin twin = twin_make(fixture->context, format);
    twin.array.components = 1;
    ASSERT_OK(fixture->context, tufa_field_import(fixture->field, 1, &twin.array));
    twin.array.components = 2;
    ASSERT_OK(fixture->context, tufa_field_export(fixture->field, 0, &twin.array, INACTIVE));
    for (int64_t i = 0; i < scene->cells; i++) {
        float *first = &twin.expected[element_of(format, scene_point(scene, i), 0)];
        twin.expected[element_of(format, scene_point(scene, i), 1)] = scene->active[i] ? *first : INACTIVE;
        *first = scene->active[i] ? (float)fixture->values[i] : INACTIVE;
    }
    twin_assert_and_free(fixture->context, &twin);
}

BACKEND_TEST(dense_accessor, reaches_ghost_layers_in_either_layout_with_or_without_pitch)
{
    for_each_format(backend, false, check_own_loop);
}

BACKEND_TEST(dense_accessor, transfers_keep_to_the_box_in_either_layout_and_space)
{
    for_each_format(backend, true, check_import_and_export);
    for_each_format(backend, false, check_import_and_export);
}

/* Two planes along one index lie 2 GiB apart. Only the few pages that hold cells are ever touched. */
static tufa_dense stretched_array(tufa_context *context, tufa_space space, tufa_box box, int index,
                                  void **memory)
{
    enum {
        GHOST_BYTES = 1024
    };
    ASSERT_OK(context, tufa_memory_allocate(context, space, 3 * past_2_31 + 2 * GHOST_BYTES, memory));
    tufa_dense array = {nullptr, space, TUFA_F32, 2, box, {4, 16, 64, 256}};
    array.strides[index] = past_2_31;
    array.data = (char *)*memory + past_2_31 + GHOST_BYTES;
    return array;
}

static char *address_of(const tufa_dense *array, int x, int y, int z, int f)
{
    const int64_t *strides = array->strides;
    return (char *)array->data + x * strides[0] + y * strides[1] + z * strides[2] + f * strides[3];
}

static float peek(tufa_context *context, const void *address)
{
    float value = 0;
    ASSERT_OK(context, tufa_memory_copy(context, &value, address, sizeof value));
    return value;
}

static void check_stretched_transfers(fixture *fixture, const tufa_dense *array)
{
    tufa_context *context = fixture->context;
    ASSERT_OK(context, tufa_field_export(fixture->field, 0, array, 0));
    for (int i = 0; i < 16; i++)
        cr_assert_eq(peek(context, address_of(array, i & 1, i >> 1 & 1, i >> 2 & 1, i >> 3)),
                     fixture->values[i]);
    for (int f = 0; f < 2; f++)
        ASSERT_OK(context, tufa_field_fill(fixture->field, f, 0));
    ASSERT_OK(context, tufa_field_import(fixture->field, 0, array));
    scene_assert_field(&fixture->scene, fixture->field, fixture->values, 0);
}

/* The loop runs over the one cell (0, 0, 0), and so reads its neighbours in both directions. */
static void check_stretched_loop(fixture *fixture, tufa_dense array)
{
    const float left = 3, right = 5;
    ASSERT_OK(fixture->context,
              tufa_memory_copy(fixture->context, address_of(&array, -1, 0, 1, 0), &left, 4));
    ASSERT_OK(fixture->context,
              tufa_memory_copy(fixture->context, address_of(&array, 1, -1, 0, 0), &right, 4));
    array.box = tufa_box_of_size(1, 1, 1);
    exchange_in_place(fixture, &array);
    cr_assert_eq(peek(fixture->context, address_of(&array, 0, 0, 0, 1)), 2 * fixture->values[0]);
    fixture->values[fixture->scene.cells] = left + 2 * right;
    scene_assert_field(&fixture->scene, fixture->field, fixture->values, 0);
}

BACKEND_TEST(large, strides_pass_2_31_bytes)
{
    tufa_context *context = test_context(backend);
    skip_without_memory(context, 7);
    fixture fixture = fixture_make(context, &(scene_spec){{2, 2, 2}, .pattern = FULL});
    for (tufa_space space = TUFA_HOST_MEMORY; space <= tufa_context_space(context); space++)
        for (int index = 0; index < 4; index++) {
            void *memory = nullptr;
            const tufa_dense array =
                stretched_array(context, space, fixture.scene.options.box, index, &memory);
            check_stretched_transfers(&fixture, &array);
            if (space == tufa_context_space(context))
                check_stretched_loop(&fixture, array);
            tufa_memory_free(context, memory);
        }
    fixture_free(&fixture);
    tufa_context_destroy(context);
}
