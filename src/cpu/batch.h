/* A thread's workplace for pointwise callbacks. Each way of visiting cells brings a batch of them here, an
 * array for each value, and takes the results back. */
#ifndef TF_BATCH_H
#define TF_BATCH_H

#include "cpu/lanes.h"
#include "grid/visitor.h"

enum {
    TF_BATCH_CELLS = 128,
    TF_BATCH_ROW_BYTES = TF_BATCH_CELLS * sizeof(double) + 64, /* keeps rows out of each other's cache sets */
};

typedef struct __attribute__((aligned(64))) {
    const tf_visit_problem *problem;
    const tf_shuffles *shuffles;
    tufa_batch_fn_ loop;
    bool has_f16c;
    /* A row for each component as it is stored, then for each as the callback sees it, then for each
     * coefficient, then for each component's places. */
    char *rows;

    const tf_visit_pass *pass;
    void *const *arrays;
    tufa_batch_ batch;
    bool wrote_nonfinite;
} tf_workplace;

TUFA_INLINE int tf_batch_rows(const tf_visit_problem *problem)
{
    return 3 * problem->callback->spec.components + problem->callback->spec.coefficients;
}

TUFA_INLINE char *tf_stored_row(const tf_workplace *work, int f)
{
    return work->rows + (ptrdiff_t)f * TF_BATCH_ROW_BYTES;
}

TUFA_INLINE char *tf_real_row(const tf_workplace *work, int f)
{
    return tf_stored_row(work, work->problem->callback->spec.components + f);
}

TUFA_INLINE char *tf_coefficient_row(const tf_workplace *work, int c)
{
    return tf_real_row(work, work->problem->callback->spec.components + c);
}

TUFA_INLINE int32_t *tf_place_row(const tf_workplace *work, int f)
{
    return (int32_t *)tf_coefficient_row(work, work->problem->callback->spec.coefficients + f);
}

/* Copies one value. Inlined with a constant size, this is one load and one store. */
TUFA_INLINE void tf_move_value(void *to, int64_t to_index, const void *from, int64_t from_index, int size)
{
    char *target = (char *)to + to_index * size;
    const char *source = (const char *)from + from_index * size;
    if (size == 4)
        memcpy(target, source, 4);
    else if (size == 8)
        memcpy(target, source, 8);
    else
        memcpy(target, source, 2);
}

/* Converts values of any field type into those that the callback sees. */
void tf_batch_widen(const tf_workplace *work, void *reals, const void *values, tufa_type type, int count);

/* Gives the batch coefficient c of the cells from `first` on, in a row of its own if `copy` is set or
 * the array cannot serve. */
void tf_batch_take_coefficient(tf_workplace *work, int c, int64_t first, int count, bool copy);

/* Gives cell i of the batch its coefficients, for cells that are not consecutive. */
void tf_batch_take_cell(tf_workplace *work, int i, int64_t slot);

/* Runs the callback on gathered rows. Row a holds what is to leave along a, in place of what came from there
 * or, for listed cells, was to leave before. */
void tf_batch_run_rows(tf_workplace *work, int count);

/* Runs the callback on stored values, whose arrays have room for whole units. */
void tf_batch_run(tf_workplace *work, char *const *in, char *const *out, int count);

/* The three visits, of TF_BATCH_CELLS slots, of a block, and of TF_BATCH_CELLS listed cells. */
void tf_visit_slots(tf_workplace *work, int64_t batch);
void tf_visit_links(tf_workplace *work, int64_t block);
void tf_visit_list(tf_workplace *work, int64_t batch);

/* Visits along links a cell at a time: slowly, but in any grid. */
void tf_visit_links_singly(tf_workplace *work, int64_t block);

#endif
