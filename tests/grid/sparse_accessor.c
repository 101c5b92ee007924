/* The sparse accessor in a user's own loops and kernels. */
#include "grid/loops.h"
#include "scene.h"

static const scene_spec scenes[] = {
    {{37, 22, 41}, BLOBS, .origin = {-19, -3, -40}},
    {{16, 8, 24}, SCATTERED, .periodic = "xyz"},
    {{13, 1, 70}, SCATTERED, .periodic = "xyz", .origin = {-1, 0, 5}},
    {{70, 35}, SCATTERED, .periodic = "y"},
    {{700}, SCATTERED, .periodic = "x", .origin = {-300}},
};

static double given_at(const scene *scene, const double *given, tufa_point cell, tufa_point d)
{
    const tufa_point other = scene_moved(scene, cell, d.at[0], d.at[1], d.at[2]);
    return scene_is_active(scene, other) ? given[scene_index(scene, other)] : 0;
}

static void gather_densely(const scene *scene, double *values)
{
    for (int64_t i = 0; i < scene->cells; i++) {
        const tufa_point cell = scene_point(scene, i);
        values[VISITS * scene->cells + i] += 1;
        values[POSITION * scene->cells + i] = position_code(cell);
        for (int tap = 0; tap < GATHER_TAPS; tap++)
            values[GATHERED * scene->cells + i] += (tap + 1) * given_at(scene, values, cell, gather_tap(tap));
        if (scene_is_active(scene, scene_moved(scene, cell, -1, 1, -1)))
            values[RECEIVED * scene->cells + i] = given_at(scene, values, cell, (tufa_point){{-1, 1, -1}});
    }
}

static void assert_gathers(tufa_backend backend, void (*gather_field)(tufa_context *, tufa_field *))
{
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        scene scene = scene_make(&scenes[i]);
        tufa_grid *grid = scene_grid(&scene, context);
        double *values = scene_random_values(&scene, TUFA_I32, GATHER_COMPONENTS, i);
        tufa_field *field = scene_field(&scene, grid, TUFA_I32, GATHER_COMPONENTS, values);

        gather_field(context, field);
        gather_densely(&scene, values);
        scene_assert_field(&scene, field, values, 0);

        tufa_field_destroy(field);
        free(values);
        tufa_grid_destroy(grid);
        scene_free(&scene);
    }
    tufa_context_destroy(context);
}

static void by_own_loop(tufa_context *context, tufa_field *field)
{
    tufa_sparse_accessor accessor;
    ASSERT_OK(context, tufa_field_access(field, tufa_context_space(context), &accessor));
    cr_assert(loops_for(tufa_context_backend(context))->gather_all(accessor));
}

static void by_block_function(tufa_context *context, tufa_field *field)
{
    ASSERT_OK(context, tufa_field_for_each_block(field, gather_block, nullptr));
}

BACKEND_TEST(sparse_accessor, visits_each_cell_once_and_reaches_its_neighbors)
{
    assert_gathers(backend, by_own_loop);
}

Test(cpu_sparse_accessor, a_block_function_does_the_same)
{
    assert_gathers(TUFA_BACKEND_CPU, by_block_function);
}

Test(cpu_sparse_accessor, any_coordinates_can_be_tried)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    scene scene = scene_make(&(scene_spec){{13, 16, 9}, SCATTERED, .periodic = "xy", .origin = {-5, 7, -2}});
    tufa_grid *grid = scene_grid(&scene, context);
    double *values = scene_random_values(&scene, TUFA_F64, 1, 1);
    tufa_field *field = scene_field(&scene, grid, TUFA_F64, 1, values);
    tufa_sparse_accessor accessor;
    ASSERT_OK(context, tufa_field_access(field, TUFA_HOST_MEMORY, &accessor));

    const int32_t tried[] = {0, -1, -5, -6, -19, 6, 7, 8, 23, -1000003, 1 << 30, INT32_MIN, INT32_MAX};
    const int n = COUNT_OF(tried);
    for (int i = 0; i < n * n * n; i++) {
        const tufa_point cell = {{tried[i % n], tried[i / n % n], tried[i / n / n]}};
        const bool active = tufa_sparse_set(&accessor, cell.at[0], cell.at[1], cell.at[2]);
        cr_assert_eq(active, scene_is_active(&scene, cell), "(%d, %d, %d)", cell.at[0], cell.at[1],
                     cell.at[2]);
        if (active)
            cr_assert_eq(tufa_sparse_get(double, &accessor, 0), values[scene_index(&scene, cell)]);
    }
    tufa_field_destroy(field);
    free(values);
    tufa_grid_destroy(grid);
    scene_free(&scene);
    tufa_context_destroy(context);
}

BACKEND_TEST(sparse_accessor, code_in_the_other_memory_space_is_refused)
{
    tufa_context *context = test_context(backend);
    scene scene = scene_make(&scenes[0]);
    tufa_grid *grid = scene_grid(&scene, context);
    tufa_field *field = nullptr;
    tufa_sparse_accessor accessor;
    ASSERT_OK(context, tufa_field_create(grid, TUFA_I32, GATHER_COMPONENTS, &field));
    const tufa_space other = backend == TUFA_BACKEND_CPU ? TUFA_DEVICE_MEMORY : TUFA_HOST_MEMORY;
    cr_assert_neq(tufa_field_access(field, other, &accessor), TUFA_OK);
    if (backend == TUFA_BACKEND_CUDA)
        ASSERT_FAILS(context, tufa_field_for_each_block(field, gather_block, nullptr), TUFA_UNSUPPORTED,
                     "CPU");
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    scene_free(&scene);
    tufa_context_destroy(context);
}
