/* Acoustic waves, eighth order in space and second in time. Lengths are in cells.
 *
 * Two components, the pressure u and its value a step earlier, and one coefficient, the speed of sound; float
 * or double, in 1D, 2D or 3D. Missing cells hold u = 0, whatever the sweep's boundary conditions say, and
 * nothing passes through them. */
#ifndef TUFA_STENCILS_WAVE_H
#define TUFA_STENCILS_WAVE_H

#include <tufa/embed.h>
#include <tufa/stencil.h>
#include <tufa/topology.h>

TUFA_EMBED(__FILE__)
TUFA_BEGIN_DECLS

typedef struct {
    double dt;        /* time step / spacing */
    double max_speed; /* the coefficient's largest value; dt times it is at most tufa_wave_courant_limit */

    /* A Ricker wavelet, which peaks 1.5 periods after step 0. An amplitude of 0 means none. */
    double amplitude;
    double frequency; /* in cycles a step, up to 0.5 */
    tufa_point source;

    /* A cell at a distance d outside `interior` loses absorption * d^2 * speed * dt of its rate of change in
     * each step. tufa_wave_set_layer sets both. An absorption of 0 means no layer. */
    tufa_box interior;
    double absorption;
} tufa_wave_params;

extern const tufa_stencil tufa_wave;

/* The largest stable speed * dt: 0.784 in 1D, 0.555 in 2D and 0.453 in 3D. */
double tufa_wave_courant_limit(int dims);

/* Makes a layer of `width` cells around `interior` absorb. Where the interior reaches a face of the grid, as
 * it must along periodic and unused axes, there is no layer. Two wavelengths make a good width. */
void tufa_wave_set_layer(tufa_wave_params *params, tufa_box interior, double width);

TUFA_END_DECLS

#endif
