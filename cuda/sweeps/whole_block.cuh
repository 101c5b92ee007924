// The whole-block sweep, for full blocks whose neighbours within reach are full too. No cell is missing and
// every value lies at its block's first slot plus its number, so threads load vectors straight from memory.
#include "sweeps/cell.cuh"
#include "sweeps/whole_table.h"

namespace tf
{

// A thread takes a vector in each of `layers` consecutive planes, which share most of a wide stencil's loads,
// in each of `turns` blocks. The teams of a thread block take blocks that lie together, and so share the
// cache.
constexpr int vector_cells = TF_VECTOR, layers = TF_LAYERS, turns = TF_TURNS, teams = TF_TEAMS;
constexpr int plane_threads = 64 / vector_cells, team_size = TUFA_BLOCK_CELLS / vector_cells / layers;
static_assert(layers == 1 || dims == 3);
constexpr int table_size = TF_TABLE_SIZE;
using Values = Vector<Stored, vector_cells>;

// Cell i of the vector at (x, y, z). The compiler merges the loads that a vector's cells have in common.
struct BlockReader {
    static constexpr bool missing_reads_own = false;
    const int64_t *first_slots;
    const Arrays &arrays;
    int x, y, z, i;

    static __device__ int32_t seen_at(const tufa_topology *, int, int32_t at)
    {
        return at;
    }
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
        return load_coefficient<vector_cells>(arrays, c, vector_slot(dx, dy, dz),
                                              (i + dx) & (vector_cells - 1));
    }
};

// Steps the listed blocks. `tables` has each one's first slots.
extern "C" __global__ void __launch_bounds__(team_size *teams, TF_RESIDENT)
    tufa_sweep(const __grid_constant__ tf_pass pass, const __grid_constant__ Arrays arrays,
               const __grid_constant__ Params params, const int32_t *blocks, const int64_t *tables,
               int32_t count)
{
    const bool stopped = follows_failure(pass);
    const int member = threadIdx.x % team_size;
    const int32_t first = (blockIdx.x * teams + (teams > 1 ? threadIdx.x / team_size : 0)) * turns;
    const auto number_of = [&](int turn) { return min(first + turn, count - 1); };
    const auto table_of = [&](int turn) { return tables + (int64_t)number_of(turn) * table_size; };
    const int offset = member / plane_threads * layers * 64 + member % plane_threads * vector_cells;
    const int x = tufa_block_coordinate(dims, offset, 0), y = tufa_block_coordinate(dims, offset, 1);
    const int z = tufa_block_coordinate(dims, offset, 2);
    Values results[turns * layers][components];
    bool broke = false, nonfinite = false;
#pragma unroll
    for (int part = 0; part < turns * layers; part++) {
        const int turn = part / layers, plane = z + part % layers;
#pragma unroll
        for (int i = 0; i < vector_cells; i++) {
            Cell<BlockReader> cell{{table_of(turn), arrays, x, y, plane, i}};
            update<TUFA_EDGES_NONE_>(cell, pass, params,
                                     position_of(pass, blocks[number_of(turn)], x + i, y, plane), 0);
            broke |= cell.state.fault.kind != TUFA_FAULT_NONE_;
#pragma unroll
            for (int f = 0; f < components; f++) {
                results[part][f].at[i] = static_cast<Stored>(tufa_value_of_(cell.state.next[f]));
                nonfinite |= is_nonfinite(results[part][f].at[i]);
            }
        }
    }
    if (broke || nonfinite)
        fail(pass, broke ? TF_BROKE_DECLARATION : TF_WROTE_NONFINITE);

    // Storing last lets all the loads be under way at once.
#pragma unroll
    for (int part = 0; part < turns * layers; part++) {
        if (stopped || first + part / layers >= count)
            return;
        const Slot slot =
            BlockReader{table_of(part / layers), arrays, x, y, z + part % layers, 0}.vector_slot(0, 0, 0);
#pragma unroll
        for (int f = 0; f < components; f++)
            *reinterpret_cast<Values *>(arrays.out[f] + as_unsigned(slot)) = results[part][f];
    }
}

} // namespace tf
