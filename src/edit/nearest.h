/* Finds the nearest old cells to a group of 8 new ones. The group shares each row of masks that it reads. */
#ifndef TF_NEAREST_H
#define TF_NEAREST_H

#include "core/element.h"
#include "edit/edit.h"

enum {
    TF_SEARCH_EDGE = 2 * TUFA_MAX_RADIUS + 1,
    TF_NONE_NEAR = 0xff,
};

typedef struct {
    int8_t y, z;
} tf_row_step;

/* The rows along x around a cell: by distance, and among equals in a fixed order. */
typedef struct {
    int count;
    tf_row_step steps[TF_SEARCH_EDGE * TF_SEARCH_EDGE];
} tf_search_rows;

typedef struct {
    const tufa_topology *old;
    const int32_t *old_neighbors; /* of some new blocks */
    const tf_search_rows *rows;
    int32_t block; /* its place among those */
    int first;     /* the group's first cell in it */
} tf_search;

/* A byte for each cell of the group. Unlike arrays, these stay in a GPU's registers. */
typedef struct {
    uint64_t squares; /* of the distance, or TF_NONE_NEAR */
    uint64_t rows, steps_x;
} tf_nearest;

TF_INLINE int tf_byte_of(uint64_t bytes, int x)
{
    return (int)(bytes >> 8 * x & 0xff);
}

TF_INLINE void tf_set_byte(uint64_t *bytes, int x, int value)
{
    *bytes ^= (uint64_t)(tf_byte_of(*bytes, x) ^ value) << 8 * x;
}

/* A bit for each active cell of the group that starts at cell `first` of a block, which may be absent. */
TF_INLINE unsigned tf_group_cells(const tufa_topology *topology, int64_t block, int first)
{
    if (block == TUFA_ABSENT)
        return 0;
    return topology->words[block * TUFA_BLOCK_WORDS + first / TF_WORD_CELLS].mask >> first % TF_WORD_CELLS &
           0xff;
}

/* The old block and the offset in it of the cell `x` past the group's first, in one of the rows. */
TF_INLINE int32_t tf_search_locate(const tf_search *search, int row, int x, int *offset)
{
    const int dims = search->old->dims;
    const tf_row_step step = search->rows->steps[row];
    const tufa_location where = tufa_block_locate(dims, tufa_block_coordinate(dims, search->first, 0) + x,
                                                  tufa_block_coordinate(dims, search->first, 1) + step.y,
                                                  tufa_block_coordinate(dims, search->first, 2) + step.z);
    *offset = where.offset;
    return search->old_neighbors[(int64_t)search->block * tufa_neighbor_count(dims) + where.neighbor];
}

/* A row's old cells, from TUFA_MAX_RADIUS before the group on. */
TF_INLINE unsigned tf_search_read(const tf_search *search, int row)
{
    unsigned cells = 0;
    for (int x = -TF_GROUP_CELLS; x <= TF_GROUP_CELLS; x += TF_GROUP_CELLS) {
        int offset;
        const int32_t block = tf_search_locate(search, row, x, &offset);
        cells |= tf_group_cells(search->old, block, offset) << (x + TF_GROUP_CELLS);
    }
    return cells >> (TF_GROUP_CELLS - (int)TUFA_MAX_RADIUS);
}

/* The step from the middle of TF_SEARCH_EDGE bits to the nearest set one, of which there is one. */
TF_INLINE int tf_nearest_bit(unsigned bits)
{
    const unsigned below = bits & ((1U << TUFA_MAX_RADIUS) - 1), above = bits >> TUFA_MAX_RADIUS;
    const int down = below ? TUFA_MAX_RADIUS - tf_highest_bit(below) : (int)TF_SEARCH_EDGE;
    const int up = above ? tf_lowest_bit(above) : (int)TF_SEARCH_EDGE;
    return down <= up ? -down : up;
}

TF_INLINE tf_nearest tf_nearest_find(const tf_search *search, unsigned seeking)
{
    tf_nearest found = {UINT64_MAX, 0, 0};
    for (int row = 0; seeking && row < search->rows->count; row++) {
        const tf_row_step step = search->rows->steps[row];
        const int row_square = step.y * step.y + step.z * step.z;
        const unsigned cells = tf_search_read(search, row);
        for (unsigned rest = seeking; rest; rest &= rest - 1) {
            const int x = tf_lowest_bit(rest), best = tf_byte_of(found.squares, x);
            const unsigned around = cells >> x & ((1U << TF_SEARCH_EDGE) - 1);
            const int step_x = around ? tf_nearest_bit(around) : 0, square = row_square + step_x * step_x;
            if (best <= row_square) {
                seeking &= ~(1U << x);
            } else if (around && square < best) {
                tf_set_byte(&found.squares, x, square);
                tf_set_byte(&found.rows, x, row);
                tf_set_byte(&found.steps_x, x, step_x + TUFA_MAX_RADIUS);
            }
        }
    }
    return found;
}

/* The old slot that was found for cell x of the group, or TUFA_ABSENT. */
TF_INLINE int64_t tf_nearest_slot(const tf_search *search, const tf_nearest *found, int x)
{
    if (tf_byte_of(found->squares, x) == TF_NONE_NEAR)
        return TUFA_ABSENT;
    int offset;
    const int32_t block = tf_search_locate(search, tf_byte_of(found->rows, x),
                                           x + tf_byte_of(found->steps_x, x) - TUFA_MAX_RADIUS, &offset);
    return tufa_block_slot(search->old, block, offset);
}

#endif
