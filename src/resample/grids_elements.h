/* Patches for the cells that a grid's cells land on. */
#include "core/element.h"
#include "resample/map.h"

typedef struct {
    tufa_topology source;
    tf_cell_map map;
    int32_t anchor[3]; /* of the new grid's blocks */
    tf_patches patches;
} landing_args;

TF_INLINE bool block_has_any(const tufa_topology *topology, int32_t block, tufa_box box)
{
    tufa_point cell;
    TF_FOR_BOX (cell, box)
        if (tufa_block_slot(topology, block, tufa_topology_offset(topology, cell)) != TUFA_ABSENT)
            return true;
    return false;
}

/* A block lands in up to two along each axis, and has a patch for each. */
TF_ELEMENT(land_word, landing_args)
{
    const int dims = args->source.dims, word = (int)(i % TUFA_BLOCK_WORDS);
    const int64_t patch = i / TUFA_BLOCK_WORDS;
    const int32_t block = (int32_t)(patch >> dims);
    tufa_box part;
    for (int axis = 0; axis < 3; axis++) {
        part.lo[axis] = args->source.origins[block].at[axis];
        part.hi[axis] = part.lo[axis] + tufa_block_edge(dims, axis);
    }
    part = tf_box_overlap(&part, &args->map.region);

    const tufa_box landed = tf_map_box(&args->map, part, 1);
    tufa_point origin;
    for (int axis = 0; axis < 3; axis++) {
        const int edge = tufa_block_edge(dims, axis), second = axis < dims && (patch >> axis & 1);
        origin.at[axis] = landed.lo[axis] -
                          (int32_t)(((int64_t)landed.lo[axis] - args->anchor[axis]) & (edge - 1)) +
                          second * edge;
    }
    uint64_t mask = 0;
    for (uint64_t rest = tf_word_in_box(dims, origin, word, &landed); rest; rest &= rest - 1) {
        const tufa_point cell = tf_cell_of(dims, origin, word * TF_WORD_CELLS + tf_lowest_bit(rest));
        if (block_has_any(&args->source, block, tf_map_sources(&args->map, cell, &part)))
            mask |= rest & -rest;
    }
    args->patches.masks[i] = mask;
    if (word == 0)
        args->patches.cells[patch] = origin;
}
