/* What all iterative solvers share. A solve returns TUFA_OK only if it converged. Otherwise it returns
 * TUFA_NOT_CONVERGED or TUFA_CANCELLED and leaves its last iterate, or TUFA_DIVERGED or an error and leaves
 * the field as it was. It reports each iteration to the context's progress callback. */
#ifndef TUFA_SOLVE_H
#define TUFA_SOLVE_H

#include <tufa/context.h>

/* Zero in any member, or NULL for all, selects the default, which each solver states. */
typedef struct {
    double tolerance; /* for tufa_solve_result's residual */
    int max_iterations;
} tufa_solve_options;

typedef struct {
    int iterations;
    double residual; /* relative; each solver states its measure */
} tufa_solve_result;

#endif
