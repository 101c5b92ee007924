/* A flow's insides. */
#ifndef FLOW_STATE_H
#define FLOW_STATE_H

#include <tufa/flow.h>

#include "../try.h"
#include "params.h"

struct tufa_flow {
    tufa_context *context;
    tufa_grid *grid;
    tufa_flow_options options;
    tufa_flow_boundary boundaries[TUFA_MAX_LATTICE_BOUNDARIES];
    const flow_callbacks *callbacks;
    flow_params params;
    tufa_lattice *lattice;
};

extern const flow_callbacks tf_d2q9_callbacks, tf_d3q19_callbacks, tf_d3q27_callbacks;
extern const tufa_stencil tf_curl_2d, tf_curl_3d;

/* Refuses bad input with a message. A macro, so that static analysis sees the status. */
#define REFUSE(flow, ...) (tufa_context_fail((flow)->context, TUFA_INVALID, __VA_ARGS__), TUFA_INVALID)

TUFA_INLINE bool tf_boundary_moves(const tufa_flow_boundary *boundary)
{
    const double *velocity = boundary->velocity;
    return boundary->profile || velocity[0] != 0 || velocity[1] != 0 || velocity[2] != 0;
}

/* Checks the flow's options, fills in their defaults, and picks its callbacks. */
tufa_status tf_flow_adopt_options(tufa_flow *flow, const tufa_flow_options *options, int dims);

/* Refuses a vector that is not finite, or leaves the plane of a 2D flow. */
tufa_status tf_flow_check_vector(const tufa_flow *flow, const double vector[3], const char *name);

/* The same for a boundary's velocity, which must also be below the speed of sound. */
tufa_status tf_flow_check_velocity(const tufa_flow *flow, const double velocity[3]);

#endif
