/* What a back end provides to run pointwise callbacks. src/lattice checks the input and drives these. */
#ifndef TF_VISITOR_H
#define TF_VISITOR_H

#include <tufa/kernel/job.h>
#include <tufa/pointwise.h>

#include "grid/grid.h"
#include "grid/visit.h"

/* All that stays the same from one pass to the next. */
typedef struct {
    const tufa_grid *grid; /* NULL when only compiling */
    const tufa_pointwise *callback;
    const tufa_velocity_set *velocities;
    tf_visit visit;
    tufa_type type, coefficient_types[TUFA_MAX_COMPONENTS];
    bool wide;    /* whether the callback sees doubles */
    bool dithers; /* in rounding to halves */
    bool has_idle_cells;
    const uint8_t *surroundings; /* as in tf_visit_pass */
} tf_visit_problem;

typedef struct {
    /* Each component's input, then each one's output, then the coefficients. Only TF_VISIT_SLOTS has outputs
     * of its own, which are its inputs in any order. Coefficients go by slot, or by place in the list. */
    void *arrays[3 * TUFA_MAX_COMPONENTS];
    const void *params;
} tf_visit_operands;

typedef struct tf_visit_plan tf_visit_plan;

typedef struct tf_visitor {
    /* The problem outlives the plan. *plan may be set, and must then be destroyed, even on failure. */
    tufa_status (*create)(const tf_visit_problem *problem, tf_visit_plan **plan);
    void (*destroy)(tf_visit_plan *plan);
    tufa_status (*run)(tf_visit_plan *plan, const tf_visit_pass *pass, const tf_visit_operands *operands);
    /* NULL where nothing is compiled. */
    tufa_status (*compile)(tufa_context *context, const tf_visit_problem *problem, int compute_capability);
} tf_visitor;

/* The type of the values that the callback sees. */
TUFA_INLINE tufa_type tf_visit_real_type(const tf_visit_problem *problem)
{
    return problem->wide ? TUFA_F64 : TUFA_F32;
}

#endif
