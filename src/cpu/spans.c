/* Sorts a plane's groups by the missing cells within their reach, once for all the steps of a pass. */
#include "core/element.h"
#include "cpu/tile.h"

enum {
    ALL_MISSING = 0xff,
};

TUFA_INLINE void merge_gaps(tf_gaps *restrict into, const tf_gaps *restrict from, int count)
{
    for (int i = 0; i < count; i++)
        into[i] |= from[i];
}

/* Rows follow each other without a break, so a row's end is next to the following row's start, here as in
 * the loops. What is computed there is never used. */
TUFA_INLINE void find_nearby(tf_tile *tile, tf_plane *plane)
{
    const tf_problem *problem = tile->shape->problem;
    const int radius = tf_reach(problem, 0), row = tile->shape->row_groups;
    const int count = (int)tufa_box_extent(&tile->loaded, 1) * row;
    const tf_gaps low = (tf_gaps)(((1 << radius) - 1) * 0x101), high = (tf_gaps)(low << (TF_GROUP_CELLS - radius));
    const tf_gaps *restrict gaps = plane->gaps;
    tf_gaps *restrict along_x = tile->scratch, *restrict nearby = plane->nearby;
    for (int i = 0; i < count; i++)
        nearby[i] = along_x[i] = gaps[i] | (gaps[i - 1] & high) | (gaps[i + 1] & low);
    for (int shift = row; shift <= tf_reach(problem, 1) * row; shift += row) {
        merge_gaps(nearby, along_x + shift, count - shift);
        merge_gaps(nearby + shift, along_x, count - shift);
    }
}

TUFA_INLINE bool is_clear(const tf_gaps *nearby, int begin, int end)
{
    tf_gaps any = 0;
    for (int group = begin; group < end; group++)
        any |= nearby[group];
    return !any;
}

/* Has no branch that depends on the geometry: each group is written to a list, and kept only if it belongs. */
TUFA_INLINE void list_row(tf_plane *plane, const tf_gaps *gaps, const tf_gaps *nearby, tufa_span_ span, int end,
                          int counts[TUFA_EDGES_COUNT_])
{
    tufa_span_ *clear = plane->spans[TUFA_EDGES_NONE_], *plain = plane->spans[TUFA_EDGES_PLAIN_];
    tufa_span_ *any = plane->spans[TUFA_EDGES_ANY_];
    int clear_count = counts[TUFA_EDGES_NONE_], plain_count = counts[TUFA_EDGES_PLAIN_], length = 0;
    for (int group = span.first_group; group < end; group++) {
        const unsigned present = ~(unsigned)gaps[group] & ALL_MISSING;
        const bool is_near = nearby[group] != 0, is_special = nearby[group] > ALL_MISSING;
        const int stand_in = group * TF_GROUP_CELLS + __builtin_ctz(present | 1U << TF_GROUP_CELLS);
        plain[plain_count] = (tufa_span_){span.row, (int16_t)group, 1, (int16_t)stand_in};
        if (is_special && present)
            any[counts[TUFA_EDGES_ANY_]++] = plain[plain_count];
        plain_count += is_near & !is_special & (present != 0);

        clear[clear_count] = (tufa_span_){span.row, (int16_t)(group - length), (int16_t)length, 0};
        clear_count += is_near & (length > 0);
        length = (length + 1) & -(int)!is_near;
    }
    clear[clear_count] = (tufa_span_){span.row, (int16_t)(end - length), (int16_t)length, 0};
    counts[TUFA_EDGES_NONE_] = clear_count + (length > 0);
    counts[TUFA_EDGES_PLAIN_] = plain_count;
}

static TF_CLONED void find_spans(tf_tile *tile, int32_t z)
{
    const tf_tile_shape *shape = tile->shape;
    const int rows = (int)tufa_box_extent(&tile->loaded, 1), count = rows * shape->row_groups;
    const int reach_y = tf_reach(shape->problem, 1), reach_z = tf_reach(shape->problem, 2);
    const bool is_first = z - reach_z == tile->loaded.lo[2];
    for (int32_t other = is_first ? z - reach_z : z + reach_z; other <= z + reach_z; other++)
        find_nearby(tile, tf_tile_plane(tile, other));
    tf_gaps *nearby = tile->scratch;
    __builtin_memset(nearby, 0, (size_t)count * sizeof *nearby);
    for (int32_t other = z - reach_z; other <= z + reach_z; other++)
        merge_gaps(nearby, tf_tile_plane(tile, other)->nearby, count);

    const int halo = (tile->pass->steps - 1) * tf_reach(shape->problem, 0) > 0;
    const int begin = 1 - halo, end = 1 + (int)tf_divide_up(tufa_box_extent(&tile->run, 0), TF_GROUP_CELLS) + halo;
    tf_plane *plane = tf_tile_plane(tile, z);
    int counts[TUFA_EDGES_COUNT_] = {0};
    for (int row = reach_y;; row++) {
        for (int edges = 0; edges < TUFA_EDGES_COUNT_; edges++)
            plane->row_starts[edges][row] = counts[edges];
        if (row == rows - reach_y)
            break;
        const ptrdiff_t first = (ptrdiff_t)row * shape->row_groups;
        const tufa_span_ whole = {(int16_t)row, (int16_t)begin, (int16_t)(end - begin), 0};
        if (is_clear(nearby + first, begin, end))
            plane->spans[TUFA_EDGES_NONE_][counts[TUFA_EDGES_NONE_]++] = whole;
        else
            list_row(plane, plane->gaps + first, nearby + first, whole, end, counts);
    }
}

void tf_tile_find_spans(tf_tile *tile, int32_t z)
{
    find_spans(tile, z);
}
