/* Flow through a volume: between pressure faces, from an inlet, or under a body force. */
#include <inttypes.h>
#include <math.h>

#include "../start.h"
#include "cases.h"
#include "pores.h"

/* The default driving aims below both, so that the fluid is nearly incompressible. */
constexpr double most_speed = 0.03;
constexpr double most_pressure_drop = 0.003;

static tufa_volume *load_pores(const flow_problem *problem)
{
    geometry_options geometry = problem->request->geometry;
    if (problem->start && !geometry.source && !geometry.size.dims)
        return mask_of_start(problem->start, problem->request->init);
    if (!geometry.source)
        geometry.source = tufa_geometry_name(TUFA_GEOMETRY_PACK);
    geometry.size = choose_size(problem, 3, (extents){2, {128, 128, 1}}, (extents){3, {64, 64, 64}});
    return load_mask(problem->host, &geometry);
}

static void check_volume(const flow_problem *problem)
{
    const flow_parameters *given = &problem->given;
    const tufa_volume *mask = problem->mask;
    if (mask->dims < 2 || problem->axis >= mask->dims)
        fail(EXIT_BAD_INPUT, "the volume is %dD, and can carry no flow along %s", mask->dims,
             axis_name(problem->axis));
    for (int axis = 1; axis < mask->dims; axis++)
        if (fabs(mask->voxel[axis] - mask->voxel[0]) > 1e-3 * mask->voxel[0])
            fail(EXIT_BAD_INPUT,
                 "the lattice's cells are cubes, but the voxel is %s; one size in --voxel takes it for "
                 "a cube",
                 describe_voxel(mask, &problem->request->geometry).text);
    if (given->force.count > 1 && given->force.count != mask->dims)
        fail(EXIT_BAD_INPUT, "the force has %d components, but the volume is %dD", given->force.count,
             mask->dims);
    if (!given->velocity && !given->reynolds)
        return;
    if (problem->request->periodic[problem->axis])
        fail(EXIT_BAD_INPUT, "velocity and reynolds set an inlet, which a periodic %s lacks: set force",
             axis_name(problem->axis));
    if (!isnan(given->pressure_drop))
        fail(EXIT_BAD_INPUT, "velocity and reynolds set an inlet, in place of pressure_drop: give only one");
}

static void drop_idle_pores(flow_problem *problem)
{
    const char *axis = axis_name(problem->axis);
    const int64_t before = count_active(problem->mask);
    problem->blocked = !keep_spanning_pores(problem->mask, problem->axis, problem->request->periodic);
    const int64_t dropped = before - count_active(problem->mask);
    if (problem->blocked)
        say("no path joins the two faces along %s, so nothing can flow through", axis);
    else if (dropped)
        say("left out: %" PRId64 " cells on no path between the two faces along %s", dropped, axis);
}

/* Momentum spreads across a pore faster in a thick fluid, and pressure along the sample faster in a thin one.
 */
static double balanced_viscosity(const pore_space *pores)
{
    return fmin(fmax(pores->mobility / (4 * pores->length), 1.0 / 30), 1.0 / 3);
}

static void open_faces(flow_problem *problem, tufa_flow_condition entry, tufa_flow_condition outlet)
{
    tufa_flow_boundary *boundaries = problem->boundaries;
    boundaries[DRIVING_BOUNDARY] = (tufa_flow_boundary){
        .place = face_of(problem->axis, false), .condition = entry, .pressure = problem->pressure_drop};
    boundaries[DRIVING_BOUNDARY].velocity[problem->axis] = problem->velocity;
    boundaries[OUTLET_BOUNDARY] =
        (tufa_flow_boundary){.place = face_of(problem->axis, true), .condition = outlet};
    problem->options.boundary_count = 2;
}

/* The Reynolds number is that of the mean speed in the pores, which is not the inlet's. */
static void feed_through_inlet(flow_problem *problem, const pore_space *pores)
{
    const flow_parameters *given = &problem->given;
    const double in_pores = pores->inlet / pores->mean, in_throat = 2 * pores->inlet / pores->narrowest;
    if (given->reynolds) {
        const double length = problem->length * in_pores;
        /* The drop grows with velocity * viscosity; winding pores resist some times more than a pipe does. */
        const double resistance = 8 * in_pores * pores->length / pores->mobility;
        const double gentle = sqrt(most_pressure_drop * given->reynolds / (resistance * length));
        choose_velocity_and_viscosity(problem, given->reynolds, fmin(most_speed / in_throat, gentle), length);
    } else {
        problem->velocity = given->velocity;
    }
    problem->expected_speed = problem->velocity * in_throat;
    problem->ramp = quiet_ramp(pores->length);
    open_faces(problem, TUFA_FLOW_INLET, TUFA_FLOW_PRESSURE);
}

static double choose_pressure_drop(const flow_problem *problem, const pore_space *pores)
{
    if (!isnan(problem->given.pressure_drop))
        return problem->given.pressure_drop;
    if (problem->given.force.count)
        return 0;
    if (isinf(pores->diameter)) {
        say("no wall would hold the fluid back, so nothing drives it");
        return 0;
    }
    return fmin(most_speed * problem->options.viscosity * pores->length / pores->most_mobility,
                most_pressure_drop);
}

/* Along a periodic axis, a force stands in for the pressure drop. */
static void push_by_pressure(flow_problem *problem, const pore_space *pores)
{
    const double drop = choose_pressure_drop(problem, pores);
    double *force = problem->options.force;
    const double gradient = drop / pores->length + hypot(hypot(force[0], force[1]), force[2]);
    problem->expected_speed = gradient ? gradient * pores->mobility / problem->options.viscosity : 0;
    if (problem->request->periodic[problem->axis]) {
        force[problem->axis] += drop / pores->length;
    } else {
        problem->pressure_drop = drop;
        open_faces(problem, TUFA_FLOW_PRESSURE, TUFA_FLOW_PRESSURE);
    }
}

static void drive(flow_problem *problem, const pore_space *pores)
{
    const flow_parameters *given = &problem->given;
    for (int i = 0; i < given->force.count; i++)
        problem->options.force[given->force.count == 1 ? problem->axis : i] = given->force.values[i];
    if (given->velocity || given->reynolds)
        feed_through_inlet(problem, pores);
    else
        push_by_pressure(problem, pores);
}

void lay_out_volume(flow_problem *problem)
{
    problem->mask = load_pores(problem);
    check_volume(problem);
    drop_idle_pores(problem);
    const pore_space pores = survey_pores(problem->mask, problem->axis, problem->request->periodic);
    problem->length = isfinite(pores.diameter) ? pores.diameter : pores.length;
    problem->options.viscosity =
        problem->given.viscosity ? problem->given.viscosity : balanced_viscosity(&pores);
    if (!problem->blocked)
        drive(problem, &pores);

    const int32_t *extent = problem->mask->array.box.hi;
    problem->interval = 2 * fmax(extent[0], fmax(extent[1], extent[2]));
    const double viscous_time = pores.mobility / problem->options.viscosity;
    if (!problem->blocked || problem->start)
        problem->patience = problem->ramp + 200 * problem->interval + 12 * viscous_time;
}
