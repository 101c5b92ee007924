#include "neighbors/search_elements.h"
#include "neighbors/sieve.h"

enum {
    SAMPLES = 128,
    FEWEST_SAMPLED = 16384, /* particles; counting for fewer is quick however they lie */
};

static tufa_status check_crowd(tufa_context *context, const tf_search *search)
{
    counting_args args = {*search, search->cells.points.count / SAMPLES, nullptr};
    int32_t counts[SAMPLES];
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, sizeof counts, &args.counts));
    tufa_status status = TF_FOR_EACH(context, count_near_points, SAMPLES, &args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, counts, args.counts, sizeof counts);
    tufa_memory_free(context, args.counts);
    TF_TRY(status);

    double pairs = 0;
    for (int s = 0; s < SAMPLES; s++)
        pairs += 0.5 * counts[s] * args.stride;
    const tufa_memory_report report = tufa_memory_query(context, context->backend->space);
    /* A list that is being rebuilt has its own memory to use again. */
    const double room = (double)report.available + (double)report.by_owner[TUFA_OWNER_NEIGHBORS].in_use;
    const double bytes = pairs * sizeof(tufa_place_pair);
    if (bytes <= 1.25 * room)
        return TUFA_OK;
    return TF_FAIL(
        context, TUFA_OUT_OF_MEMORY,
        "about %.2g pairs lie within %g of each other; listing them needs %.2g bytes, and %.2g are free",
        pairs, search->cells.points.cutoff, bytes, room);
}

tufa_status tf_search_start(const tufa_cell_list *list, bool half, tf_search *search)
{
    tufa_context *context = list->particles->context;
    *search = (tf_search){.half = false};
    TF_TRY(tufa_cell_list_view(list, &search->cells));
    if (list->crowded && list->particles->count >= FEWEST_SAMPLED)
        TF_TRY(check_crowd(context, search));
    search->half = half;
    return TUFA_OK;
}

tufa_status tf_search_count(tufa_context *context, const tf_search *search, int32_t *counts)
{
    if (tf_sieve_serves(context))
        return tf_sieve(context, search, counts, nullptr, nullptr);
    const counting_args args = {*search, 1, counts};
    return TF_FOR_EACH(context, count_near_points, search->cells.points.count, &args);
}
