/* tufa run flow: steps a ready case, and writes what comes of it. */
#include "run.h"

#include <string.h>

#include "report.h"

/* Returns the pictures' descriptions. */
static json_t *write_outputs(flow_job *job, tufa_flow *flow, const char *save)
{
    tufa_field *field = save ? measure_quantity(flow, job->saved) : nullptr;
    save_field(field, save);
    tufa_field_destroy(field);
    field = job->pictures.count ? measure_quantity(flow, job->drawn) : nullptr;
    json_t *pictures = draw_field(field, &job->pictures);
    tufa_field_destroy(field);
    return pictures;
}

void run_flow(const run_options *options)
{
    flow_job job;
    prepare_flow_job(&job, options);
    const tufa_volume *mask = job.problem.mask;
    announce_grid(mask, options->periodic);
    announce_flow(&job);
    const double cost = cost_of_lattice(job.problem.options.velocities, count_active(mask), job.likely_steps);
    tufa_context *context = open_context(options->backend, cost);
    tufa_grid *grid = build_grid(context, mask, options->periodic);
    tufa_flow *flow = start_flow(&job.problem, grid);
    run_facts facts = {.model = FLOW_MODEL, .grid = grid, .precision = job.problem.options.type};
    memcpy(facts.voxel, mask->voxel, sizeof facts.voxel);
    release_flow_inputs(&job);

    const flow_outcome outcome = step_flow(&job, flow);
    facts.steps = tufa_flow_step(flow);
    facts.seconds = outcome.seconds;
    json_t *report = facts_to_json(&facts);
    report_flow(report, &job, flow, &outcome);
    json_object_set_new(report, "pictures", write_outputs(&job, flow, options->save));
    if (options->json) {
        print_json(report);
    } else {
        print_flow_report(report);
        json_decref(report);
    }
    tufa_flow_destroy(flow);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}
