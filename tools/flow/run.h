/* The door from `tufa run` to the model that is no single stencil. */
#ifndef TOOLS_FLOW_RUN_H
#define TOOLS_FLOW_RUN_H

#include "../job.h"
#include "../run_report.h"
#include "parameters.h"
#include "quantities.h"

void run_flow(const run_options *options);

/* Table rows, given a pointer to flow_choices. */
// clang-format off
#define FLOW_OPTIONS(flow) \
    {"case", "NAME", "flow: cavity, cylinder, or volume (the default with --geometry)", \
     parse_case, &(flow)->kind}, \
    {"quantity", "NAME", "flow: save and draw velocity, speed, density, pressure or vorticity", \
     parse_quantity, &(flow)->quantity}, \
    {"view", "x|y|z|all", "flow: the axis that the picture looks along, since --axis is the flow's", \
     parse_axis, &(flow)->view}, \
    {"tolerance", "E", "flow: without --steps, stop this near to steady (default: 0.001)", \
     parse_tolerance, &(flow)->tolerance}
// clang-format on

#endif
