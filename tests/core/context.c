/* Creating contexts, and the lifetimes of what is made in them. */
#include "scene.h"

BACKEND_TEST(context, describes_itself)
{
    tufa_context *context = test_context_with((tufa_context_options){.backend = backend, .threads = 3});
    const tufa_space space = backend == TUFA_BACKEND_CUDA ? TUFA_DEVICE_MEMORY : TUFA_HOST_MEMORY;
    cr_assert_eq(tufa_context_backend(context), backend);
    cr_assert_eq(tufa_context_space(context), space);
    cr_assert_eq(tufa_context_threads(context), 3);
    cr_assert_str_not_empty(tufa_context_device_name(context));
    tufa_context_destroy(context);
}

Test(cpu_context, defaults_work_on_any_machine)
{
    tufa_context *context = nullptr;
    cr_assert_eq(tufa_context_create(nullptr, &context), TUFA_OK);
    cr_assert_neq(tufa_context_backend(context), TUFA_BACKEND_AUTO);
    tufa_context_destroy(context);
}

Test(cpu_context, a_small_job_stays_on_the_cpu)
{
    tufa_context *context = test_context_with((tufa_context_options){.expected_updates = 1000});
    cr_assert_eq(tufa_context_backend(context), TUFA_BACKEND_CPU);
    tufa_context_destroy(context);
}

Test(cpu_context, bad_options_are_explained)
{
    const tufa_context_options refused[] = {
        {.backend = (tufa_backend)9},
        {.backend = TUFA_BACKEND_CPU, .threads = -1},
        {.backend = TUFA_BACKEND_CPU, .simd = (tufa_simd)9},
        {.backend = TUFA_BACKEND_CUDA, .device = 4096},
    };
    for (int i = 0; i < COUNT_OF(refused); i++) {
        tufa_context *context = nullptr;
        cr_assert_neq(tufa_context_create(&refused[i], &context), TUFA_OK, "options %d", i);
        cr_assert_str_not_empty(tufa_context_error(context));
        tufa_context_destroy(context);
    }
}

BACKEND_TEST(context, objects_outlive_the_handles_that_made_them)
{
    tufa_context *context = test_context(backend);
    scene scene = scene_make(&(scene_spec){.size = {20, 20, 20}});
    tufa_grid *grid = scene_grid(&scene, context);
    double *values = scene_random_values(&scene, TUFA_F32, 1, 1);
    tufa_field *field = scene_field(&scene, grid, TUFA_F32, 1, values);
    const tufa_sweep_options options = tufa_sweep_defaults(field);
    tufa_sweep *sweep = nullptr;
    ASSERT_OK(context, tufa_sweep_create(grid, &tufa_heat, &options, &sweep));

    tufa_context_destroy(context);
    tufa_grid_destroy(grid);
    scene_assert_field(&scene, field, values, 0);
    tufa_field_destroy(field);
    cr_assert_eq(tufa_sweep_run(sweep, &(tufa_heat_params){0.1}, 5), TUFA_OK);

    tufa_sweep_destroy(sweep);
    tufa_sweep_destroy(nullptr);
    tufa_field_destroy(nullptr);
    tufa_grid_destroy(nullptr);
    tufa_context_destroy(nullptr);
    free(values);
    scene_free(&scene);
}
