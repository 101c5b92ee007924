/* A batch's life, and the ways in which values enter it. */
#include <stdlib.h>

#include "inserts/inserts_elements.h"

static tufa_status move_records(tufa_inserts *inserts, int64_t capacity)
{
    tufa_context *context = inserts->context;
    tufa_record_ *records = nullptr;
    TF_TRY(tf_allocate(context, TUFA_OWNER_FIELD, capacity, sizeof *records, &records));
    const tufa_status status =
        tufa_memory_copy(context, records, inserts->records, (size_t)inserts->count * sizeof *records);
    tufa_memory_free(context, status == TUFA_OK ? inserts->records : records);
    TF_TRY(status);
    inserts->records = records;
    inserts->capacity = capacity;
    return TUFA_OK;
}

static tufa_status check_room(const tufa_inserts *inserts, int64_t count, int each)
{
    if (count < 0 || count > (TUFA_MAX_BATCH_VALUES - inserts->count) / each)
        return TF_FAIL(inserts->context, TUFA_INVALID,
                       "cannot add %lld inserts to a batch that holds %lld values, of at most %d",
                       (long long)count, (long long)inserts->count, TUFA_MAX_BATCH_VALUES);
    return TUFA_OK;
}

/* Takes half as much again if it can, so that a growing batch seldom moves. */
static tufa_status make_room(tufa_inserts *inserts, int64_t count, int each)
{
    TF_TRY(check_room(inserts, count, each));
    const int64_t needed = inserts->count + count * each;
    if (needed <= inserts->capacity ||
        move_records(inserts, TF_MIN(needed + needed / 2, TUFA_MAX_BATCH_VALUES)) == TUFA_OK)
        return TUFA_OK;
    return move_records(inserts, needed);
}

static void keep_round(tufa_inserts *inserts, int64_t count, tf_ranking ranking)
{
    if (count == 0)
        return;
    inserts->count += count;
    inserts->rounds++;
    inserts->ranking = TF_MAX(inserts->ranking, ranking);
}

static tufa_status set_up(tufa_inserts *inserts)
{
    if ((unsigned)inserts->options.merge > TUFA_MERGE_LAST)
        return TF_FAIL(inserts->context, TUFA_INVALID, "the way to merge inserts is unknown");
    TF_TRY(check_room(inserts, inserts->options.capacity, 1));
    TF_TRY(tf_allocate(inserts->context, TUFA_OWNER_FIELD, 1, sizeof *inserts->tally, &inserts->tally));
    return move_records(inserts, inserts->options.capacity);
}

tufa_status tufa_inserts_create(tufa_field *field, const tufa_inserts_options *options,
                                tufa_inserts **inserts)
{
    *inserts = nullptr;
    tufa_context *context = field->grid->context;
    tufa_inserts *made = tf_new(context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    *made = (tufa_inserts){.references = 1, .context = context, .field = tufa_field_retain(field)};
    if (options)
        made->options = *options;
    const tufa_status status = set_up(made);
    if (status == TUFA_OK)
        *inserts = made;
    else
        tufa_inserts_destroy(made);
    return status;
}

tufa_inserts *tf_inserts_retain(tufa_inserts *inserts)
{
    inserts->references++;
    return inserts;
}

void tufa_inserts_destroy(tufa_inserts *inserts)
{
    if (!inserts || --inserts->references > 0)
        return;
    tufa_memory_free(inserts->context, inserts->records);
    tufa_memory_free(inserts->context, inserts->tally);
    tufa_field_destroy(inserts->field);
    free(inserts);
}

int64_t tufa_inserts_count(const tufa_inserts *inserts)
{
    return inserts->count;
}

void tufa_inserts_clear(tufa_inserts *inserts)
{
    inserts->count = 0;
    inserts->rounds = 0;
    inserts->ranking = TF_RANK_BY_PLACE;
    inserts->has_appender = false;
}

tufa_status tf_inserts_check_idle(const tufa_inserts *inserts)
{
    return inserts->has_appender ? TF_FAIL(inserts->context, TUFA_INVALID,
                                           "the batch has an appender out: call tufa_inserts_end first")
                                 : TUFA_OK;
}

/* Lists in the other space pass through `staged`, which the caller frees. */
static tufa_status record_list(tufa_inserts *inserts, const tufa_point *cells, const void *values,
                               int64_t count, tufa_space space, char **staged)
{
    tufa_context *context = inserts->context;
    const tufa_field *field = inserts->field;
    record_list_args args = {
        inserts->records + inserts->count, inserts->rounds, field->components, field->type, cells, values};
    if (space != context->backend->space) {
        const size_t cell_bytes = (size_t)tf_divide_up(count, 2) * 2 * sizeof *cells; /* aligns a double */
        const size_t value_bytes = (size_t)(count * field->components * tufa_type_size(field->type));
        TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, cell_bytes + value_bytes, staged));
        TF_TRY(tufa_memory_copy(context, *staged, cells, (size_t)count * sizeof *cells));
        TF_TRY(tufa_memory_copy(context, *staged + cell_bytes, values, value_bytes));
        args.cells = (const tufa_point *)*staged;
        args.values = *staged + cell_bytes;
    }
    TF_TRY(TF_FOR_EACH(context, record_listed_value, count * field->components, &args));
    TF_TRY(context->backend->finish(context));
    keep_round(inserts, count * field->components, TF_RANK_BY_PLACE);
    return TUFA_OK;
}

tufa_status tufa_inserts_add(tufa_inserts *inserts, const tufa_point *cells, const void *values,
                             int64_t count, tufa_space space)
{
    tufa_context *context = inserts->context;
    TF_TRY(tf_inserts_check_idle(inserts));
    if (count == 0)
        return TUFA_OK;
    if (!cells || !values || !context->backend->reaches(context, space, cells) ||
        !context->backend->reaches(context, space, values))
        return TF_FAIL(context, TUFA_INVALID,
                       "the cells or values are NULL, or not in the memory space named");
    TF_TRY(make_room(inserts, count, inserts->field->components));
    char *staged = nullptr;
    const tufa_status status = record_list(inserts, cells, values, count, space, &staged);
    tufa_memory_free(context, staged);
    return status;
}

tufa_status tf_inserts_start_round(tufa_inserts *inserts, int64_t room, tufa_appender *appender)
{
    tufa_context *context = inserts->context;
    TF_TRY(tf_inserts_check_idle(inserts));
    TF_TRY(make_room(inserts, room, 1));
    TF_TRY(context->backend->fill(context, inserts->tally, 0, sizeof *inserts->tally));
    *appender = (tufa_appender){.records = inserts->records + inserts->count,
                                .calls = &inserts->tally->calls,
                                .room = (unsigned long long)(inserts->capacity - inserts->count),
                                .round = inserts->rounds,
                                .components = inserts->field->components};
    return TUFA_OK;
}

static tufa_status count_calls(const tufa_inserts *inserts, int64_t *calls)
{
    return tufa_memory_copy(inserts->context, calls, &inserts->tally->calls, sizeof *calls);
}

tufa_status tf_inserts_keep_or_grow(tufa_inserts *inserts, bool *kept)
{
    int64_t calls = 0;
    TF_TRY(count_calls(inserts, &calls));
    *kept = calls <= inserts->capacity - inserts->count;
    if (!*kept)
        return make_room(inserts, calls, 1);
    keep_round(inserts, calls, TF_RANK_BY_ORDER);
    return TUFA_OK;
}

tufa_status tufa_inserts_begin(tufa_inserts *inserts, int64_t room, tufa_space space, tufa_appender *appender)
{
    tufa_context *context = inserts->context;
    if (space != context->backend->space)
        return TF_FAIL(
            context, TUFA_INVALID,
            "an appender works in the context's memory space only; tufa_inserts_add takes lists from either");
    TF_TRY(tf_inserts_start_round(inserts, room, appender));
    TF_TRY(context->backend->finish(context));
    /* Whether a loop fits must not depend on how the batch happened to grow. */
    appender->room = (unsigned long long)room;
    inserts->appender_room = room;
    inserts->has_appender = true;
    return TUFA_OK;
}

static tufa_status check_components(const tufa_inserts *inserts, int64_t count)
{
    tufa_context *context = inserts->context;
    const stray_record_args args = {inserts->records + inserts->count, inserts->field->components,
                                    inserts->tally};
    int64_t stray = 0;
    TF_TRY(TF_FOR_EACH(context, find_stray_record, count, &args));
    TF_TRY(tufa_memory_copy(context, &stray, &inserts->tally->stray, sizeof stray));
    if (!stray)
        return TUFA_OK;
    tufa_record_ record;
    TF_TRY(tufa_memory_copy(context, &record, args.records + stray - 1, sizeof record));
    return TF_FAIL(
        context, TUFA_INVALID,
        "a value was appended for component %d of cell (%d, %d, %d), but the field has %d; none was kept",
        record.component, record.cell.at[0], record.cell.at[1], record.cell.at[2], args.components);
}

tufa_status tufa_inserts_end(tufa_inserts *inserts, int64_t *calls)
{
    if (!inserts->has_appender)
        return TF_FAIL(inserts->context, TUFA_INVALID, "the batch has no appender out");
    inserts->has_appender = false;
    int64_t count = 0;
    TF_TRY(count_calls(inserts, &count));
    if (calls)
        *calls = count;
    if (count > inserts->appender_room)
        return TF_FAIL(
            inserts->context, TUFA_INVALID,
            "%lld values were appended, with room for %lld; none was kept, so begin again with more",
            (long long)count, (long long)inserts->appender_room);
    TF_TRY(check_components(inserts, count));
    keep_round(inserts, count, TF_RANK_BY_VALUE);
    return TUFA_OK;
}
