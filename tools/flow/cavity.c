/* The lid-driven cavity: the high-y wall slides along x. */
#include <math.h>

#include "cases.h"

void lay_out_cavity(flow_problem *problem)
{
    if (problem->request->periodic[1])
        fail(EXIT_BAD_INPUT,
             "the cavity's lid is the high-y face, so y cannot wrap; --case volume has no lid");
    const extents size = choose_size(problem, 2, (extents){2, {128, 128, 1}}, (extents){3, {48, 48, 48}});
    check(problem->host,
          tufa_volume_generate(problem->host, TUFA_GEOMETRY_FULL, size.dims, size.size, &problem->mask));

    problem->length = size.size[0];
    choose_velocity_and_viscosity(problem, 100, 0.1, problem->length);
    problem->expected_speed = problem->velocity;
    problem->boundaries[DRIVING_BOUNDARY] = (tufa_flow_boundary){
        .place = TUFA_AT_Y_HIGH, .condition = TUFA_FLOW_WALL, .velocity = {problem->velocity}};
    problem->options.boundary_count = 1;

    /* A square's slowest eddy decays at the rate 52 viscosity / edge^2, unless the lid turns it over first.
     */
    const double edge = fmax(size.size[0], size.size[1]);
    problem->interval = fmin(edge / problem->velocity, edge * edge / (52 * problem->options.viscosity));
    problem->patience = 200 * problem->interval;
}
