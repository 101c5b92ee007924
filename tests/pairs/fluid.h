/* Particles with a Verlet list, and the plain geometry that pair tests compare with. */
#ifndef TESTS_PAIRS_FLUID_H
#define TESTS_PAIRS_FLUID_H

#include "support.h"

typedef struct {
    tufa_context *context;
    tufa_particles *particles;
    tufa_verlet_list *list;
    tufa_verlet_options options;
    int dims, count;
    double *positions; /* by place, as the set has rounded them */
} fluid;

/* `positions` has `dims` values a particle. */
fluid fluid_create(tufa_context *context, int dims, tufa_type type, int count, const double *positions,
                   tufa_verlet_options options);
void fluid_destroy(fluid *f);

/* A periodic cube of edge^dims sites a unit apart, from which each particle strays by up to `jitter`. */
fluid fluid_on_lattice(tufa_context *context, int dims, tufa_type type, int edge, double jitter,
                       double cutoff);

/* Takes over the set's count and positions, after a test has changed them. */
void fluid_refresh(fluid *f);

/* An attribute's values by place, for free(). */
double *fluid_read(const fluid *f, tufa_attribute attribute);

/* Gives an attribute seeded whole numbers from 1 to 4, and returns them for free(). */
double *fluid_scatter(const fluid *f, tufa_attribute attribute, uint64_t seed);

/* Finds position i minus the nearest image of j, and returns whether that is within the cutoff. */
bool fluid_near(const fluid *f, int i, int j, double separation[3], double *distance2);

/* Ends the test unless the values agree within this share of the largest expected one. */
void fluid_expect(const fluid *f, tufa_attribute attribute, const double *expected, double tolerance);

#endif
