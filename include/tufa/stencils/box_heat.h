/* Diffusion by explicit steps, u += alpha * L(u), with L the Laplacian of 27 points (9 in 2D) whose leading
 * error is the same in all directions. It conserves u beside missing cells, and nothing passes between cells
 * that share only an edge or a corner. One component, float or double, in 1D, 2D or 3D. */
#ifndef TUFA_STENCILS_BOX_HEAT_H
#define TUFA_STENCILS_BOX_HEAT_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)
TUFA_BEGIN_DECLS

typedef struct {
    double alpha; /* diffusivity * time step / spacing^2, from 0 to 1 / (2 dims); 1/6 gives fourth order */
} tufa_box_heat_params;

extern const tufa_stencil tufa_box_heat;

TUFA_END_DECLS

#endif
