/* The leapfrog against closed forms, and how its runs end. */
#include <math.h>
#include <stdio.h>

#include "particles/swarm.h"

/* Springs to the origin, and a unit field along z that turns the dipoles. */
typedef struct {
    int calls, poison_at, fail_at;
} springs;

static tufa_status pull(tufa_particles *particles, void *user)
{
    springs *s = user;
    if (++s->calls == s->fail_at)
        return tufa_context_fail(tufa_particles_context(particles), TUFA_UNSUPPORTED, "the springs broke");
    const int64_t count = tufa_particles_count(particles);
    double *force = swarm_read(particles, TUFA_POSITION), *torque = swarm_read(particles, TUFA_DIPOLE);
    for (int64_t i = 0; i < count * tufa_particles_dims(particles); i++) {
        cr_assert(isfinite(force[i]));
        force[i] = s->calls == s->poison_at && i == 7 ? NAN : -force[i];
    }
    for (double *m = torque; m < torque + 3 * count; m += 3) {
        const double x = m[0];
        m[0] = m[1], m[1] = -x, m[2] = 0;
    }
    tufa_status status = tufa_particles_write(particles, TUFA_FORCE, force, nullptr);
    if (status == TUFA_OK && tufa_particles_describe(particles, TUFA_DIPOLE).stored)
        status = tufa_particles_write(particles, TUFA_TORQUE, torque, nullptr);
    free(force), free(torque);
    return status;
}

static void run(tufa_particles *particles, tufa_leapfrog_options options, int64_t steps)
{
    options.forces = pull;
    options.user = &(springs){};
    ASSERT_OK(tufa_particles_context(particles), tufa_leapfrog_run(particles, &options, steps));
}

static tufa_particles *create_busy(tufa_context *context, tufa_type type)
{
    uint64_t random = 5;
    tufa_particles *particles = swarm_create(context, 3, type, 37, &random);
    swarm_scatter(particles, TUFA_VELOCITY, -1, 1, &random);
    swarm_scatter(particles, TUFA_MASS, 0.5, 2, &random);
    swarm_scatter(particles, TUFA_DIPOLE, -1, 1, &random);
    return particles;
}

static void assert_same(const tufa_particles *a, const tufa_particles *b, double tolerance)
{
    static const tufa_attribute state[] = {TUFA_POSITION, TUFA_VELOCITY, TUFA_DIPOLE, TUFA_ANGULAR_VELOCITY};
    for (int s = 0; s < COUNT_OF(state); s++) {
        double *x = swarm_read(a, state[s]), *y = swarm_read(b, state[s]);
        for (int64_t i = 0; i < 3 * tufa_particles_count(a); i++)
            cr_assert_leq(fabs(x[i] - y[i]), tolerance, "attribute %d: %g, not %g", state[s], x[i], y[i]);
        free(x), free(y);
    }
}

/* On a spring the scheme has a closed form of its own, with sin(phase / 2) = w dt / 2 for each step. */
BACKEND_TEST(leapfrog, springs_under_gravity_follow_the_closed_form)
{
    tufa_context *context = test_context(backend);
    const double dt = 0.1, g = 0.25;
    const int count = 9, steps = 100;
    uint64_t random = 4;
    for (int k = 0; k < 6; k++) {
        const int dims = 1 + k % 3;
        tufa_particles *particles = swarm_create(context, dims, k % 2 ? TUFA_F64 : TUFA_F32, count, &random);
        if (k < 4)
            swarm_scatter(particles, TUFA_MASS, 0.5, 2, &random);
        ASSERT_OK(context, tufa_particles_fill(particles, TUFA_ACCELERATION, g));
        double *start = swarm_read(particles, TUFA_POSITION), *m = swarm_read(particles, TUFA_MASS);
        run(particles, (tufa_leapfrog_options){dt, .sort_every = 7}, steps);
        double *x = swarm_read(particles, TUFA_POSITION), *v = swarm_read(particles, TUFA_VELOCITY);
        for (int i = 0; i < count * dims; i++) {
            const double rest = g * m[i / dims], phase = 2 * asin(dt / 2 / sqrt(m[i / dims]));
            const double swing = start[i] - rest, tolerance = k % 2 ? 1e-13 : 5e-6;
            cr_assert_float_eq(x[i], rest + swing * cos(steps * phase), tolerance);
            cr_assert_float_eq(v[i], -swing * sin(steps * phase) * sin(phase) / dt, tolerance);
        }
        cr_assert_eq(tufa_leapfrog_steps(particles), steps);
        free(start), free(m), free(x), free(v);
        tufa_particles_destroy(particles);
    }
    tufa_context_destroy(context);
}

/* Let go at a right angle, a compass needle has the period 4 K(1 / sqrt 2) sqrt(I / m B). */
BACKEND_TEST(leapfrog, a_dipole_swings_as_a_pendulum)
{
    tufa_context *context = test_context(backend);
    const double inertia = 0.5, moment = 2, period = 4 * 1.8540746773013719 * sqrt(inertia / moment);
    const double by_quarter[4][3] = {{0, 0, 2}, {-1.2, -1.6, 0}, {0, 0, 2}, {1.2, 1.6, 0}};
    tufa_particles *particles = nullptr;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F64, 1, &particles));
    swarm_set(particles, TUFA_DIPOLE, 0, by_quarter[3]);
    run(particles, (tufa_leapfrog_options){0.1, .inertia = INFINITY}, 3);
    for (int quarter = 0; quarter < 8; quarter++) {
        double energy = 0;
        run(particles, (tufa_leapfrog_options){period / 800, .inertia = inertia}, 200);
        ASSERT_OK(context, tufa_particles_rotational_energy(particles, inertia, &energy));
        double *m = swarm_read(particles, TUFA_DIPOLE);
        for (int a = 0; a < 3; a++)
            cr_assert_float_eq(m[a], by_quarter[quarter % 4][a], 2e-4, "%g", m[a]);
        cr_assert_float_eq(energy - m[2], 0, 1e-4);
        cr_assert_float_eq(sqrt(m[0] * m[0] + m[1] * m[1] + m[2] * m[2]), moment, 1e-13);
        free(m);
    }
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}

static bool stop_at_20(int64_t done, int64_t total, void *user)
{
    (void)total, (void)user;
    return done < 20;
}

BACKEND_TEST(leapfrog, steps_give_the_same_bits_however_they_are_taken)
{
    tufa_context *context = test_context(backend);
    for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++) {
        tufa_particles *whole = create_busy(context, type), *parts = create_busy(context, type);
        tufa_leapfrog_options options = {0.05, pull, &(springs){}, .inertia = 0.3, .sort_every = 6};
        run(whole, options, 50);

        run(parts, options, 0);
        run(parts, options, 15);
        tufa_context_set_progress(context, stop_at_20, nullptr);
        ASSERT_FAILS(context, tufa_leapfrog_run(parts, &options, 30), TUFA_CANCELLED, "20 of 30");
        tufa_context_set_progress(context, nullptr, nullptr);
        cr_assert_eq(tufa_leapfrog_steps(parts), 35);

        options.user = &(springs){.fail_at = 4};
        options.forces_current = true;
        ASSERT_FAILS(context, tufa_leapfrog_run(parts, &options, 9), TUFA_UNSUPPORTED, "the springs broke");
        cr_assert_eq(tufa_leapfrog_steps(parts), 38);
        for (int step = 38; step < 50; step++) {
            if (step > 38) {
                ASSERT_OK(context, tufa_particles_kick(parts, 0.025, 0.3));
                ASSERT_OK(context, tufa_particles_drift(parts, 0.05));
            }
            ASSERT_OK(context, pull(parts, &(springs){}));
            ASSERT_OK(context, tufa_particles_kick(parts, 0.025, 0.3));
        }
        assert_same(whole, parts, 0);

        tufa_particles *start = create_busy(context, type);
        options.time_step = -0.05;
        run(whole, options, 50);
        assert_same(whole, start, type == TUFA_F32 ? 1e-4 : 1e-12);
        tufa_particles_destroy(whole), tufa_particles_destroy(parts), tufa_particles_destroy(start);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(leapfrog, a_fault_names_its_step_and_particle)
{
    tufa_context *context = test_context(backend);
    tufa_leapfrog_options options = {0.05, .forces = pull};
    for (int step = 0; step < 34; step++) {
        char words[64];
        tufa_particles *particles = create_busy(context, TUFA_F32);
        options.user = &(springs){.poison_at = step + 2};
        snprintf(words, sizeof words, "in step %d, particle 2 has", step);
        ASSERT_FAILS(context, tufa_leapfrog_run(particles, &options, 34), TUFA_DIVERGED, words);
        cr_assert_eq(tufa_leapfrog_steps(particles), step);
        tufa_particles_destroy(particles);
    }

    tufa_particles *particles = nullptr;
    ASSERT_OK(context, tufa_particles_create(context, 1, TUFA_F32, 0, &particles));
    run(particles, options, 3);
    ASSERT_FAILS(context, tufa_leapfrog_run(particles, &options, -1), TUFA_INVALID, "-1 steps");
    ASSERT_FAILS(context, tufa_leapfrog_run(particles, nullptr, 1), TUFA_INVALID, "time step");
    ASSERT_FAILS(context, tufa_particles_drift(particles, NAN), TUFA_INVALID, "finite");
    ASSERT_FAILS(context, tufa_particles_kick(particles, 1, -2), TUFA_INVALID, "inertia");

    /* Without mass or force a particle coasts, here until a float overflows. */
    ASSERT_OK(context, tufa_particles_add(particles, 1));
    ASSERT_OK(context, tufa_particles_fill(particles, TUFA_MASS, 0));
    ASSERT_OK(context, tufa_particles_fill(particles, TUFA_VELOCITY, 1e38));
    ASSERT_FAILS(context, tufa_leapfrog_run(particles, &(tufa_leapfrog_options){.time_step = 1}, 100),
                 TUFA_DIVERGED, "in step 6, particle 0 has inf");
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}

/* Stands for a solver within a force function, which would pass a cancel on. */
static tufa_status coast_another(tufa_particles *particles, void *other)
{
    (void)particles;
    return tufa_leapfrog_run(other, &(tufa_leapfrog_options){.time_step = 0.1}, 21);
}

BACKEND_TEST(leapfrog, only_whole_steps_are_cancelled_and_memory_is_steady)
{
    tufa_context *context = test_context(backend);
    tufa_particles *particles = create_busy(context, TUFA_F32), *other = create_busy(context, TUFA_F32);
    const tufa_leapfrog_options options = {0.1, coast_another, other, .sort_every = 4};
    ASSERT_OK(context, tufa_leapfrog_run(particles, &options, 1));
    const tufa_memory_report warm = tufa_memory_query(context, tufa_context_space(context));
    tufa_context_set_progress(context, stop_at_20, nullptr);
    ASSERT_FAILS(context, tufa_leapfrog_run(particles, &options, 30), TUFA_CANCELLED, "20 of 30");
    const tufa_memory_report after = tufa_memory_query(context, tufa_context_space(context));
    cr_assert_eq(after.total.in_use, warm.total.in_use);
#ifndef __SANITIZE_ADDRESS__ /* under which the pool keeps no memory for reuse */
    cr_assert_eq(after.system_allocations, warm.system_allocations);
#endif
    tufa_particles_destroy(particles), tufa_particles_destroy(other);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, particle_sets_totals_and_steps)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++) {
        double energy = 0, vector[3];
        tufa_particles *particles = create_busy(context, type);
        ASSERT_OK(context, tufa_particles_add(particles, 222));
        ASSERT_OK(context, tufa_particles_remove(particles, (int64_t[]){3, 258}, 2));
        run(particles, (tufa_leapfrog_options){0.1, .sort_every = 9}, 18);
        ASSERT_OK(context, tufa_particles_momentum(particles, vector));
        ASSERT_OK(context, tufa_particles_angular_momentum(particles, nullptr, vector));
        ASSERT_OK(context, tufa_particles_store_kinetic_energy(particles, 1, TUFA_POTENTIAL));
        ASSERT_OK(context, tufa_particles_remove_marked(particles, TUFA_POTENTIAL));
        ASSERT_OK(context, tufa_particles_kinetic_energy(particles, &energy));
        cr_assert(energy == 0 && tufa_particles_count(particles) == 221);
        tufa_particles_destroy(particles);
    }
    tufa_context_destroy(context);
}
