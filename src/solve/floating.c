/* Where nothing fixes u, the steady equation is singular: it has a solution only if the sources cancel, and
 * then one for every added constant. */
#include "core/reduce.h"
#include "solve/diffusion.h"
#include "solve/floating_elements.h"

constexpr double most_imbalance = 0.01;

/* Sets args->means to each part's mean of args->values, or without args->sizes to the sum. */
static tufa_status average(tufa_diffusion *diffusion, part_sum_args *args)
{
    tufa_context *context = diffusion->context;
    const int32_t count = diffusion->floating.count;
    args->size = tf_level_size(diffusion->multigrid.levels);
    args->parts = diffusion->floating.parts;
    args->partials = diffusion->partials;
    if (args->values) {
        TF_TRY(TF_FOR_EACH(context, find_largest, tf_chunk_count(args->size), args));
        TF_TRY(tf_reduce(context, TUFA_MAX, args->partials, tf_chunk_count(args->size), &args->largest));
    }
    args->largest = args->largest > 0 ? args->largest : 1;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, 2 * sizeof *args->limbs, &args->limbs));
    tufa_status status =
        context->backend->fill(context, args->limbs, 0, (size_t)count * 2 * sizeof *args->limbs);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, add_to_parts, tf_divide_up(args->size, 64), args);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, finish_mean, count, args);
    tufa_memory_free(context, args->limbs);
    return status;
}

static tufa_status number_parts(tufa_diffusion *diffusion, parts_args *args)
{
    tufa_context *context = diffusion->context;
    tf_floating *floating = &diffusion->floating;
    const int32_t end = args->level.end;
    int64_t count = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, end, sizeof *floating->parts, &floating->parts));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, end, sizeof *args->ranks, &args->ranks));
    args->parts = floating->parts;
    TF_TRY(TF_FOR_EACH(context, start_part, end, args));
    TF_TRY(TF_FOR_EACH(context, merge_parts, end - TF_GHOSTS, args));
    TF_TRY(TF_FOR_EACH(context, flag_part, end, args));
    TF_TRY(context->backend->scan(context, args->ranks, end, &count));
    if (count == 0)
        return TUFA_OK;
    floating->count = (int32_t)count;
    TF_TRY(TF_FOR_EACH(context, number_part, end, args));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, count, sizeof *floating->sizes, &floating->sizes));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, count, 3 * sizeof *floating->means, &floating->means));
    return average(diffusion, &(part_sum_args){.means = floating->sizes});
}

tufa_status tf_floating_find(tufa_diffusion *diffusion)
{
    if (diffusion->floating.known)
        return TUFA_OK;
    parts_args args = {.level = diffusion->multigrid.levels[0]};
    const tufa_status status = number_parts(diffusion, &args);
    tufa_memory_free(diffusion->context, args.ranks);
    if (status != TUFA_OK || !diffusion->floating.count)
        tf_floating_free(diffusion->context, &diffusion->floating);
    diffusion->floating.known = status == TUFA_OK;
    return status;
}

/* floating->means has room for three numbers a part: the means to keep, and two to work with. */
static double *work_of(const tf_floating *floating, int which)
{
    return floating->means + (int64_t)(1 + which) * floating->count;
}

static tufa_status shift(tufa_diffusion *diffusion, part_shift_args args)
{
    return TF_FOR_EACH(diffusion->context, shift_to_mean, tf_level_size(diffusion->multigrid.levels), &args);
}

static tufa_status balance(tufa_diffusion *diffusion, double *sources)
{
    tufa_context *context = diffusion->context;
    const tf_floating *floating = &diffusion->floating;
    part_sum_args args = {
        .values = sources, .absolute = true, .sizes = floating->sizes, .means = work_of(floating, 1)};
    TF_TRY(average(diffusion, &args));
    args = (part_sum_args){.values = sources, .sizes = floating->sizes, .means = work_of(floating, 0)};
    TF_TRY(average(diffusion, &args));

    /* Rounding remains where f cancels an inflow within a cell, or is tiny beside other parts'. */
    const tf_medium *medium = &diffusion->medium;
    args.negligible = 1e-4 * medium->largest_flux * medium->scale / medium->spacing[0] + 1e-12 * args.largest;
    double worst = 0;
    args.magnitudes = args.partials = work_of(floating, 1);
    TF_TRY(TF_FOR_EACH(context, rate_imbalance, floating->count, &args));
    TF_TRY(tf_reduce(context, TUFA_MAX, args.partials, floating->count, &worst));
    if (worst > most_imbalance)
        return TF_FAIL(
            context, TUFA_INVALID,
            "there is no steady state: in a connected part with no fixed value, the sources and inflows are "
            "%.3g %% out of balance",
            100 * worst);
    return shift(diffusion, (part_shift_args){floating->parts, sources, args.means, nullptr});
}

tufa_status tf_floating_prepare(tufa_diffusion *diffusion, double *sources)
{
    const tf_floating *floating = &diffusion->floating;
    TF_TRY(tf_floating_find(diffusion));
    if (!floating->count)
        return TUFA_OK;
    if (sources)
        TF_TRY(balance(diffusion, sources));
    return average(
        diffusion,
        &(part_sum_args){.values = diffusion->x, .sizes = floating->sizes, .means = floating->means});
}

tufa_status tf_floating_restore(tufa_diffusion *diffusion)
{
    const tf_floating *floating = &diffusion->floating;
    if (!floating->count)
        return TUFA_OK;
    TF_TRY(average(
        diffusion,
        &(part_sum_args){.values = diffusion->x, .sizes = floating->sizes, .means = work_of(floating, 0)}));
    return shift(diffusion,
                 (part_shift_args){floating->parts, diffusion->x, work_of(floating, 0), floating->means});
}

void tf_floating_free(tufa_context *context, tf_floating *floating)
{
    tufa_memory_free(context, floating->parts);
    tufa_memory_free(context, floating->sizes);
    tufa_memory_free(context, floating->means);
    *floating = (tf_floating){.known = false};
}
