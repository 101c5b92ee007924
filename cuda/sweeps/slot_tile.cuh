// A table of the slots of a block and its skin, which a team of threads fills. It follows arrays.cuh.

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
        const bool is_own = number < own_groups;
        const bool has_ends = radius > 0 && (is_own || is_box);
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

} // namespace tf
