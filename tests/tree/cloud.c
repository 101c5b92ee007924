#include "tree/cloud.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void scatter(double x[3], uint64_t *random)
{
    for (int axis = 0; axis < 3; axis++)
        x[axis] = 2 * random_fraction(random) - 1;
}

/* The factor that moves a point of the cube to a random radius of a Plummer sphere. */
static double plummer_factor(const double x[3], uint64_t *random)
{
    const double enclosed = 0.001 + 0.998 * random_fraction(random);
    return 1 / sqrt(pow(enclosed, -2.0 / 3) - 1) / distance_between(x, (double[3]){0});
}

static void place_particle(cloud_shape shape, int place, double x[3], uint64_t *random)
{
    scatter(x, random);
    const double factor = plummer_factor(x, random);
    for (int axis = 0; axis < 3; axis++)
        switch (shape) {
        case PLUMMER: x[axis] *= factor; break;
        case FLAT: x[axis] *= axis == 1 ? 1e-3 : 1; break;
        case TWO_CLUSTERS: x[axis] = place % 3 ? x[axis] * factor : 0.02 * x[axis] * factor + 7; break;
        case OUTLIER: x[axis] += place == 5 ? 1e12 : 0; break;
        case REMOTE: x[axis] += 1e6; break;
        case NESTED: x[axis] *= pow(1e-3, place % 6); break;
        case SITES: x[axis] = round(3 * x[axis]); break;
        case ONE_POINT: x[axis] = 0.3 + axis; break;
        default: break;
        }
}

static double choose_mass(cloud_masses masses, int place, uint64_t *random)
{
    const double fraction = random_fraction(random);
    if (masses == UNEQUAL_MASSES)
        return pow(1e-12, sqrt(fraction));
    return masses == MOSTLY_MASSLESS && place % 40 ? 0 : 0.5 + fraction;
}

/* Writes values in a unit, and replaces them with what the set has made of them. */
static void *exchange(const cloud *set, tufa_attribute attribute, double (*values)[3], double unit)
{
    const int components = tufa_particles_describe(set->particles, attribute).components;
    double *packed = test_allocate(3 * set->count + 1, sizeof *packed);
    for (int i = 0; i < set->count * components; i++)
        packed[i] = values[i / components][i % components] * (unit ? unit : 1);
    ASSERT_OK(set->context, tufa_particles_write(set->particles, attribute, packed, nullptr));
    free(packed);
    free(values);
    return cloud_read(set, attribute);
}

cloud cloud_create(tufa_context *context, cloud_spec spec)
{
    cloud set = {.context = context, .count = spec.count, .dims = spec.dims ? spec.dims : 3};
    ASSERT_OK(context, tufa_particles_create(context, set.dims, spec.type, set.count, &set.particles));
    set.at = test_allocate(set.count + 1, sizeof *set.at);
    set.mass = test_allocate(set.count + 1, sizeof *set.mass);
    set.dipole = test_allocate(set.count + 1, sizeof *set.dipole);
    uint64_t random = 1 + spec.shape + 100 * spec.count;
    for (int place = 0; place < set.count; place++) {
        place_particle(spec.shape, place, set.at[place], &random);
        set.mass[place][0] = choose_mass(spec.masses, place, &random);
        set.dipole[place][2] = 1;
        if (!spec.aligned)
            scatter(set.dipole[place], &random);
    }
    set.at = exchange(&set, TUFA_POSITION, set.at, spec.length);
    set.mass = exchange(&set, TUFA_MASS, set.mass, spec.mass);
    set.dipole = exchange(&set, TUFA_DIPOLE, set.dipole, spec.moment);
    if (spec.sorted)
        ASSERT_OK(context, tufa_particles_sort(set.particles));
    return set;
}

void cloud_destroy(cloud *set)
{
    tufa_particles_destroy(set->particles);
    free(set->at);
    free(set->mass);
    free(set->dipole);
}

void *cloud_read(const cloud *set, tufa_attribute attribute)
{
    const int components = tufa_particles_describe(set->particles, attribute).components;
    double *packed = test_allocate(3 * set->count + 1, sizeof *packed);
    double (*padded)[3] = test_allocate(set->count + 1, sizeof *padded);
    ASSERT_OK(set->context, tufa_particles_read(set->particles, attribute, packed, nullptr));
    for (int place = 0; place < set->count; place++)
        memcpy(padded[place], packed + place * components, components * sizeof *packed);
    free(packed);
    return padded;
}

void cloud_set(const cloud *set, tufa_attribute attribute, int place, const double *values)
{
    const tufa_particle_format one = {TUFA_F64, .first = place, .count = 1};
    ASSERT_OK(set->context, tufa_particles_write(set->particles, attribute, values, &one));
}

double distance_between(const double a[3], const double b[3])
{
    const double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return sqrt(x * x + y * y + z * z);
}
