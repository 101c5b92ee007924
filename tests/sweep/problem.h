/* A problem is all that goes into a sweep, as plain dense arrays. */
#ifndef TESTS_SWEEP_PROBLEM_H
#define TESTS_SWEEP_PROBLEM_H

#include "scene.h"
#include "stencils/mix.h"

enum {
    PROBLEM_MAX_BOUNDARIES = 12,
    /* Region labels. Cells with the last have no condition, and so are ordinary. */
    SPECKS = 3,
    SLAB = 255,
    BYSTANDERS = 7,
};

typedef struct {
    const tufa_stencil *stencil;
    tufa_type type;
    int steps;
    int64_t first_step;
    int split;                      /* the components that go into a second field */
    tufa_type coefficient_types[2]; /* one field each */
    /* These end at the first that is all zero. Those that miss the scene's cells are left out. */
    tufa_boundary boundaries[PROBLEM_MAX_BOUNDARIES];
} problem_spec;

typedef struct {
    problem_spec spec;
    scene scene;
    int components, boundary_count;
    bool has_regions;
    double *initial, *coefficients[2], *labels;
} problem;

typedef struct {
    double *values;
    double reductions[TUFA_MAX_REDUCTIONS];
} outcome;

/* Fills the arrays with seeded random values. */
problem problem_make(const problem_spec *spec, const scene_spec *scene_spec);
void problem_free(problem *problem);

#endif
