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

// Whether the stencil can read a place of the tile, which is otherwise not filled in.
TUFA_INLINE bool is_read(int place)
{
    const auto [x, y, z] = coordinates_of(place).at;
    const int axes_outside = (x < 0 || x >= edge(0)) + (y < 0 || y >= edge(1)) + (z < 0 || z >= edge(2));
    return x < edge(0) + radius && (is_box || axes_outside <= 1);
}

TUFA_INLINE void mark_special_cells(Tile &tile, const tf_pass &pass, int32_t block, int member)
{
    for (int place = member; place < layer * span(2); place += team_size) {
        if (!is_read(place))
            continue;
        const auto [x, y, z] = coordinates_of(place).at;
        const Slot slot = tile.slots[place];
        const tufa_point at = position_of(pass, block, x, y, z);
        const int code = slot < 0      ? tf_absent_code(&pass, at.at[0], at.at[1], at.at[2])
                         : has_regions ? tf_region_code(&pass.boundaries, slot)
                                       : 0;
        if (code)
            tile.slots[place] = -1 - code;
    }
}

// A stencil with many neighbours reads each value many times, so the first component is staged beside the
// slots, with a marker in each missing cell, if shared memory has the room.
constexpr bool stages = TF_STAGES && sizeof(Tile) + sizeof(Lane) * layer * span(2) <= 44 << 10;
constexpr int staged_places = stages ? layer * span(2) : 1;

// Returns whether this thread met a missing cell.
TUFA_INLINE bool stage_values(Lane *lanes, const Tile &tile, const Arrays &arrays, int member)
{
    bool any = false;
#pragma unroll 10
    for (int place = member; place < staged_places; place += team_size) {
        const bool matters = is_read(place);
        const Slot slot = matters ? tile.slots[place] : -1;
        lanes[place] = slot < 0 ? marker : tufa_lane_of_(load_as<Stored>(arrays.in[0], slot));
        any |= matters && slot < 0;
    }
    return any;
}

template <tufa_edges_ edges> struct TileReader {
    static constexpr bool missing_reads_own = true;
    const Slot *slots;
    const Lane *lanes;
    const Arrays &arrays;

    // An image cell's result does not count, so any coordinate in the box will do.
    static __device__ int32_t seen_at(const tufa_topology *topology, int axis, int32_t at)
    {
        return min(max(at, topology->box.lo[axis]), topology->box.hi[axis] - 1);
    }
    __device__ bool missing_at(int dx, int dy, int dz) const
    {
        if (edges == TUFA_EDGES_NONE_ || (dx == 0 && dy == 0 && dz == 0))
            return false;
        return stages ? lanes[distance(dx, dy, dz)] == marker : slots[distance(dx, dy, dz)] < 0;
    }
    __device__ int code_at(int dx, int dy, int dz) const
    {
        return edges == TUFA_EDGES_ANY_ && missing_at(dx, dy, dz) ? (int)(-1 - slots[distance(dx, dy, dz)])
                                                                  : 0;
    }
    // Loading the cell's own value for a missing one keeps all loads free of branches.
    __device__ Slot slot_at(int dx, int dy, int dz) const
    {
        return missing_at(dx, dy, dz) ? slots[0] : slots[distance(dx, dy, dz)];
    }
    __device__ Value value_at(int dx, int dy, int dz, int f) const
    {
        if (stages && f == 0)
            return tufa_value_of_(missing_at(dx, dy, dz) ? lanes[0] : lanes[distance(dx, dy, dz)]);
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
TUFA_INLINE void step_cells(const Tile &tile, const Lane *lanes, const tf_pass &pass, const Arrays &arrays,
                            const Params &params, int32_t block, int count, int member)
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
        Cell<TileReader<edges>> cell{{tile.slots + place, lanes + place, arrays}};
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
    __shared__ Lane lanes[staged_places];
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
    }
    const bool has_gaps = !stages || __syncthreads_or(stage_values(lanes, tile, arrays, member));
    if (!has_gaps)
        step_cells<TUFA_EDGES_NONE_>(tile, lanes, pass, arrays, params, block, count, member);
    else if (has_special_cells && special)
        step_cells<TUFA_EDGES_ANY_>(tile, lanes, pass, arrays, params, block, count, member);
    else
        step_cells<TUFA_EDGES_PLAIN_>(tile, lanes, pass, arrays, params, block, count, member);
}

} // namespace tf
