// The index-tile sweep, which serves every stencil and grid. A team of threads fills a table with the slots
// of a block and its skin, and then takes the block's active cells only.
#include "sweeps/cell.cuh"

namespace tf
{

constexpr int team_size = TF_TEAM, team_warps = team_size / 32;

constexpr int span(int axis)
{
    return edge(axis) + 2 * reach(axis);
}

// An odd pitch spreads a column over all banks.
constexpr int pitch = span(0) | 1, layer = pitch * span(1);

constexpr int distance(int dx, int dy, int dz)
{
    return dx + (dims > 1 ? dy * pitch : 0) + (dims > 2 ? dz * layer : 0);
}

constexpr int corner = distance(radius, radius, radius);

struct Tile {
    Slot slots[layer * span(2)];       // -1 - code for a missing cell
    uint16_t active[TUFA_BLOCK_CELLS]; // where the block's own cells lie in `slots`
};

TUFA_INLINE tufa_point coordinates_of(int place)
{
    return {{place % pitch - reach(0), place / pitch % span(1) - reach(1), place / layer - reach(2)}};
}

// The tile is filled a group of 8 cells at a time: the block's own, then those above and below, then those
// in front and behind. A star needs no edges or corners.
constexpr int row_groups = edge(0) / 8, own_groups = TUFA_BLOCK_CELLS / 8;
constexpr int y_skin_planes = is_box ? span(2) : edge(2), y_skin_rows = 2 * reach(1) * y_skin_planes;
constexpr int all_groups = own_groups + row_groups * (y_skin_rows + 2 * reach(2) * edge(1));

TUFA_INLINE tufa_point first_cell_of(int group)
{
    const int x = group % row_groups * 8, row = group / row_groups, skin = row - own_groups / row_groups;
    const auto in_skin = [](int i, int axis) {
        return i < reach(axis) ? i - reach(axis) : edge(axis) + i - reach(axis);
    };
    if (group < own_groups)
        return {{x, row % edge(1), row / edge(1)}};
    if (skin < y_skin_rows)
        return {{x, in_skin(skin / y_skin_planes, 1), skin % y_skin_planes - (is_box ? reach(2) : 0)}};
    return {{x, (skin - y_skin_rows) % edge(1), in_skin((skin - y_skin_rows) / edge(1), 2)}};
}

struct Group {
    unsigned bits;
    Slot first;
};

TUFA_INLINE Group load_group(const tufa_topology &topology, int32_t block, int x, int y, int z, bool is_own)
{
    const tufa_location location = tufa_block_locate(dims, x, y, z);
    const int32_t *neighbors = topology.neighbors + (int64_t)block * tufa_neighbor_count(dims);
    const tufa_word word =
        load_word(topology, is_own ? block : load(neighbors + location.neighbor), location.offset / 64);
    const int bit = location.offset % 64;
    return {(unsigned)(word.mask >> bit) & 0xff, (Slot)tufa_word_slot(word, bit)};
}

template <int begin, int end> TUFA_INLINE void put_group(Slot *slots, Group group)
{
    Slot slot = group.first + __popc(group.bits & ((1 << begin) - 1));
#pragma unroll
    for (int x = begin; x < end; x++) {
        slots[x] = group.bits & 1 << x ? slot++ : -1;
    }
}

// Returns the number of the block's active cells.
TUFA_INLINE int fill_tile(Tile &tile, const tufa_topology &topology, int32_t block, int member)
{
    constexpr int rounds = (all_groups + team_size - 1) / team_size;
    const Slot first_slot = (Slot)load_word(topology, block, 0).first_slot;
    const tufa_word last = load_word(topology, block, TUFA_BLOCK_WORDS - 1);
#pragma unroll 4
    for (int round = 0; round < rounds; round++) {
        const int number = round * team_size + member;
        if (number >= all_groups)
            break;
        const auto [x, y, z] = first_cell_of(number).at;
        const bool is_own = number<own_groups, has_ends = radius> 0 && (is_own || is_box);
        const bool starts_row = has_ends && x == 0, ends_row = has_ends && x == edge(0) - 8;
        const Group group = load_group(topology, block, x, y, z, is_own);
        const Group left = starts_row ? load_group(topology, block, -8, y, z, false) : Group{};
        const Group right = ends_row ? load_group(topology, block, edge(0), y, z, false) : Group{};

        const int place = corner + distance(x, y, z);
        put_group<0, 8>(tile.slots + place, group);
        if (starts_row)
            put_group<8 - radius, 8>(tile.slots + place - 8, left);
        if (ends_row)
            put_group<0, radius>(tile.slots + place + 8, right);
        int rank = (int)(group.first - first_slot);
#pragma unroll
        for (int i = 0; i < 8; i++)
            if (is_own && group.bits & 1 << i)
                tile.active[rank++] = place + i;
    }
    return (int)((Slot)last.first_slot - first_slot) + __popcll(last.mask);
}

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
