/* The steps of a multigrid cycle. */
#include "solve/level.h"

typedef struct {
    tf_level level;
    int32_t first;
    const float *red, *black; /* where each colour's values are read */
    float *to;
} relax_args;

TF_ELEMENT(relax_node, relax_args)
{
    const tf_level *level = &args->level;
    const int64_t node = args->first + i;
    double sum = level->b[node], diagonal = tf_node_leak(level, node);
    TF_FOR_EDGES (edge, level, node) {
        const int32_t other = tf_edge_target(level, edge);
        const double weight = tf_edge_weight(level, edge);
        sum += weight * (other < level->black ? args->red : args->black)[other];
        diagonal += weight;
    }
    args->to[node] = diagonal > 0 ? (float)(sum / diagonal) : 0;
}

typedef struct {
    tf_level fine, coarse;
    float boost;
} transfer_level_args;

TF_INLINE double residual_at(const tf_level *level, int64_t node)
{
    const double own = level->y[node];
    double residual = level->b[node] - tf_node_leak(level, node) * own;
    TF_FOR_EDGES (edge, level, node)
        residual += tf_edge_weight(level, edge) * (level->y[tf_edge_target(level, edge)] - own);
    return residual;
}

/* Where z is free, it takes the residuals first, so that no element walks the edges of a whole aggregate. */
TF_ELEMENT(store_residual, transfer_level_args)
{
    args->fine.z[TF_GHOSTS + i] = (float)residual_at(&args->fine, TF_GHOSTS + i);
}

TF_ELEMENT(restrict_residual, transfer_level_args)
{
    const tf_level *fine = &args->fine, *coarse = &args->coarse;
    const int64_t parent = TF_GHOSTS + i;
    double sum = 0;
    for (uint32_t child = coarse->child_rows[parent]; child < coarse->child_rows[parent + 1]; child++)
        sum +=
            fine->bipartite ? residual_at(fine, coarse->children[child]) : fine->z[coarse->children[child]];
    coarse->b[parent] = (float)sum;
    coarse->z[parent] = 0;
}

TF_ELEMENT(add_correction, transfer_level_args)
{
    args->fine.y[TF_GHOSTS + i] += args->boost * args->coarse.z[args->fine.parents[TF_GHOSTS + i]];
}

typedef struct {
    tf_level level;
    const double *inverse;
} invert_args;

TF_ELEMENT(apply_inverse, invert_args)
{
    const int size = tf_level_size(&args->level);
    double sum = 0;
    for (int64_t j = 0; j < size; j++)
        sum += args->inverse[j * size + i] * args->level.b[TF_GHOSTS + j];
    args->level.z[TF_GHOSTS + i] = (float)sum;
}
