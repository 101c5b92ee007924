/* The plain dense loop that sweeps are held to. It works in double, and knows nothing of blocks. */
#ifndef TESTS_SWEEP_REFERENCE_H
#define TESTS_SWEEP_REFERENCE_H

#include "sweep/problem.h"

typedef struct {
    const problem *problem;
    const double *now;
    outcome *next;
    int64_t index, step;
    tufa_point position;
} reference_cell;

typedef void (*reference_rule)(reference_cell *cell, const void *params);

/* The kind of missing cell that this one would be, regions aside. */
tufa_place reference_place(const scene *scene, tufa_point cell);

/* These mirror the callbacks' vocabulary. */
double reference_get(const reference_cell *cell, int f);
double reference_neighbor(const reference_cell *cell, int dx, int dy, int dz, int f);
void reference_set(reference_cell *cell, int f, double value);

/* The rule of the mix stencils. */
void reference_mix(reference_cell *cell, const void *params);

/* Takes the problem's steps. The caller frees the values. */
outcome reference_run(const problem *problem, reference_rule rule, const void *params);

#endif
