/* Lennard-Jones against closed forms, a plain loop, and NIST's reference configurations. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/files.h"
#include "pairs/fluid.h"

static void expect_close(double actual, double expected, double tolerance)
{
    cr_assert(fabs(actual - expected) <= tolerance * fabs(expected), "%.12g is not %.12g", actual, expected);
}

static tufa_lj_report survey(const fluid *f, const tufa_lj_options *options)
{
    tufa_lj *lj = nullptr;
    tufa_lj_report report;
    ASSERT_OK(f->context, tufa_lj_create(f->list, options, &lj));
    ASSERT_OK(f->context, tufa_lj_compute(lj, &report));
    tufa_lj_destroy(lj);
    return report;
}

/* An XYZ file's positions, for free(). */
static double *read_configuration(int number, int *count)
{
    char line[256];
    (void)snprintf(line, sizeof line, "particles/lj-%d.xyz", number);
    const test_path path = data_path(line);
    FILE *file = fopen(path.text, "r");
    cr_assert(file && fgets(line, sizeof line, file));
    *count = (int)strtol(line, nullptr, 10);
    cr_assert(fgets(line, sizeof line, file));
    double *positions = test_allocate(3 * *count, sizeof *positions);
    for (int i = 0; i < *count; i++) {
        cr_assert(fscanf(file, "%*s") == 0 && fgets(line, sizeof line, file));
        char *at = line;
        for (int axis = 0; axis < 3; axis++)
            positions[3 * i + axis] = strtod(at, &at);
    }
    (void)fclose(file);
    return positions;
}

BACKEND_TEST(lennard_jones, nist_reference_configurations)
{
    static const struct {
        int file;
        double box, cutoff;
        int64_t pairs;
        double energy, virial;
    } cases[] = {{1, 10, 3, 35677, -4351.5401945, -568.6654653},
                 {1, 10, 4, 85488, -4467.4957249, -1263.8833719},
                 {2, 8, 3, 5038, -690.0040452, -568.4573407},
                 {2, 8, 4, 11215, -704.6033197, -655.9875607},
                 {4, 8, 3, 129, -16.7903213, -46.2491967}};
    tufa_context *context = test_context(backend);
    for (int c = 0; c < COUNT_OF(cases); c++) {
        int count = 0;
        double *positions = read_configuration(cases[c].file, &count);
        const double box = cases[c].box;
        for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++) {
            fluid f = fluid_create(
                context, 3, type, count, positions,
                (tufa_verlet_options){cases[c].cutoff, .domain = tufa_periodic_box(box, box, box)});
            const tufa_lj_report report = survey(&f, nullptr);
            cr_assert_leq(llabs(report.pairs - cases[c].pairs), type == TUFA_F32);
            expect_close(report.energy, cases[c].energy, type == TUFA_F32 ? 2e-6 : 1e-8);
            expect_close(report.virial, cases[c].virial, type == TUFA_F32 ? 5e-5 : 1e-8);
            fluid_destroy(&f);
        }
        free(positions);
    }
    tufa_context_destroy(context);
}

/* Argon, in metres and joules. */
BACKEND_TEST(lennard_jones, two_atoms_have_the_closed_form)
{
    const tufa_lj_options argon = {.epsilon = 1.65e-21, .sigma = 3.4e-10};
    const double well = pow(2, 1.0 / 6) * argon.sigma, push = 24 * argon.epsilon / argon.sigma;
    const tufa_verlet_options open = {.cutoff = 2.5 * argon.sigma};
    tufa_context *context = test_context(backend);
    for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++) {
        const double tolerance = type == TUFA_F32 ? 3e-6 : 1e-14;
        fluid f = fluid_create(context, 1, type, 2, (const double[]){0, argon.sigma}, open);
        expect_close(survey(&f, &argon).virial, 24 * argon.epsilon, tolerance);
        fluid_expect(&f, TUFA_FORCE, (const double[]){-push, push}, tolerance);
        ASSERT_OK(context,
                  tufa_particles_write(f.particles, TUFA_POSITION, (const double[]){well, 0}, nullptr));
        expect_close(survey(&f, &argon).energy, -argon.epsilon, tolerance);
        ASSERT_OK(context, tufa_particles_remove(f.particles, (const int64_t[]){0}, 1));
        fluid_refresh(&f);
        const tufa_lj_report alone = survey(&f, &argon);
        cr_assert(alone.energy == 0 && alone.virial == 0 && alone.pairs == 0);
        fluid_expect(&f, TUFA_FORCE, (const double[]){0}, 0);
        fluid_destroy(&f);
    }
    tufa_context_destroy(context);
}

static tufa_lj_report sum_plainly(const fluid *f, const tufa_lj_options *options, double *forces)
{
    tufa_lj_report report = {};
    for (int i = 0; i < f->count; i++) {
        for (int j = 0; j < i; j++) {
            double separation[3], distance2 = 0;
            if (!fluid_near(f, i, j, separation, &distance2))
                continue;
            const double s6 = pow(options->sigma / sqrt(distance2), 6),
                         work = 24 * options->epsilon * s6 * (2 * s6 - 1);
            report.energy += 4 * options->epsilon * s6 * (s6 - 1);
            report.virial += work;
            report.pairs++;
            for (int axis = 0; axis < f->dims && axis < 3; axis++) {
                forces[i * f->dims + axis] += work * separation[axis] / distance2;
                forces[j * f->dims + axis] -= work * separation[axis] / distance2;
            }
        }
    }
    return report;
}

static void compare_with_plain_loop(tufa_context *context, int dims, tufa_type type)
{
    const double tolerance = type == TUFA_F32 ? 5e-5 : 1e-12;
    const tufa_lj_options options = {.epsilon = 0.7, .sigma = 0.95, .accumulate = dims == 2};
    fluid f = fluid_on_lattice(context, dims, type, dims == 3 ? 7 : 19, 0.1, 2.6);
    double *before = fluid_scatter(&f, TUFA_FORCE, 1);
    double *forces =
        options.accumulate ? fluid_read(&f, TUFA_FORCE) : test_allocate(f.count * dims, sizeof *forces);
    const tufa_lj_report expected = sum_plainly(&f, &options, forces), report = survey(&f, &options);
    cr_assert_eq(report.pairs, expected.pairs);
    expect_close(report.energy, expected.energy, tolerance);
    expect_close(report.virial, expected.virial, tolerance);
    fluid_expect(&f, TUFA_FORCE, forces, tolerance);

    double *surveyed = fluid_read(&f, TUFA_FORCE);
    tufa_lj *lj = nullptr;
    ASSERT_OK(context, tufa_particles_write(f.particles, TUFA_FORCE, before, nullptr));
    ASSERT_OK(context, tufa_lj_create(f.list, &options, &lj));
    ASSERT_OK(context, tufa_lj_compute(lj, nullptr));
    fluid_expect(&f, TUFA_FORCE, surveyed, 0);
    tufa_lj_destroy(lj);
    free(before);
    free(forces);
    free(surveyed);
    fluid_destroy(&f);
}

BACKEND_TEST(lennard_jones, both_passes_equal_a_plain_loop)
{
    tufa_context *context = test_context(backend);
    for (int dims = 1; dims <= 3; dims++)
        for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++)
            compare_with_plain_loop(context, dims, type);
    tufa_context_destroy(context);
}

Test(cpu_lennard_jones, threads_and_instruction_sets_change_no_bit)
{
    double *first = nullptr, energy = 0;
    for (tufa_simd simd = TUFA_SIMD_PORTABLE; simd <= TUFA_SIMD_AVX512; simd++) {
        tufa_context *context =
            test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = (int)simd, .simd = simd});
        fluid f = fluid_on_lattice(context, 3, TUFA_F32, 11, 0.1, 2.5);
        const tufa_lj_report report = survey(&f, nullptr);
        if (!first) {
            first = fluid_read(&f, TUFA_FORCE);
            energy = report.energy;
        }
        fluid_expect(&f, TUFA_FORCE, first, 0);
        cr_assert_eq(report.energy, energy);
        fluid_destroy(&f);
        tufa_context_destroy(context);
    }
    free(first);
}

BACKEND_TEST(lennard_jones, atoms_that_coincide_are_named)
{
    tufa_context *context = test_context(backend);
    const double apart[] = {0, 9, 1, 30, 20, 31}, together[] = {0, 9, 1, 20, 20, 31};
    fluid f = fluid_create(context, 1, TUFA_F32, 6, together, (tufa_verlet_options){.cutoff = 2.5});
    tufa_lj *lj = nullptr;
    tufa_lj_report report;
    ASSERT_FAILS(context, tufa_lj_create(f.list, &(tufa_lj_options){.sigma = -1}, &lj), TUFA_INVALID,
                 "sigma");
    ASSERT_FAILS(context, tufa_lj_create(f.list, &(tufa_lj_options){.epsilon = NAN}, &lj), TUFA_INVALID,
                 "epsilon");
    ASSERT_OK(context, tufa_lj_create(f.list, nullptr, &lj));
    ASSERT_FAILS(context, tufa_lj_compute(lj, nullptr), TUFA_DIVERGED, "particle 4: another atom");
    ASSERT_FAILS(context, tufa_lj_compute(lj, &report), TUFA_DIVERGED, "particle 4: another atom");
    ASSERT_OK(context, tufa_particles_write(f.particles, TUFA_POSITION, apart, nullptr));
    ASSERT_OK(context, tufa_lj_compute(lj, nullptr));
    fluid_expect(&f, TUFA_FORCE, (const double[]){-24, 0, 24, -24, 0, 24}, 1e-6);
    tufa_lj_destroy(lj);
    fluid_destroy(&f);
    tufa_context_destroy(context);
}

static tufa_status push_atoms(tufa_particles *particles, void *lj)
{
    (void)particles;
    return tufa_lj_compute(lj, nullptr);
}

/* Without the jump that a pair's energy makes at the cutoff. */
static double smooth_energy(const fluid *f)
{
    double kinetic = 0;
    ASSERT_OK(f->context, tufa_particles_kinetic_energy(f->particles, &kinetic));
    const tufa_lj_report report = survey(f, nullptr);
    const double s6 = pow(f->options.cutoff, -6);
    return kinetic + report.energy - (double)report.pairs * 4 * s6 * (s6 - 1);
}

BACKEND_TEST(lennard_jones, a_melt_keeps_its_energy_and_momentum)
{
    const tufa_scene melt = tufa_scene_melt();
    const double box = tufa_scene_box(&melt, 3, 500);
    tufa_context *context = test_context(backend);
    fluid f = {.context = context, .options = {2.5, .domain = tufa_periodic_box(box, box, box)}};
    tufa_lj *lj = nullptr;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F32, 500, &f.particles));
    ASSERT_OK(context, tufa_particles_generate(f.particles, &melt));
    ASSERT_OK(context, tufa_verlet_list_create(f.particles, &f.options, &f.list));
    ASSERT_OK(context, tufa_lj_create(f.list, nullptr, &lj));
    expect_close(survey(&f, nullptr).energy / 500, -6.773368, 1e-5); /* the lattice sum over four shells */
    const double energy = smooth_energy(&f);
    ASSERT_OK(context,
              tufa_leapfrog_run(
                  f.particles, &(tufa_leapfrog_options){.time_step = 0.002, .forces = push_atoms, .user = lj},
                  500));
    expect_close(smooth_energy(&f), energy, 2e-4);
    cr_assert_gt(tufa_verlet_list_describe(f.list).builds, 10);
    double momentum[3];
    ASSERT_OK(context, tufa_particles_momentum(f.particles, momentum));
    cr_assert_lt(fabs(momentum[0]) + fabs(momentum[1]) + fabs(momentum[2]), 1e-3);
    tufa_lj_destroy(lj);
    fluid_destroy(&f);
    tufa_context_destroy(context);
}
