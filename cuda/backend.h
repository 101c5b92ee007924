/* What the files of the CUDA back end share. All work goes to the default stream, so it is ordered with the
 * kernels of users' own programs. */
#ifndef TF_CUDA_BACKEND_H
#define TF_CUDA_BACKEND_H

#include <cuda_runtime_api.h>

#include "core/context.h"

TUFA_BEGIN_DECLS

/* Turns a CUDA error into a status and a message. */
tufa_status tf_cuda_check(tufa_context *context, cudaError_t error);

/* Makes the context's device the calling thread's. */
tufa_status tf_cuda_select(tufa_context *context);

tufa_status tf_cuda_scan(tufa_context *context, int64_t *values, int64_t count, int64_t *total);
tufa_status tf_cuda_scan_counts(tufa_context *context, int32_t *counts, int64_t count);
tufa_status tf_cuda_sort(tufa_context *context, uint64_t *keys, int32_t *values, int64_t count, int bits);
tufa_status tf_cuda_sort_unique(tufa_context *context, uint64_t *keys, int64_t *count);

extern const struct tf_engine tf_cuda_engine;
extern const struct tf_visitor tf_cuda_visitor;
extern const struct tf_pair_engine tf_cuda_pair_engine;

TUFA_END_DECLS

#endif
