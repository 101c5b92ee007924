/* A user's loop over an appender, as C and as a CUDA kernel. */
#ifndef TESTS_INSERTS_LOOPS_H
#define TESTS_INSERTS_LOOPS_H

#include <tufa/inserts.h>

TUFA_BEGIN_DECLS

typedef struct {
    tufa_point cell;
    int component;
    double value;
    uint32_t order;
} entry;

TUFA_INLINE void append_one(const tufa_appender *appender, const entry *one)
{
    const int32_t *at = one->cell.at;
    tufa_appender_add(appender, at[0], at[1], at[2], one->component, one->value, one->order);
}

bool append_on_device(tufa_appender appender, const entry *entries, int count);

/* Runs the loop in the context's space, and returns what tufa_inserts_end does. */
tufa_status append_all(tufa_context *context, tufa_inserts *inserts, const entry *entries, int count,
                       int64_t room, int64_t *calls);

TUFA_END_DECLS

#endif
