/* Loads a tile's plane from the fields: packed values are spread out, with markers for missing cells. */
#include "core/element.h"
#include "cpu/tile.h"

/* Loads one component. Steps read some groups that they never write, so `spare`, the other buffer, gets those
 * too: the ends of rows, and if it has the markers that count, groups with missing cells. */
TUFA_INLINE void load_lanes(const tf_tile *tile, int32_t z, const char *array, tufa_type type, char *plane,
                            char *spare, bool has_markers, size_t lane)
{
    const tf_tile_shape *shape = tile->shape;
    const tf_tile_block *layer = tf_tile_layer(tile, z);
    const int first_word = tf_tile_first_word(tile, z), vectors = 2 * (int)lane, size = tufa_type_size(type);
    const bool converts = !tf_lanes_hold(shape->problem, type);
    int32_t offsets[2 * TF_WORD_GROUPS];
    tf_vector markers;
    tf_word_lanes converted = {.wide = {0}};
    tf_vector_offsets(shape, lane, offsets);
    tf_vector_splat(&markers, tf_marker(lane), lane);

    for (const tf_site *site = tile->sites, *end = site + tile->site_count; site < end; site++) {
        if (!converts && end - site > TF_SITES_AHEAD)
            tf_prefetch_site(layer, site + TF_SITES_AHEAD, first_word, array, lane);
        const tufa_word word = layer[site->block].words[first_word + site->word];
        const char *packed = array + word.first_slot * size;
        if (converts) {
            tf_lanes_from_values(shape->problem, &converted, packed, type, tufa_popcount(word.mask));
            packed = (const char *)&converted;
        }
        const bool both = spare && (site->at_an_end || (has_markers && word.mask != UINT64_MAX));
        const ptrdiff_t start = (ptrdiff_t)site->group * TF_GROUP_CELLS * (ptrdiff_t)lane;
        char *to = plane + start, *also = both ? spare + start : to;
        if (word.mask == UINT64_MAX && !both) {
            for (int v = 0; v < vectors; v++)
                *(tf_vector *)(to + offsets[v]) = ((const tf_vector *)packed)[v];
        } else if (!word.mask) {
            for (int v = 0; has_markers && v < vectors; v++)
                *(tf_vector *)(to + offsets[v]) = *(tf_vector *)(also + offsets[v]) = markers;
        } else {
            for (int v = 0; v < vectors; v++) {
                const unsigned parts = tf_vector_parts(word.mask, v, lane);
                const tf_vector *order = &shape->shuffles.spread[parts],
                                absent = (tf_vector)(*order == UINT32_MAX);
                tf_vector spread;
                tf_vector_shuffle(&spread, (const tf_vector *)packed, order);
                *(tf_vector *)(to + offsets[v]) = *(tf_vector *)(also + offsets[v]) =
                    (spread & ~absent) | (markers & absent);
                packed += (ptrdiff_t)sizeof(int32_t) * tufa_popcount(parts);
            }
        }
    }
}

static TF_CLONED void load_component(const tf_tile *tile, int32_t z, const char *array, tufa_type type,
                                     char *plane, char *spare, bool has_markers)
{
    if (tile->shape->problem->wide)
        load_lanes(tile, z, array, type, plane, spare, has_markers, sizeof(uint64_t));
    else
        load_lanes(tile, z, array, type, plane, spare, has_markers, sizeof(uint32_t));
}

static void load_gaps(const tf_tile *tile, tf_plane *plane, int32_t z)
{
    const tf_tile_block *layer = tf_tile_layer(tile, z);
    const int first_word = tf_tile_first_word(tile, z);
    int32_t offsets[TF_WORD_GROUPS];
    memcpy(offsets, tile->shape->group_offsets, sizeof offsets);
    tf_gaps *gaps = memset(plane->gaps, 0, (size_t)tf_tile_groups(tile) * sizeof *gaps);
    uint64_t any = 0;
    for (const tf_site *site = tile->sites, *end = site + tile->site_count; site < end; site++) {
        const uint64_t missing = ~layer[site->block].words[first_word + site->word].mask;
        tf_gaps *first = gaps + site->group;
        for (int j = 0; missing && j < TF_WORD_GROUPS; j++)
            first[offsets[j]] = missing >> 8 * j & TF_ALL_MISSING;
        any |= missing;
    }
    plane->has_gaps = any;
}

static void mark_cell(const tf_tile *tile, tf_plane *plane, ptrdiff_t cell, int code)
{
    for (int parity = 0; parity < 2; parity++) {
        if (tile->shape->problem->wide)
            ((uint64_t *)plane->values[parity])[cell] = TUFA_MARKER_wide + (uint64_t)code;
        else
            ((uint32_t *)plane->values[parity])[cell] = TUFA_MARKER_narrow + (uint32_t)code;
    }
    plane->gaps[cell / TF_GROUP_CELLS] |= (tf_gaps)(0x101 << cell % TF_GROUP_CELLS);
    plane->has_gaps = true;
}

static ptrdiff_t cell_of(const tf_tile *tile, const tf_site *site, int bit)
{
    return ((ptrdiff_t)site->group + tile->shape->group_offsets[bit / TF_GROUP_CELLS]) * TF_GROUP_CELLS +
           bit % TF_GROUP_CELLS;
}

static void mark_regions(const tf_tile *tile, tf_plane *plane, int32_t z)
{
    const tf_tile_block *layer = tf_tile_layer(tile, z);
    for (const tf_site *site = tile->sites; site < tile->sites + tile->site_count; site++) {
        const tufa_word word = layer[site->block].words[tf_tile_first_word(tile, z) + site->word];
        int64_t slot = word.first_slot;
        for (uint64_t rest = word.mask; rest; rest &= rest - 1) {
            const int code = tf_region_code(&tile->pass->boundaries, slot++);
            if (code)
                mark_cell(tile, plane, cell_of(tile, site, tf_lowest_bit(rest)), code);
        }
    }
}

/* Marks the cells past faces with rules of their own, as far out as a read can reach. */
static void mark_faces(const tf_tile *tile, tf_plane *plane, int32_t z)
{
    const tf_pass *pass = tile->pass;
    const int32_t *lo = tile->loaded.lo;
    for (int face = 0; face < 6; face++) {
        if (!pass->boundaries.face_codes[face])
            continue;
        const int axis = face / 2, reach = tf_reach(tile->shape->problem, axis);
        tufa_box plane_box = tile->loaded, skin = tile->loaded;
        plane_box.lo[2] = z;
        plane_box.hi[2] = z + 1;
        skin.lo[axis] = face % 2 ? pass->topology.box.hi[axis] : pass->topology.box.lo[axis] - reach;
        skin.hi[axis] = skin.lo[axis] + reach;
        skin = tf_box_overlap(&skin, &plane_box);
        for (int32_t y = skin.lo[1]; y < skin.hi[1] && tufa_box_volume(&skin); y++)
            for (int32_t x = skin.lo[0]; x < skin.hi[0]; x++)
                mark_cell(tile, plane, (y - lo[1]) * tufa_box_extent(&tile->loaded, 0) + x - lo[0],
                          tf_absent_code(pass, x, y, z));
    }
}

/* Reads can run just past a plane's ends. What they find is never used, but should be real values. */
static void repeat_end_groups(const tf_tile *tile, char *lanes, size_t group_bytes)
{
    char *end = lanes + (size_t)tf_tile_groups(tile) * group_bytes;
    memcpy(lanes - group_bytes, lanes, group_bytes);
    memcpy(end, end - group_bytes, group_bytes);
}

void tf_tile_load(tf_tile *tile, int32_t z)
{
    const tf_problem *problem = tile->shape->problem;
    const int components = problem->stencil.spec.components,
              coefficients = problem->stencil.spec.coefficients;
    const size_t lane = tf_lane_size(problem), stride = (size_t)tile->shape->component_stride * lane;
    void *const *arrays = tile->operands->arrays;
    tf_plane *plane = tf_tile_plane(tile, z);
    for (int f = 0; f < components; f++)
        load_component(tile, z, arrays[f], problem->type, plane->values[0] + f * stride,
                       plane->values[1] + f * stride, f == 0);
    for (int c = 0; c < coefficients; c++)
        load_component(tile, z, arrays[2 * components + c], problem->coefficient_types[c],
                       plane->coefficients + c * stride, nullptr, false);
    load_gaps(tile, plane, z);
    if (problem->has_regions)
        mark_regions(tile, plane, z);
    if (problem->has_special_faces)
        mark_faces(tile, plane, z);

    repeat_end_groups(tile, (char *)plane->gaps, sizeof(tf_gaps));
    for (int i = 0; i < 2 * components; i++)
        repeat_end_groups(tile, plane->values[i % 2] + i / 2 * stride, TF_GROUP_CELLS * lane);
    for (int c = 0; c < coefficients; c++)
        repeat_end_groups(tile, plane->coefficients + c * stride, TF_GROUP_CELLS * lane);
}
