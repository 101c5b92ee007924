#include "cpu/lanes.h"

#include "core/element.h"

void tf_shuffles_init(tf_shuffles *shuffles)
{
    memset(shuffles, 0, sizeof *shuffles);
    for (int mask = 0; mask < 256; mask++) {
        for (int part = 0, rank = 0; part < 8; part++) {
            shuffles->spread[mask][part] = mask >> part & 1 ? (uint32_t)rank : UINT32_MAX;
            if (mask >> part & 1)
                shuffles->pack[mask][rank++] = (uint32_t)part;
        }
    }
}

/* Inlined with constant types, this becomes a vector loop. */
TUFA_INLINE void convert(char *restrict to, tufa_type to_type, const char *restrict from, tufa_type from_type,
                         int count)
{
    for (ptrdiff_t i = 0; i < count; i++)
        tufa_value_store(to + i * tufa_type_size(to_type), to_type,
                         tufa_value_load(from + i * tufa_type_size(from_type), from_type));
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

static TF_CLONED void widen(const tf_problem *problem, tf_word_lanes *lanes, const void *values,
                            tufa_type type, int count)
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

void tf_lanes_from_values(const tf_problem *problem, tf_word_lanes *lanes, const void *values, tufa_type type,
                          int count)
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
