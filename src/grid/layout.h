/* Arithmetic on a grid's layout that the library's own host and device code shares. */
#ifndef TF_LAYOUT_H
#define TF_LAYOUT_H

#include <tufa/grid.h>

#include "core/context.h"
#include "core/morton.h"

enum {
    /* A group is 8 cells along x: one byte of a word's mask. */
    TF_GROUP_CELLS = 8,
    TF_WORD_CELLS = 64,
    /* Each block's slots start at a multiple of this, and as many spare ones end an array, so that vector
     * loads are aligned in full blocks and safe in all. */
    TF_SLOT_ALIGNMENT = 8,
};

/* The cells that two boxes share. */
TUFA_INLINE tufa_box tf_box_overlap(const tufa_box *a, const tufa_box *b)
{
    tufa_box overlap;
    for (int axis = 0; axis < 3; axis++) {
        overlap.lo[axis] = TF_MAX(a->lo[axis], b->lo[axis]);
        overlap.hi[axis] = TF_MIN(a->hi[axis], b->hi[axis]);
    }
    return overlap;
}

/* A box covered with equal tiles, numbered with x fastest. */
typedef struct {
    tufa_point first;
    int32_t edges[3];
    int64_t counts[3], count;
} tf_tiling;

/* Covers a box with tiles that are aligned to `anchor`. */
TUFA_INLINE tf_tiling tf_tile_box(const tufa_box *box, const int32_t anchor[3], const int32_t edges[3])
{
    tf_tiling tiling;
    tufa_box tiles = {{0, 0, 0}, {0, 0, 0}};
    for (int axis = 0; axis < 3; axis++) {
        const int32_t edge = tiling.edges[axis] = edges[axis];
        tiling.first.at[axis] = box->lo[axis] - ((box->lo[axis] - anchor[axis]) % edge + edge) % edge;
        tiling.counts[axis] = tf_divide_up((int64_t)box->hi[axis] - tiling.first.at[axis], edge);
        tiles.hi[axis] = (int32_t)tiling.counts[axis];
    }
    tiling.count = tufa_box_volume(box) ? tufa_box_volume(&tiles) : 0;
    return tiling;
}

/* The lowest cell of a tile. */
TUFA_INLINE tufa_point tf_tile_origin(const tf_tiling *tiling, int64_t tile)
{
    tufa_point origin = tiling->first;
    for (int axis = 0; axis < 3; tile /= tiling->counts[axis++])
        origin.at[axis] += (int32_t)(tile % tiling->counts[axis]) * tiling->edges[axis];
    return origin;
}

/* The lowest cell that any block could hold along an axis. */
TUFA_INLINE int32_t tf_first_origin(const tufa_topology *topology, int axis)
{
    return topology->box.lo[axis] - (topology->seam[axis] ? tufa_block_edge(topology->dims, axis) : 0);
}

/* The Morton key of the block that holds a cell. */
TUFA_INLINE uint64_t tf_block_key(const tufa_topology *topology, tufa_point cell)
{
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t block =
            (cell.at[axis] - tf_first_origin(topology, axis)) >> tufa_block_shift(topology->dims, axis);
        key |= tf_spread_bits((uint64_t)block, topology->dims) << axis;
    }
    return key;
}

/* The origin of the block with a key. */
TUFA_INLINE tufa_point tf_key_origin(const tufa_topology *topology, uint64_t key)
{
    const int dims = topology->dims;
    tufa_point origin;
    for (int axis = 0; axis < 3; axis++) {
        int32_t block = 0, bit = 0;
        for (uint64_t rest = axis < dims ? key >> axis : 0; rest; rest >>= dims)
            block |= (int32_t)(rest & 1) << bit++;
        origin.at[axis] = tf_first_origin(topology, axis) + (block << tufa_block_shift(dims, axis));
    }
    return origin;
}

/* The cell with this number in the block at `origin`. */
TUFA_INLINE tufa_point tf_cell_of(int dims, tufa_point origin, int offset)
{
    for (int axis = 0; axis < 3; axis++)
        origin.at[axis] += tufa_block_coordinate(dims, offset, axis);
    return origin;
}

/* A bit for each cell of the group that starts at `first`, set if it lies in the box. */
TUFA_INLINE unsigned tf_group_in_box(tufa_point first, const tufa_box *box)
{
    const int64_t begin = TF_MAX((int64_t)box->lo[0] - first.at[0], 0);
    const int64_t end = TF_MIN((int64_t)box->hi[0] - first.at[0], (int64_t)TF_GROUP_CELLS);
    if (begin >= end || !tufa_box_contains(box, box->lo[0], first.at[1], first.at[2]))
        return 0;
    return (1U << end) - (1U << begin);
}

/* The same for a word of the block at `origin`. */
TUFA_INLINE uint64_t tf_word_in_box(int dims, tufa_point origin, int word, const tufa_box *box)
{
    uint64_t bits = 0;
    for (int bit = 0; bit < TF_WORD_CELLS; bit += TF_GROUP_CELLS)
        bits |= (uint64_t)tf_group_in_box(tf_cell_of(dims, origin, word * TF_WORD_CELLS + bit), box) << bit;
    return bits;
}

TUFA_INLINE bool tf_has_seam(const tufa_topology *topology)
{
    return topology->seam[0] || topology->seam[1] || topology->seam[2];
}

/* The active cells of a word, counted over the whole grid, without its image cells. */
TUFA_INLINE uint64_t tf_own_mask(const tufa_topology *topology, int64_t word)
{
    const uint64_t mask = topology->words[word].mask;
    if (!tf_has_seam(topology))
        return mask;
    const tufa_point origin = topology->origins[word / TUFA_BLOCK_WORDS];
    return mask & tf_word_in_box(topology->dims, origin, (int)(word % TUFA_BLOCK_WORDS), &topology->box);
}

/* The origin of neighbour k of the block at `origin`, before any wrapping. */
TUFA_INLINE tufa_point tf_origin_beside(int dims, tufa_point origin, int k)
{
    for (int axis = 0; axis < 3; axis++, k /= 3)
        origin.at[axis] += axis < dims ? (k % 3 - 1) * tufa_block_edge(dims, axis) : 0;
    return origin;
}

/* The slot of a cell, which wraps along periodic axes; TUFA_ABSENT unless it is active. */
TUFA_INLINE int64_t tf_cell_slot(const tufa_topology *topology, tufa_point cell)
{
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] = tufa_topology_wrap(topology, axis, cell.at[axis]);
    if (!tufa_box_contains(&topology->box, cell.at[0], cell.at[1], cell.at[2]))
        return TUFA_ABSENT;
    return tufa_block_slot(topology, tufa_topology_find(topology, cell),
                           tufa_topology_offset(topology, cell));
}

/* The box of an unbounded grid. */
TUFA_INLINE tufa_box tf_largest_box(int dims)
{
    tufa_box box = tufa_box_of_size(1, 1, 1);
    for (int axis = 0; axis < 3 && axis < dims; axis++) {
        box.hi[axis] = dims == 3 ? TUFA_MAX_EXTENT_3D / 2 : TUFA_MAX_COORDINATE;
        box.lo[axis] = -box.hi[axis];
    }
    return box;
}

/* The number of cells that a block stores. */
TUFA_INLINE int tf_block_count_cells(const tufa_topology *topology, int64_t block)
{
    int count = 0;
    for (int word = 0; word < TUFA_BLOCK_WORDS; word++)
        count += tufa_popcount(topology->words[block * TUFA_BLOCK_WORDS + word].mask);
    return count;
}

#endif
