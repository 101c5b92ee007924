/* A stencil as a linear operator: applying it, and finding out with random vectors whether it is one. */
#include <math.h>

#include "solve/krylov.h"
#include "solve/krylov_operator_elements.h"
#include "sweep/sweep.h"

/* Far above the rounding of float. Conjugate gradients bear less asymmetry than this. */
constexpr double most_asymmetry = 1e-4;

tufa_status tf_krylov_multiply(tufa_krylov *krylov, tufa_field *v, tufa_field *product)
{
    return tufa_sweep_apply(krylov->linear, krylov->params, v, product);
}

tufa_status tf_krylov_clear_regions(tufa_krylov *krylov, tufa_field *v)
{
    const tufa_sweep *sweep = krylov->linear;
    if (!sweep->problem.has_regions)
        return TUFA_OK;
    vector_args args = {.boundaries = sweep->boundaries, .vector = *v, .slots = v->grid->topology.slot_count};
    args.boundaries.labels = sweep->labels->data;
    return TF_FOR_EACH(krylov->context, clear_region_slot, args.slots, &args);
}

tufa_status tf_krylov_randomize(tufa_krylov *krylov, uint64_t seed, tufa_field *v)
{
    const vector_args args = {.vector = *v, .seed = seed};
    TF_TRY(
        TF_FOR_EACH(krylov->context, randomize_entry, v->grid->topology.slot_count * v->components, &args));
    return tf_krylov_clear_regions(krylov, v);
}

/* Given q = A r and its norm. A factor of -2 changes no rounding, so A(-2 r) must be just -2 q. */
static tufa_status check_linear(tufa_krylov *krylov, double size)
{
    double excess = 0;
    TF_TRY(tf_field_axpby(-2, krylov->r, 0, krylov->r));
    TF_TRY(tf_krylov_multiply(krylov, krylov->r, krylov->p));
    TF_TRY(tf_field_axpby(2, krylov->q, 1, krylov->p));
    TF_TRY(tf_field_norm(&krylov->summer, krylov->p, TUFA_NORM_2, &excess));
    if (excess <= tf_krylov_epsilon(krylov) * size)
        return TUFA_OK;
    return TF_FAIL(krylov->context, TUFA_INVALID,
                   "stencil %s is not linear in its field: if it adds a source term, move that into f",
                   krylov->name);
}

/* Goes on from there, with q = A r / -2. For random p, p.q is about as large as q's norm. */
static tufa_status check_symmetric(tufa_krylov *krylov, double size)
{
    double forth = 0, back = 0;
    TF_TRY(tf_krylov_randomize(krylov, 1, krylov->p));
    TF_TRY(tf_field_dot(&krylov->summer, krylov->p, krylov->q, &forth));
    TF_TRY(tf_krylov_multiply(krylov, krylov->p, krylov->q));
    TF_TRY(tf_field_dot(&krylov->summer, krylov->r, krylov->q, &back));
    if (fabs(forth - back / -2) <= most_asymmetry * size)
        return TUFA_OK;
    return TF_FAIL(krylov->context, TUFA_INVALID,
                   "stencil %s is not symmetric, as conjugate gradients need: use TUFA_BICGSTAB",
                   krylov->name);
}

tufa_status tf_krylov_probe(tufa_krylov *krylov)
{
    double size = 0;
    TF_TRY(tf_krylov_randomize(krylov, 0, krylov->r));
    TF_TRY(tf_krylov_multiply(krylov, krylov->r, krylov->q));
    TF_TRY(tf_field_norm(&krylov->summer, krylov->q, TUFA_NORM_2, &size));
    if (!isfinite(size))
        return TF_FAIL(
            krylov->context, TUFA_DIVERGED,
            "stencil %s makes NaN or infinity of finite values: check its coefficients and parameters",
            krylov->name);
    TF_TRY(check_linear(krylov, size));
    return krylov->method == TUFA_CG ? check_symmetric(krylov, size) : TUFA_OK;
}
