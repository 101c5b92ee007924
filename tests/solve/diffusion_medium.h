/* A medium is a diffusion problem in plain arrays. A bed is its copy in a context, with a solver. */
#ifndef TESTS_SOLVE_DIFFUSION_MEDIUM_H
#define TESTS_SOLVE_DIFFUSION_MEDIUM_H

#include "scene.h"

typedef struct {
    scene scene;
    tufa_type type;
    tufa_diffusion_options options; /* but for its fields and its list of boundaries */
    tufa_boundary boundaries[12];
    double *u, *f;          /* zero at first */
    double *labels, *k, *c; /* by cell, or NULL */
} medium;

typedef struct {
    const medium *medium;
    tufa_context *context;
    tufa_grid *grid;
    tufa_field *u, *f;
    tufa_diffusion_options options;
    tufa_diffusion *solver;
} bed;

medium medium_make(const scene_spec *spec, tufa_type type);
void medium_free(medium *medium);

/* A seeded rock with labels, varying k and c, sources, a held face and a held region. */
medium medium_rock(const scene_spec *spec, tufa_type type);

/* Zeros for every cell, for free(). */
double *medium_array(const medium *medium, int components);

void medium_bound(medium *medium, tufa_place place, tufa_condition condition, double value);
void medium_bound_region(medium *medium, int label, tufa_condition condition, double value);

double medium_spacing(const medium *medium, int axis);

/* The largest magnitude in the active cells of one component. */
double medium_largest(const medium *medium, const double *values);

/* The first leaves the solver for the test to create. */
bed bed_lay(tufa_context *context, const medium *medium);
bed bed_make(tufa_context *context, const medium *medium);
void bed_free(bed *bed);

/* Ends the test unless it converges, and returns the iterations. */
int bed_solve(const bed *bed);
int bed_step(const bed *bed, double dt, tufa_time_scheme scheme);

/* u, and its flux, for free(). */
double *bed_values(const bed *bed);
double *bed_flux(const bed *bed);

#endif
