/* Conjugate gradients in mixed precision. Only x is double. Its residual is found anew in each iteration and
 * its step by an exact line search, so rounding in the float vectors costs speed at most, and never accuracy.
 */
#include <math.h>

#include "core/reduce.h"
#include "solve/diffusion.h"
#include "solve/iterate_elements.h"

enum {
    MOST_REMEMBERED = 256,
    TRIAL_ITERATIONS = 5,
};

/* If b z falls by less than this in a trial, the cycle gets this much more effort. */
constexpr double least_fall = 1e-2;
constexpr double more_effort = 32;

/* The tridiagonal matrix that the coefficients form. Its eigenvalues approach the preconditioned operator's.
 */
typedef struct {
    int size;
    double diagonal[MOST_REMEMBERED], squares[MOST_REMEMBERED]; /* the latter of the entries beside it */
    double last_step;
} lanczos;

typedef struct {
    tufa_diffusion *diffusion;
    iterate_args args;
    double scale; /* of b and z against the residual, which keeps them within float's range */
    double guess_size, guess_correction;
    bool is_done;
    double product; /* b z */
    double effort, trial_product;
    lanczos history;
} iteration;

typedef tufa_status (*sum_fn)(tufa_context *, const tf_backend *, int64_t, const iterate_args *);

static void remember(lanczos *history, double turn, double step)
{
    if (history->size == MOST_REMEMBERED)
        return;
    const double carried = history->size ? turn / history->last_step : 0;
    history->squares[history->size] = history->size ? carried / history->last_step : 0;
    history->diagonal[history->size++] = 1 / step + carried;
    history->last_step = step;
}

static double least_eigenvalue(const lanczos *history)
{
    double below = 0, above = 1;
    for (int round = 0; round < 40; round++) {
        const double middle = (below + above) / 2;
        double pivot = 1;
        for (int i = 0; i < history->size && pivot > 0; i++)
            pivot = history->diagonal[i] - middle - history->squares[i] / pivot;
        *(pivot > 0 ? &below : &above) = middle;
    }
    return above;
}

/* x's energy exceeds the least by at most b z over the least eigenvalue. That is found from above, and so is
 * trusted only as iterations pass. */
static double energy_error(const iteration *state, double energy)
{
    const int known = state->history.size;
    const double *weights = state->args.level.axis_weights;
    bool is_cubic = true; /* otherwise the slowest errors show later */
    for (int axis = 0; axis < state->diffusion->medium.topology.dims; axis++)
        is_cubic &= weights[axis] > 0.5;
    const double caution = known == 0 ? 1e4 : known == 1 ? 100 : known == 2 || !is_cubic ? 12 : 3;
    const double excess =
        caution * fabs(state->product) / state->scale / state->scale / least_eigenvalue(&state->history);
    return excess == 0 ? 0 : excess < energy ? excess / (energy - excess) : INFINITY;
}

static tufa_status sum(iteration *state, sum_fn element, double factor, int count, double *sums)
{
    tufa_context *context = state->diffusion->context;
    const int64_t chunks = tf_chunk_count(tf_level_size(&state->args.level));
    state->args.factor = factor;
    for (int i = 0; i < TF_MOST_SUMS; i++)
        state->args.sums[i] = state->diffusion->partials + i * chunks;
    TF_TRY(element(context, context->backend, chunks, &state->args));
    for (int i = 0; i < count; i++)
        TF_TRY(tf_reduce(context, TUFA_SUM, state->args.sums[i], chunks, &sums[i]));
    return TUFA_OK;
}

/* Finds x's residual and its correction z, and from them its error. */
static tufa_status assess(iteration *state, const tf_goal *goal, tf_progress *progress)
{
    double of_residual[TF_MOST_SUMS], of_correction[TF_MOST_SUMS];
    TF_TRY(sum(state, find_residual_for_each, state->scale, 3, of_residual));
    const double norm = sqrt(of_residual[0]);
    if (progress->iterations == 0 && norm > 0 && (norm < 1e-6 || norm > 1e12)) {
        state->scale = 1 / norm;
        TF_TRY(sum(state, find_residual_for_each, state->scale, 0, nullptr));
    }
    TF_TRY(tf_multigrid_cycle(&state->diffusion->multigrid));
    TF_TRY(sum(state, measure_correction_for_each, 0, 2, of_correction));
    if (!isfinite(norm + of_residual[1] + of_correction[1]))
        return TF_FAIL(
            state->diffusion->context, TUFA_DIVERGED,
            "the solver met NaN or infinity in iteration %d: check the sources and the first guess",
            progress->iterations);

    const double correction = sqrt(of_correction[1]) / state->scale;
    state->product = of_correction[0];
    if (progress->iterations == 0) {
        state->guess_size = sqrt(of_residual[1]);
        state->guess_correction = correction;
    }
    /* An answer of 0 has no size to measure against. */
    const double size = TF_MAX(sqrt(of_residual[1]), 1e-6 * state->guess_size);
    progress->energy = of_residual[2];
    if (goal->of_energy)
        progress->error = energy_error(state, progress->energy);
    else
        progress->error = correction == 0 ? 0 : correction / TF_MAX(size, correction);
    state->is_done =
        progress->error <= goal->tolerance &&
        (goal->reduction == 0 || correction <= goal->reduction * state->guess_correction + 1e-14 * size);
    return TUFA_OK;
}

/* Returns in *moved whether there was a way down. */
static tufa_status descend(iteration *state, double turn, bool *moved)
{
    tufa_context *context = state->diffusion->context;
    const int32_t size = tf_level_size(&state->args.level);
    double sums[TF_MOST_SUMS];
    state->args.factor = turn;
    TF_TRY(TF_FOR_EACH(context, turn_direction, size, &state->args));
    TF_TRY(sum(state, measure_direction_for_each, 0, 2, sums));
    const double step = sums[0] / sums[1];
    *moved = isfinite(step) && step != 0;
    if (!*moved)
        return TUFA_OK;
    if (step > 0)
        remember(&state->history, turn, step);
    state->args.factor = step / state->scale;
    return TF_FOR_EACH(context, advance_solution, size, &state->args);
}

/* Most problems do well with a cheap cycle, but long winding pores need its deep levels visited fully.
 * Returns whether the cycle changed, so that the iteration must start afresh from x. */
static bool strengthen(iteration *state, int iterations)
{
    if (iterations % TRIAL_ITERATIONS)
        return false;
    const bool is_slow = iterations > 0 && state->product > least_fall * state->trial_product;
    state->trial_product = state->product;
    state->effort *= is_slow ? more_effort : 1;
    if (!is_slow || !tf_multigrid_plan(&state->diffusion->multigrid, state->effort))
        return false;
    state->history.size = 0;
    return true;
}

tufa_status tf_diffusion_iterate(tufa_diffusion *diffusion, const double *sources, const tf_goal *goal,
                                 tf_progress *progress)
{
    tufa_context *context = diffusion->context;
    iteration state = {.diffusion = diffusion, .scale = 1, .effort = 1};
    *progress = (tf_progress){.error = NAN, .energy = NAN};
    if (!diffusion->direction)
        TF_TRY(tf_level_allocate(context, TUFA_OWNER_SOLVER, diffusion->multigrid.levels[0].end,
                                 sizeof *diffusion->direction, &diffusion->direction));
    state.args = (iterate_args){diffusion->multigrid.levels[0], sources, diffusion->x,
                                diffusion->direction,           0,       {nullptr}};
    tf_multigrid_plan(&diffusion->multigrid, state.effort);
    for (double previous = INFINITY;; progress->iterations++) {
        TF_TRY(assess(&state, goal, progress));
        if (progress->iterations)
            TF_TRY(tf_report_progress(context, progress->iterations,
                                      state.is_done ? progress->iterations : goal->max_iterations));
        if (state.is_done)
            return TUFA_OK;
        if (strengthen(&state, progress->iterations)) {
            TF_TRY(assess(&state, goal, progress));
            state.trial_product = state.product;
            previous = INFINITY;
        }
        bool moved = false;
        if (progress->iterations < goal->max_iterations)
            TF_TRY(descend(&state, previous > 0 && state.product > 0 ? state.product / previous : 0, &moved));
        if (!moved)
            return TF_FAIL(context, TUFA_NOT_CONVERGED,
                           "not converged: after %d iterations the error is about %.2g, and the tolerance "
                           "%.2g; allow more iterations, or a larger error",
                           progress->iterations, progress->error, goal->tolerance);
        previous = state.product;
    }
}
