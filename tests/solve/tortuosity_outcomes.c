/* Blocked, not converged, refused and cancelled solves. */
#include <math.h>

#include "solve/diffusion_squeeze.h"
#include "solve/tortuosity_sample.h"

static tufa_volume *porous_sample(tufa_context *context, int32_t n)
{
    tufa_volume *volume = sample_solid(context, n, n - 1, n - 3);
    sample_scatter(volume, 0.55, 1, 1);
    return volume;
}

static void assert_blocked(tufa_context *context, const tufa_volume *volume, tufa_tortuosity_options options)
{
    const double porosity = (double)count_value(volume, 1) / (double)tufa_box_volume(&volume->array.box);
    options.keep_fields = true;
    for (options.convention = 0; options.convention < 2; options.convention++) {
        tufa_tortuosity_result result;
        ASSERT_OK(context, tufa_tortuosity_solve(context, volume, &options, &result));
        cr_assert_str_eq(tufa_outcome_name(result.outcome), "blocked");
        cr_assert(result.relative_diffusivity == 0 && result.connected_porosity == 0 &&
                  result.iterations == 0);
        cr_assert(result.tortuosity == INFINITY && result.formation_factor == INFINITY);
        cr_assert(!result.concentration && !result.flux);
        ASSERT_NEAR(result.porosity, porosity, 1e-12);
    }
}

BACKEND_TEST(tortuosity_outcomes, solid_dead_ends_and_isolated_pores_are_blocked)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 50, 50, 10);
    assert_blocked(context, volume, pores_along(2));
    sample_fill(volume, (tufa_box){{20, 20, 0}, {30, 30, 8}}, 1);
    assert_blocked(context, volume, pores_along(2));
    sample_fill(volume, (tufa_box){{30, 30, 7}, {35, 35, 10}}, 1); /* an edge is no path */
    assert_blocked(context, volume, pores_along(2));

    sample_fill(volume, (tufa_box){{0, 5, 3}, {50, 6, 4}}, 1);
    assert_blocked(context, volume, pores_along(2));
    ASSERT_NEAR(sample_converge(context, volume, pores_along(0)).relative_diffusivity, 1 / 500.0, 1e-4);

    sample_scatter(volume, 0.05, 1, 1);
    for (int axis = 0; axis < 3; axis++)
        assert_blocked(context, volume, pores_along(axis));
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_outcomes, a_path_may_cross_a_periodic_side_but_not_the_ends)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 20, 7, 0);
    sample_fill(volume, (tufa_box){{0, 0, 0}, {11, 1, 1}}, 1);
    sample_fill(volume, (tufa_box){{10, 6, 0}, {20, 7, 1}}, 1);
    tufa_tortuosity_options options = pores_along(0);
    assert_blocked(context, volume, options);
    options.periodic[0] = options.periodic[1] = true;
    ASSERT_NEAR(sample_converge(context, volume, options).relative_diffusivity, 20.0 / 21 / 7, 1e-4);

    sample_fill(volume, volume->array.box, 1);
    sample_fill(volume, (tufa_box){{10, 0, 0}, {11, 7, 1}}, 0);
    assert_blocked(context, volume, options);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_outcomes, too_few_iterations_give_a_full_result_that_says_so)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = porous_sample(context, 30);
    tufa_tortuosity_options options = pores_along(1);
    const tufa_tortuosity_result good = sample_converge(context, volume, options);
    tufa_tortuosity_result result;
    options.max_iterations = 1;
    options.keep_fields = true;
    ASSERT_FAILS(context, tufa_tortuosity_solve(context, volume, &options, &result), TUFA_NOT_CONVERGED, "");
    cr_assert_str_eq(tufa_outcome_name(result.outcome), "not_converged");
    cr_assert(result.iterations == 1 && result.error_estimate > 1e-4 && result.concentration && result.flux);
    cr_assert(result.tortuosity > 0 && result.tortuosity < good.tortuosity);
    cr_assert_eq(result.connected_porosity, good.connected_porosity);
    tufa_field_destroy(result.concentration);
    tufa_field_destroy(result.flux);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

/* No float holds such contrasts. Any answer will do but a wrong one, or one whose status and outcome differ.
 */
BACKEND_TEST(tortuosity_outcomes, an_absurd_contrast_is_never_blocked_nor_falsely_converged)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 24, 10, 10);
    sample_fill(volume, volume->array.box, 1);
    sample_fill(volume, (tufa_box){{8, 0, 0}, {16, 10, 10}}, 2);
    const double inner[] = {1e-12, 1e12, 1e-25, 1e25, 1e-60, 1e60, 1e-300, 1e300};
    for (int i = 0; i < COUNT_OF(inner); i++) {
        const sample_phases phases = phases_of(1, inner[i], 0);
        tufa_tortuosity_result result;
        const tufa_status status = tufa_tortuosity_solve(
            context, volume, &(tufa_tortuosity_options){phases.phases, .phase_count = 2}, &result);
        if (status == TUFA_INVALID)
            continue;
        const tufa_status statuses[] = {TUFA_OK, TUFA_INVALID, TUFA_NOT_CONVERGED, TUFA_DIVERGED};
        cr_assert_eq(status, statuses[result.outcome], "%g: status %d, but %s", inner[i], status,
                     tufa_outcome_name(result.outcome));
        if (status == TUFA_OK)
            ASSERT_NEAR(result.relative_diffusivity, 3 / (2 + 1 / inner[i]), 1e-4);
    }
    cr_assert_str_eq(tufa_outcome_name(TUFA_OUTCOME_DIVERGED), "diverged");
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_outcomes, long_voxels_converge_as_cubes_do)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = nullptr;
    ASSERT_OK(context,
              tufa_volume_generate(context, TUFA_GEOMETRY_PACK, 3, (int32_t[]){96, 96, 96}, &volume));
    for (int axis = 0; axis < 3; axis += 2) {
        volume->voxel[0] = volume->voxel[1] = volume->voxel[2] = 1e-6;
        const int cubic = sample_converge(context, volume, pores_along(axis)).iterations;
        volume->voxel[2] = 2e-6;
        const int stretched = sample_converge(context, volume, pores_along(axis)).iterations;
        cr_assert_leq(stretched, cubic + 2, "%d iterations, but %d with cubes", stretched, cubic);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_outcomes, bad_options_are_refused)
{
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_solid(context, 9, 1, 0);
    sample_fill(volume, volume->array.box, 1);
    const tufa_phase good[TUFA_MAX_PHASES + 1] = {{{1, 1}, 1}};
    const tufa_phase bad[] = {{{1, 1}, -1}, {{1, 1}, NAN}, {{1, 1}, INFINITY}};
    const tufa_tortuosity_options cases[] = {
        {.phase_count = 0},
        {.phase_count = 1},
        {good, .phase_count = -1},
        {good, .phase_count = COUNT_OF(good)},
        {&bad[0], .phase_count = 1},
        {&bad[1], .phase_count = 1},
        {&bad[2], .phase_count = 1},
        {good, 1, .axis = -1},
        {good, 1, .axis = 2},
        {good, 1, .convention = TUFA_CONVENTION_CENTRE + 1},
        {good, 1, .axis = 1, .convention = TUFA_CONVENTION_CENTRE}, /* one layer cannot hold both values */
        {good, 1, .tolerance = -1},
        {good, 1, .tolerance = NAN},
        {good, 1, .max_iterations = -1},
    };
    tufa_tortuosity_result result;
    for (int i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(tufa_tortuosity_solve(context, volume, &cases[i], &result), TUFA_INVALID, "case %d", i);
    const tufa_tortuosity_options options = pores_along(0);
    ASSERT_FAILS(context, tufa_tortuosity_solve(context, nullptr, &options, &result), TUFA_INVALID, "");
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

typedef struct {
    tufa_context *context;
    const tufa_volume *volume;
} job;

static tufa_status solve_with_fields(void *user)
{
    const job *job = user;
    tufa_tortuosity_options options = pores_along(0);
    options.keep_fields = true;
    tufa_tortuosity_result result = {};
    const tufa_status status = tufa_tortuosity_solve(job->context, job->volume, &options, &result);
    cr_assert(!result.concentration == (status != TUFA_OK) && !result.flux == (status != TUFA_OK));
    tufa_field_destroy(result.concentration);
    tufa_field_destroy(result.flux);
    return status;
}

static bool cancel_at_two(int64_t done, int64_t total, void *user)
{
    (void)total, (void)user;
    return done < 2;
}

BACKEND_TEST(tortuosity_outcomes, cancelling_keeps_nothing)
{
    tufa_context *context = test_context_with((tufa_context_options){backend, .progress = cancel_at_two});
    tufa_context *owner = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = porous_sample(owner, 30);
    ASSERT_FAILS(context, solve_with_fields(&(job){context, volume}), TUFA_CANCELLED, "");
    cr_assert_eq(tufa_memory_query(context, TUFA_HOST_MEMORY).total.in_use, 0);
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).by_owner[TUFA_OWNER_SOLVER].in_use,
                 0);
    tufa_volume_destroy(volume);
    tufa_context_destroy(owner);
    tufa_context_destroy(context);
}

BACKEND_TEST(tortuosity_outcomes, any_allocation_may_fail)
{
    tufa_context *context = tight_context(backend);
    tufa_volume *volume = porous_sample(context, 13);
    squeeze(context, solve_with_fields, &(job){context, volume});
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
