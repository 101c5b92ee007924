/* Inverts the coarsest level on the host. Elimination keeps it a graph with leaks, so every pivot is a sum of
 * positive terms: nothing cancels, and a singular part shows as a pivot of exactly 0. */
#include <string.h>

#include "solve/multigrid.h"

typedef struct {
    int size;
    double weights[TF_COARSEST_NODES][TF_COARSEST_NODES], leaks[TF_COARSEST_NODES], pivots[TF_COARSEST_NODES];
    double inverse[TF_COARSEST_NODES * TF_COARSEST_NODES];
    uint32_t rows[TF_GHOSTS + TF_COARSEST_NODES + 1], links[TF_COARSEST_NODES * TF_COARSEST_NODES];
    float edge_weights[TF_COARSEST_NODES * TF_COARSEST_NODES];
    float sinks[TF_GHOSTS + TF_COARSEST_NODES], masses[TF_GHOSTS + TF_COARSEST_NODES];
} dense_level;

/* Points *array, unless it is NULL, at a copy of its 32-bit items. */
static tufa_status fetch(tufa_context *context, void *array, void *copy, size_t count)
{
    void **address = array;
    if (!*address)
        return TUFA_OK;
    TF_TRY(tufa_memory_copy(context, copy, *address, count * sizeof(uint32_t)));
    *address = copy;
    return TUFA_OK;
}

static tufa_status load(tufa_context *context, tf_level level, dense_level *dense)
{
    TF_TRY(fetch(context, &level.rows, dense->rows, (size_t)level.end + 1));
    TF_TRY(fetch(context, &level.links, dense->links, dense->rows[level.end]));
    TF_TRY(fetch(context, &level.weights, dense->edge_weights, dense->rows[level.end]));
    TF_TRY(fetch(context, &level.sinks, dense->sinks, (size_t)level.end));
    TF_TRY(fetch(context, &level.masses, dense->masses, (size_t)level.end));
    dense->size = tf_level_size(&level);
    for (int i = 0; i < dense->size; i++) {
        dense->leaks[i] = tf_node_leak(&level, TF_GHOSTS + i);
        TF_FOR_EDGES (edge, &level, TF_GHOSTS + i) {
            const int j = tf_edge_target(&level, edge) - TF_GHOSTS;
            /* Both ends' sums of an edge count, since they round differently. */
            if (j < 0)
                dense->leaks[i] += tf_edge_weight(&level, edge);
            else
                dense->weights[TF_MIN(i, j)][TF_MAX(i, j)] += tf_edge_weight(&level, edge) / 2;
        }
    }
    return TUFA_OK;
}

/* Leaves in row i the share of node i that each later node takes over. */
static void eliminate(dense_level *dense)
{
    for (int i = 0; i < dense->size; i++) {
        double *row = dense->weights[i], pivot = dense->leaks[i];
        for (int j = i + 1; j < dense->size; j++)
            pivot += row[j];
        dense->pivots[i] = pivot;
        for (int j = i + 1; pivot > 0 && j < dense->size; j++) {
            row[j] /= pivot;
            dense->leaks[j] += row[j] * dense->leaks[i];
            for (int k = j + 1; k < dense->size; k++)
                dense->weights[j][k] += row[j] * row[k];
        }
    }
}

static void substitute(dense_level *dense)
{
    const int size = dense->size;
    for (int i = size - 1; i >= 0; i--) {
        for (int j = size - 1; j >= i; j--) {
            double sum = j == i && dense->pivots[i] > 0 ? 1 / dense->pivots[i] : 0;
            for (int k = i + 1; k < size; k++)
                sum += dense->weights[i][k] * dense->inverse[j * size + k];
            dense->inverse[i * size + j] = dense->inverse[j * size + i] = sum;
        }
    }
}

tufa_status tf_level_invert(tufa_context *context, const tf_level *level, double *inverse)
{
    dense_level *dense = nullptr;
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, 1, sizeof *dense, &dense));
    memset(dense, 0, sizeof *dense);
    tufa_status status = load(context, *level, dense);
    if (status == TUFA_OK) {
        eliminate(dense);
        substitute(dense);
        status = tufa_memory_copy(context, inverse, dense->inverse,
                                  (size_t)dense->size * (size_t)dense->size * sizeof *inverse);
    }
    tufa_memory_free(context, dense);
    return status;
}
