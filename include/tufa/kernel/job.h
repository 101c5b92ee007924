/* The work that the CPU engine hands to a stencil's compiled loops. Nothing here is for users. */
#ifndef TUFA_KERNEL_JOB_H
#define TUFA_KERNEL_JOB_H

#include <tufa/kernel/engine.h>

enum {
    TUFA_GROUP_CELLS_ = 8,
    TUFA_PIECE_BYTES_ = 256,
};

/* Consecutive groups of cells in a row of a tile. Only spans without edges have more than one. */
typedef struct {
    int16_t row, first_group, groups;
    int16_t stand_in; /* the column of a cell in the span that is not missing */
} tufa_span_;

/* Memory that the engine will need next. Each span without edges prefetches `each` pieces of it. */
typedef struct {
    const char *const *pieces;
    int count, each;
} tufa_ahead_;

TUFA_INLINE void tufa_fetch_ahead_(tufa_ahead_ *ahead)
{
    const int count = ahead->each < ahead->count ? ahead->each : ahead->count;
    for (int i = 0; i < count; i++)
        for (int line = 0; line < TUFA_PIECE_BYTES_; line += 64)
            __builtin_prefetch(ahead->pieces[i] + line, 0, 2);
    ahead->pieces += count;
    ahead->count -= count;
}

/* One step over some spans of one plane of a dense tile. Strides count lanes. */
typedef struct {
    const void *values[2 * TUFA_MAX_RADIUS + 1]; /* the planes at dz = -TUFA_MAX_RADIUS and up */
    const void *coefficients[2 * TUFA_MAX_RADIUS + 1];
    void *next;
    double *terms; /* each cell's part of each reduction; NULL if they are not wanted */
    ptrdiff_t row_stride, component_stride;

    const tufa_span_ *spans;
    int span_count;
    tufa_edges_ edges;
    tufa_ahead_ *ahead;

    const int32_t *xs, *ys; /* the coordinates of each column and row */
    int32_t z;
    int dims;
    int64_t step;
    const void *rules, *params;

    /* For the checking mode. */
    const tufa_stencil *stencil;
    tufa_type type;
    bool requires_outputs;
    int column_end; /* columns from here on are image cells */
    tufa_fault_ *fault;
    const tufa_appender *appender;
} tufa_job_;

/* Returns false if the callback broke its declaration. Only the checking loop carries inserts out: the others
 * stay vectorised, and return false if a cell made any. */
typedef bool (*tufa_loop_fn_)(const tufa_job_ *job);

typedef struct {
    tufa_loop_fn_ checked, by_simd[3]; /* from TUFA_SIMD_PORTABLE up */
} tufa_loops_;

struct tufa_stencil_code {
    int abi;
    bool integer;
    const char *sources; /* pairs of strings, name and text, up to an empty name; the stencil's file first */
    tufa_loops_ narrow, wide;
};

enum {
    TUFA_BATCH_UNIT_ = 16, /* cells, which fill the widest vector */
};

/* Cells for a pointwise callback, an array for each value. An output may be one of the inputs. */
typedef struct {
    const void *in[TUFA_MAX_COMPONENTS], *coefficients[TUFA_MAX_COMPONENTS];
    void *out[TUFA_MAX_COMPONENTS];
    int units;
    int64_t step;
    const void *params;
} tufa_batch_;

/* Returns false if the callback wrote NaN or infinity. */
typedef bool (*tufa_batch_fn_)(const tufa_batch_ *batch);

struct tufa_pointwise_code {
    int abi;
    const char *sources;
    tufa_batch_fn_ narrow[3], wide[3]; /* from TUFA_SIMD_PORTABLE up */
};

#endif
