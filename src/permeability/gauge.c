/* A step is f' = S (C f + b): collision, force and streaming. With R to reverse the velocities, it is
 * symmetric in the form E(f) = sum of f R C f / weight, which is 9 p^2 - 3 u^2 in equilibrium. So the steady
 * flow is its own adjoint, and in
 *
 *   sum of u' - (E(f') - E(f)) / (6 force)
 *
 * all terms that are linear in the distance from it cancel. The error is what the plain sum of u would have
 * after twice the steps, or far less if the start was good. */
#include "permeability/gauge.h"

#include "core/reduce.h"
#include "permeability/gauge_elements.h"

static form_args form_args_of(const tufa_flow_options *settings, const tufa_field *populations)
{
    const double lag = 3 * settings->viscosity;
    form_args args = {.count = settings->velocities->count,
                      .even_rate = 1 / (lag + 0.5),
                      .odd_rate = 1 / (settings->magic / lag + 0.5),
                      .populations = populations->data,
                      .type = populations->type,
                      .slots = populations->grid->topology.slot_count};
    for (int q = 0; q < args.count; q++) {
        args.inverse_weights[q] = 1 / settings->velocities->directions[q].weight;
        for (int axis = 0; axis < 3; axis++)
            args.velocities[q][axis] = settings->velocities->directions[q].velocity[axis];
    }
    return args;
}

static tufa_status sum_form(tufa_flow *flow, double *sum)
{
    const tufa_grid *grid = tufa_flow_grid(flow);
    tufa_field *populations = nullptr;
    TF_TRY(tufa_lattice_populations(tufa_flow_lattice(flow), &populations));
    form_args args = form_args_of(tufa_flow_settings(flow), populations);
    const int64_t chunks = tf_chunk_count(args.slots);
    tufa_status status = tf_summer_init(grid, TUFA_OWNER_SCRATCH, &args.summer);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(grid->context, sum_step_form, chunks, &args);
    if (status == TUFA_OK)
        status = tf_reduce(grid->context, TUFA_SUM, args.summer.partials, chunks, sum);
    tf_summer_free(grid->context, &args.summer);
    *sum /= (double)TUFA_FLOW_SCALE * TUFA_FLOW_SCALE;
    return status;
}

tufa_status tf_gauge_momentum(tufa_flow *flow, int axis, tufa_field *velocity, double *momentum)
{
    double before = 0, after = 0, sum = 0;
    TF_TRY(sum_form(flow, &before));
    for (int step = 0; step < TF_GAUGE_STEPS; step++) {
        tufa_field_summary along;
        TF_TRY(tufa_flow_run(flow, 1));
        TF_TRY(tufa_flow_measure(flow, TUFA_FLUID_VELOCITY, velocity));
        TF_TRY(tufa_field_summarize(velocity, axis, &along));
        sum += along.sum;
    }
    TF_TRY(sum_form(flow, &after));
    *momentum = (sum - (after - before) / (6 * tufa_flow_settings(flow)->force[axis])) / TF_GAUGE_STEPS;
    return TUFA_OK;
}

tufa_status tf_gauge_incline(double force, int axis, tufa_field *pressure)
{
    const tufa_grid *grid = pressure->grid;
    const incline_args args = {grid->topology, axis, force, pressure->data};
    TF_TRY(TF_FOR_EACH(grid->context, incline_pressure,
                       (int64_t)grid->topology.block_count * TUFA_BLOCK_CELLS, &args));
    return grid->context->backend->finish(grid->context);
}
