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

TF_ELEMENT(restrict_residual, transfer_level_args)
{
    const tf_level *fine = &args->fine, *coarse = &args->coarse;
    const int64_t parent = TF_GHOSTS + i;
    double sum = 0;
    for (uint32_t child = coarse->child_rows[parent]; child < coarse->child_rows[parent + 1]; child++) {
        const int32_t node = coarse->children[child];
        const double own = fine->y[node];
        sum += fine->b[node] - tf_node_leak(fine, node) * own;
        TF_FOR_EDGES (edge, fine, node)
            sum += tf_edge_weight(fine, edge) * (fine->y[tf_edge_target(fine, edge)] - own);
    }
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
