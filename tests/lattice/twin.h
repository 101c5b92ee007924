/* A twin is the library's lattice beside the plain one that it must agree with. */
#ifndef TESTS_LATTICE_TWIN_H
#define TESTS_LATTICE_TWIN_H

#include "lattice/plain.h"

typedef struct {
    tufa_context *context;
    plain_lattice plain;
    tufa_grid *grid;
    tufa_lattice_options options;
    tufa_lattice *lattice;
    int64_t link_value_calls;
} twin;

/* Makes all but the lattice, so that a test can still change the options. */
twin *twin_prepare(tufa_context *context, const lattice_spec *spec, const scene_spec *scene);

/* Gives the library's lattice another collision, which keeps as many coefficients as it takes. */
void twin_replace_collision(twin *twin, const tufa_pointwise *collision);

/* Creates the lattice, with the plain one's populations. */
void twin_start(twin *twin);

/* Both of those. */
twin *twin_make(tufa_context *context, const lattice_spec *spec, const scene_spec *scene);
void twin_free(twin *twin);

/* Borrows the lattice's populations. */
tufa_field *twin_populations(const twin *twin);

/* Copies an array that covers the scene into a field. */
void twin_import(const twin *twin, tufa_field *field, const double *values);

/* Steps both. */
void twin_run(twin *twin, int64_t steps);

/* Ends the test unless the step's number, the exchanges and every bit of the populations agree. */
void twin_assert_same(const twin *twin);
void twin_assert_exchanges(const twin *twin);

/* Compares the two after each of a few runs, of odd and even lengths. */
void twin_trial(tufa_context *context, const lattice_spec *spec, const scene_spec *scene);

#endif
