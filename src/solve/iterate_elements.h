/* The vector operations of conjugate gradients on the first level. Those that sum take a chunk of nodes. */
#include "solve/diffusion.h"

typedef struct {
    tf_level level;
    const double *sources;
    double *x;
    float *direction;
    double factor;
    double *sums[TF_MOST_SUMS];
} iterate_args;

/* Sets b to the residual times the factor, and z to 0. Sums the squares of the residual and of x, and x's
 * energy. */
TF_ELEMENT(find_residual, iterate_args)
{
    const tf_level *level = &args->level;
    double squares = 0, x_squares = 0, energy = 0;
    TF_FOR_CHUNK (item, i, tf_level_size(level)) {
        const int64_t node = TF_GHOSTS + item;
        const double own = args->x[node], leak = tf_node_leak(level, node) * own;
        double residual = (args->sources ? args->sources[node] : 0) - leak, node_energy = leak * own;
        TF_FOR_EDGES (edge, level, node) {
            const int32_t other = tf_edge_target(level, edge);
            const double rise = args->x[other] - own, flow = tf_edge_weight(level, edge) * rise;
            residual += flow;
            node_energy += flow * rise * (other < TF_GHOSTS ? 1 : 0.5);
        }
        level->b[node] = (float)(residual * args->factor);
        level->z[node] = 0;
        squares += residual * residual;
        x_squares += own * own;
        energy += node_energy;
    }
    args->sums[0][i] = squares;
    args->sums[1][i] = x_squares;
    args->sums[2][i] = energy;
}

/* Sums b z and z z. */
TF_ELEMENT(measure_correction, iterate_args)
{
    double product = 0, squares = 0;
    TF_FOR_CHUNK (item, i, tf_level_size(&args->level)) {
        const double z = args->level.z[TF_GHOSTS + item];
        product += z * args->level.b[TF_GHOSTS + item];
        squares += z * z;
    }
    args->sums[0][i] = product;
    args->sums[1][i] = squares;
}

TF_ELEMENT(turn_direction, iterate_args)
{
    float *direction = args->direction + TF_GHOSTS + i;
    *direction = args->level.z[TF_GHOSTS + i] + (args->factor != 0 ? (float)args->factor * *direction : 0);
}

/* Sums b times the direction, and the direction's energy. */
TF_ELEMENT(measure_direction, iterate_args)
{
    const tf_level *level = &args->level;
    double slope = 0, energy = 0;
    TF_FOR_CHUNK (item, i, tf_level_size(level)) {
        const int64_t node = TF_GHOSTS + item;
        const double own = args->direction[node];
        double node_energy = tf_node_leak(level, node) * own * own;
        TF_FOR_EDGES (edge, level, node) {
            const int32_t other = tf_edge_target(level, edge);
            const double rise = args->direction[other] - own;
            node_energy += tf_edge_weight(level, edge) * rise * rise * (other < TF_GHOSTS ? 1 : 0.5);
        }
        slope += own * level->b[node];
        energy += node_energy;
    }
    args->sums[0][i] = slope;
    args->sums[1][i] = energy;
}

TF_ELEMENT(advance_solution, iterate_args)
{
    args->x[TF_GHOSTS + i] += args->factor * args->direction[TF_GHOSTS + i];
}
