/* The Allen-Cahn equation, by explicit steps, with L the sum over face neighbours of (neighbour - centre):
 *
 *   u += dt * (kappa * L(u) + u - u^3)
 *
 * The phases u = -1 and u = 1 meet in fronts tanh(x / sqrt(2 kappa)), x in cells, which move at kappa times
 * their curvature. One component, float or double, in 1D, 2D or 3D. */
#ifndef TUFA_STENCILS_ALLEN_CAHN_H
#define TUFA_STENCILS_ALLEN_CAHN_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)
TUFA_BEGIN_DECLS

typedef struct {
    double kappa; /* below about 1, fronts are too thin for the grid and stick to it */
    double dt;    /* at most 1 / (2 + 2 dims kappa), which keeps u between -1 and 1 */
} tufa_allen_cahn_params;

extern const tufa_stencil tufa_allen_cahn;

TUFA_END_DECLS

#endif
