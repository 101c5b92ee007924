/* What the solute's host code shares. */
#ifndef SOLUTE_DOMAIN_H
#define SOLUTE_DOMAIN_H

#include <tufa/solute.h>

#include "../try.h"
#include "stencils.h"

extern const tufa_stencil tf_solute_interpolate, tf_solute_excess, tf_solute_correct, tf_solute_prepare,
    tf_solute_stage, tf_solute_tally;

/* One of the flow's boundaries. */
typedef struct {
    tufa_place place;
    int label;
    bool open; /* fluid can cross it */

    double concentration;
    double conductance; /* of each of its faces, for diffusion */
    tufa_solute_outflow left;
} solute_boundary;

typedef struct {
    tufa_grid *grid;
    tufa_field *labels;
    int boundary_count;
    solute_boundary boundaries[TUFA_MAX_LATTICE_BOUNDARIES];
} solute_domain;

/* What a stencil finds behind a boundary's faces, in its first two components. */
typedef enum {
    SOLUTE_READ_OWN,    /* the cell's own values */
    SOLUTE_READ_OPEN,   /* whether it is open */
    SOLUTE_READ_NUMBER, /* its number plus 1 */
    SOLUTE_READ_SUPPLY, /* its concentration, and its conductance */
} solute_reading;

/* Lists the boundaries for a sweep or a solver, and returns their number. */
int tf_solute_list_boundaries(const solute_domain *domain, solute_reading reading,
                              tufa_boundary list[2 * TUFA_MAX_LATTICE_BOUNDARIES]);

/* Creates a sweep of the options' fields and coefficients, with the domain's boundaries. */
tufa_status tf_solute_sweep(const solute_domain *domain, const tufa_stencil *stencil, solute_reading reading,
                            tufa_sweep_options options, tufa_sweep **sweep);

/* Takes one step of such a sweep. `reduced`, unless it is NULL, gets the first reduction. */
tufa_status tf_solute_pass(const solute_domain *domain, const tufa_stencil *stencil, solute_reading reading,
                           tufa_sweep_options options, const void *params, double *reduced);

/* Creates a double field of faces from the flow, whose divergence is below the rounding of `type`. */
tufa_status tf_solute_find_faces(const solute_domain *domain, tufa_flow *flow, tufa_type type,
                                 tufa_field **faces);

#endif
