#include "windows.h"

#include <string.h>

#include "noise.h"

enum {
    SAMPLES = 1 << 16,
    SMALL_BOX = 1 << 18, /* cells */
};

/* By the number of dimensions. Each spans several blocks, and is a multiple of no block's edge. */
static const int32_t window_edges[] = {[1] = 5000, [2] = 150, [3] = 28};

/* A window lies around the sample that reaches furthest this way. The last way makes all samples tie. */
static const int ways[BENCH_MAX_WINDOWS][3] = {
    {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {-1, -1, -1}, {1, 1, 1}, {0, 0, 0},
};

tufa_point bench_sample_cell(const tufa_box *box, int number)
{
    tufa_point cell;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t extent = tufa_box_extent(box, axis);
        const int64_t offset = number < 2 ? number * (extent - 1) : bench_hash(number, 0, 0, axis) % extent;
        cell.at[axis] = box->lo[axis] + offset;
    }
    return cell;
}

bool bench_is_active(const tufa_volume *mask, tufa_point cell)
{
    tufa_dense_accessor accessor = tufa_dense_access(&mask->array);
    tufa_dense_set(&accessor, cell.at[0], cell.at[1], cell.at[2]);
    return tufa_dense_get(uint8_t, &accessor, 0);
}

/* The first active cell in memory, which serves where the mask is too sparse for any sample to hit. */
static tufa_point first_active_cell(const tufa_volume *mask)
{
    const int32_t *size = mask->array.box.hi;
    const uint8_t *cells = mask->array.data;
    const uint8_t *found = memchr(cells, true, tufa_box_volume(&mask->array.box));
    const int64_t index = found ? found - cells : 0;
    return (tufa_point){{index % size[0], index / size[0] % size[1], index / size[0] / size[1]}};
}

static int64_t reach(tufa_point cell, const int way[3])
{
    return (int64_t)cell.at[0] * way[0] + (int64_t)cell.at[1] * way[1] + (int64_t)cell.at[2] * way[2];
}

/* Centred on the cell as far as the mask's box allows. */
static tufa_box window_around(const tufa_volume *mask, tufa_point cell)
{
    tufa_box window;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t size = mask->array.box.hi[axis];
        const int32_t edge = size < window_edges[mask->dims] ? size : window_edges[mask->dims];
        window.lo[axis] = tufa_value_clamp(cell.at[axis] - (edge >> 1), 0, size - edge);
        window.hi[axis] = window.lo[axis] + edge;
    }
    return window;
}

int bench_place_windows(const tufa_volume *mask, tufa_box windows[BENCH_MAX_WINDOWS])
{
    const tufa_box *box = &mask->array.box;
    if (tufa_box_volume(box) <= SMALL_BOX) {
        windows[0] = *box;
        return 1;
    }

    tufa_point centres[BENCH_MAX_WINDOWS] = {first_active_cell(mask)};
    for (int w = 1; w < BENCH_MAX_WINDOWS; w++)
        centres[w] = centres[0];
    for (int number = 0; number < SAMPLES; number++) {
        const tufa_point cell = bench_sample_cell(box, number);
        if (!bench_is_active(mask, cell))
            continue;
        for (int w = 0; w < BENCH_MAX_WINDOWS; w++)
            if (reach(cell, ways[w]) >= reach(centres[w], ways[w]))
                centres[w] = cell;
    }
    for (int w = 0; w < BENCH_MAX_WINDOWS; w++)
        windows[w] = window_around(mask, centres[w]);
    return BENCH_MAX_WINDOWS;
}
