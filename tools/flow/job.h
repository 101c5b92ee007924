/* All that is worked out on the host from the command line of `tufa run flow`, before a back end is chosen.
 */
#ifndef TOOLS_FLOW_JOB_H
#define TOOLS_FLOW_JOB_H

#include "cases.h"
#include "quantities.h"

typedef struct {
    flow_problem problem;
    flow_case kind;
    bool until_steady;       /* there is no --steps */
    int64_t steps, interval; /* in all, or at most; and the fewest between looks at the flow */
    int64_t likely_steps;
    double tolerance;
    quantity saved, drawn;
    picture_list pictures;
} flow_job;

/* Reads the inputs and fills in the defaults. Fails if anything is amiss, the outputs included. */
void prepare_flow_job(flow_job *job, const run_options *options);

/* Frees the volumes and their context, which a run no longer needs once its flow has started. */
void release_flow_inputs(flow_job *job);

#endif
