/* What permeability reads from a creeping TRT flow that a uniform force drives along an axis. */
#ifndef TF_GAUGE_H
#define TF_GAUGE_H

#include <tufa/flow.h>

enum {
    TF_GAUGE_STEPS = 2, /* over which the lattice's modes of period two look steady */
};

/* Takes those steps, and estimates the steady sum of the velocity along the axis. The error is of second
 * order in the flow's distance from steady. `velocity` is left holding the last step's. */
tufa_status tf_gauge_momentum(tufa_flow *flow, int axis, tufa_field *velocity, double *momentum);

/* Turns the flow's pressure, in float, into the one that would drive it without the force, from 1 to 0. */
tufa_status tf_gauge_incline(double force, int axis, tufa_field *pressure);

#endif
