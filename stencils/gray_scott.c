/* The Gray-Scott reaction U + 2V -> 3V with diffusion, by forward Euler steps:
 *
 *   du/dt = du laplacian(u) - u v^2 + feed (1 - u)
 *   dv/dt = dv laplacian(v) + u v^2 - (feed + kill) v */
#include <tufa/kernel.h>
#include <tufa/stencils/gray_scott.h>

#include "laplacian.h"

#if TUFA_HOST
static const char *validate(const void *params, int dims)
{
    const tufa_gray_scott_params *p = params;
    if (!(p->du >= 0 && p->dv >= 0 && p->feed >= 0 && p->kill >= 0 && p->dt >= 0 &&
          isfinite(p->feed + p->kill)))
        return "du, dv, feed, kill and dt must be finite and not negative";
    if (!(p->dt * p->du <= 0.5 / dims && p->dt * p->dv <= 0.5 / dims))
        return "the step is unstable unless dt * du and dt * dv are at most 1/6 (1/4 in 2D, 1/2 in 1D)";
    return nullptr;
}
#endif

TUFA_STENCIL(tufa_gray_scott, tufa_gray_scott_params, .shape = TUFA_STAR, .radius = 1, .components = 2,
             .validate = validate)
{
    const tufa_real u = tufa_get(cell, 0), v = tufa_get(cell, 1);
    const tufa_real feed = (tufa_real)params->feed, decay = (tufa_real)(params->feed + params->kill);
    const tufa_real uv = u * v;
    const tufa_real u_reacts = tufa_fma(-uv, v, tufa_fma(-feed, u, feed));
    const tufa_real v_reacts = v * (uv - decay);
    tufa_set(cell, 0, tufa_fma(params->dt, tufa_fma(params->du, laplacian(cell, 0), u_reacts), u));
    tufa_set(cell, 1, tufa_fma(params->dt, tufa_fma(params->dv, laplacian(cell, 1), v_reacts), v));
}
