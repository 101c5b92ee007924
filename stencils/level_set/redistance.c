/* Redistancing: dphi/dtau = sign(phi) (1 - |grad phi|), upwind from the surface by WENO5.
 *
 * The cells beside the surface do not follow that, since it would move the surface. As in Russo and Smereka's
 * method they take phi / |grad phi|, which has the same zeros. No cell changes sign. */
#include <tufa/kernel.h>

#include "stencils.h"

#include "differences.h"

TUFA_STENCIL(tf_level_redistance, level_redistance_params, .radius = 3)
{
    /* A cell that is not beside the surface is at least this far off. The other bound tames steep starts. */
    const tufa_real nearest = (tufa_real)0.5, farthest = 12;
    const tufa_real phi = tufa_get(cell, 0), sign = phi < 0 ? -1 : 1;
    const bool first = tufa_step(cell) == params->first_pass;
    tufa_real square = (tufa_real)1e-36;
    int beside = 0;
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const tufa_real low = phi_at(cell, axis, -1), high = phi_at(cell, axis, 1);
        const tufa_real slope = sign * weno_slope(cell, axis, sign * high < sign * low);
        beside |= ((low < 0) != (phi < 0)) | ((high < 0) != (phi < 0));
        square += squared(tufa_min(slope, first ? slope : 0));
    }
    const tufa_real gradient = tufa_sqrt(square), distance = sign * phi;
    const tufa_real held = first ? tufa_min(distance * tufa_reciprocal(gradient), 1) : distance;
    const tufa_real relaxed = first ? distance : tufa_fma(params->dt, 1 - gradient, distance);
    tufa_set(cell, 0, sign * (beside ? held : tufa_min(tufa_max(relaxed, nearest), farthest)));
}
