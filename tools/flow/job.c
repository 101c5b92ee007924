#include "job.h"

#include <math.h>

#include "../start.h"

enum {
    USUAL_INTERVALS = 20, /* until a flow is steady */
};

/* Of speed / viscosity. Above it, TRT lets wiggles of a cell's width grow. */
constexpr double most_cell_reynolds_for_trt = 10;

constexpr double most_unasked_steps = 1e9;

static flow_case choose_case(const run_options *options, const flow_parameters *given)
{
    const int named = options->flow.kind;
    if (named != NOT_GIVEN && given->kind != NOT_GIVEN && named != given->kind)
        fail(EXIT_BAD_INPUT, "--case %s and --set case=%s disagree", case_name(named),
             case_name(given->kind));
    if (named != NOT_GIVEN)
        return named;
    if (given->kind != NOT_GIVEN)
        return given->kind;
    return options->geometry.source ? VOLUME_CASE : CAVITY_CASE;
}

static void refuse_strange_options(flow_case kind, const run_options *options, const flow_parameters *given)
{
    refuse_if(options->fixes.count, "--fix", FLOW_MODEL);
    refuse_if(options->method != TUFA_METHOD_AUTO, "--method", FLOW_MODEL);
    const int axis = options->picture.slice.axis;
    if (axis == ALL_AXES || (axis > 0 && kind != VOLUME_CASE))
        fail(EXIT_BAD_INPUT,
             "--axis is the one direction of the flow through a volume; pictures look along --view");
    if (kind == VOLUME_CASE)
        return;
    const char *name = kind == CAVITY_CASE ? "the cavity" : "the cylinder";
    refuse_if(options->geometry.source, "--geometry", name);
    refuse_if(has_crop(&options->geometry) && !start_is_geometry(options), "--crop", name);
    refuse_if(given->force.count, "--set force", name);
    refuse_if(!isnan(given->pressure_drop), "--set pressure_drop", name);
}

static void choose_model(flow_problem *problem)
{
    const flow_parameters *given = &problem->given;
    const int dims = problem->mask->dims;
    tufa_flow_options *options = &problem->options;
    if (given->lattice && given->lattice->dims != dims)
        fail(EXIT_BAD_INPUT, "%s is a %dD lattice, but the grid is %s", lattice_name(given->lattice),
             given->lattice->dims, describe_shape(problem->mask).text);
    options->velocities = given->lattice ? given->lattice : dims == 2 ? &tufa_d2q9 : &tufa_d3q19;
    options->type = choose_precision(problem->request, problem->start);
    options->smagorinsky = given->smagorinsky;
    options->boundaries = problem->boundaries;

    const bool coarse = problem->expected_speed > most_cell_reynolds_for_trt * options->viscosity;
    if (given->collision != NOT_GIVEN)
        options->collision = given->collision;
    else
        options->collision = coarse ? TUFA_REGULARIZED : TUFA_TRT;
    if (problem->velocity > MOST_MACH * SOUND_SPEED)
        say("a velocity of %.3g is Mach %.2g: the flow will not be incompressible", problem->velocity,
            problem->velocity / SOUND_SPEED);
}

/* An even number, since a lattice has modes that change sign with each step. */
static int64_t whole_steps(double steps)
{
    return 2 * (int64_t)fmin(ceil(steps / 2), 0x1p60);
}

static void plan_steps(flow_job *job, const run_options *options)
{
    flow_problem *problem = &job->problem;
    if (problem->start)
        problem->ramp = 0;
    job->until_steady = options->steps == NOT_GIVEN;
    if (job->until_steady && problem->patience > most_unasked_steps)
        fail(EXIT_BAD_INPUT,
             "so slow a flow could take %.1g steps to settle: make it faster, or give --steps",
             problem->patience);
    job->steps = job->until_steady ? whole_steps(problem->patience) : options->steps;
    job->interval = whole_steps(fmax(problem->interval, 1));
    job->likely_steps =
        job->until_steady
            ? whole_steps(fmin(problem->ramp + USUAL_INTERVALS * problem->interval, problem->patience))
            : job->steps;
    const double usual = problem->options.type == TUFA_F16 ? 1e-2 : 1e-3;
    job->tolerance = options->flow.tolerance ? options->flow.tolerance : usual;
}

/* A picture shows the velocity along the flow, and the vorticity about the line of sight. */
static void choose_component(tufa_slice *slice, const flow_job *job)
{
    const int components = count_values(job->drawn, job->problem.mask->dims);
    if (job->problem.request->picture.slice.component == NOT_GIVEN && components > 1)
        slice->component = job->drawn == VORTICITY ? slice->axis : job->problem.axis;
    if (slice->component >= components)
        fail(EXIT_BAD_INPUT, "the %s has no component %d", quantity_name(job->drawn), slice->component);
}

static void plan_outputs(flow_job *job, const run_options *options)
{
    const bool named = options->flow.quantity != NOT_GIVEN;
    job->saved = named ? options->flow.quantity : VELOCITY;
    job->drawn = named ? options->flow.quantity : SPEED;

    picture_options picture = options->picture;
    picture.slice.axis =
        options->flow.view != NOT_GIVEN ? options->flow.view : view_showing(job->problem.axis);
    if (picture.slice.component == NOT_GIVEN)
        picture.slice.component = 0;
    job->pictures = plan_pictures(&picture, job->problem.mask, geometry_file(options));
    for (int i = 0; i < job->pictures.count; i++)
        choose_component(&job->pictures.items[i].slice, job);
}

void prepare_flow_job(flow_job *job, const run_options *options)
{
    static void (*const lay_out[CASE_COUNT])(flow_problem *) = {
        [CAVITY_CASE] = lay_out_cavity, [CYLINDER_CASE] = lay_out_cylinder, [VOLUME_CASE] = lay_out_volume};
    flow_problem *problem = &job->problem;
    *problem = (flow_problem){
        .request = options,
        .given = parse_flow_parameters(&options->settings),
        .axis = options->picture.slice.axis == NOT_GIVEN ? 0 : options->picture.slice.axis,
        .options = tufa_flow_defaults(),
    };
    job->kind = choose_case(options, &problem->given);
    refuse_strange_options(job->kind, options, &problem->given);
    check_run_options(options);

    problem->host = open_host_context();
    if (options->init) {
        const geometry_options file = start_file(options);
        problem->start = load_velocity(problem->host, &file);
    }
    lay_out[job->kind](problem);
    if (problem->start)
        check_start_fits(problem->start, options->init, problem->mask);
    choose_model(problem);
    plan_steps(job, options);
    plan_outputs(job, options);
}

void release_flow_inputs(flow_job *job)
{
    flow_problem *problem = &job->problem;
    tufa_volume_destroy(problem->mask);
    tufa_volume_destroy(problem->start);
    tufa_context_destroy(problem->host);
    problem->mask = problem->start = nullptr;
    problem->host = nullptr;
}
