/* Solves  stencil(u) = f  for any stencil that is linear in u, without a matrix. What the callback writes
 * with tufa_set is the operator's value; boundaries may fix any values. See docs/krylov.md. */
#ifndef TUFA_KRYLOV_H
#define TUFA_KRYLOV_H

#include <tufa/solve.h>
#include <tufa/sweep.h>

TUFA_BEGIN_DECLS

typedef struct tufa_krylov tufa_krylov;

typedef enum {
    TUFA_CG,       /* conjugate gradients, for symmetric operators whose eigenvalues have one sign */
    TUFA_BICGSTAB, /* for others too, at twice the work an iteration */
} tufa_krylov_method;

/* Roughly solves  stencil(z) = r  with every boundary value 0. On entry z is 0. It need not do the same in
 * each call, and TUFA_NOT_CONVERGED counts as success; any other failure ends the solve. The context's
 * progress callback is off meanwhile. */
typedef tufa_status (*tufa_preconditioner_fn)(const tufa_field *r, tufa_field *z, void *user);

/* Zero in any member selects its default. */
typedef struct {
    tufa_krylov_method method;

    /* As for a sweep. Each solve reads the coefficients afresh. */
    tufa_field *coefficients[TUFA_MAX_FIELDS];
    const tufa_boundary *boundaries;
    int boundary_count;
    tufa_field *labels;

    tufa_preconditioner_fn preconditioner; /* by default none */
    void *preconditioner_user;
} tufa_krylov_options;

/* The options that passing NULL to tufa_krylov_create selects. */
tufa_krylov_options tufa_krylov_defaults(void);

/* Creates a solver, with its work vectors, for fields of type TUFA_F32 or TUFA_F64. */
tufa_status tufa_krylov_create(tufa_grid *grid, const tufa_stencil *stencil, tufa_type type,
                               const tufa_krylov_options *options, tufa_krylov **krylov);

/* Frees the solver. */
void tufa_krylov_destroy(tufa_krylov *krylov);

/* Solves for u, which holds a first guess. u and f have the solver's type and all the stencil's components.
 * `f` is NULL for 0, and `result` may be NULL. Cells in regions are no unknowns: they get their fixed value,
 * or keep their own.
 *
 * The residual is |f - stencil(u)| / |f - stencil(0)| in the 2-norm, computed from the u that is returned. If
 * the divisor is 0, so is u. The tolerance is by default 1e-9, or 1e-5 for float, and the iterations at most
 * 10000.
 *
 * TUFA_INVALID refuses a stencil that is not linear, or under TUFA_CG not symmetric, and an f or guess that
 * is not finite. TUFA_NOT_CONVERGED also reports a breakdown, an indefinite operator under TUFA_CG, and a
 * tolerance that rounding puts out of reach. */
tufa_status tufa_krylov_solve(tufa_krylov *krylov, const void *params, tufa_field *u, const tufa_field *f,
                              const tufa_solve_options *options, tufa_solve_result *result);

TUFA_END_DECLS

#endif
