/* Copies the particles into the sorted order, and sums each node up. */
#include <math.h>

#include "core/element.h"
#include "tree/tree.h"

typedef struct {
    tf_column positions, masses;
    int64_t count;
    int leaf_size;
    const uint64_t *keys;
    const int32_t *order, *places;
    const tf_links *links;
    tf_tier tier;

    tf_body *bodies;
    tufa_tree_node *nodes;
    int64_t *twins; /* two slots, in its halves */
    int32_t *sorted_places;
} tree_args;

/* A negative mass spoils the root's weight, as one that is not finite does. */
TF_ELEMENT(gather_body, tree_args)
{
    const int32_t slot = args->order[i];
    const double mass = tf_column_get(&args->masses, 0, slot);
    tf_body body = {{0, 0, 0}, mass >= 0 ? mass : NAN};
    for (int axis = 0; axis < 3; axis++)
        body.at[axis] = tf_column_get(&args->positions, axis, slot);
    args->bodies[i] = body;

    const int64_t end = TF_MIN(i + 1 + args->leaf_size, args->count);
    for (int64_t j = i + 1; j < end && args->keys[j] - args->keys[i] <= 1; j++) {
        bool coincide = true;
        for (int axis = 0; axis < 3; axis++)
            coincide &= body.at[axis] == tf_column_get(&args->positions, axis, args->order[j]);
        if (coincide) {
            tf_atomic_max(args->twins, (int64_t)slot << 32 | args->order[j]);
            return;
        }
    }
}

/* A leaf's parts are its particles, and another node's are its children. */
TF_INLINE tufa_tree_node part_of(const tree_args *args, const tf_links *links, int index)
{
    if (links->child_count)
        return args->nodes[links->first_child + index];
    const tf_body body = args->bodies[links->start + index];
    const double x = body.at[0], y = body.at[1], z = body.at[2];
    const tufa_tree_node point = {0, 1, 0, 0, {x, y, z}, {x, y, z}, body.mass, {x, y, z}, 0};
    return point;
}

/* Offsets from the first part keep the centre precise far from the origin. */
TF_INLINE void weigh_node(const tree_args *args, const tf_links *links, int parts, tufa_tree_node *node)
{
    double moment[3] = {0, 0, 0};
    for (int index = 1; index < parts; index++) {
        const tufa_tree_node part = part_of(args, links, index);
        node->weight += part.weight;
        for (int axis = 0; axis < 3; axis++) {
            node->lo[axis] = TF_MIN(node->lo[axis], part.lo[axis]);
            node->hi[axis] = TF_MAX(node->hi[axis], part.hi[axis]);
            moment[axis] += part.weight * (part.center[axis] - node->center[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        node->center[axis] = node->weight > 0 ? node->center[axis] + moment[axis] / node->weight
                                              : (node->lo[axis] + node->hi[axis]) / 2;
}

/* Each part is bounded by its own sphere and by its box, and the tighter bound counts. */
TF_INLINE double radius_of(const tree_args *args, const tf_links *links, int parts, const double center[3])
{
    double greatest = 0;
    for (int index = 0; index < parts; index++) {
        const tufa_tree_node part = part_of(args, links, index);
        double to_center = 0, to_corner = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double offset = part.center[axis] - center[axis];
            const double across = TF_MAX(part.hi[axis] - center[axis], center[axis] - part.lo[axis]);
            to_center += offset * offset;
            to_corner += across * across;
        }
        const double to_sphere = links->child_count ? sqrt(to_center) + part.radius : INFINITY;
        greatest = fmax(greatest, TF_MIN(to_sphere * to_sphere, to_corner));
    }
    return sqrt(greatest);
}

TF_ELEMENT(sum_up_node, tree_args)
{
    const tf_links links = args->links[args->tier.first + i];
    if ((links.child_count == 0) != args->tier.leaves)
        return;
    const int parts = links.child_count ? links.child_count : links.count;
    tufa_tree_node node = part_of(args, &links, 0);
    node.start = links.start;
    node.count = links.count;
    node.first_child = links.first_child;
    node.child_count = links.child_count;
    weigh_node(args, &links, parts, &node);
    node.radius = radius_of(args, &links, parts, node.center);
    args->nodes[args->tier.first + i] = node;
}

TF_ELEMENT(place_body, tree_args)
{
    args->sorted_places[i] = args->places[args->order[i]];
}
