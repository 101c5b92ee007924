/* What gravity and dipoles have in common: refusals, memory, and results that repeat. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solve/diffusion_squeeze.h"
#include "tree/plain.h"

static void assert_both_refuse(const cloud *set, tufa_summation summation, const char *words)
{
    ASSERT_FAILS(
        set->context,
        tufa_gravity_compute(set->particles, &(tufa_gravity_options){.summation = summation}, nullptr),
        TUFA_INVALID, words);
    ASSERT_FAILS(
        set->context,
        tufa_dipoles_compute(set->particles, &(tufa_dipole_options){.summation = summation}, nullptr),
        TUFA_INVALID, words);
}

BACKEND_TEST(long_range, refuses_bad_options_and_stale_trees)
{
    tufa_context *context = test_context(backend);
    cloud set = cloud_create(context, (cloud_spec){UNIFORM, .count = TREE_COUNT});
    const double bad[] = {-1e-3, NAN, INFINITY, 1.5};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        assert_both_refuse(&set, (tufa_summation){.accuracy = bad[i]}, "accuracy");
        assert_both_refuse(&set, (tufa_summation){.opening_angle = bad[i]}, "angle");
    }
    assert_both_refuse(&set, (tufa_summation){.accuracy = TUFA_FINEST_ACCURACY / 2}, "accuracy");
    assert_both_refuse(&set, (tufa_summation){.accuracy = 1e-3, .opening_angle = 0.5}, "angle");
    ASSERT_FAILS(context,
                 tufa_gravity_compute(set.particles, &(tufa_gravity_options){.softening = -1}, nullptr),
                 TUFA_INVALID, "softening");
    ASSERT_FAILS(context,
                 tufa_gravity_compute(set.particles, &(tufa_gravity_options){.constant = NAN}, nullptr),
                 TUFA_INVALID, "");
    ASSERT_FAILS(context,
                 tufa_dipoles_compute(set.particles, &(tufa_dipole_options){.prefactor = NAN}, nullptr),
                 TUFA_INVALID, "");

    cloud plane = cloud_create(context, (cloud_spec){UNIFORM, TREE_COUNT, .dims = 2});
    ASSERT_FAILS(context, tufa_dipoles_compute(plane.particles, nullptr, nullptr), TUFA_INVALID, "");
    tufa_tree *other, *stale;
    ASSERT_OK(context, tufa_tree_create(plane.particles, nullptr, &other));
    assert_both_refuse(&set, (tufa_summation){.tree = other}, "tree");
    ASSERT_OK(context, tufa_tree_create(set.particles, nullptr, &stale));
    ASSERT_OK(context, tufa_particles_sort(set.particles));
    assert_both_refuse(&set, (tufa_summation){.tree = stale}, "since the tree");
    tufa_tree_destroy(other);
    tufa_tree_destroy(stale);
    cloud_destroy(&plane);
    cloud_destroy(&set);
    tufa_context_destroy(context);
}

BACKEND_TEST(long_range, names_the_particles_at_fault_in_small_and_large_sets)
{
    tufa_context *context = test_context(backend);
    const int counts[] = {100, TREE_COUNT};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        cloud set = cloud_create(context, (cloud_spec){UNIFORM, counts[i], .sorted = true});
        for (int direct = 0; direct <= 1; direct++) {
            const tufa_summation summation = {.direct = direct};
            cloud_set(&set, TUFA_POSITION, 73, set.at[41]);
            assert_both_refuse(&set, summation, "73");
            assert_both_refuse(&set, summation, "41");
            cloud_set(&set, TUFA_POSITION, 73, (double[]){0, 0, direct ? NAN : INFINITY});
            assert_both_refuse(&set, summation, "particle 73");
        }
        cloud_set(&set, TUFA_POSITION, 73, set.at[73]);
        cloud_set(&set, TUFA_DIPOLE, 58, (double[]){0, NAN, 0});
        ASSERT_FAILS(context, tufa_dipoles_compute(set.particles, nullptr, nullptr), TUFA_INVALID,
                     "particle 58");
        cloud_set(&set, TUFA_MASS, 29, (double[]){-1});
        ASSERT_FAILS(context, tufa_gravity_compute(set.particles, nullptr, nullptr), TUFA_INVALID,
                     "particle 29");
        cloud_destroy(&set);
    }
    tufa_context_destroy(context);
}

static tufa_status query(const tufa_tree *tree, const cloud *set)
{
    tufa_matches *within = nullptr, *nearest = nullptr, *many = nullptr;
    const tufa_query_points points = {set->at[0], .count = 99};
    tufa_status status = tufa_tree_find_within(tree, &points, 0.2, &within);
    if (status == TUFA_OK)
        status = tufa_tree_find_nearest(tree, nullptr, 2, &nearest);
    if (status == TUFA_OK)
        status = tufa_tree_find_nearest(tree, &points, 40, &many);
    tufa_matches_destroy(within);
    tufa_matches_destroy(nearest);
    tufa_matches_destroy(many);
    return status;
}

static tufa_status do_everything(void *user)
{
    const cloud *set = user;
    tufa_tree *tree;
    tufa_status status = tufa_tree_create(set->particles, nullptr, &tree);
    if (status == TUFA_OK)
        status = query(tree, set);
    if (status == TUFA_OK)
        status =
            tufa_dipoles_compute(set->particles, &(tufa_dipole_options){.summation.tree = tree}, nullptr);
    tufa_tree_destroy(tree);
    return status == TUFA_OK ? tufa_gravity_compute(set->particles, nullptr, nullptr) : status;
}

typedef struct {
    cloud set;
    int successes;
} adding;

static tufa_status query_and_add_gravity(void *user)
{
    adding *job = user;
    const tufa_gravity_options options = {.summation = {.accuracy = 0.1, .accumulate = true}};
    tufa_tree *tree;
    tufa_status status = tufa_tree_create(job->set.particles, nullptr, &tree);
    if (status == TUFA_OK)
        status = query(tree, &job->set);
    tufa_tree_destroy(tree);
    if (status == TUFA_OK)
        status = tufa_gravity_compute(job->set.particles, &options, nullptr);
    job->successes += status == TUFA_OK;
    return status;
}

BACKEND_TEST(long_range, a_failed_allocation_changes_and_keeps_nothing)
{
    tufa_context *context = tight_context(backend);
    adding job = {.set = cloud_create(context, (cloud_spec){OUTLIER, .count = 2100})};
    ASSERT_OK(context, query_and_add_gravity(&job));
    double (*expected)[3] = cloud_read(&job.set, TUFA_ACCELERATION);
    squeeze(context, query_and_add_gravity, &job);
    for (int i = 0; i < 3 * job.set.count; i++)
        expected[i / 3][i % 3] *= job.successes;
    cr_assert_lt(error_rms(&job.set, TUFA_ACCELERATION, expected), 1e-5);
    free(expected);
    cloud_destroy(&job.set);
    tufa_context_destroy(context);
}

BACKEND_TEST(long_range, repeats_at_any_thread_count_without_system_allocations)
{
    const tufa_attribute results[] = {TUFA_ACCELERATION, TUFA_POTENTIAL, TUFA_FORCE, TUFA_TORQUE};
    void *first[COUNT_OF(results)] = {};
    for (int threads = 1; threads <= 3; threads += 2) {
        tufa_context *context = test_context_with((tufa_context_options){backend, .threads = threads});
        cloud set = cloud_create(context, (cloud_spec){TWO_CLUSTERS, .count = TREE_COUNT});
        [[maybe_unused]] int64_t allocations[3];
        for (int round = 0; round < COUNT_OF(allocations); round++) {
            ASSERT_OK(context, do_everything(&set));
            allocations[round] = tufa_memory_query(context, tufa_context_space(context)).system_allocations;
        }
#ifndef __SANITIZE_ADDRESS__ /* under which the pool keeps no memory for reuse */
        cr_assert_eq(allocations[2], allocations[1]);
#endif
        for (int i = 0; i < COUNT_OF(results); i++) {
            first[i] = first[i] ? first[i] : cloud_read(&set, results[i]);
            cr_assert_eq(error_rms(&set, results[i], first[i]), 0);
        }
        cloud_destroy(&set);
        tufa_context_destroy(context);
    }
    for (int i = 0; i < COUNT_OF(results); i++)
        free(first[i]);
}

Test(cuda_sanitize, trees_queries_gravity_and_dipoles)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    cloud set = cloud_create(context, (cloud_spec){OUTLIER, TREE_COUNT, .type = TUFA_F64});
    ASSERT_OK(context, do_everything(&set));
    ASSERT_OK(context, tufa_gravity_compute(set.particles,
                                            &(tufa_gravity_options){.summation.accuracy = 1e-7}, nullptr));
    cloud_destroy(&set);
    set = cloud_create(context, (cloud_spec){UNIFORM, .count = 99});
    ASSERT_OK(context, do_everything(&set));
    cloud_destroy(&set);
    tufa_context_destroy(context);
}
