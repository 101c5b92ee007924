/* The flow starts from the Darcy model's, and runs in rounds. After each, the model turns the flow's rates of
 * change into an estimate of the remaining error, and into a correction of the pressure. So the steps need
 * only settle the flow within pores, and their number does not grow with the sample's length.
 *
 * A uniform force drives it, between faces at pressure 0. That is the flow of a pressure drop, but the
 * populations hold only the departure from a linear pressure, and so keep more digits. */
#include "permeability/settle.h"

#include <math.h>

#include <tufa/algebra.h>

#include "permeability/course.h"
#include "permeability/gauge.h"
#include "permeability/pace.h"

/* The permeability's error is the square of the fields'. */
constexpr double field_tolerance = 1e-5;

typedef struct {
    tufa_context *context;
    tufa_grid *grid;
    const tufa_permeability_options *options;
    tufa_permeability_result *result;
    tf_darcy darcy;
    tf_pace pace;
    tf_course course;
    tufa_flow *flow;
    int64_t earlier_steps; /* in narrower types */
    tf_motion motion, rates;

    tufa_progress_fn progress; /* the caller's */
    void *progress_user;
    bool cancelled;
} settling;

static int64_t steps_taken(const settling *s)
{
    return s->earlier_steps + (s->flow ? tufa_flow_step(s->flow) : 0);
}

static double rounding_of(const settling *s)
{
    return tf_pace_rounding(&s->pace, s->result->type, s->result->voxel2);
}

/* For the error that steps can remove. */
static double goal_of(const settling *s)
{
    const double left = s->options->tolerance - rounding_of(s);
    return fmax(s->options->keep_fields ? fmin(left, field_tolerance) : left, rounding_of(s) / 16);
}

/* Stands in for the caller's callback, so that it hears of steps alone, and of how many seem to remain. */
static bool relay_progress(int64_t done, int64_t total, void *user)
{
    (void)done, (void)total;
    settling *s = user;
    const double rounds = fmax(1, fmin(log10(s->course.error / goal_of(s)), 2));
    const double forecast =
        fmin((double)s->result->steps + rounds * s->course.round, (double)s->options->max_steps);
    const int64_t steps = steps_taken(s);
    s->cancelled =
        s->cancelled || !s->progress(steps, TF_MAX((int64_t)forecast, steps + 1), s->progress_user);
    return !s->cancelled;
}

static tufa_status create_motion(tufa_grid *grid, tf_motion *motion)
{
    TF_TRY(tufa_field_create(grid, TUFA_F32, 1, &motion->pressure));
    return tufa_field_create(grid, TUFA_F32, grid->topology.dims, &motion->velocity);
}

static void destroy_motion(tf_motion motion)
{
    tufa_field_destroy(motion.pressure);
    tufa_field_destroy(motion.velocity);
}

static tufa_status measure_motion(tufa_flow *flow, tf_motion motion)
{
    TF_TRY(tufa_flow_measure(flow, TUFA_FLUID_PRESSURE, motion.pressure));
    return tufa_flow_measure(flow, TUFA_FLUID_VELOCITY, motion.velocity);
}

static tufa_type type_needed(const settling *s)
{
    return tf_pace_type(&s->pace, s->result->type, s->result->voxel2, s->options->tolerance);
}

/* Replaces any flow by one that starts from `motion`. */
static tufa_status start_flow(settling *s)
{
    s->earlier_steps = steps_taken(s);
    s->result->type = type_needed(s);
    tufa_flow_destroy(s->flow);
    s->flow = nullptr;

    const int axis = s->options->axis;
    const tufa_flow_boundary ends[] = {{.place = TUFA_AT_X_LOW + 2 * axis, .condition = TUFA_FLOW_PRESSURE},
                                       {.place = TUFA_AT_X_HIGH + 2 * axis, .condition = TUFA_FLOW_PRESSURE}};
    tufa_flow_options options = {.type = s->result->type,
                                 .viscosity = s->pace.viscosity,
                                 .magic = s->options->magic,
                                 .creeping = true,
                                 .boundaries = ends,
                                 .boundary_count = 2};
    options.force[axis] = s->pace.force;
    TF_TRY(tufa_flow_create(s->grid, &options, &s->flow));
    s->darcy.correction_power = 0; /* none has been applied to this flow */
    s->course = tf_course_start(s->pace.guess, s->pace.round);
    return tufa_flow_start(s->flow, s->motion.pressure, s->motion.velocity);
}

static tufa_status prepare(settling *s)
{
    TF_TRY(tf_darcy_init(s->grid, s->options->axis, &s->darcy));
    TF_TRY(create_motion(s->grid, &s->motion));
    TF_TRY(create_motion(s->grid, &s->rates));
    TF_TRY(tf_darcy_guess(&s->darcy, s->rates.pressure, s->motion));
    TF_TRY(tf_pace_choose(&s->darcy, s->motion, s->options->relaxation_time, &s->pace));
    s->result->voxel2 = s->pace.guess;
    s->result->relaxation_time = 3 * s->pace.viscosity + 0.5;
    TF_TRY(tufa_field_scale(s->pace.force, s->motion.pressure));
    TF_TRY(tufa_field_scale(s->pace.force / s->pace.viscosity, s->motion.velocity));
    return start_flow(s);
}

/* Takes the gauge's steps, and finds the rates of change over them. Leaves the correction in `motion`. */
static tufa_status take_reading(settling *s, tf_reading *reading)
{
    const tf_motion now = s->motion, rates = s->rates;
    const double rate = 1.0 / TF_GAUGE_STEPS;
    double momentum = 0, power = 0;
    TF_TRY(measure_motion(s->flow, rates));
    TF_TRY(tf_gauge_momentum(s->flow, s->options->axis, now.velocity, &momentum));
    TF_TRY(tufa_flow_measure(s->flow, TUFA_FLUID_PRESSURE, now.pressure));
    TF_TRY(tufa_field_axpby(rate, now.pressure, -rate, rates.pressure));
    TF_TRY(tufa_field_axpby(rate, now.velocity, -rate, rates.velocity));
    TF_TRY(tf_darcy_correct(&s->darcy, s->pace.viscosity, rates, now, &power, &reading->remainder));

    const double unit = s->pace.viscosity / s->pace.force / (double)tufa_box_volume(&s->grid->topology.box);
    reading->permeability = momentum * unit;
    reading->power = power / s->pace.force * unit;
    return TUFA_OK;
}

static tufa_status run_round(settling *s)
{
    tufa_permeability_result *result = s->result;
    const int64_t steps =
        (int64_t)fmin(s->course.round, (double)(s->options->max_steps - result->steps)) / 2 * 2;
    tf_reading reading;
    TF_TRY(tufa_flow_run(s->flow, steps - TF_GAUGE_STEPS));
    TF_TRY(take_reading(s, &reading));
    result->steps += steps;
    if (reading.permeability > 0)
        result->voxel2 = reading.permeability;
    tf_course_update(&s->course, reading, rounding_of(s));
    result->error_estimate = s->course.error + rounding_of(s);
    return TUFA_OK;
}

static tufa_status correct(const settling *s)
{
    TF_TRY(tufa_field_scale(s->course.gain, s->motion.pressure));
    TF_TRY(tufa_field_scale(s->course.gain, s->motion.velocity));
    return tufa_flow_add(s->flow, s->motion.pressure, s->motion.velocity);
}

/* For a sample that proves tighter than the model. */
static tufa_status widen(settling *s)
{
    TF_TRY(measure_motion(s->flow, s->motion));
    return start_flow(s);
}

static bool has_steps_left(const settling *s)
{
    return s->options->max_steps - s->result->steps >= TF_GAUGE_STEPS;
}

static tufa_status iterate(settling *s)
{
    while (has_steps_left(s) && !s->cancelled) {
        TF_TRY(run_round(s));
        const bool is_too_narrow = type_needed(s) != s->result->type;
        if (!has_steps_left(s) || (s->course.error <= goal_of(s) && !is_too_narrow))
            break;
        TF_TRY(is_too_narrow ? widen(s) : correct(s));
    }
    return s->cancelled ? TUFA_CANCELLED : TUFA_OK;
}

static tufa_status keep_fields(const settling *s)
{
    tufa_permeability_result *result = s->result;
    TF_TRY(measure_motion(s->flow, s->motion));
    TF_TRY(tf_gauge_incline(s->pace.force, s->options->axis, s->motion.pressure));
    TF_TRY(tufa_field_scale(s->pace.viscosity / (s->pace.force * result->voxel2), s->motion.velocity));
    result->pressure = tufa_field_retain(s->motion.pressure);
    result->velocity = tufa_field_retain(s->motion.velocity);
    return TUFA_OK;
}

static tufa_status settle(settling *s)
{
    const tufa_permeability_result *result = s->result;
    TF_TRY(prepare(s));
    TF_TRY(iterate(s));
    if (s->options->keep_fields)
        TF_TRY(keep_fields(s));
    if (result->error_estimate <= s->options->tolerance)
        return TUFA_OK;
    return TF_FAIL(
        s->context, TUFA_NOT_CONVERGED,
        "not converged: after %lld steps the error is about %.2g, and the tolerance %.2g; %s a larger error",
        (long long)result->steps, result->error_estimate, s->options->tolerance,
        has_steps_left(s) ? "rounding causes that, so allow" : "allow more steps, or");
}

tufa_status tf_settle_flow(tufa_grid *grid, const tufa_permeability_options *options,
                           tufa_permeability_result *result)
{
    tufa_context *context = grid->context;
    settling s = {context,
                  grid,
                  options,
                  result,
                  .progress = context->progress,
                  .progress_user = context->progress_user};
    result->error_estimate = INFINITY;

    tufa_context_set_progress(context, s.progress ? relay_progress : nullptr, &s);
    const tufa_status status = settle(&s);
    tufa_context_set_progress(context, s.progress, s.progress_user);

    result->steps = steps_taken(&s);
    tufa_flow_destroy(s.flow);
    tf_darcy_free(&s.darcy);
    destroy_motion(s.motion);
    destroy_motion(s.rates);
    return status == TUFA_CANCELLED
               ? TF_FAIL(context, status, "cancelled after %lld steps", (long long)result->steps)
               : status;
}
