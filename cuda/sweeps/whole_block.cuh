// The whole-block sweep, for full blocks whose neighbours within reach are full too. No cell is missing and
// every value lies at its block's first slot plus its number, so threads load vectors straight from memory.
#include "sweeps/cell.cuh"

namespace tf
{

constexpr int vector_cells = TF_VECTOR, block_threads = TUFA_BLOCK_CELLS / vector_cells, batch = TF_BATCH;
constexpr int neighbor_count = dims == 3 ? 27 : dims == 2 ? 9 : 3;
using Values = Vector<Stored, vector_cells>;

// Cell i of the vector at (x, y, z). The compiler merges the loads that a vector's cells have in common.
struct BlockReader {
    const Slot *first_slots;
    const Arrays &arrays;
    int x, y, z, i;

    __device__ bool missing_at(int, int, int) const
    {
        return false;
    }
    __device__ int code_at(int, int, int) const
    {
        return 0;
    }
    __device__ Slot vector_slot(int dx, int dy, int dz) const
    {
        const tufa_location location = tufa_block_locate(dims, x + ((i + dx) & -vector_cells), y + dy, z + dz);
        return first_slots[location.neighbor] + location.offset;
    }
    __device__ Value value_at(int dx, int dy, int dz, int f) const
    {
        const Values values = *reinterpret_cast<const Values *>(arrays.in[f] + vector_slot(dx, dy, dz));
        return values.at[(i + dx) & (vector_cells - 1)];
    }
    __device__ Value coefficient_at(int dx, int dy, int dz, int c) const
    {
        return load_coefficient(arrays, c, vector_slot(dx, dy, dz) + ((i + dx) & (vector_cells - 1)));
    }
};

TUFA_INLINE bool is_within_reach(int k)
{
    const int dx = k % 3 - 1, dy = dims > 1 ? k / 3 % 3 - 1 : 0, dz = dims > 2 ? k / 9 - 1 : 0;
    return tufa_shape_holds_((tufa_shape)TF_SHAPE, radius > 0, dx, dy, dz);
}

// Steps the listed blocks, or without a list the first `block_count`, a batch to each thread block.
extern "C" __global__ void __launch_bounds__(block_threads)
    tufa_sweep(const __grid_constant__ tf_pass pass, const __grid_constant__ Arrays arrays,
               const __grid_constant__ Params params, const int32_t *blocks, int32_t block_count)
{
    __shared__ Slot first_slots[batch][neighbor_count];
    const auto block_of = [&](int turn) {
        const int32_t number = min((int32_t)(blockIdx.x * batch + turn), block_count - 1);
        return blocks ? __ldg(blocks + number) : number;
    };
    const bool stopped = follows_failure(pass);
    const int k = threadIdx.x % 32, warp = threadIdx.x / 32;
    if (warp < batch && k < neighbor_count && is_within_reach(k)) {
        const int32_t neighbor = __ldg(pass.topology.neighbors + (int64_t)block_of(warp) * neighbor_count + k);
        first_slots[warp][k] = (Slot)load_word(pass.topology, neighbor, 0).first_slot;
    }
    __syncthreads();
    if (stopped)
        return;

    const int offset = threadIdx.x * vector_cells;
    const int x = tufa_block_coordinate(dims, offset, 0), y = tufa_block_coordinate(dims, offset, 1);
    const int z = tufa_block_coordinate(dims, offset, 2);
    Values results[batch][components];
    bool broke = false, nonfinite = false;
#pragma unroll
    for (int turn = 0; turn < batch; turn++) {
#pragma unroll
        for (int i = 0; i < vector_cells; i++) {
            Cell<BlockReader> cell{{first_slots[turn], arrays, x, y, z, i}};
            update<TUFA_EDGES_NONE_>(cell, pass, params, position_of(pass, block_of(turn), x + i, y, z), 0);
            broke |= cell.state.fault.kind != TUFA_FAULT_NONE_;
#pragma unroll
            for (int f = 0; f < components; f++) {
                results[turn][f].at[i] = static_cast<Stored>(tufa_value_of_(cell.state.next[f]));
                nonfinite |= is_nonfinite(results[turn][f].at[i]);
            }
        }
    }
    // Storing last lets all the loads be under way at once.
#pragma unroll
    for (int turn = 0; turn < batch; turn++) {
        if (blockIdx.x * batch + turn >= block_count)
            break;
        const Slot slot = first_slots[turn][neighbor_count / 2] + offset;
#pragma unroll
        for (int f = 0; f < components; f++)
            *reinterpret_cast<Values *>(arrays.out[f] + slot) = results[turn][f];
    }
    if (broke || nonfinite)
        fail(pass, broke ? TF_BROKE_DECLARATION : TF_WROTE_NONFINITE);
}

} // namespace tf
