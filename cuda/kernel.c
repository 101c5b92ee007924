#include "kernel.h"

#include <stdlib.h>

tufa_status tf_device_read(tufa_context *context, tf_device *device)
{
    int major = 0, minor = 0;
    const struct {
        int *value;
        enum cudaDeviceAttr attribute;
    } facts[] = {{&major, cudaDevAttrComputeCapabilityMajor},
                 {&minor, cudaDevAttrComputeCapabilityMinor},
                 {&device->processors, cudaDevAttrMultiProcessorCount},
                 {&device->shared_limit, cudaDevAttrMaxSharedMemoryPerBlockOptin}};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        TF_TRY(tf_cuda_check(context,
                             cudaDeviceGetAttribute(facts[i].value, facts[i].attribute, context->device)));
    device->compute_capability = 10 * major + minor;
    return TUFA_OK;
}

tufa_status tf_kernel_load(tufa_context *context, tf_binary binary, const tf_sweep_shape *shape,
                           tf_kernel *kernel)
{
    tf_kernel loaded = {nullptr, nullptr, 0};
    struct cudaFuncAttributes attributes = {};
    cudaError_t error =
        cudaLibraryLoadData(&loaded.library, binary.bytes, nullptr, nullptr, 0, nullptr, nullptr, 0);
    free(binary.bytes);
    if (error == cudaSuccess)
        error = cudaLibraryGetKernel(&loaded.function, loaded.library, "tufa_sweep");
    if (error == cudaSuccess)
        error = cudaFuncSetAttribute(loaded.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     shape->shared_bytes);
    if (error == cudaSuccess)
        error = cudaFuncGetAttributes(&attributes, loaded.function);
    loaded.spilled_bytes = attributes.localSizeBytes;
    tf_kernel_unload(error == cudaSuccess ? kernel : &loaded);
    if (error == cudaSuccess)
        *kernel = loaded;
    return tf_cuda_check(context, error);
}

void tf_kernel_unload(const tf_kernel *kernel)
{
    if (kernel->library)
        (void)cudaLibraryUnload(kernel->library);
}

tufa_status tf_kernel_launch(tufa_context *context, const tf_kernel *kernel, const tf_sweep_shape *shape,
                             int64_t count, void **arguments)
{
    if (!count)
        return TUFA_OK;
    const dim3 grid_dim = {(unsigned)tf_divide_up(count, shape->batch), 1, 1};
    const dim3 block_dim = {(unsigned)shape->threads, 1, 1};
    return tf_cuda_check(context, cudaLaunchKernel(kernel->function, grid_dim, block_dim, arguments,
                                                   (size_t)shape->shared_bytes, nullptr));
}
