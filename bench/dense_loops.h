/* Plain loops over dense arrays, which use nothing of the library but its headers. */
#ifndef BENCH_DENSE_LOOPS_H
#define BENCH_DENSE_LOOPS_H

#include <tufa/dense.h>

#include "equations.h"

TUFA_BEGIN_DECLS

/* One step of every cell in a box that has ghost cells around it. */
typedef struct {
    bench_equation equation;
    tufa_type type;
    void *from, *to; /* component 0 of the box's lowest cell */
    int32_t size[3];
    bench_strides strides;
} bench_pass;

/* A processor's loops. Each finishes its work, and returns NULL or what went wrong. */
typedef struct {
    int alignment; /* rows start at a multiple of this many cells */

    /* Sets every value to bench_noise. */
    const char *(*fill)(const tufa_dense *array, int threads);

    /* Takes steps, back and forth between the two arrays. */
    const char *(*step)(bench_pass pass, int64_t steps, int threads);
} bench_dense_loops;

extern const bench_dense_loops bench_cpu_loops, bench_cuda_loops;

/* The pass that follows this one. */
TUFA_INLINE bench_pass bench_pass_next(bench_pass pass)
{
    void *const written = pass.to;
    pass.to = pass.from;
    pass.from = written;
    return pass;
}

TUFA_END_DECLS

#endif
