/* The sparse XYZ accessor, with which C loops and CUDA kernels read and write a field in place.
 * tufa_field_access makes one. It is a plain value: give each thread its own copy. */
#ifndef TUFA_SPARSE_H
#define TUFA_SPARSE_H

#include <tufa/topology.h>

typedef struct {
    tufa_topology topology;
    void *data; /* component f of slot s is element f * topology.slot_count + s */
    tufa_type type;
    int components;

    /* The position. */
    int32_t block;
    int offset;
    int64_t slot;

    const int64_t *live_version; /* the grid's, or NULL */
    int64_t version;             /* when the accessor was made */
} tufa_sparse_accessor;

/* False once the grid has been edited. The accessor then refuses to move to any cell: take a new one. */
TUFA_INLINE bool tufa_sparse_is_current(const tufa_sparse_accessor *accessor)
{
    return !accessor->live_version || *accessor->live_version == accessor->version;
}

/* Moves to a cell, wrapping on periodic axes. False if it is inactive; it then must not be read. */
TUFA_INLINE bool tufa_sparse_set(tufa_sparse_accessor *accessor, int32_t x, int32_t y, int32_t z)
{
    const tufa_topology *topology = &accessor->topology;
    const tufa_point cell = {{tufa_topology_wrap(topology, 0, x), tufa_topology_wrap(topology, 1, y),
                              tufa_topology_wrap(topology, 2, z)}};
    if (!tufa_sparse_is_current(accessor) ||
        !tufa_box_contains(&topology->box, cell.at[0], cell.at[1], cell.at[2]))
        return false;
    accessor->block = tufa_topology_find(topology, cell);
    accessor->offset = tufa_topology_offset(topology, cell);
    accessor->slot = tufa_block_slot(topology, accessor->block, accessor->offset);
    return accessor->slot != TUFA_ABSENT;
}

/* The coordinates of the cell. */
TUFA_INLINE tufa_point tufa_sparse_position(const tufa_sparse_accessor *accessor)
{
    return tufa_block_cell(&accessor->topology, accessor->block, accessor->offset);
}

/* Moves to cell `offset` of a block, such as threadIdx.x of blockIdx.x. Over all blocks and all
 * TUFA_BLOCK_CELLS offsets, this is true exactly once for each active cell. */
TUFA_INLINE bool tufa_sparse_set_in_block(tufa_sparse_accessor *accessor, int32_t block, int offset)
{
    accessor->block = block;
    accessor->offset = offset;
    accessor->slot =
        tufa_sparse_is_current(accessor) ? tufa_block_slot(&accessor->topology, block, offset) : TUFA_ABSENT;
    if (accessor->slot == TUFA_ABSENT)
        return false;
    const tufa_point cell = tufa_sparse_position(accessor);
    return tufa_box_contains(&accessor->topology.box, cell.at[0], cell.at[1], cell.at[2]);
}

/* The slot of the active cell (dx, dy, dz) away, or TUFA_ABSENT. Each step is at most TUFA_IMAGE_DEPTH. */
TUFA_INLINE int64_t tufa_sparse_neighbor_slot(const tufa_sparse_accessor *accessor, int dx, int dy, int dz)
{
    const tufa_topology *topology = &accessor->topology;
    if (!tufa_sparse_is_current(accessor))
        return TUFA_ABSENT;
    if (topology->seam[0] || topology->seam[1] || topology->seam[2]) {
        /* Reach the cell itself, so that no write is lost in an image and no read is stale. */
        const tufa_point from = tufa_sparse_position(accessor);
        const tufa_point to = {{from.at[0] + dx, topology->dims > 1 ? from.at[1] + dy : from.at[1],
                                topology->dims > 2 ? from.at[2] + dz : from.at[2]}};
        if (!tufa_box_contains(&topology->box, to.at[0], to.at[1], to.at[2])) {
            tufa_sparse_accessor moved = *accessor;
            return tufa_sparse_set(&moved, to.at[0], to.at[1], to.at[2]) ? moved.slot : TUFA_ABSENT;
        }
    }
    return tufa_block_neighbor_slot(topology, accessor->block, accessor->offset, dx, dy, dz);
}

/* Whether the cell (dx, dy, dz) away is active. */
TUFA_INLINE bool tufa_sparse_has_neighbor(const tufa_sparse_accessor *accessor, int dx, int dy, int dz)
{
    return tufa_sparse_neighbor_slot(accessor, dx, dy, dz) != TUFA_ABSENT;
}

/* The address of component f in a slot, or NULL for TUFA_ABSENT. All fields of a grid share its slots. */
TUFA_INLINE void *tufa_sparse_address(const tufa_sparse_accessor *accessor, int64_t slot, int f)
{
    const int64_t element = f * accessor->topology.slot_count + slot;
    return slot == TUFA_ABSENT ? NULL : (char *)accessor->data + element * tufa_type_size(accessor->type);
}

/* Component f of the cell, or of an active one near it, to read or assign. T is the field's C type. */
#define tufa_sparse_get(T, accessor, f) (*(T *)tufa_sparse_address(accessor, (accessor)->slot, f))
#define tufa_sparse_neighbor(T, accessor, dx, dy, dz, f) \
    (*(T *)tufa_sparse_address(accessor, tufa_sparse_neighbor_slot(accessor, dx, dy, dz), f))

#endif
