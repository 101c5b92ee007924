/* What a back end provides to run pair callbacks. pairs.c checks the input and drives these. */
#ifndef TF_PAIRS_ENGINE_H
#define TF_PAIRS_ENGINE_H

#include <tufa/kernel/pair_batch.h>

#include "core/context.h"
#include "pairs/pass.h"

/* All that stays the same from one run to the next. */
typedef struct {
    tufa_context *context;
    tufa_pair_callback callback;
    tufa_type type;
    struct tf_pair_kernel *kernel; /* what `load` made */
} tf_pair_problem;

typedef struct tf_pair_engine {
    tufa_status (*run)(const tf_pair_problem *problem, const tf_pair_pass *pass, const void *params);

    /* These are NULL where nothing is compiled. `unload` follows `load` even if that failed. */
    tufa_status (*load)(tf_pair_problem *problem);
    void (*unload)(tf_pair_problem *problem);
    tufa_status (*compile)(const tf_pair_problem *problem, int compute_capability);
} tf_pair_engine;

#endif
