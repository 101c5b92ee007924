/* The benchmarks' dense loops on the GPU: one step a launch, and no shared memory. They are linked into the
 * command, not the library. */
#include <algorithm>

#include <cuda_runtime.h>

#include "dense_loops.h"
#include "noise.h"

namespace
{

constexpr int BLOCK_THREADS = 256;
constexpr int BLOCK_WIDTH = 64;
constexpr int ROW_ALIGNMENT = 32; /* so that a warp writes whole cache lines */
constexpr int COLUMN_DEPTH = 8;   /* a thread takes this many cells along z, and so reuses what it has read */
constexpr int64_t MAX_FILL_BLOCKS = 1 << 20;

__global__ void fill_rows(tufa_dense array)
{
    for (int64_t row = blockIdx.x; row < bench_row_count(&array); row += gridDim.x)
        bench_noise_fill_row(&array, row, threadIdx.x, blockDim.x);
}

/* Tiles are numbered along blockIdx.x alone, since the other two indices end at 65,535. */
template <bench_equation EQUATION, tufa_type TYPE>
__global__ void __launch_bounds__(BLOCK_THREADS)
    step_columns(const void *__restrict__ from, void *__restrict__ to, int3 size, bench_strides strides,
                 dim3 tiles)
{
    const int x = blockIdx.x % tiles.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.x / tiles.x % tiles.y * blockDim.y + threadIdx.y;
    const int z = blockIdx.x / tiles.x / tiles.y * COLUMN_DEPTH;
    if (x >= size.x || y >= size.y)
        return;
    const int64_t first = x + y * strides.y + z * strides.z;
    if (z + COLUMN_DEPTH <= size.z) {
#pragma unroll
        for (int k = 0; k < COLUMN_DEPTH; k++)
            bench_update(EQUATION, TYPE, from, to, first + k * strides.z, strides);
    } else {
        for (int k = 0; z + k < size.z; k++)
            bench_update(EQUATION, TYPE, from, to, first + k * strides.z, strides);
    }
}

template <int NUMBER = 0> auto kernel_for(bench_equation equation, tufa_type type)
{
    constexpr auto EQUATION = static_cast<bench_equation>(NUMBER);
    if constexpr (NUMBER + 1 < BENCH_EQUATION_COUNT)
        if (equation != EQUATION)
            return kernel_for<NUMBER + 1>(equation, type);
    return type == TUFA_F32 ? step_columns<EQUATION, TUFA_F32> : step_columns<EQUATION, TUFA_F64>;
}

unsigned tiles_over(unsigned cells, unsigned tile)
{
    return (cells + tile - 1) / tile;
}

/* Waits for the launches so far. Returns NULL, or what went wrong with them. */
const char *finish()
{
    const cudaError_t launched = cudaGetLastError();
    const cudaError_t error = launched == cudaSuccess ? cudaDeviceSynchronize() : launched;
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

const char *fill(const tufa_dense *array, int /* threads */)
{
    const unsigned blocks = std::min(bench_row_count(array), MAX_FILL_BLOCKS);
    fill_rows<<<blocks, BLOCK_THREADS>>>(*array);
    return finish();
}

const char *step(bench_pass pass, int64_t steps, int /* threads */)
{
    const auto kernel = kernel_for(pass.equation, pass.type);
    const int3 size = {pass.size[0], pass.size[1], pass.size[2]};
    const dim3 block = size.y > 1 ? dim3(BLOCK_WIDTH, BLOCK_THREADS / BLOCK_WIDTH) : dim3(BLOCK_THREADS);
    const dim3 tiles(tiles_over(size.x, block.x), tiles_over(size.y, block.y),
                     tiles_over(size.z, COLUMN_DEPTH));
    for (int64_t taken = 0; taken < steps; taken++) {
        kernel<<<tiles.x * tiles.y * tiles.z, block>>>(pass.from, pass.to, size, pass.strides, tiles);
        pass = bench_pass_next(pass);
    }
    return finish();
}

} // namespace

const bench_dense_loops bench_cuda_loops = {ROW_ALIGNMENT, fill, step};
