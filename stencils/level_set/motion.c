/* dphi/dt = -u . grad phi - a |grad phi| + b kappa |grad phi|
 *
 * The first two terms are upwind, by WENO5 and Godunov's rule, and the last is central. A step is the three
 * stages of Shu and Osher's TVD Runge-Kutta method. */
#include <tufa/kernel.h>

#include "stencils.h"

#include "differences.h"

#if TUFA_ONCE
#define stage_of(cell, params) ((int)(tufa_step(cell) - (params)->first_stage))
#define take_stage TUFA_TYPED(take_stage)
#endif

TUFA_INLINE void take_stage(tufa_cell *cell, const level_step_params *params, tufa_real rate)
{
    const int stage = stage_of(cell, params) % LEVEL_STAGES;
    const tufa_real phi = tufa_get(cell, 0), before = tufa_get(cell, 1), start = stage == 0 ? phi : before;
    const tufa_real share = stage == 0 ? 1 : stage == 1 ? (tufa_real)0.25 : (tufa_real)(2.0 / 3);
    tufa_set(cell, 0, tufa_fma(share, tufa_fma(params->dt, rate, phi - start), start));
    tufa_set(cell, 1, start);
}

/* The first term alone. */
TUFA_STENCIL(tf_level_advect, level_step_params, .radius = 3, .components = 2, .coefficients = 3)
{
    const tufa_real pace = (tufa_real)params->paces[stage_of(cell, params)];
    tufa_real rate = 0;
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const tufa_real u = pace * tufa_coefficient(cell, 0, 0, 0, axis);
        rate = tufa_fma(tufa_abs(u), weno_slope(cell, axis, u < 0), rate);
    }
    take_stage(cell, params, rate);
}

/* The last alone. */
TUFA_STENCIL(tf_level_smooth, level_step_params, .shape = TUFA_BOX, .radius = 1, .components = 2)
{
    take_stage(cell, params, (tufa_real)params->curvature * curvature_term(cell));
}

TUFA_STENCIL(tf_level_move, level_step_params, .shape = TUFA_BOX, .radius = 3, .components = 2,
             .coefficients = 3)
{
    const tufa_real pace = (tufa_real)params->paces[stage_of(cell, params)];
    const tufa_real speed = (tufa_real)params->normal_speed, upwind = speed > 0 ? -1 : 1;
    tufa_real rate = (tufa_real)params->curvature * curvature_term(cell), square = 0;
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const tufa_real u = pace * tufa_coefficient(cell, 0, 0, 0, axis);
        const tufa_real low = weno_slope(cell, axis, false), high = weno_slope(cell, axis, true);
        rate = tufa_fma(tufa_abs(u), u < 0 ? high : low, rate);
        square += squared(tufa_max(tufa_max(upwind * low, upwind * high), 0));
    }
    take_stage(cell, params, rate - speed * tufa_sqrt(square));
}
