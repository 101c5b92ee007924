/* A user's own CUDA file: it sees the public headers only. */
#include "loops.h"

static __global__ void survey_kernel(survey job, int32_t count)
{
    const int32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        survey_one(&job, i);
}

bool survey_on_device(const survey *job, int32_t count)
{
    survey_kernel<<<count / 128 + 1, 128>>>(*job, count);
    return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}
