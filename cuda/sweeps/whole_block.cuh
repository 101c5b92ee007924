// The whole-block sweep, for full blocks whose neighbours within reach are full too. No cell is missing and
// every value lies at its block's first slot plus its number, so threads load vectors straight from memory.
#include "sweeps/cell.cuh"
#include "sweeps/whole_table.h"

namespace tf
{

constexpr int vector_cells = TF_VECTOR, block_threads = TUFA_BLOCK_CELLS / vector_cells, batch = TF_BATCH;
constexpr int table_size = TF_TABLE_SIZE;
using Values = Vector<Stored, vector_cells>;

// Cell i of the vector at (x, y, z). The compiler merges the loads that a vector's cells have in common.
struct BlockReader {
    static constexpr bool missing_reads_own = false;
    const int64_t *first_slots;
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
        const int at[3] = {x + ((i + dx) & -vector_cells), y + dy, z + dz};
        const int entry =
            tf_whole_entry((tufa_shape)TF_SHAPE, dims, at[0] >> tufa_block_shift(dims, 0),
                           at[1] >> tufa_block_shift(dims, 1), at[2] >> tufa_block_shift(dims, 2));
        return load(reinterpret_cast<const Slot *>(first_slots + entry)) +
               tufa_block_offset(dims, at[0], at[1], at[2]);
    }
    __device__ Value value_at(int dx, int dy, int dz, int f) const
    {
        const Stored *values = arrays.in[f] + as_unsigned(vector_slot(dx, dy, dz));
        const int within = (i + dx) & (vector_cells - 1);
        const bool is_lone = radius == 1 && within != i + dx;
        return is_lone ? load(values + within) : load_vector<vector_cells>(values).at[within];
    }
    __device__ Value coefficient_at(int dx, int dy, int dz, int c) const
    {
        return load_coefficient(arrays, c, vector_slot(dx, dy, dz) + ((i + dx) & (vector_cells - 1)));
    }
};

// Steps the listed blocks, a batch to each thread block. `tables` has each one's first slots.
extern "C" __global__ void __launch_bounds__(block_threads)
    tufa_sweep(const __grid_constant__ tf_pass pass, const __grid_constant__ Arrays arrays,
               const __grid_constant__ Params params, const int32_t *blocks, const int64_t *tables,
               int32_t count)
{
    const bool stopped = follows_failure(pass);
    const auto number_of = [&](int turn) { return min((int32_t)(blockIdx.x * batch + turn), count - 1); };
    const auto table_of = [&](int turn) { return tables + (int64_t)number_of(turn) * table_size; };
    const int offset = threadIdx.x * vector_cells;
    const int x = tufa_block_coordinate(dims, offset, 0), y = tufa_block_coordinate(dims, offset, 1);
    const int z = tufa_block_coordinate(dims, offset, 2);
    Values results[batch][components];
    bool broke = false, nonfinite = false;
#pragma unroll
    for (int turn = 0; turn < batch; turn++) {
#pragma unroll
        for (int i = 0; i < vector_cells; i++) {
            Cell<BlockReader> cell{{table_of(turn), arrays, x, y, z, i}};
            update<TUFA_EDGES_NONE_>(cell, pass, params,
                                     position_of(pass, blocks[number_of(turn)], x + i, y, z), 0);
            broke |= cell.state.fault.kind != TUFA_FAULT_NONE_;
#pragma unroll
            for (int f = 0; f < components; f++) {
                results[turn][f].at[i] = static_cast<Stored>(tufa_value_of_(cell.state.next[f]));
                nonfinite |= is_nonfinite(results[turn][f].at[i]);
            }
        }
    }
    if (broke || nonfinite)
        fail(pass, broke ? TF_BROKE_DECLARATION : TF_WROTE_NONFINITE);

    // Storing last lets all the loads be under way at once.
#pragma unroll
    for (int turn = 0; turn < batch; turn++) {
        if (stopped || blockIdx.x * batch + turn >= count)
            return;
        const Slot slot = BlockReader{table_of(turn), arrays, x, y, z, 0}.vector_slot(0, 0, 0);
#pragma unroll
        for (int f = 0; f < components; f++)
            *reinterpret_cast<Values *>(arrays.out[f] + as_unsigned(slot)) = results[turn][f];
    }
}

} // namespace tf
