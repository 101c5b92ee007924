/* The Allen-Cahn phase field, du/dt = kappa laplacian(u) + u - u^3, by forward Euler steps. */
#include <tufa/kernel.h>
#include <tufa/stencils/allen_cahn.h>

#include "laplacian.h"

#if TUFA_HOST
static const char *validate(const void *params, int dims)
{
    const tufa_allen_cahn_params *p = params;
    if (!(p->kappa >= 0 && p->dt >= 0))
        return "kappa and dt must not be negative";
    return p->dt <= 1 / (2 + 2 * dims * p->kappa) && isfinite(p->kappa)
               ? nullptr
               : "the step may be unstable unless dt is at most 1 / (2 + 6 kappa) (4 kappa in 2D, 2 kappa in "
                 "1D)";
}
#endif

TUFA_STENCIL(tufa_allen_cahn, tufa_allen_cahn_params, .shape = TUFA_STAR, .radius = 1, .validate = validate)
{
    const tufa_real u = tufa_get(cell, 0);
    const tufa_real rate = tufa_fma(params->kappa, laplacian(cell, 0), tufa_fma(-u * u, u, u));
    tufa_set(cell, 0, tufa_fma(params->dt, rate, u));
}
