/* Takes stable steps, in legs that end before the surface can come near the band's rim. */
#include <math.h>

#include <tufa/algebra.h>

#include "state.h"

constexpr double most_steps_in_all = 1e15;
constexpr double least_steps_a_reversal = 16; /* however slow the flow, steps must follow its cosine */
static const double stage_times[LEVEL_STAGES] = {0, 1, 0.5};

typedef struct {
    level_step_params params;
    int steps;
    level_drift drift; /* at its end */
} leg;

static double pace_at(const tufa_level_set *set, double time)
{
    return set->options.reversal > 0 ? cos(M_PI * time / set->options.reversal) : 1;
}

/* Infinite if nothing moves. */
static double longest_step(const tufa_level_set *set)
{
    const tufa_level_set_options *options = &set->options;
    const int dims = tufa_grid_topology(set->grid)->dims;
    const double rate =
        set->greatest_sum + sqrt(dims) * fabs(options->normal_speed) + 2 * dims * options->curvature;
    const double stable = rate > 0 ? options->cfl / rate : INFINITY;
    const bool reverses = options->reversal > 0 && set->greatest_sum > 0;
    return reverses ? fmin(stable, options->reversal / least_steps_a_reversal) : stable;
}

/* Under curvature, no surface gets further than the radius of the sphere that vanishes in that time. */
static bool stays_in_band(const tufa_level_set *set, level_drift drift)
{
    const int dims = tufa_grid_topology(set->grid)->dims;
    return set->options.fixed_grid ||
           drift.distance + sqrt(2 * (dims - 1) * set->options.curvature * drift.time) <= BAND_REACH;
}

static leg plan_leg(const tufa_level_set *set, double dt, double most_steps)
{
    const tufa_level_set_options *options = &set->options;
    leg planned = {
        .params = {tufa_sweep_step(set->sweeps[STEPPER]), dt, options->normal_speed, options->curvature},
        .drift = set->drift};
    for (; planned.steps < fmin(most_steps, LEVEL_MOST_STEPS); planned.steps++) {
        double pace = 0;
        for (int stage = 0; stage < LEVEL_STAGES; stage++) {
            const double factor = pace_at(set, set->state.time + (planned.steps + stage_times[stage]) * dt);
            planned.params.paces[planned.steps * LEVEL_STAGES + stage] = factor;
            pace = fmax(pace, fabs(factor));
        }
        const double speed = pace * set->greatest_speed + fabs(options->normal_speed);
        const level_drift next = {planned.drift.time + dt, planned.drift.distance + speed * dt};
        if (!stays_in_band(set, next))
            break;
        planned.drift = next;
    }
    return planned;
}

static tufa_status take_stages(tufa_level_set *set, const leg *planned)
{
    const int stages = planned->steps * LEVEL_STAGES;
    if (set->options.unsteady_bound == 0)
        return tufa_sweep_run(set->sweeps[STEPPER], &planned->params, stages);
    for (int stage = 0; stage < stages; stage++) {
        const int step = stage / LEVEL_STAGES;
        const double elapsed = (step + stage_times[stage % LEVEL_STAGES]) * planned->params.dt;
        TRY(tf_level_set_velocity(set, set->state.time + elapsed));
        TRY(tufa_sweep_run(set->sweeps[STEPPER], &planned->params, 1));
    }
    return TUFA_OK;
}

/* A leg that stops between two stages goes back to the start of that step. */
static tufa_status take_leg(tufa_level_set *set, const leg *planned)
{
    const double start = tf_level_clock();
    const tufa_status status = take_stages(set, planned);
    const int64_t stages = tufa_sweep_step(set->sweeps[STEPPER]) - planned->params.first_stage;
    const int64_t steps = stages / LEVEL_STAGES;
    set->drift = planned->drift;
    set->state.steps += steps;
    set->state.time += (double)steps * planned->params.dt;
    set->state.cell_steps += (double)steps * (double)tufa_grid_active_count(set->grid);
    set->state.stepping_seconds += tf_level_clock() - start;
    if (stages % LEVEL_STAGES)
        TRY(tufa_field_copy(set->scratch, set->phi));
    return status;
}

tufa_status tufa_level_set_advance(tufa_level_set *set, double duration, int64_t most_steps)
{
    tufa_level_set_state *state = &set->state;
    if (!(duration >= 0) || most_steps < 0 || (isinf(duration) && !most_steps))
        return tufa_context_fail(
            set->context, TUFA_INVALID,
            "neither the duration nor the steps may be negative, and one must set an end");
    const double end = state->time + duration;
    const double last_step = most_steps ? (double)state->steps + (double)most_steps : INFINITY;
    if (set->options.velocity) /* which its owner may have changed */
        TRY(tf_level_take_survey(set));

    while (state->time < end && (double)state->steps < last_step && !state->vanished) {
        const double left = end - state->time, steps = fmax(ceil(left / longest_step(set)), 1);
        const double dt = isinf(left) ? longest_step(set) : left / steps;
        if (isinf(dt))
            return tufa_context_fail(set->context, TUFA_INVALID, "nothing moves, so steps have no length");
        if (steps > most_steps_in_all && !most_steps)
            return tufa_context_fail(set->context, TUFA_INVALID, "advancing by %g would take %.3g steps",
                                     left, steps);
        const leg planned = plan_leg(set, dt, fmin(steps, last_step - (double)state->steps));
        if (planned.steps == 0) {
            TRY(tf_level_update_band(set));
            continue;
        }
        TRY(take_leg(set, &planned));
        if (planned.steps == steps) { /* whatever the rounding */
            state->time = end;
            TRY(tf_level_take_survey(set));
        }
    }
    return TUFA_OK;
}
