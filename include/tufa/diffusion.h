/* Solves  -div(k grad u) + c u = f  on any grid, and steps  du/dt = div(k grad u) - c u + f  implicitly, by
 * conjugate gradients with a multigrid preconditioner. See docs/solvers.md.
 *
 * The scheme is cell-centred finite volumes, with the harmonic mean of k on each face. Toward a wall or a
 * cell that has no k, it is the cell's own. */
#ifndef TUFA_DIFFUSION_H
#define TUFA_DIFFUSION_H

#include <tufa/solve.h>
#include <tufa/sweep.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_UNKNOWNS = 700000000,
};

typedef struct tufa_diffusion tufa_diffusion;

/* Zero in any member selects its default. Every field has one component, and is read when the solver is
 * created and by tufa_diffusion_flux. */
typedef struct {
    double spacing[3]; /* a cell's edges; by default 1 */

    /* k is the product of these three, each by default 1. Cells where it is 0 take no part and keep their
     * values. */
    double k;
    const double *k_by_label; /* 256 entries */
    tufa_field *k_by_cell;

    /* c is the sum of these two. Neither k nor c may be negative, and k above 0 may vary by a factor of 1e12.
     */
    double c;
    tufa_field *c_by_cell;

    /* By default nothing flows through faces and walls. TUFA_FIXED_WALL fixes u on a face or wall itself, and
     * TUFA_FIXED_VALUE at the centre of the cell behind it. A boundary that matches no cell is an error. */
    const tufa_boundary *boundaries;
    int boundary_count;
    tufa_field *labels; /* TUFA_U8, for k_by_label and for TUFA_AT_REGION */
} tufa_diffusion_options;

typedef enum {
    TUFA_BACKWARD_EULER, /* first order; never overshoots */
    TUFA_CRANK_NICOLSON, /* second order */
} tufa_time_scheme;

/* The options that passing NULL to tufa_diffusion_create selects. */
tufa_diffusion_options tufa_diffusion_defaults(void);

/* Builds the operator and its multigrid hierarchy, which all later solves and steps reuse. */
tufa_status tufa_diffusion_create(tufa_grid *grid, const tufa_diffusion_options *options,
                                  tufa_diffusion **diffusion);

/* Frees the solver. */
void tufa_diffusion_destroy(tufa_diffusion *diffusion);

/* Solves for u, a float or double field that holds a first guess. `f` is NULL for 0, and `result` may be
 * NULL.
 *
 * The residual is the preconditioned one over the size of u, so it estimates u's relative error. The
 * tolerance is by default 1e-9, or 1e-6 for a float field, and the iterations at most 200.
 *
 * Where c is 0 and a connected part touches no fixed value, u is only known up to a constant: that part keeps
 * the mean of the guess. Its sources and inflows must then cancel. A remainder of up to 1 % of their sizes,
 * as sampling leaves, is spread over the part and taken away; more is an error. */
tufa_status tufa_diffusion_solve(tufa_diffusion *diffusion, tufa_field *u, const tufa_field *f,
                                 const tufa_solve_options *options, tufa_solve_result *result);

/* Takes u through one time step, whose length may change from call to call. Where a part touches no fixed
 * value, it is at most 1e12 spacing^2 / k. The rest is as for a solve, but u stays as it was unless the step
 * converges. */
tufa_status tufa_diffusion_step(tufa_diffusion *diffusion, tufa_field *u, const tufa_field *f, double dt,
                                tufa_time_scheme scheme, const tufa_solve_options *options,
                                tufa_solve_result *result);

/* Writes -k grad u, the mean over each cell's two faces along each axis, into a float or double field with a
 * component for each dimension. It is 0 in cells that take no part and in regions. */
tufa_status tufa_diffusion_flux(tufa_diffusion *diffusion, const tufa_field *u, tufa_field *flux);

TUFA_END_DECLS

#endif
