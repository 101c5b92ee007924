/* The Gray-Scott reaction, by explicit steps, with L the sum over face neighbours of (neighbour - centre):
 *
 *   u += dt * (du * L(u) - u v^2 + feed * (1 - u))
 *   v += dt * (dv * L(v) + u v^2 - (feed + kill) * v)
 *
 * Two components, u and v, float or double, in 1D, 2D or 3D. */
#ifndef TUFA_STENCILS_GRAY_SCOTT_H
#define TUFA_STENCILS_GRAY_SCOTT_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)
TUFA_BEGIN_DECLS

typedef struct {
    double du, dv; /* diffusivity / spacing^2; dt times each is at most 1 / (2 dims) */
    double feed, kill;
    double dt;
} tufa_gray_scott_params;

extern const tufa_stencil tufa_gray_scott;

TUFA_END_DECLS

#endif
