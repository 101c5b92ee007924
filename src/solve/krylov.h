/* The insides of the Krylov solvers. */
#ifndef TF_KRYLOV_H
#define TF_KRYLOV_H

#include <float.h>

#include <tufa/krylov.h>

#include "solve/algebra.h"

struct tufa_krylov {
    tufa_context *context;
    tufa_grid *grid;
    const char *name; /* the stencil's */
    tufa_krylov_method method;
    tufa_preconditioner_fn preconditioner;
    void *preconditioner_user;
    const void *params; /* of the solve under way */

    /* The stencil under the given boundaries, and under the same with every value 0: the operator A. Taking A
     * as stencil(v) - stencil(0) instead would lose the digits of a small v. They may be one sweep. */
    tufa_sweep *affine, *linear;
    tf_summer summer;

    /* The iterate, the residual, the direction and A times it. All but x are 0 in regions. */
    tufa_field *x, *r, *p, *q;
    tufa_field *z;          /* with a preconditioner */
    tufa_field *shadow, *t; /* for BiCGStab */
};

typedef enum {
    TF_CYCLE_RUNNING,
    TF_CYCLE_REACHED_TARGET,
    TF_CYCLE_RAN_OUT,
    TF_CYCLE_BROKE_DOWN,
    TF_CYCLE_MET_INDEFINITE,
} tf_cycle_state;

/* The iterations from one true residual to the next. r starts with norm 1, which keeps every product in range
 * whatever the problem's units. */
typedef struct {
    double scale;                   /* what r was divided by */
    double target;                  /* for r's norm */
    int iterations, max_iterations; /* of the whole solve */
    tf_cycle_state state;
} tf_cycle;

/* Each improves x until the cycle ends. */
tufa_status tf_krylov_run_cg(tufa_krylov *krylov, tf_cycle *cycle);
tufa_status tf_krylov_run_bicgstab(tufa_krylov *krylov, tf_cycle *cycle);

/* Refuses an operator that does not suit the method. This overwrites r, p and q. */
tufa_status tf_krylov_probe(tufa_krylov *krylov);

/* product = A v. */
tufa_status tf_krylov_multiply(tufa_krylov *krylov, tufa_field *v, tufa_field *product);

/* Gives the unknowns seeded values between -1 and 1. */
tufa_status tf_krylov_randomize(tufa_krylov *krylov, uint64_t seed, tufa_field *v);

tufa_status tf_krylov_clear_regions(tufa_krylov *krylov, tufa_field *v);

static inline double tf_krylov_epsilon(const tufa_krylov *krylov)
{
    return krylov->x->type == TUFA_F64 ? DBL_EPSILON : FLT_EPSILON;
}

#endif
