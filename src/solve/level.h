/* One level of the multigrid hierarchy: a weighted graph, whose operator at a node is
 *
 *   sum over its edges of weight * (u - u at the other end) + (sink + shift * mass) * u.
 *
 * The first nodes are ghosts, which hold the fixed values and have no rows. The rest are sorted red before
 * black, by the parity of their cells. Edges join different colours, but for odd periods and split cells. */
#ifndef TF_LEVEL_H
#define TF_LEVEL_H

#include <tufa/kernel/engine.h>

#include "core/element.h"

enum {
    TF_NO_NODE = -1,
    /* A ghost's number is its boundary's code, plus this if the value holds half a cell away. */
    TF_WALL_GHOSTS = TUFA_CODE_COUNT_,
    TF_GHOSTS = 2 * TF_WALL_GHOSTS + 16, /* a whole number of cache lines */
};

typedef struct {
    int32_t black, end; /* the first black node, and one past the last */
    bool bipartite;
    uint32_t *rows;         /* each node's first edge */
    uint32_t *links;        /* 4 * the node at the other end + the axis */
    float *weights;         /* NULL if they follow from the axis */
    double axis_weights[3]; /* otherwise a typical one */
    float *sinks, *masses;  /* NULL: 0 and 1 */
    double shift;

    /* Between levels. In a bipartite one, smoothing leaves no residual on black nodes and never reads their
     * old values, so only red ones take part. A node that needs no correction has ghost 0 as its parent. */
    int32_t *parents;     /* in the next coarser level */
    uint32_t *child_rows; /* each node's first child */
    int32_t *children;    /* in the next finer level */

    /* A cycle makes z from b. Between its two smoothings the values are in y, which is z if it is bipartite.
     */
    float *b, *z, *y;
} tf_level;

#define TF_FOR_EDGES(edge, level, node) \
    for (uint32_t edge = (level)->rows[node], last_ = (level)->rows[(node) + 1]; (edge) < last_; (edge)++)

TUFA_INLINE int32_t tf_level_size(const tf_level *level)
{
    return level->end - TF_GHOSTS;
}

/* One past the last node that has a parent. */
TUFA_INLINE int32_t tf_level_restricted(const tf_level *level)
{
    return level->bipartite ? level->black : level->end;
}

TUFA_INLINE int32_t tf_edge_target(const tf_level *level, uint32_t edge)
{
    return (int32_t)(level->links[edge] >> 2);
}

TUFA_INLINE double tf_edge_weight(const tf_level *level, uint32_t edge)
{
    if (level->weights)
        return level->weights[edge];
    const uint32_t link = level->links[edge];
    const double weight = level->axis_weights[link & 3];
    return (link >> 2) - TF_WALL_GHOSTS < TF_WALL_GHOSTS ? 2 * weight : weight;
}

TUFA_INLINE double tf_node_sink(const tf_level *level, int64_t node)
{
    return level->sinks ? level->sinks[node] : 0;
}

TUFA_INLINE double tf_node_mass(const tf_level *level, int64_t node)
{
    return level->masses ? level->masses[node] : 1;
}

/* The part of the diagonal that no edge accounts for. */
TUFA_INLINE double tf_node_leak(const tf_level *level, int64_t node)
{
    return tf_node_sink(level, node) + level->shift * tf_node_mass(level, node);
}

/* A node's cell on its level, modulo a power of two. Only neighbours' cells are ever compared. */
TUFA_INLINE int tf_cell_bits(int dims)
{
    return dims == 1 ? 31 : 32 / dims;
}

/* Two counts in one, so that one scan numbers both colours. */
TUFA_INLINE int64_t tf_pack_counts(int64_t red, int64_t black)
{
    return red | black << 32;
}

TUFA_INLINE uint32_t tf_unpack_count(int64_t counts, bool black)
{
    return (uint32_t)((uint64_t)counts >> (black ? 32 : 0));
}

#endif
