#include "cpu/lanes.h"

#include <string.h>

#include "core/element.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

TUFA_INLINE void expand_portably(tf_word_lanes *to, const char *packed, uint64_t mask, size_t lane)
{
    for (int i = 0; i < TF_WORD_CELLS; i++) {
        if (lane == sizeof(uint64_t))
            to->wide[i] = TUFA_MARKER_wide;
        else
            to->narrow[i] = TUFA_MARKER_narrow;
    }
    for (; mask; mask &= mask - 1, packed += lane)
        memcpy((char *)to + (size_t)tf_lowest_bit(mask) * lane, packed, lane);
}

TUFA_INLINE void compress_portably(tf_word_lanes *packed, const tf_word_lanes *from, uint64_t mask, size_t lane)
{
    for (char *to = (char *)packed; mask; mask &= mask - 1, to += lane)
        memcpy(to, (const char *)from + (size_t)tf_lowest_bit(mask) * lane, lane);
}

#define DEFINE_PACKER(name, attributes, expand, compress, lane)                                            \
    static attributes void name##_expand(tf_word_lanes *to, const void *packed, uint64_t mask)             \
    {                                                                                                      \
        expand(to, packed, mask, lane);                                                                    \
    }                                                                                                      \
    static attributes void name##_compress(tf_word_lanes *packed, const tf_word_lanes *from, uint64_t mask) \
    {                                                                                                      \
        compress(packed, from, mask, lane);                                                                \
    }                                                                                                      \
    static const tf_lane_packer name = {name##_expand, name##_compress};

DEFINE_PACKER(portable_narrow, , expand_portably, compress_portably, 4)
DEFINE_PACKER(portable_wide, , expand_portably, compress_portably, 8)

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

/* For each mask of a vector's 8 parts of 32 bits: where each part comes from. -1 is a marker. */
static int8_t expansions[256][8], compressions[256][8];

__attribute__((constructor)) static void fill_tables(void)
{
    for (int mask = 0; mask < 256; mask++) {
        for (int part = 0, rank = 0; part < 8; part++) {
            expansions[mask][part] = (int8_t)(mask >> part & 1 ? rank : -1);
            if (mask >> part & 1)
                compressions[mask][rank++] = (int8_t)part;
        }
    }
}

/* The mask of the parts of the vector that holds the lowest cells of `mask`. */
TUFA_INLINE unsigned parts_of(uint64_t mask, size_t lane)
{
    return lane == 4 ? mask & 0xff : 3 * ((mask & 1) | (mask & 2) << 1 | (mask & 4) << 2 | (mask & 8) << 3);
}

TUFA_INLINE AVX2 __m256i load_order(const int8_t order[8])
{
    return _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)order));
}

TUFA_INLINE AVX2 void expand_with_avx2(tf_word_lanes *to, const char *packed, uint64_t mask, size_t lane)
{
    const __m256i markers = lane == 4 ? _mm256_set1_epi32(TUFA_MARKER_narrow) : _mm256_set1_epi64x(TUFA_MARKER_wide);
    for (size_t vector = 0; vector < 2 * lane; vector++, mask >>= 32 / lane) {
        const unsigned parts = parts_of(mask, lane);
        const __m256i order = load_order(expansions[parts]);
        const __m256i spread = _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)packed), order);
        _mm256_storeu_si256((__m256i *)to + vector, _mm256_blendv_epi8(spread, markers, order));
        packed += (size_t)4 * __builtin_popcount(parts);
    }
}

TUFA_INLINE AVX2 void compress_with_avx2(tf_word_lanes *packed, const tf_word_lanes *from, uint64_t mask, size_t lane)
{
    char *to = (char *)packed;
    for (size_t vector = 0; vector < 2 * lane; vector++, mask >>= 32 / lane) {
        const unsigned parts = parts_of(mask, lane);
        const __m256i values = _mm256_loadu_si256((const __m256i *)from + vector);
        _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32(values, load_order(compressions[parts])));
        to += (size_t)4 * __builtin_popcount(parts);
    }
}

DEFINE_PACKER(avx2_narrow, AVX2, expand_with_avx2, compress_with_avx2, 4)
DEFINE_PACKER(avx2_wide, AVX2, expand_with_avx2, compress_with_avx2, 8)
#endif

tf_lane_packer tf_lane_packer_for(tufa_simd simd, bool wide)
{
#ifdef __x86_64__
    if (simd >= TUFA_SIMD_AVX2)
        return wide ? avx2_wide : avx2_narrow;
#endif
    (void)simd;
    return wide ? portable_wide : portable_narrow;
}

/* Inlined with constant types, this becomes a vector loop. */
TUFA_INLINE void convert(char *restrict to, tufa_type to_type, const char *restrict from, tufa_type from_type, int count)
{
    for (ptrdiff_t i = 0; i < count; i++)
        tufa_value_store(to + i * tufa_type_size(to_type), to_type, tufa_value_load(from + i * tufa_type_size(from_type), from_type));
}

TUFA_INLINE void convert_into(void *to, tufa_type to_type, const void *from, tufa_type from_type, int count)
{
    switch (from_type) {
    case TUFA_F32: convert(to, to_type, from, TUFA_F32, count); break;
    case TUFA_F64: convert(to, to_type, from, TUFA_F64, count); break;
    case TUFA_I32: convert(to, to_type, from, TUFA_I32, count); break;
    default: convert(to, to_type, from, TUFA_U8, count); break;
    }
}

static TF_CLONED void widen(const tf_problem *problem, tf_word_lanes *lanes, const void *values, tufa_type type, int count)
{
    const tufa_type value_type = tf_value_type(problem);
    if (value_type == TUFA_F32) {
        convert_into(lanes, TUFA_F32, values, type, count);
    } else if (value_type == TUFA_F64) {
        convert_into(lanes, TUFA_F64, values, type, count);
    } else if (type == TUFA_U8 && !problem->wide) {
        for (int i = 0; i < count; i++)
            lanes->narrow[i] = ((const uint8_t *)values)[i];
    } else {
        int32_t integers[TF_WORD_CELLS];
        convert_into(integers, TUFA_I32, values, type, count);
        for (int i = 0; i < count; i++) {
            if (problem->wide)
                lanes->wide[i] = (uint64_t)integers[i];
            else
                lanes->narrow[i] = (uint32_t)integers[i];
        }
    }
}

void tf_lanes_from_values(const tf_problem *problem, tf_word_lanes *lanes, const void *values, tufa_type type, int count)
{
    widen(problem, lanes, values, type, count);
}

void tf_lanes_to_values(const tf_problem *problem, void *values, const tf_word_lanes *lanes, int count)
{
    if (tf_lanes_hold(problem, problem->type)) {
        memcpy(values, lanes, (size_t)count * tf_lane_size(problem));
    } else if (!problem->stencil.code->integer) {
        convert(values, problem->type, (const char *)lanes, TUFA_F64, count);
    } else if (problem->wide) {
        for (int i = 0; i < count; i++)
            ((int32_t *)values)[i] = (int32_t)lanes->wide[i];
    } else {
        for (int i = 0; i < count; i++)
            ((uint8_t *)values)[i] = (uint8_t)lanes->narrow[i];
    }
}
