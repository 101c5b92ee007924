/* Diffusion, du/dt = D laplacian(u), by forward Euler steps with alpha = D dt / dx^2. */
#include <tufa/kernel.h>
#include <tufa/stencils/heat.h>

#include "laplacian.h"

#if TUFA_HOST
static const char *validate(const void *params, int dims)
{
    const double alpha = ((const tufa_heat_params *)params)->alpha;
    return alpha >= 0 && alpha <= 0.5 / dims
               ? nullptr
               : "the step is unstable unless alpha lies between 0 and 1/6 (1/4 in 2D, 1/2 in 1D)";
}
#endif

TUFA_STENCIL(tufa_heat, tufa_heat_params, .shape = TUFA_STAR, .radius = 1, .validate = validate)
{
    tufa_set(cell, 0, tufa_fma(params->alpha, laplacian(cell, 0), tufa_get(cell, 0)));
}
