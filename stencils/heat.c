/* Diffusion, du/dt = D laplacian(u), by forward Euler steps with alpha = D dt / dx^2. */
#include <tufa/kernel.h>
#include <tufa/stencils/heat.h>

#include "laplacian.h"

#if TUFA_HOST
static const char *validate(const void *params, int dims)
{
    return refuse_alpha(((const tufa_heat_params *)params)->alpha, dims);
}
#endif

TUFA_STENCIL(tufa_heat, tufa_heat_params, .shape = TUFA_STAR, .radius = 1, .validate = validate)
{
    tufa_set(cell, 0, tufa_fma(params->alpha, laplacian(cell, 0), tufa_get(cell, 0)));
}
