/* Solves that are refused or end early, and what they leave behind. */
#include <math.h>

#include "solve/diffusion_plain.h"
#include "solve/diffusion_squeeze.h"

static medium rock;
static bed laid;

static bed *open_rock(tufa_context *context, int32_t width)
{
    rock = medium_rock(&(scene_spec){{width, width - 3, 9}, SCATTERED, .periodic = "z"}, TUFA_F64);
    laid = bed_make(context, &rock);
    return &laid;
}

static void assert_untouched(const bed *bed)
{
    scene_assert_field(&bed->medium->scene, bed->u, bed->medium->u, 0);
}

/* Whatever went before, the solver must still find the answer. */
static void solve_and_close_rock(void)
{
    double *expected = plain_solve(&rock);
    bed_solve(&laid);
    scene_assert_field(&rock.scene, laid.u, expected, 2e-6 * medium_largest(&rock, expected));
    free(expected);
    bed_free(&laid);
    medium_free(&rock);
    tufa_context_destroy(laid.context);
}

static tufa_status solve(const bed *bed, const tufa_solve_options *options, tufa_solve_result *result)
{
    return tufa_diffusion_solve(bed->solver, bed->u, bed->f, options, result);
}

static tufa_status step(const bed *bed, double dt, const tufa_solve_options *options)
{
    return tufa_diffusion_step(bed->solver, bed->u, bed->f, dt, TUFA_CRANK_NICOLSON, options, nullptr);
}

static void assert_near_the_answer(const bed *bed)
{
    double *expected = plain_solve(bed->medium);
    scene_assert_field(&bed->medium->scene, bed->u, expected, 0.3 * medium_largest(bed->medium, expected));
    free(expected);
}

BACKEND_TEST(diffusion_stops, too_few_iterations_leave_the_last_iterate_but_take_no_step)
{
    const bed *bed = open_rock(test_context(backend), 40);
    const tufa_solve_options few = {.max_iterations = 3};
    tufa_solve_result result;
    ASSERT_FAILS(bed->context, step(bed, 100, &few), TUFA_NOT_CONVERGED, "");
    assert_untouched(bed);
    ASSERT_FAILS(bed->context, solve(bed, &few, &result), TUFA_NOT_CONVERGED, "");
    cr_assert(result.iterations == 3 && result.residual > 1e-9 && result.residual < 1);
    assert_near_the_answer(bed);
    solve_and_close_rock();
}

BACKEND_TEST(diffusion_stops, an_impossible_tolerance_is_not_divergence)
{
    const bed *bed = open_rock(test_context(backend), 20);
    const tufa_status status = solve(bed, &(tufa_solve_options){.tolerance = 1e-300}, nullptr);
    ASSERT_FAILS(bed->context, status, TUFA_NOT_CONVERGED, "");
    assert_near_the_answer(bed);
    solve_and_close_rock();
}

BACKEND_TEST(diffusion_stops, a_converged_guess_needs_hardly_any_work)
{
    const bed *bed = open_rock(test_context(backend), 40);
    cr_assert_gt(bed_solve(bed), 3);
    cr_assert_leq(bed_solve(bed), 1);
    solve_and_close_rock();
}

static bool cancel_at_three(int64_t done, int64_t total, void *user)
{
    cr_assert(done >= 0 && done <= total);
    ++*(int *)user;
    return done < 3;
}

BACKEND_TEST(diffusion_stops, cancelling_leaves_the_last_iterate_but_takes_no_step)
{
    const bed *bed = open_rock(test_context(backend), 40);
    int calls = 0;
    tufa_solve_result result;
    tufa_context_set_progress(bed->context, cancel_at_three, &calls);
    ASSERT_FAILS(bed->context, solve(bed, nullptr, &result), TUFA_CANCELLED, "");
    cr_assert(result.iterations == 3 && calls >= 3);
    assert_near_the_answer(bed);
    double *before = bed_values(bed);
    ASSERT_FAILS(bed->context, step(bed, 100, &(tufa_solve_options){.tolerance = 1e-13}), TUFA_CANCELLED, "");
    scene_assert_field(&rock.scene, bed->u, before, 0);
    free(before);
    tufa_context_set_progress(bed->context, nullptr, nullptr);
    solve_and_close_rock();
}

/* A field of ones, but for one cell in a hundred. */
static tufa_field *spotted(const bed *bed, double spot)
{
    double *values = medium_array(bed->medium, 1);
    for (int64_t i = 0; i < bed->medium->scene.cells; i++)
        values[i] = i % 100 == 50 ? spot : 1;
    tufa_field *field = scene_field(&bed->medium->scene, bed->grid, TUFA_F64, 1, values);
    free(values);
    return field;
}

BACKEND_TEST(diffusion_stops, a_source_that_is_not_finite_diverges_and_changes_nothing)
{
    bed spoilt = *open_rock(test_context(backend), 40);
    for (int i = 0; i < 2; i++) {
        spoilt.f = spotted(&spoilt, i ? INFINITY : NAN);
        ASSERT_FAILS(spoilt.context, solve(&spoilt, nullptr, nullptr), TUFA_DIVERGED, "");
        ASSERT_FAILS(spoilt.context, step(&spoilt, 1, nullptr), TUFA_DIVERGED, "");
        assert_untouched(&spoilt);
        tufa_field_destroy(spoilt.f);
    }
    solve_and_close_rock();
}

static void try_outflow(tufa_context *context, double outflow, bool balanced)
{
    medium medium = medium_make(&(scene_spec){{20, 11}, .pattern = FULL}, TUFA_F64);
    medium_bound(&medium, TUFA_AT_X_LOW, TUFA_FIXED_FLUX, 1);
    medium_bound(&medium, TUFA_AT_X_HIGH, TUFA_FIXED_FLUX, -outflow);
    bed bed = bed_make(context, &medium);
    if (balanced) {
        double *expected = plain_solve(&medium);
        bed_solve(&bed);
        scene_assert_field(&medium.scene, bed.u, expected, 1e-6);
        free(expected);
    } else {
        ASSERT_FAILS(context, solve(&bed, nullptr, nullptr), TUFA_INVALID, "");
        assert_untouched(&bed);
    }
    bed_free(&bed);
    medium_free(&medium);
}

BACKEND_TEST(diffusion_stops, a_singular_problem_must_nearly_balance)
{
    tufa_context *context = test_context(backend);
    try_outflow(context, 0.995, true);
    try_outflow(context, 0.95, false);
    try_outflow(context, 0, false);
    tufa_context_destroy(context);
}

BACKEND_TEST(diffusion_stops, two_parts_cannot_balance_each_other)
{
    tufa_context *context = test_context(backend);
    medium medium = medium_make(&(scene_spec){{21}, .pattern = FULL}, TUFA_F64);
    medium.scene.active[10] = false;
    medium.f[3] = 1;
    medium.f[15] = -1;
    bed bed = bed_make(context, &medium);
    ASSERT_FAILS(context, solve(&bed, nullptr, nullptr), TUFA_INVALID, "");
    assert_untouched(&bed);
    bed_free(&bed);
    medium_free(&medium);
    tufa_context_destroy(context);
}

/* Fields that do not suit the rock's solver. */
typedef struct {
    tufa_field *pair, *integers, *foreign;
} misfits;

static misfits misfits_make(const bed *bed)
{
    misfits made = {};
    tufa_grid *other = scene_grid(&bed->medium->scene, bed->context);
    ASSERT_OK(bed->context, tufa_field_create(bed->grid, TUFA_F64, 2, &made.pair));
    ASSERT_OK(bed->context, tufa_field_create(bed->grid, TUFA_I32, 1, &made.integers));
    ASSERT_OK(bed->context, tufa_field_create(other, TUFA_F64, 1, &made.foreign));
    tufa_grid_destroy(other);
    return made;
}

static void misfits_free(misfits *misfits)
{
    tufa_field_destroy(misfits->pair);
    tufa_field_destroy(misfits->integers);
    tufa_field_destroy(misfits->foreign);
}

static void assert_refused(const bed *bed, const tufa_diffusion_options *options, int index)
{
    tufa_diffusion *solver = nullptr;
    const tufa_status status = tufa_diffusion_create(bed->grid, options, &solver);
    cr_assert(status == TUFA_INVALID && !solver, "case %d gave status %d", index, status);
}

BACKEND_TEST(diffusion_stops, bad_coefficients_are_refused)
{
    const bed *bed = open_rock(test_context(backend), 20);
    misfits misfits = misfits_make(bed);
    tufa_field *negative = spotted(bed, -1), *unknown = spotted(bed, NAN), *labels = bed->options.labels;
    const double good_table[256] = {1}, bad_table[256] = {1, -1};
    const tufa_diffusion_options cases[] = {
        {.spacing = {1, -1, 1}},
        {.spacing = {NAN}},
        {.spacing = {1, 1, INFINITY}},
        {.k = -1},
        {.k = NAN},
        {.k = INFINITY},
        {.c = -1},
        {.c = NAN},
        {.k_by_label = good_table},
        {.k_by_label = bad_table, .labels = labels},
        {.k_by_label = good_table, .labels = bed->f},
        {.k_by_cell = negative},
        {.k_by_cell = unknown},
        {.k_by_cell = misfits.pair},
        {.k_by_cell = misfits.foreign},
        {.c_by_cell = negative},
        {.c_by_cell = unknown},
        {.c_by_cell = misfits.pair},
        {.c_by_cell = misfits.foreign},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(bed, &cases[i], i);
    tufa_field_destroy(negative);
    tufa_field_destroy(unknown);
    misfits_free(&misfits);
    solve_and_close_rock();
}

BACKEND_TEST(diffusion_stops, bad_boundaries_are_refused)
{
    const bed *bed = open_rock(test_context(backend), 20);
    const tufa_boundary cases[] = {
        {TUFA_AT_Z_LOW, TUFA_FIXED_WALL, .value = 1},
        {TUFA_AT_X_LOW, TUFA_FIXED_WALL, .value = NAN},
        {TUFA_AT_X_LOW, TUFA_FIXED_FLUX, .value = INFINITY},
        {TUFA_AT_X_LOW, .condition = TUFA_FIXED_FLUX + 1},
        {.place = TUFA_AT_REGION + 1},
        {TUFA_AT_REGION, TUFA_FIXED_VALUE, .label = 255},
        {TUFA_AT_REGION, TUFA_FIXED_VALUE, .label = 256},
        {TUFA_AT_X_LOW, TUFA_FIXED_WALL, .components = 2},
    };
    tufa_diffusion_options options = {.boundary_count = 1, .labels = bed->options.labels};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        options.boundaries = &cases[i];
        assert_refused(bed, &options, i);
    }
    assert_refused(bed, &(tufa_diffusion_options){.boundary_count = 1}, -1);
    assert_refused(bed, &(tufa_diffusion_options){.boundaries = rock.boundaries, .boundary_count = -1}, -2);
    assert_refused(bed, &(tufa_diffusion_options){.boundaries = rock.boundaries, .boundary_count = 2}, -3);
    solve_and_close_rock();
}

#define ASSERT_INVALID(call) ASSERT_FAILS(bed->context, call, TUFA_INVALID, "")

BACKEND_TEST(diffusion_stops, bad_arguments_are_refused)
{
    const bed *bed = open_rock(test_context(backend), 20);
    misfits misfits = misfits_make(bed);
    tufa_field *const fields[] = {nullptr, misfits.integers, misfits.pair, misfits.foreign};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        ASSERT_INVALID(tufa_diffusion_solve(bed->solver, fields[i], nullptr, nullptr, nullptr));
        ASSERT_INVALID(
            tufa_diffusion_step(bed->solver, fields[i], nullptr, 1, TUFA_BACKWARD_EULER, nullptr, nullptr));
        ASSERT_INVALID(tufa_diffusion_flux(bed->solver, bed->u, fields[i]));
    }
    ASSERT_INVALID(tufa_diffusion_solve(bed->solver, bed->u, misfits.pair, nullptr, nullptr));
    ASSERT_INVALID(tufa_diffusion_solve(bed->solver, bed->u, misfits.foreign, nullptr, nullptr));
    ASSERT_INVALID(solve(bed, &(tufa_solve_options){.tolerance = -1}, nullptr));
    ASSERT_INVALID(solve(bed, &(tufa_solve_options){.tolerance = NAN}, nullptr));
    ASSERT_INVALID(solve(bed, &(tufa_solve_options){.max_iterations = -1}, nullptr));
    ASSERT_INVALID(step(bed, 0, nullptr));
    ASSERT_INVALID(step(bed, -1, nullptr));
    ASSERT_INVALID(step(bed, NAN, nullptr));
    ASSERT_INVALID(
        tufa_diffusion_step(bed->solver, bed->u, nullptr, 1, TUFA_CRANK_NICOLSON + 1, nullptr, nullptr));
    assert_untouched(bed);
    misfits_free(&misfits);
    solve_and_close_rock();
}

static tufa_status create_and_solve(void *user)
{
    bed own = *(const bed *)user;
    own.solver = nullptr;
    tufa_status status = tufa_diffusion_create(own.grid, &own.options, &own.solver);
    if (status == TUFA_OK)
        status = solve(&own, nullptr, nullptr);
    tufa_diffusion_destroy(own.solver);
    return status;
}

BACKEND_TEST(diffusion_stops, any_allocation_may_fail)
{
    bed *bed = open_rock(tight_context(backend), 14);
    free(rock.c); /* the floating parts that this leaves need arrays of their own */
    rock.c = nullptr;
    plain_balance(&rock);
    bed_free(bed);
    *bed = bed_make(bed->context, &rock);
    squeeze(bed->context, create_and_solve, bed);
    solve_and_close_rock();
}
