/* What long runs under gravity and between dipoles conserve. */
#include <math.h>

#include "particles/swarm.h"

typedef struct {
    tufa_gravity_options options;
    tufa_long_range_report report;
} forces;

typedef struct {
    double energy, momentum[3], orbital[3], spin[3];
} ledger;

constexpr double inertia = 0.1;

static tufa_status gravitate(tufa_particles *particles, void *user)
{
    forces *f = user;
    return tufa_gravity_compute(particles, &f->options, &f->report);
}

static tufa_status magnetize(tufa_particles *particles, void *user)
{
    return tufa_dipoles_compute(particles, nullptr, &((forces *)user)->report);
}

static ledger advance(tufa_particles *particles, const tufa_leapfrog_options *options, int64_t steps)
{
    tufa_context *context = tufa_particles_context(particles);
    ledger l;
    double turning = 0;
    ASSERT_OK(context, tufa_leapfrog_run(particles, options, steps));
    ASSERT_OK(context, tufa_particles_kinetic_energy(particles, &l.energy));
    ASSERT_OK(context, tufa_particles_rotational_energy(particles, inertia, &turning));
    ASSERT_OK(context, tufa_particles_momentum(particles, l.momentum));
    ASSERT_OK(context, tufa_particles_angular_momentum(particles, nullptr, l.orbital));
    ASSERT_OK(context, tufa_particles_spin(particles, inertia, l.spin));
    l.energy += turning + ((const forces *)options->user)->report.energy;
    return l;
}

/* How far each total has moved. */
static void compare(const ledger *start, const ledger *now, double *energy, double *momentum, double *angular)
{
    *energy = fmax(*energy, fabs(now->energy / start->energy - 1));
    for (int a = 0; a < 3; a++) {
        *momentum = fmax(*momentum, fabs(now->momentum[a] - start->momentum[a]));
        *angular = fmax(*angular, fabs(now->orbital[a] + now->spin[a] - start->orbital[a] - start->spin[a]));
    }
}

/* A crossing takes about 6, and a typical particle has 0.5 of momentum and 1 of angular momentum a mass. */
static void run_plummer(tufa_backend backend, tufa_type type, int64_t count, tufa_summation summation,
                        int steps, double energy_bound, double momentum_bound)
{
    tufa_context *context = test_context(backend);
    tufa_particles *particles = nullptr;
    forces gravity = {.options = {.softening = 0.1, .summation = summation}};
    const tufa_leapfrog_options options = {0.04, gravitate, &gravity, .sort_every = 70};
    double energy = 0, momentum = 0, angular = 0;
    ASSERT_OK(context, tufa_particles_create(context, 3, type, count, &particles));
    ASSERT_OK(context, tufa_particles_generate(particles, &(tufa_scene){TUFA_PLUMMER, .seed = 1}));
    const ledger start = advance(particles, &options, 0);
    for (int part = 0; part < 10; part++) {
        const ledger now = advance(particles, &options, steps / 10);
        compare(&start, &now, &energy, &momentum, &angular);
    }
    cr_assert_lt(energy, energy_bound);
    cr_assert_lt(fmax(momentum, angular), momentum_bound);
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}

BACKEND_TEST(conservation, plummer_by_direct_sums)
{
    run_plummer(backend, TUFA_F64, 200, (tufa_summation){.direct = true}, 3000, 1e-3, 1e-13);
}

BACKEND_TEST(conservation_large, plummer_on_the_tree)
{
    run_plummer(backend, TUFA_F32, 5000, (tufa_summation){.direct = false}, 500, 2e-4, 2e-4);
}

/* Torques and forces trade orbital angular momentum for spin. */
BACKEND_TEST(conservation, dipoles_keep_energy_and_total_angular_momentum)
{
    tufa_context *context = test_context(backend);
    tufa_particles *particles = nullptr;
    const tufa_scene scene = {TUFA_SIMPLE_CUBIC, .seed = 2,  .box = 6,
                              .jitter = 0.1,     .mass = 20, .dipoles = true};
    const tufa_leapfrog_options options = {0.01, magnetize, &(forces){.report.energy = 0},
                                           .inertia = inertia};
    double energy = 0, momentum = 0, angular = 0;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F64, 27, &particles));
    ASSERT_OK(context, tufa_particles_generate(particles, &scene));
    const ledger start = advance(particles, &options, 0), end = advance(particles, &options, 500);
    compare(&start, &end, &energy, &momentum, &angular);
    cr_assert_gt(fabs(end.spin[0]) + fabs(end.spin[1]) + fabs(end.spin[2]), 0.1);
    cr_assert_lt(energy, 1e-3);
    cr_assert_lt(fmax(momentum, angular), 1e-11);
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}
