/* What a back end provides to run stencils. src/sweep checks the input, owns the arrays and drives these. */
#ifndef TF_ENGINE_H
#define TF_ENGINE_H

#include <tufa/kernel/job.h>
#include <tufa/sweep.h>

#include "grid/grid.h"
#include "grid/pass.h"

/* All that stays the same from one pass to the next. */
typedef struct {
    const tufa_grid *grid;
    tufa_stencil stencil; /* with the defaults of its declaration filled in */
    int dims, reductions;
    tufa_type type, coefficient_types[TUFA_MAX_COMPONENTS];
    bool wide; /* whether values take lanes of 64 bits */
    bool has_special_faces, has_regions, plain_is_zero_flux;
    bool check_finite;
    tufa_method method;
} tf_problem;

/* What a pass works on besides its tf_pass. */
typedef struct {
    /* Each component's input, then each one's output, then the coefficients. */
    void *arrays[3 * TUFA_MAX_COMPONENTS];
    const void *params;
    tufa_fault_ *fault; /* described by an engine that can, for TF_BROKE_DECLARATION */
} tf_operands;

typedef struct tf_plan tf_plan;

typedef struct tf_engine {
    /* The problem outlives the plan. *plan may be set, and must then be destroyed, even on failure. */
    tufa_status (*create)(const tf_problem *problem, tf_plan **plan);
    void (*destroy)(tf_plan *plan);
    /* Plans anew for a grid that was edited. After a failure it may be called again. */
    tufa_status (*replan)(tf_plan *plan);
    /* Prepares for passes of at most *steps steps, and says how many they will take and by which method. */
    tufa_status (*prepare)(tf_plan *plan, int *steps, tufa_method *method);
    tufa_status (*run)(tf_plan *plan, const tf_pass *pass, const tf_operands *operands);
    /* Compiles every sweep that serves a problem, which has no grid. NULL where nothing is compiled. */
    tufa_status (*compile)(tufa_context *context, const tf_problem *problem, int compute_capability);
} tf_engine;

/* How far a step reads along an axis. */
TUFA_INLINE int tf_reach(const tf_problem *problem, int axis)
{
    return axis < problem->dims ? problem->stencil.spec.radius : 0;
}

TUFA_INLINE size_t tf_lane_size(const tf_problem *problem)
{
    return problem->wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* The type of the values that the callback sees. */
TUFA_INLINE tufa_type tf_value_type(const tf_problem *problem)
{
    return problem->stencil.code->integer ? TUFA_I32 : problem->wide ? TUFA_F64 : TUFA_F32;
}

#endif
