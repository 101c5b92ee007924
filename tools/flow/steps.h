/* Starts a job's flow, and steps it: through the inlet's ramp, and on until it is steady. */
#ifndef TOOLS_FLOW_STEPS_H
#define TOOLS_FLOW_STEPS_H

#include "job.h"

typedef struct {
    double seconds;
    double distance; /* an estimate of the velocity's relative distance from a steady one; NaN if it is
                        unknown */
    bool steady;
} flow_outcome;

/* Creates the flow, at rest or with the velocity of --init. */
tufa_flow *start_flow(const flow_problem *problem, tufa_grid *grid);

/* Fails if it diverges. */
flow_outcome step_flow(const flow_job *job, tufa_flow *flow);

#endif
