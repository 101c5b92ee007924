/* What permeability reads from a creeping TRT flow that a uniform force drives along an axis. */
#ifndef TF_GAUGE_H
#define TF_GAUGE_H

#include <tufa/flow.h>

/* Takes two steps, and estimates the steady sum of the velocity along the axis. The error is of second order
 * in the flow's distance from steady. `velocity` is left holding the last step's. */
tufa_status tf_gauge_momentum(tufa_flow *flow, int axis, tufa_field *velocity, double *momentum);

/* Writes the pressure that would drive the same flow without the force, falling from 1 to 0, in float. */
tufa_status tf_gauge_pressure(tufa_flow *flow, int axis, tufa_field *pressure);

#endif
