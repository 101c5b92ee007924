/* What pair runs refuse, and how they use memory. */
#include <math.h>
#include <stdlib.h>

#include "pairs/fluid.h"
#include "pairs/probes.h"

static void expect_refusal(const fluid *f, const tufa_pair_callback *callback,
                           const tufa_pair_bindings *bindings, const char *words)
{
    tufa_pairs *pairs = nullptr;
    ASSERT_FAILS(f->context, tufa_pairs_create(f->list, callback, bindings, &pairs), TUFA_INVALID, words);
    cr_assert_null(pairs);
}

BACKEND_TEST(pairs, bad_input_is_refused_by_name)
{
    tufa_context *context = test_context(backend);
    fluid f = fluid_on_lattice(context, 2, TUFA_F32, 6, 0.1, 2);
    tufa_attribute label = 0;
    ASSERT_OK(context, tufa_particles_define(f.particles, "label", TUFA_I32, 1, &label));
    tufa_pair_callback no_sums = probe_pool;
    no_sums.spec.sums = 0;
    expect_refusal(&f, nullptr, nullptr, "NULL");
    expect_refusal(&f, &no_sums, nullptr, "1 to 16 sums");
    expect_refusal(&f, &probe_pool, nullptr, "needs bindings");
    expect_refusal(&f, &probe_pool, &(tufa_pair_bindings){.inputs = {{label + 1, 0}}}, "attribute");
    expect_refusal(&f, &probe_pool, &(tufa_pair_bindings){.inputs = {{TUFA_MASS, 1}}}, "has no component 1");
    expect_refusal(&f, &probe_pool, &(tufa_pair_bindings){.sums = {{TUFA_REPLACE, TUFA_FORCE, 3}}},
                   "has no component 3");
    expect_refusal(&f, &probe_pool, &(tufa_pair_bindings){.sums = {{TUFA_REPLACE, label, 0}}},
                   "label is i32");
    expect_refusal(&f, &probe_pool, &(tufa_pair_bindings){.sums = {{.attribute = TUFA_MASS}}},
                   "needs TUFA_REPLACE");
    expect_refusal(&f, &probe_pool, &(tufa_pair_bindings){.sums = {[1] = {TUFA_REPLACE, TUFA_MASS, 0}}},
                   "declares only 1");

    tufa_pairs *pairs = nullptr;
    ASSERT_OK(context, tufa_pairs_create(f.list, &probe_mix, &(tufa_pair_bindings){}, &pairs));
    ASSERT_FAILS(context, tufa_pairs_run(pairs, nullptr, nullptr), TUFA_INVALID, "needs its parameters");
    f.positions[2 * 29] = NAN;
    ASSERT_OK(context, tufa_particles_write(f.particles, TUFA_POSITION, f.positions, nullptr));
    ASSERT_FAILS(context, tufa_pairs_run(pairs, &(probe_params){}, nullptr), TUFA_INVALID, "particle 29");
    tufa_pairs_destroy(pairs);
    fluid_destroy(&f);
    tufa_context_destroy(context);
}

BACKEND_TEST(pairs, a_sum_that_is_not_finite_names_the_particle_by_id)
{
    tufa_context *context = test_context(backend);
    fluid f = fluid_on_lattice(context, 3, TUFA_F64, 8, 0.1, 2);
    tufa_pairs *pairs = nullptr;
    const tufa_pair_bindings masses = {.inputs = {{TUFA_MASS, 0}, {TUFA_MASS, 0}}};
    ASSERT_OK(context, tufa_pairs_create(f.list, &probe_swap, &masses, &pairs));
    ASSERT_OK(context, tufa_particles_write(f.particles, TUFA_MASS, &(double){INFINITY},
                                            &(tufa_particle_format){TUFA_F64, .first = 300, .count = 1}));
    ASSERT_OK(context, tufa_particles_remove(f.particles, (const int64_t[]){5}, 1));
    ASSERT_OK(context, tufa_particles_sort(f.particles));
    ASSERT_FAILS(context, tufa_pairs_run(pairs, nullptr, nullptr), TUFA_DIVERGED,
                 "probe_swap gave NaN or infinity for particle 300");
    tufa_pairs_destroy(pairs);
    fluid_destroy(&f);
    tufa_context_destroy(context);
}

/* Takes all that a limited pool has left. Returns the number of pieces. */
static int exhaust(tufa_context *context, void **pieces, int most)
{
    int count = 0;
    for (size_t bytes = (size_t)1 << 24; bytes >= 256; bytes /= 2)
        while (count < most &&
               tufa_memory_allocate(context, tufa_context_space(context), bytes, &pieces[count]) == TUFA_OK)
            count++;
    return count;
}

BACKEND_TEST(pairs, runs_need_no_new_memory_and_survive_its_lack)
{
    tufa_context *context =
        test_context_with((tufa_context_options){backend, .memory_limit = {1 << 24, 1 << 24}});
    const tufa_space space = tufa_context_space(context);
    fluid f = fluid_on_lattice(context, 3, TUFA_F32, 8, 0, 1.1);
    tufa_pairs *pairs = nullptr;
    const tufa_pair_bindings bindings = {{{TUFA_MASS, 0}}, {{TUFA_ACCUMULATE, TUFA_POTENTIAL, 0}}};
    double total = 0;
    ASSERT_OK(context, tufa_pairs_create(f.list, &probe_pool, &bindings, &pairs));
    ASSERT_OK(context, tufa_pairs_run(pairs, nullptr, &total));
    const tufa_memory_report before = tufa_memory_query(context, space);
    ASSERT_OK(context, tufa_pairs_run(pairs, nullptr, &total));
#ifndef __SANITIZE_ADDRESS__ /* under which each array is a system allocation */
    cr_assert_eq(tufa_memory_query(context, space).system_allocations, before.system_allocations);
#endif

    void *pieces[256];
    const int count = exhaust(context, pieces, COUNT_OF(pieces));
    ASSERT_FAILS(context, tufa_pairs_run(pairs, nullptr, &total), TUFA_OUT_OF_MEMORY, "");
    for (int i = 0; i < count; i++)
        tufa_memory_free(context, pieces[i]);
    ASSERT_OK(context, tufa_pairs_run(pairs, nullptr, &total));
    cr_assert_eq(total, 7 * f.count);
    cr_assert_eq(tufa_memory_query(context, space).total.in_use, before.total.in_use);
    double *potential = fluid_read(&f, TUFA_POTENTIAL);
    cr_assert(potential[0] == 3 * 7 && potential[f.count - 1] == 3 * 7);
    free(potential);

    fluid_destroy(&f);
    tufa_pairs_destroy(pairs);
    cr_assert_eq(tufa_memory_query(context, space).total.in_use, 0);
    tufa_context_destroy(context);
}
