/* Finds the blocks that a tile touches, a layer at a time, and the places of their words in a plane. */
#include "cpu/tile.h"

static int layer_size(const tf_tile *tile)
{
    return (int)tufa_box_extent(&tile->loaded, 1) / tufa_block_edge(tile->shape->problem->dims, 1) *
           tile->shape->block_columns;
}

static tufa_point origin_of(const tf_tile *tile, int index, int32_t z)
{
    const int dims = tile->shape->problem->dims, columns = tile->shape->block_columns;
    return (tufa_point){{tile->loaded.lo[0] + index % columns * tufa_block_edge(dims, 0),
                         tile->loaded.lo[1] + index / columns * tufa_block_edge(dims, 1), z}};
}

static void add_sites(tf_tile *tile, bool own)
{
    const int dims = tile->shape->problem->dims;
    for (int block = 0; block < layer_size(tile); block++) {
        const tufa_point origin = origin_of(tile, block, tile->run.lo[2]);
        if (tufa_box_contains(&tile->run, origin.at[0], origin.at[1], origin.at[2]) != own)
            continue;
        const bool at_an_end =
            origin.at[0] < tile->run.lo[0] || origin.at[0] + tufa_block_edge(dims, 0) > tile->run.hi[0];
        for (int word = 0; word < (dims == 3 ? 1 : TUFA_BLOCK_WORDS); word++) {
            const tufa_point first = tf_cell_of(dims, origin, word * TF_WORD_CELLS);
            const int32_t group = (first.at[1] - tile->loaded.lo[1]) * tile->shape->row_groups +
                                  (first.at[0] - tile->loaded.lo[0]) / TF_GROUP_CELLS;
            tile->sites[tile->site_count++] = (tf_site){group, (int16_t)block, (int8_t)word, at_an_end};
        }
    }
}

void tf_tile_list_sites(tf_tile *tile)
{
    tile->site_count = 0;
    add_sites(tile, true);
    tile->own_site_count = tile->site_count;
    add_sites(tile, false);
}

/* Each loop asks for the memory that the next one reads, so that the misses overlap. */
void tf_tile_find_blocks(tf_tile *tile, int32_t z)
{
    const tufa_topology *topology = &tile->pass->topology;
    const int count = layer_size(tile), above = tufa_neighbor_count(3) / 2 + 9;
    tf_tile_block *layer = tf_tile_layer(tile, z);
    const tf_tile_block *below = z > tile->loaded.lo[2] ? tf_tile_layer(tile, z - 1) : nullptr;
    for (int i = 0; i < count; i++) {
        const bool follows = below && below[i].number != TUFA_ABSENT;
        const int32_t number = layer[i].number = follows
                                                     ? tufa_block_neighbor(topology, below[i].number, above)
                                                     : tufa_topology_find(topology, origin_of(tile, i, z));
        if (number != TUFA_ABSENT)
            __builtin_prefetch(topology->neighbors + (int64_t)number * tufa_neighbor_count(topology->dims) +
                               above);
    }
    for (tf_tile_block *block = layer; block < layer + count; block++) {
        if (block->number == TUFA_ABSENT)
            memset(block->words, 0, sizeof block->words);
        else
            memcpy(block->words, topology->words + (int64_t)block->number * TUFA_BLOCK_WORDS,
                   sizeof block->words);
    }
    for (tf_tile_block *block = layer; block < layer + count; block++) {
        const tufa_word last = block->words[TUFA_BLOCK_WORDS - 1];
        block->end_slot =
            tf_divide_up(last.first_slot + tufa_popcount(last.mask), TF_SLOT_ALIGNMENT) * TF_SLOT_ALIGNMENT;
    }
}
