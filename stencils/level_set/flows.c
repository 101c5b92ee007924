/* The built-in velocity: a translation, a rotation, and LeVeque's deformation as Enright used it. In units of
 * the cube's edge, with s(x) = sin(2 pi x), that is
 *
 *   u = 2 sin^2(pi x) s(y) s(z),   v = -s(x) sin^2(pi y) s(z),   w = -s(x) s(y) sin^2(pi z)
 *
 * and in 2D the single vortex, u = sin^2(pi x) s(y) and v = -s(x) sin^2(pi y). */
#include <tufa/kernel.h>

#include "stencils.h"

#if TUFA_ONCE
#define sin_pi TUFA_TYPED(sin_pi)
#endif

/* sin(pi x) to within 1e-13, for x from -1/2 to 1/2. Unlike the library's, it vectorises. */
TUFA_INLINE tufa_real sin_pi(tufa_real x)
{
    const tufa_real angle = (tufa_real)3.141592653589793 * x;
    tufa_real series = 1;
    TUFA_UNROLL
    for (int k = 16; k > 0; k -= 2)
        series = tufa_fma(angle * angle * (tufa_real)(-1.0 / (k * (k + 1))), series, 1);
    return angle * series;
}

TUFA_STENCIL(tf_level_flow, level_flow_params, .components = 3)
{
    const tufa_real edge = (tufa_real)params->deformation, scale = edge > 0 ? 1 / edge : 0;
    const bool flat = tufa_dims(cell) < 3;
    tufa_real arm[3], bump[3], wave[3];
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const tufa_real at = (tufa_real)tufa_coordinate(cell, axis), x = (at + (tufa_real)0.5) * scale;
        const tufa_real wrapped = x - TUFA_MATH(rint)(x), sine = sin_pi(wrapped);
        arm[axis] = at - (tufa_real)params->centre[axis];
        bump[axis] = sine * sine;
        wave[axis] = axis == 2 && flat ? 1 : 2 * sine * sin_pi((tufa_real)0.5 - tufa_abs(wrapped));
    }
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        const tufa_real weight = axis > 0 ? -edge : flat ? edge : 2 * edge;
        const tufa_real u =
            (tufa_real)params->translation[axis] + (tufa_real)params->rotation[next] * arm[last] -
            (tufa_real)params->rotation[last] * arm[next] + weight * bump[axis] * wave[next] * wave[last];
        tufa_set(cell, axis, axis < tufa_dims(cell) ? u : 0);
    }
}
