#include "pairs/fluid.h"

#include <math.h>
#include <stdlib.h>

fluid fluid_create(tufa_context *context, int dims, tufa_type type, int count, const double *positions,
                   tufa_verlet_options options)
{
    fluid f = {.context = context, .options = options, .dims = dims};
    ASSERT_OK(context, tufa_particles_create(context, dims, type, count, &f.particles));
    ASSERT_OK(context, tufa_particles_write(f.particles, TUFA_POSITION, positions, nullptr));
    ASSERT_OK(context, tufa_verlet_list_create(f.particles, &options, &f.list));
    fluid_refresh(&f);
    return f;
}

void fluid_destroy(fluid *f)
{
    tufa_verlet_list_destroy(f->list);
    tufa_particles_destroy(f->particles);
    free(f->positions);
}

fluid fluid_on_lattice(tufa_context *context, int dims, tufa_type type, int edge, double jitter,
                       double cutoff)
{
    const int count = (int)lround(pow(edge, dims));
    double *positions = test_allocate(count * dims, sizeof *positions);
    uint64_t seed = 1;
    for (int i = 0; i < count; i++)
        for (int axis = 0, rest = i; axis < dims; axis++, rest /= edge)
            positions[i * dims + axis] = rest % edge + jitter * (2 * random_fraction(&seed) - 1);
    const tufa_verlet_options options = {cutoff, .domain = tufa_periodic_box(edge, edge, edge)};
    const fluid f = fluid_create(context, dims, type, count, positions, options);
    free(positions);
    return f;
}

void fluid_refresh(fluid *f)
{
    free(f->positions);
    f->count = (int)tufa_particles_count(f->particles);
    f->positions = fluid_read(f, TUFA_POSITION);
}

static int value_count(const fluid *f, tufa_attribute attribute)
{
    return f->count * tufa_particles_describe(f->particles, attribute).components;
}

double *fluid_read(const fluid *f, tufa_attribute attribute)
{
    double *values = test_allocate(value_count(f, attribute) + 1, sizeof *values);
    ASSERT_OK(f->context, tufa_particles_read(f->particles, attribute, values, nullptr));
    return values;
}

double *fluid_scatter(const fluid *f, tufa_attribute attribute, uint64_t seed)
{
    const int count = value_count(f, attribute);
    double *values = test_allocate(count + 1, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = (double)(1 + random_bits(&seed) % 4);
    ASSERT_OK(f->context, tufa_particles_write(f->particles, attribute, values, nullptr));
    return values;
}

/* Edge a has no part along the axes after a, so the last axis fixes its own image, and so on down. */
bool fluid_near(const fluid *f, int i, int j, double separation[3], double *distance2)
{
    const tufa_domain *domain = &f->options.domain;
    for (int axis = 0; axis < 3; axis++)
        separation[axis] =
            axis < f->dims ? f->positions[i * f->dims + axis] - f->positions[j * f->dims + axis] : 0;
    *distance2 = 0;
    for (int a = 2; a >= 0; a--) {
        const double periods =
            a < f->dims && domain->periodic[a] ? round(separation[a] / domain->edges[a][a]) : 0;
        for (int axis = 0; axis <= a; axis++)
            separation[axis] -= periods * domain->edges[a][axis];
        *distance2 += separation[a] * separation[a];
    }
    return *distance2 < f->options.cutoff * f->options.cutoff;
}

void fluid_expect(const fluid *f, tufa_attribute attribute, const double *expected, double tolerance)
{
    const int count = value_count(f, attribute);
    double *actual = fluid_read(f, attribute), largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fabs(expected[i]));
    for (int i = 0; i < count; i++)
        if (!(fabs(actual[i] - expected[i]) <= tolerance * largest))
            cr_assert_fail("%s %d of %d in %dD %s is %.17g, not %.17g",
                           tufa_particles_describe(f->particles, attribute).name, i, count, f->dims,
                           tufa_type_name(tufa_particles_type(f->particles)), actual[i], expected[i]);
    free(actual);
}
