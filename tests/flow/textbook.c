#include "flow/textbook.h"

#include <math.h>

typedef struct {
    const tufa_flow_options *options;
    int dims, count;
    double density, velocity[3];
    double equilibrium[TUFA_MAX_DIRECTIONS], source[TUFA_MAX_DIRECTIONS];
    double excess[TUFA_MAX_DIRECTIONS]; /* over the equilibrium, after half of the force has acted */
    double stress[3][3];                /* the excess's second moment */
} cell_state;

static const int *velocity_of(const cell_state *cell, int i)
{
    return cell->options->velocities->directions[i].velocity;
}

static double weight_of(const cell_state *cell, int i)
{
    return cell->options->velocities->directions[i].weight;
}

static double hermite2(const int *c, int a, int b)
{
    return c[a] * c[b] - (a == b) / 3.0;
}

/* He and Luo's equilibrium, and Guo's source. */
static void expand(cell_state *cell, int i)
{
    const int *c = velocity_of(cell, i);
    const double *u = cell->velocity, *force = cell->options->force;
    double equilibrium = cell->density, source = 0;
    for (int a = 0; a < cell->dims; a++) {
        equilibrium += 3 * c[a] * u[a];
        source += 3 * c[a] * force[a];
        for (int b = 0; b < cell->dims && !cell->options->creeping; b++) {
            equilibrium += 4.5 * hermite2(c, a, b) * u[a] * u[b];
            source += 9 * hermite2(c, a, b) * u[a] * force[b];
        }
    }
    cell->equilibrium[i] = weight_of(cell, i) * equilibrium;
    cell->source[i] = weight_of(cell, i) * source;
}

static cell_state analyse(const tufa_flow_options *options, const double *f)
{
    cell_state cell = {options, options->velocities->dims, .count = options->velocities->count};
    for (int i = 0; i < cell.count; i++) {
        cell.density += f[i];
        for (int a = 0; a < 3; a++)
            cell.velocity[a] += velocity_of(&cell, i)[a] * f[i] + weight_of(&cell, i) * options->force[a] / 2;
    }
    for (int i = 0; i < cell.count; i++) {
        expand(&cell, i);
        cell.excess[i] = f[i] + cell.source[i] / 2 - cell.equilibrium[i];
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                cell.stress[a][b] += velocity_of(&cell, i)[a] * velocity_of(&cell, i)[b] * cell.excess[i];
    }
    return cell;
}

/* The eddy viscosity is C^2 sqrt(2 S:S), where the strain rate S itself depends on the relaxation time. */
static double relaxation_time(const cell_state *cell)
{
    double square = 0;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            square += pow(cell->stress[a][b], 2);
    double time = 1;
    for (int round = 0; round < 100; round++) {
        const double strain = 1.5 / time * sqrt(2 * square);
        time = 0.5 + 3 * (cell->options->viscosity + pow(cell->options->smagorinsky, 2) * strain);
    }
    return time;
}

/* The equilibrium's moment of c_x^i c_y^j c_z^k, differentiated by the velocity along axes a and b (or -1).
 */
static double maxwell_moment(const double u[3], const int powers[3], int a, int b)
{
    double product = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double derivatives[3][3] = {
            {1, 0, 0}, {u[axis], 1, 0}, {u[axis] * u[axis] + 1.0 / 3, 2 * u[axis], 2}};
        product *= derivatives[powers[axis]][(axis == a) + (axis == b)];
    }
    return product;
}

/* Malaspinas's recursion gives each higher moment from the velocity and the shear stress alone. */
static double regularized_moment(const cell_state *cell, const int powers[3], double kept)
{
    const double *u = cell->velocity, rest[3] = {};
    const double trace = cell->stress[0][0] + cell->stress[1][1] + cell->stress[2][2];
    double moment =
        (cell->density - 1) * maxwell_moment(rest, powers, -1, -1) + maxwell_moment(u, powers, -1, -1);
    for (int a = 0; a < cell->dims; a++) {
        moment += cell->options->force[a] / 2 * maxwell_moment(u, powers, a, -1);
        for (int b = 0; b < cell->dims; b++)
            moment += kept * (cell->stress[a][b] - (a == b) * trace / cell->dims) / 2 *
                      maxwell_moment(u, powers, a, b);
    }
    return moment;
}

/* A set has a moment for each direction: with powers 0, 1 and 2 where that has 0, 1 and -1. Lagrange's
 * polynomials turn moments into populations. */
static double regularized_population(const cell_state *cell, int i, double kept)
{
    const double lagrange[3][3] = {{0, -0.5, 0.5}, {1, 0, -1}, {0, 0.5, 0.5}};
    double population = 0;
    for (int m = 0; m < cell->count; m++) {
        int powers[3];
        double share = 1;
        for (int axis = 0; axis < 3; axis++) {
            powers[axis] = (velocity_of(cell, m)[axis] + 3) % 3;
            share *= lagrange[velocity_of(cell, i)[axis] + 1][powers[axis]];
        }
        population += share * regularized_moment(cell, powers, kept);
    }
    return population;
}

/* The norm of the third moments c_a c_a c_b beyond what the velocity, the force and the stress account for.
 */
static double roughness(const cell_state *cell, const double *f)
{
    const double *u = cell->velocity;
    double square = 0;
    for (int a = 0; a < cell->dims; a++)
        for (int b = 0; b < cell->dims; b++) {
            double moment = cell->options->force[b] / 6 -
                            u[b] * (1.0 / 3 + u[a] * u[a] + cell->stress[a][a]) -
                            2 * u[a] * cell->stress[a][b];
            for (int i = 0; i < cell->count; i++)
                moment += velocity_of(cell, i)[a] * velocity_of(cell, i)[a] * velocity_of(cell, i)[b] * f[i];
            square += a == b ? 0 : moment * moment;
        }
    return sqrt(square);
}

static double relaxed_population(const cell_state *cell, int i, double even_time)
{
    const tufa_flow_options *options = cell->options;
    const double odd_time =
        options->collision == TUFA_TRT ? 0.5 + options->magic / (even_time - 0.5) : even_time;
    const double even = (cell->excess[i] + cell->excess[tufa_opposite(i)]) / 2, odd = cell->excess[i] - even;
    return cell->equilibrium[i] + (1 - 1 / even_time) * even + (1 - 1 / odd_time) * odd + cell->source[i] / 2;
}

void textbook_collide(const tufa_flow_options *options, double *populations)
{
    const cell_state cell = analyse(options, populations);
    const double time = relaxation_time(&cell), kept = 1 - 1 / (time + roughness(&cell, populations));
    for (int i = 0; i < cell.count; i++)
        populations[i] = options->collision == TUFA_REGULARIZED ? regularized_population(&cell, i, kept)
                                                                : relaxed_population(&cell, i, time);
}
