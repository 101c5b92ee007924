/* A batch of inserts collects values for cells of one field, active or not. A flush activates the cells and
 * merges the values that meet in one, to the same bits on every run and back end. See docs/inserts.md.
 *
 * Values count in the order of the calls that added them. A call that fails leaves the batch, the grid and
 * its fields as they were. */
#ifndef TUFA_INSERTS_H
#define TUFA_INSERTS_H

#include <tufa/appender.h>
#include <tufa/field.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_BATCH_VALUES = INT32_MAX - 1,
};

typedef struct tufa_inserts tufa_inserts;

/* What becomes of several values for one component of a cell. NaN wins a sum, a min and a max. */
typedef enum {
    TUFA_MERGE_SUM,
    TUFA_MERGE_MIN,
    TUFA_MERGE_MAX,
    TUFA_MERGE_FIRST,
    TUFA_MERGE_LAST,
} tufa_merge;

/* Zero in any member selects its default. */
typedef struct {
    tufa_merge merge;
    bool replaces;    /* an active cell's own value takes no part; by default it is the first of its values */
    bool clips;       /* drops values for cells outside the grid's box; by default they fail the flush */
    int64_t capacity; /* the values to make room for at once. The batch grows past it as needed */
} tufa_inserts_options;

/* Creates an empty batch for a field of any type. `options` may be NULL. */
tufa_status tufa_inserts_create(tufa_field *field, const tufa_inserts_options *options,
                                tufa_inserts **inserts);

/* Gives up the handle, without a flush; the batch lasts as long as the sweeps that use it do. */
void tufa_inserts_destroy(tufa_inserts *inserts);

/* Adds `count` cells, in order. `values` has the field's type, and holds all components of one cell after
 * another. Both arrays lie in `space`, and are free again when the call returns. */
tufa_status tufa_inserts_add(tufa_inserts *inserts, const tufa_point *cells, const void *values,
                             int64_t count, tufa_space space);

/* Makes an appender with room for `room` values, for code that runs in `space`, which must be the context's.
 * It is good until tufa_inserts_end or tufa_inserts_clear, and the batch refuses other work until then. */
tufa_status tufa_inserts_begin(tufa_inserts *inserts, int64_t room, tufa_space space,
                               tufa_appender *appender);

/* Takes in what was appended, which must be complete or queued on CUDA's default stream. If that is more
 * than the room or names a component that the field lacks, it takes nothing and fails. Either way `calls`,
 * unless NULL, gets the number of calls of tufa_appender_add: the room that a second try needs. */
tufa_status tufa_inserts_end(tufa_inserts *inserts, int64_t *calls);

/* The values that wait for a flush, one for each component given. */
int64_t tufa_inserts_count(const tufa_inserts *inserts);

/* Activates the cells, wrapped along periodic axes, stores their merged values and empties the batch. Values
 * are merged in double, and stored as tufa_value_store does. A component that got none keeps what it has,
 * or in a new cell gets the field's filling, as the grid's other fields do. */
tufa_status tufa_inserts_flush(tufa_inserts *inserts);

/* Empties the batch without a flush. It keeps its memory. */
void tufa_inserts_clear(tufa_inserts *inserts);

TUFA_END_DECLS

#endif
