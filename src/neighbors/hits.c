/* Tests a batch of candidates with AVX2. Compilers do not find the transposition that packed points need. */
#include "neighbors/search.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

/* Points k and k + 4. */
static AVX2 __m256 load_two(const tufa_point_f32 *points, int k)
{
    return _mm256_set_m128(_mm_load_ps(points[k + 4].x), _mm_load_ps(points[k].x));
}

static AVX2 uint64_t test_floats(const tufa_points *points, const tufa_cell_walk *walk, int count)
{
    const tufa_point_f32 *from = (const tufa_point_f32 *)points->points + walk->next;
    const float *shift = ((const tufa_point_f32 *)points->shifts)[walk->image].x;
    const float centre[3] = {(float)walk->centre[0], (float)walk->centre[1], (float)walk->centre[2]};
    const __m256 limit = _mm256_set1_ps((float)points->cutoff * (float)points->cutoff);
    uint64_t mask = 0;
    for (int k = 0; k < count; k += 8) {
        const __m256 a = load_two(from, k), b = load_two(from, k + 1);
        const __m256 c = load_two(from, k + 2), d = load_two(from, k + 3);
        const __m256 xy_ab = _mm256_unpacklo_ps(a, b), xy_cd = _mm256_unpacklo_ps(c, d);
        const __m256 z_ab = _mm256_unpackhi_ps(a, b), z_cd = _mm256_unpackhi_ps(c, d);
        const __m256 dx = (_mm256_shuffle_ps(xy_ab, xy_cd, 0x44) - centre[0]) + shift[0];
        const __m256 dy = (_mm256_shuffle_ps(xy_ab, xy_cd, 0xEE) - centre[1]) + shift[1];
        const __m256 dz = (_mm256_shuffle_ps(z_ab, z_cd, 0x44) - centre[2]) + shift[2];
        mask |= (uint64_t)_mm256_movemask_ps(_mm256_cmp_ps(dx * dx + dy * dy + dz * dz, limit, _CMP_LT_OQ))
                << k;
    }
    return mask;
}

/* Half of each of points k and k + 2: x and y, or z and the slot. */
static AVX2 __m256d load_halves(const tufa_point_f64 *points, int k, int axis)
{
    return _mm256_set_m128d(_mm_load_pd(&points[k + 2].x[axis]), _mm_load_pd(&points[k].x[axis]));
}

static AVX2 uint64_t test_doubles(const tufa_points *points, const tufa_cell_walk *walk, int count)
{
    const tufa_point_f64 *from = (const tufa_point_f64 *)points->points + walk->next;
    const double *shift = ((const tufa_point_f64 *)points->shifts)[walk->image].x, *centre = walk->centre;
    const __m256d limit = _mm256_set1_pd(points->cutoff * points->cutoff);
    uint64_t mask = 0;
    for (int k = 0; k < count; k += 4) {
        const __m256d xy_even = load_halves(from, k, 0), xy_odd = load_halves(from, k + 1, 0);
        const __m256d z_even = load_halves(from, k, 2), z_odd = load_halves(from, k + 1, 2);
        const __m256d dx = (_mm256_unpacklo_pd(xy_even, xy_odd) - centre[0]) + shift[0];
        const __m256d dy = (_mm256_unpackhi_pd(xy_even, xy_odd) - centre[1]) + shift[1];
        const __m256d dz = (_mm256_unpacklo_pd(z_even, z_odd) - centre[2]) + shift[2];
        mask |= (uint64_t)_mm256_movemask_pd(_mm256_cmp_pd(dx * dx + dy * dy + dz * dz, limit, _CMP_LT_OQ))
                << k;
    }
    return mask;
}

AVX2 uint64_t tf_test_batch_avx2(const tufa_points *points, const tufa_cell_walk *walk, int count)
{
    return points->wide ? test_doubles(points, walk, count) : test_floats(points, walk, count);
}

#endif
