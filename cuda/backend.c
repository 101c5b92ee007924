/* The CUDA back end's memory and launches. */
#include "backend.h"

#include <stdio.h>

tufa_status tf_cuda_check(tufa_context *context, cudaError_t error)
{
    if (error == cudaSuccess)
        return TUFA_OK;
    (void)cudaGetLastError();
    return TF_FAIL(context, error == cudaErrorMemoryAllocation ? TUFA_OUT_OF_MEMORY : TUFA_DEVICE_FAILED,
                   "CUDA: %s", cudaGetErrorString(error));
}

tufa_status tf_cuda_select(tufa_context *context)
{
    return tf_cuda_check(context, cudaSetDevice(context->device));
}

static void *allocate(tufa_context *context, size_t bytes)
{
    void *memory = nullptr;
    if (tf_cuda_select(context) != TUFA_OK || tf_cuda_check(context, cudaMalloc(&memory, bytes)) != TUFA_OK)
        return nullptr;
    return memory;
}

static void release(tufa_context *context, void *memory)
{
    (void)context;
    (void)cudaFree(memory);
}

static size_t available(tufa_context *context)
{
    size_t unused = 0, total = 0;
    return cudaSetDevice(context->device) == cudaSuccess && cudaMemGetInfo(&unused, &total) == cudaSuccess
               ? unused
               : 0;
}

static tufa_status open_device(tufa_context *context)
{
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess && (context->device < 0 || context->device >= count))
        return TF_FAIL(context, TUFA_INVALID, "there is no CUDA device %d: this machine has %d",
                       context->device, count);
    struct cudaDeviceProp properties;
    if (error == cudaSuccess)
        error = cudaGetDeviceProperties(&properties, context->device);
    if (error == cudaSuccess)
        error = cudaSetDevice(context->device);
    if (error != cudaSuccess) {
        (void)cudaGetLastError();
        return TF_FAIL(context, TUFA_UNSUPPORTED, "no usable GPU: %s", cudaGetErrorString(error));
    }
    const int capability = 10 * properties.major + properties.minor;
    if (capability < TF_OLDEST_GPU)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "%s has compute capability %d; Tufa needs %d",
                       properties.name, capability, TF_OLDEST_GPU);
    (void)snprintf(context->device_name, sizeof context->device_name, "%s", properties.name);
    return TUFA_OK;
}

static tufa_status finish(tufa_context *context)
{
    TF_TRY(tf_cuda_select(context));
    return tf_cuda_check(context, cudaStreamSynchronize(nullptr));
}

static bool reaches(tufa_context *context, tufa_space space, const void *address)
{
    struct cudaPointerAttributes attributes;
    if (tf_cuda_check(context, cudaPointerGetAttributes(&attributes, address)) != TUFA_OK)
        return false;
    if (space == TUFA_HOST_MEMORY)
        return attributes.type != cudaMemoryTypeDevice;
    return space == TUFA_DEVICE_MEMORY && attributes.type != cudaMemoryTypeUnregistered;
}

static tufa_status copy(tufa_context *context, void *to, const void *from, size_t bytes)
{
    TF_TRY(tf_cuda_select(context));
    TF_TRY(tf_cuda_check(context, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, nullptr)));
    return tf_cuda_check(context, cudaStreamSynchronize(nullptr));
}

static tufa_status fill(tufa_context *context, void *memory, int byte, size_t bytes)
{
    TF_TRY(tf_cuda_select(context));
    return tf_cuda_check(context, cudaMemsetAsync(memory, byte, bytes, nullptr));
}

static tufa_status for_each(tufa_context *context, const tf_element *element, int64_t count, const void *args)
{
    TF_TRY(tf_cuda_select(context));
    element->on_cuda(count, args);
    return tf_cuda_check(context, cudaGetLastError());
}

const tf_backend *tf_cuda_backend(void)
{
    static const tf_allocator allocator = {"device", allocate, release, available};
    static const tf_backend backend = {
        .id = TUFA_BACKEND_CUDA,
        .space = TUFA_DEVICE_MEMORY,
        .allocator = &allocator,
        .open = open_device,
        .finish = finish,
        .reaches = reaches,
        .copy = copy,
        .fill = fill,
        .for_each = for_each,
        .scan = tf_cuda_scan,
        .scan_counts = tf_cuda_scan_counts,
        .sort = tf_cuda_sort,
        .sort_unique = tf_cuda_sort_unique,
        .engine = &tf_cuda_engine,
        .visitor = &tf_cuda_visitor,
        .pair_engine = &tf_cuda_pair_engine,
    };
    return &backend;
}
