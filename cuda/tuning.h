/* The shape that each GPU sweep takes for a problem. */
#ifndef TF_CUDA_TUNING_H
#define TF_CUDA_TUNING_H

#include "compiler.h"
#include "grid/runs.h"

enum {
    TF_FUSED_HALO = 4,
};

typedef struct {
    tf_sweep_variant variant;
    int threads;      /* in a thread block */
    int batch;        /* the blocks, runs or cells that it takes */
    int shared_bytes; /* that the launch must provide */
    int resident;     /* thread blocks on a processor */

    /* Of the fused sweep only. `steps` is 0 if it cannot serve the problem. */
    int steps;
    double least_fill; /* the share of its tiles' cells that must be active for it to pay */
    tf_run_shape runs;
    tf_tiling table; /* the blocks that a run may reach */
} tf_sweep_shape;

tf_sweep_shape tf_tune_index_tile(const tf_problem *problem);
tf_sweep_shape tf_tune_whole_block(const tf_problem *problem);
tf_sweep_shape tf_tune_fused(const tf_problem *problem);

/* A roomy shape leaves each thread more registers, for a callback that spills otherwise. */
tf_sweep_shape tf_tune_visit(const tf_visit_problem *problem, bool roomy);

/* `threads` is 0 if quads cannot serve the problem. */
tf_sweep_shape tf_tune_quads(const tf_visit_problem *problem);

#endif
