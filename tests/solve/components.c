/* Connected components, against a flood fill of the dense mask. */
#include "scene.h"

typedef struct {
    int32_t count;
    int32_t *numbers; /* of each cell of the scene, from 1; 0 where it is inactive */
    tufa_component *components;
} flood;

static tufa_component fill_from(const scene *scene, int64_t seed, int32_t number, int32_t *numbers,
                                int64_t *queue)
{
    const tufa_grid_options *shape = &scene->options;
    bool low[3] = {false}, high[3] = {false};
    tufa_component component = {.cells = 1};
    queue[0] = seed;
    numbers[seed] = number;
    for (int64_t next = 0; next < component.cells; next++) {
        for (int face = 0; face < 2 * shape->dims; face++) {
            tufa_point cell = scene_point(scene, queue[next]);
            cell.at[face / 2] += face % 2 ? 1 : -1;
            const int64_t index = scene_index(scene, cell);
            if (index == OUTSIDE) {
                (face % 2 ? high : low)[face / 2] = true;
            } else if (scene->active[index] && !numbers[index]) {
                numbers[index] = number;
                queue[component.cells++] = index;
            }
        }
    }
    for (int axis = 0; axis < 3; axis++)
        component.spans[axis] = low[axis] && high[axis];
    return component;
}

static flood flood_fill(const scene *scene)
{
    flood made = {.numbers = test_allocate(scene->cells, sizeof *made.numbers),
                  .components = test_allocate(scene->cells + 1, sizeof *made.components)};
    int64_t *queue = test_allocate(scene->cells, sizeof *queue);
    for (int64_t i = 0; i < scene->cells; i++) {
        if (!scene->active[i] || made.numbers[i])
            continue;
        made.count++;
        made.components[made.count] = fill_from(scene, i, made.count, made.numbers, queue);
    }
    free(queue);
    return made;
}

/* With equal counts and sizes, the partitions are the same if each of the flood's parts has one number. */
static void assert_same_parts(const scene *scene, const flood *expected, const tufa_components *found)
{
    cr_assert_eq(found->count, expected->count, "%s: %d, not %d", scene->name, found->count, expected->count);
    double *numbers = test_allocate(scene->cells, sizeof *numbers);
    int32_t *partners = test_allocate(expected->count + 1, sizeof *partners);
    scene_read(scene, found->numbers, numbers);
    for (int64_t i = 0; i < scene->cells; i++) {
        const int32_t number = (int32_t)numbers[i], part = expected->numbers[i];
        if (!part || (partners[part] && partners[part] == number + 1))
            continue;
        cr_assert(!partners[part] && number >= 0 && number < found->count, "%s", scene->name);
        partners[part] = number + 1;
        const tufa_component *actual = &found->components[number], *wanted = &expected->components[part];
        cr_assert_eq(actual->cells, wanted->cells, "%s", scene->name);
        cr_assert_arr_eq(actual->spans, wanted->spans, sizeof wanted->spans, "%s", scene->name);
    }
    free(partners);
    free(numbers);
}

static void assert_keeps_spanning(const scene *scene, const flood *expected, const tufa_components *found,
                                  int axis)
{
    tufa_grid *grid = tufa_field_grid(found->numbers);
    double *values = scene_random_values(scene, TUFA_U8, 1, 5);
    tufa_field *field = scene_field(scene, grid, TUFA_U8, 1, values);
    ASSERT_OK(tufa_grid_context(grid), tufa_components_keep_spanning(found, axis, field));
    for (int64_t i = 0; i < scene->cells; i++)
        values[i] *= expected->components[expected->numbers[i]].spans[axis];
    scene_assert_field(scene, field, values, 0);
    tufa_field_destroy(field);
    free(values);
}

/* The components outlive their grid's handle. */
static tufa_components *components_of(const scene *scene, tufa_context *context)
{
    tufa_grid *grid = scene_grid(scene, context);
    tufa_components *found = nullptr;
    ASSERT_OK(context, tufa_components_find(grid, &found));
    tufa_grid_destroy(grid);
    return found;
}

static void check_scene(const scene *scene, tufa_context *context)
{
    const flood expected = flood_fill(scene);
    tufa_components *found = components_of(scene, context);
    assert_same_parts(scene, &expected, found);
    for (int axis = 0; axis < 3; axis++)
        assert_keeps_spanning(scene, &expected, found, axis);
    tufa_components_destroy(found);
    free(expected.numbers);
    free(expected.components);
}

/* Brings a scattered scene near the threshold of percolation, where components are at their most tangled. */
static void thin_out(scene *scene)
{
    uint64_t random = 7;
    for (int64_t i = 0; i < scene->cells; i++)
        scene->active[i] &= random_fraction(&random) < 0.58;
}

BACKEND_TEST(components, match_a_flood_fill)
{
    static const scene_spec shapes[] = {
        {.size = {1300}},
        {.size = {1024}, .periodic = "x"},
        {.size = {700}, .periodic = "x", .origin = {-30}},
        {.size = {75, 50}, .origin = {5, -70}},
        {.size = {64, 16}, .periodic = "xy"},
        {.size = {70, 37}, .periodic = "xy"},
        {.size = {33, 1}},
        {.size = {37, 26, 19}, .origin = {-9, 3, -1}},
        {.size = {24, 8, 16}, .periodic = "xyz"},
        {.size = {21, 16, 27}, .periodic = "xy"},
        {.size = {19, 3, 1}, .periodic = "yz"},
    };
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        for (scene_spec spec = shapes[i]; spec.pattern <= NO_CELL; spec.pattern++) {
            scene scene = scene_make(&spec);
            check_scene(&scene, context);
            thin_out(&scene);
            check_scene(&scene, context);
            scene_free(&scene);
        }
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(components, are_numbered_as_one_cpu_thread_numbers_them)
{
    scene scene = scene_make(&(scene_spec){{100, 90, 85}, SCATTERED, .periodic = "z"});
    thin_out(&scene);
    tufa_context *context = test_context_with((tufa_context_options){.backend = backend, .threads = 4});
    tufa_context *serial =
        test_context_with((tufa_context_options){.backend = TUFA_BACKEND_CPU, .threads = 1});
    tufa_components *found = components_of(&scene, context), *expected = components_of(&scene, serial);
    double *numbers = test_allocate(scene.cells, sizeof *numbers);
    scene_read(&scene, expected->numbers, numbers);
    scene_assert_field(&scene, found->numbers, numbers, 0);
    free(numbers);
    tufa_components_destroy(found);
    tufa_components_destroy(expected);
    tufa_context_destroy(context);
    tufa_context_destroy(serial);
    scene_free(&scene);
}

BACKEND_TEST(components, refuse_a_bad_axis_or_field)
{
    tufa_context *context = test_context(backend);
    scene scene = scene_make(&(scene_spec){{9, 9}, .pattern = FULL});
    tufa_components *found = components_of(&scene, context);
    tufa_grid *other = scene_grid(&scene, context);
    tufa_field *stranger = nullptr;
    ASSERT_OK(context, tufa_field_create(other, TUFA_U8, 1, &stranger));
    ASSERT_FAILS(context, tufa_components_keep_spanning(found, 3, stranger), TUFA_INVALID, "not 3");
    ASSERT_FAILS(context, tufa_components_keep_spanning(found, 0, stranger), TUFA_INVALID, "on the grid");
    ASSERT_FAILS(context, tufa_components_keep_spanning(found, 0, found->numbers), TUFA_INVALID, "one u8");
    tufa_field_destroy(stranger);
    tufa_grid_destroy(other);
    tufa_components_destroy(found);
    scene_free(&scene);
    tufa_context_destroy(context);
}
