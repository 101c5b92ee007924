/* What a callback can do. <tufa/kernel.h> reads this file once for each precision, so it has no guard.
 *
 * Offsets lie within the declared shape and radius; along an axis that the grid lacks they are ignored.
 * Every read sees the values from before the step. */
#ifndef TUFA_KERNEL_CELL_NAMES
#define TUFA_KERNEL_CELL_NAMES

/* The fields' type: float or double. Under TUFA_INTEGER only tufa_value exists, and is int32_t. */
#define tufa_value TUFA_TYPED(tufa_value)
#ifndef TUFA_INTEGER
#define tufa_real tufa_value
#endif

#define tufa_get TUFA_TYPED(tufa_get)
#define tufa_set TUFA_TYPED(tufa_set)
#define tufa_neighbor TUFA_TYPED(tufa_neighbor)
#define tufa_neighbor_or TUFA_TYPED(tufa_neighbor_or)
#define tufa_has_neighbor TUFA_TYPED(tufa_has_neighbor)
#define tufa_coefficient TUFA_TYPED(tufa_coefficient)
#define tufa_reduce TUFA_TYPED(tufa_reduce)
#define tufa_insert TUFA_TYPED(tufa_insert)
#define tufa_min TUFA_TYPED(tufa_min)
#define tufa_max TUFA_TYPED(tufa_max)

/* The cell's coordinate along axis 0, 1 or 2; the number of this step; the grid's dimensions. */
#define tufa_coordinate(cell, axis) ((unsigned)(axis) < 3 ? tufa_coordinate_(cell, axis) : 0)
#define tufa_step(cell) ((int64_t)(cell)->state.step)
#define tufa_dims(cell) ((int)(cell)->state.dims)

/* A function of <math.h> in the precision of tufa_real, as in TUFA_MATH(exp)(x). */
#define TUFA_MATH(function) TUFA_TYPED(TUFA_MATH)(function)
#define TUFA_MATH_wide(function) function
#define TUFA_MATH_narrow(function) function##f

/* a * b + c with one rounding. The compiler never fuses these by itself, so that every sweep agrees. */
#define tufa_fma(a, b, c) TUFA_MATH(fma)((tufa_real)(a), (tufa_real)(b), (tufa_real)(c))
#define tufa_sqrt(x) TUFA_MATH(sqrt)((tufa_real)(x))
#define tufa_abs(x) TUFA_MATH(fabs)((tufa_real)(x))

/* condition ? a : b, with both evaluated. A callback with many branches does not vectorise; this is none. */
#define tufa_select(condition, a, b) tufa_choose_(condition, (tufa_value)(a), (tufa_value)(b))

/* 1 / x. In float on a GPU it may be off in the last bit, and is then several times as fast as a division. */
#define tufa_reciprocal(x) tufa_reciprocal_((tufa_real)(x))

#endif

#include <tufa/kernel/state.h>

/* Whether the cell (dx, dy, dz) away is active, and in no region that has a boundary condition. */
TUFA_INLINE bool tufa_has_neighbor(tufa_cell *cell, int dx, int dy, int dz)
{
    return tufa_check_offset_(&cell->state, dx, dy, dz) && !tufa_lacks_(cell, dx, dy, dz);
}

/* Component f of the cell. */
TUFA_INLINE tufa_value tufa_get(tufa_cell *cell, int f)
{
    return tufa_check_component_(&cell->state, f) ? tufa_value_at_(cell, 0, 0, 0, f) : 0;
}

/* Component f of a neighbour. If that is missing: the boundary condition's value, with `otherwise` in the
 * place of the cell's own. So under zero flux, the default, it is `otherwise`. */
TUFA_INLINE tufa_value tufa_neighbor_or(tufa_cell *cell, int dx, int dy, int dz, int f, tufa_value otherwise)
{
    if (!tufa_check_offset_(&cell->state, dx, dy, dz) || !tufa_check_component_(&cell->state, f))
        return otherwise;
    const tufa_value implied = tufa_apply_rule_(&cell->state, tufa_code_at_(cell, dx, dy, dz), f, otherwise);
    return tufa_choose_(tufa_missing_at_(cell, dx, dy, dz), implied, tufa_value_at_(cell, dx, dy, dz, f));
}

/* Component f of a neighbour, or the boundary condition's value if that is missing. */
TUFA_INLINE tufa_value tufa_neighbor(tufa_cell *cell, int dx, int dy, int dz, int f)
{
    /* Where a missing cell already reads as this one, saying so lets the choice fold away. */
    if (tufa_missing_reads_own_(cell) && tufa_check_offset_(&cell->state, dx, dy, dz) &&
        tufa_check_component_(&cell->state, f))
        return tufa_neighbor_or(cell, dx, dy, dz, f, tufa_value_at_(cell, dx, dy, dz, f));
    return tufa_neighbor_or(cell, dx, dy, dz, f, tufa_get(cell, f));
}

/* Coefficient c of the cell at an offset, or the cell's own if that one is missing. */
TUFA_INLINE tufa_value tufa_coefficient(tufa_cell *cell, int dx, int dy, int dz, int c)
{
    if (!tufa_check_offset_(&cell->state, dx, dy, dz) ||
        !tufa_check_index_(&cell->state, TUFA_FAULT_COEFFICIENT_, c, cell->state.coefficients))
        return 0;
    return tufa_choose_(tufa_missing_at_(cell, dx, dy, dz), tufa_coefficient_at_(cell, 0, 0, 0, c),
                        tufa_coefficient_at_(cell, dx, dy, dz, c));
}

/* Gives component f its next value. A uint8 field keeps the low 8 bits. */
TUFA_INLINE void tufa_set(tufa_cell *cell, int f, tufa_value value)
{
    if (tufa_check_component_(&cell->state, f)) {
        cell->state.next[f] = tufa_stored_lane_(value);
        cell->state.written |= (uint64_t)1 << f;
    }
}

/* Feeds a value to the reduction with this index in the declaration. */
TUFA_INLINE void tufa_reduce(tufa_cell *cell, int index, double value)
{
    tufa_state_ *state = &cell->state;
    if (tufa_check_index_(state, TUFA_FAULT_REDUCTION_, index, state->reduction_count))
        state->terms[index] = tufa_reduction_combine_(state->reductions[index], state->terms[index], value);
}

/* Adds a value to the sweep's batch of inserts, for component f of the batch's field in the cell at an
 * offset. That may lie outside the declared shape, up to TUFA_MAX_INSERT_OFFSET away. No cell sees it before
 * a flush. */
TUFA_INLINE void tufa_insert(tufa_cell *cell, int dx, int dy, int dz, int f, double value)
{
    tufa_state_ *state = &cell->state;
    const int call = state->insert_count++;
    if (!tufa_check_index_(state, TUFA_FAULT_INSERT_COUNT_, call, state->most_inserts) || !state->appends)
        return;
    dy = state->dims > 1 ? dy : 0;
    dz = state->dims > 2 ? dz : 0;
    if (tufa_check_reach_(state, TUFA_FAULT_INSERT_OFFSET_, TUFA_BOX, TUFA_MAX_INSERT_OFFSET, dx, dy, dz) &&
        tufa_check_index_(state, TUFA_FAULT_INSERT_COMPONENT_, f, state->appender->components))
        tufa_appender_add(state->appender, state->position[0] + dx, state->position[1] + dy,
                          state->position[2] + dz, f, value, tufa_insert_order_(dx, dy, dz, call));
}

/* The smaller and the larger of two values. Unlike fmin and fmax, these vectorise. */
TUFA_INLINE tufa_value tufa_min(tufa_value a, tufa_value b)
{
    return b < a ? b : a;
}

TUFA_INLINE tufa_value tufa_max(tufa_value a, tufa_value b)
{
    return b > a ? b : a;
}
