// Visits cells along their links. A team of threads fills a table with the slots of a block and its skin, and
// then takes the block's stepped cells.
#include "sweeps/pointwise.cuh"
#include "sweeps/slot_tile.cuh"

namespace tf
{

TUFA_INLINE int distance_along(int direction)
{
    return distance(velocity(direction, 0), velocity(direction, 1), velocity(direction, 2));
}

TUFA_INLINE void remove_idle_cells(Tile &tile, const tf_visit_pass &pass)
{
    for (int place = threadIdx.x; place < layer * span(2); place += team_size)
        if (place % pitch < span(0) && tile.slots[place] >= 0 &&
            !tf_is_stepped(pass.stepped, tile.slots[place]))
            tile.slots[place] = -1;
}

// The last threads have no part in the table, and meanwhile ask for the block's own lines.
TUFA_INLINE void prefetch_block(const tf_visit_pass &pass, const Arrays &arrays, int32_t block)
{
#if __CUDA_ARCH__ >= 900
    constexpr int line = 128 / sizeof(Stored);
    const int a = team_size - 1 - threadIdx.x;
    if (a >= components)
        return;
    const tufa_word last = load_word(pass.topology, block, TUFA_BLOCK_WORDS - 1);
    const int64_t first = load_word(pass.topology, block, 0).first_slot & -line;
    const int lines = (int)(last.first_slot + __popcll(last.mask) - first + line - 1) / line;
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(arrays.out[0] +
                                                                    a * pass.topology.slot_count + first),
                 "r"(lines * 128));
#endif
}

TUFA_INLINE void visit(const Slot *slots, const tf_visit_pass &pass, const Arrays &arrays,
                       const Params &params)
{
    const Slot own = slots[0], stride = (Slot)pass.topology.slot_count;
    // Reading the table again for the stores is cheaper than holding every address through the callback.
    const auto place = [&](int a) {
        const Slot next = a ? const_cast<const volatile Slot *>(slots)[distance_along(a)] : own;
        return arrays.out[a] + (next >= 0 ? next : own + (Slot)tf_to_opposite(a, stride));
    };
    Stored stored[components];
#pragma unroll
    for (int a = 0; a < components; a++)
        stored[tufa_opposite(a)] = load_with_line(place(a));
    update(stored, pass, arrays, params, own);
#pragma unroll
    for (int a = 0; a < components; a++)
        *place(a) = stored[a];
}

// Visits the listed blocks, or without a list all.
TF_VISIT_KERNEL(const int32_t *blocks)
{
    __shared__ Tile tile;
    const int32_t block = blocks ? load(blocks + blockIdx.x) : blockIdx.x;
    __builtin_assume(block >= 0);
    prefetch_block(pass, arrays, block);
    const int count = fill_tile(tile, pass.topology, block, threadIdx.x % team_size);
    __syncthreads();
    if (TF_HAS_IDLE_CELLS && pass.surroundings[block] == TF_AMID_IDLE) {
        remove_idle_cells(tile, pass);
        __syncthreads();
    }
#pragma unroll 1
    for (int rank = threadIdx.x; rank < count; rank += team_size) {
        const Slot *slots = tile.slots + tile.active[rank];
        if (!TF_HAS_IDLE_CELLS || slots[0] >= 0)
            visit(slots, pass, arrays, params);
    }
}

} // namespace tf
