/* Merges a batch's records beside the grid, and edits that last: all that follows the edit needs no memory,
 * so a flush that fails has changed nothing. */
#include "inserts/flush_elements.h"

static tufa_status take_scratch(tufa_context *context, int64_t count, size_t size, void *memory)
{
    return tf_allocate(context, TUFA_OWNER_SCRATCH, count, size, memory);
}

static tufa_status refuse_outside(tufa_context *context, const tufa_record_ *stored)
{
    tufa_record_ record;
    TF_TRY(tufa_memory_copy(context, &record, stored, sizeof record));
    return TF_FAIL(
        context, TUFA_INVALID,
        "an insert names cell (%d, %d, %d), outside the grid's box; a batch that clips drops those",
        record.cell.at[0], record.cell.at[1], record.cell.at[2]);
}

/* Finds the bits that each part of the key needs, and how many records lie outside the box. */
static tufa_status survey_keys(tufa_context *context, flush_args *args, int64_t *outside_count)
{
    record_survey survey;
    TF_TRY(take_scratch(context, 1, sizeof survey, &args->survey));
    TF_TRY(take_scratch(context, args->count, sizeof *args->sorted, &args->sorted));
    TF_TRY(context->backend->fill(context, args->survey, 0, sizeof survey));
    TF_TRY(TF_FOR_EACH(context, survey_records, tf_chunk_count(args->count), args));
    TF_TRY(tufa_memory_copy(context, &survey, args->survey, sizeof survey));
    if (survey.outside && !args->options.clips)
        return refuse_outside(context, args->records + survey.outside - 1);
    for (int part = args->first_part; part < KEY_PARTS; part++) {
        args->lowest[part] = ~(uint32_t)survey.lowest_inverted[part];
        const uint32_t range = (uint32_t)survey.highest[part] - args->lowest[part];
        args->bits[part] = range ? tf_highest_bit(range) + 1 : 0;
    }
    *outside_count = survey.outside_count;
    return TUFA_OK;
}

/* One stable sort for each 64 bits of key, which is most often one in all. */
static tufa_status sort_records(tufa_context *context, flush_args *args)
{
    TF_TRY(take_scratch(context, args->count, sizeof *args->keys, &args->keys));
    for (; args->first_part < KEY_PARTS; args->first_part = args->end_part) {
        int bits = 0;
        args->end_part = args->first_part;
        while (args->end_part < KEY_PARTS && bits + args->bits[args->end_part] <= 64)
            bits += args->bits[args->end_part++];
        if (bits == 0)
            continue;
        TF_TRY(TF_FOR_EACH(context, key_record, args->count, args));
        TF_TRY(context->backend->sort(context, args->keys, args->sorted, args->count, bits));
    }
    tufa_memory_free(context, args->keys);
    args->keys = nullptr;
    return TUFA_OK;
}

static tufa_status find_runs(tufa_context *context, flush_args *args, int32_t *runs)
{
    const int64_t count = args->count;
    TF_TRY(take_scratch(context, count, sizeof *args->values, &args->values));
    TF_TRY(take_scratch(context, count + 1, sizeof *args->runs_before, &args->runs_before));
    TF_TRY(TF_FOR_EACH(context, flag_record_run, count + 1, args));
    TF_TRY(context->backend->scan_counts(context, args->runs_before, count + 1));
    TF_TRY(tufa_memory_copy(context, runs, args->runs_before + count, sizeof *runs));
    TF_TRY(take_scratch(context, *runs + 1, sizeof *args->run_starts, &args->run_starts));
    TF_TRY(take_scratch(context, *runs, sizeof *args->cells, &args->cells));
    TF_TRY(take_scratch(context, *runs, sizeof *args->components, &args->components));
    return TF_FOR_EACH(context, list_record_run, count + 1, args);
}

/* Leaves each run's merged value at its start. */
static tufa_status merge_runs(tufa_context *context, flush_args *args, int32_t runs)
{
    const int64_t longest_possible = args->count - runs + 1;
    for (args->stride = 1; args->stride < longest_possible; args->stride *= MERGE_FAN)
        TF_TRY(TF_FOR_EACH(context, merge_record_level, args->count, args));
    return TF_FOR_EACH(context, settle_record_run, runs, args);
}

static tufa_status flush(tufa_field *field, flush_args *args)
{
    tufa_grid *grid = field->grid;
    tufa_context *context = grid->context;
    int64_t outside_count = 0;
    int32_t runs = 0;
    TF_TRY(survey_keys(context, args, &outside_count));
    TF_TRY(sort_records(context, args));
    args->count -= outside_count; /* they sort last */
    TF_TRY(find_runs(context, args, &runs));
    TF_TRY(merge_runs(context, args, runs));

    TF_TRY(tufa_grid_add_cells(grid, args->cells, runs, context->backend->space));
    args->topology = grid->topology;
    args->data = field->data;
    TF_TRY(TF_FOR_EACH(context, store_record_run, runs, args));
    return context->backend->finish(context);
}

tufa_status tufa_inserts_flush(tufa_inserts *inserts)
{
    static const key_part first_parts[] = {[TF_RANK_BY_PLACE] = KEY_COMPONENT,
                                           [TF_RANK_BY_ORDER] = KEY_ORDER,
                                           [TF_RANK_BY_VALUE] = KEY_VALUE_LOW};
    TF_TRY(tf_inserts_check_idle(inserts));
    if (inserts->count == 0)
        return TUFA_OK;
    tufa_field *field = inserts->field;
    flush_args args = {.topology = field->grid->topology,
                       .data = field->data,
                       .type = field->type,
                       .options = inserts->options,
                       .records = inserts->records,
                       .count = inserts->count,
                       .first_part = (int)first_parts[inserts->ranking]};
    const tufa_status status = flush(field, &args);
    void *const scratch[] = {args.survey,      args.keys,       args.sorted, args.values,
                             args.runs_before, args.run_starts, args.cells,  args.components};
    for (size_t i = 0; i < sizeof scratch / sizeof *scratch; i++)
        tufa_memory_free(inserts->context, scratch[i]);
    if (status == TUFA_OK)
        tufa_inserts_clear(inserts);
    return status;
}
