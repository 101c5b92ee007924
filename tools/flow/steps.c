#include "steps.h"

#include <math.h>
#include <string.h>

#include "../start.h"

enum {
    RAMP_STAIR = 3, /* steps between changes of the inlet. An even number would excite a checkerboard */
    LOOKS_KEPT = 4,
};

/* Pressure that had to soak in from the faces would take long in tight rock. This is where it would be if
 * all pores conducted alike. */
static tufa_field *guess_pressure(const flow_problem *problem, tufa_grid *grid)
{
    const tufa_context *context = tufa_grid_context(grid);
    const tufa_boundary faces[] = {
        {.place = face_of(problem->axis, false),
         .condition = TUFA_FIXED_WALL,
         .value = problem->pressure_drop},
        {.place = face_of(problem->axis, true), .condition = TUFA_FIXED_WALL},
    };
    tufa_diffusion_options options = tufa_diffusion_defaults();
    options.boundaries = faces;
    options.boundary_count = COUNT_OF(faces);
    tufa_field *pressure;
    tufa_diffusion *diffusion;
    check(context, tufa_field_create(grid, TUFA_F32, 1, &pressure));
    check(context, tufa_diffusion_create(grid, &options, &diffusion));
    const tufa_status status =
        tufa_diffusion_solve(diffusion, pressure, nullptr, &(tufa_solve_options){.tolerance = 1e-4}, nullptr);
    check(context, status == TUFA_NOT_CONVERGED ? TUFA_OK : status);
    tufa_diffusion_destroy(diffusion);
    return pressure;
}

static tufa_field *import_velocity(const flow_problem *problem, tufa_flow *flow)
{
    const char *path = problem->request->init;
    tufa_field *velocity = create_quantity(flow, VELOCITY);
    import_start(velocity, problem->start, path);
    double greatest;
    check(tufa_grid_context(tufa_flow_grid(flow)), tufa_field_norm(velocity, TUFA_NORM_MAX, &greatest));
    if (greatest >= SOUND_SPEED)
        fail(EXIT_BAD_INPUT, "%s reaches %.3g, which is past the speed of sound: it must be in cells a step",
             path, greatest);
    return velocity;
}

tufa_flow *start_flow(const flow_problem *problem, tufa_grid *grid)
{
    const tufa_context *context = tufa_grid_context(grid);
    const bool has_drop = problem->pressure_drop > 0 && tufa_grid_active_count(grid) <= TUFA_MAX_UNKNOWNS;
    tufa_field *pressure = has_drop ? guess_pressure(problem, grid) : nullptr;
    tufa_flow *flow;
    check(context, tufa_flow_create(grid, &problem->options, &flow));
    tufa_field *velocity = problem->start ? import_velocity(problem, flow) : nullptr;
    check(context, tufa_flow_start(flow, pressure, velocity));
    tufa_field_destroy(pressure);
    tufa_field_destroy(velocity);
    return flow;
}

typedef struct {
    const flow_job *job;
    tufa_flow *flow;
    tufa_context *context;
    progress_meter meter;
    int64_t expected_steps;

    /* Of the last look at the flow. */
    tufa_field *velocity, *scratch;
    double scale;               /* the greatest norm so far, so that a flow which dies away ends too */
    double changes[LOOKS_KEPT]; /* relative to that, latest first; NaN before there is one */
    double distance;
} stepper;

static int64_t steps_left(const stepper *run)
{
    return run->job->steps - tufa_flow_step(run->flow);
}

static void check_in_run(stepper *run, tufa_status status)
{
    if (status != TUFA_OK)
        progress_stop(&run->meter, run->context);
    check(run->context, status);
}

static void advance(stepper *run, int64_t steps)
{
    progress_continue(&run->meter, tufa_flow_step(run->flow), run->expected_steps);
    check_in_run(run, tufa_flow_run(run->flow, steps < steps_left(run) ? steps : steps_left(run)));
}

static void open_inlet(stepper *run)
{
    const double ramp = run->job->problem.ramp;
    for (double share = 0; share < 1 && steps_left(run);) {
        share = fmin((tufa_flow_step(run->flow) + RAMP_STAIR) / ramp, 1);
        check_in_run(run, tufa_flow_scale_boundary(run->flow, DRIVING_BOUNDARY, (1 - cos(M_PI * share)) / 2));
        advance(run, RAMP_STAIR);
    }
}

/* Returns the velocity's change since the last call. */
static double take_velocity(stepper *run)
{
    tufa_field *before = run->velocity, *now = run->scratch;
    double norm, change;
    check_in_run(run, tufa_flow_measure(run->flow, TUFA_FLUID_VELOCITY, now));
    check_in_run(run, tufa_field_norm(now, TUFA_NORM_2, &norm));
    check_in_run(run, tufa_field_axpy(-1, now, before));
    check_in_run(run, tufa_field_norm(before, TUFA_NORM_2, &change));
    run->velocity = now;
    run->scratch = before;
    run->scale = fmax(run->scale, norm);
    return change ? change / run->scale : 0;
}

/* Looks grow rarer as the flow ages, so that a slow drift stands out from rounding noise. */
static int64_t steps_to_next_look(const stepper *run)
{
    const int64_t eighth = tufa_flow_step(run->flow) / 16 * 2;
    return eighth > run->job->interval ? eighth : run->job->interval;
}

/* Takes the changes to come for a geometric series. They count in pairs, since one look can catch a sound
 * wave where the last one left it. Noise does not shrink, so the ratio has a cap. */
static void look(stepper *run)
{
    double *changes = run->changes;
    memmove(changes + 1, changes, (LOOKS_KEPT - 1) * sizeof *changes);
    changes[0] = take_velocity(run);
    if (isnan(changes[LOOKS_KEPT - 1]))
        return;
    const double recent = fmax(changes[0], changes[1]), earlier = fmax(changes[2], changes[3]);
    const double ratio = fmin(sqrt(recent / earlier), 0.9);
    run->distance = recent * ratio * fmax(ratio / (1 - ratio), 1);
    const double looks_left = fmax(ceil(log(run->job->tolerance / run->distance) / log(ratio)), 1);
    if (run->job->until_steady)
        run->expected_steps =
            tufa_flow_step(run->flow) + (int64_t)fmin(looks_left * steps_to_next_look(run), steps_left(run));
}

static bool is_steady(const stepper *run)
{
    return run->distance <= run->job->tolerance;
}

static void settle(stepper *run)
{
    run->velocity = create_quantity(run->flow, VELOCITY);
    run->scratch = create_quantity(run->flow, VELOCITY);
    take_velocity(run);
    while (steps_left(run) >= steps_to_next_look(run) && !(run->job->until_steady && is_steady(run))) {
        advance(run, steps_to_next_look(run));
        look(run);
    }
    tufa_field_destroy(run->velocity);
    tufa_field_destroy(run->scratch);
}

flow_outcome step_flow(const flow_job *job, tufa_flow *flow)
{
    const tufa_grid *grid = tufa_flow_grid(flow);
    const double *force = job->problem.options.force, cells = tufa_grid_active_count(grid);
    stepper run = {
        .job = job,
        .flow = flow,
        .context = tufa_grid_context(grid),
        .expected_steps = job->likely_steps,
        /* What the force does in one step. In closed pores, all that is left of it is noise. */
        .scale = hypot(hypot(force[0], force[1]), force[2]) * sqrt(cells),
        .changes = {NAN, NAN, NAN, NAN},
        .distance = NAN,
    };
    progress_start(&run.meter, run.context, tufa_grid_active_count(grid));
    if (job->problem.ramp > 0)
        open_inlet(&run);
    if (steps_left(&run) >= job->interval)
        settle(&run);
    if (!job->until_steady && steps_left(&run))
        advance(&run, steps_left(&run));
    return (flow_outcome){progress_stop(&run.meter, run.context), run.distance, is_steady(&run)};
}
