/* Sorts a batch's records, and merges each *run* of them: those for one component of one cell. */
#include <string.h>

#include <tufa/kernel/engine.h>

#include "core/element.h"
#include "inserts/inserts.h"

/* What records are sorted by, the least significant first. */
typedef enum {
    KEY_VALUE_LOW,
    KEY_VALUE_HIGH,
    KEY_ORDER,
    KEY_ROUND,
    KEY_COMPONENT,
    KEY_X,
    KEY_Y,
    KEY_Z,
    KEY_OUTSIDE,
    KEY_PARTS,
} key_part;

enum {
    MERGE_FAN = 32, /* the values that one element merges */
};

/* All zeros describes no record, and members only rise. */
typedef struct {
    int64_t highest[KEY_PARTS], lowest_inverted[KEY_PARTS];
    int64_t outside_count, outside; /* the latter is 1 + the index of one outside the box */
} record_survey;

typedef struct {
    tufa_topology topology;
    char *data;
    tufa_type type;
    tufa_inserts_options options;

    tufa_record_ *records;
    int64_t count;
    record_survey *survey;

    int first_part, end_part; /* of the key in hand */
    uint32_t lowest[KEY_PARTS];
    int bits[KEY_PARTS];
    uint64_t *keys;
    int32_t *sorted; /* indices of records */

    double *values;       /* as sorted */
    int32_t *runs_before; /* that start before each sorted record, and one entry more */
    int32_t *run_starts;  /* and the end of the last */
    tufa_point *cells;    /* of the runs */
    int32_t *components;
    int64_t stride;
} flush_args;

TF_INLINE bool is_outside_box(const flush_args *args, const tufa_record_ *record)
{
    return !tufa_box_contains(&args->topology.box, record->cell.at[0], record->cell.at[1],
                              record->cell.at[2]);
}

/* Each part as an unsigned number that sorts as the part does. */
TF_INLINE void list_key_parts(const flush_args *args, const tufa_record_ *record, uint32_t parts[KEY_PARTS])
{
    const uint32_t sign = 1U << 31;
    uint64_t bits;
    memcpy(&bits, &record->value, sizeof bits);
    bits ^= bits >> 63 ? UINT64_MAX : (uint64_t)sign << 32;
    parts[KEY_VALUE_LOW] = (uint32_t)bits;
    parts[KEY_VALUE_HIGH] = (uint32_t)(bits >> 32);
    parts[KEY_ORDER] = record->order;
    parts[KEY_ROUND] = record->round;
    parts[KEY_COMPONENT] = (uint32_t)record->component;
    for (int axis = 0; axis < 3; axis++)
        parts[KEY_X + axis] = (uint32_t)record->cell.at[axis] ^ sign;
    parts[KEY_OUTSIDE] = is_outside_box(args, record);
}

/* Wraps the cells too. */
TF_ELEMENT(survey_records, flush_args)
{
    uint32_t highest[KEY_PARTS] = {}, lowest_inverted[KEY_PARTS] = {}, parts[KEY_PARTS];
    int64_t outside_count = 0, outside = 0;
    TF_FOR_CHUNK (item, i, args->count) {
        tufa_record_ record = args->records[item];
        if (is_outside_box(args, &record)) {
            for (int axis = 0; axis < 3; axis++)
                record.cell.at[axis] = tufa_topology_wrap(&args->topology, axis, record.cell.at[axis]);
            args->records[item].cell = record.cell;
        }
        list_key_parts(args, &record, parts);
        TF_UNROLLED
        for (int part = 0; part < KEY_PARTS; part++) {
            highest[part] = TF_MAX(highest[part], parts[part]);
            lowest_inverted[part] = TF_MAX(lowest_inverted[part], ~parts[part]);
        }
        outside_count += parts[KEY_OUTSIDE];
        outside = parts[KEY_OUTSIDE] ? item + 1 : outside;
        args->sorted[item] = (int32_t)item;
    }
    TF_UNROLLED
    for (int part = 0; part < KEY_PARTS; part++) {
        if (part < args->first_part)
            continue;
        tf_atomic_max(&args->survey->highest[part], highest[part]);
        tf_atomic_max(&args->survey->lowest_inverted[part], lowest_inverted[part]);
    }
    if (outside) {
        tf_atomic_add(&args->survey->outside_count, outside_count);
        tf_atomic_max(&args->survey->outside, outside);
    }
}

TF_ELEMENT(key_record, flush_args)
{
    const tufa_record_ record = args->records[args->sorted[i]];
    uint32_t parts[KEY_PARTS];
    list_key_parts(args, &record, parts);
    uint64_t key = 0;
    TF_UNROLLED
    for (int part = KEY_PARTS - 1; part >= 0; part--)
        if (part >= args->first_part && part < args->end_part)
            key = key << args->bits[part] | (parts[part] - args->lowest[part]);
    args->keys[i] = key;
}

TF_INLINE bool share_a_run(const tufa_record_ *a, const tufa_record_ *b)
{
    return a->cell.at[0] == b->cell.at[0] && a->cell.at[1] == b->cell.at[1] &&
           a->cell.at[2] == b->cell.at[2] && a->component == b->component;
}

TF_ELEMENT(flag_record_run, flush_args)
{
    if (i == args->count) {
        args->runs_before[i] = 0;
        return;
    }
    const tufa_record_ record = args->records[args->sorted[i]];
    args->values[i] = record.value;
    args->runs_before[i] = i == 0 || !share_a_run(&record, &args->records[args->sorted[i - 1]]);
}

TF_ELEMENT(list_record_run, flush_args)
{
    const int32_t run = args->runs_before[i];
    if (i == args->count) {
        args->run_starts[run] = (int32_t)i;
    } else if (args->runs_before[i + 1] > run) {
        const tufa_record_ *record = &args->records[args->sorted[i]];
        args->run_starts[run] = (int32_t)i;
        args->cells[run] = record->cell;
        args->components[run] = record->component;
    }
}

TF_INLINE double merge_values(tufa_merge merge, double earlier, double later)
{
    switch (merge) {
    case TUFA_MERGE_SUM: return earlier + later;
    case TUFA_MERGE_MIN: return tufa_reduction_combine_(TUFA_MIN, earlier, later);
    case TUFA_MERGE_MAX: return tufa_reduction_combine_(TUFA_MAX, earlier, later);
    case TUFA_MERGE_FIRST: return earlier;
    default: return later;
    }
}

/* One level of a tree over each run, whose shape depends on the run's length alone. */
TF_ELEMENT(merge_record_level, flush_args)
{
    const int32_t *run = args->run_starts + args->runs_before[i + 1] - 1;
    const int64_t reach = args->stride * MERGE_FAN, end = TF_MIN(i + reach, (int64_t)run[1]);
    if ((i - run[0]) & (reach - 1) || i + args->stride >= end)
        return;
    double merged = args->values[i];
    for (int64_t other = i + args->stride; other < end; other += args->stride)
        merged = merge_values(args->options.merge, merged, args->values[other]);
    args->values[i] = merged;
}

/* Where the field holds a run's component; NULL if its cell is not active. */
TF_INLINE char *address_of_run(const flush_args *args, int64_t run)
{
    const int64_t slot = tf_cell_slot(&args->topology, args->cells[run]);
    const int64_t element = args->components[run] * args->topology.slot_count + slot;
    return slot == TUFA_ABSENT ? nullptr : args->data + element * tufa_type_size(args->type);
}

/* Before the edit, while new cells can be told from old. */
TF_ELEMENT(settle_record_run, flush_args)
{
    const int32_t start = args->run_starts[i];
    const char *own = args->options.replaces ? nullptr : address_of_run(args, i);
    if (own)
        args->values[start] =
            merge_values(args->options.merge, tufa_value_load(own, args->type), args->values[start]);
}

TF_ELEMENT(store_record_run, flush_args)
{
    tufa_value_store(address_of_run(args, i), args->type, args->values[args->run_starts[i]]);
}
