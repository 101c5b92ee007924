/* Takes in lists, and checks what an appender added. */
#include "core/element.h"
#include "inserts/inserts.h"

typedef struct {
    tufa_record_ *records;
    uint32_t round;
    int components;
    tufa_type type;
    const tufa_point *cells;
    const char *values;
} record_list_args;

TF_ELEMENT(record_listed_value, record_list_args)
{
    const int index = (int)i, cell = index / args->components;
    const double value = tufa_value_load(args->values + i * tufa_type_size(args->type), args->type);
    const tufa_record_ record = {args->cells[cell], index % args->components, value, (uint32_t)cell,
                                 args->round};
    args->records[i] = record;
}

typedef struct {
    const tufa_record_ *records;
    int components;
    tf_tally *tally;
} stray_record_args;

TF_ELEMENT(find_stray_record, stray_record_args)
{
    if ((unsigned)args->records[i].component >= (unsigned)args->components)
        tf_atomic_max(&args->tally->stray, i + 1);
}
