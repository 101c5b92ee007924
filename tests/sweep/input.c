/* What a sweep refuses, and what may change between its runs. */
#include <math.h>

#include "sweep/rig.h"
#include "sweep/trial.h"

static tufa_field *new_field(tufa_grid *grid, tufa_type type, int components)
{
    tufa_field *field = nullptr;
    ASSERT_OK(tufa_grid_context(grid), tufa_field_create(grid, type, components, &field));
    return field;
}

BACKEND_TEST(sweep_input, fields_that_do_not_fit_the_stencil_are_refused)
{
    tufa_context *context = test_context(backend);
    scene scene = scene_make(&plain_3d[0]);
    tufa_grid *grid = scene_grid(&scene, context), *other_grid = scene_grid(&scene, context);
    tufa_field *one = new_field(grid, TUFA_F32, 1), *two = new_field(grid, TUFA_F32, 2);
    tufa_field *wide = new_field(grid, TUFA_F64, 1), *whole = new_field(grid, TUFA_I32, 1);
    tufa_field *foreign = new_field(other_grid, TUFA_F32, 1);
    const tufa_boundary region = {TUFA_AT_REGION, TUFA_FIXED_VALUE, .label = 0};
    const struct {
        const tufa_stencil *stencil;
        tufa_sweep_options options;
    } refused[] = {
        {nullptr, {.fields = {one}}},
        {&tufa_heat, {.fields = {nullptr}}},
        {&tufa_heat, {.fields = {two}}},
        {&tufa_heat, {.fields = {whole}}},
        {&tufa_heat, {.fields = {foreign}}},
        {&tufa_heat, {.fields = {one}, .coefficients = {wide}}},
        {&tufa_heat, {.fields = {one}, .method = (tufa_method)99}},
        {&tufa_heat, {.fields = {one}, .boundary_count = 1}},
        {&tufa_heat, {.fields = {one}, .boundaries = &region, .boundary_count = -1}},
        {&tufa_heat, {.fields = {one}, .boundaries = &region, .boundary_count = 1}},
        {&tufa_heat, {.fields = {one}, .boundaries = &region, .boundary_count = 1, .labels = whole}},
        {&integer_star1, {.fields = {one}}},
        {&tufa_gray_scott, {.fields = {one}}},
        {&tufa_gray_scott, {.fields = {one, one}}},
        {&tufa_gray_scott, {.fields = {one, wide}}},
        {&real_survey, {.fields = {one}}},
        {&real_survey, {.fields = {one}, .coefficients = {one}}},
        {&real_survey, {.fields = {one}, .coefficients = {foreign}}},
    };
    for (int i = 0; i < COUNT_OF(refused); i++) {
        tufa_sweep *sweep = nullptr;
        cr_expect_eq(tufa_sweep_create(grid, refused[i].stencil, &refused[i].options, &sweep), TUFA_INVALID,
                     "input %d", i);
        cr_expect_null(sweep);
    }
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).by_owner[TUFA_OWNER_SWEEP].in_use,
                 0);

    tufa_field *fields[] = {one, two, wide, whole, foreign};
    for (int i = 0; i < COUNT_OF(fields); i++)
        tufa_field_destroy(fields[i]);
    tufa_grid_destroy(grid);
    tufa_grid_destroy(other_grid);
    scene_free(&scene);
    tufa_context_destroy(context);
}

static void keep_value(tufa_site *site, const void *params)
{
    (void)params;
    tufa_site_set(site, 0, tufa_site_get(site, 0));
}

Test(cpu_sweep_input, a_senseless_declaration_is_refused)
{
    const tufa_stencil_spec refused[] = {
        {.radius = TUFA_MAX_RADIUS + 1},
        {.radius = -1},
        {.shape = (tufa_shape)9},
        {.components = -1},
        {.components = TUFA_MAX_COMPONENTS + 1},
        {.coefficients = -1},
        {.reductions = {(tufa_reduction)9}},
        {.reductions = {TUFA_NO_REDUCTION, TUFA_SUM}},
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    scene scene = scene_make(&plain_3d[0]);
    tufa_grid *grid = scene_grid(&scene, context);
    for (int i = 0; i < COUNT_OF(refused); i++) {
        const tufa_stencil stencil = tufa_stencil_from_function("senseless", &refused[i], keep_value);
        tufa_field *field = new_field(grid, TUFA_F32, refused[i].components > 0 ? refused[i].components : 1);
        tufa_sweep *sweep = nullptr;
        cr_expect_neq(tufa_sweep_create(grid, &stencil, &(tufa_sweep_options){.fields = {field}}, &sweep),
                      TUFA_OK, "declaration %d", i);
        tufa_field_destroy(field);
    }
    tufa_grid_destroy(grid);
    scene_free(&scene);
    tufa_context_destroy(context);
}

BACKEND_TEST(sweep_input, a_refused_or_empty_run_changes_nothing)
{
    tufa_context *context = test_context(backend);
    problem problem = problem_make(&(problem_spec){.stencil = &tufa_heat}, &plain_3d[0]);
    rig rig = rig_make(context, &problem);
    rig_start(&rig, TUFA_METHOD_AUTO);
    const double unstable[] = {0.17, -0.01, NAN};
    for (int i = 0; i < COUNT_OF(unstable); i++)
        ASSERT_FAILS(context, tufa_sweep_run(rig.sweep, &(tufa_heat_params){unstable[i]}, 1), TUFA_INVALID,
                     "alpha");
    ASSERT_FAILS(context, tufa_sweep_run(rig.sweep, nullptr, 1), TUFA_INVALID, "param");
    ASSERT_FAILS(context, tufa_sweep_run(rig.sweep, &(tufa_heat_params){0.1}, -1), TUFA_INVALID, "step");
    ASSERT_OK(context, tufa_sweep_run(rig.sweep, &(tufa_heat_params){0.1}, 0));

    cr_assert_eq(tufa_sweep_step(rig.sweep), 0);
    cr_assert(isnan(tufa_sweep_reduction(rig.sweep, 0)) && isnan(tufa_sweep_reduction(rig.sweep, -1)));
    scene_assert_field(&problem.scene, rig.options.fields[0], problem.initial, 0);
    rig_free(&rig);
    problem_free(&problem);
    tufa_context_destroy(context);
}

static void import_values(const problem *problem, tufa_field *field, double *values)
{
    const tufa_dense array = scene_array(&problem->scene, values, TUFA_F64, tufa_field_components(field));
    ASSERT_OK(tufa_grid_context(tufa_field_grid(field)), tufa_field_import(field, 0, &array));
}

/* Nothing that the first run left behind may leak into the second: not in image cells, in the sweep's own
 * copies, or in a recorded batch of launches. */
BACKEND_TEST(sweep_input, fields_coefficients_and_parameters_may_change_between_runs)
{
    tufa_context *context = test_context(backend);
    const problem_spec spec = {&real_two_coefficients, TUFA_F32, .steps = 9,
                               .coefficient_types = {TUFA_U8, TUFA_F64}};
    problem problem = problem_make(&spec, &seamed_3d[0]);
    const outcome expected = reference_run(&problem, reference_mix, &trial_params);
    rig rig = rig_make(context, &problem);
    for (int cursor = 0; rig_start_next(&rig, &cursor);) {
        for (int c = 0; c < 2; c++)
            ASSERT_OK(context, tufa_field_fill(rig.options.coefficients[c], 0, 1));
        ASSERT_OK(context, tufa_sweep_run(rig.sweep, &(mix_params){.keep = 0.5}, spec.steps));

        import_values(&problem, rig.options.fields[0], problem.initial);
        for (int c = 0; c < 2; c++)
            import_values(&problem, rig.options.coefficients[c], problem.coefficients[c]);
        ASSERT_OK(context, tufa_sweep_run(rig.sweep, &trial_params, spec.steps));
        rig_assert_outcome(&rig, &expected, trial_tolerance(spec.type));
    }
    rig_free(&rig);
    free(expected.values);
    problem_free(&problem);
    tufa_context_destroy(context);
}

BACKEND_TEST(sweep_input, two_sweeps_can_take_turns_on_one_field)
{
    tufa_context *context = test_context(backend);
    problem problem = problem_make(&(problem_spec){&real_star1, TUFA_F32, .steps = 15}, &seamed_3d[0]);
    const outcome expected = reference_run(&problem, reference_mix, &trial_params);
    rig rig = rig_make(context, &problem);
    rig_start(&rig, TUFA_METHOD_FUSED);
    tufa_sweep_options options = rig.options;
    options.method = TUFA_METHOD_ONE_STEP;
    tufa_sweep *second = nullptr;
    ASSERT_OK(context, tufa_sweep_create(rig.grid, &real_star1, &options, &second));

    for (int round = 0; round < 3; round++) {
        ASSERT_OK(context, tufa_sweep_run(rig.sweep, &trial_params, 4));
        ASSERT_OK(context, tufa_sweep_run(second, &trial_params, 1));
    }
    tufa_sweep_destroy(second);
    rig_assert_outcome(&rig, &expected, trial_tolerance(TUFA_F32));
    rig_free(&rig);
    free(expected.values);
    problem_free(&problem);
    tufa_context_destroy(context);
}
