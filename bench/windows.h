/* Where to look at a result that is too large to check whole. */
#ifndef BENCH_WINDOWS_H
#define BENCH_WINDOWS_H

#include "bench.h"

enum {
    BENCH_MAX_WINDOWS = 9,
};

/* Cell `number` of a fixed random sequence in a box, which starts with its lowest and highest corners. */
tufa_point bench_sample_cell(const tufa_box *box, int number);

/* Whether a cell is true in the mask. It must lie in the mask's box. */
bool bench_is_active(const tufa_volume *mask, tufa_point cell);

/* Gives the whole of a small mask's box. In a larger one, gives boxes around active cells, where those come
 * closest to each face and to two corners, and around a random one. Returns their number. */
int bench_place_windows(const tufa_volume *mask, tufa_box windows[BENCH_MAX_WINDOWS]);

#endif
