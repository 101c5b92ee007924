/* Walks a particle's candidates a batch at a time. Testing a batch takes no branch and gives a mask of hits,
 * so the work of listing is done for hits alone. */
#ifndef TF_SEARCH_H
#define TF_SEARCH_H

#include "core/element.h"
#include "neighbors/cell_list.h"

TUFA_BEGIN_DECLS

typedef struct {
    tufa_cell_view cells;
    bool half; /* finds only higher indices, and so each pair once */
} tf_search;

/* Starts a search of a list. Where cells are crowded, a sample of the particles first shows whether the
 * neighbours could fit in memory at all, at 4 bytes each way. */
tufa_status tf_search_start(const tufa_cell_list *list, bool half, tf_search *search);

/* Counts each index's neighbours. */
tufa_status tf_search_count(tufa_context *context, const tf_search *search, int32_t *counts);

TUFA_END_DECLS

enum {
    TF_BATCH = 32,
};

typedef struct {
    int32_t first; /* the index that bit 0 stands for */
    uint32_t mask;
} tf_hits;

/* The arithmetic is tufa_point_measure's, so that lists and walks agree on every pair. */
#define TF_TEST_BATCH_(real, point)                                                             \
    const point *from = (const point *)points->points + walk->next;                             \
    const point shift = ((const point *)points->shifts)[walk->image];                           \
    const real limit = (real)points->cutoff * (real)points->cutoff;                             \
    const real x = (real)walk->centre[0], y = (real)walk->centre[1], z = (real)walk->centre[2]; \
    uint32_t mask = 0;                                                                          \
    for (int k = 0; k < count; k += 4) {                                                        \
        uint32_t four = 0;                                                                      \
        for (int u = 0; u < 4; u++) {                                                           \
            const point to = from[k + u];                                                       \
            const real dx = (to.x[0] - x) + shift.x[0], dy = (to.x[1] - y) + shift.x[1];        \
            const real dz = (to.x[2] - z) + shift.x[2];                                         \
            four |= (uint32_t)(dx * dx + dy * dy + dz * dz < limit) << u;                       \
        }                                                                                       \
        mask |= four << k;                                                                      \
    }                                                                                           \
    return mask

/* Bit k says whether candidate walk->next + k is within the cutoff. Bits from `count` on may be anything. */
TF_INLINE uint32_t tf_test_batch(const tf_search *search, const tufa_cell_walk *walk, int count)
{
    const tufa_points *points = &search->cells.points;
    if (points->wide) {
        TF_TEST_BATCH_(double, tufa_point_f64);
    }
    TF_TEST_BATCH_(float, tufa_point_f32);
}

/* Moves on until the walk has a candidate at hand. Returns false if none is left. */
TF_INLINE bool tf_next_candidates(const tf_search *search, tufa_cell_walk *walk)
{
    while (walk->next >= walk->end) {
        if (!tufa_cell_walk_next_run(&search->cells, walk))
            return false;
        if (search->half)
            walk->next = TF_MAX(walk->next, walk->self + 1);
    }
    return true;
}

/* Tests the next batch, whose image is the walk's. Returns false after the last. */
TF_INLINE bool tf_next_hits(const tf_search *search, tufa_cell_walk *walk, tf_hits *hits)
{
    if (!tf_next_candidates(search, walk))
        return false;
    const int count = TF_MIN(walk->end - walk->next, (int)TF_BATCH);
    const uint32_t self = (uint32_t)(walk->self - walk->next);
    hits->first = walk->next;
    hits->mask = tf_test_batch(search, walk, count) & ~0U >> (TF_BATCH - count);
    if (self < TF_BATCH)
        hits->mask &= ~(1U << self);
    walk->next += count;
    return true;
}

TF_INLINE int tf_count_hits(const tf_hits *hits)
{
#ifdef __CUDACC__
    return __popc(hits->mask);
#else
    return __builtin_popcount(hits->mask);
#endif
}

/* Removes the lowest hit, and returns its index. */
TF_INLINE int32_t tf_take_hit(tf_hits *hits)
{
#ifdef __CUDACC__
    const int32_t index = hits->first + __ffs((int)hits->mask) - 1;
#else
    const int32_t index = hits->first + __builtin_ctz(hits->mask);
#endif
    hits->mask &= hits->mask - 1;
    return index;
}

#endif
