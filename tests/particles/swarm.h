/* Particle sets with random values, and their values on the host. */
#ifndef TESTS_SWARM_H
#define TESTS_SWARM_H

#include "support.h"

/* A set whose positions lie in [-1, 1). */
tufa_particles *swarm_create(tufa_context *context, int dims, tufa_type type, int64_t count,
                             uint64_t *random);

/* Gives an attribute values in [lo, hi). */
void swarm_scatter(tufa_particles *particles, tufa_attribute attribute, double lo, double hi,
                   uint64_t *random);

/* An attribute's values by place, for free(). */
double *swarm_read(const tufa_particles *particles, tufa_attribute attribute);

/* Sets one particle's components. */
void swarm_set(tufa_particles *particles, tufa_attribute attribute, int64_t place, const double *values);

#endif
