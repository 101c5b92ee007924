// The index-tile sweep, which serves every stencil and grid. A team of threads fills a table with the slots
// of a block and its skin, and then takes the block's active cells only.
#include "sweeps/cell.cuh"
#include "sweeps/slot_tile.cuh"

namespace tf
{

TUFA_INLINE bool may_reach_special_cells(const tf_pass &pass, int32_t block)
{
    const tufa_point lo = position_of(pass, block, -reach(0), -reach(1), -reach(2));
    const tufa_box box = {{lo.at[0], lo.at[1], lo.at[2]},
                          {lo.at[0] + span(0), lo.at[1] + span(1), lo.at[2] + span(2)}};
    return has_regions || (has_special_cells && tf_reaches_special_face(&pass, &box));
}

TUFA_INLINE void mark_special_cells(Tile &tile, const tf_pass &pass, int32_t block, int member)
{
    for (int place = member; place < layer * span(2); place += team_size) {
        const auto [x, y, z] = coordinates_of(place).at;
        const int axes_outside = (x < 0 || x >= edge(0)) + (y < 0 || y >= edge(1)) + (z < 0 || z >= edge(2));
        if (x >= edge(0) + radius || (!is_box && axes_outside > 1))
            continue;
        const Slot slot = tile.slots[place];
        const tufa_point at = position_of(pass, block, x, y, z);
        const int code = slot < 0      ? tf_absent_code(&pass, at.at[0], at.at[1], at.at[2])
                         : has_regions ? tf_region_code(&pass.boundaries, slot)
                                       : 0;
        if (code)
            tile.slots[place] = -1 - code;
    }
}

struct TileReader {
    static constexpr bool missing_reads_own = true;
    const Slot *slots;
    const Arrays &arrays;

    __device__ bool missing_at(int dx, int dy, int dz) const
    {
        return slots[distance(dx, dy, dz)] < 0;
    }
    __device__ int code_at(int dx, int dy, int dz) const
    {
        return missing_at(dx, dy, dz) ? (int)(-1 - slots[distance(dx, dy, dz)]) : 0;
    }
    // Loading the cell's own value for a missing one keeps all loads free of branches.
    __device__ Slot slot_at(int dx, int dy, int dz) const
    {
        return missing_at(dx, dy, dz) ? slots[0] : slots[distance(dx, dy, dz)];
    }
    __device__ Value value_at(int dx, int dy, int dz, int f) const
    {
        return load_as<Stored>(arrays.in[f], slot_at(dx, dy, dz));
    }
    __device__ Value coefficient_at(int dx, int dy, int dz, int c) const
    {
        return load_coefficient(arrays, c, slot_at(dx, dy, dz));
    }
};

// A thread's part of the reductions. The order of the sums depends on the block and the team's size alone.
struct Totals {
    double of[reductions ? reductions : 1];

    static __device__ tufa_reduction kind(int index)
    {
        constexpr tufa_reduction kinds[] = {TF_REDUCTIONS};
        return kinds[index];
    }
    __device__ Totals()
    {
#pragma unroll
        for (int i = 0; i < reductions; i++)
            of[i] = tufa_reduction_identity_(kind(i));
    }
    __device__ void add(const double *terms)
    {
#pragma unroll
        for (int i = 0; i < reductions; i++)
            of[i] = tufa_reduction_combine_(kind(i), of[i], terms[i]);
    }
    __device__ void write(const tf_pass &pass, int32_t block, int member)
    {
        __shared__ double of_warps[team_warps][reductions ? reductions : 1];
#pragma unroll
        for (int i = 0; i < reductions; i++) {
            for (int lanes = 16; lanes > 0; lanes /= 2)
                of[i] = tufa_reduction_combine_(kind(i), of[i], __shfl_down_sync(~0u, of[i], lanes));
            if (member % 32 == 0 && member > 0)
                of_warps[member / 32][i] = of[i];
        }
        __syncthreads();
        if (member > 0)
            return;
        for (int warp = 1; warp < team_warps; warp++)
            add(of_warps[warp]);
#pragma unroll
        for (int i = 0; i < reductions; i++)
            pass.partials[(int64_t)i * pass.topology.block_count + block] = of[i];
    }
};

template <tufa_edges_ edges>
TUFA_INLINE void step_cells(const Tile &tile, const tf_pass &pass, const Arrays &arrays, const Params &params,
                            int32_t block, int count, int member)
{
    Totals totals;
#pragma unroll 1
    for (int rank = member; rank < count; rank += team_size) {
        const int place = tile.active[rank];
        const Slot slot = tile.slots[place];
        if (has_regions && slot < 0)
            continue;
        __builtin_assume(slot >= 0);
        const auto position = [&] {
            const auto [x, y, z] = coordinates_of(place).at;
            return position_of(pass, block, x, y, z);
        };
        Cell<TileReader> cell{{tile.slots + place, arrays}};
        update<edges>(cell, pass, params, position(), 0);
        bool nonfinite = false;
#pragma unroll
        for (int f = 0; f < components; f++) {
            const Stored value = static_cast<Stored>(tufa_value_of_(cell.state.next[f]));
            arrays.out[f][as_unsigned(slot)] = value;
            nonfinite |= is_nonfinite(value);
        }
        if ((cell.state.fault.kind || nonfinite) && is_own(pass, position()))
            fail(pass, cell.state.fault.kind ? TF_BROKE_DECLARATION : TF_WROTE_NONFINITE);
        if (reductions && pass.partials && is_own(pass, position()))
            totals.add(cell.state.terms);
    }
    if (reductions && pass.partials)
        totals.write(pass, block, member);
}

// Steps the listed blocks, or without a list all.
extern "C" __global__ void __launch_bounds__(team_size)
    tufa_sweep(const __grid_constant__ tf_pass pass, const __grid_constant__ Arrays arrays,
               const __grid_constant__ Params params, const int32_t *blocks)
{
    __shared__ Tile tile;
    const int member = threadIdx.x % team_size;
    const int32_t block = blocks ? load(blocks + blockIdx.x) : blockIdx.x;
    __builtin_assume(block >= 0);
    const bool stopped = follows_failure(pass), special = may_reach_special_cells(pass, block);
    const int count = fill_tile(tile, pass.topology, block, member);
    __syncthreads();
    if (stopped)
        return;
    if (has_special_cells && special) {
        mark_special_cells(tile, pass, block, member);
        __syncthreads();
        step_cells<TUFA_EDGES_ANY_>(tile, pass, arrays, params, block, count, member);
    } else {
        step_cells<TUFA_EDGES_PLAIN_>(tile, pass, arrays, params, block, count, member);
    }
}

} // namespace tf
