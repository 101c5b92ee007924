/* Multigrid by aggregation. A coarse node is a connected part of a 2 x 2 x 2 cell, so pores that only pass
 * each other are never merged, and the coarse operator is the sum of the fine one over its nodes. */
#ifndef TF_MULTIGRID_H
#define TF_MULTIGRID_H

#include "solve/level.h"

enum {
    TF_MOST_LEVELS = 96,
    TF_COARSEST_NODES = 128, /* at most; these are solved directly */
};

typedef struct {
    tufa_context *context;
    tf_level levels[TF_MOST_LEVELS];
    int count;
    bool twice[TF_MOST_LEVELS]; /* whether a level cycles the next one twice */
    double *inverse;            /* of the coarsest level */
    bool has_inverse;
} tf_multigrid;

/* What coarsening needs to know of a level besides its graph. */
typedef struct {
    int dims;
    uint32_t *cells;    /* each node's; see tf_cell_bits */
    int64_t extents[3]; /* of the box, in the level's cells */
} tf_level_geometry;

/* Takes an array with an item for each node below `end`, and zeroes the ghosts'. */
tufa_status tf_level_allocate(tufa_context *context, tufa_owner owner, int32_t end, size_t size, void *array);

/* Makes the next coarser level, and turns the geometry into that level's. */
tufa_status tf_level_coarsen(tufa_context *context, tf_level *fine, tf_level_geometry *geometry,
                             tf_level *coarse);

/* Writes the inverse of a small level into the back end's memory. Where the operator is singular, a node is
 * held at 0. */
tufa_status tf_level_invert(tufa_context *context, const tf_level *level, double *inverse);

/* Completes a hierarchy that has its context and its first level's graph. */
tufa_status tf_multigrid_build(tf_multigrid *multigrid, tf_level_geometry *geometry);

/* Frees it, whole or not. */
void tf_multigrid_free(tf_multigrid *multigrid);

/* Sets every level's shift. */
tufa_status tf_multigrid_shift(tf_multigrid *multigrid, double shift);

/* Chooses the shape of the cycle, for an effort of 1 or more, and returns whether that changed it. */
bool tf_multigrid_plan(tf_multigrid *multigrid, double effort);

/* Makes the first level's z, which must be zero, from its b. This is symmetric and positive definite. */
tufa_status tf_multigrid_cycle(tf_multigrid *multigrid);

#endif
