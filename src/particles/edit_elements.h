/* Numbers new particles, and finds and moves those that stay. */
#include "core/element.h"
#include "particles/particles.h"

typedef struct {
    int32_t *places;
    int64_t *ids;
    int64_t first, first_id;
} number_args;

TF_ELEMENT(number_particle, number_args)
{
    args->places[args->first + i] = (int32_t)(args->first + i);
    args->ids[args->first + i] = args->first_id + i;
}

typedef struct {
    const int32_t *order;
    const void *from;
    void *to;
    int size;
} gather_args;

TF_ELEMENT(gather_particle_value, gather_args)
{
    tf_copy_value(args->to, i, args->from, args->order[i], args->size);
}

typedef struct {
    int64_t count;
    int32_t *places;
    const int64_t *ids;

    int64_t *listed; /* ids to remove */
    const char *marks;
    tufa_type mark_type;

    /* 1 for each particle that goes; after their scans, how many go before it. Both have an entry more. */
    int32_t *gone_by_place, *gone_by_slot;
    int32_t *unknown; /* 1 + the index of a listed id that the set lacks */
    int32_t *order;
    int64_t *kept_ids;
} removal_args;

TF_ELEMENT(drop_listed_particle, removal_args)
{
    int64_t lo = 0;
    TF_BISECT(lo, args->count, args->ids[middle] < args->listed[i])
    if (lo < args->count && args->ids[lo] == args->listed[i])
        tf_atomic_store(&args->gone_by_place[lo], 1);
    else
        tf_atomic_store(args->unknown, (int32_t)i + 1);
}

TF_ELEMENT(drop_marked_particle, removal_args)
{
    const double mark = tufa_value_load(args->marks + i * tufa_type_size(args->mark_type), args->mark_type);
    args->gone_by_place[args->places[i]] = mark != 0;
}

TF_ELEMENT(drop_particle_slot, removal_args)
{
    args->gone_by_slot[i] = args->gone_by_place[args->places[i]];
}

TF_ELEMENT(list_kept_particle, removal_args)
{
    if (args->gone_by_slot[i + 1] == args->gone_by_slot[i])
        args->order[i - args->gone_by_slot[i]] = (int32_t)i;
    if (args->gone_by_place[i + 1] == args->gone_by_place[i])
        args->kept_ids[i - args->gone_by_place[i]] = args->ids[i];
}

TF_ELEMENT(renumber_particle, removal_args)
{
    args->places[i] -= args->gone_by_place[args->places[i]];
}
