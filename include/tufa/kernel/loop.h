/* The CPU's cell, and the parts of the loops that a callback is inlined into. Nothing here is for users. It
 * is read once for each precision. */
#ifndef TUFA_KERNEL_LOOP_NAMES
#define TUFA_KERNEL_LOOP_NAMES
#define tufa_cell TUFA_TYPED(tufa_cell)
#define tufa_lane_at_ TUFA_TYPED(tufa_lane_at)
#define tufa_borrow_ TUFA_TYPED(tufa_borrow)
#define tufa_read_ TUFA_TYPED(tufa_read)

#define tufa_first_lane_at_(cell, ...)                                          \
    (TUFA_IS_INTEGER_ ? tufa_borrow_(cell, (cell)->job->values, __VA_ARGS__, 0) \
                      : tufa_lane_at_(cell, (cell)->job->values, __VA_ARGS__, 0))
#define tufa_is_missing_(cell) \
    tufa_is_marker_(tufa_lane_at_(cell, (cell)->job->values, 0, 0, 0, 0), (cell)->state.edges)
#define tufa_missing_reads_own_(cell) false
#define tufa_coordinate_(cell, axis) (cell)->state.position[axis]
#define tufa_missing_at_(cell, ...) \
    tufa_is_marker_(tufa_first_lane_at_(cell, __VA_ARGS__), (cell)->state.edges)
#define tufa_lacks_(cell, ...) \
    tufa_is_marker_(tufa_borrow_(cell, (cell)->job->values, __VA_ARGS__, 0), (cell)->state.edges)
#define tufa_code_at_(cell, ...) tufa_code_of_(tufa_first_lane_at_(cell, __VA_ARGS__), (cell)->state.edges)
#define tufa_value_at_(cell, ...) tufa_read_(cell, (cell)->job->values, __VA_ARGS__)
#define tufa_coefficient_at_(cell, ...) tufa_read_(cell, (cell)->job->coefficients, __VA_ARGS__)
#endif

typedef struct {
    tufa_state_ state;
    const tufa_job_ *job;
    ptrdiff_t at, stand_in; /* in its plane */
} tufa_cell;

TUFA_INLINE tufa_lane_ tufa_lane_at_(const tufa_cell *cell, const void *const *planes, int dx, int dy, int dz,
                                     int f)
{
    const tufa_lane_ *plane = (const tufa_lane_ *)planes[TUFA_MAX_RADIUS + dz];
    return plane[cell->at + dx + dy * cell->job->row_stride + f * cell->job->component_stride];
}

/* A vector holds missing cells too. They borrow a present cell's values, and its pattern of neighbours, so
 * that the callback may divide by them or index a table with them. */
TUFA_INLINE tufa_lane_ tufa_borrow_(const tufa_cell *cell, const void *const *planes, int dx, int dy, int dz,
                                    int f)
{
    const tufa_lane_ *plane = (const tufa_lane_ *)planes[TUFA_MAX_RADIUS + dz];
    const tufa_lane_ borrowed =
        plane[cell->stand_in + dx + dy * cell->job->row_stride + f * cell->job->component_stride];
    return tufa_choose_lane_(tufa_is_missing_(cell), borrowed, tufa_lane_at_(cell, planes, dx, dy, dz, f));
}

/* Integers can trap on their neighbours' values too. */
TUFA_INLINE tufa_value tufa_read_(const tufa_cell *cell, const void *const *planes, int dx, int dy, int dz,
                                  int f)
{
    const bool borrows =
        cell->state.edges != TUFA_EDGES_NONE_ && (TUFA_IS_INTEGER_ || (dx == 0 && dy == 0 && dz == 0));
    return tufa_value_of_(borrows ? tufa_borrow_(cell, planes, dx, dy, dz, f)
                                  : tufa_lane_at_(cell, planes, dx, dy, dz, f));
}

/* The rules that a loop reads. The plain ones go in a local copy, which can stay in registers. */
TUFA_INLINE const tufa_rule_ *TUFA_TYPED(tufa_rules_for)(const tufa_job_ *job, const tufa_stencil_spec *spec,
                                                         tufa_edges_ edges, tufa_rule_ *copy)
{
    if (edges != TUFA_EDGES_PLAIN_)
        return (const tufa_rule_ *)job->rules;
    const int components = spec->components ? spec->components : 1;
    TUFA_UNROLL_
    for (int f = 0; f < components; f++)
        copy[f] = ((const tufa_rule_ *)job->rules)[f];
    return copy;
}

/* Makes ready for the callback on cell i of a span. */
TUFA_INLINE void TUFA_TYPED(tufa_enter)(tufa_cell *cell, const tufa_job_ *job, const tufa_stencil_spec *spec,
                                        tufa_edges_ edges, const tufa_rule_ *rules, tufa_span_ span,
                                        ptrdiff_t i)
{
    const ptrdiff_t column = (ptrdiff_t)span.first_group * TUFA_GROUP_CELLS_ + i;
    tufa_state_ *state = &cell->state;
    tufa_begin_(state, spec, job->dims, edges);
    cell->job = job;
    cell->at = span.row * job->row_stride + column;
    cell->stand_in = span.row * job->row_stride + span.stand_in;
    state->rules = rules;
    state->position[0] = job->xs[column];
    state->position[1] = job->ys[span.row];
    state->position[2] = job->z;
    state->step = job->step;
    const int components = state->components;
    TUFA_UNROLL_
    for (int f = 0; f < components; f++)
        state->next[f] = tufa_lane_at_(cell, job->values, 0, 0, 0, f);
}

/* Stores what the callback made of a cell, and returns zero unless it made a fault or an insert. A missing
 * cell stays as it is. */
TUFA_INLINE unsigned TUFA_TYPED(tufa_leave)(const tufa_cell *cell, bool report)
{
    const tufa_job_ *job = cell->job;
    const bool missing = tufa_is_missing_(cell);
    const int components = cell->state.components, reductions = report ? cell->state.reduction_count : 0;
    TUFA_UNROLL_
    for (int f = 0; f < components; f++)
        ((tufa_lane_ *)job->next)[cell->at + f * job->component_stride] =
            tufa_choose_lane_(missing, tufa_lane_at_(cell, job->values, 0, 0, 0, f), cell->state.next[f]);
    TUFA_UNROLL_
    for (int i = 0; i < reductions; i++)
        job->terms[cell->at + i * job->component_stride] = cell->state.terms[i];
    return (unsigned)tufa_choose_lane_(missing, 0,
                                       (unsigned)cell->state.fault.kind | (unsigned)cell->state.insert_count);
}

/* The checking form of the loop, which stops at the first fault and describes it. */
static __attribute__((cold, unused)) bool
TUFA_TYPED(tufa_check_job)(const tufa_job_ *job, void (*callback)(tufa_cell *, const void *))
{
    for (const tufa_span_ *span = job->spans; span < job->spans + job->span_count; span++) {
        const int columns_left = job->column_end - span->first_group * TUFA_GROUP_CELLS_;
        for (int i = 0; i < span->groups * TUFA_GROUP_CELLS_ && i < columns_left; i++) {
            tufa_cell cell = {.job = job};
            tufa_state_ *state = &cell.state;
            TUFA_TYPED(tufa_enter)(&cell, job, &job->stencil->spec, TUFA_EDGES_ANY_, job->rules, *span, i);
            if (tufa_is_missing_(&cell))
                continue;
            state->appends = true;
            state->appender = job->appender;
            callback(&cell, job->params);
            for (int f = 0; job->requires_outputs && !state->fault.kind && f < state->components; f++)
                if (!(state->written >> f & 1))
                    state->fault = (tufa_fault_){.kind = TUFA_FAULT_UNWRITTEN_, .index = f};
            TUFA_TYPED(tufa_leave)(&cell, job->terms);
            if (state->fault.kind) {
                __builtin_memcpy(state->fault.cell, state->position, sizeof state->position);
                *job->fault = state->fault;
                return false;
            }
        }
    }
    return true;
}
