/* Steady solves, implicit steps and fluxes, between a user's fields and the solver's nodes. */
#include <math.h>

#include "solve/diffusion_elements.h"

tufa_status tf_goal_init(tufa_context *context, double tolerance, double default_tolerance,
                         int max_iterations, tf_goal *goal)
{
    if (!(tolerance >= 0 && tolerance < 1) || max_iterations < 0)
        return TF_FAIL(context, TUFA_INVALID,
                       "the tolerance must lie between 0 and 1, and the iterations not be negative");
    *goal = (tf_goal){tolerance > 0 ? tolerance : default_tolerance, max_iterations ? max_iterations : 200, 0,
                      false};
    return TUFA_OK;
}

static tufa_status check_field(const tufa_diffusion *diffusion, const tufa_field *field, const char *name,
                               int components)
{
    if (!field || field->grid != diffusion->grid || field->components != components ||
        !tufa_type_is_real(field->type))
        return TF_FAIL(diffusion->context, TUFA_INVALID,
                       "%s must be a float or double field of %d component%s, on the solver's grid", name,
                       components, components == 1 ? "" : "s");
    return TUFA_OK;
}

/* Sets x to u, and the sources, unless they are NULL, to the inflow + f + rate * u. */
static tufa_status import(tufa_diffusion *diffusion, const tufa_field *u, const tufa_field *f, double rate,
                          bool has_sources)
{
    tufa_context *context = diffusion->context;
    if (has_sources && !diffusion->sources)
        TF_TRY(tf_level_allocate(context, TUFA_OWNER_SOLVER, diffusion->multigrid.levels[0].end,
                                 sizeof *diffusion->sources, &diffusion->sources));
    TF_TRY(tf_field_refresh_images(u));
    TF_TRY(tf_field_refresh_images(f));
    const node_args args = {diffusion->medium,
                            tf_values_of(u),
                            tf_values_of(f),
                            diffusion->x,
                            has_sources ? diffusion->sources : nullptr,
                            diffusion->inflow,
                            0,
                            rate};
    return TF_FOR_EACH(context, import_slot, diffusion->medium.topology.slot_count, &args);
}

tufa_status tf_diffusion_export(tufa_diffusion *diffusion, double keep, double factor, tufa_field *u)
{
    const node_args args = {
        .medium = diffusion->medium, .u = tf_values_of(u), .x = diffusion->x, .keep = keep, .factor = factor};
    TF_TRY(TF_FOR_EACH(diffusion->context, export_slot, diffusion->medium.topology.slot_count, &args));
    return diffusion->context->backend->finish(diffusion->context);
}

/* In a floating part the shift alone settles the mean, and below this it drowns in rounding. */
static tufa_status check_shift(tufa_diffusion *diffusion, double shift)
{
    const double least = 1e-12;
    if (shift == 0 || shift >= least)
        return TUFA_OK;
    TF_TRY(tf_floating_find(diffusion));
    if (!diffusion->floating.count)
        return TUFA_OK;
    return TF_FAIL(diffusion->context, TUFA_INVALID,
                   "a connected part has no fixed value, so c + 1 / dt must be at least %.3g: solve for the "
                   "steady state instead",
                   least / diffusion->medium.scale);
}

/* Solves (A + rate) x = f + rate * u. */
static tufa_status solve(tufa_diffusion *diffusion, const tufa_field *u, const tufa_field *f, double rate,
                         const tufa_solve_options *options, tufa_solve_result *result)
{
    const tufa_solve_options chosen = options ? *options : (tufa_solve_options){.tolerance = 0};
    if (result)
        *result = (tufa_solve_result){.residual = NAN};
    tf_goal goal;
    TF_TRY(check_field(diffusion, u, "u", 1));
    if (f)
        TF_TRY(check_field(diffusion, f, "f", 1));
    TF_TRY(tf_goal_init(diffusion->context, chosen.tolerance, u->type == TUFA_F32 ? 1e-6 : 1e-9,
                        chosen.max_iterations, &goal));

    const double shift = (diffusion->c + rate) * diffusion->medium.scale;
    const bool has_sources = f || diffusion->inflow || rate > 0;
    /* A step may change u by less than the tolerance, and must still be taken. */
    goal.reduction = rate > 0 ? TF_MIN(sqrt(goal.tolerance), 1e-3) : 0;
    TF_TRY(check_shift(diffusion, shift));
    TF_TRY(tf_multigrid_shift(&diffusion->multigrid, shift));
    TF_TRY(import(diffusion, u, f, rate, has_sources));
    double *sources = has_sources ? diffusion->sources : nullptr;
    if (shift == 0)
        TF_TRY(tf_floating_prepare(diffusion, sources));
    tf_progress progress;
    const tufa_status status = tf_diffusion_iterate(diffusion, sources, &goal, &progress);
    if (result)
        *result = (tufa_solve_result){progress.iterations, progress.error};
    if (shift == 0)
        TF_TRY(tf_floating_restore(diffusion));
    return status;
}

tufa_status tufa_diffusion_solve(tufa_diffusion *diffusion, tufa_field *u, const tufa_field *f,
                                 const tufa_solve_options *options, tufa_solve_result *result)
{
    const tufa_status status = solve(diffusion, u, f, 0, options, result);
    if (status == TUFA_OK || status == TUFA_NOT_CONVERGED || status == TUFA_CANCELLED)
        TF_TRY(tf_diffusion_export(diffusion, 0, 1, u));
    return status;
}

tufa_status tufa_diffusion_step(tufa_diffusion *diffusion, tufa_field *u, const tufa_field *f, double dt,
                                tufa_time_scheme scheme, const tufa_solve_options *options,
                                tufa_solve_result *result)
{
    if (!(dt > 0 && isnormal(2 / dt)) || (unsigned)scheme > TUFA_CRANK_NICOLSON)
        return TF_FAIL(diffusion->context, TUFA_INVALID,
                       "the time step must be positive and finite, and its scheme known");
    /* Crank-Nicolson is a backward step to the middle, and as far again. */
    const double parts = scheme == TUFA_CRANK_NICOLSON ? 2 : 1;
    TF_TRY(solve(diffusion, u, f, parts / dt, options, result));
    return tf_diffusion_export(diffusion, 1 - parts, parts, u);
}

tufa_status tufa_diffusion_flux(tufa_diffusion *diffusion, const tufa_field *u, tufa_field *flux)
{
    TF_TRY(check_field(diffusion, u, "u", 1));
    TF_TRY(check_field(diffusion, flux, "the flux", diffusion->grid->topology.dims));
    TF_TRY(tf_diffusion_read_fields(diffusion));
    TF_TRY(import(diffusion, u, nullptr, 0, false));
    return tf_diffusion_write_flux(diffusion, 1, -1, flux);
}
