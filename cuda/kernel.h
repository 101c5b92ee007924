/* Loads and launches the kernels that are compiled at run time. */
#ifndef TF_CUDA_KERNEL_H
#define TF_CUDA_KERNEL_H

#include "backend.h"
#include "tuning.h"

typedef struct {
    int compute_capability, processors, shared_limit;
} tf_device;

typedef struct {
    cudaLibrary_t library;
    cudaKernel_t function; /* NULL until it is loaded */
    size_t spilled_bytes;  /* of each thread, beside its registers */
} tf_kernel;

tufa_status tf_device_read(tufa_context *context, tf_device *device);

/* Replaces what the kernel held. Frees the binary, even on failure. */
tufa_status tf_kernel_load(tufa_context *context, tf_binary binary, const tf_sweep_shape *shape,
                           tf_kernel *kernel);
void tf_kernel_unload(const tf_kernel *kernel);

/* Launches enough thread blocks for `count` of the items that the shape takes in batches. */
tufa_status tf_kernel_launch(tufa_context *context, const tf_kernel *kernel, const tf_sweep_shape *shape,
                             int64_t count, void **arguments);

#endif
