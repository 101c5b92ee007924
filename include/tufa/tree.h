/* A linear octree over a particle set, built by sorting. It keeps its own copy of the positions and masses
 * that the particles had when it was built. */
#ifndef TUFA_TREE_H
#define TUFA_TREE_H

#include <tufa/particles.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_LEAF_SIZE = 64,
    TUFA_MAX_TREE_LEVELS = 64,
    TUFA_MAX_MOMENT_ORDER = 4,
};

typedef struct tufa_tree tufa_tree;

/* Zero in any member selects its default. */
typedef struct {
    int leaf_size; /* the most particles in a leaf; by default 32 */
} tufa_tree_options;

/* Node 0 is the root, and nodes follow level by level. A node that is not a leaf has 2 to 8 children: chains
 * of single children are left out. Particles that coincide are shared out among leaves like any others. */
typedef struct {
    int32_t start, count;             /* its particles, in the tree's sorted order */
    int32_t first_child, child_count; /* consecutive nodes; a leaf has 0 */
    double lo[3], hi[3];              /* the bounding box of its particles */
    double weight;                    /* their mass */
    double center[3];                 /* their centre of mass; without any mass, the middle of the box */
    double radius;                    /* no particle is further from the centre */
} tufa_tree_node;

/* Builds a tree; `options` may be NULL. A position or mass that is not finite, or a negative mass, is an
 * error that names the particle. An empty set gives a tree without nodes. */
tufa_status tufa_tree_create(tufa_particles *particles, const tufa_tree_options *options, tufa_tree **tree);

void tufa_tree_destroy(tufa_tree *tree);

/* The numbers of nodes and of levels. */
int64_t tufa_tree_node_count(const tufa_tree *tree);
int tufa_tree_levels(const tufa_tree *tree);

/* Copies all nodes to a host array. */
tufa_status tufa_tree_read_nodes(const tufa_tree *tree, tufa_tree_node *nodes);

/* Copies the sorted order to a host array: each entry is a particle's place. */
tufa_status tufa_tree_read_order(const tufa_tree *tree, int32_t *places);

/* The number of moments up to an order, and where the one of x^a y^b z^c stands among them. */
TUFA_INLINE int tufa_moment_count(int order)
{
    return (order + 1) * (order + 2) * (order + 3) / 6;
}

TUFA_INLINE int tufa_moment_index(int a, int b, int c)
{
    return tufa_moment_count(a + b + c - 1) + (b + c) * (b + c + 1) / 2 + c;
}

/* Copies each node's tufa_moment_count(order) moments about its centre to a host array. With TUFA_MASS they
 * are the sums of m x^a y^b z^c, and with TUFA_DIPOLE those of the dipole . grad(x^a y^b z^c). */
tufa_status tufa_tree_read_moments(const tufa_tree *tree, tufa_attribute source, int order, double *moments);

TUFA_END_DECLS

#endif
