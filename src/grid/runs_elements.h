/* Finds the tile layers that each block touches. */
#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_topology topology;
    tf_tiling layers;
    int axis;
    uint64_t *keys; /* two a block: for its first and last column */
} layer_args;

/* Layers that follow each other along the axis get consecutive keys. */
TF_ELEMENT(key_layer, layer_args)
{
    const tufa_topology *topology = &args->topology;
    tufa_point cell = topology->origins[i / 2];
    const bool own = tufa_box_contains(&topology->box, cell.at[0], cell.at[1], cell.at[2]);
    if (i % 2)
        cell.at[0] = TF_MIN(cell.at[0] + tufa_block_edge(topology->dims, 0), topology->box.hi[0]) - 1;
    uint64_t key = 0;
    for (int turn = 2; turn >= 0; turn--) {
        const int axis = (args->axis + turn) % 3;
        key = key * (uint64_t)args->layers.counts[axis] +
              (uint64_t)((cell.at[axis] - args->layers.first.at[axis]) / args->layers.edges[axis]);
    }
    args->keys[i] = own ? key : TF_NO_KEY;
}
