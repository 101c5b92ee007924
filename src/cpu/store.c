/* Stores a tile's finished plane in the fields, looks for NaN and infinity, and feeds the reductions. */
#include <math.h>

#include "core/element.h"
#include "cpu/tile.h"

/* Packs a word's lanes, and may write one vector past them. */
TUFA_INLINE void pack_word(const tf_shuffles *shuffles, char *to, const char *from, const int32_t *offsets,
                           uint64_t mask, tf_vector *seen, const tf_vector *exponents, size_t lane)
{
    for (int v = 0; v < 2 * (int)lane; v++) {
        const unsigned parts = tf_vector_parts(mask, v, lane);
        const tf_vector *lanes = (const tf_vector *)(from + offsets[v]);
        *seen |= ((*lanes & *exponents) + (*exponents & -*exponents)) & ~shuffles->spread[parts];
        tf_vector_shuffle((tf_vector *)to, lanes, &shuffles->pack[parts]);
        to += (ptrdiff_t)sizeof(int32_t) * tufa_popcount(parts);
    }
}

/* Stores one component, and returns whether any lane looked like NaN or infinity: adding one to an exponent
 * of all ones carries into the sign. */
TUFA_INLINE bool store_lanes(const tf_tile *tile, int32_t z, char *array, const char *plane, size_t lane)
{
    const tf_tile_shape *shape = tile->shape;
    const tf_problem *problem = shape->problem;
    const tf_tile_block *layer = tf_tile_layer(tile, z);
    const int first_word = tf_tile_first_word(tile, z), size = tufa_type_size(problem->type);
    const bool converts = !tf_lanes_hold(problem, problem->type);
    int32_t offsets[2 * TF_WORD_GROUPS];
    tf_vector exponents, seen = {};
    tf_vector_offsets(shape, lane, offsets);
    tf_vector_splat(&exponents, lane == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000, lane);

    for (const tf_site *site = tile->sites, *end = site + tile->own_site_count; site < end; site++) {
        if (!converts && end - site > TF_SITES_AHEAD)
            tf_prefetch_site(layer, site + TF_SITES_AHEAD, first_word, array, lane);
        const tufa_word word = layer[site->block].words[first_word + site->word];
        const char *from = plane + (ptrdiff_t)site->group * TF_GROUP_CELLS * (ptrdiff_t)lane;
        const int count = tufa_popcount(word.mask);
        char *to = array + word.first_slot * size;
        if (count == TF_WORD_CELLS && !converts) {
            for (int v = 0; v < 2 * (int)lane; v++) {
                const tf_vector lanes = ((tf_vector *)to)[v] = *(const tf_vector *)(from + offsets[v]);
                seen |= (lanes & exponents) + (exponents & -exponents);
            }
        } else if (count) {
            /* Running over into the block's later words is harmless, since they are stored later. */
            const bool direct =
                !converts && word.first_slot + count + TF_GROUP_CELLS <= layer[site->block].end_slot;
            tf_word_lanes packed;
            pack_word(&shape->shuffles, direct ? to : (char *)&packed, from, offsets, word.mask, &seen,
                      &exponents, lane);
            if (!direct)
                tf_lanes_to_values(problem, to, &packed, count);
        }
    }
    return (seen[0] | seen[1] | seen[2] | seen[3] | seen[4] | seen[5] | seen[6] | seen[7]) >> 31;
}

static TF_CLONED bool store_component(const tf_tile *tile, int32_t z, char *array, const char *plane)
{
    if (tile->shape->problem->wide)
        return store_lanes(tile, z, array, plane, sizeof(uint64_t));
    return store_lanes(tile, z, array, plane, sizeof(uint32_t));
}

/* The cells of a word that the pass has updated and that are no images. */
static uint64_t updated_cells(tf_tile *tile, const tf_site *site, int32_t z)
{
    const int32_t block = tf_tile_layer(tile, z)[site->block].number;
    if (block == TUFA_ABSENT)
        return 0;
    const tf_gaps *gaps = tf_tile_plane(tile, z)->gaps + site->group;
    uint64_t present = 0;
    for (int j = 0; j < TF_WORD_GROUPS; j++)
        present |= (uint64_t)(~gaps[tile->shape->group_offsets[j]] & TF_ALL_MISSING) << 8 * j;
    if (!tf_has_seam(&tile->pass->topology))
        return present;
    return present & tf_own_mask(&tile->pass->topology, (int64_t)block * TUFA_BLOCK_WORDS +
                                                            tf_tile_first_word(tile, z) + site->word);
}

/* Cells in regions were stored as markers, and image cells as anything. Puts the former back, and looks for
 * NaN and infinity among the rest. */
static void review_component(tf_tile *tile, int32_t z, const char *input, char *output)
{
    const tf_problem *problem = tile->shape->problem;
    const int size = tufa_type_size(problem->type);
    for (const tf_site *site = tile->sites; site < tile->sites + tile->own_site_count; site++) {
        const tufa_word word =
            tf_tile_layer(tile, z)[site->block].words[tf_tile_first_word(tile, z) + site->word];
        const uint64_t updated = updated_cells(tile, site, z);
        int64_t at = word.first_slot * size;
        for (uint64_t rest = word.mask; rest; rest &= rest - 1, at += size) {
            if (updated & rest & -rest)
                tile->wrote_nonfinite |=
                    problem->check_finite && !isfinite(tufa_value_load(output + at, problem->type));
            else
                memcpy(output + at, input + at, (size_t)size);
        }
    }
}

/* Combines a word's terms in an order that depends on nothing else. */
TUFA_INLINE double fold_word(tufa_reduction reduction, const double *plane, const int32_t *group_offsets,
                             uint64_t updated)
{
    double totals[TF_GROUP_CELLS];
    const double identity = tufa_reduction_identity_(reduction);
    for (int j = 0; j < TF_WORD_GROUPS; j++, updated >>= TF_GROUP_CELLS) {
        const double *terms = plane + (ptrdiff_t)group_offsets[j] * TF_GROUP_CELLS;
        for (int i = 0; i < TF_GROUP_CELLS; i++)
            totals[i] = tufa_reduction_combine_(reduction, j ? totals[i] : identity,
                                                updated >> i & 1 ? terms[i] : identity);
    }
    for (int i = 1; i < TF_GROUP_CELLS; i++)
        totals[0] = tufa_reduction_combine_(reduction, totals[0], totals[i]);
    return totals[0];
}

static TF_CLONED void reduce_plane(tf_tile *tile, int32_t z)
{
    const tf_tile_shape *shape = tile->shape;
    for (const tf_site *site = tile->sites; site < tile->sites + tile->own_site_count; site++) {
        const uint64_t updated = updated_cells(tile, site, z);
        for (int index = 0; updated && index < shape->problem->reductions; index++) {
            const tufa_reduction reduction = shape->problem->stencil.spec.reductions[index];
            const double *terms =
                tile->terms + index * shape->component_stride + (ptrdiff_t)site->group * TF_GROUP_CELLS;
            double *partial = tile->pass->partials + (int64_t)index * tile->pass->topology.block_count +
                              tf_tile_layer(tile, z)[site->block].number;
            *partial = tufa_reduction_combine_(reduction, *partial,
                                               fold_word(reduction, terms, shape->group_offsets, updated));
        }
    }
}

void tf_tile_store(tf_tile *tile, int32_t z)
{
    const tf_problem *problem = tile->shape->problem;
    const int components = problem->stencil.spec.components;
    void *const *arrays = tile->operands->arrays;
    const char *plane = tf_tile_plane(tile, z)->values[tile->pass->steps % 2];
    for (int f = 0; f < components;
         f++, plane += (size_t)tile->shape->component_stride * tf_lane_size(problem)) {
        /* A plain function's double may overflow only when it is stored. */
        const bool suspect =
            store_component(tile, z, arrays[components + f], plane) || problem->stencil.function;
        if ((suspect && problem->check_finite) || (problem->has_regions && tf_tile_plane(tile, z)->has_gaps))
            review_component(tile, z, arrays[f], arrays[components + f]);
    }
    if (tile->pass->partials)
        reduce_plane(tile, z);
}
