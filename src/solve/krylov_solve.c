/* One solve. A method's own residual drifts from the true one, so it only says when to look: the true one
 * decides, and starts another cycle if it is still too large. All work is on a copy of u. */
#include <math.h>

#include "solve/krylov.h"

enum {
    DEFAULT_ITERATIONS = 10000,
};

typedef struct {
    const tufa_field *f;
    double tolerance;
    double source_norm; /* of f - stencil(0) */
    double residual;
    tf_cycle cycle;
} attempt;

/* r = f - stencil(v). */
static tufa_status take_residual(tufa_krylov *krylov, const tufa_field *f, tufa_field *v, double *norm)
{
    TF_TRY(tufa_sweep_apply(krylov->affine, krylov->params, v, krylov->r));
    TF_TRY(tf_field_axpby(f ? 1 : 0, f, -1, krylov->r));
    TF_TRY(tf_krylov_clear_regions(krylov, krylov->r));
    return tf_field_norm(&krylov->summer, krylov->r, TUFA_NORM_2, norm);
}

static tufa_status update_residual(tufa_krylov *krylov, attempt *solve)
{
    TF_TRY(take_residual(krylov, solve->f, krylov->x, &solve->cycle.scale));
    solve->residual = solve->cycle.scale == 0 ? 0 : solve->cycle.scale / solve->source_norm;
    return TUFA_OK;
}

/* Makes x 0, except in regions. */
static tufa_status clear_unknowns(tufa_krylov *krylov)
{
    TF_TRY(tf_field_axpby(1, krylov->x, 0, krylov->p));
    TF_TRY(tf_krylov_clear_regions(krylov, krylov->p));
    return tf_field_axpby(-1, krylov->p, 1, krylov->x);
}

static tufa_status start(tufa_krylov *krylov, const tufa_field *u, attempt *solve)
{
    TF_TRY(tf_krylov_probe(krylov));
    TF_TRY(tf_field_clear(krylov->p));
    TF_TRY(take_residual(krylov, solve->f, krylov->p, &solve->source_norm));
    if (!isfinite(solve->source_norm))
        return TF_FAIL(krylov->context, TUFA_INVALID, "f holds NaN or infinity");
    TF_TRY(tf_field_axpby(1, u, 0, krylov->x));
    if (solve->source_norm == 0)
        TF_TRY(clear_unknowns(krylov));
    TF_TRY(update_residual(krylov, solve));
    if (!isfinite(solve->residual))
        return TF_FAIL(krylov->context, TUFA_INVALID,
                       "the first guess holds NaN or infinity, or is far too large");
    return TUFA_OK;
}

static tufa_status run_cycle(tufa_krylov *krylov, attempt *solve)
{
    tf_cycle *cycle = &solve->cycle;
    /* Enough to tell progress from none, and no more than rounding lets one cycle gain. */
    cycle->target = fmax(fmin(solve->tolerance / solve->residual, 0.25), tf_krylov_epsilon(krylov));
    cycle->state = TF_CYCLE_RUNNING;
    TF_TRY(tf_field_axpby(1 / cycle->scale, krylov->r, 0, krylov->r));
    const tufa_status status =
        krylov->method == TUFA_CG ? tf_krylov_run_cg(krylov, cycle) : tf_krylov_run_bicgstab(krylov, cycle);
    if (status != TUFA_OK && status != TUFA_CANCELLED)
        return status;
    TF_TRY(update_residual(krylov, solve));
    if (!isfinite(solve->residual))
        return TF_FAIL(krylov->context, TUFA_DIVERGED, "the solution for stencil %s overflows %s",
                       krylov->name, tufa_type_name(krylov->x->type));
    return status;
}

/* Why another cycle would not help, or NULL. `before` is the residual that the last one started from. */
static const char *reason_to_stop(const tufa_krylov *krylov, const attempt *solve, double before)
{
    const tf_cycle *cycle = &solve->cycle;
    if (cycle->state == TF_CYCLE_MET_INDEFINITE)
        return "the operator is indefinite or singular; if it is indefinite, use TUFA_BICGSTAB";
    if (cycle->iterations == cycle->max_iterations)
        return "allow more iterations, or give a preconditioner";
    if (solve->residual <= before / 2)
        return nullptr;
    if (cycle->state == TF_CYCLE_BROKE_DOWN)
        return "the method broke down, as it does if the operator or preconditioner is singular or skew";
    return krylov->x->type == TUFA_F32
               ? "rounding allows no less; raise the tolerance, or use f64"
               : "rounding allows no less; raise the tolerance, and check that a solution exists";
}

static tufa_status converge(tufa_krylov *krylov, attempt *solve)
{
    for (double before = INFINITY; solve->residual > solve->tolerance;) {
        const char *reason = reason_to_stop(krylov, solve, before);
        if (reason)
            return TF_FAIL(krylov->context, TUFA_NOT_CONVERGED,
                           "the residual for stencil %s is %.3g after %d iterations, not %.3g: %s",
                           krylov->name, solve->residual, solve->cycle.iterations, solve->tolerance, reason);
        before = solve->residual;
        TF_TRY(run_cycle(krylov, solve));
    }
    return TUFA_OK;
}

static tufa_status read_options(const tufa_krylov *krylov, const tufa_solve_options *options, attempt *solve)
{
    const tufa_solve_options given = options ? *options : (tufa_solve_options){};
    if (!isfinite(given.tolerance) || given.tolerance < 0 || given.max_iterations < 0)
        return TF_FAIL(krylov->context, TUFA_INVALID,
                       "the tolerance and the most iterations must be finite and not negative, not %g and %d",
                       given.tolerance, given.max_iterations);
    solve->tolerance = given.tolerance ? given.tolerance : krylov->x->type == TUFA_F64 ? 1e-9 : 1e-5;
    solve->cycle.max_iterations = given.max_iterations ? given.max_iterations : DEFAULT_ITERATIONS;
    return TUFA_OK;
}

static tufa_status solve_for(tufa_krylov *krylov, tufa_field *u, const tufa_solve_options *options,
                             attempt *solve)
{
    if (!u)
        return TF_FAIL(krylov->context, TUFA_INVALID, "a solve needs a field u");
    TF_TRY(tf_check_alike(u, krylov->x, "u and the solver's vectors"));
    if (solve->f)
        TF_TRY(tf_check_alike(solve->f, u, "f and u"));
    TF_TRY(read_options(krylov, options, solve));
    TF_TRY(start(krylov, u, solve));
    const tufa_status status = converge(krylov, solve);
    if (status == TUFA_OK || status == TUFA_NOT_CONVERGED || status == TUFA_CANCELLED)
        TF_TRY(tufa_field_copy(krylov->x, u));
    return status;
}

tufa_status tufa_krylov_solve(tufa_krylov *krylov, const void *params, tufa_field *u, const tufa_field *f,
                              const tufa_solve_options *options, tufa_solve_result *result)
{
    attempt solve = {.f = f, .residual = NAN};
    krylov->params = params;
    const tufa_status status = solve_for(krylov, u, options, &solve);
    if (result)
        *result = (tufa_solve_result){solve.cycle.iterations, status == TUFA_DIVERGED ? NAN : solve.residual};
    return status;
}
