// Visits cells along their links. A team of threads fills a table with the slots of a block and its skin, and
// then takes the block's stepped cells.
#include "sweeps/pointwise.cuh"
#include "sweeps/slot_tile.cuh"

namespace tf
{

TUFA_INLINE int distance_along(int direction)
{
    constexpr int velocities[][3] = {TF_VELOCITIES};
    return distance(velocities[direction][0], velocities[direction][1], velocities[direction][2]);
}

TUFA_INLINE void remove_idle_cells(Tile &tile, const tf_visit_pass &pass)
{
    for (int place = threadIdx.x; place < layer * span(2); place += team_size)
        if (place % pitch < span(0) && tile.slots[place] >= 0 &&
            !tf_is_stepped(pass.stepped, tile.slots[place]))
            tile.slots[place] = -1;
}

TUFA_INLINE void visit(const Slot *slots, const tf_visit_pass &pass, const Arrays &arrays,
                       const Params &params)
{
    const Slot own = slots[0], stride = (Slot)pass.topology.slot_count;
    Slot places[components];
    Stored stored[components];
#pragma unroll
    for (int a = 0; a < components; a++) {
        const Slot next = slots[distance_along(a)];
        places[a] = a == 0 ? own : next >= 0 ? next : a % 2 ? own + stride : own - stride;
        stored[tufa_opposite(a)] = arrays.out[a][places[a]];
    }
    update(stored, pass, arrays, params, own);
#pragma unroll
    for (int a = 0; a < components; a++)
        arrays.out[a][places[a]] = stored[a];
}

TF_VISIT_KERNEL
{
    __shared__ Tile tile;
    const int32_t block = blockIdx.x;
    __builtin_assume(block >= 0);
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
