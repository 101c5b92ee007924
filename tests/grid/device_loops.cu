/* A user's own CUDA file: it sees the public headers only, and links its own CUDA runtime. */
#include "loops.h"

namespace
{

__global__ void answer_kernel(tufa_topology topology, question *questions, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        answer(&topology, &questions[i]);
}

__global__ void gather_kernel(tufa_sparse_accessor field)
{
    if (tufa_sparse_set_in_block(&field, blockIdx.x, threadIdx.x))
        gather(&field);
}

__global__ void exchange_kernel(tufa_dense array, tufa_sparse_accessor field)
{
    tufa_dense_accessor dense = tufa_dense_access(&array);
    if (tufa_dense_set_thread(&dense, &array.box))
        exchange(&dense, &field, array.box.lo[0] + blockIdx.x * blockDim.x + threadIdx.x,
                 array.box.lo[1] + blockIdx.y * blockDim.y + threadIdx.y,
                 array.box.lo[2] + blockIdx.z * blockDim.z + threadIdx.z);
}

bool finished()
{
    return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}

bool answer_all(const tufa_topology *topology, question *questions, int count)
{
    answer_kernel<<<count / 256 + 1, 256>>>(*topology, questions, count);
    return finished();
}

bool gather_all(tufa_sparse_accessor field)
{
    gather_kernel<<<field.topology.block_count, TUFA_BLOCK_CELLS>>>(field);
    return finished();
}

bool exchange_all(const tufa_dense *array, tufa_sparse_accessor field)
{
    const auto blocks = [&](int axis) { return unsigned(tufa_box_extent(&array->box, axis) / 4 + 1); };
    exchange_kernel<<<dim3(blocks(0), blocks(1), blocks(2)), dim3(4, 4, 4)>>>(*array, field);
    return finished();
}

} // namespace

const user_loops device_loops = {answer_all, gather_all, exchange_all};
