/* Magnetic dipoles, against closed forms, published values and plain sums. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/files.h"
#include "tree/plain.h"

static tufa_long_range_report compute(const cloud *set, tufa_dipole_options options)
{
    tufa_long_range_report report;
    ASSERT_OK(set->context, tufa_dipoles_compute(set->particles, &options, &report));
    return report;
}

static double error_of(const cloud *set, const plain_sums *exact)
{
    const double force = error_rms(set, TUFA_FORCE, exact->first),
                 torque = error_rms(set, TUFA_TORQUE, exact->second);
    cr_assert(isfinite(force + torque));
    return fmax(force, torque);
}

/* An accuracy of 0 is the default. */
static void assert_promise(const cloud *set, const plain_sums *exact, tufa_dipole_options options, int label)
{
    const tufa_long_range_report report = compute(set, options);
    const double promised = options.summation.accuracy ? options.summation.accuracy : 1e-3;
    const double error = error_of(set, exact);
    cr_expect_leq(error, promised, "case %d: an error of %g for %g, reported as %g", label, error, promised,
                  report.error);
    cr_expect_leq(report.error, promised, "case %d reports %g", label, report.error);
    cr_expect_leq(fabs(report.energy - exact->energy), promised * exact->energy_scale, "case %d: energy",
                  label);
}

BACKEND_TEST(dipoles, give_closed_forms_for_0_1_and_2_particles)
{
    tufa_context *context = test_context(backend);
    for (int count = 0; count <= 1; count++) {
        cloud set = cloud_create(context, (cloud_spec){UNIFORM, .count = count});
        ASSERT_OK(context, tufa_particles_fill(set.particles, TUFA_TORQUE, 7));
        cr_assert_eq(compute(&set, (tufa_dipole_options){}).energy, 0);
        cr_assert_eq(error_of(&set, &(plain_sums){(double[1][3]){{0}}, .second = (double[1][3]){{0}}}), 0);
        ASSERT_OK(context, tufa_dipoles_compute(set.particles, nullptr, nullptr));
        cloud_destroy(&set);
    }

    /* 2 apart along z: head to tail, and then with the second turned to x. */
    cloud set = cloud_create(context, (cloud_spec){UNIFORM, 2, .type = TUFA_F64, .aligned = true});
    ASSERT_OK(context,
              tufa_particles_write(set.particles, TUFA_POSITION, (double[]){1, 1, 0, 1, 1, 2}, nullptr));
    const tufa_dipole_options options = {.prefactor = 16};
    cr_assert_float_eq(compute(&set, options).energy, -4, 1e-14);
    cr_assert_leq(
        error_of(&set, &(plain_sums){(double[2][3]){{0, 0, 6}, {0, 0, -6}}, .second = (double[2][3]){{0}}}),
        1e-14);
    cloud_set(&set, TUFA_DIPOLE, 1, (double[]){1, 0, 0});
    cr_assert_float_eq(compute(&set, options).energy, 0, 1e-14);
    cr_assert_leq(
        error_of(&set, &(plain_sums){(double[2][3]){{-3}, {3}}, .second = (double[2][3]){{0, -2}, {0, -4}}}),
        1e-14);
    cloud_destroy(&set);
    tufa_context_destroy(context);
}

BACKEND_TEST(dipoles, match_the_20_of_espresso)
{
    const test_path path = data_path("particles/dipoles20.csv");
    tufa_context *context = test_context(backend);
    char *text = read_file(path.text, nullptr), *at = strchr(text, '\n');
    double columns[4][20][3]; /* positions, dipoles, forces and torques */
    for (int i = 0; i < 20 * 12; i++)
        columns[i % 12 / 3][i / 12][i % 3] = strtod(at + 1, &at);
    free(text);

    for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++) {
        cloud set = cloud_create(context, (cloud_spec){UNIFORM, 20, .type = type, .sorted = true});
        ASSERT_OK(context, tufa_particles_write(set.particles, TUFA_POSITION, columns[0], nullptr));
        ASSERT_OK(context, tufa_particles_write(set.particles, TUFA_DIPOLE, columns[1], nullptr));
        const double tolerance = type == TUFA_F32 ? 1e-5 : 1e-12;
        cr_assert_float_eq(compute(&set, (tufa_dipole_options){.prefactor = 1.2}).energy, 1.4904295511158532,
                           10 * tolerance);
        cr_assert_leq(error_of(&set, &(plain_sums){columns[2], .second = columns[3]}), tolerance);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

/* Among random positions a few close pairs make up the root mean square, which hides the far field. */
static cloud create_lattice(tufa_context *context, tufa_type type, bool aligned)
{
    cloud set = cloud_create(context, (cloud_spec){UNIFORM, TREE_COUNT, .type = type, .aligned = aligned});
    const tufa_scene lattice = {TUFA_SIMPLE_CUBIC, .jitter = aligned ? 0.01 : 0.2};
    ASSERT_OK(context, tufa_particles_generate(set.particles, &lattice));
    ASSERT_OK(context, tufa_particles_read(set.particles, TUFA_POSITION, set.at, nullptr));
    return set;
}

BACKEND_TEST(dipoles, keep_each_accuracy_on_lattices_and_gain_from_smaller_angles)
{
    tufa_context *context = test_context(backend);
    for (int aligned = 0; aligned <= 1; aligned++) {
        cloud set = create_lattice(context, TUFA_F64, aligned);
        plain_sums exact = plain_dipoles(&set, 1);
        for (int digits = 2; digits <= 7; digits++)
            assert_promise(&set, &exact, (tufa_dipole_options){.summation.accuracy = pow(10, -digits)},
                           aligned);

        double last = INFINITY;
        for (int step = 0; step < 3; step++) {
            compute(&set, (tufa_dipole_options){.summation.opening_angle = 0.9 * pow(0.6, step)});
            const double error = error_of(&set, &exact);
            cr_expect_lt(error, last / 2, "%g after %g", error, last);
            last = error;
        }
        cr_expect_eq(compute(&set, (tufa_dipole_options){.summation.direct = true}).error, 0);
        cr_expect_lt(error_of(&set, &exact), 1e-12);
        plain_sums_free(&exact);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(dipoles, keep_their_promise_on_awkward_input)
{
    const struct {
        cloud_spec spec;
        tufa_dipole_options options;
    } cases[] = {
        {.spec = {.shape = UNIFORM}},
        {{PLUMMER, .type = TUFA_F64, .sorted = true}, {.summation.accuracy = 1e-7}},
        {{FLAT, .aligned = true}, {.summation.accuracy = 1e-5}},
        {.spec = {.shape = TWO_CLUSTERS}},
        {.spec = {.shape = OUTLIER}},
        {.spec = {REMOTE, .type = TUFA_F64}},
        {.spec = {NESTED, .type = TUFA_F64}},
        {{UNIFORM, .length = 1e-7, .moment = 2e-19}, {.prefactor = 1e-7}},
    };
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        cloud_spec spec = cases[i].spec;
        spec.count = TREE_COUNT;
        cloud set = cloud_create(context, spec);
        plain_sums exact = plain_dipoles(&set, cases[i].options.prefactor ? cases[i].options.prefactor : 1);
        assert_promise(&set, &exact, cases[i].options, i);
        plain_sums_free(&exact);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(dipoles, accumulate_on_a_shared_tree_whatever_the_masses)
{
    tufa_context *context = test_context(backend);
    cloud set = create_lattice(context, TUFA_F32, false);
    plain_sums exact = plain_dipoles(&set, 1);
    ASSERT_OK(context, tufa_particles_fill(set.particles, TUFA_MASS, 0));
    cloud_set(&set, TUFA_MASS, 0, (double[]){1e9});
    tufa_tree *tree;
    ASSERT_OK(context, tufa_tree_create(set.particles, &(tufa_tree_options){11}, &tree));
    compute(&set, (tufa_dipole_options){0.25, .summation.tree = tree});
    const double energy = compute(&set, (tufa_dipole_options){0.75, .summation.accumulate = true}).energy;
    cr_assert_leq(error_of(&set, &exact), 1e-3);
    cr_assert_float_eq(energy, 0.75 * exact.energy, 1e-3 * exact.energy_scale);
    tufa_tree_destroy(tree);
    plain_sums_free(&exact);
    cloud_destroy(&set);
    tufa_context_destroy(context);
}

BACKEND_TEST(dipoles, refuse_forces_that_float_cannot_hold)
{
    tufa_context *context = test_context(backend);
    const double lengths[] = {3e19, 1e-12};
    const char *const words[] = {"too small for f32", "too large for f32"};
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        cloud set = cloud_create(context, (cloud_spec){UNIFORM, .count = 100, .length = lengths[i]});
        ASSERT_FAILS(context, tufa_dipoles_compute(set.particles, nullptr, nullptr), TUFA_INVALID, words[i]);
        cr_assert_not(tufa_particles_describe(set.particles, TUFA_FORCE).stored);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(dipoles, keep_their_promise_when_few_have_a_moment)
{
    tufa_context *context = test_context(backend);
    cloud set = cloud_create(context, (cloud_spec){UNIFORM, .count = 6000, .type = TUFA_F64});
    for (int i = 0; i < set.count; i++)
        if (i % 1000)
            memset(set.dipole[i], 0, sizeof *set.dipole);
    ASSERT_OK(context, tufa_particles_write(set.particles, TUFA_DIPOLE, set.dipole, nullptr));
    plain_sums exact = plain_dipoles(&set, 1);
    assert_promise(&set, &exact, (tufa_dipole_options){}, 0);
    plain_sums_free(&exact);
    cloud_destroy(&set);
    tufa_context_destroy(context);
}
