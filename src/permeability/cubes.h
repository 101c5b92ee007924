/* A lattice's cells are cubes, so a sample's voxels are cut into those. */
#ifndef TF_CUBES_H
#define TF_CUBES_H

#include "solve/sample.h"

typedef struct {
    int refinement; /* cubes along a voxel's shortest edge */
    double edge;    /* in metres; 0 if that is not known */
    tufa_box box;
} tf_cubes;

/* Plans the cubes for a sample that has been checked. A refinement of 0 selects one that suits the voxel. */
tufa_status tf_cubes_plan(const tf_sample *sample, int refinement, tf_cubes *cubes);

/* The grid of the cubes whose centres lie in connected cells of a loaded sample. */
tufa_status tf_cubes_make_grid(const tf_sample *sample, const tf_cubes *cubes, tufa_grid **grid);

#endif
