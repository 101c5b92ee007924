/* Timing any work that can be repeated. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "bench.h"

typedef struct {
    tufa_status (*run)(void *state, int64_t steps); /* has finished the steps when it returns */
    void *state;
    int64_t steps;   /* in a timed run; 0 takes enough for the clock to measure well */
    int64_t granule; /* and then a multiple of this */
    bool slow;       /* a run takes so long that a few must do, or even one */
} bench_work;

/* Warms the work up, and gives the median of several runs. */
tufa_status bench_time(const bench_suite *suite, bench_work work, bench_timing *median);

/* Sorts the values, and returns the one that this share of them, below 100, comes before. */
double bench_percentile(double *values, int count, int percent);

/* How many a second, given so many a step. */
double bench_rate(bench_timing timing, double each_step);

#endif
