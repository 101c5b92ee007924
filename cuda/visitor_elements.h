/* Splits a 3D lattice's blocks into quads and the rest. */
#include "core/element.h"
#include "grid/visitor.h"
#include "sweeps/quad_table.h"

typedef struct {
    tufa_topology topology;
    const uint8_t *surroundings;
    int64_t
        *ranks; /* of each block: among the quads' first blocks in the high half, and the rest in the low */
    int64_t *tables;
    int32_t *rest;
} quad_args;

/* The block some way along x, if it is amid full blocks and no face lies between. */
TF_INLINE int32_t full_block_along(const quad_args *args, int32_t block, int blocks)
{
    tufa_point origin = args->topology.origins[block];
    origin.at[0] += blocks * tufa_block_edge(3, 0);
    const int32_t found =
        origin.at[0] < args->topology.box.hi[0] ? tufa_topology_find(&args->topology, origin) : TUFA_ABSENT;
    return found != TUFA_ABSENT && args->surroundings[found] == TF_AMID_FULL ? found : TUFA_ABSENT;
}

/* A block's place in its quad, or -1. */
TF_INLINE int place_in_quad(const quad_args *args, int32_t block)
{
    const int32_t x = args->topology.origins[block].at[0] - args->topology.box.lo[0];
    const int place = x / tufa_block_edge(3, 0) & (TF_QUAD_BLOCKS - 1);
    bool is_whole = args->surroundings[block] == TF_AMID_FULL;
    for (int other = 0; other < TF_QUAD_BLOCKS; other++)
        is_whole = is_whole && full_block_along(args, block, other - place) != TUFA_ABSENT;
    return is_whole ? place : -1;
}

TF_ELEMENT(flag_quad_block, quad_args)
{
    const int place = place_in_quad(args, (int32_t)i);
    args->ranks[i] = place < 0 ? 1 : (int64_t)(place == 0) << 32;
}

TF_ELEMENT(list_quad_block, quad_args)
{
    const tufa_topology *topology = &args->topology;
    const int place = place_in_quad(args, (int32_t)i);
    if (place < 0)
        args->rest[(uint32_t)args->ranks[i]] = (int32_t)i;
    for (int entry = 0; place == 0 && entry < TF_QUAD_TABLE_SIZE; entry++) {
        const int column = entry % TF_QUAD_COLUMNS - 1,
                  member = TF_MIN(TF_MAX(column, 0), TF_QUAD_BLOCKS - 1);
        const int64_t block = tufa_block_neighbor(topology, full_block_along(args, (int32_t)i, member),
                                                  entry / TF_QUAD_COLUMNS * 3 + 1 + column - member);
        args->tables[(args->ranks[i] >> 32) * TF_QUAD_TABLE_SIZE + entry] =
            topology->words[block * TUFA_BLOCK_WORDS].first_slot;
    }
}
