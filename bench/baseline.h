/* Dense arrays in the context's memory, and the yardsticks that are measured on them. */
#ifndef BENCH_BASELINE_H
#define BENCH_BASELINE_H

#include "bench.h"

/* Sets a field to bench_noise, which is made a slab at a time in the context's own memory. */
tufa_status bench_noise_import(bench_suite *suite, tufa_field *field);

/* Checks and times the dense loop on a mask's whole box, unless the suite has just done so. */
tufa_status bench_baseline_measure(bench_suite *suite, const tufa_volume *mask, bench_equation equation,
                                   tufa_type type, bench_baseline *baseline);

#endif
