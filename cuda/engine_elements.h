/* The plans of the whole-block and the fused sweep. */
#include <tufa/kernel/engine.h>

#include "core/element.h"
#include "grid/grid.h"
#include "sweeps/whole_table.h"

typedef struct {
    tufa_topology topology;
    tufa_shape shape;
    int radius;
    int64_t *ranks; /* among the whole blocks; one more entry than there are blocks */
    int32_t *order; /* the whole blocks, then the rest */
    int64_t *tables;
} split_args;

/* Neighbour k's entry in a whole block's table, or TUFA_ABSENT if it is out of reach. */
TF_INLINE int entry_of(const split_args *args, int k)
{
    const int dims = args->topology.dims;
    const int x = k % 3 - 1, y = dims > 1 ? k / 3 % 3 - 1 : 0, z = dims > 2 ? k / 9 - 1 : 0;
    return tufa_shape_holds_(args->shape, args->radius > 0, x, y, z)
               ? tf_whole_entry(args->shape, dims, x, y, z)
               : TUFA_ABSENT;
}

TF_INLINE bool is_full(const tufa_topology *topology, int32_t block)
{
    return block != TUFA_ABSENT && tf_block_count_cells(topology, block) == TUFA_BLOCK_CELLS;
}

TF_INLINE int64_t first_slot_of(const tufa_topology *topology, int32_t block)
{
    return topology->words[(int64_t)block * TUFA_BLOCK_WORDS].first_slot;
}

TF_INLINE bool is_whole(const split_args *args, int32_t block)
{
    const tufa_topology *topology = &args->topology;
    const tufa_point first = topology->origins[block],
                     last = tufa_block_cell(topology, block, TUFA_BLOCK_CELLS - 1);
    bool whole = tufa_box_contains(&topology->box, first.at[0], first.at[1], first.at[2]) &&
                 tufa_box_contains(&topology->box, last.at[0], last.at[1], last.at[2]);
    for (int k = 0; whole && k < tufa_neighbor_count(topology->dims); k++)
        whole =
            entry_of(args, k) == TUFA_ABSENT || is_full(topology, tufa_block_neighbor(topology, block, k));
    return whole;
}

TF_ELEMENT(flag_whole_block, split_args)
{
    args->ranks[i] = i < args->topology.block_count && is_whole(args, (int32_t)i);
}

TF_ELEMENT(order_block, split_args)
{
    const int64_t rank = args->ranks[i], whole_count = args->ranks[args->topology.block_count];
    const bool whole = args->ranks[i + 1] > rank;
    args->order[whole ? rank : whole_count + i - rank] = (int32_t)i;

    const tufa_topology *topology = &args->topology;
    int64_t *table = args->tables + rank * tf_whole_table_size(args->shape, topology->dims);
    for (int k = 0; whole && k < tufa_neighbor_count(topology->dims); k++)
        if (entry_of(args, k) != TUFA_ABSENT)
            table[entry_of(args, k)] = first_slot_of(topology, tufa_block_neighbor(topology, (int32_t)i, k));
}

typedef struct {
    tufa_topology topology;
    const tufa_box *runs;
    int halo;
    tf_tiling blocks; /* of one table, from the origin */
    int64_t *tables;
} run_args;

/* A run's table covers it and its halo. It holds the first slot of a full block, which is all that there is
 * to know of it, and for any other -2 - block. */
TF_ELEMENT(run_table, run_args)
{
    const tufa_topology *topology = &args->topology;
    const tufa_box *run = &args->runs[i / args->blocks.count];
    tufa_point cell = tf_tile_origin(&args->blocks, i % args->blocks.count);
    for (int axis = 0; axis < topology->dims; axis++)
        cell.at[axis] += run->lo[axis] - args->halo;
    const int32_t block = tufa_topology_find(topology, cell);
    args->tables[i] = is_full(topology, block) ? first_slot_of(topology, block) : -2 - block;
}
