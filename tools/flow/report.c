#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

void announce_flow(const flow_job *job)
{
    const flow_problem *problem = &job->problem;
    const double *force = problem->options.force;
    const char *axis = axis_name(problem->axis);
    if (job->kind == CAVITY_CASE)
        say("lid: the high-y face, at %.6g along x", problem->velocity);
    else if (problem->velocity)
        say("inlet: the low-%s face, at a mean velocity of %.6g after %.0f steps", axis, problem->velocity,
            problem->ramp);
    if (problem->pressure_drop)
        say("pressure drop: %.6g along %s", problem->pressure_drop, axis);
    if (force[0] || force[1] || force[2])
        say("force: %.6g, %.6g, %.6g", force[0], force[1], force[2]);
    say("start: %s", problem->start ? problem->request->init : "at rest");
}

static tufa_field_summary summarize(const tufa_field *field, int component)
{
    tufa_field_summary summary;
    check(tufa_grid_context(tufa_field_grid(field)), tufa_field_summarize(field, component, &summary));
    return summary;
}

static tufa_field_summary summarize_quantity(tufa_flow *flow, quantity which, int component)
{
    tufa_field *field = measure_quantity(flow, which);
    const tufa_field_summary summary = summarize(field, component);
    tufa_field_destroy(field);
    return summary;
}

static json_t *flow_parameters_to_json(const flow_job *job)
{
    const flow_problem *problem = &job->problem;
    const tufa_flow_options *options = &problem->options;
    return json_pack("{s:f, s:f, s:f, s:[fff], s:s, s:f, s:s}", "velocity", problem->velocity, "viscosity",
                     options->viscosity, "pressure_drop", problem->pressure_drop, "force", options->force[0],
                     options->force[1], options->force[2], "collision", collision_name(options->collision),
                     "smagorinsky", options->smagorinsky, "lattice", lattice_name(options->velocities));
}

static void add_number(json_t *report, const char *key, double value)
{
    json_object_set_new(report, key, number_to_json(value));
}

static void report_motion(json_t *report, const flow_job *job, tufa_flow *flow)
{
    const flow_problem *problem = &job->problem;
    const tufa_grid *grid = tufa_flow_grid(flow);
    const double momentum = summarize_quantity(flow, VELOCITY, problem->axis).sum;
    const double mean = momentum / tufa_grid_active_count(grid),
                 fastest = summarize_quantity(flow, SPEED, 0).max;
    const double speed = job->kind == VOLUME_CASE ? fabs(mean) : problem->velocity;
    add_number(report, "reynolds", speed * problem->length / problem->options.viscosity);
    add_number(report, "length", problem->length);
    add_number(report, "mach", fastest / SOUND_SPEED);
    add_number(report, "max_speed", fastest);
    /* Nothing passes through a closed cavity, though the velocities at the lid's corners leave a net sum. */
    const tufa_topology *topology = tufa_grid_topology(grid);
    const bool is_closed = job->kind == CAVITY_CASE && !topology->periodic[problem->axis];
    add_number(report, "flow_rate",
               is_closed ? NAN : momentum / tufa_box_extent(&topology->box, problem->axis));
    if (fastest > MOST_MACH * SOUND_SPEED)
        say("the flow reached Mach %.2g, so it is not incompressible: drive it more gently",
            fastest / SOUND_SPEED);
}

static void report_pressure(json_t *report, const flow_job *job, tufa_flow *flow)
{
    tufa_field *pressure = measure_quantity(flow, PRESSURE);
    const tufa_field_summary summary = summarize(pressure, 0);
    add_number(report, "mass", tufa_grid_active_count(tufa_flow_grid(flow)) + 3 * summary.sum);
    add_number(report, "density_spread", 3 * (summary.max - summary.min));
    if (job->kind == CYLINDER_CASE)
        json_object_update_new(report, measure_cylinder(&job->problem, flow, pressure));
    tufa_field_destroy(pressure);
}

void report_flow(json_t *report, const flow_job *job, tufa_flow *flow, const flow_outcome *outcome)
{
    const flow_problem *problem = &job->problem;
    const char *status = problem->blocked ? "blocked" : outcome->steady ? "steady" : "unsteady";
    json_object_update_new(report, json_pack("{s:s, s:s, s:o, s:s}", "case", case_name(job->kind), "axis",
                                             axis_name(problem->axis), "parameters",
                                             flow_parameters_to_json(job), "status", status));
    add_number(report, "error_estimate", outcome->distance);
    add_number(report, "relaxation_time", 3 * problem->options.viscosity + 0.5);
    report_motion(report, job, flow);
    report_pressure(report, job, flow);
    if (tufa_flow_step(flow) < problem->ramp)
        say("the run ended before the inlet was fully open");
    else if (job->until_steady && !outcome->steady && !problem->blocked)
        say("the flow is still changing after %" PRId64 " steps; --steps N runs it for longer",
            tufa_flow_step(flow));
}

static double number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

void print_flow_report(const json_t *report)
{
    const json_t *parameters = json_object_get(report, "parameters");
    printf("flow, %s, %s %s %s: %.0f steps in %.3g s, %.3g G updates/s\n", text_in(report, "case"),
           text_in(parameters, "lattice"), text_in(parameters, "collision"), text_in(report, "precision"),
           number_in(report, "steps"), number_in(report, "seconds"), number_in(report, "rate") * 1e-9);
    fputs(text_in(report, "status"), stdout);
    if (!isnan(number_in(report, "error_estimate")))
        printf(", error estimate %.1e", number_in(report, "error_estimate"));
    printf("\nReynolds number %.4g, Mach number %.3g, viscosity %.6g, relaxation time %.6g\n",
           number_in(report, "reynolds"), number_in(report, "mach"), number_in(parameters, "viscosity"),
           number_in(report, "relaxation_time"));
    printf("mass %.10g", number_in(report, "mass"));
    if (!isnan(number_in(report, "flow_rate")))
        printf(", flow rate %.6g along %s", number_in(report, "flow_rate"), text_in(report, "axis"));
    printf(", largest speed %.6g\n", number_in(report, "max_speed"));
    if (json_object_get(report, "drag_coefficient"))
        printf("drag coefficient %.5g, lift coefficient %.4g, pressure difference %.5g\n",
               number_in(report, "drag_coefficient"), number_in(report, "lift_coefficient"),
               number_in(report, "pressure_difference"));
}
