/* The flow starts from the Darcy model's, and runs in rounds. After each, the model turns the flow's rate of
 * change into an estimate of the remaining error, and into a correction of the pressure. So the steps need
 * only settle the flow within pores, and their number does not grow with the sample's length.
 *
 * A uniform force drives it, between faces at pressure 0. That is the flow of a pressure drop, but the
 * populations hold only the departure from a linear pressure, and so keep more digits. */
#include "permeability/settle.h"

#include <float.h>
#include <math.h>

#include <tufa/algebra.h>

#include "permeability/darcy.h"
#include "permeability/gauge.h"

enum {
    GAUGE_STEPS = 2, /* over which the lattice's modes of period two look steady */
};

/* The permeability's error is the square of the fields'. */
static const double field_tolerance = 1e-5;

typedef struct {
    tufa_context *context;
    tufa_grid *grid;
    const tufa_permeability_options *options;
    tufa_permeability_result *result;
    tf_darcy darcy;
    tufa_flow *flow;
    tf_motion motion, rates;

    double viscosity, force;
    double rounding; /* the relative error that the populations' type may cause */
    double goal;     /* for the error that steps can remove */
    double error;    /* that error, after the last round */
    double round;    /* steps */
    double gain;     /* the share of a correction that is applied */

    tufa_progress_fn progress; /* the caller's */
    void *progress_user;
    bool cancelled;
} settling;

/* Stands in for the caller's callback, so that it hears of steps alone, and of how many seem to remain. */
static bool relay_progress(int64_t done, int64_t total, void *user)
{
    (void)done, (void)total;
    settling *s = user;
    const double rounds = fmax(1, fmin(log2(s->error / s->goal) / 2, 4));
    const double forecast = fmin((double)s->result->steps + rounds * s->round, (double)s->options->max_steps);
    const int64_t steps = s->flow ? tufa_flow_step(s->flow) : 0;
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

static double box_cells(const settling *s)
{
    return (double)tufa_box_volume(&s->grid->topology.box);
}

/* Momentum crosses a pore in width^2 / viscosity steps, and stress relaxes in 3 viscosity. Both are least for
 * a viscosity in proportion to the width. */
static tufa_status choose_pace(settling *s)
{
    tufa_field_summary conductance;
    TF_TRY(tufa_field_summarize(s->darcy.conductance, 0, &conductance));
    const double width = sqrt(conductance.sum / (double)s->grid->active_count);
    const double relaxation_time = s->options->relaxation_time;
    s->viscosity = relaxation_time > 0 ? (relaxation_time - 0.5) / 3 : 0.1 * width;
    s->result->relaxation_time = 3 * s->viscosity + 0.5;
    s->round = 20 + 20 * width;
    /* Whatever the sample, velocities and pressures then stay about a hundredth of the lattice's. */
    s->force = 0.02 / fmax(s->grid->topology.box.hi[s->options->axis], conductance.max / s->viscosity);
    return TUFA_OK;
}

/* Each step's rounding changes the energy that the flow holds, which competes with the force's work in a
 * step. Where wide pores meet a narrow throat, that is too much for float. */
static tufa_status choose_type(settling *s)
{
    const tufa_permeability_options *options = s->options;
    tufa_field_summary along;
    double pressures = 0, velocities = 0;
    TF_TRY(tufa_field_summarize(s->motion.velocity, options->axis, &along));
    TF_TRY(tufa_field_dot(s->motion.pressure, s->motion.pressure, &pressures));
    TF_TRY(tufa_field_dot(s->motion.velocity, s->motion.velocity, &velocities));
    s->result->voxel2 = along.sum / box_cells(s);
    const double steps_held =
        1 + (3 * pressures * s->viscosity + velocities / s->viscosity) / fabs(along.sum);

    const bool needs_double = options->type == TUFA_F32 && FLT_EPSILON * steps_held > options->tolerance / 2;
    const tufa_type type = s->result->type = needs_double ? TUFA_F64 : options->type;
    s->rounding = steps_held * (type == TUFA_F64 ? DBL_EPSILON : type == TUFA_F32 ? FLT_EPSILON : 0x1p-10);
    s->goal = options->keep_fields ? fmin(options->tolerance - s->rounding, field_tolerance)
                                   : options->tolerance - s->rounding;
    s->goal = fmax(s->goal, s->rounding / 16);
    return TUFA_OK;
}

static tufa_status start_flow(settling *s)
{
    const int axis = s->options->axis;
    const tufa_flow_boundary ends[] = {{.place = TUFA_AT_X_LOW + 2 * axis, .condition = TUFA_FLOW_PRESSURE},
                                       {.place = TUFA_AT_X_HIGH + 2 * axis, .condition = TUFA_FLOW_PRESSURE}};
    tufa_flow_options options = {.type = s->result->type,
                                 .viscosity = s->viscosity,
                                 .creeping = true,
                                 .boundaries = ends,
                                 .boundary_count = 2};
    options.force[axis] = s->force;
    TF_TRY(tufa_flow_create(s->grid, &options, &s->flow));
    TF_TRY(tufa_field_scale(s->force, s->motion.pressure));
    TF_TRY(tufa_field_scale(s->force / s->viscosity, s->motion.velocity));
    return tufa_flow_start(s->flow, s->motion.pressure, s->motion.velocity);
}

static tufa_status prepare(settling *s)
{
    TF_TRY(tf_darcy_init(s->grid, s->options->axis, &s->darcy));
    TF_TRY(create_motion(s->grid, &s->motion));
    TF_TRY(create_motion(s->grid, &s->rates));
    TF_TRY(tf_darcy_guess(&s->darcy, s->rates.pressure, s->motion));
    TF_TRY(choose_pace(s));
    TF_TRY(choose_type(s));
    return start_flow(s);
}

/* Takes the gauge's steps, and finds the rates of change over them. */
static tufa_status observe(const settling *s, double *momentum)
{
    const tf_motion now = s->motion, rates = s->rates;
    TF_TRY(tufa_flow_measure(s->flow, TUFA_PRESSURE, rates.pressure));
    TF_TRY(tufa_flow_measure(s->flow, TUFA_VELOCITY, rates.velocity));
    TF_TRY(tf_gauge_momentum(s->flow, s->options->axis, now.velocity, momentum));
    TF_TRY(tufa_flow_measure(s->flow, TUFA_PRESSURE, now.pressure));
    TF_TRY(tufa_field_axpby(1.0 / GAUGE_STEPS, now.pressure, -1.0 / GAUGE_STEPS, rates.pressure));
    return tufa_field_axpby(1.0 / GAUGE_STEPS, now.velocity, -1.0 / GAUGE_STEPS, rates.velocity);
}

/* Updates the result, and leaves the correction in `motion`. */
static tufa_status run_round(settling *s)
{
    tufa_permeability_result *result = s->result;
    const int64_t steps = (int64_t)fmin(s->round, (double)(s->options->max_steps - result->steps)) / 2 * 2;
    double momentum = 0, power = 0;
    TF_TRY(tufa_flow_run(s->flow, steps - GAUGE_STEPS));
    TF_TRY(observe(s, &momentum));
    TF_TRY(tf_darcy_correct(&s->darcy, s->viscosity, s->rates, s->motion, &power));
    s->error = momentum > 0 ? 4 * power / (s->force * momentum) : INFINITY;
    result->steps += steps;
    result->voxel2 = momentum / box_cells(s) * s->viscosity / s->force;
    result->error_estimate = s->error + s->rounding;
    return TUFA_OK;
}

/* The model misses paths, such as those between cells that share only an edge, and then overshoots. Its
 * corrections shrink if they make matters worse, and slow progress lengthens the rounds. */
static tufa_status correct(settling *s, double previous_error)
{
    const double growth = s->error / previous_error;
    if (growth > 1 && isfinite(growth))
        s->gain /= 1 + sqrt(growth);
    else
        s->gain = fmin(1, s->gain);
    if (!(growth < 0.5))
        s->round *= 1.5;
    TF_TRY(tufa_field_scale(s->gain, s->motion.pressure));
    TF_TRY(tufa_field_scale(s->gain, s->motion.velocity));
    return tufa_flow_add(s->flow, s->motion.pressure, s->motion.velocity);
}

static bool has_steps_left(const settling *s)
{
    return s->options->max_steps - s->result->steps >= GAUGE_STEPS;
}

static tufa_status iterate(settling *s)
{
    while (has_steps_left(s) && !s->cancelled) {
        const double previous_error = s->error;
        TF_TRY(run_round(s));
        if (s->error <= s->goal || !has_steps_left(s))
            break;
        TF_TRY(correct(s, previous_error));
    }
    return s->cancelled ? TUFA_CANCELLED : TUFA_OK;
}

static tufa_status keep_fields(settling *s)
{
    tufa_permeability_result *result = s->result;
    TF_TRY(tf_gauge_pressure(s->flow, s->options->axis, s->motion.pressure));
    TF_TRY(tufa_flow_measure(s->flow, TUFA_VELOCITY, s->motion.velocity));
    TF_TRY(tufa_field_scale(s->viscosity / (s->force * result->voxel2), s->motion.velocity));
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
    return TF_FAIL(s->context, TUFA_NOT_CONVERGED,
                   "not converged: after %lld steps the error is about %.2g, and the tolerance %.2g; allow "
                   "%s, or a larger error",
                   (long long)result->steps, result->error_estimate, s->options->tolerance,
                   s->error <= s->goal ? "a wider type, as rounding causes it" : "more steps");
}

tufa_status tf_settle_flow(tufa_grid *grid, const tufa_permeability_options *options,
                           tufa_permeability_result *result)
{
    tufa_context *context = grid->context;
    settling s = {context,
                  grid,
                  options,
                  result,
                  .error = INFINITY,
                  .gain = 1,
                  .progress = context->progress,
                  .progress_user = context->progress_user};
    result->error_estimate = INFINITY;
    tufa_context_set_progress(context, s.progress ? relay_progress : NULL, &s);
    const tufa_status status = settle(&s);
    tufa_context_set_progress(context, s.progress, s.progress_user);
    if (s.flow)
        result->steps = tufa_flow_step(s.flow);
    tufa_flow_destroy(s.flow);
    tf_darcy_free(&s.darcy);
    destroy_motion(s.motion);
    destroy_motion(s.rates);
    return status == TUFA_CANCELLED
               ? TF_FAIL(context, status, "cancelled after %lld steps", (long long)result->steps)
               : status;
}
