/* A rig is a problem set up in the library, ready to be swept by one method after another. */
#ifndef TESTS_SWEEP_RIG_H
#define TESTS_SWEEP_RIG_H

#include "sweep/problem.h"

typedef struct {
    const problem *problem;
    tufa_context *context;
    tufa_grid *grid;
    tufa_sweep_options options;
    tufa_sweep *sweep;
} rig;

rig rig_make(tufa_context *context, const problem *problem);
void rig_free(rig *rig);

/* Starts again from the initial values, with a new sweep. */
void rig_start(rig *rig, tufa_method method);

/* Starts with the next method that serves the problem, or returns false after the last. The methods that it
 * passes over must refuse the problem. Begin with *cursor at 0. */
bool rig_start_next(rig *rig, int *cursor);

/* The fields and reductions as they stand. The caller frees the values. */
outcome rig_outcome(const rig *rig);

/* Ends the test unless the fields and reductions are within the tolerance. 0 asks for the same bits. */
void rig_assert_outcome(const rig *rig, const outcome *expected, double tolerance);

#endif
