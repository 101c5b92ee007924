/* From what a user asks for to the settings that each case runs in. */
#ifndef BENCH_PLAN_H
#define BENCH_PLAN_H

#include "bench.h"

enum {
    BENCH_METHOD_COUNT = TUFA_METHOD_CHECKED + 1,
    BENCH_MAX_SETTINGS = TUFA_TYPE_COUNT * BENCH_VARIANT_COUNT * BENCH_METHOD_COUNT,
};

/* Sets, in which bit n stands for value n. An empty one selects the default. */
typedef struct {
    unsigned types, variants, methods;
} bench_choice;

/* Lists every combination that was chosen, and returns their number. If nothing was, that is the default
 * setting in the case's precisions, followed by its extras if they are wanted. A particle case runs all its
 * variants unless some were chosen. */
int bench_plan_settings(const bench_case *what, bench_choice choice, bool extras,
                        bench_setting settings[BENCH_MAX_SETTINGS]);

/* Lists the particle counts at which a case runs a cloud and a variant, and returns their number. They are
 * the published ones, or a quicker one that fits the memory. */
int bench_plan_counts(const bench_case *what, bench_cloud cloud, bench_variant variant, tufa_context *context,
                      bool published, int64_t counts[BENCH_MAX_LOADS]);

#endif
