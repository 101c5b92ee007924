/* Sets a lattice up for a flow, and steps it. model.h has the equation. */
#include <math.h>
#include <stdlib.h>

#include "state.h"

static_assert((int)FLOW_PRESSURE == TUFA_FLOW_PRESSURE && (int)FLOW_OUTFLOW == TUFA_FLOW_OUTFLOW &&
                  (int)FLOW_BOUNDARY_ROOM >= TUFA_MAX_LATTICE_BOUNDARIES,
              "params.h follows the public header");

typedef struct {
    const tufa_flow *flow;
    tufa_status status;               /* of the profiles' velocities */
    double net_inflow, inlet_traffic; /* the sum of all pushes, and that of the inlets' magnitudes */
} link_asker;

static double link_value(const tufa_link *link, void *user)
{
    link_asker *asker = user;
    const tufa_flow_boundary *boundary = &asker->flow->boundaries[link->boundary];
    const tufa_velocity_set *set = asker->flow->options.velocities;
    const int *c = set->directions[link->direction].velocity;
    if (!tf_boundary_moves(boundary))
        return 3 * boundary->pressure * TUFA_FLOW_SCALE;

    double position[3], profiled[3] = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++)
        position[axis] = link->cell.at[axis] + 0.5 + 0.5 * c[axis];
    if (boundary->profile && asker->status == TUFA_OK) {
        boundary->profile(position, profiled, boundary->profile_user);
        asker->status = tf_flow_check_velocity(asker->flow, profiled);
    }
    const double *u = boundary->profile ? profiled : boundary->velocity;
    const double push =
        -6 * set->directions[link->direction].weight * (c[0] * u[0] + c[1] * u[1] + c[2] * u[2]);
    asker->net_inflow += push;
    asker->inlet_traffic += boundary->condition == TUFA_FLOW_INLET ? fabs(push) : 0;
    return push * TUFA_FLOW_SCALE;
}

static bool is_open(const tufa_flow_boundary *boundary)
{
    return boundary->condition == TUFA_FLOW_PRESSURE || boundary->condition == TUFA_FLOW_OUTFLOW;
}

/* With no way out the density would grow for ever, and no step would fail. */
static tufa_status check_balance(const link_asker *asker)
{
    const tufa_flow *flow = asker->flow;
    for (int i = 0; i < flow->options.boundary_count; i++)
        if (is_open(&flow->boundaries[i]))
            return TUFA_OK;
    if (asker->inlet_traffic == 0 || fabs(asker->net_inflow) <= 0.01 * asker->inlet_traffic)
        return TUFA_OK;
    return REFUSE(flow,
                  "the inlets change the fluid's volume by %g cells a step, and there is no outlet: add a "
                  "pressure boundary or an outflow",
                  asker->net_inflow);
}

static void set_params(tufa_flow *flow)
{
    const tufa_flow_options *options = &flow->options;
    const double lag = 3 * options->viscosity, magic = options->collision == TUFA_TRT ? options->magic : 0;
    const double *force = options->force, scale = TUFA_FLOW_SCALE;
    const flow_fluid_wide wide = {.even_rate = 1 / (0.5 + lag),
                                  .odd_rate = 1 / (0.5 + (magic > 0 ? magic / lag : lag)),
                                  .fluidity = 1 / options->viscosity,
                                  .magic = magic,
                                  .eddy = 18 * M_SQRT2 * options->smagorinsky * options->smagorinsky / scale,
                                  .inertia = options->creeping ? 0 : 1 / scale,
                                  .force = {force[0] * scale, force[1] * scale, force[2] * scale}};
    flow->params.fluid_wide = wide;
    flow->params.fluid_narrow =
        (flow_fluid_narrow){(float)wide.even_rate,
                            (float)wide.odd_rate,
                            (float)wide.fluidity,
                            (float)wide.magic,
                            (float)wide.eddy,
                            (float)wide.inertia,
                            {(float)wide.force[0], (float)wide.force[1], (float)wide.force[2]}};
    flow->callbacks->prepare(&flow->params);
}

static tufa_lattice_options model_of(const tufa_flow *flow)
{
    const tufa_flow_options *options = &flow->options;
    const flow_callbacks *callbacks = flow->callbacks;
    return (tufa_lattice_options){
        .velocities = options->velocities,
        .collision = options->collision == TUFA_REGULARIZED ? callbacks->regularize
                     : options->smagorinsky > 0             ? callbacks->relax_with_eddies
                                                            : callbacks->relax,
        .type = options->type,
        .rule = callbacks->rule,
    };
}

/* An inlet keeps the links into its corners, so that its rate is exact. So does a moving wall, so that it
 * adds no mass, and an open face where it meets a plane of symmetry. */
static tufa_lattice_boundary lattice_boundary_of(const tufa_flow_boundary *boundary)
{
    const tufa_flow_condition condition = boundary->condition;
    return (tufa_lattice_boundary){
        .place = boundary->place,
        .label = boundary->label,
        .mirror = is_open(boundary) || condition == TUFA_FLOW_SLIP,
        .priority = condition == TUFA_FLOW_INLET ? 2 : is_open(boundary) || tf_boundary_moves(boundary)};
}

static tufa_status set_up(tufa_flow *flow, const tufa_flow_options *options)
{
    TRY(tf_flow_adopt_options(flow, options, tufa_grid_topology(flow->grid)->dims));
    set_params(flow);
    tufa_lattice_boundary boundaries[TUFA_MAX_LATTICE_BOUNDARIES];
    bool needs_rule = false;
    for (int i = 0; i < flow->options.boundary_count; i++) {
        const tufa_flow_boundary *boundary = &flow->boundaries[i];
        boundaries[i] = lattice_boundary_of(boundary);
        flow->params.factors[i] = 1;
        flow->params.conditions[i] = (uint8_t)boundary->condition;
        needs_rule |= boundaries[i].priority > 0;
    }
    link_asker asker = {.flow = flow};
    tufa_lattice_options lattice = model_of(flow);
    lattice.rule = needs_rule ? lattice.rule : nullptr;
    lattice.boundaries = boundaries;
    lattice.boundary_count = flow->options.boundary_count;
    lattice.labels = flow->options.labels;
    lattice.link_value = link_value;
    lattice.link_value_user = &asker;
    TRY(tufa_lattice_create(flow->grid, &lattice, &flow->lattice));
    TRY(asker.status);
    TRY(check_balance(&asker));
    return tufa_flow_start(flow, nullptr, nullptr);
}

tufa_status tufa_flow_create(tufa_grid *grid, const tufa_flow_options *options, tufa_flow **flow)
{
    tufa_context *context = tufa_grid_context(grid);
    *flow = nullptr;
    tufa_flow *made = calloc(1, sizeof *made);
    if (!made)
        return tufa_context_fail(context, TUFA_OUT_OF_MEMORY, "out of host memory for a flow");
    made->context = context;
    made->grid = grid;
    const tufa_status status = set_up(made, options);
    if (status == TUFA_OK)
        *flow = made;
    else
        tufa_flow_destroy(made);
    return status;
}

void tufa_flow_destroy(tufa_flow *flow)
{
    if (!flow)
        return;
    tufa_lattice_destroy(flow->lattice);
    tufa_field_destroy(flow->options.labels);
    free(flow);
}

tufa_status tufa_flow_compile(tufa_context *context, const tufa_flow_options *options, int compute_capability)
{
    tufa_flow flow = {.context = context};
    const int dims = options && options->velocities ? options->velocities->dims : 3;
    const tufa_status status = tf_flow_adopt_options(&flow, options, dims);
    tufa_field_destroy(flow.options.labels);
    TRY(status);
    const tufa_lattice_options lattice = model_of(&flow);
    return tufa_lattice_compile(context, &lattice, compute_capability);
}

tufa_status tufa_flow_run(tufa_flow *flow, int64_t steps)
{
    const tufa_flow_options *options = &flow->options;
    const tufa_status status = tufa_lattice_run(flow->lattice, &flow->params, steps);
    if (status != TUFA_DIVERGED)
        return status;
    const char *model = options->creeping                        ? "a type wider than f16"
                        : options->collision != TUFA_REGULARIZED ? "the regularized collision"
                        : options->smagorinsky == 0              ? "a Smagorinsky constant such as 0.15"
                                                                 : "a larger Smagorinsky constant";
    return tufa_context_fail(
        flow->context, status,
        "the flow diverged in step %lld (counting from 0), at relaxation time %.6g: lower "
        "the lattice velocity, pressure or force, raise the viscosity with a finer grid, or "
        "use %s",
        (long long)tufa_flow_step(flow), 0.5 + 3 * options->viscosity, model);
}

int64_t tufa_flow_step(const tufa_flow *flow)
{
    return tufa_lattice_step(flow->lattice);
}

tufa_status tufa_flow_set_force(tufa_flow *flow, const double force[3])
{
    TRY(tf_flow_check_vector(flow, force, "force"));
    for (int axis = 0; axis < 3; axis++)
        flow->options.force[axis] = force[axis];
    set_params(flow);
    return TUFA_OK;
}

tufa_status tufa_flow_scale_boundary(tufa_flow *flow, int boundary, double factor)
{
    if (boundary < 0 || boundary >= flow->options.boundary_count)
        return REFUSE(flow, "there is no boundary %d: there are %d", boundary, flow->options.boundary_count);
    if (!isfinite((float)factor))
        return REFUSE(flow, "a boundary's factor must be finite, not %g", factor);
    flow->params.factors[boundary] = (float)factor;
    return TUFA_OK;
}

tufa_status tufa_flow_force(tufa_flow *flow, int boundary, double force[3])
{
    tufa_exchange exchange;
    TRY(tufa_lattice_exchange(flow->lattice, boundary, &exchange));
    if (lattice_boundary_of(&flow->boundaries[boundary]).mirror)
        return REFUSE(flow, "boundary %d is neither a wall nor an inlet, so it has no force", boundary);
    for (int axis = 0; axis < 3; axis++)
        force[axis] = exchange.momentum[axis] / TUFA_FLOW_SCALE;
    return TUFA_OK;
}

tufa_status tufa_flow_rate(tufa_flow *flow, int boundary, double *rate)
{
    tufa_exchange exchange;
    TRY(tufa_lattice_exchange(flow->lattice, boundary, &exchange));
    *rate = exchange.mass / TUFA_FLOW_SCALE;
    return TUFA_OK;
}

tufa_grid *tufa_flow_grid(const tufa_flow *flow)
{
    return flow->grid;
}

const tufa_flow_options *tufa_flow_settings(const tufa_flow *flow)
{
    return &flow->options;
}

tufa_lattice *tufa_flow_lattice(tufa_flow *flow)
{
    return flow->lattice;
}
