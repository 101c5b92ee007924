#include "quantities.h"

#include "../command.h"
#include "../options.h"

extern const tufa_stencil length_in_2d, length_in_3d;

static const char *const names[QUANTITY_COUNT] = {[DENSITY] = "density",
                                                  [PRESSURE] = "pressure",
                                                  [VELOCITY] = "velocity",
                                                  [VORTICITY] = "vorticity",
                                                  [SPEED] = "speed"};

const char *quantity_name(quantity which)
{
    return names[which];
}

int count_values(quantity which, int dims)
{
    return which == VELOCITY || (which == VORTICITY && dims == 3) ? dims : 1;
}

tufa_field *create_quantity(tufa_flow *flow, quantity which)
{
    tufa_grid *grid = tufa_flow_grid(flow);
    const tufa_type type = tufa_flow_settings(flow)->type == TUFA_F64 ? TUFA_F64 : TUFA_F32;
    tufa_field *field;
    check(tufa_grid_context(grid),
          tufa_field_create(grid, type, count_values(which, tufa_grid_topology(grid)->dims), &field));
    return field;
}

static tufa_status take_lengths(tufa_field *vectors, tufa_field *lengths)
{
    tufa_sweep_options options = tufa_sweep_defaults(lengths);
    options.coefficients[0] = vectors;
    const tufa_stencil *stencil = tufa_field_components(vectors) == 2 ? &length_in_2d : &length_in_3d;
    tufa_sweep *sweep = nullptr;
    tufa_status status = tufa_sweep_create(tufa_field_grid(lengths), stencil, &options, &sweep);
    if (status == TUFA_OK)
        status = tufa_sweep_run(sweep, nullptr, 1);
    tufa_sweep_destroy(sweep);
    return status;
}

tufa_field *measure_quantity(tufa_flow *flow, quantity which)
{
    const tufa_context *context = tufa_grid_context(tufa_flow_grid(flow));
    const quantity basis = which == SPEED ? VELOCITY : which;
    tufa_field *field = create_quantity(flow, basis);
    check(context, tufa_flow_measure(flow, (tufa_flow_quantity)basis, field));
    if (which != SPEED)
        return field;
    tufa_field *speed = create_quantity(flow, SPEED);
    check(context, take_lengths(field, speed));
    tufa_field_destroy(field);
    return speed;
}

const char *parse_quantity(const char *text, void *target)
{
    return find_name(text, names, QUANTITY_COUNT, target) ? nullptr
                                                          : "velocity, speed, density, pressure or vorticity";
}
