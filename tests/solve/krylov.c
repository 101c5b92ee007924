/* The Krylov solvers and tufa_sweep_apply, against a plain loop over the dense scene and closed forms. */
#include <math.h>

#include "scene.h"
#include "stencils/operators.h"

enum {
    HELD = 1,   /* the label of a region with a fixed value */
    SEALED = 2, /* and of one with zero flux */
};

static const tufa_boundary walls_and_regions[] = {
    {.place = TUFA_AT_X_LOW, .condition = TUFA_FIXED_WALL, .value = 1},
    {.place = TUFA_AT_X_HIGH, .condition = TUFA_FIXED_VALUE, .value = -2},
    {.place = TUFA_AT_REGION, .condition = TUFA_FIXED_VALUE, .value = 3, .label = HELD},
    {.place = TUFA_AT_REGION, .condition = TUFA_ZERO_FLUX, .label = SEALED},
};

static const scene_spec rock = {{21, 13, 18}, SCATTERED, .periodic = "y"};
static const scene_spec ring = {{16, 8, 8}, FULL, .periodic = "xyz"};
static const transport_params symmetric = {.diffusion = 1, .decay = 0.05};
static const transport_params drifting = {.diffusion = 1, .drift = 0.2, .decay = 0.05};

/* A problem whose answer is known, since f is made from it. `rock` gets walls_and_regions. */
typedef struct {
    tufa_context *context;
    scene scene;
    tufa_grid *grid;
    double *k, *labels, *answer, *guess;
    tufa_krylov_options options;
    tufa_field *u, *f;
    tufa_solve_result result;
} puzzle;

static double neighbor_value(const puzzle *puzzle, const double *u, int64_t own, int64_t other, int step)
{
    if (other == OUTSIDE)
        return step < 0 ? 2 * 1 - u[own] : -2;
    if (!puzzle->scene.active[other] || puzzle->labels[other] == SEALED)
        return u[own];
    return puzzle->labels[other] == HELD ? 3 : u[other];
}

static double transport_at(const puzzle *puzzle, const transport_params *params, const double *u, int64_t own)
{
    double value = params->decay * u[own];
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, step = face % 2 ? 1 : -1;
        tufa_point cell = scene_point(&puzzle->scene, own);
        cell.at[axis] += step;
        const int64_t other = scene_index(&puzzle->scene, cell);
        if (other == OUTSIDE && axis > 0)
            continue;
        const bool present = other != OUTSIDE && puzzle->scene.active[other] && !puzzle->labels[other];
        const double k = (puzzle->k[own] + puzzle->k[present ? other : own]) / 2;
        const double beside = neighbor_value(puzzle, u, own, other, step);
        value += params->diffusion * k * (u[own] - beside) + (axis == 0) * params->drift * step * beside / 2;
    }
    return value;
}

static puzzle puzzle_make(tufa_backend backend, const scene_spec *spec, tufa_type type,
                          const transport_params *params)
{
    puzzle made = {.context = test_context(backend), .scene = scene_make(spec)};
    const scene *scene = &made.scene;
    made.grid = scene_grid(scene, made.context);
    made.k = scene_random_values(scene, TUFA_F32, 1, 1);
    made.answer = scene_random_values(scene, type, 1, 2);
    made.guess = scene_random_values(scene, type, 1, 3);
    made.labels = test_allocate(scene->cells, sizeof *made.labels);
    for (int64_t i = 0; spec == &rock && i < scene->cells; i++) {
        made.labels[i] = i % 97 == 0 ? HELD : i % 89 == 0 ? SEALED : 0;
        made.answer[i] = made.labels[i] == HELD     ? 3
                         : made.labels[i] == SEALED ? made.guess[i]
                                                    : made.answer[i];
    }
    double *f = test_allocate(scene->cells, sizeof *f);
    for (int64_t i = 0; i < scene->cells; i++)
        f[i] = made.labels[i] ? NAN : transport_at(&made, params, made.answer, i);
    made.f = scene_field(scene, made.grid, type, 1, f);
    free(f);
    made.u = scene_field(scene, made.grid, type, 1, made.guess);
    made.options = (tufa_krylov_options){.coefficients = {scene_field(scene, made.grid, TUFA_F32, 1, made.k)},
                                         .boundaries = walls_and_regions,
                                         .boundary_count = spec == &rock ? COUNT_OF(walls_and_regions) : 0,
                                         .labels = scene_field(scene, made.grid, TUFA_U8, 1, made.labels)};
    return made;
}

static void puzzle_free(puzzle *puzzle)
{
    tufa_field_destroy(puzzle->u);
    tufa_field_destroy(puzzle->f);
    tufa_field_destroy(puzzle->options.coefficients[0]);
    tufa_field_destroy(puzzle->options.labels);
    tufa_grid_destroy(puzzle->grid);
    cr_assert_eq(tufa_memory_query(puzzle->context, tufa_context_space(puzzle->context)).total.in_use, 0);
    tufa_context_destroy(puzzle->context);
    scene_free(&puzzle->scene);
    free(puzzle->k);
    free(puzzle->labels);
    free(puzzle->answer);
    free(puzzle->guess);
}

static tufa_status solve(puzzle *puzzle, tufa_krylov_method method, const transport_params *params,
                         const tufa_solve_options *options)
{
    tufa_krylov *krylov = nullptr;
    puzzle->options.method = method;
    ASSERT_OK(puzzle->context, tufa_krylov_create(puzzle->grid, &transport, tufa_field_type(puzzle->u),
                                                  &puzzle->options, &krylov));
    const tufa_status status =
        tufa_krylov_solve(krylov, params, puzzle->u, puzzle->f, options, &puzzle->result);
    tufa_krylov_destroy(krylov);
    return status;
}

/* The residual in the result must be that of the field. */
static void assert_honest(const puzzle *puzzle, const transport_params *params)
{
    const scene *scene = &puzzle->scene;
    double *u = test_allocate(2 * scene->cells, sizeof *u), *zeros = u + scene->cells, left = 0, whole = 0;
    scene_read(scene, puzzle->u, u);
    for (int64_t i = 0; i < scene->cells; i++) {
        if (!scene->active[i] || puzzle->labels[i])
            continue;
        const double f = transport_at(puzzle, params, puzzle->answer, i);
        left = hypot(left, f - transport_at(puzzle, params, u, i));
        whole = hypot(whole, f - transport_at(puzzle, params, zeros, i));
    }
    cr_assert_float_eq(puzzle->result.residual, left / whole, 1e-3 * left / whole);
    free(u);
}

#define FOR_EACH_METHOD(method) \
    for (tufa_krylov_method method = TUFA_CG; (method) <= TUFA_BICGSTAB; (method)++)

BACKEND_TEST(krylov, apply_takes_one_step_out_of_place)
{
    puzzle puzzle = puzzle_make(backend, &rock, TUFA_F64, &drifting);
    tufa_context *context = puzzle.context;
    tufa_field *x = scene_field(&puzzle.scene, puzzle.grid, TUFA_F64, 1, puzzle.answer);
    const tufa_sweep_options options = {.fields = {puzzle.u},
                                        .coefficients = {puzzle.options.coefficients[0]},
                                        .boundaries = walls_and_regions,
                                        .boundary_count = COUNT_OF(walls_and_regions),
                                        .labels = puzzle.options.labels};
    tufa_sweep *sweep = nullptr;
    ASSERT_OK(context, tufa_sweep_create(puzzle.grid, &transport, &options, &sweep));
    ASSERT_FAILS(context, tufa_sweep_apply(sweep, &drifting, x, x), TUFA_INVALID, "must differ");
    ASSERT_FAILS(context, tufa_sweep_apply(sweep, &drifting, x, options.labels), TUFA_INVALID, "1 f64");
    ASSERT_FAILS(context, tufa_sweep_apply(sweep, &(transport_params){.decay = NAN}, x, puzzle.f),
                 TUFA_DIVERGED, "NaN");
    ASSERT_OK(context, tufa_sweep_apply(sweep, &drifting, x, puzzle.f));
    scene_assert_field(&puzzle.scene, x, puzzle.answer, 0);
    scene_assert_field(&puzzle.scene, puzzle.u, puzzle.guess, 0);
    cr_assert_eq(tufa_sweep_step(sweep), 0);

    double *expected = test_allocate(puzzle.scene.cells, sizeof *expected);
    for (int64_t i = 0; i < puzzle.scene.cells; i++)
        expected[i] =
            puzzle.labels[i] ? puzzle.answer[i] : transport_at(&puzzle, &drifting, puzzle.answer, i);
    scene_assert_field(&puzzle.scene, puzzle.f, expected, 1e-13);
    free(expected);
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(x);
    puzzle_free(&puzzle);
}

BACKEND_TEST(krylov, solves_with_coefficients_fixed_values_regions_and_a_seam)
{
    const transport_params negated = {.diffusion = -1, .decay = -0.05};
    const transport_params *const operators[] = {&symmetric, &negated, &drifting};
    for (int i = 0; i < 2 * COUNT_OF(operators); i++) {
        const transport_params *params = operators[i / 2];
        const bool wide = i % 2;
        puzzle puzzle = puzzle_make(backend, &rock, wide ? TUFA_F64 : TUFA_F32, params);
        ASSERT_OK(puzzle.context, solve(&puzzle, params->drift ? TUFA_BICGSTAB : TUFA_CG, params, nullptr));
        cr_assert_leq(puzzle.result.residual, wide ? 1e-9 : 1e-5);
        cr_assert_lt(puzzle.result.iterations, 250);
        scene_assert_field(&puzzle.scene, puzzle.u, puzzle.answer, wide ? 1e-6 : 1e-2);
        if (wide)
            assert_honest(&puzzle, params);
        ASSERT_OK(puzzle.context, solve(&puzzle, TUFA_BICGSTAB, params, nullptr));
        cr_assert_eq(puzzle.result.iterations, 0);
        puzzle_free(&puzzle);
    }
}

/* With u = 0 and 1 at cells -1 and n, cell i holds (g^(i+1) - 1) / (g^(n+1) - 1), where g = (2 + drift) / (2
 * - drift). Without drift that is a line, which conjugate gradients find in n iterations. */
BACKEND_TEST(krylov, matches_the_closed_form_of_drift_and_diffusion)
{
    enum {
        CELLS = 40
    };
    const tufa_boundary ends[] = {{.place = TUFA_AT_X_LOW, .condition = TUFA_FIXED_VALUE, .value = 0},
                                  {.place = TUFA_AT_X_HIGH, .condition = TUFA_FIXED_VALUE, .value = 1}};
    FOR_EACH_METHOD(method)
    {
        const transport_params params = {.diffusion = 1, .drift = method == TUFA_CG ? 0 : 0.2};
        const double g = (2 + params.drift) / (2 - params.drift);
        puzzle puzzle = puzzle_make(backend, &(scene_spec){{CELLS}, .pattern = FULL}, TUFA_F64, &params);
        puzzle.options.boundaries = ends;
        puzzle.options.boundary_count = 2;
        tufa_field_destroy(puzzle.f);
        puzzle.f = nullptr;
        ASSERT_OK(puzzle.context, tufa_field_fill(puzzle.options.coefficients[0], 0, 1));
        ASSERT_OK(puzzle.context, solve(&puzzle, method, &params, &(tufa_solve_options){.tolerance = 1e-12}));
        for (int i = 0; i < CELLS; i++)
            puzzle.answer[i] =
                g == 1 ? (i + 1.0) / (CELLS + 1) : (pow(g, i + 1) - 1) / (pow(g, CELLS + 1) - 1);
        scene_assert_field(&puzzle.scene, puzzle.u, puzzle.answer, 1e-9);
        cr_assert(method != TUFA_CG || puzzle.result.iterations <= CELLS + 1);
        puzzle_free(&puzzle);
    }
}

BACKEND_TEST(krylov, solves_coupled_components_in_any_units_with_one_solver)
{
    tufa_context *context = test_context(backend);
    scene scene = scene_make(&(scene_spec){{70}, FULL, .periodic = "x"});
    tufa_grid *grid = scene_grid(&scene, context);
    double *a = scene_random_values(&scene, TUFA_F32, 2, 1), *b = a + 70, sources[2][70];
    for (int i = 0; i < 70; i++) {
        sources[0][i] = 3 * a[i] - b[(i + 1) % 70];
        sources[1][i] = 3 * b[i] + a[(i + 69) % 70];
    }
    tufa_krylov *krylov = nullptr;
    ASSERT_OK(context, tufa_krylov_create(grid, &coupled_pair, TUFA_F32,
                                          &(tufa_krylov_options){.method = TUFA_BICGSTAB}, &krylov));
    const double units[] = {1, 1e-28, 1e30};
    for (int i = 0; i < COUNT_OF(units); i++) {
        tufa_field *u = scene_field(&scene, grid, TUFA_F32, 2, (const double *)sources);
        ASSERT_OK(context, tufa_field_scale(units[i], u));
        ASSERT_OK(context, tufa_krylov_solve(krylov, nullptr, u, u, nullptr, nullptr));
        ASSERT_OK(context, tufa_field_scale(1 / units[i], u));
        scene_assert_field(&scene, u, a, 1e-4);
        tufa_field_destroy(u);
    }
    tufa_krylov_destroy(krylov);
    tufa_grid_destroy(grid);
    free(a);
    scene_free(&scene);
    tufa_context_destroy(context);
}

BACKEND_TEST(krylov, a_zero_right_hand_side_gives_zero_at_once)
{
    puzzle puzzle = puzzle_make(backend, &rock, TUFA_F64, &symmetric);
    puzzle.options.boundaries = &walls_and_regions[3];
    puzzle.options.boundary_count = 1;
    ASSERT_OK(puzzle.context, tufa_field_fill(puzzle.f, 0, 0));
    ASSERT_OK(puzzle.context, solve(&puzzle, TUFA_CG, &symmetric, nullptr));
    cr_assert(puzzle.result.iterations == 0 && puzzle.result.residual == 0);
    for (int64_t i = 0; i < puzzle.scene.cells; i++)
        puzzle.guess[i] *= puzzle.labels[i] == SEALED;
    scene_assert_field(&puzzle.scene, puzzle.u, puzzle.guess, 0);
    puzzle_free(&puzzle);
}

static bool cancel_at_five(int64_t done, int64_t total, void *calls)
{
    cr_assert(done == ++*(int *)calls && done <= total);
    return done < 5;
}

BACKEND_TEST(krylov, stopping_early_leaves_the_last_iterate_and_its_true_residual)
{
    FOR_EACH_METHOD(method)
    {
        puzzle puzzle = puzzle_make(backend, &rock, TUFA_F64, &symmetric);
        ASSERT_FAILS(puzzle.context,
                     solve(&puzzle, method, &symmetric, &(tufa_solve_options){.max_iterations = 3}),
                     TUFA_NOT_CONVERGED, "more iterations");
        cr_assert_eq(puzzle.result.iterations, 3);
        assert_honest(&puzzle, &symmetric);
        int calls = 0;
        tufa_context_set_progress(puzzle.context, cancel_at_five, &calls);
        ASSERT_FAILS(puzzle.context, solve(&puzzle, method, &symmetric, nullptr), TUFA_CANCELLED, "after 5");
        cr_assert_eq(puzzle.result.iterations, 5);
        assert_honest(&puzzle, &symmetric);
        puzzle_free(&puzzle);
    }
}

BACKEND_TEST(krylov, never_claims_a_tolerance_that_rounding_forbids)
{
    FOR_EACH_METHOD(method)
    {
        puzzle puzzle = puzzle_make(backend, &rock, TUFA_F32, &symmetric);
        ASSERT_FAILS(puzzle.context,
                     solve(&puzzle, method, &symmetric, &(tufa_solve_options){.tolerance = 1e-12}),
                     TUFA_NOT_CONVERGED, "use f64");
        cr_assert(puzzle.result.residual < 1e-6 && puzzle.result.iterations < 1000);
        puzzle_free(&puzzle);
    }
}

BACKEND_TEST(krylov, names_indefinite_operators_and_breakdowns)
{
    const transport_params indefinite = {.diffusion = 1, .decay = -3}, skew = {.drift = 1}, nothing = {};
    puzzle puzzle = puzzle_make(backend, &ring, TUFA_F64, &indefinite);
    tufa_context *context = puzzle.context;
    ASSERT_FAILS(context, solve(&puzzle, TUFA_CG, &indefinite, nullptr), TUFA_NOT_CONVERGED, "indefinite");
    assert_honest(&puzzle, &indefinite);
    ASSERT_FAILS(context, solve(&puzzle, TUFA_BICGSTAB, &skew, nullptr), TUFA_NOT_CONVERGED, "broke down");
    FOR_EACH_METHOD(method)
    {
        ASSERT_FAILS(context, solve(&puzzle, method, &nothing, nullptr), TUFA_NOT_CONVERGED, "broke down");
    }
    puzzle_free(&puzzle);
}

BACKEND_TEST(krylov, solves_a_singular_problem_only_if_it_has_a_solution)
{
    const transport_params floating = {.diffusion = 1};
    FOR_EACH_METHOD(method)
    {
        puzzle puzzle = puzzle_make(backend, &ring, TUFA_F64, &floating);
        ASSERT_OK(puzzle.context, solve(&puzzle, method, &floating, nullptr));
        assert_honest(&puzzle, &floating);
        ASSERT_OK(puzzle.context, tufa_field_fill(puzzle.f, 0, 1));
        const tufa_status status =
            solve(&puzzle, method, &floating, &(tufa_solve_options){.max_iterations = 300});
        cr_assert(status == TUFA_NOT_CONVERGED || status == TUFA_DIVERGED);
        puzzle_free(&puzzle);
    }
}

BACKEND_TEST(krylov, refuses_bad_input_and_leaves_the_field)
{
    puzzle puzzle = puzzle_make(backend, &rock, TUFA_F64, &symmetric);
    tufa_context *context = puzzle.context;
    const transport_params affine = {.diffusion = 1, .source = 1e-9},
                           square = {.diffusion = 1, .square = 0.1};
    ASSERT_FAILS(context, solve(&puzzle, TUFA_CG, &drifting, nullptr), TUFA_INVALID, "not symmetric");
    ASSERT_FAILS(context, solve(&puzzle, TUFA_CG, &affine, nullptr), TUFA_INVALID, "not linear");
    ASSERT_FAILS(context, solve(&puzzle, TUFA_BICGSTAB, &square, nullptr), TUFA_INVALID, "not linear");
    ASSERT_FAILS(context, solve(&puzzle, TUFA_CG, nullptr, nullptr), TUFA_INVALID, "needs its parameters");
    ASSERT_FAILS(context, solve(&puzzle, TUFA_CG, &(transport_params){.decay = NAN}, nullptr), TUFA_DIVERGED,
                 "coefficients and parameters");
    ASSERT_FAILS(context, solve(&puzzle, TUFA_CG, &symmetric, &(tufa_solve_options){.tolerance = -1}),
                 TUFA_INVALID, "tolerance");
    ASSERT_OK(context, tufa_field_fill(puzzle.f, 0, INFINITY));
    ASSERT_FAILS(context, solve(&puzzle, TUFA_CG, &symmetric, nullptr), TUFA_INVALID, "f holds NaN");
    scene_assert_field(&puzzle.scene, puzzle.u, puzzle.guess, 0);
    ASSERT_OK(context, tufa_field_fill(puzzle.f, 0, 1));
    ASSERT_OK(context, tufa_field_fill(puzzle.u, 0, NAN));
    ASSERT_FAILS(context, solve(&puzzle, TUFA_CG, &symmetric, nullptr), TUFA_INVALID, "first guess");

    tufa_krylov *krylov = nullptr;
    ASSERT_FAILS(context, tufa_krylov_create(puzzle.grid, &transport, TUFA_I32, nullptr, &krylov),
                 TUFA_INVALID, "not i32");
    ASSERT_FAILS(context, tufa_krylov_create(puzzle.grid, &transport, TUFA_F64, nullptr, &krylov),
                 TUFA_INVALID, "1 coefficients");
    ASSERT_OK(context, tufa_krylov_create(puzzle.grid, &transport, TUFA_F32, &puzzle.options, &krylov));
    ASSERT_FAILS(context, tufa_krylov_solve(krylov, &symmetric, puzzle.u, nullptr, nullptr, nullptr),
                 TUFA_INVALID, "1 f64 and 1 f32");
    tufa_krylov_destroy(krylov);
    puzzle_free(&puzzle);
}

/* walls_and_regions, as a preconditioner needs them. */
static const tufa_boundary zeroed_values[] = {
    {.place = TUFA_AT_X_LOW, .condition = TUFA_FIXED_WALL},
    {.place = TUFA_AT_X_HIGH, .condition = TUFA_FIXED_VALUE},
    {.place = TUFA_AT_REGION, .condition = TUFA_FIXED_VALUE, .label = HELD},
    {.place = TUFA_AT_REGION, .condition = TUFA_ZERO_FLUX, .label = SEALED},
};

static tufa_status by_multigrid(const tufa_field *r, tufa_field *z, void *diffusion)
{
    return tufa_diffusion_solve(diffusion, z, r, &(tufa_solve_options){.max_iterations = 1}, nullptr);
}

BACKEND_TEST(krylov, multigrid_for_a_similar_operator_serves_as_a_preconditioner)
{
    FOR_EACH_METHOD(method)
    {
        const transport_params *params = method == TUFA_CG ? &symmetric : &drifting;
        puzzle puzzle = puzzle_make(backend, &rock, TUFA_F64, params);
        const tufa_diffusion_options options = {.k = 0.5,
                                                .c = params->decay,
                                                .boundaries = zeroed_values,
                                                .boundary_count = COUNT_OF(zeroed_values),
                                                .labels = puzzle.options.labels};
        tufa_diffusion *diffusion = nullptr;
        ASSERT_OK(puzzle.context, tufa_diffusion_create(puzzle.grid, &options, &diffusion));
        puzzle.options.preconditioner = by_multigrid;
        puzzle.options.preconditioner_user = diffusion;
        ASSERT_OK(puzzle.context, solve(&puzzle, method, params, nullptr));
        cr_assert_leq(puzzle.result.iterations, 45, "%d", puzzle.result.iterations);
        scene_assert_field(&puzzle.scene, puzzle.u, puzzle.answer, 1e-6);
        tufa_diffusion_destroy(diffusion);
        puzzle_free(&puzzle);
    }
}

/* Some iterations of another solver: a preconditioner that differs from call to call. */
static tufa_status iterate_inside(const tufa_field *r, tufa_field *z, void *inner)
{
    return tufa_krylov_solve(inner, &symmetric, z, r, &(tufa_solve_options){.max_iterations = 15}, nullptr);
}

static bool count_call(int64_t done, int64_t total, void *calls)
{
    ++*(int *)calls;
    return done <= total;
}

BACKEND_TEST(krylov, a_rough_inner_solve_serves_as_a_preconditioner)
{
    FOR_EACH_METHOD(method)
    {
        puzzle puzzle = puzzle_make(backend, &rock, TUFA_F64, &symmetric);
        tufa_krylov_options options = puzzle.options;
        options.boundaries = zeroed_values;
        tufa_krylov *inner = nullptr;
        ASSERT_OK(puzzle.context, tufa_krylov_create(puzzle.grid, &transport, TUFA_F64, &options, &inner));
        puzzle.options.preconditioner = iterate_inside;
        puzzle.options.preconditioner_user = inner;
        int calls = 0;
        tufa_context_set_progress(puzzle.context, count_call, &calls);
        ASSERT_OK(puzzle.context, solve(&puzzle, method, &symmetric, nullptr));
        cr_assert(puzzle.result.iterations <= 12 && calls == puzzle.result.iterations);
        scene_assert_field(&puzzle.scene, puzzle.u, puzzle.answer, 1e-6);
        tufa_krylov_destroy(inner);
        puzzle_free(&puzzle);
    }
}

/* Does nothing useful twice, and then fails: by its status if it has one, or else by writing NaN. */
typedef struct {
    int calls;
    tufa_status status;
} failing;

static tufa_status fail_later(const tufa_field *r, tufa_field *z, void *user)
{
    failing *plan = user;
    if (++plan->calls < 3)
        return tufa_field_copy(r, z);
    return plan->status ? plan->status : tufa_field_fill(z, 0, NAN);
}

BACKEND_TEST(krylov, a_failure_midway_leaves_the_field)
{
    puzzle puzzle = puzzle_make(backend, &rock, TUFA_F64, &symmetric);
    failing plan;
    puzzle.options.preconditioner = fail_later;
    puzzle.options.preconditioner_user = &plan;
    FOR_EACH_METHOD(method)
    {
        plan = (failing){.status = TUFA_OK};
        ASSERT_FAILS(puzzle.context, solve(&puzzle, method, &symmetric, nullptr), TUFA_DIVERGED,
                     "preconditioner");
        plan = (failing){.status = TUFA_OUT_OF_MEMORY};
        ASSERT_FAILS(puzzle.context, solve(&puzzle, method, &symmetric, nullptr), TUFA_OUT_OF_MEMORY,
                     "the preconditioner failed");
        scene_assert_field(&puzzle.scene, puzzle.u, puzzle.guess, 0);
    }
    puzzle_free(&puzzle);
}
