/* The particles of a cell have the same candidates. These are gathered once, one array an axis, and each
 * particle then runs down them in a single loop without a branch. */
#include "neighbors/sieve.h"

#include <string.h>

bool tf_sieve_serves(const tufa_context *context)
{
    return context->backend->id == TUFA_BACKEND_CPU && context->simd >= TUFA_SIMD_AVX2;
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma,popcnt")))

enum {
    LANES = 8,
    MOST_CANDIDATES = 768, /* at a time, so that they stay in the first cache */
    STRIDE = MOST_CANDIDATES + LANES,
};

typedef union {
    alignas(32) float narrow[3][STRIDE];
    double wide[3][STRIDE];
} vectors;

typedef struct {
    vectors points, shifts;
    alignas(32) uint32_t tags[STRIDE];
    int count;
    bool shifted; /* until then, `shifts` is not filled in */
} candidates;

typedef struct {
    tf_search search;
    int32_t *counts;
    tf_sieve_sink sink;
    const void *args;
} sieve_args;

TUFA_INLINE void put(vectors *to, int k, const void *points, int32_t index, bool wide)
{
    for (int a = 0; a < 3; a++) {
        if (wide)
            to->wide[a][k] = ((const tufa_point_f64 *)points)[index].x[a];
        else
            to->narrow[a][k] = ((const tufa_point_f32 *)points)[index].x[a];
    }
}

/* Adds as much of the walk's run as there is room for. */
TUFA_INLINE void gather_run(const tf_search *search, tufa_cell_walk *walk, candidates *batch, bool wide)
{
    const void *points = search->cells.points.points, *shifts = search->cells.points.shifts;
    const int first = batch->count, count = TF_MIN(walk->end - walk->next, MOST_CANDIDATES - first);
    const int32_t next = walk->next, image = walk->image;
    const uint32_t image_bits = search->half ? 0 : (uint32_t)image << TUFA_VERLET_INDEX_BITS;
    for (int k = 0; k < count; k++) {
        put(&batch->points, first + k, points, next + k, wide);
        batch->tags[first + k] = (uint32_t)(next + k) | image_bits;
    }
    for (int k = 0; image && !batch->shifted && k < first; k++)
        put(&batch->shifts, k, shifts, 0, wide);
    batch->shifted |= image != 0;
    for (int k = 0; batch->shifted && k < count; k++)
        put(&batch->shifts, first + k, shifts, image, wide);
    batch->count += count;
    walk->next += count;
}

/* Returns false when the walk has no candidates left. Lanes after the last are infinitely far. */
TUFA_INLINE bool gather(const tf_search *search, tufa_cell_walk *walk, candidates *batch, bool wide)
{
    static const tufa_point_f32 far_narrow = {{INFINITY}, 0};
    static const tufa_point_f64 far_wide = {{INFINITY}, 0};
    batch->count = 0;
    batch->shifted = false;
    while (batch->count < MOST_CANDIDATES && tf_next_candidates(search, walk))
        gather_run(search, walk, batch, wide);
    for (int k = batch->count; k < batch->count + LANES; k++) {
        put(&batch->points, k, wide ? (const void *)&far_wide : &far_narrow, 0, wide);
        put(&batch->shifts, k, search->cells.points.shifts, 0, wide);
        batch->tags[k] = 0;
    }
    return batch->count > 0;
}

/* Bit u says whether candidate k + u is within the cutoff, by tufa_point_measure's arithmetic. */
TUFA_INLINE AVX2 int test_narrow(const candidates *batch, int k, const double x[3], double cutoff,
                                 bool shifted)
{
    __m256 d[3];
    for (int a = 0; a < 3; a++) {
        d[a] = _mm256_load_ps(&batch->points.narrow[a][k]) - (float)x[a];
        if (shifted)
            d[a] += _mm256_load_ps(&batch->shifts.narrow[a][k]);
    }
    const __m256 limit = _mm256_set1_ps((float)cutoff * (float)cutoff);
    return _mm256_movemask_ps(_mm256_cmp_ps(d[0] * d[0] + d[1] * d[1] + d[2] * d[2], limit, _CMP_LT_OQ));
}

TUFA_INLINE AVX2 int test_wide(const candidates *batch, int k, const double x[3], double cutoff, bool shifted)
{
    __m256d d[3];
    for (int a = 0; a < 3; a++) {
        d[a] = _mm256_load_pd(&batch->points.wide[a][k]) - x[a];
        if (shifted)
            d[a] += _mm256_load_pd(&batch->shifts.wide[a][k]);
    }
    const __m256d limit = _mm256_set1_pd(cutoff * cutoff);
    return _mm256_movemask_pd(_mm256_cmp_pd(d[0] * d[0] + d[1] * d[1] + d[2] * d[2], limit, _CMP_LT_OQ));
}

/* Stores those of four tags that a mask picks, and returns where the next go. */
TUFA_INLINE AVX2 uint32_t *keep(uint32_t *found, const uint32_t *tags, int mask)
{
    static const alignas(16)
        int32_t picks[16][4] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const __m128i pick = _mm_load_si128((const __m128i *)picks[mask]);
    _mm_storeu_ps((float *)found, _mm_permutevar_ps(_mm_load_ps((const float *)tags), pick));
    return found + __builtin_popcount((unsigned)mask);
}

/* Lists an index's neighbours among the candidates, if `found` is not NULL, and returns their number. */
TUFA_INLINE AVX2 int sift(const tf_search *search, const candidates *batch, int32_t index, uint32_t *found,
                          bool wide, bool shifted)
{
    const double cutoff = search->cells.points.cutoff;
    double x[3];
    tufa_point_position(&search->cells.points, index, x);
    /* Tags from `lowest` to the index are left out. The bias makes a signed comparison an unsigned one. */
    const uint32_t lowest = search->half ? 0 : (uint32_t)index, bias = 0x80000000U - lowest;
    const __m256i biases = _mm256_set1_epi32((int)bias),
                  own = _mm256_set1_epi32((int)((uint32_t)index + bias));
    int count = 0;
    for (int k = 0, end = batch->count; k < end; k += LANES) {
        const __m256i tags = _mm256_add_epi32(_mm256_load_si256((const __m256i *)&batch->tags[k]), biases);
        const int near =
            wide ? test_wide(batch, k, x, cutoff, shifted) | test_wide(batch, k + 4, x, cutoff, shifted) << 4
                 : test_narrow(batch, k, x, cutoff, shifted);
        const int mask = near & _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(tags, own)));
        if (found)
            found = keep(keep(found, &batch->tags[k], mask & 15), &batch->tags[k + 4], mask >> 4);
        count += __builtin_popcount((unsigned)mask);
    }
    return count;
}

/* Searches for the indices from `first` on that share its cell, and returns the one after them. */
TUFA_INLINE AVX2 int32_t sieve_cell(const sieve_args *args, int32_t first, int32_t limit, bool wide)
{
    const tf_search *search = &args->search;
    tufa_cell_walk walk = tufa_cell_walk_from(&search->cells, first);
    int32_t end = first + 1;
    while (end < limit && !memcmp(tufa_cell_walk_from(&search->cells, end).cell, walk.cell, sizeof walk.cell))
        end++;
    candidates batch;
    uint32_t room[STRIDE], *found = args->sink ? room : nullptr;
    while (gather(search, &walk, &batch, wide)) {
        for (int32_t i = first; i < end; i++) {
            const int count = batch.shifted ? sift(search, &batch, i, found, wide, true)
                                            : sift(search, &batch, i, found, wide, false);
            if (args->sink)
                args->sink(args->args, i, args->counts[i], found, count);
            args->counts[i] += count;
        }
    }
    return end;
}

static AVX2 void sieve_range(int64_t begin, int64_t end, const void *shared)
{
    const sieve_args args = *(const sieve_args *)shared;
    memset(args.counts + begin, 0, (size_t)(end - begin) * sizeof *args.counts);
    for (int32_t i = (int32_t)begin; i < end;)
        i = args.search.cells.points.wide ? sieve_cell(&args, i, (int32_t)end, true)
                                          : sieve_cell(&args, i, (int32_t)end, false);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
tufa_status tf_sieve(tufa_context *context, const tf_search *search, int32_t *counts, tf_sieve_sink sink,
                     const void *args)
{
    static const tf_element element = {sieve_range, nullptr};
    return context->backend->for_each(context, &element, search->cells.points.count,
                                      &(sieve_args){*search, counts, sink, args});
}

#else

tufa_status tf_sieve(tufa_context *context, const tf_search *search, int32_t *counts, tf_sieve_sink sink,
                     const void *args)
{
    (void)search, (void)counts, (void)sink, (void)args;
    return TF_FAIL(context, TUFA_UNSUPPORTED, "this processor has no AVX2");
}

#endif
