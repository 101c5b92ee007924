/* The steps of making a coarser level. */
#include <tufa/topology.h>

#include "solve/level.h"
#include "solve/union_find.h"

enum {
    BATCH = 24,  /* the neighbours that an aggregate gathers at a time */
    DROPPED = 0, /* the parent of a node that smoothing alone solves */
};

typedef struct {
    tf_level fine, coarse;
    const uint32_t *cells;
    uint32_t *coarse_cells;
    uint32_t halved, parity_bits; /* the lowest bit of each axis that is halved, and of each axis */
    int bits;
    bool by_pairs; /* merges without regard to cells */

    float *strongest; /* each node's heaviest edge; NULL if weights follow from the axis */
    int32_t *links;   /* the sets, and then each node's parent */
    int64_t *counts;
    uint32_t *cursors;
    int32_t *red_children;
} coarsen_args;

/* An edge is weak for a node if it is this much lighter than the node's heaviest. */
#define WEAK 0.05F
/* A node is dropped if its leaks and fixed neighbours outweigh its other edges by this much. */
#define DOMINANT 5

TF_INLINE bool is_dropped(const tf_level *level, int64_t node)
{
    double inner = 0, outer = tf_node_sink(level, node);
    TF_FOR_EDGES (edge, level, node)
        *(tf_edge_target(level, edge) < TF_GHOSTS ? &outer : &inner) += tf_edge_weight(level, edge);
    return outer >= DOMINANT * inner;
}

TF_ELEMENT(start_set, coarsen_args)
{
    const tf_level *fine = &args->fine;
    const int64_t node = TF_GHOSTS + i;
    args->links[node] = is_dropped(fine, node) ? DROPPED : (int32_t)node;
    if (!args->strongest)
        return;
    float strongest = 0;
    TF_FOR_EDGES (edge, fine, node)
        if (tf_edge_target(fine, edge) >= TF_GHOSTS)
            strongest = TF_MAX(strongest, fine->weights[edge]);
    args->strongest[node] = strongest;
}

/* Within a coarse cell, nodes merge along edges that are strong for both. A node with none of those follows
 * its heaviest one alone, so that a poor conductor never ties two good ones together. */
TF_ELEMENT(merge_sets, coarsen_args)
{
    const tf_level *fine = &args->fine;
    const int32_t node = (int32_t)(TF_GHOSTS + i);
    if (tf_atomic_load(&args->links[node]) == DROPPED)
        return;
    int32_t best = TF_NO_NODE;
    float best_weight = 0;
    bool merged = false;
    TF_FOR_EDGES (edge, fine, node) {
        const int32_t other = tf_edge_target(fine, edge);
        if (other < TF_GHOSTS || (!args->strongest && other > node) ||
            (args->cells[other] ^ args->cells[node]) & ~args->halved ||
            tf_atomic_load(&args->links[other]) == DROPPED)
            continue;
        const float weight = args->strongest ? fine->weights[edge] : 0;
        if (!args->strongest || weight >= WEAK * TF_MAX(args->strongest[node], args->strongest[other])) {
            merged = true;
            tf_unite(args->links, node, other);
        } else if (weight > best_weight && weight >= WEAK * args->strongest[node]) {
            best = other;
            best_weight = weight;
        }
    }
    if (!merged && best != TF_NO_NODE)
        tf_unite(args->links, node, best);
}

TF_INLINE uint32_t scramble(uint32_t value)
{
    value = (value ^ value >> 16) * 0x9e3779b1U;
    return (value ^ value >> 15) * 0x85ebca77U;
}

/* Each node merges with one neighbour, which leaves sets of about three. The weights are jittered, since
 * equal ones would all point the same way. */
TF_ELEMENT(pair_sets, coarsen_args)
{
    const tf_level *fine = &args->fine;
    const int32_t node = (int32_t)(TF_GHOSTS + i);
    int32_t best = node;
    double best_weight = 0;
    TF_FOR_EDGES (edge, fine, node) {
        const int32_t other = tf_edge_target(fine, edge);
        const double jitter = 1 + scramble(scramble((uint32_t)node) ^ scramble((uint32_t)other)) / 0x1p32;
        if (tf_edge_weight(fine, edge) * jitter > best_weight &&
            tf_atomic_load(&args->links[other]) != DROPPED) {
            best = other;
            best_weight = tf_edge_weight(fine, edge) * jitter;
        }
    }
    if (tf_atomic_load(&args->links[node]) != DROPPED)
        tf_unite(args->links, node, best);
}

TF_INLINE uint32_t coarse_cell_of(const coarsen_args *args, int64_t node)
{
    const uint32_t moved = args->halved * (uint32_t)((1ULL << args->bits) - 1), cell = args->cells[node];
    return (cell & ~moved) | (cell & moved & ~args->halved) >> 1;
}

TF_INLINE bool has_black_parent(const coarsen_args *args, int64_t node)
{
    if (args->by_pairs)
        return scramble((uint32_t)node) >> 31;
#ifdef __CUDACC__
    return tufa_popcount(coarse_cell_of(args, node) & args->parity_bits) % 2;
#else
    /* GCC 16.2 crashes on the form above in a cloned function. */
    return __builtin_parity(coarse_cell_of(args, node) & args->parity_bits);
#endif
}

/* Counts the roots among 32 nodes. */
TF_ELEMENT(count_roots, coarsen_args)
{
    int64_t counts = 0;
    for (int64_t node = TF_GHOSTS + 32 * i, end = TF_MIN(node + 32, args->fine.end); node < end; node++)
        if (tf_flatten(args->links, (int32_t)node) == node)
            counts += has_black_parent(args, node) ? tf_pack_counts(0, 1) : tf_pack_counts(1, 0);
    args->counts[i] = counts;
}

/* A root's link becomes minus its parent. */
TF_ELEMENT(number_roots, coarsen_args)
{
    int32_t next[2] = {TF_GHOSTS + (int32_t)tf_unpack_count(args->counts[i], false),
                       args->coarse.black + (int32_t)tf_unpack_count(args->counts[i], true)};
    for (int64_t node = TF_GHOSTS + 32 * i, end = TF_MIN(node + 32, args->fine.end); node < end; node++) {
        if (args->links[node] != node)
            continue;
        const int32_t parent = next[has_black_parent(args, node)]++;
        args->links[node] = -parent;
        args->coarse_cells[parent] = coarse_cell_of(args, node);
    }
}

TF_INLINE int32_t parent_of(const coarsen_args *args, int32_t node)
{
    const int32_t link = args->links[node];
    return link < 0 ? -link : link;
}

/* Now every link is a parent, and a root's is negated. */
TF_ELEMENT(count_children, coarsen_args)
{
    const int32_t node = (int32_t)(TF_GHOSTS + i), link = args->links[node];
    if (link > 0)
        args->links[node] = -args->links[link];
    const int32_t parent = parent_of(args, node);
    if (node < tf_level_restricted(&args->fine))
        args->fine.parents[node] = parent;
    if (parent != DROPPED)
        tf_atomic_increment(&args->cursors[parent]);
}

TF_ELEMENT(widen_count, coarsen_args)
{
    args->counts[i] = TF_GHOSTS + i < args->coarse.end ? args->cursors[TF_GHOSTS + i] : 0;
}

TF_ELEMENT(start_children, coarsen_args)
{
    args->coarse.child_rows[TF_GHOSTS + i] = args->cursors[TF_GHOSTS + i] = (uint32_t)args->counts[i];
}

TF_ELEMENT(list_child, coarsen_args)
{
    const int32_t node = (int32_t)(TF_GHOSTS + i), parent = parent_of(args, node);
    if (parent != DROPPED)
        args->coarse.children[tf_atomic_increment(&args->cursors[parent])] = node;
}

/* Children were listed in any order, on which sums must not depend. */
TF_INLINE void sort_children(int32_t *children, uint32_t count)
{
    for (uint32_t gap = count / 8 + 1; gap > 0; gap = gap == 2 ? 1 : gap / 3) {
        for (uint32_t next = gap; next < count; next++) {
            const int32_t child = children[next];
            uint32_t place = next;
            for (; place >= gap && children[place - gap] > child; place -= gap)
                children[place] = children[place - gap];
            children[place] = child;
        }
    }
}

typedef struct {
    int count;
    int32_t nodes[BATCH];
    double weights[BATCH];
    double sink, mass;
} neighbor_batch;

/* Adds an edge to a batch that keeps the lowest nodes, in order. */
TF_INLINE void add_neighbor(neighbor_batch *batch, int32_t node, double weight)
{
    int place = 0;
    for (int k = 0; k < batch->count; k++)
        place += batch->nodes[k] < node;
    if (place < batch->count && batch->nodes[place] == node) {
        batch->weights[place] += weight;
        return;
    }
    if (place == BATCH)
        return;
    batch->count += batch->count < BATCH;
    for (int k = batch->count - 1; k > place; k--) {
        batch->nodes[k] = batch->nodes[k - 1];
        batch->weights[k] = batch->weights[k - 1];
    }
    batch->nodes[place] = node;
    batch->weights[place] = weight;
}

/* Gathers an aggregate's neighbours above `after`. Edges to ghosts and dropped nodes become its sink. */
TF_INLINE void gather_neighbors(const coarsen_args *args, int32_t parent, int32_t after,
                                neighbor_batch *batch)
{
    const tf_level *fine = &args->fine, *coarse = &args->coarse;
    batch->count = 0;
    batch->sink = batch->mass = 0;
    for (uint32_t child = coarse->child_rows[parent]; child < coarse->child_rows[parent + 1]; child++) {
        const int32_t node = coarse->children[child];
        batch->sink += tf_node_sink(fine, node);
        batch->mass += tf_node_mass(fine, node);
        TF_FOR_EDGES (edge, fine, node) {
            const int32_t other = parent_of(args, tf_edge_target(fine, edge));
            if (other == DROPPED)
                batch->sink += tf_edge_weight(fine, edge);
            else if (other > after && other != parent)
                add_neighbor(batch, other, tf_edge_weight(fine, edge));
        }
    }
}

/* Counts an aggregate's edges, and writes them too once they have their place. */
TF_ELEMENT(join_aggregate, coarsen_args)
{
    const tf_level *coarse = &args->coarse;
    const int32_t parent = (int32_t)(TF_GHOSTS + i);
    const bool writes = coarse->links;
    int64_t edge = writes ? args->counts[i] : 0;
    if (writes)
        coarse->rows[parent] = (uint32_t)edge;
    else if (parent < coarse->end)
        sort_children(coarse->children + coarse->child_rows[parent],
                      coarse->child_rows[parent + 1] - coarse->child_rows[parent]);

    neighbor_batch batch;
    for (int32_t after = DROPPED; parent < coarse->end; after = batch.nodes[BATCH - 1]) {
        gather_neighbors(args, parent, after, &batch);
        coarse->sinks[parent] = (float)batch.sink;
        coarse->masses[parent] = (float)batch.mass;
        for (int k = 0; writes && k < batch.count; k++) {
            coarse->links[edge + k] = (uint32_t)batch.nodes[k] << 2;
            coarse->weights[edge + k] = (float)batch.weights[k];
        }
        edge += batch.count;
        if (batch.count < BATCH)
            break;
    }
    if (!writes)
        args->counts[i] = edge;
}

/* Counts an aggregate's red children, which come first, and copies them too once they have their place. */
TF_ELEMENT(keep_red_children, coarsen_args)
{
    const tf_level *coarse = &args->coarse;
    const int64_t parent = TF_GHOSTS + i;
    const uint32_t first = coarse->child_rows[parent],
                   end = parent < coarse->end ? coarse->child_rows[parent + 1] : first;
    uint32_t count = 0;
    for (; first + count < end && coarse->children[first + count] < args->fine.black; count++)
        if (args->red_children)
            args->red_children[args->counts[i] + count] = coarse->children[first + count];
    if (!args->red_children)
        args->counts[i] = count;
}
