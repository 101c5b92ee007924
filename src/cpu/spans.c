/* Sorts a plane's groups by the missing cells within their reach, once for all the steps of a pass. */
#include <string.h>

#include "core/element.h"
#include "cpu/tile.h"

TUFA_INLINE void merge_gaps(tf_gaps *restrict into, const tf_gaps *restrict from, int count)
{
    for (int i = 0; i < count; i++)
        into[i] |= from[i];
}

static bool is_box(const tf_tile *tile)
{
    return tile->shape->problem->stencil.spec.shape == TUFA_BOX;
}

/* Rows follow each other without a break, so a row's end is next to the following row's start, here as in
 * the loops. What is computed there is never used. */
TUFA_INLINE void find_nearby(tf_tile *tile, tf_plane *plane)
{
    const tf_problem *problem = tile->shape->problem;
    const int radius = tf_reach(problem, 0), row = tile->shape->row_groups;
    const int count = tf_tile_groups(tile);
    const tf_gaps low = (tf_gaps)(((1 << radius) - 1) * 0x101),
                  high = (tf_gaps)(low << (TF_GROUP_CELLS - radius));
    const tf_gaps *restrict gaps = plane->gaps;
    tf_gaps *restrict along_x = tile->scratch, *restrict nearby = plane->nearby;
    for (int i = 0; i < count; i++)
        nearby[i] = along_x[i] = gaps[i] | (gaps[i - 1] & high) | (gaps[i + 1] & low);
    const tf_gaps *beside = is_box(tile) ? along_x : gaps;
    for (int shift = row; shift <= tf_reach(problem, 1) * row; shift += row) {
        merge_gaps(nearby, beside + shift, count - shift);
        merge_gaps(nearby + shift, beside, count - shift);
    }
}

/* A bit for each of 8 groups whose kind has this flag. */
TUFA_INLINE uint64_t pack_flags(const uint8_t *kinds, tufa_edges_ edges)
{
    uint64_t bytes;
    memcpy(&bytes, kinds, sizeof bytes);
    return (bytes >> edges & 0x0101010101010101) * 0x0102040810204080 >> 56;
}

/* Appends the spans of up to 64 groups of a row, and returns the end of the list. */
TUFA_INLINE tufa_span_ *list_spans(tufa_span_ *list, tufa_edges_ edges, const uint8_t *kinds,
                                   const tf_gaps *gaps, int row, int begin, int end)
{
    uint64_t groups = 0;
    for (int group = begin; group < end; group += 8)
        groups |= pack_flags(kinds + group, edges) << (group - begin);
    groups &= UINT64_MAX >> (64 - (end - begin));
    while (groups) {
        const int group = begin + tf_lowest_bit(groups);
        const uint64_t rest = groups & (edges == TUFA_EDGES_NONE_ ? groups + (groups & -groups) : groups - 1);
        const int length = edges == TUFA_EDGES_NONE_ ? tufa_popcount(groups ^ rest) : 1;
        const int stand_in = group * TF_GROUP_CELLS + tf_lowest_bit(~(uint64_t)gaps[group]);
        *list++ = (tufa_span_){(int16_t)row, (int16_t)group, (int16_t)length, (int16_t)stand_in};
        groups = rest;
    }
    return list;
}

/* Lists the spans of one kind. With `kinds` NULL, all groups are of that kind. */
TUFA_INLINE void list_plane(const tf_tile *tile, tf_plane *plane, const uint8_t *kinds, tufa_edges_ edges)
{
    if (!(plane->kinds >> edges & 1))
        return;
    const tf_tile_shape *shape = tile->shape;
    const int halo = (tile->pass->steps - 1) * tf_reach(shape->problem, 0) > 0;
    const int begin = (tile->run.lo[0] - tile->loaded.lo[0]) / TF_GROUP_CELLS - halo;
    const int end = (int)tf_divide_up(tile->run.hi[0] - tile->loaded.lo[0], TF_GROUP_CELLS) + halo;
    const int end_row = tf_tile_row(tile, 1, true);
    tufa_span_ *list = plane->spans[edges];
    for (int row = tf_tile_row(tile, 1, false); row <= end_row; row++) {
        const ptrdiff_t first = (ptrdiff_t)row * shape->row_groups;
        plane->row_starts[edges][row] = (int)(list - plane->spans[edges]);
        if (row == end_row)
            break;
        if (!kinds)
            *list++ = (tufa_span_){(int16_t)row, (int16_t)begin, (int16_t)(end - begin), 0};
        for (int group = begin; kinds && group < end; group += 64)
            list = list_spans(list, edges, kinds + first, plane->gaps + first, row, group,
                              TF_MIN(group + 64, end));
    }
}

/* Gives each group the flag of the loop that steps it, or none, and returns all the flags in use. */
TUFA_INLINE unsigned classify(uint8_t *restrict kinds, const tf_gaps *restrict gaps,
                              const tf_gaps *restrict nearby, int count)
{
    uint8_t used = 0;
    for (int i = 0; i < count; i++) {
        const uint8_t kind = nearby[i] > TF_ALL_MISSING ? 1 << TUFA_EDGES_ANY_
                             : nearby[i]                ? 1 << TUFA_EDGES_PLAIN_
                                                        : 1 << TUFA_EDGES_NONE_;
        used |= kinds[i] = (gaps[i] & TF_ALL_MISSING) == TF_ALL_MISSING ? 0 : kind;
    }
    return used;
}

static TF_CLONED void find_spans(tf_tile *tile, int32_t z)
{
    const int count = tf_tile_groups(tile), reach = tf_reach(tile->shape->problem, 2);
    const bool is_first = z - reach == tile->loaded.lo[2];
    for (int32_t other = is_first ? z - reach : z + reach; other <= z + reach; other++)
        if (tf_tile_plane(tile, other)->has_gaps)
            find_nearby(tile, tf_tile_plane(tile, other));

    tf_gaps *nearby = memset(tile->scratch, 0, (size_t)count * sizeof *nearby);
    const uint8_t *kinds = nullptr;
    for (int32_t other = z - reach; other <= z + reach; other++) {
        const tf_plane *layer = tf_tile_plane(tile, other);
        if (layer->has_gaps) {
            merge_gaps(nearby, other == z || is_box(tile) ? layer->nearby : layer->gaps, count);
            kinds = tile->kinds;
        }
    }
    tf_plane *plane = tf_tile_plane(tile, z);
    plane->kinds = kinds ? classify(tile->kinds, plane->gaps, nearby, count) : 1U << TUFA_EDGES_NONE_;
    list_plane(tile, plane, kinds, TUFA_EDGES_NONE_);
    list_plane(tile, plane, kinds, TUFA_EDGES_PLAIN_);
    list_plane(tile, plane, kinds, TUFA_EDGES_ANY_);
}

void tf_tile_find_spans(tf_tile *tile, int32_t z)
{
    find_spans(tile, z);
}
