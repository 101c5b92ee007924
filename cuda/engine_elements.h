/* Splits the blocks into those that the whole-block sweep can take and the rest. */
#include <tufa/kernel/engine.h>

#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_topology topology;
    tufa_shape shape;
    int radius;
    int64_t *ranks; /* among the whole blocks; one more entry than there are blocks */
    int32_t *order; /* the whole blocks, then the rest */
} split_args;

TF_INLINE bool is_whole(const split_args *args, int32_t block)
{
    const tufa_topology *topology = &args->topology;
    const int dims = topology->dims;
    const tufa_point first = topology->origins[block], last = tufa_block_cell(topology, block, TUFA_BLOCK_CELLS - 1);
    bool whole = tufa_box_contains(&topology->box, first.at[0], first.at[1], first.at[2]) &&
                 tufa_box_contains(&topology->box, last.at[0], last.at[1], last.at[2]);
    for (int k = 0; whole && k < tufa_neighbor_count(dims); k++) {
        const int32_t other = tufa_block_neighbor(topology, block, k);
        if (tufa_shape_holds_(args->shape, args->radius > 0, k % 3 - 1, dims > 1 ? k / 3 % 3 - 1 : 0, dims > 2 ? k / 9 - 1 : 0))
            whole = other != TUFA_ABSENT && tf_block_count_cells(topology, other) == TUFA_BLOCK_CELLS;
    }
    return whole;
}

TF_ELEMENT(flag_whole_block, split_args)
{
    args->ranks[i] = i < args->topology.block_count && is_whole(args, (int32_t)i);
}

TF_ELEMENT(order_block, split_args)
{
    const int64_t rank = args->ranks[i], whole_count = args->ranks[args->topology.block_count];
    args->order[args->ranks[i + 1] > rank ? rank : whole_count + i - rank] = (int32_t)i;
}
