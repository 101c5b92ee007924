/* Where boundary conditions apply, for sweeps and solvers alike. */
#ifndef TF_PLACES_H
#define TF_PLACES_H

#include <tufa/sweep.h>

/* Refuses a malformed list or labels field, which may be NULL, and any boundary that matches no cell. */
tufa_status tf_places_check(const tufa_grid *grid, const tufa_field *labels, const tufa_boundary *boundaries,
                            int count);

/* Counts the active cells that touch a place other than a region. For inactive cells, only 0 is exact. */
tufa_status tf_place_count_touching(const tufa_grid *grid, tufa_place place, int64_t *count);

/* The code of the missing cells that a boundary is about. */
int tf_place_code(const tufa_boundary *boundary);

#endif
