/* A sweep's insides. */
#ifndef TF_SWEEP_H
#define TF_SWEEP_H

#include "grid/engine.h"

struct tufa_sweep {
    tufa_context *context;
    tufa_grid *grid;
    tf_problem problem;
    tf_plan *plan;
    int64_t grid_version; /* that the plan and the arrays fit */

    /* Each list ends at its first NULL. */
    tufa_field *fields[TUFA_MAX_FIELDS + 1], *coefficients[TUFA_MAX_FIELDS + 1];
    tufa_field *labels;
    tufa_inserts *inserts;         /* NULL unless the stencil inserts */
    void *spares[TUFA_MAX_FIELDS]; /* where a pass writes; swapped with the fields' own arrays */

    tf_boundaries boundaries;
    double *pins; /* by label and component: the value that a region's cells hold, or NaN for their own */
    unsigned long long *outcome;
    double *partials;

    int64_t step;
    double reductions[TUFA_MAX_REDUCTIONS];
    tufa_method method;
};

/* Checks a stencil against a field type, and starts a problem from them. */
tufa_status tf_problem_init(tufa_context *context, const tufa_stencil *stencil, tufa_type type, int dims,
                            tf_problem *problem);

/* Fits the plan and the arrays to the grid, if that was edited. */
tufa_status tf_sweep_follow_grid(tufa_sweep *sweep);

/* Checks the boundary conditions, and turns them into the sweep's rules and pins. */
tufa_status tf_sweep_set_boundaries(tufa_sweep *sweep, const tufa_boundary *boundaries, int count);

/* Gives the cells of regions their values, in the fields and in the spares, since no pass writes them. */
tufa_status tf_sweep_pin_regions(tufa_sweep *sweep);

#endif
