/* Starts a flow from fields, and measures it into them. */
#include "state.h"

static flow_gauge gauge_of(const tufa_flow *flow, double gain, double offset)
{
    return (flow_gauge){gain, offset, flow->params.fluid_wide, flow->params.fluid_narrow};
}

int tufa_flow_components(const tufa_flow *flow, tufa_flow_quantity quantity)
{
    const int dims = flow->options.velocities->dims;
    return quantity == TUFA_FLUID_VELOCITY ? dims : quantity == TUFA_FLUID_VORTICITY && dims == 3 ? 3 : 1;
}

static tufa_status check_field(const tufa_flow *flow, tufa_flow_quantity quantity, const tufa_field *field)
{
    static const char *const names[] = {"density", "pressure", "velocity", "vorticity"};
    if ((unsigned)quantity > TUFA_FLUID_VORTICITY)
        return REFUSE(flow, "the quantity is unknown");
    const int components = tufa_flow_components(flow, quantity);
    if (!field || tufa_field_grid(field) != flow->grid || !tufa_type_is_real(tufa_field_type(field)) ||
        tufa_field_components(field) != components)
        return REFUSE(flow, "the %s needs an f32 or f64 field of %d component%s, on the flow's grid",
                      names[quantity], components, components == 1 ? "" : "s");
    return TUFA_OK;
}

static tufa_status check_input(const tufa_flow *flow, tufa_flow_quantity quantity, const tufa_field *field)
{
    if (!field)
        return TUFA_OK;
    TRY(check_field(flow, quantity, field));
    for (int f = 0; f < tufa_field_components(field); f++) {
        tufa_field_summary summary;
        TRY(tufa_field_summarize(field, f, &summary));
        if (summary.nonfinite)
            return REFUSE(flow, "the pressure and the velocity must be finite, but %lld cells are not",
                          (long long)summary.nonfinite);
    }
    return TUFA_OK;
}

static tufa_status add(tufa_flow *flow, const tufa_pointwise *callback, double gain, tufa_field *field)
{
    const flow_gauge gauge = gauge_of(flow, gain * TUFA_FLOW_SCALE, 0);
    tufa_field *const inputs[] = {field, nullptr};
    return field ? tufa_lattice_write(flow->lattice, callback, &gauge, inputs) : TUFA_OK;
}

/* Half of the force counts as velocity, so fluid at rest has populations that cancel it. */
static tufa_status come_to_rest(tufa_flow *flow)
{
    const tufa_velocity_set *set = flow->options.velocities;
    const double *force = flow->params.fluid_wide.force;
    tufa_field *populations = nullptr;
    TRY(tufa_lattice_clear(flow->lattice));
    TRY(tufa_lattice_populations(flow->lattice, &populations));
    for (int q = 0; q < set->count; q++) {
        const int *c = set->directions[q].velocity;
        const double push = c[0] * force[0] + c[1] * force[1] + c[2] * force[2];
        if (push != 0)
            TRY(tufa_field_fill(populations, q, -1.5 * set->directions[q].weight * push));
    }
    return TUFA_OK;
}

static tufa_status change(tufa_flow *flow, bool restarts, tufa_field *pressure, tufa_field *velocity)
{
    TRY(check_input(flow, TUFA_FLUID_PRESSURE, pressure));
    TRY(check_input(flow, TUFA_FLUID_VELOCITY, velocity));
    if (restarts)
        TRY(come_to_rest(flow));
    TRY(add(flow, flow->callbacks->add_velocity, 1, velocity));
    return add(flow, flow->callbacks->add_pressure, 3, pressure);
}

tufa_status tufa_flow_start(tufa_flow *flow, tufa_field *pressure, tufa_field *velocity)
{
    return change(flow, true, pressure, velocity);
}

tufa_status tufa_flow_add(tufa_flow *flow, tufa_field *pressure, tufa_field *velocity)
{
    return change(flow, false, pressure, velocity);
}

/* Lists the flow's regions, for a sweep that is to leave 0 in them. */
static int list_regions(const tufa_flow *flow, tufa_boundary *regions)
{
    int count = 0;
    for (int i = 0; i < flow->options.boundary_count; i++)
        if (flow->boundaries[i].place == TUFA_AT_REGION)
            regions[count++] =
                (tufa_boundary){TUFA_AT_REGION, TUFA_FIXED_VALUE, 0, 0, flow->boundaries[i].label};
    return count;
}

static tufa_status read_moment(tufa_flow *flow, const tufa_pointwise *callback, double gain, double at_rest,
                               tufa_field *field)
{
    const flow_gauge gauge = gauge_of(flow, gain / TUFA_FLOW_SCALE, at_rest);
    TRY(tufa_lattice_run(flow->lattice, &flow->params, 0)); /* refuses a diverged flow, before any change */
    for (int f = 0; flow->options.labels && f < tufa_field_components(field); f++)
        TRY(tufa_field_fill(field, f, at_rest));
    return tufa_lattice_read(flow->lattice, callback, &gauge, field);
}

static tufa_status take_curl(tufa_flow *flow, tufa_field *velocity, tufa_field *vorticity)
{
    tufa_boundary regions[TUFA_MAX_LATTICE_BOUNDARIES];
    tufa_sweep_options options = tufa_sweep_defaults(vorticity);
    options.coefficients[0] = velocity;
    options.boundaries = regions;
    options.boundary_count = list_regions(flow, regions);
    options.labels = flow->options.labels;
    options.method = TUFA_METHOD_ONE_STEP;

    tufa_sweep *sweep = nullptr;
    TRY(read_moment(flow, flow->callbacks->read_velocity, 1, 0, velocity));
    TRY(tufa_sweep_create(flow->grid, flow->options.velocities->dims == 3 ? &tf_curl_3d : &tf_curl_2d,
                          &options, &sweep));
    const tufa_status status = tufa_sweep_run(sweep, nullptr, 1);
    tufa_sweep_destroy(sweep);
    return status;
}

static tufa_status measure_vorticity(tufa_flow *flow, tufa_field *vorticity)
{
    tufa_field *velocity = nullptr;
    TRY(tufa_field_create(flow->grid, tufa_field_type(vorticity), flow->options.velocities->dims, &velocity));
    const tufa_status status = take_curl(flow, velocity, vorticity);
    tufa_field_destroy(velocity);
    return status;
}

tufa_status tufa_flow_measure(tufa_flow *flow, tufa_flow_quantity quantity, tufa_field *field)
{
    TRY(check_field(flow, quantity, field));
    switch (quantity) {
    case TUFA_FLUID_DENSITY: return read_moment(flow, flow->callbacks->read_pressure, 1, 1, field);
    case TUFA_FLUID_PRESSURE: return read_moment(flow, flow->callbacks->read_pressure, 1.0 / 3, 0, field);
    case TUFA_FLUID_VELOCITY: return read_moment(flow, flow->callbacks->read_velocity, 1, 0, field);
    default: return measure_vorticity(flow, field);
    }
}
