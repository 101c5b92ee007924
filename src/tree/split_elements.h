/* Gives particles their keys, and splits the nodes of one level by them. */
#include <math.h>
#include <string.h>

#include "core/element.h"
#include "core/morton.h"
#include "tree/tree.h"

enum {
    KEY_DIGITS = 21, /* of three bits each */
};

typedef struct {
    double lo[3], edge;
} cube;

TF_INLINE uint64_t key_in_cube(const tf_column *positions, int32_t slot, const cube *within, int digits)
{
    const double cells = (double)(1 << digits), scale = cells / within->edge;
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double cell = (tf_column_get(positions, axis, slot) - within->lo[axis]) * scale;
        key |= tf_spread_bits((uint32_t)tufa_value_clamp(cell, 0, cells - 1), 3) << axis;
    }
    return key;
}

typedef struct {
    tf_column positions;
    cube root;
    uint64_t *keys;
    int32_t *order;
    tf_links *links;

    int leaf_size;
    int32_t first, count; /* the level's nodes */
    bool is_too_deep;     /* its nodes are split by count, which bounds the levels that follow */

    /* For each octant of each node: where it starts, and whether it has a particle. The scan of the latter
     * numbers the children; then follow their total, and whether a node needs new keys. */
    int32_t *starts, *children;

    /* For new keys, which the particles of some nodes get. */
    int32_t *offsets; /* of each node's particles among those */
    int64_t *reaches; /* the bits of how far they lie from the node's first */
    int digits;
    uint64_t *new_keys;
    int32_t *new_order;
} split_args;

TF_ELEMENT(key_particle, split_args)
{
    args->keys[i] = key_in_cube(&args->positions, (int32_t)i, &args->root, KEY_DIGITS);
    args->order[i] = (int32_t)i;
}

/* The bits in which the keys of a node differ. */
TF_INLINE uint64_t key_spread(const split_args *args, const tf_links *node)
{
    return args->keys[node->start] ^ args->keys[node->start + node->count - 1];
}

/* A node is split at the first digit in which its keys differ, so it never has a single child. */
TF_ELEMENT(find_octant, split_args)
{
    const tf_links node = args->links[args->first + i / 8];
    const uint64_t spread = node.count > args->leaf_size ? key_spread(args, &node) : 0, octant = i % 8;
    args->children[i] = 0;
    if (node.count > args->leaf_size && !spread)
        tf_atomic_store(&args->children[8 * (int64_t)args->count + 1], 1);
    if (!spread)
        return;
    const int shift = tf_highest_bit(spread) / 3 * 3;
    int32_t lo = node.start;
    TF_BISECT(lo, node.start + node.count, (args->keys[middle] >> shift & 7) < octant)
    args->starts[i] = lo;
    args->children[i] = lo < node.start + node.count && (args->keys[lo] >> shift & 7) == octant;
}

TF_ELEMENT(link_octant, split_args)
{
    if (args->children[i + 1] == args->children[i])
        return;
    const int32_t parent = args->first + (int32_t)(i / 8), octant = (int32_t)(i % 8);
    const int32_t *numbers = args->children + (i - octant),
                  child = args->first + args->count + numbers[octant];
    tf_links *node = &args->links[parent];
    const bool is_last = numbers[octant] + 1 == numbers[8];
    const int32_t start = args->starts[i], end = is_last ? node->start + node->count : args->starts[i + 1];
    const tf_links made = {start, end - start, 0, 0, parent, octant, is_last ? node->next : child + 1};
    args->links[child] = made;
    if (is_last) {
        node->child_count = numbers[8] - numbers[0];
        node->first_child = child + 1 - node->child_count;
    }
}

TF_ELEMENT(count_crowded, split_args)
{
    const tf_links *node = &args->links[args->first + i];
    const bool is_crowded = node->count > args->leaf_size && (args->is_too_deep || !key_spread(args, node));
    args->offsets[i] = is_crowded ? node->count : 0;
    args->reaches[i] = 0;
}

typedef struct {
    int32_t node, start,
        rank; /* its node's number in the level, that node's first body, and its own within */
} crowded_body;

TF_INLINE crowded_body find_crowded(const split_args *args, int64_t i)
{
    int32_t lo = 0;
    TF_BISECT(lo, args->count - 1, args->offsets[middle + 1] <= i)
    const crowded_body found = {lo, args->links[args->first + lo].start, (int32_t)i - args->offsets[lo]};
    return found;
}

/* Numbers that are not negative are ordered as their bits are. */
TF_ELEMENT(measure_crowded, split_args)
{
    const crowded_body body = find_crowded(args, i);
    const int32_t first = args->order[body.start], slot = args->order[body.start + body.rank];
    double reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach = fmax(reach, fabs(tf_column_get(&args->positions, axis, slot) -
                                 tf_column_get(&args->positions, axis, first)));
    int64_t bits = 0;
    memcpy(&bits, &reach, sizeof bits);
    tf_atomic_max(&args->reaches[body.node], bits);
}

/* The new cube is centred on the node's first particle. Particles that nothing tells apart are numbered. */
TF_ELEMENT(key_crowded, split_args)
{
    const double least_reach = 1e-290;
    const crowded_body body = find_crowded(args, i);
    const int32_t first = args->order[body.start], slot = args->order[body.start + body.rank];
    double reach = 0;
    memcpy(&reach, &args->reaches[body.node], sizeof reach);
    cube around = {{0, 0, 0}, 2 * reach};
    for (int axis = 0; axis < 3; axis++)
        around.lo[axis] = tf_column_get(&args->positions, axis, first) - reach;
    const uint64_t key = reach < least_reach || args->is_too_deep
                             ? (uint64_t)body.rank
                             : key_in_cube(&args->positions, slot, &around, args->digits);
    args->new_keys[i] = (uint64_t)body.node << 3 * args->digits | key;
    args->new_order[i] = slot;
}

TF_ELEMENT(return_crowded, split_args)
{
    const crowded_body body = find_crowded(args, i);
    args->keys[body.start + body.rank] = args->new_keys[i];
    args->order[body.start + body.rank] = args->new_order[i];
}
