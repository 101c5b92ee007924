/* A wall of voxels is a flight of ledges, and the links that graze their edges let too much through. The
 * error is of first order, and a lower magic number offsets part of it. */
#ifndef TF_LEDGES_H
#define TF_LEDGES_H

#include "permeability/cubes.h"

/* The magic number for a loaded sample that is not blocked. It depends on the voxels alone, so that all
 * refinements share it. */
tufa_status tf_ledges_choose_magic(const tf_sample *sample, const tf_cubes *cubes, double *magic);

#endif
