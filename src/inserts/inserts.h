/* The insides of a batch of inserts. It fills in rounds, each of which is kept whole or not at all. */
#ifndef TF_INSERTS_H
#define TF_INSERTS_H

#include <tufa/inserts.h>

#include "grid/grid.h"

TUFA_BEGIN_DECLS

/* What it takes to order a cell's records the same way on every run. Each includes those before it. */
typedef enum {
    TF_RANK_BY_PLACE, /* lists lie in order */
    TF_RANK_BY_ORDER, /* a step's threads arrive in any */
    TF_RANK_BY_VALUE, /* and an appender's may give the same `order` twice */
} tf_ranking;

/* Of the round in hand. */
typedef struct {
    unsigned long long calls;
    int64_t stray; /* 1 + the index of a record whose component the field lacks */
} tf_tally;

struct tufa_inserts {
    int references;
    tufa_context *context;
    tufa_field *field;
    tufa_inserts_options options;

    tufa_record_ *records; /* in the back end's memory, as the tally is */
    tf_tally *tally;
    int64_t count, capacity;
    uint32_t rounds; /* that added any */
    tf_ranking ranking;

    bool has_appender;
    int64_t appender_room;
};

/* Keeps the batch alive until a matching destroy. */
tufa_inserts *tf_inserts_retain(tufa_inserts *inserts);

/* Refuses a batch whose appender is still out. */
tufa_status tf_inserts_check_idle(const tufa_inserts *inserts);

/* Makes an appender for all the free room, and at least `room`. The batch holds what it did before. */
tufa_status tf_inserts_start_round(tufa_inserts *inserts, int64_t room, tufa_appender *appender);

/* Keeps a step's round if it fitted, and otherwise makes room for it to be taken again. */
tufa_status tf_inserts_keep_or_grow(tufa_inserts *inserts, bool *kept);

TUFA_END_DECLS

#endif
