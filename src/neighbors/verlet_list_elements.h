/* Makes a Verlet list's rows, and keeps its points up to date. */
#include "neighbors/search.h"

typedef struct {
    tufa_cell_view cells; /* with the points of the last build */
    tf_column positions;
    void *points;
    double limit; /* of a displacement's square */
    int32_t *alarm;
} following_args;

/* A point follows the image that was listed, even when the particle has been wrapped since. */
TF_ELEMENT(follow_verlet_point, following_args)
{
    const int32_t slot = tufa_point_slot(&args->cells.points, (int32_t)i);
    double listed[3], x[3], square = 0;
    tufa_point_position(&args->cells.points, (int32_t)i, listed);
    tf_position_load(&args->positions, slot, x);
    tufa_cell_wrap(&args->cells, x, listed);
    tf_point_store(args->points, args->cells.points.wide, i, x, slot);
    for (int a = 0; a < 3; a++) {
        const double d = (args->cells.points.wide ? x[a] : (float)x[a]) - listed[a];
        square += d * d;
    }
    if (!(square <= args->limit))
        tf_atomic_store(args->alarm, 1);
}

typedef struct {
    tf_search search;
    int bundle_bits;
    int64_t room; /* quads in each row, where all have the same */
    int32_t *counts;
    int64_t *starts;
    tufa_verlet_quad *quads;
    double *longest; /* each chunk's */
    int32_t *alarm;
} row_args;

TF_ELEMENT(space_verlet_bundle, row_args)
{
    args->starts[i] = i * args->room << args->bundle_bits;
}

/* The entry after the last bundle's gets 0. */
TF_ELEMENT(size_verlet_bundle, row_args)
{
    const int64_t end = TF_MIN((i + 1) << args->bundle_bits, (int64_t)args->search.cells.points.count);
    int32_t most = 0;
    for (int64_t row = i << args->bundle_bits; row < end; row++)
        most = TF_MAX(most, args->counts[row]);
    args->starts[i] = tf_divide_up(most, 4) << args->bundle_bits;
}

TF_ELEMENT(find_longest_verlet_row, row_args)
{
    int32_t most = 0;
    TF_FOR_CHUNK (row, i, args->search.cells.points.count)
        most = TF_MAX(most, args->counts[row]);
    args->longest[i] = most;
}

typedef struct {
    tufa_verlet_quad *quads, pending;
    int bundle_bits;
    int32_t count, room; /* in entries */
} row_writer;

/* Rows are written a quad at a time, since a GPU pays as much for a single entry. */
TF_INLINE void append(row_writer *row, uint32_t entry)
{
    for (int k = 0; k < 3; k++)
        row->pending.entries[k] = row->pending.entries[k + 1];
    row->pending.entries[3] = entry;
    if ((++row->count & 3) == 0) {
        *row->quads = row->pending;
        row->quads += 1 << row->bundle_bits;
    }
}

/* A row that lacks room is still counted, and raises the alarm. */
TF_ELEMENT(fill_verlet_row, row_args)
{
    const int bits = args->bundle_bits;
    const int64_t start = args->starts[i >> bits], quads = (args->starts[(i >> bits) + 1] - start) >> bits;
    row_writer row = {
        args->quads + start + (i & ((1 << bits) - 1)), {{0, 0, 0, 0}}, bits, 0, (int32_t)(4 * quads)};
    tufa_cell_walk walk = tufa_cell_walk_from(&args->search.cells, (int32_t)i);
    for (tf_hits hits; tf_next_hits(&args->search, &walk, &hits);) {
        const int found = tf_count_hits(&hits);
        const uint32_t image = (uint32_t)walk.image << TUFA_VERLET_INDEX_BITS;
        if (row.count + found > row.room)
            row.count += found;
        else
            while (hits.mask)
                append(&row, (uint32_t)tf_take_hit(&hits) | image);
    }
    args->counts[i] = row.count;
    if (row.count > row.room)
        tf_atomic_store(args->alarm, 1);
    else
        while (row.count & 3)
            append(&row, (uint32_t)i);
}
