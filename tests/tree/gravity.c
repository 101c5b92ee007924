/* Gravity, against closed forms and plain sums. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tree/plain.h"

static tufa_long_range_report compute(const cloud *set, tufa_gravity_options options)
{
    tufa_long_range_report report;
    ASSERT_OK(set->context, tufa_gravity_compute(set->particles, &options, &report));
    return report;
}

static double error_of(const cloud *set, const plain_sums *exact)
{
    return error_percentile(set, TUFA_ACCELERATION, exact->first, 99);
}

/* An accuracy of 0 is the default. */
static void assert_promise(const cloud *set, const plain_sums *exact, tufa_gravity_options options, int label)
{
    const tufa_long_range_report report = compute(set, options);
    const double promised = options.summation.accuracy ? options.summation.accuracy : 1e-3;
    const double error = error_of(set, exact);
    cr_expect_leq(error, promised, "case %d: an error of %g for %g, reported as %g", label, error, promised,
                  report.error);
    cr_expect_leq(report.error, promised, "case %d reports %g", label, report.error);
    /* Only accelerations are promised. A distant cluster adds far more to potentials than it does to them. */
    const double allowed = fmax(promised, 2e-6);
    const double potential = error_percentile(set, TUFA_POTENTIAL, exact->second, 99);
    const double energy = fabs(report.energy - exact->energy) / exact->energy_scale;
    cr_expect(fmax(potential, energy) <= allowed, "case %d: potentials %g and energy %g off, for %g", label,
              potential, energy, promised);
}

BACKEND_TEST(gravity, gives_closed_forms_for_0_1_and_2_particles)
{
    tufa_context *context = test_context(backend);
    for (int count = 0; count <= 1; count++) {
        cloud set = cloud_create(context, (cloud_spec){UNIFORM, .count = count});
        ASSERT_OK(context, tufa_particles_fill(set.particles, TUFA_ACCELERATION, 7));
        cr_assert_eq(compute(&set, (tufa_gravity_options){.softening = 0.1}).energy, 0);
        cr_assert_eq(error_rms(&set, TUFA_ACCELERATION, (double[1][3]){0}), 0);
        cr_assert_eq(error_rms(&set, TUFA_POTENTIAL, (double[1][3]){0}), 0);
        ASSERT_OK(context, tufa_gravity_compute(set.particles, nullptr, nullptr));
        cloud_destroy(&set);
    }

    /* Masses of 2 and 3 are 4 apart, which a softening of 3 makes 5. */
    for (int dims = 1; dims <= 3; dims++) {
        cloud set = cloud_create(context, (cloud_spec){UNIFORM, 2, dims, .type = TUFA_F64});
        cloud_set(&set, TUFA_POSITION, 0, (double[]){-1, 2, 3});
        cloud_set(&set, TUFA_POSITION, 1, (double[]){3, 2, 3});
        ASSERT_OK(context, tufa_particles_write(set.particles, TUFA_MASS, (double[]){2, 3}, nullptr));
        cr_assert_float_eq(compute(&set, (tufa_gravity_options){10, .softening = 3}).energy, -12, 1e-13);
        cr_assert_leq(error_rms(&set, TUFA_ACCELERATION, (double[2][3]){{0.96}, {-0.64}}), 1e-14);
        cr_assert_leq(error_rms(&set, TUFA_POTENTIAL, (double[2][3]){{-6}, {-4}}), 1e-14);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(gravity, keeps_each_accuracy_and_gains_from_smaller_angles)
{
    tufa_context *context = test_context(backend);
    for (cloud_shape shape = UNIFORM; shape <= TWO_CLUSTERS; shape++) {
        cloud set =
            cloud_create(context, (cloud_spec){shape, TREE_COUNT, .type = TUFA_F64, .sorted = shape % 2});
        plain_sums exact = plain_gravity(&set, 1, 0);
        for (int digits = 2; digits <= 7; digits++)
            assert_promise(&set, &exact, (tufa_gravity_options){.summation.accuracy = pow(10, -digits)},
                           shape);

        double last = INFINITY;
        for (int step = 0; step < 3; step++) {
            compute(&set, (tufa_gravity_options){.summation.opening_angle = 0.9 * pow(0.6, step)});
            const double error = error_of(&set, &exact);
            cr_expect_lt(error, last / 2, "shape %d: %g after %g", shape, error, last);
            last = error;
        }
        cr_expect_lt(last, 1e-3);
        cr_expect_eq(compute(&set, (tufa_gravity_options){.summation.direct = true}).error, 0);
        cr_expect_lt(error_percentile(&set, TUFA_ACCELERATION, exact.first, 100), 1e-11);
        plain_sums_free(&exact);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(gravity, keeps_its_promise_on_awkward_input)
{
    const struct {
        cloud_spec spec;
        tufa_gravity_options options;
    } cases[] = {
        {.spec = {.shape = PLUMMER}},
        {{.shape = FLAT}, {.summation.accuracy = 1e-6}},
        {.spec = {.shape = OUTLIER}},
        {.spec = {REMOTE, .type = TUFA_F64}},
        {{.shape = REMOTE}, {.softening = 0.05}},
        {.spec = {.shape = NESTED}},
        {{.shape = SITES}, {.softening = 1e-3}},
        {{.shape = TWO_CLUSTERS}, {.softening = 1e-4}},
        {{.shape = TWO_CLUSTERS}, {.softening = 0.3}},
        {{.shape = UNIFORM}, {.softening = 100}},
        {.spec = {PLUMMER, .masses = UNEQUAL_MASSES}},
        {.spec = {UNIFORM, .masses = MOSTLY_MASSLESS}},
        {{PLUMMER, .length = 3e19, .mass = 2e30}, {.constant = 6.674e-11}},
        {{UNIFORM, .length = 1e-9, .mass = 1e-26}, {.constant = 6.674e-11}},
        {.spec = {PLUMMER, .dims = 2}},
        {.spec = {UNIFORM, .dims = 1, .type = TUFA_F64}},
    };
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        cloud_spec spec = cases[i].spec;
        const tufa_gravity_options options = cases[i].options;
        spec.count = TREE_COUNT;
        spec.type = spec.shape == NESTED ? TUFA_F64 : spec.type; /* its forces overflow float */
        cloud set = cloud_create(context, spec);
        plain_sums exact = plain_gravity(&set, options.constant ? options.constant : 1, options.softening);
        assert_promise(&set, &exact, options, i);
        plain_sums_free(&exact);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(gravity, of_a_crowd_at_one_point_needs_softening)
{
    tufa_context *context = test_context(backend);
    cloud set = cloud_create(context, (cloud_spec){ONE_POINT, .count = 10000});
    ASSERT_OK(context, tufa_particles_fill(set.particles, TUFA_MASS, 1));
    ASSERT_FAILS(context, tufa_gravity_compute(set.particles, nullptr, nullptr), TUFA_INVALID, "soften");
    const double energy = compute(&set, (tufa_gravity_options){.softening = 0.5}).energy;
    cr_assert_float_eq(energy / (-10000.0 * 9999), 1, 1e-5);
    double (*zeros)[3] = test_allocate(set.count, sizeof *zeros);
    cr_assert_eq(error_rms(&set, TUFA_ACCELERATION, zeros), 0);
    free(zeros);
    cloud_destroy(&set);
    tufa_context_destroy(context);
}

BACKEND_TEST(gravity, accumulates_and_takes_a_tree_of_any_leaf_size)
{
    tufa_context *context = test_context(backend);
    cloud set = cloud_create(context, (cloud_spec){PLUMMER, .count = TREE_COUNT});
    plain_sums exact = plain_gravity(&set, 1, 0);
    const int leaf_sizes[] = {1, 9, TUFA_MAX_LEAF_SIZE};
    for (int i = 0; i < COUNT_OF(leaf_sizes); i++) {
        tufa_tree *tree;
        ASSERT_OK(context, tufa_tree_create(set.particles, &(tufa_tree_options){leaf_sizes[i]}, &tree));
        assert_promise(&set, &exact, (tufa_gravity_options){.summation.tree = tree}, i);
        tufa_tree_destroy(tree);
    }

    compute(&set, (tufa_gravity_options){.constant = 0.25});
    compute(&set, (tufa_gravity_options){0.25, .summation = {.direct = true, .accumulate = true}});
    const double energy = compute(&set, (tufa_gravity_options){0.5, .summation.accumulate = true}).energy;
    cr_assert_leq(error_of(&set, &exact), 1e-3);
    cr_assert_leq(error_percentile(&set, TUFA_POTENTIAL, exact.second, 99), 1e-3);
    cr_assert_float_eq(energy / exact.energy, 0.5, 1e-3);
    plain_sums_free(&exact);
    cloud_destroy(&set);
    tufa_context_destroy(context);
}

/* So many that a trial walks only copies of the sample's groups. The plain sums cover some of them. */
BACKEND_TEST(gravity, keeps_its_promise_after_partial_trials)
{
    constexpr int checked = 1000;
    tufa_context *context = test_context(backend);
    const cloud_shape shapes[] = {PLUMMER, FLAT};
    for (int s = 0; s < COUNT_OF(shapes); s++) {
        cloud set = cloud_create(context, (cloud_spec){shapes[s], .count = 50000});
        ASSERT_OK(context, tufa_gravity_compute(set.particles, nullptr, nullptr));
        double (*found)[3] = cloud_read(&set, TUFA_ACCELERATION);
        int misses = 0;
        for (int i = 0; i < set.count; i += set.count / checked) {
            double exact[3] = {};
            for (int j = 0; j < set.count; j++) {
                const double r = j == i ? INFINITY : distance_between(set.at[i], set.at[j]);
                for (int axis = 0; axis < 3; axis++)
                    exact[axis] += set.mass[j][0] / (r * r * r) * (set.at[j][axis] - set.at[i][axis]);
            }
            misses += !(distance_between(found[i], exact) <= 1e-3 * distance_between(exact, (double[3]){}));
        }
        cr_assert_leq(misses, checked / 100);
        free(found);
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

/* Its own pull on its group must not loosen what the group allows for the rest. */
BACKEND_TEST(gravity, moves_a_dominant_mass_rightly)
{
    tufa_context *context = test_context(backend);
    cloud set = cloud_create(context, (cloud_spec){PLUMMER, .count = TREE_COUNT, .type = TUFA_F64});
    plain_sums exact = plain_gravity(&set, 1, 0);
    for (int star = 0; star < 12; star++) {
        cloud_set(&set, TUFA_MASS, star, &(double){1e10 * set.mass[star][0]});
        ASSERT_OK(context, tufa_gravity_compute(set.particles, nullptr, nullptr));
        double (*found)[3] = cloud_read(&set, TUFA_ACCELERATION);
        cr_expect_leq(distance_between(found[star], exact.first[star]),
                      3e-3 * distance_between(exact.first[star], (double[3]){}), "star %d", star);
        free(found);
        cloud_set(&set, TUFA_MASS, star, set.mass[star]);
    }
    plain_sums_free(&exact);
    cloud_destroy(&set);
    tufa_context_destroy(context);
}
