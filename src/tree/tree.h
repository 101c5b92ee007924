/* An octree's insides. */
#ifndef TF_TREE_H
#define TF_TREE_H

#include <tufa/tree.h>

#include "particles/particles.h"

TUFA_BEGIN_DECLS

enum {
    TF_NO_NODE = -1,
    TF_MAX_NODES = 1 << 29, /* so that a run of siblings packs into 32 bits */
};

/* A particle in the sorted order. Axes that the set lacks hold 0. */
typedef struct __attribute__((aligned(32))) {
    double at[3], mass;
} tf_body;

typedef struct {
    int32_t start, count, first_child, child_count;
    int32_t parent, octant;
    int32_t
        next; /* where a depth-first walk goes when it is done with the node: a sibling, or an ancestor's */
} tf_links;

struct tufa_tree {
    tufa_particles *particles;
    int64_t layout, count; /* of the particles, when it was built */
    int leaf_size, levels;
    int64_t node_count, level_starts[TUFA_MAX_TREE_LEVELS + 1];

    int32_t *order; /* the slot of each body */
    tf_body *bodies;
    tf_links *links;
    tufa_tree_node *nodes;

    tufa_tree_node root; /* on the host */
    int32_t twins[2];    /* the slots of two particles that coincide; equal if none do */
};

/* Some nodes of a pass that goes up the tree: first all leaves, and then the other nodes of each level. */
typedef struct {
    int64_t first, count;
    bool leaves;
} tf_tier;

/* Tiers 0 to levels - 1 cover the tree. */
TUFA_INLINE tf_tier tf_tree_tier(const tufa_tree *tree, int index)
{
    const int64_t *starts = tree->level_starts + tree->levels - 1 - index;
    const tf_tier leaves = {0, tree->node_count, true}, level = {starts[0], starts[1] - starts[0], false};
    return index ? level : leaves;
}

/* Sorts the particles and splits them into nodes: fills in `order`, `links` and the counts, and leaves each
 * body's key in `keys`. Bodies that coincide have keys that differ by 1 at most. */
tufa_status tf_tree_split(tufa_tree *tree, uint64_t *keys);

/* Refuses a tree whose particles have been added to, removed or sorted since it was built. */
tufa_status tf_tree_check_current(const tufa_tree *tree);

TUFA_END_DECLS

#endif
