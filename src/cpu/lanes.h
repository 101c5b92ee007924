/* Between a word's packed values in a field and its 64 lanes in a tile, a vector at a time. */
#ifndef TF_LANES_H
#define TF_LANES_H

#include <string.h>

#include "grid/engine.h"

enum {
    TF_WORD_GROUPS = TF_WORD_CELLS / TF_GROUP_CELLS,
    TF_VECTOR_BYTES = 32,
};

/* Eight parts of 32 bits: a group of narrow lanes, or half a group of wide ones. */
typedef uint32_t tf_vector __attribute__((vector_size(TF_VECTOR_BYTES), aligned(4), may_alias));

/* A word's lanes of either width, with room for a vector to run past the end. */
typedef union {
    uint32_t narrow[TF_WORD_CELLS + TF_GROUP_CELLS];
    uint64_t wide[TF_WORD_CELLS + TF_GROUP_CELLS];
} tf_word_lanes;

/* For each mask of a vector's parts, where each part comes from when packed parts are spread over the mask's
 * set bits (all ones at the others), and when they are packed again. */
typedef struct {
    tf_vector spread[256], pack[256];
} tf_shuffles;

void tf_shuffles_init(tf_shuffles *shuffles);

/* Converts packed values of a field's type into the problem's lanes. */
void tf_lanes_from_values(const tf_problem *problem, tf_word_lanes *lanes, const void *values, tufa_type type,
                          int count);

/* Converts packed lanes into values of the stepped fields' type. */
void tf_lanes_to_values(const tf_problem *problem, void *values, const tf_word_lanes *lanes, int count);

/* Whether lanes hold values of this type just as a field does. */
TUFA_INLINE bool tf_lanes_hold(const tf_problem *problem, tufa_type type)
{
    return tufa_type_is_real(type) && type == tf_value_type(problem);
}

/* The mask of the parts of a word's vector number v. */
TUFA_INLINE unsigned tf_vector_parts(uint64_t mask, int v, size_t lane)
{
    if (lane == sizeof(uint32_t))
        return mask >> 8 * v & 0xff;
    mask >>= 4 * v;
    return 3 * (unsigned)((mask & 1) | (mask & 2) << 1 | (mask & 4) << 2 | (mask & 8) << 3);
}

TUFA_INLINE void tf_vector_shuffle(tf_vector *to, const tf_vector *from, const tf_vector *order)
{
#ifdef __clang__
    const tf_vector parts = *from, sources = *order & 7;
    for (int part = 0; part < 8; part++)
        (*to)[part] = parts[sources[part]];
#else
    *to = __builtin_shuffle(*from, *order);
#endif
}

/* Fills a vector with one lane. */
TUFA_INLINE void tf_vector_splat(tf_vector *vector, uint64_t value, size_t lane)
{
    typedef uint64_t wide __attribute__((vector_size(TF_VECTOR_BYTES)));
    *vector = (tf_vector)((wide){} + (lane == sizeof(uint32_t) ? value << 32 | value : value));
}

TUFA_INLINE uint64_t tf_marker(size_t lane)
{
    return lane == sizeof(uint32_t) ? TUFA_MARKER_narrow : TUFA_MARKER_wide;
}

#endif
