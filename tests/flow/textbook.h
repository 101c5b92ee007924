/* The collisions as books write them, for one cell, in double, with whole populations. */
#ifndef TESTS_FLOW_TEXTBOOK_H
#define TESTS_FLOW_TEXTBOOK_H

#include "support.h"

/* The options must have their velocities, viscosity and magic number filled in. */
void textbook_collide(const tufa_flow_options *options, double *populations);

#endif
