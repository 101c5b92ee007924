/* The part of a cell that is the same in every sweep. Nothing here is for users. It is read once for each
 * precision, and once a callback is inlined all of it lives in registers or folds away. */
#ifndef TUFA_KERNEL_STATE_NAMES
#define TUFA_KERNEL_STATE_NAMES
#define tufa_lane_ TUFA_TYPED(tufa_lane)
#define tufa_rule_ TUFA_TYPED(tufa_rule)
#define tufa_state_ TUFA_TYPED(tufa_state)
#define tufa_lane_of_ TUFA_TYPED(tufa_lane_of)
#define tufa_value_of_ TUFA_TYPED(tufa_value_of)
#define tufa_stored_lane_ TUFA_TYPED(tufa_stored_lane)
#define tufa_choose_lane_ TUFA_TYPED(tufa_choose_lane)
#define tufa_choose_(condition, a, b) \
    tufa_value_of_(tufa_choose_lane_(condition, tufa_lane_of_(a), tufa_lane_of_(b)))
#define tufa_is_marker_ TUFA_TYPED(tufa_is_marker)
#define tufa_code_of_ TUFA_TYPED(tufa_code_of)
#define tufa_begin_ TUFA_TYPED(tufa_begin)
#define tufa_check_index_ TUFA_TYPED(tufa_check_index)
#define tufa_check_reach_ TUFA_TYPED(tufa_check_reach)
#define tufa_check_offset_(state, ...) \
    tufa_check_reach_(state, TUFA_FAULT_OFFSET_, (state)->shape, (state)->radius, __VA_ARGS__)
#define tufa_check_component_(state, f) \
    tufa_check_index_(state, TUFA_FAULT_COMPONENT_, f, (state)->components)
#define tufa_apply_rule_ TUFA_TYPED(tufa_apply_rule)

typedef uint64_t tufa_lane_wide;
typedef uint32_t tufa_lane_narrow;
#ifdef TUFA_INTEGER
typedef int32_t tufa_value_wide, tufa_value_narrow;
#else
typedef double tufa_value_wide;
typedef float tufa_value_narrow;
#endif
#endif

/* A missing neighbour reads as scale * (the cell's own value & keep) + offset, each held in a lane. `keep`
 * stops a fixed value from turning into NaN when the cell's own is infinite. */
typedef struct {
    tufa_lane_ keep, scale, offset;
} tufa_rule_;

typedef struct {
    tufa_shape shape;
    int radius, components, coefficients, reduction_count, dims;
    tufa_reduction reductions[TUFA_REDUCTION_ROOM_];
    tufa_edges_ edges;
    const tufa_rule_ *rules; /* by code and component */
    int32_t position[3];
    int64_t step;

    tufa_lane_ next[TUFA_COMPONENT_ROOM_];
    uint64_t written;
    double terms[TUFA_REDUCTION_ROOM_];
    tufa_fault_ fault;

    int most_inserts, insert_count;
    bool appends; /* whether this is the one visit to the cell whose inserts count */
    const tufa_appender *appender;
} tufa_state_;

TUFA_INLINE tufa_lane_ tufa_lane_of_(tufa_value value)
{
#ifdef TUFA_INTEGER
    return (tufa_lane_)value;
#else
    tufa_lane_ lane;
    TUFA_COPY_BITS_(&lane, &value, sizeof lane);
    return lane;
#endif
}

TUFA_INLINE tufa_value tufa_value_of_(tufa_lane_ lane)
{
#ifdef TUFA_INTEGER
    return (tufa_value)lane;
#else
    tufa_value value;
    TUFA_COPY_BITS_(&value, &lane, sizeof value);
    return value;
#endif
}

/* The lane as it would come back from memory, so that fusing steps changes nothing. */
TUFA_INLINE tufa_lane_ tufa_stored_lane_(tufa_value value)
{
#ifdef TUFA_INTEGER
    return sizeof(tufa_lane_) == 4 ? (uint8_t)value : (tufa_lane_)value;
#else
    return tufa_lane_of_(value);
#endif
}

TUFA_INLINE tufa_lane_ tufa_choose_lane_(bool condition, tufa_lane_ a, tufa_lane_ b)
{
#ifdef __CUDACC_RTC__
    return condition ? a : b;
#else
    /* Given a branch here, GCC threads it through the callback and then vectorises that badly. */
    return b ^ ((a ^ b) & -(tufa_lane_)condition);
#endif
}

/* Whether the cell whose first lane this is is missing. */
TUFA_INLINE bool tufa_is_marker_(tufa_lane_ lane, tufa_edges_ edges)
{
    if (edges == TUFA_EDGES_ANY_)
        return lane - TUFA_TYPED(TUFA_MARKER) < TUFA_CODE_COUNT_;
    return edges == TUFA_EDGES_PLAIN_ && lane == TUFA_TYPED(TUFA_MARKER);
}

/* That cell's code if it is missing, and otherwise TUFA_CODE_PLAIN_. */
TUFA_INLINE int tufa_code_of_(tufa_lane_ lane, tufa_edges_ edges)
{
    return (int)tufa_choose_lane_(tufa_is_marker_(lane, edges), lane - TUFA_TYPED(TUFA_MARKER),
                                  TUFA_CODE_PLAIN_);
}

/* Sets all but the rules, position, step, next values and appender. */
TUFA_INLINE void tufa_begin_(tufa_state_ *state, const tufa_stencil_spec *spec, int dims, tufa_edges_ edges)
{
    state->shape = spec->shape;
    state->radius = spec->radius;
    state->components = spec->components ? spec->components : 1;
    state->coefficients = spec->coefficients;
    state->reduction_count = 0;
    TUFA_UNROLL_
    for (int i = 0; i < TUFA_REDUCTION_ROOM_; i++) {
        state->reductions[i] = spec->reductions[i];
        state->reduction_count += spec->reductions[i] != TUFA_NO_REDUCTION;
        state->terms[i] = tufa_reduction_identity_(spec->reductions[i]);
    }
    state->dims = dims;
    state->edges = edges;
    state->written = 0;
    state->fault.kind = TUFA_FAULT_NONE_;
    state->most_inserts = spec->inserts;
    state->insert_count = 0;
    state->appends = false;
}

/* These checks run in every sweep. With constant arguments they cost nothing. */
TUFA_INLINE bool tufa_check_index_(tufa_state_ *state, tufa_fault_kind_ kind, int index, int count)
{
    if (index >= 0 && index < count)
        return true;
    state->fault.kind = kind;
    state->fault.index = index;
    return false;
}

TUFA_INLINE bool tufa_check_reach_(tufa_state_ *state, tufa_fault_kind_ kind, tufa_shape shape, int radius,
                                   int dx, int dy, int dz)
{
    if (tufa_shape_holds_(shape, radius, dx, dy, dz))
        return true;
    state->fault.kind = kind;
    state->fault.offset[0] = dx;
    state->fault.offset[1] = dy;
    state->fault.offset[2] = dz;
    return false;
}

TUFA_INLINE tufa_value tufa_apply_rule_(const tufa_state_ *state, int code, int f, tufa_value own)
{
    if (state->edges == TUFA_EDGES_NONE_ || (state->edges == TUFA_EDGES_PLAIN_ && TUFA_PLAIN_IS_ZERO_FLUX_))
        return own;
    const int entry = (state->edges == TUFA_EDGES_ANY_ ? code : 0) * state->components + f;
    const tufa_value kept = tufa_value_of_(tufa_lane_of_(own) & state->rules[entry].keep);
    return tufa_value_of_(state->rules[entry].scale) * kept + tufa_value_of_(state->rules[entry].offset);
}

#ifdef __CUDACC_RTC__
#define tufa_cell auto
#else
#include <tufa/kernel/loop.h>
#endif
