/* A user's own CUDA file: it sees the public headers only. */
#include "loops.h"

static __global__ void append_kernel(tufa_appender appender, const entry *entries, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        append_one(&appender, &entries[i]);
}

bool append_on_device(tufa_appender appender, const entry *entries, int count)
{
    append_kernel<<<count / 128 + 1, 128>>>(appender, entries, count);
    return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}
