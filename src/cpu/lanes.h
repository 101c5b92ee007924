/* Between a word's packed values in a field and its 64 lanes in a tile. */
#ifndef TF_LANES_H
#define TF_LANES_H

#include "grid/engine.h"

/* A word's lanes of either width, with room for a vector to run past the end. */
typedef union {
    uint32_t narrow[TF_WORD_CELLS + TF_GROUP_CELLS];
    uint64_t wide[TF_WORD_CELLS + TF_GROUP_CELLS];
} tf_word_lanes;

typedef struct {
    /* Spreads packed lanes over the set bits of a mask, with plain markers at the others. It may read up to
     * TF_SLOT_ALIGNMENT lanes past the last. */
    void (*expand)(tf_word_lanes *to, const void *packed, uint64_t mask);
    /* The reverse. */
    void (*compress)(tf_word_lanes *packed, const tf_word_lanes *from, uint64_t mask);
} tf_lane_packer;

tf_lane_packer tf_lane_packer_for(tufa_simd simd, bool wide);

/* Converts packed values of a field's type into the problem's lanes. */
void tf_lanes_from_values(const tf_problem *problem, tf_word_lanes *lanes, const void *values, tufa_type type, int count);

/* Converts packed lanes into values of the stepped fields' type. */
void tf_lanes_to_values(const tf_problem *problem, void *values, const tf_word_lanes *lanes, int count);

/* Whether lanes hold values of this type just as a field does. */
TUFA_INLINE bool tf_lanes_hold(const tf_problem *problem, tufa_type type)
{
    return tufa_type_is_real(type) && type == tf_value_type(problem);
}

#endif
