/* The library's solvers for a volume's properties, in one form. */
#ifndef BENCH_SOLVERS_H
#define BENCH_SOLVERS_H

#include "bench.h"

typedef struct {
    const tufa_volume *mask;
    int axis;
    double tolerance; /* 0 for the default */
} bench_question;

typedef struct {
    double value, error_estimate;
    int64_t iterations;
} bench_answer;

typedef struct {
    bench_property property;
    tufa_status (*solve)(tufa_context *context, const bench_question *question, bench_answer *answer);
    double promised_error;                     /* relative, at the default tolerance */
    double tight_tolerance;                    /* of a solve that stands for the exact answer */
    const char *key, *words, *iteration_words; /* see bench_figure */
} bench_solver;

extern const bench_solver bench_tortuosity, bench_permeability;

#endif
