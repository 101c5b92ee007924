/* Keeps the band around the surface, and phi a distance within it. */
#include <math.h>
#include <string.h>
#include <time.h>

#include <tufa/algebra.h>

#include "state.h"

/* Distances spread from the surface at this many cells a pass. Euler's steps let WENO's errors grow as they
 * spread: at 0.45, a hundred times as much. */
constexpr double redistancing_dt = 0.25;

enum {
    RENEWING_PASSES = 16, /* mend the cells that an edit adds */
    SETTLING_PASSES = 64, /* make a distance of any function */
};

double tf_level_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

tufa_status tf_level_set_velocity(tufa_level_set *set, double time)
{
    const tufa_level_set_options *options = &set->options;
    if (options->set_velocity)
        return options->set_velocity(set->velocity, time, options->user);
    level_flow_params params;
    static_assert(sizeof params == sizeof options->flow);
    memcpy(&params, &options->flow, sizeof params);
    return set->sweeps[STIRRER] ? tufa_sweep_run(set->sweeps[STIRRER], &params, 1) : TUFA_OK;
}

tufa_status tf_level_take_survey(tufa_level_set *set)
{
    tufa_sweep *survey = set->sweeps[SURVEYOR];
    const tufa_status status = tufa_sweep_run(survey, nullptr, 1);
    if (status == TUFA_DIVERGED)
        return tufa_context_fail(set->context, status, "the velocity is not finite at time %g",
                                 set->state.time);
    TRY(status);
    const double bound = set->options.unsteady_bound;
    const double sum = fmax(tufa_sweep_reduction(survey, LEVEL_GREATEST_SUM), 0);
    if (bound > 0 && sum > bound * 1.000001)
        return tufa_context_fail(set->context, TUFA_INVALID,
                                 "|u| + |v| + |w| reaches %g at time %g, past its stated bound of %g", sum,
                                 set->state.time, bound);
    set->greatest_sum = fmax(sum, bound);
    set->greatest_speed = fmax(tufa_sweep_reduction(survey, LEVEL_GREATEST_SPEED), bound);
    set->state.vanished = tufa_sweep_reduction(survey, LEVEL_CROSSING) < 1 && !set->options.fixed_grid;
    if (tufa_grid_active_count(set->grid) > 0)
        set->filled = tufa_sweep_reduction(survey, LEVEL_BALANCE) < 0;
    return TUFA_OK;
}

static tufa_status relax(tufa_level_set *set, int passes)
{
    tufa_sweep *sweep = set->sweeps[REDISTANCER];
    const double start = tf_level_clock();
    TRY(tufa_sweep_run(sweep, &(level_redistance_params){tufa_sweep_step(sweep), redistancing_dt}, passes));
    set->state.redistancing_seconds += tf_level_clock() - start;
    return TUFA_OK;
}

tufa_status tf_level_move_band(tufa_level_set *set)
{
    const double start = tf_level_clock();
    const tufa_selection core = {.field = set->phi, .lo = -BAND_CORE, .hi = BAND_CORE};
    TRY(tufa_grid_keep_near(set->grid, &core, (tufa_reach){TUFA_BOX, BAND_REACH}));
    /* A run of no steps only replans, which then counts as the band's time. */
    TRY(tufa_sweep_run(set->sweeps[STEPPER], &(level_step_params){}, 0));
    TRY(tufa_sweep_run(set->sweeps[REDISTANCER], &(level_redistance_params){}, 0));
    TRY(tf_level_set_velocity(set, set->state.time));
    TRY(tf_level_take_survey(set));
    set->state.band_seconds += tf_level_clock() - start;
    return TUFA_OK;
}

tufa_status tf_level_update_band(tufa_level_set *set)
{
    TRY(tf_level_move_band(set));
    TRY(relax(set, RENEWING_PASSES));
    set->drift = (level_drift){};
    set->state.band_updates++;
    return TUFA_OK;
}

/* WENO takes the seventh power of phi's differences, which must not overflow in float. */
static tufa_status tame(tufa_field *phi)
{
    constexpr double highest_peak = 4096;
    double peak;
    TRY(tufa_field_norm(phi, TUFA_NORM_MAX, &peak));
    const bool wild = isnormal(peak) && (peak > highest_peak || peak < 1 / highest_peak);
    return wild ? tufa_field_scale(peak > 1 ? highest_peak / peak : 1 / peak, phi) : TUFA_OK;
}

tufa_status tufa_level_set_redistance(tufa_level_set *set)
{
    if (set->options.fixed_grid)
        return tufa_context_fail(set->context, TUFA_INVALID, "a level set on a fixed grid has no band");
    set->drift.distance = BAND_REACH; /* should this fail, the next step begins with the band */
    TRY(tame(set->phi));
    TRY(relax(set, SETTLING_PASSES));
    TRY(tf_level_take_survey(set));
    TRY(tf_level_update_band(set));
    return tf_level_update_band(set); /* a band of one cell a side has now grown to its full width */
}
