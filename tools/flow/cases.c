/* What the cases share. */
#include "cases.h"

#include <math.h>

/* Past a relaxation time of 1, the lattice's own error grows. */
constexpr double most_viscosity = 1.0 / 6;

extents choose_size(const flow_problem *problem, int dims, extents flat, extents solid)
{
    if (problem->request->geometry.size.dims)
        return problem->request->geometry.size;
    if (problem->start) {
        const int32_t *hi = problem->start->array.box.hi;
        return (extents){problem->start->dims, {hi[0], hi[1], hi[2]}};
    }
    return (problem->given.lattice ? problem->given.lattice->dims : dims) == 2 ? flat : solid;
}

void choose_velocity_and_viscosity(flow_problem *problem, double reynolds, double velocity, double length)
{
    const flow_parameters *given = &problem->given;
    if (given->reynolds)
        reynolds = given->reynolds;
    if (given->velocity)
        velocity = given->velocity;
    else if (given->viscosity && given->reynolds)
        velocity = reynolds * given->viscosity / length;
    else if (!given->viscosity)
        velocity = fmin(velocity, reynolds * most_viscosity / length);
    problem->velocity = velocity;
    problem->options.viscosity = given->viscosity ? given->viscosity : velocity * length / reynolds;
}

/* The lowest note of a pipe that is open at one end has a wavelength of four lengths. A half cosine excites
 * it least if it lasts one and a half periods, and friction lengthens those a little. */
double quiet_ramp(double length)
{
    return 1.6 * 4 * length / SOUND_SPEED;
}

tufa_place face_of(int axis, bool high)
{
    return TUFA_AT_X_LOW + 2 * axis + high;
}
