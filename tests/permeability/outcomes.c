/* Blocked, not converged, refused and cancelled solves. */
#include <math.h>

#include "permeability/solve.h"
#include "solve/diffusion_squeeze.h"

static void assert_blocked(tufa_context *context, const tufa_volume *volume, int axis)
{
    tufa_permeability_options options = flow_along(axis, 0);
    tufa_permeability_result result;
    options.keep_fields = true;
    ASSERT_OK(context, tufa_permeability_solve(context, volume, &options, &result));
    cr_assert_str_eq(tufa_outcome_name(result.outcome), "blocked");
    cr_assert(result.voxel2 == 0 && result.m2 == 0 && result.millidarcy == 0 && result.error_estimate == 0);
    cr_assert(result.connected_porosity == 0 && result.steps == 0 && !result.pressure && !result.velocity);
    ASSERT_NEAR(result.porosity, (double)count_value(volume, 1) / (double)tufa_box_volume(&volume->array.box),
                1e-12);
}

BACKEND_TEST(permeability_outcomes, solid_dead_ends_and_isolated_pores_are_blocked)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 50, 50, 10);
    volume->voxel[0] = volume->voxel[1] = volume->voxel[2] = 1e-6;
    assert_blocked(context, volume, 2);
    sample_fill(volume, (tufa_box){{20, 20, 0}, {30, 30, 8}}, 1);
    assert_blocked(context, volume, 2);
    sample_fill(volume, (tufa_box){{30, 20, 8}, {35, 30, 10}}, 1); /* an edge is no path */
    assert_blocked(context, volume, 2);

    sample_fill(volume, (tufa_box){{0, 5, 3}, {50, 8, 6}}, 1);
    assert_blocked(context, volume, 2);
    ASSERT_NEAR(flow_converge(context, volume, flow_along(0, 0)).connected_porosity, 9 / 500.0, 1e-12);

    sample_scatter(volume, 0.05, 1, 1);
    for (int axis = 0; axis < 3; axis++)
        assert_blocked(context, volume, axis);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_outcomes, without_any_wall_it_is_infinite_but_one_cell_suffices)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = open_sample(context, 12, 10, 9);
    tufa_permeability_options options = flow_along(0, 0);
    tufa_permeability_result result;
    const double walled = flow_converge(context, volume, options).voxel2;
    options.periodic[1] = options.periodic[2] = true;
    ASSERT_FAILS(context, tufa_permeability_solve(context, volume, &options, &result), TUFA_INVALID,
                 "infinite");
    *sample_cell(volume, 5, 5, 5) = 0;
    cr_assert_gt(flow_converge(context, volume, options).voxel2, 10 * walled);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_outcomes, too_few_steps_give_a_full_result_that_says_so)
{
    const int64_t limits[] = {1, 2, 7, 60};
    tufa_context *context = test_context(backend);
    tufa_volume *volume = rubble_sample(context, 24, 20, 16, 3);
    tufa_permeability_options options = flow_along(0, 1e-5);
    options.magic = 3.0 / 16;
    const double truth = flow_converge(context, volume, options).voxel2;
    options.keep_fields = true;
    for (int i = 0; i < COUNT_OF(limits); i++) {
        tufa_permeability_result result;
        options.max_steps = limits[i];
        ASSERT_FAILS(context, tufa_permeability_solve(context, volume, &options, &result), TUFA_NOT_CONVERGED,
                     "more steps");
        cr_assert_str_eq(tufa_outcome_name(result.outcome), "not_converged");
        cr_assert(result.steps == limits[i] / 2 * 2 && result.pressure && result.velocity);
        cr_assert_gt(result.error_estimate, fmax(1e-5, fabs(result.voxel2 / truth - 1)));
        ASSERT_NEAR(result.voxel2, truth, 0.5);
        tufa_field_destroy(result.pressure);
        tufa_field_destroy(result.velocity);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_outcomes, a_tolerance_below_rounding_ends_soon)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = rubble_sample(context, 30, 20, 0, 3);
    const tufa_permeability_options options = flow_along(0, 1e-15);
    tufa_permeability_result result;
    ASSERT_FAILS(context, tufa_permeability_solve(context, volume, &options, &result), TUFA_NOT_CONVERGED,
                 "rounding");
    cr_assert(result.steps < 10000 && result.error_estimate < 1e-6);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_outcomes, pores_are_ranges_or_the_true_cells)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 6, 12, 0), *mask = nullptr;
    const tufa_range ranges[] = {{7, 9}, {2, 2}};
    sample_fill(volume, (tufa_box){{0, 1, 0}, {6, 3, 1}}, 2);
    sample_fill(volume, (tufa_box){{0, 3, 0}, {6, 5, 1}}, 8);
    sample_fill(volume, (tufa_box){{0, 5, 0}, {6, 9, 1}}, 1);
    ASSERT_OK(context, tufa_volume_select(volume, ranges, 2, &mask));
    const double slit = 4.0 / 12 * 16.5 / 12;
    ASSERT_NEAR(flow_converge(context, volume, (tufa_permeability_options){ranges, .pore_count = 2}).voxel2,
                slit, 1e-3);
    tufa_permeability_result result;
    ASSERT_OK(context, tufa_permeability_solve(context, mask, nullptr, &result));
    ASSERT_NEAR(result.voxel2, slit, 1e-3);
    tufa_volume_destroy(mask);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

static void assert_refused(tufa_context *context, const tufa_volume *volume,
                           tufa_permeability_options options, const char *words)
{
    tufa_permeability_result result;
    ASSERT_FAILS(context, tufa_permeability_solve(context, volume, &options, &result), TUFA_INVALID, words);
    cr_assert(isnan(result.voxel2) && result.steps == 0);
}

BACKEND_TEST(permeability_outcomes, bad_input_is_refused)
{
    const tufa_range good[TUFA_MAX_PHASES + 1] = {{1, 1}}, backward = {2, 1};
    const struct {
        tufa_permeability_options options;
        const char *words;
    } cases[] = {
        {{.pore_count = 0}, "name the phases"},
        {{.pore_count = 1}, "name the phases"},
        {{good, .pore_count = COUNT_OF(good)}, "name the phases"},
        {{&backward, .pore_count = 1}, "low to high"},
        {{good, 1, .axis = -1}, "axis"},
        {{good, 1, .axis = 2}, "axis"},
        {{good, 1, .tolerance = -1}, "tolerance"},
        {{good, 1, .tolerance = NAN}, "tolerance"},
        {{good, 1, .max_steps = -1}, "steps"},
        {{good, 1, .type = TUFA_U8}, "type"},
        {{good, 1, .refinement = -1}, "refinement"},
        {{good, 1, .refinement = INT32_MAX}, "too many"},
        {{good, 1, .refinement = 10000}, "limit"},
        {{good, 1, .relaxation_time = 0.5}, "relaxation time"},
        {{good, 1, .relaxation_time = 1e30}, "relaxation time"},
        {{good, 1, .relaxation_time = NAN}, "relaxation time"},
    };
    tufa_context *context = test_context(backend);
    tufa_volume *volume = open_sample(context, 9, 8, 0), *line = open_sample(context, 9, 0, 0);
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(context, volume, cases[i].options, cases[i].words);
    assert_refused(context, nullptr, flow_along(0, 0), "NULL");
    assert_refused(context, line, flow_along(0, 0), "2D or 3D");

    const double edges[] = {-1, NAN, INFINITY, 1e9, 1e-300};
    volume->voxel[0] = 1;
    for (int i = 0; i < COUNT_OF(edges); i++) {
        volume->voxel[1] = edges[i];
        assert_refused(context, volume, flow_along(0, 0), "voxel's edges");
    }
    tufa_volume_destroy(line);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

typedef struct {
    tufa_context *context;
    const tufa_volume *volume;
    int refinement;
} job;

static tufa_status solve_with_fields(void *user)
{
    const job *job = user;
    tufa_permeability_options options = flow_along(0, 0);
    options.keep_fields = true;
    options.refinement = job->refinement;
    tufa_permeability_result result;
    const tufa_status status = tufa_permeability_solve(job->context, job->volume, &options, &result);
    cr_assert(!result.pressure == (status != TUFA_OK) && !result.velocity == (status != TUFA_OK));
    cr_assert_eq(!isnan(result.voxel2), status == TUFA_OK);
    tufa_field_destroy(result.pressure);
    tufa_field_destroy(result.velocity);
    return status;
}

typedef struct {
    int64_t calls, allowed, done;
} watcher;

static bool watch(int64_t done, int64_t total, void *user)
{
    watcher *seen = user;
    cr_assert(done >= seen->done && done < total, "%lld of %lld", (long long)done, (long long)total);
    seen->done = done;
    return seen->calls++ != seen->allowed;
}

BACKEND_TEST(permeability_outcomes, any_report_of_progress_may_cancel_and_nothing_is_kept)
{
    watcher seen = {.allowed = -1};
    tufa_context *context =
        test_context_with((tufa_context_options){backend, .progress = watch, .progress_user = &seen});
    tufa_context *owner = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = rubble_sample(owner, 30, 20, 0, 1);
    ASSERT_OK(context, solve_with_fields(&(job){context, volume, 1}));
    cr_assert_gt(seen.done, 0);
    for (int64_t allowed = seen.calls - 1; allowed >= 0; allowed--) {
        seen = (watcher){.allowed = allowed};
        ASSERT_FAILS(context, solve_with_fields(&(job){context, volume, 1}), TUFA_CANCELLED, "steps");
        cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(owner);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_outcomes, any_allocation_may_fail)
{
    tufa_context *context = tight_context(backend);
    tufa_volume *volume = rubble_sample(context, 9, 7, 0, 1);
    squeeze(context, solve_with_fields, &(job){context, volume, 2});
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_outcomes, a_flow_that_cannot_fit_fails_at_once)
{
    tufa_context *context = tight_context(backend);
    tufa_volume *volume = open_sample(context, 10, 10, 10);
    ASSERT_FAILS(context, solve_with_fields(&(job){context, volume, 10}), TUFA_OUT_OF_MEMORY,
                 "1000000 pore cells needs");
    cr_assert_lt(tufa_memory_query(context, tufa_context_space(context)).total.peak, 100000);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
