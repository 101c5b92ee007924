/* Sweeps that fuse steps cut the grid into runs: tiles that stream along an axis over consecutive layers of
 * blocks. Only layers that hold a block are covered. */
#ifndef TF_RUNS_H
#define TF_RUNS_H

#include "grid/grid.h"

typedef struct {
    int axis;         /* the one to stream along */
    int32_t edges[3]; /* along the others; at least a block's edge, and along y and z a multiple of it */
    int most_layers;  /* in a run */
    int64_t fewest;   /* runs are made shorter until there are about this many */
} tf_run_shape;

typedef struct {
    tufa_box *boxes; /* in host memory, within the grid's box, with neighbours in space close together */
    int64_t count;
    int64_t layers; /* in all runs together */
} tf_runs;

/* tufa_memory_free releases runs->boxes. */
tufa_status tf_runs_plan(const tufa_grid *grid, const tf_run_shape *shape, tf_runs *runs);

#endif
