/* Diffusion by explicit steps: u += alpha * (sum over face neighbours of (neighbour - u)).
 * One component, float or double, in 1D, 2D or 3D. */
#ifndef TUFA_STENCILS_HEAT_H
#define TUFA_STENCILS_HEAT_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)
TUFA_BEGIN_DECLS

typedef struct {
    double alpha; /* diffusivity * time step / spacing^2, from 0 to 1 / (2 dims) */
} tufa_heat_params;

extern const tufa_stencil tufa_heat;

TUFA_END_DECLS

#endif
