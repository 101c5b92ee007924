/* The four ways to build a grid. */
#include "scene.h"

static const scene_spec scenes[] = {
    {.size = {37, 22, 41}, .pattern = BLOBS, .origin = {-19, -3, -40}},
    {.size = {13, 1, 70}, .pattern = SCATTERED, .periodic = "xyz"},
    {.size = {16, 24, 9}, .pattern = FULL, .periodic = "xz", .origin = {-8, 5, 1000003}},
    {.size = {9, 9, 9}, .pattern = ONE_CELL},
    {.size = {9, 9, 9}, .pattern = NO_CELL, .periodic = "y"},
    {.size = {100, 51}, .pattern = BLOBS, .periodic = "y", .origin = {-1, -1}},
    {.size = {1500}, .pattern = SCATTERED, .periodic = "x", .origin = {-700}},
};

static void assert_holds_scene(tufa_grid *grid, const scene *scene)
{
    tufa_context *context = tufa_grid_context(grid);
    ASSERT_OK(context, tufa_grid_validate(grid));
    cr_assert_eq(tufa_grid_active_count(grid), scene_active_count(scene), "%s", scene->name);

    tufa_field *field = nullptr;
    double *ones = test_allocate(scene->cells, sizeof *ones);
    ASSERT_OK(context, tufa_field_create(grid, TUFA_U8, 1, &field));
    ASSERT_OK(context, tufa_field_fill(field, 0, 1));
    scene_read(scene, field, ones);
    for (int64_t i = 0; i < scene->cells; i++)
        if (ones[i] != scene->active[i])
            cr_assert_fail("cell %ld of %s", (long)i, scene->name);
    free(ones);
    tufa_field_destroy(field);
}

/* The mask is made of floats, and lies in the context's own memory. */
static tufa_status from_mask(tufa_context *context, const scene *scene, tufa_grid **grid)
{
    float *values = test_allocate(scene->cells, sizeof *values);
    for (int64_t i = 0; i < scene->cells; i++)
        values[i] = scene->active[i] ? -0.25F : 0;
    const tufa_dense_format format = {.box = scene->options.box, .space = tufa_context_space(context)};
    const tufa_dense mask =
        tufa_dense_make(copy_to_context(context, values, tufa_dense_bytes(&format)), &format);
    free(values);
    return tufa_grid_from_mask(context, &scene->options, &mask, grid);
}

/* Backwards, with every third cell twice. */
static tufa_status from_points(tufa_context *context, const scene *scene, tufa_grid **grid)
{
    tufa_point *points = test_allocate(2 * scene->cells, sizeof *points);
    int64_t count = 0;
    for (int stride = 1; stride <= 3; stride += 2)
        for (int64_t i = scene->cells - 1; i >= 0; i -= stride)
            if (scene->active[i])
                points[count++] = scene_point(scene, i);
    const tufa_status status = tufa_grid_from_points(context, &scene->options, points, count, grid);
    free(points);
    return status;
}

/* From each active cell, a box reaches up to 11 cells along x, so the boxes overlap. */
static tufa_status from_boxes(tufa_context *context, const scene *scene, tufa_grid **grid)
{
    tufa_box *boxes = test_allocate(scene->cells, sizeof *boxes);
    int64_t count = 0;
    for (int64_t i = 0; i < scene->cells; i++) {
        const tufa_point lo = scene_point(scene, i);
        int length = 0;
        while (length < 11 && lo.at[0] + length < scene->options.box.hi[0] && scene->active[i + length])
            length++;
        if (length > 0)
            boxes[count++] =
                (tufa_box){{lo.at[0], lo.at[1], lo.at[2]}, {lo.at[0] + length, lo.at[1] + 1, lo.at[2] + 1}};
    }
    const tufa_status status = tufa_grid_from_boxes(context, &scene->options, boxes, count, grid);
    free(boxes);
    return status;
}

typedef struct {
    const scene *scene;
    int64_t calls;
} inquiry;

static bool is_active(int32_t x, int32_t y, int32_t z, void *user)
{
    inquiry *asked = user;
    asked->calls++;
    return scene_is_active(asked->scene, (tufa_point){{x, y, z}});
}

static tufa_status from_predicate(tufa_context *context, const scene *scene, tufa_grid **grid)
{
    inquiry asked = {.scene = scene};
    const tufa_status status = tufa_grid_from_predicate(context, &scene->options, is_active, &asked, grid);
    cr_assert_eq(asked.calls, scene->cells);
    return status;
}

BACKEND_TEST(grid, every_source_gives_the_same_cells)
{
    tufa_status (*const sources[])(tufa_context *, const scene *,
                                   tufa_grid **) = {from_mask, from_points, from_boxes, from_predicate};
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        scene scene = scene_make(&scenes[i]);
        for (int source = 0; source < COUNT_OF(sources); source++) {
            tufa_grid *grid = nullptr;
            ASSERT_OK(context, sources[source](context, &scene, &grid));
            assert_holds_scene(grid, &scene);
            tufa_grid_destroy(grid);
        }
        scene_free(&scene);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(grid, the_default_box_fits_the_input_and_cells_can_be_counted)
{
    tufa_context *context = test_context(backend);
    const tufa_box boxes[] = {{{-5, 0, 2}, {15, 20, 22}}, {{10, 10, 12}, {30, 30, 32}}};
    tufa_grid *grid = nullptr;
    ASSERT_OK(context, tufa_grid_from_boxes(context, nullptr, boxes, 2, &grid));
    const tufa_box bounds = {{-5, 0, 2}, {30, 30, 32}};
    cr_assert_arr_eq(&tufa_grid_topology(grid)->box, &bounds, sizeof bounds);
    cr_assert_eq(tufa_grid_active_count(grid), 2 * 8000 - 500);

    int64_t count = 0;
    ASSERT_OK(context, tufa_grid_count_in_box(grid, &(tufa_box){{-99, -99, 21}, {99, 99, 22}}, &count));
    cr_assert_eq(count, 2 * 400 - 50);
    ASSERT_OK(context, tufa_grid_count_in_box(grid, &(tufa_box){{15, 0, 0}, {30, 10, 40}}, &count));
    cr_assert_eq(count, 0);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}

BACKEND_TEST(grid, memory_follows_the_blocks_and_not_the_box)
{
    tufa_context *context = test_context(backend);
    const tufa_point corners[] = {
        {{-8000000, -8000000, -8000000}}, {{0, 0, 0}}, {{8000000, 8000000, 8000000}}};
    tufa_grid *grid = nullptr;
    tufa_field *field = nullptr;
    ASSERT_OK(context, tufa_grid_from_points(context, nullptr, corners, 3, &grid));
    ASSERT_OK(context, tufa_grid_validate(grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F64, 1, &field));
    ASSERT_OK(context, tufa_field_fill(field, 0, 5));

    const tufa_sweep_options options = tufa_sweep_defaults(field);
    tufa_sweep *sweep = nullptr;
    tufa_field_summary summary;
    ASSERT_OK(context, tufa_sweep_create(grid, &tufa_heat, &options, &sweep));
    ASSERT_OK(context, tufa_sweep_run(sweep, &(tufa_heat_params){0.1}, 9));
    ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
    cr_assert_eq(summary.sum, 15);
    cr_assert_eq(tufa_grid_topology(grid)->block_count, 3);
    cr_assert_lt(tufa_memory_query(context, tufa_context_space(context)).total.peak, 16 << 20);
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}

BACKEND_TEST(grid, bad_input_is_refused)
{
    tufa_context *context = test_context(backend);
    const tufa_point origin = {{0, 0, 0}}, far = {{TUFA_MAX_COORDINATE + 1, 0, 0}}, raised = {{0, 0, 1}};
    const struct {
        tufa_grid_options options;
        const tufa_point *points;
        int64_t count;
    } refused[] = {
        {{.dims = 4}, &origin, 1},
        {{.dims = -1}, &origin, 1},
        {{.dims = 2}, &raised, 1},
        {{.dims = 3}, &far, 1},
        {{.dims = 3}, nullptr, 1},
        {{.dims = 3}, &origin, -1},
        {{.box = {{1, 1, 1}, {9, 9, 9}}}, &origin, 1},
        {{.box = {{0, 9, 0}, {9, 0, 9}}}, &origin, 1},
        {{.box = {{0, 0, 0}, {TUFA_MAX_EXTENT_3D + 1, 9, 9}}}, &origin, 1},
        {{.dims = 1, .box = {{INT32_MIN}, {INT32_MAX}}}, &origin, 1},
    };
    tufa_grid *grid = nullptr;
    for (int i = 0; i < COUNT_OF(refused); i++)
        cr_expect_eq(
            tufa_grid_from_points(context, &refused[i].options, refused[i].points, refused[i].count, &grid),
            TUFA_INVALID, "input %d", i);

    const tufa_grid_options small = {.box = tufa_box_of_size(2, 2, 2)};
    const tufa_dense_format format = {.box = tufa_box_of_size(3, 3, 3)};
    float values[27] = {1};
    const tufa_dense too_large = tufa_dense_make(values, &format),
                     no_data = tufa_dense_make(nullptr, &format);
    ASSERT_FAILS(context, tufa_grid_from_mask(context, &small, &too_large, &grid), TUFA_INVALID, "box");
    ASSERT_FAILS(context, tufa_grid_from_mask(context, nullptr, &no_data, &grid), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_grid_from_boxes(context, &small, &format.box, 1, &grid), TUFA_INVALID, "box");
    ASSERT_FAILS(context, tufa_grid_from_predicate(context, &small, nullptr, nullptr, &grid), TUFA_INVALID,
                 "");
    ASSERT_FAILS(context, tufa_grid_from_predicate(context, nullptr, is_active, nullptr, &grid), TUFA_INVALID,
                 "box");
    cr_assert_null(grid);
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
    tufa_context_destroy(context);
}
