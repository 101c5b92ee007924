/* A cheap model of creeping flow in pores, which multigrid solves in a few iterations:
 *
 *   u = conductance * (force - grad p) / viscosity,   div u = source,   p = 0 on the two ends,
 *
 * where -lap(conductance) = 1, with 0 on the walls. It is exact for developed flow in any straight duct. */
#ifndef TF_DARCY_H
#define TF_DARCY_H

#include <tufa/diffusion.h>

#include "grid/grid.h"

TUFA_BEGIN_DECLS

typedef struct {
    int axis;
    tufa_field *conductance;
    tufa_diffusion *solver;
    tufa_field *correction;  /* the last one, of the pressure */
    double correction_power; /* its product with its own sources */
} tf_darcy;

/* Float fields: a pressure and a velocity, or their rates of change. */
typedef struct {
    tufa_field *pressure, *velocity;
} tf_motion;

/* tf_darcy_free gives the memory back, also after a failure. */
tufa_status tf_darcy_init(tufa_grid *grid, int axis, tf_darcy *darcy);
void tf_darcy_free(tf_darcy *darcy);

/* The flow that a force of 1 along the axis drives at a viscosity of 1. `scratch` is like a pressure. */
tufa_status tf_darcy_guess(const tf_darcy *darcy, tufa_field *scratch, tf_motion guess);

/* From the rates at which a flow changes in a step, which it overwrites, finds what would stop the pressure
 * from changing. `power` is what that correction and the acceleration, as a force, would dissipate.
 * `remainder` is the share of the last correction that is still called for. */
tufa_status tf_darcy_correct(tf_darcy *darcy, double viscosity, tf_motion rates, tf_motion correction,
                             double *power, double *remainder);

TUFA_END_DECLS

#endif
