/* Random data as a function of position. Either processor can fill an array with it in place, and the
 * checker can tell what any cell started from without a copy of that array. */
#ifndef BENCH_NOISE_H
#define BENCH_NOISE_H

#include <tufa/dense.h>

/* Scrambles the bits of a word, by MurmurHash3's finalising constants. */
TUFA_INLINE uint32_t bench_scramble(uint32_t bits)
{
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

/* 32 random bits for four integers. */
TUFA_INLINE uint32_t bench_hash(int32_t x, int32_t y, int32_t z, int f)
{
    return bench_scramble(x + bench_scramble(y + bench_scramble(z + bench_scramble(f + 1))));
}

/* Component f of a cell: uniform in [0.25, 0.75), and exact in float. */
TUFA_INLINE float bench_noise(int32_t x, int32_t y, int32_t z, int f)
{
    return 0.25F + (float)(int32_t)(bench_hash(x, y, z, f) >> 9) / (1 << 24);
}

/* An array's rows of x, over all its components. */
TUFA_INLINE int64_t bench_row_count(const tufa_dense *array)
{
    return tufa_box_extent(&array->box, 1) * tufa_box_extent(&array->box, 2) * array->components;
}

/* Fills cells first, first + stride, ... of one such row. */
TUFA_INLINE void bench_noise_fill_row(const tufa_dense *array, int64_t row, int first, int stride)
{
    const tufa_box *box = &array->box;
    const int64_t ny = tufa_box_extent(box, 1), nz = tufa_box_extent(box, 2);
    const int32_t y = box->lo[1] + row % ny, z = box->lo[2] + row / ny % nz, f = row / ny / nz;
    tufa_dense_accessor cell = tufa_dense_access(array);
    for (int32_t x = box->lo[0] + first; x < box->hi[0]; x += stride) {
        tufa_dense_set(&cell, x, y, z);
        if (array->type == TUFA_F32)
            tufa_dense_get(float, &cell, f) = bench_noise(x, y, z, f);
        else
            tufa_dense_get(double, &cell, f) = bench_noise(x, y, z, f);
    }
}

#endif
