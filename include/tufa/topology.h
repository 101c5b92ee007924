/* The layout of a sparse block grid, and the operations that navigate it on the host and on the device.
 *
 * A block has 512 cells, numbered with x fastest: 8 x 8 x 8 in 3D, 32 x 16 in 2D, 512 in 1D. Blocks are
 * aligned to the low corner of the grid's box. Only active cells have a slot in a field's arrays. */
#ifndef TUFA_TOPOLOGY_H
#define TUFA_TOPOLOGY_H

#include <tufa/base.h>

enum {
    TUFA_BLOCK_CELLS = 512,
    TUFA_BLOCK_WORDS = 8,
    TUFA_IMAGE_DEPTH = 8, /* how far image cells reach past a seam */
};

/* In place of a block or a slot. */
#define TUFA_ABSENT (-1)

/* 64 consecutive cells of a block. The active ones have consecutive slots. */
typedef struct __attribute__((aligned(16))) {
    uint64_t mask;
    int64_t first_slot;
} tufa_word;

typedef struct {
    int32_t at[3];
} tufa_point;

/* A periodic axis whose extent is not a multiple of the block edge has a seam. The grid then also stores
 * image cells just outside the box: copies of the cells that they wrap to. */
typedef struct {
    int dims;
    tufa_box box;
    bool periodic[3], seam[3];
    int32_t block_count;
    int64_t slot_count;        /* the length of one component's array, gaps and image cells included */
    const tufa_point *origins; /* each block's lowest cell */
    const tufa_word *words;    /* TUFA_BLOCK_WORDS a block */
    const int32_t *neighbors;  /* 3^dims a block */
    const int32_t *table;      /* block numbers, hashed by origin with linear probing */
    uint32_t table_mask;
} tufa_topology;

/* A cell seen from a block, which may lie in one of its neighbours. */
typedef struct {
    int neighbor; /* k = sum of (step along axis i + 1) * 3^i */
    int offset;   /* the cell's number within that block */
    bool outside; /* whether that is another block than the one it is seen from */
} tufa_location;

/* The number of set bits. */
TUFA_INLINE int tufa_popcount(uint64_t bits)
{
#ifdef __CUDA_ARCH__
    return __popcll(bits);
#else
    return __builtin_popcountll(bits);
#endif
}

/* The base-2 logarithm of tufa_block_edge. */
TUFA_INLINE int tufa_block_shift(int dims, int axis)
{
    return axis >= dims ? 0 : dims == 3 ? 3 : dims == 2 ? 5 - axis : 9;
}

/* A block's cells along an axis. */
TUFA_INLINE int tufa_block_edge(int dims, int axis)
{
    return 1 << tufa_block_shift(dims, axis);
}

/* The coordinate along an axis, within its block, of the cell with this number. */
TUFA_INLINE int tufa_block_coordinate(int dims, int offset, int axis)
{
    const int below = (axis > 0 ? tufa_block_shift(dims, 0) : 0) + (axis > 1 ? tufa_block_shift(dims, 1) : 0);
    return offset >> below & (tufa_block_edge(dims, axis) - 1);
}

/* The number of the cell at these coordinates, each taken modulo the block edge. */
TUFA_INLINE int tufa_block_offset(int dims, int x, int y, int z)
{
    const int nx = tufa_block_edge(dims, 0), ny = tufa_block_edge(dims, 1), nz = tufa_block_edge(dims, 2);
    return (x & (nx - 1)) + nx * ((y & (ny - 1)) + ny * (z & (nz - 1)));
}

/* 3^dims: a block's neighbours, itself included. It is the middle one. */
TUFA_INLINE int tufa_neighbor_count(int dims)
{
    return dims == 3 ? 27 : dims == 2 ? 9 : 3;
}

/* The slot of cell `bit` of a word if it is active, and otherwise of the next active cell. */
TUFA_INLINE int64_t tufa_word_slot(tufa_word word, int bit)
{
    return word.first_slot + tufa_popcount(word.mask & (((uint64_t)1 << bit) - 1));
}

/* The slot of a block's cell; TUFA_ABSENT if the block is absent or the cell inactive. */
TUFA_INLINE int64_t tufa_block_slot(const tufa_topology *topology, int32_t block, int offset)
{
    if (block == TUFA_ABSENT)
        return TUFA_ABSENT;
    const tufa_word word = topology->words[(int64_t)block * TUFA_BLOCK_WORDS + (offset >> 6)];
    return word.mask >> (offset & 63) & 1 ? tufa_word_slot(word, offset & 63) : TUFA_ABSENT;
}

/* The coordinates of a block's cell. */
TUFA_INLINE tufa_point tufa_block_cell(const tufa_topology *topology, int32_t block, int offset)
{
    tufa_point cell = topology->origins[block];
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] += tufa_block_coordinate(topology->dims, offset, axis);
    return cell;
}

/* NNFull 1: the storage position of a block's neighbour k, or TUFA_ABSENT. */
TUFA_INLINE int32_t tufa_block_neighbor(const tufa_topology *topology, int32_t block, int k)
{
    return topology->neighbors[(int64_t)block * tufa_neighbor_count(topology->dims) + k];
}

/* NNFull 2: where a local coordinate in [-edge, 2 edge) lies. Axes past `dims` are ignored. */
TUFA_INLINE tufa_location tufa_block_locate(int dims, int x, int y, int z)
{
    tufa_location location;
    location.neighbor = (x >> tufa_block_shift(dims, 0)) + 1 +
                        (dims > 1 ? 3 * ((y >> tufa_block_shift(dims, 1)) + 1) : 0) +
                        (dims > 2 ? 9 * ((z >> tufa_block_shift(dims, 2)) + 1) : 0);
    location.offset = tufa_block_offset(dims, x, y, z);
    location.outside = location.neighbor != tufa_neighbor_count(dims) / 2;
    return location;
}

/* NNFull 3: the neighbour that holds a cell of the block widened by a skin. Its coordinates count from the
 * skin's low corner, so they lie in [0, edge + 2 radius). */
TUFA_INLINE int tufa_block_skin_neighbor(int dims, int radius, int x, int y, int z)
{
    return tufa_block_locate(dims, x - radius, y - radius, z - radius).neighbor;
}

/* The slot of the cell (dx, dy, dz) away from a block's cell, at most TUFA_IMAGE_DEPTH along each axis. */
TUFA_INLINE int64_t tufa_block_neighbor_slot(const tufa_topology *topology, int32_t block, int offset, int dx,
                                             int dy, int dz)
{
    const int dims = topology->dims;
    const tufa_location location = tufa_block_locate(dims, tufa_block_coordinate(dims, offset, 0) + dx,
                                                     tufa_block_coordinate(dims, offset, 1) + dy,
                                                     tufa_block_coordinate(dims, offset, 2) + dz);
    const int32_t holder = location.outside ? tufa_block_neighbor(topology, block, location.neighbor) : block;
    return tufa_block_slot(topology, holder, location.offset);
}

/* NNFull 4: whether any of the 3^dims cells around a block's cell, itself included, is inactive. Cells past
 * a face that is not periodic count as inactive. */
TUFA_INLINE bool tufa_block_is_padding(const tufa_topology *topology, int32_t block, int offset)
{
    for (int k = 0; k < tufa_neighbor_count(topology->dims); k++)
        if (tufa_block_neighbor_slot(topology, block, offset, k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1) < 0)
            return true;
    return false;
}

/* A coordinate brought into the box if its axis is periodic. */
TUFA_INLINE int32_t tufa_topology_wrap(const tufa_topology *topology, int axis, int32_t coordinate)
{
    const int32_t lo = topology->box.lo[axis], hi = topology->box.hi[axis];
    if (!topology->periodic[axis] || (coordinate >= lo && coordinate < hi))
        return coordinate;
    const int32_t rest = (coordinate % (hi - lo) - lo) % (hi - lo);
    return lo + (rest < 0 ? rest + hi - lo : rest);
}

/* Where the search for a block starts in the table. */
TUFA_INLINE uint32_t tufa_topology_hash(const tufa_topology *topology, tufa_point origin)
{
    uint32_t hash = (uint32_t)origin.at[0] * 0x9e3779b1U + (uint32_t)origin.at[1] * 0x85ebca77U +
                    (uint32_t)origin.at[2] * 0xc2b2ae3dU;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
    return (hash ^ hash >> 14) & topology->table_mask;
}

/* The block that stores a cell, or TUFA_ABSENT. The cell is in the box or less than 2^28 outside it. Past a
 * seam this finds image blocks; other periodic axes wrap. */
TUFA_INLINE int32_t tufa_topology_find(const tufa_topology *topology, tufa_point cell)
{
    for (int axis = 0; axis < 3; axis++) {
        const int32_t at =
            topology->seam[axis] ? cell.at[axis] : tufa_topology_wrap(topology, axis, cell.at[axis]);
        cell.at[axis] = at - ((at - topology->box.lo[axis]) & (tufa_block_edge(topology->dims, axis) - 1));
    }
    /* The table is at most half full, so an empty entry ends the search. */
    for (uint32_t entry = tufa_topology_hash(topology, cell);; entry = (entry + 1) & topology->table_mask) {
        const int32_t block = topology->table[entry];
        if (block == TUFA_ABSENT)
            return TUFA_ABSENT;
        const tufa_point origin = topology->origins[block];
        if (origin.at[0] == cell.at[0] && origin.at[1] == cell.at[1] && origin.at[2] == cell.at[2])
            return block;
    }
}

/* A cell's number within the block that stores it. */
TUFA_INLINE int tufa_topology_offset(const tufa_topology *topology, tufa_point cell)
{
    const int32_t *lo = topology->box.lo;
    return tufa_block_offset(topology->dims, cell.at[0] - lo[0], cell.at[1] - lo[1], cell.at[2] - lo[2]);
}

#endif
