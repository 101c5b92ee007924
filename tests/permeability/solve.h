/* Checks that every permeability must pass, and samples that several tests use. */
#ifndef TESTS_PERMEABILITY_SOLVE_H
#define TESTS_PERMEABILITY_SOLVE_H

#include "solve/tortuosity_sample.h"

/* The options in which label 1 is open. */
tufa_permeability_options flow_along(int axis, double tolerance);

/* Ends the test unless the solve converges, to a result that agrees with itself. */
tufa_permeability_result flow_converge(tufa_context *context, const tufa_volume *volume,
                                       tufa_permeability_options options);

/* Open throughout. Extents that are 0 are not there. */
tufa_volume *open_sample(tufa_context *context, int32_t x, int32_t y, int32_t z);

/* Seeded solid boxes in an open sample, with a path along x. */
tufa_volume *rubble_sample(tufa_context *context, int32_t x, int32_t y, int32_t z, uint64_t seed);

/* Closes some layers along x, but for a square hole with this lowest corner. */
void add_baffle(tufa_volume *volume, tufa_point corner, int32_t layers, int32_t hole);

#endif
