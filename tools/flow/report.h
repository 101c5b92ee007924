/* What `tufa run flow` says of a flow. */
#ifndef TOOLS_FLOW_REPORT_H
#define TOOLS_FLOW_REPORT_H

#include "steps.h"

/* Says what is about to run, on standard error. */
void announce_flow(const flow_job *job);

/* Measures the flow, and adds the results to a run's report. */
void report_flow(json_t *report, const flow_job *job, tufa_flow *flow, const flow_outcome *outcome);

/* The same report for people, on standard output. */
void print_flow_report(const json_t *report);

#endif
