/* The recurrences of conjugate gradients and BiCGStab, in forms that bear a preconditioner which varies. */
#include <math.h>

#include "solve/krylov.h"

static tufa_status check_finite(const tufa_krylov *krylov, double value)
{
    if (isfinite(value))
        return TUFA_OK;
    return TF_FAIL(
        krylov->context, TUFA_DIVERGED,
        "solving with stencil %s produced NaN or infinity: check that the operator is not singular%s",
        krylov->name, krylov->preconditioner ? ", and what the preconditioner writes" : "");
}

static tufa_status dot(const tufa_krylov *krylov, const tufa_field *x, const tufa_field *y, double *result)
{
    TF_TRY(tf_field_dot(&krylov->summer, x, y, result));
    return check_finite(krylov, *result);
}

/* Points *z at the preconditioned v, which may be v itself. */
static tufa_status precondition(tufa_krylov *krylov, tufa_field *v, tufa_field **z)
{
    tufa_context *context = krylov->context;
    *z = krylov->preconditioner ? krylov->z : v;
    if (!krylov->preconditioner)
        return TUFA_OK;
    TF_TRY(tf_field_clear(*z));
    TF_TRY(context->backend->finish(context));

    const tufa_progress_fn progress = context->progress;
    context->progress = nullptr;
    context->error[0] = '\0';
    const tufa_status status = krylov->preconditioner(v, *z, krylov->preconditioner_user);
    context->progress = progress;
    if (status != TUFA_OK && status != TUFA_NOT_CONVERGED)
        return TF_FAIL(context, status, "the preconditioner failed%s%s", context->error[0] ? ": " : "",
                       context->error);
    return tf_krylov_clear_regions(krylov, *z);
}

/* Moves x along a direction, and r to match. `product` is A times the direction. */
static tufa_status advance(tufa_krylov *krylov, tf_cycle *cycle, double step, const tufa_field *direction,
                           const tufa_field *product, double *r_squared)
{
    TF_TRY(tf_field_axpby(step * cycle->scale, direction, 1, krylov->x));
    TF_TRY(tf_field_axpby(-step, product, 1, krylov->r));
    TF_TRY(dot(krylov, krylov->r, krylov->r, r_squared));
    if (sqrt(*r_squared) <= cycle->target)
        cycle->state = TF_CYCLE_REACHED_TARGET;
    return TUFA_OK;
}

static tufa_status count_iteration(const tufa_krylov *krylov, tf_cycle *cycle)
{
    if (++cycle->iterations == cycle->max_iterations && cycle->state == TF_CYCLE_RUNNING)
        cycle->state = TF_CYCLE_RAN_OUT;
    return tf_report_progress(krylov->context, cycle->iterations, cycle->max_iterations);
}

static tufa_status end_cycle(tf_cycle *cycle, tf_cycle_state state)
{
    cycle->state = state;
    return TUFA_OK;
}

/* What an iteration hands to the next. All start at 0, but for r.r. */
typedef struct {
    double r_squared;
    double rho;       /* r.z, or r.shadow for BiCGStab */
    double curvature; /* p.Ap */
    double alpha, omega;
} recurrence;

/* Makes p the next direction, conjugate to the last. */
static tufa_status turn_cg(tufa_krylov *krylov, recurrence *last)
{
    tufa_field *z = nullptr;
    double rho = last->r_squared, beta = last->rho ? rho / last->rho : 0;
    TF_TRY(precondition(krylov, krylov->r, &z));
    if (krylov->preconditioner) {
        double overlap = 0;
        TF_TRY(dot(krylov, z, krylov->r, &rho));
        TF_TRY(dot(krylov, z, krylov->q, &overlap));
        beta = last->curvature ? -overlap / last->curvature : 0;
    }
    last->rho = rho;
    return tf_field_axpby(1, z, beta, krylov->p);
}

static tufa_status iterate_cg(tufa_krylov *krylov, tf_cycle *cycle, recurrence *last)
{
    double curvature = 0;
    TF_TRY(turn_cg(krylov, last));
    TF_TRY(tf_krylov_multiply(krylov, krylov->p, krylov->q));
    TF_TRY(dot(krylov, krylov->p, krylov->q, &curvature));
    if (curvature == 0 || last->rho == 0)
        return end_cycle(cycle, TF_CYCLE_BROKE_DOWN);
    if (last->curvature != 0 && (curvature > 0) != (last->curvature > 0))
        return end_cycle(cycle, TF_CYCLE_MET_INDEFINITE);
    last->curvature = curvature;
    TF_TRY(advance(krylov, cycle, last->rho / curvature, krylov->p, krylov->q, &last->r_squared));
    return count_iteration(krylov, cycle);
}

tufa_status tf_krylov_run_cg(tufa_krylov *krylov, tf_cycle *cycle)
{
    for (recurrence last = {.r_squared = 1}; cycle->state == TF_CYCLE_RUNNING;)
        TF_TRY(iterate_cg(krylov, cycle, &last));
    return TUFA_OK;
}

/* The first half of an iteration: a step of biconjugate gradients. */
static tufa_status step_biconjugate(tufa_krylov *krylov, tf_cycle *cycle, recurrence *last)
{
    tufa_field *z = nullptr;
    double rho = 0, pivot = 0;
    TF_TRY(dot(krylov, krylov->shadow, krylov->r, &rho));
    const double beta = last->rho ? rho / last->rho * (last->alpha / last->omega) : 0;
    TF_TRY(tf_field_axpby(-last->omega, krylov->q, 1, krylov->p));
    TF_TRY(tf_field_axpby(1, krylov->r, beta, krylov->p));
    TF_TRY(precondition(krylov, krylov->p, &z));
    TF_TRY(tf_krylov_multiply(krylov, z, krylov->q));
    TF_TRY(dot(krylov, krylov->shadow, krylov->q, &pivot));
    if (rho == 0 || pivot == 0)
        return end_cycle(cycle, TF_CYCLE_BROKE_DOWN);
    last->rho = rho;
    last->alpha = rho / pivot;
    return advance(krylov, cycle, last->alpha, z, krylov->q, &last->r_squared);
}

/* The second half: the step along r that leaves the least residual. */
static tufa_status step_stabilizing(tufa_krylov *krylov, tf_cycle *cycle, recurrence *last)
{
    tufa_field *z = nullptr;
    double overlap = 0, t_squared = 0;
    TF_TRY(precondition(krylov, krylov->r, &z));
    TF_TRY(tf_krylov_multiply(krylov, z, krylov->t));
    TF_TRY(dot(krylov, krylov->t, krylov->r, &overlap));
    TF_TRY(dot(krylov, krylov->t, krylov->t, &t_squared));
    if (fabs(overlap) <= tf_krylov_epsilon(krylov) * sqrt(t_squared) * sqrt(last->r_squared))
        return end_cycle(cycle, TF_CYCLE_BROKE_DOWN);
    last->omega = overlap / t_squared;
    return advance(krylov, cycle, last->omega, z, krylov->t, &last->r_squared);
}

tufa_status tf_krylov_run_bicgstab(tufa_krylov *krylov, tf_cycle *cycle)
{
    /* The usual shadow, r itself, breaks down on point sources and on sources along a boundary. */
    TF_TRY(tf_krylov_randomize(krylov, (uint64_t)cycle->iterations, krylov->shadow));
    for (recurrence last = {.r_squared = 1}; cycle->state == TF_CYCLE_RUNNING;) {
        TF_TRY(step_biconjugate(krylov, cycle, &last));
        if (cycle->state == TF_CYCLE_RUNNING)
            TF_TRY(step_stabilizing(krylov, cycle, &last));
        TF_TRY(count_iteration(krylov, cycle));
    }
    return TUFA_OK;
}
