/* Brings creeping flow between two opposite faces of a grid to its steady state. */
#ifndef TF_SETTLE_H
#define TF_SETTLE_H

#include <tufa/permeability.h>

/* The options have their defaults filled in, but for the relaxation time. Sets the result's `voxel2`, in the
 * grid's cells, and its estimate, steps, relaxation time and fields. */
tufa_status tf_settle_flow(tufa_grid *grid, const tufa_permeability_options *options,
                           tufa_permeability_result *result);

#endif
