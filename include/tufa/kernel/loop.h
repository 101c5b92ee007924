/* The CPU's cell, and the loops that a callback is inlined into. Nothing here is for users. It is read once
 * for each precision. */
#ifndef TUFA_KERNEL_LOOP_NAMES
#define TUFA_KERNEL_LOOP_NAMES
#define tufa_cell TUFA_TYPED(tufa_cell)
#define tufa_callback_ TUFA_TYPED(tufa_callback)
#define tufa_lane_at_ TUFA_TYPED(tufa_lane_at)
#define tufa_read_ TUFA_TYPED(tufa_read)
#define tufa_update_ TUFA_TYPED(tufa_update)
#define tufa_run_spans_ TUFA_TYPED(tufa_run_spans)
#define tufa_run_edges_ TUFA_TYPED(tufa_run_edges)

#define tufa_first_lane_at_(cell, ...) tufa_lane_at_(cell, (cell)->job->values, __VA_ARGS__, 0)
#define tufa_missing_at_(cell, ...) tufa_is_marker_(tufa_first_lane_at_(cell, __VA_ARGS__), (cell)->state.edges)
#define tufa_code_at_(cell, ...) tufa_code_of_(tufa_first_lane_at_(cell, __VA_ARGS__), (cell)->state.edges)
#define tufa_value_at_(cell, ...) tufa_read_(cell, (cell)->job->values, __VA_ARGS__)
#define tufa_coefficient_at_(cell, ...) tufa_read_(cell, (cell)->job->coefficients, __VA_ARGS__)
#endif

typedef struct {
    tufa_state_ state;
    const tufa_job_ *job;
    ptrdiff_t at, stand_in; /* in its plane */
} tufa_cell;

typedef void (*tufa_callback_)(tufa_cell *cell, const void *params);

TUFA_INLINE tufa_lane_ tufa_lane_at_(const tufa_cell *cell, const void *const *planes, int dx, int dy, int dz,
                                     int f)
{
    const tufa_lane_ *plane = (const tufa_lane_ *)planes[TUFA_MAX_RADIUS + dz];
    return plane[cell->at + dx + dy * cell->job->row_stride + f * cell->job->component_stride];
}

/* A vector holds missing cells too. They borrow a present cell's values, so that the callback may divide by
 * them or index a table with them. */
TUFA_INLINE tufa_value tufa_read_(const tufa_cell *cell, const void *const *planes, int dx, int dy, int dz, int f)
{
    const tufa_lane_ lane = tufa_lane_at_(cell, planes, dx, dy, dz, f);
    if (cell->state.edges == TUFA_EDGES_NONE_ || dx != 0 || dy != 0 || dz != 0)
        return tufa_value_of_(lane);
    const tufa_lane_ *plane = (const tufa_lane_ *)planes[TUFA_MAX_RADIUS];
    const tufa_lane_ borrowed = plane[cell->stand_in + f * cell->job->component_stride];
    return tufa_value_of_(tufa_choose_lane_(tufa_missing_at_(cell, 0, 0, 0), borrowed, lane));
}

/* Steps one cell. A missing one passes through unchanged. */
TUFA_INLINE void tufa_update_(tufa_cell *cell, const tufa_job_ *job, tufa_span_ span, ptrdiff_t column, bool report,
                              tufa_callback_ callback, const void *params)
{
    tufa_state_ *state = &cell->state;
    const int components = state->components;
    cell->job = job;
    cell->at = span.row * job->row_stride + column;
    cell->stand_in = span.row * job->row_stride + span.stand_in;
    state->position[0] = job->xs[column];
    state->position[1] = job->ys[span.row];
    state->position[2] = job->z;
    state->step = job->step;
    TUFA_UNROLL_
    for (int f = 0; f < components; f++)
        state->next[f] = tufa_lane_at_(cell, job->values, 0, 0, 0, f);

    callback(cell, params);

    const bool missing = tufa_missing_at_(cell, 0, 0, 0);
    TUFA_UNROLL_
    for (int f = 0; f < components; f++)
        ((tufa_lane_ *)job->next)[cell->at + f * job->component_stride] =
            tufa_choose_lane_(missing, tufa_lane_at_(cell, job->values, 0, 0, 0, f), state->next[f]);
    TUFA_UNROLL_
    for (int i = 0; i < TUFA_MAX_REDUCTIONS; i++)
        if (report && i < state->reduction_count)
            job->terms[cell->at + i * job->component_stride] = state->terms[i];
}

TUFA_INLINE bool tufa_run_spans_(const tufa_job_ *job, const tufa_stencil_spec *spec, tufa_edges_ edges,
                                 const tufa_rule_ *rules, bool report, tufa_callback_ callback, const void *params)
{
    unsigned faults = 0;
    for (int s = 0; s < job->span_count; s++) {
        const tufa_span_ span = job->spans[s];
        const ptrdiff_t first = (ptrdiff_t)span.first_group * TUFA_GROUP_CELLS_;
        const ptrdiff_t count = (ptrdiff_t)(edges == TUFA_EDGES_NONE_ ? span.groups : 1) * TUFA_GROUP_CELLS_;
        TUFA_VECTORIZE_
        for (ptrdiff_t i = 0; i < count; i++) {
            tufa_cell cell;
            tufa_begin_(&cell.state, spec, job->dims, edges);
            cell.state.rules = rules;
            tufa_update_(&cell, job, span, first + i, report, callback, params);
            faults |= cell.state.fault.kind;
        }
    }
    return !faults;
}

TUFA_INLINE bool tufa_run_edges_(const tufa_job_ *job, const tufa_stencil_spec *spec, bool report,
                                 tufa_callback_ callback, const void *params)
{
    const tufa_rule_ *rules = (const tufa_rule_ *)job->rules;
    if (job->edges == TUFA_EDGES_NONE_)
        return tufa_run_spans_(job, spec, TUFA_EDGES_NONE_, NULL, report, callback, params);
    if (job->edges == TUFA_EDGES_ANY_)
        return tufa_run_spans_(job, spec, TUFA_EDGES_ANY_, rules, report, callback, params);

    tufa_rule_ plain[TUFA_MAX_COMPONENTS];
    const int components = spec->components ? spec->components : 1;
    TUFA_UNROLL_
    for (int f = 0; f < components; f++)
        plain[f] = rules[f];
    return tufa_run_spans_(job, spec, TUFA_EDGES_PLAIN_, plain, report, callback, params);
}

/* The fast form. The declaration is a constant here, and the job a copy that no output can alias. */
TUFA_INLINE bool TUFA_TYPED(tufa_run_job)(const tufa_job_ *shared, const tufa_stencil_spec *spec,
                                          tufa_callback_ callback, const void *params)
{
    const tufa_job_ job = *shared;
    if (spec->reductions[0] != TUFA_NO_REDUCTION && job.terms)
        return tufa_run_edges_(&job, spec, true, callback, params);
    return tufa_run_edges_(&job, spec, false, callback, params);
}

/* The checking form, which stops at the first fault and describes it. */
TUFA_INLINE bool TUFA_TYPED(tufa_check_job)(const tufa_job_ *job, tufa_callback_ callback, const void *params)
{
    for (int s = 0; s < job->span_count; s++) {
        const tufa_span_ span = job->spans[s];
        const int end = (span.first_group + span.groups) * TUFA_GROUP_CELLS_;
        for (int column = span.first_group * TUFA_GROUP_CELLS_; column < end && column < job->column_end; column++) {
            tufa_cell cell = {.job = job, .at = span.row * job->row_stride + column};
            tufa_state_ *state = &cell.state;
            tufa_begin_(state, &job->stencil->spec, job->dims, TUFA_EDGES_ANY_);
            state->rules = (const tufa_rule_ *)job->rules;
            if (tufa_missing_at_(&cell, 0, 0, 0))
                continue;
            tufa_update_(&cell, job, span, column, job->terms, callback, params);

            for (int f = 0; !state->fault.kind && f < state->components; f++)
                if (!(state->written >> f & 1))
                    state->fault = (tufa_fault_){.kind = TUFA_FAULT_UNWRITTEN_, .index = f};
            if (state->fault.kind) {
                __builtin_memcpy(state->fault.cell, state->position, sizeof state->position);
                *job->fault = state->fault;
                return false;
            }
        }
    }
    return true;
}
