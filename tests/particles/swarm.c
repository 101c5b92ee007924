#include "particles/swarm.h"

tufa_particles *swarm_create(tufa_context *context, int dims, tufa_type type, int64_t count, uint64_t *random)
{
    tufa_particles *particles = nullptr;
    ASSERT_OK(context, tufa_particles_create(context, dims, type, count, &particles));
    swarm_scatter(particles, TUFA_POSITION, -1, 1, random);
    return particles;
}

static int64_t count_values(const tufa_particles *particles, tufa_attribute attribute)
{
    return tufa_particles_count(particles) * tufa_particles_describe(particles, attribute).components;
}

void swarm_scatter(tufa_particles *particles, tufa_attribute attribute, double lo, double hi,
                   uint64_t *random)
{
    const int64_t count = count_values(particles, attribute);
    double *values = test_allocate(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = lo + (hi - lo) * random_fraction(random);
    ASSERT_OK(tufa_particles_context(particles), tufa_particles_write(particles, attribute, values, nullptr));
    free(values);
}

double *swarm_read(const tufa_particles *particles, tufa_attribute attribute)
{
    double *values = test_allocate(count_values(particles, attribute), sizeof *values);
    ASSERT_OK(tufa_particles_context(particles), tufa_particles_read(particles, attribute, values, nullptr));
    return values;
}

void swarm_set(tufa_particles *particles, tufa_attribute attribute, int64_t place, const double *values)
{
    const tufa_particle_format one = {TUFA_F64, .first = place, .count = 1};
    ASSERT_OK(tufa_particles_context(particles), tufa_particles_write(particles, attribute, values, &one));
}
