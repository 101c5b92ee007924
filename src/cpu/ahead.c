/* Lists the memory that a tile needs after its next steps. The loops ask for it piece by piece, so that it
 * arrives while they compute. */
#include "cpu/tile.h"

enum {
    MOST_PIECES_A_SPAN = 8, /* more would wait for each other */
};

/* Adds the values of the first so many sites in plane z. */
static void add_plane(tf_tile *tile, int32_t z, int sites, const char *array, tufa_type type)
{
    const tf_tile_block *layer = tf_tile_layer(tile, z);
    const int first_word = tf_tile_first_word(tile, z), size = tufa_type_size(type);
    const char **end = tile->pieces + tile->ahead.count;
    for (const tf_site *site = tile->sites; site < tile->sites + sites; site++) {
        const tufa_word word = layer[site->block].words[first_word + site->word];
        for (int at = 0; word.mask == UINT64_MAX && at < TF_WORD_CELLS * size; at += TUFA_PIECE_BYTES_)
            *end++ = array + word.first_slot * size + at;
    }
    tile->ahead.count = (int)(end - tile->pieces);
}

void tf_tile_look_ahead(tf_tile *tile, int32_t z, int steps)
{
    const tf_problem *problem = tile->shape->problem;
    const int components = problem->stencil.spec.components, reach = tf_reach(problem, 2);
    void *const *arrays = tile->operands->arrays;
    tile->ahead = (tufa_ahead_){.pieces = tile->pieces};

    const tf_plane *plane = tf_tile_plane(tile, z - reach);
    if (!(plane->kinds >> TUFA_EDGES_NONE_ & 1))
        return;
    for (int f = 0; steps == tile->pass->steps && f < components; f++)
        add_plane(tile, z - steps * reach, tile->own_site_count, arrays[components + f], problem->type);
    if (z + 1 < tile->loaded.hi[2]) {
        for (int f = 0; f < components; f++)
            add_plane(tile, z + 1, tile->site_count, arrays[f], problem->type);
        for (int c = 0; c < problem->stencil.spec.coefficients; c++)
            add_plane(tile, z + 1, tile->site_count, arrays[2 * components + c],
                      problem->coefficient_types[c]);
    }
    const int spans = steps * plane->row_starts[TUFA_EDGES_NONE_][tf_tile_row(tile, steps, true)];
    tile->ahead.each = (int)TF_MIN(tf_divide_up(tile->ahead.count, TF_MAX(spans, 1)), MOST_PIECES_A_SPAN);
}
