/* D3Q19 with two relaxation times and half-way bounce-back, as in a textbook. It shares nothing with the
 * library, not even the order of the directions. */
#include "check_flow.h"

#include <math.h>

#include "check.h"
#include "noise.h"
#include "patch.h"

/* A cell holds its moments, and then its populations after the collision. */
enum {
    PRESSURE,
    VELOCITY,
    POPULATIONS = VELOCITY + 3,
    DIRECTIONS = 19,
};

/* The list reads backwards as the opposite directions. */
static const int directions[DIRECTIONS][3] = {
    {0, -1, -1}, {-1, 0, -1}, {0, 0, -1}, {1, 0, -1}, {0, 1, -1}, {-1, -1, 0}, {0, -1, 0},
    {1, -1, 0},  {-1, 0, 0},  {0, 0, 0},  {1, 0, 0},  {-1, 1, 0}, {0, 1, 0},   {1, 1, 0},
    {0, -1, 1},  {-1, 0, 1},  {0, 0, 1},  {1, 0, 1},  {0, 1, 1},
};

constexpr double magic = 3.0 / 16;

static int opposite(int i)
{
    return DIRECTIONS - 1 - i;
}

/* He and Luo's, for incompressible flow. */
static double equilibrium(const double *moments, int i)
{
    static const double weights[] = {1.0 / 3, 1.0 / 18, 1.0 / 36};
    const int *c = directions[i];
    const double *u = &moments[VELOCITY];
    const double along = c[0] * u[0] + c[1] * u[1] + c[2] * u[2];
    const double squared = u[0] * u[0] + u[1] * u[1] + u[2] * u[2];
    return weights[c[0] * c[0] + c[1] * c[1] + c[2] * c[2]] *
           (1 + 3 * moments[PRESSURE] + 3 * along + 4.5 * along * along - 1.5 * squared);
}

static void find_moments(const double *populations, double *moments)
{
    double density = 0, momentum[3] = {};
    for (int i = 0; i < DIRECTIONS; i++) {
        density += populations[i];
        for (int axis = 0; axis < 3; axis++)
            momentum[axis] += directions[i][axis] * populations[i];
    }
    moments[PRESSURE] = (density - 1) / 3;
    for (int axis = 0; axis < 3; axis++)
        moments[VELOCITY + axis] = momentum[axis];
}

static void start(const void *data [[maybe_unused]], tufa_point cell, double *values)
{
    values[PRESSURE] = BENCH_PRESSURE_SCALE * bench_noise(cell.at[0], cell.at[1], cell.at[2], 0);
    for (int axis = 0; axis < 3; axis++)
        values[VELOCITY + axis] =
            BENCH_VELOCITY_SCALE * bench_noise(cell.at[0], cell.at[1], cell.at[2], axis);
    for (int i = 0; i < DIRECTIONS; i++)
        values[POPULATIONS + i] = equilibrium(values, i);
}

static void step(const void *data [[maybe_unused]], const tufa_dense_accessor *cell, double *values)
{
    double arrived[DIRECTIONS], excess[DIRECTIONS];
    for (int i = 0; i < DIRECTIONS; i++) {
        const int *c = directions[i];
        arrived[i] = tufa_dense_neighbor(double, cell, -c[0], -c[1], -c[2], POPULATIONS + i);
        if (isnan(arrived[i]))
            arrived[i] = tufa_dense_get(double, cell, POPULATIONS + opposite(i));
    }
    find_moments(arrived, values);
    for (int i = 0; i < DIRECTIONS; i++)
        excess[i] = arrived[i] - equilibrium(values, i);

    const double even_time = 3 * BENCH_VISCOSITY + 0.5, odd_time = magic / (even_time - 0.5) + 0.5;
    for (int i = 0; i < DIRECTIONS; i++) {
        const double even = (excess[i] + excess[opposite(i)]) / 2, odd = excess[i] - even;
        values[POPULATIONS + i] = arrived[i] - even / even_time - odd / odd_time;
    }
}

tufa_status bench_check_flow(const bench_scene *scene, const tufa_field *pressure, const tufa_field *velocity,
                             tufa_type type, int steps, bool *verified)
{
    /* In half precision only the stores round, and by half a unit in the last place of the flow's own size.
     */
    const double tolerance =
        type == TUFA_F16 ? 0x1p-11 * BENCH_VELOCITY_SCALE * sqrt(steps) : bench_rounding(type, steps);
    const bench_model model = {POPULATIONS + DIRECTIONS, start, step, .radius = 1};
    return bench_check_windows(scene, &model, &(bench_claim){{pressure, velocity}, steps, tolerance},
                               verified);
}
