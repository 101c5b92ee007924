/* One thread's dense window on the grid. It streams along z through a run: each plane is loaded with a halo,
 * taken through all the steps of the pass while it is in cache, and stored. Step t trails step t - 1 by the
 * radius, so two buffers a plane suffice. A grid of 1 or 2 dimensions has runs of one plane. */
#ifndef TF_TILE_H
#define TF_TILE_H

#include "cpu/lanes.h"

enum {
    TF_MOST_PLANES = TUFA_IMAGE_DEPTH + TUFA_MAX_RADIUS + 1,
};

/* Of a group: a bit for each missing cell, and above those a bit for each with a code of its own. */
typedef uint16_t tf_gaps;

typedef struct {
    char *values[2];    /* by the parity of the step */
    char *coefficients; /* each array holds all components, component_stride lanes apart */
    tf_gaps *gaps;
    tf_gaps *nearby;   /* not zero in a half if such a cell is within reach in this plane */
    tufa_span_ *spans[TUFA_EDGES_COUNT_];
    int *row_starts[TUFA_EDGES_COUNT_]; /* each row's first span */
} tf_plane;

/* The same for every thread. A row is the run's cells with one group of halo at each end. */
typedef struct {
    const tf_problem *problem;
    tf_lane_packer packer;
    tf_word_lanes markers;
    const tufa_loops_ *loops;
    tufa_loop_fn_ loop;
    int most_steps;
    int width, height; /* of a run */
    int row_groups, rows, plane_count;
    int block_columns, block_rows; /* that a plane touches */
    ptrdiff_t component_stride;
} tf_tile_shape;

typedef struct {
    const tf_tile_shape *shape;
    tf_plane planes[TF_MOST_PLANES]; /* a ring */
    double *terms;
    tf_gaps *scratch;
    int32_t *xs, *ys;
    int32_t *blocks[4]; /* a ring of layers, each block_rows by block_columns */

    /* The run in hand. */
    const tf_pass *pass;
    const tf_operands *operands;
    tufa_box run;
    tufa_box loaded; /* the run and its halo */
    bool wrote_nonfinite;
    tufa_fault_ fault;
} tf_tile;

/* Lays a tile's arrays out from `memory`, and returns the bytes that they take. NULL only measures. */
size_t tf_tile_lay_out(tf_tile *tile, const tf_tile_shape *shape, char *memory);

/* Takes the pass's steps over a run. Failures are noted in the tile. */
void tf_tile_run(tf_tile *tile, const tufa_box *run);

/* The parts of that. */
void tf_tile_find_blocks(tf_tile *tile, int32_t z);
void tf_tile_load(tf_tile *tile, int32_t z);
void tf_tile_find_spans(tf_tile *tile, int32_t z);
void tf_tile_store(tf_tile *tile, int32_t z);

TUFA_INLINE tf_plane *tf_tile_plane(tf_tile *tile, int32_t z)
{
    return &tile->planes[(z - tile->loaded.lo[2]) % tile->shape->plane_count];
}

/* The blocks around the run that hold plane z, starting one before the run along x and any y. */
TUFA_INLINE int32_t *tf_tile_blocks(const tf_tile *tile, int32_t z)
{
    return tile->blocks[(z - tile->run.lo[2]) >> tufa_block_shift(3, 2) & 3];
}

#endif
