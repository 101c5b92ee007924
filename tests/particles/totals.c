/* Totals against plain loops. */
#include <math.h>

#include "particles/swarm.h"

typedef struct {
    double kinetic, rotational, mass, momentum[3], angular[3], spin[3], center[3], lo[3], hi[3];
} totals;

static const double about[3] = {0.5, -2, 3}, inertia = 0.4;

static totals measure(tufa_particles *particles)
{
    tufa_context *context = tufa_particles_context(particles);
    totals t;
    ASSERT_OK(context, tufa_particles_kinetic_energy(particles, &t.kinetic));
    ASSERT_OK(context, tufa_particles_rotational_energy(particles, inertia, &t.rotational));
    ASSERT_OK(context, tufa_particles_momentum(particles, t.momentum));
    ASSERT_OK(context, tufa_particles_angular_momentum(particles, about, t.angular));
    ASSERT_OK(context, tufa_particles_spin(particles, inertia, t.spin));
    ASSERT_OK(context, tufa_particles_center_of_mass(particles, t.center, &t.mass));
    ASSERT_OK(context, tufa_particles_bounds(particles, t.lo, t.hi));
    cr_assert_gt(tufa_particles_seconds(particles), 0);
    return t;
}

/* Also checks each particle's own energy, in TUFA_POTENTIAL. */
static totals add_plainly(const tufa_particles *particles)
{
    const int dims = tufa_particles_dims(particles);
    const double rounding = tufa_particles_type(particles) == TUFA_F32 ? 1e-7 : 1e-15;
    double *xs = swarm_read(particles, TUFA_POSITION), *vs = swarm_read(particles, TUFA_VELOCITY),
           *ms = swarm_read(particles, TUFA_MASS), *ws = swarm_read(particles, TUFA_ANGULAR_VELOCITY),
           *energies = swarm_read(particles, TUFA_POTENTIAL);
    totals t = {};
    int64_t wrong = 0;
    for (int64_t i = 0; i < tufa_particles_count(particles); i++) {
        double r[3] = {}, v[3] = {}, moving = 0, turning = 0;
        for (int a = 0; a < dims && a < 3; a++) {
            const double x = xs[i * dims + a];
            r[a] = x - about[a];
            v[a] = vs[i * dims + a];
            moving += ms[i] * v[a] * v[a] / 2;
            t.momentum[a] += ms[i] * v[a];
            t.center[a] += ms[i] * x;
            t.lo[a] = i ? fmin(t.lo[a], x) : x;
            t.hi[a] = i ? fmax(t.hi[a], x) : x;
        }
        for (int a = 0; a < 3; a++) {
            turning += inertia * ws[i * 3 + a] * ws[i * 3 + a] / 2;
            t.spin[a] += inertia * ws[i * 3 + a];
        }
        t.angular[0] += ms[i] * (r[1] * v[2] - r[2] * v[1]);
        t.angular[1] += ms[i] * (r[2] * v[0] - r[0] * v[2]);
        t.angular[2] += ms[i] * (r[0] * v[1] - r[1] * v[0]);
        t.kinetic += moving;
        t.rotational += turning;
        t.mass += ms[i];
        wrong += fabs(energies[i] - moving - turning) > rounding * energies[i];
    }
    cr_assert_eq(wrong, 0);
    for (int a = 0; a < 3 && t.mass > 0; a++)
        t.center[a] /= t.mass;
    free(xs), free(vs), free(ms), free(ws), free(energies);
    return t;
}

static void compare(tufa_particles *particles)
{
    ASSERT_OK(tufa_particles_context(particles),
              tufa_particles_store_kinetic_energy(particles, inertia, TUFA_POTENTIAL));
    const union {
        totals named;
        double at[sizeof(totals) / sizeof(double)];
    } found = {measure(particles)}, expected = {add_plainly(particles)};
    const int64_t count = tufa_particles_count(particles);
    for (int k = 0; k < COUNT_OF(found.at); k++)
        cr_assert_leq(fabs(found.at[k] - expected.at[k]), 1e-12 * (double)count,
                      "total %d of %lld: %g, not %g", k, (long long)count, found.at[k], expected.at[k]);
}

BACKEND_TEST(totals, match_plain_loops_at_any_count)
{
    static const int64_t counts[] = {0, 1, 2, 3, 5, 255, 257, 1023, 1025, 70001};
    tufa_context *context = test_context(backend);
    uint64_t random = 1;
    for (int k = 0; k < 2 * COUNT_OF(counts) + 1; k++) {
        /* The last is more than a GPU's teams take in one round. */
        const int64_t count = k / 2 < COUNT_OF(counts) ? counts[k / 2] : 600003;
        tufa_particles *particles =
            swarm_create(context, 3 - k % 5 % 3, k % 2 ? TUFA_F64 : TUFA_F32, count, &random);
        if (count < 2000)
            compare(particles);
        swarm_scatter(particles, TUFA_VELOCITY, -1, 2, &random);
        swarm_scatter(particles, TUFA_ANGULAR_VELOCITY, -2, 1, &random);
        if (k % 3 != 1)
            swarm_scatter(particles, TUFA_MASS, 0, 2, &random);
        compare(particles);
        tufa_particles_destroy(particles);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(totals, name_bad_values_and_ignore_removed_ones)
{
    tufa_context *context = test_context(backend);
    uint64_t random = 2;
    double energy = 0, vector[3];
    tufa_particles *particles = swarm_create(context, 3, TUFA_F32, 7, &random);
    swarm_set(particles, TUFA_VELOCITY, 6, (double[]){0, NAN, 0});
    swarm_set(particles, TUFA_POSITION, 6, (double[]){0, 0, INFINITY});
    ASSERT_FAILS(context, tufa_particles_kinetic_energy(particles, &energy), TUFA_INVALID,
                 "particle 6 has nan in its velocity");
    ASSERT_FAILS(context, tufa_particles_center_of_mass(particles, vector, nullptr), TUFA_INVALID,
                 "particle 6 has inf in its position");
    ASSERT_OK(context, tufa_particles_remove(particles, (int64_t[]){6}, 1));
    compare(particles);

    ASSERT_FAILS(context, tufa_particles_spin(particles, -1, vector), TUFA_INVALID, "inertia");
    ASSERT_FAILS(context, tufa_particles_angular_momentum(particles, (double[]){0, NAN, 0}, vector),
                 TUFA_INVALID, "y = nan");
    ASSERT_FAILS(context, tufa_particles_store_kinetic_energy(particles, 0, TUFA_FORCE), TUFA_INVALID,
                 "force has 3");

    const totals with_mass = measure(particles);
    ASSERT_OK(context, tufa_particles_fill(particles, TUFA_MASS, 0));
    cr_assert_eq(measure(particles).center[1], (with_mass.lo[1] + with_mass.hi[1]) / 2);
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}

Test(cpu_totals, do_not_depend_on_the_threads)
{
    totals found[2];
    for (int k = 0; k < 2; k++) {
        tufa_context *context =
            test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = 1 + 2 * k});
        uint64_t random = 3;
        tufa_particles *particles = swarm_create(context, 3, TUFA_F64, 100001, &random);
        swarm_scatter(particles, TUFA_VELOCITY, -1, 1, &random);
        found[k] = measure(particles);
        tufa_particles_destroy(particles);
        tufa_context_destroy(context);
    }
    cr_assert_arr_eq(&found[0], &found[1], sizeof *found);
}
