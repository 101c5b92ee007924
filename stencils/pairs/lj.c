/* The Lennard-Jones model: one pass for forces alone, and one that also sums the energy and the virial. */
#include <math.h>
#include <stdlib.h>

#include <tufa/lennard_jones.h>

#include "../try.h"
#include "callbacks.h"
#include "force.h"

struct tufa_lj {
    tufa_context *context; /* which the passes keep alive */
    lj_params params;
    tufa_pairs *forces, *survey;
};

static tufa_status set_up(tufa_lj *lj, tufa_verlet_list *list, const tufa_lj_options *options)
{
    const double epsilon = options->epsilon ? options->epsilon : 1,
                 sigma = options->sigma ? options->sigma : 1;
    if (!(epsilon > 0 && sigma > 0 && isfinite(epsilon) && isfinite(sigma)))
        return tufa_context_fail(lj->context, TUFA_INVALID,
                                 "epsilon and sigma must be positive and finite, not %g and %g", epsilon,
                                 sigma);
    const double sigma2 = sigma * sigma;
    lj->params = (lj_params){sigma2, 48 * epsilon / sigma2, 24 * epsilon / sigma2, 2 * epsilon};
    const tufa_pair_bindings bindings = bind_force(options->accumulate);
    TRY(tufa_pairs_create(list, &tf_lj_forces, &bindings, &lj->forces));
    return tufa_pairs_create(list, &tf_lj_survey, &bindings, &lj->survey);
}

tufa_status tufa_lj_create(tufa_verlet_list *list, const tufa_lj_options *options, tufa_lj **lj)
{
    tufa_context *context = tufa_particles_context(tufa_verlet_list_particles(list));
    *lj = calloc(1, sizeof **lj);
    if (!*lj)
        return tufa_context_fail(context, TUFA_OUT_OF_MEMORY, "out of host memory for a Lennard-Jones model");
    (*lj)->context = context;
    const tufa_status status = set_up(*lj, list, options ? options : &(tufa_lj_options){});
    if (status != TUFA_OK) {
        tufa_lj_destroy(*lj);
        *lj = nullptr;
    }
    return status;
}

void tufa_lj_destroy(tufa_lj *lj)
{
    if (!lj)
        return;
    tufa_pairs_destroy(lj->forces);
    tufa_pairs_destroy(lj->survey);
    free(lj);
}

tufa_status tufa_lj_compute(tufa_lj *lj, tufa_lj_report *report)
{
    double totals[LJ_SUMS];
    const tufa_status status =
        tufa_pairs_run(report ? lj->survey : lj->forces, &lj->params, report ? totals : nullptr);
    if (status == TUFA_DIVERGED)
        return tufa_context_fail(lj->context, status, "%s: another atom is on top of it, or nearly so",
                                 tufa_context_error(lj->context));
    if (status == TUFA_OK && report)
        *report = (tufa_lj_report){totals[LJ_ENERGY], totals[LJ_VIRIAL], (int64_t)totals[LJ_NEIGHBORS] / 2};
    return status;
}

tufa_status tufa_lj_compile(tufa_context *context, tufa_type type, int compute_capability)
{
    TRY(tufa_pairs_compile(context, &tf_lj_forces, type, compute_capability));
    return tufa_pairs_compile(context, &tf_lj_survey, type, compute_capability);
}
