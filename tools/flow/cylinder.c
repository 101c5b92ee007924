/* Schaefer and Turek's channel, 2.2 by 0.41, with a cylinder of diameter 0.1 at (0.2, 0.2). */
#include <math.h>

#include "cases.h"

/* In diameters. */
constexpr double channel_height = 4.1;
constexpr double centre = 2;
constexpr double shortest_channel = 6;

enum {
    FEWEST_CELLS_ACROSS = 4, /* the cylinder */
};

static void parabola(const double position[3], double velocity[3], void *user)
{
    const flow_problem *problem = user;
    const double share = position[1] / (channel_height * problem->length);
    velocity[0] = 6 * problem->velocity * share * (1 - share);
    velocity[1] = velocity[2] = 0;
}

static void check_channel(const flow_problem *problem, extents size, double diameter)
{
    if (problem->request->periodic[0] || problem->request->periodic[1])
        fail(EXIT_BAD_INPUT, "the cylinder's channel has an inlet and walls, so it cannot be --periodic");
    if (size.dims != 2 || diameter < FEWEST_CELLS_ACROSS || size.size[0] < shortest_channel * diameter)
        fail(EXIT_BAD_INPUT,
             "the cylinder's channel is 2D, at least %.0f cells high and half as long again, as in --size "
             "440,82",
             ceil(FEWEST_CELLS_ACROSS * channel_height));
}

static void carve_cylinder(tufa_volume *mask, double diameter)
{
    uint8_t *is_fluid = mask->array.data;
    for (int32_t y = 0; y < mask->array.box.hi[1]; y++)
        for (int32_t x = 0; x < mask->array.box.hi[0]; x++)
            *is_fluid++ = hypot(x + 0.5 - centre * diameter, y + 0.5 - centre * diameter) > diameter / 2;
}

void lay_out_cylinder(flow_problem *problem)
{
    const extents usual = {2, {440, 82, 1}}, size = choose_size(problem, 2, usual, usual);
    const double diameter = problem->length = size.size[1] / channel_height;
    check_channel(problem, size, diameter);
    check(problem->host,
          tufa_volume_generate(problem->host, TUFA_GEOMETRY_FULL, 2, size.size, &problem->mask));
    carve_cylinder(problem->mask, diameter);

    choose_velocity_and_viscosity(problem, 20, 0.05, diameter);
    problem->expected_speed = 2 * problem->velocity;
    tufa_flow_boundary *boundaries = problem->boundaries;
    boundaries[DRIVING_BOUNDARY] = (tufa_flow_boundary){
        .place = TUFA_AT_X_LOW, .condition = TUFA_FLOW_INLET, .profile = parabola, .profile_user = problem};
    boundaries[OUTLET_BOUNDARY] =
        (tufa_flow_boundary){.place = TUFA_AT_X_HIGH, .condition = TUFA_FLOW_OUTFLOW};
    boundaries[CYLINDER_BOUNDARY] =
        (tufa_flow_boundary){.place = TUFA_AT_INACTIVE, .condition = TUFA_FLOW_WALL};
    problem->options.boundary_count = 3;

    problem->ramp = quiet_ramp(size.size[0]);
    problem->interval = 2 * diameter / problem->velocity;
    problem->patience = problem->ramp + 60 * problem->interval;
}

static double pressure_in(const tufa_field *pressure, int32_t x, int32_t y)
{
    double value;
    const tufa_dense cell = tufa_dense_make(
        &value, &(tufa_dense_format){.box = {{x, y, 0}, {x + 1, y + 1, 1}}, .type = TUFA_F64});
    check(tufa_grid_context(tufa_field_grid(pressure)), tufa_field_export(pressure, 0, &cell, NAN));
    return value;
}

/* From the middle of a row outward, to the first two fluid cells, and back along their line to the wall. */
static double pressure_on_wall(const tufa_field *pressure, int32_t x, int32_t y, int outward)
{
    while (isnan(pressure_in(pressure, x, y)))
        x += outward;
    return 1.5 * pressure_in(pressure, x, y) - 0.5 * pressure_in(pressure, x + outward, y);
}

/* Between the cylinder's front and back, at the height of its centre. */
static double pressure_difference(const tufa_field *pressure, double diameter)
{
    const double middle = centre * diameter - 0.5, upper_share = middle - floor(middle);
    const int32_t cell = (int32_t)middle;
    double rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] =
            pressure_on_wall(pressure, cell, cell + i, -1) - pressure_on_wall(pressure, cell, cell + i, 1);
    return rows[0] + upper_share * (rows[1] - rows[0]);
}

json_t *measure_cylinder(const flow_problem *problem, tufa_flow *flow, const tufa_field *pressure)
{
    double force[3];
    check(tufa_grid_context(tufa_flow_grid(flow)), tufa_flow_force(flow, CYLINDER_BOUNDARY, force));
    const double diameter = problem->length, dynamic = problem->velocity * problem->velocity * diameter / 2;
    /* The benchmark's viscosity is 1e-3, its diameter 0.1 and its density 1. */
    const double velocity_unit = (1e-3 / problem->options.viscosity) / (0.1 / diameter);
    const double difference = pressure_difference(pressure, diameter) * velocity_unit * velocity_unit;
    return json_pack("{s:o, s:o, s:o}", "drag_coefficient", number_to_json(force[0] / dynamic),
                     "lift_coefficient", number_to_json(force[1] / dynamic), "pressure_difference",
                     number_to_json(difference));
}
