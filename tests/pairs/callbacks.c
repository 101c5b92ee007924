/* Users' pair callbacks against plain loops over all pairs. Positions lie on a binary grid, so all is exact,
 * and many pairs are at the cutoff itself. */
#include <math.h>
#include <stdlib.h>

#include "pairs/fluid.h"
#include "pairs/probes.h"

typedef struct {
    fluid f;
    tufa_attribute kind, rest;
    probe_params params;
    tufa_pairs *pairs;
} probe;

constexpr double cutoff = 2;

static double grid_point(uint64_t *seed, double reach)
{
    return round((2 * random_fraction(seed) - 1) * reach * 8) / 8;
}

/* Particles lie several periods away, too. */
static fluid scatter_fluid(tufa_context *context, int dims, tufa_type type, int count, tufa_domain domain)
{
    uint64_t seed = (uint64_t)count;
    double *positions = test_allocate(count * dims + 1, sizeof *positions);
    for (int i = 0; i < count * dims; i++)
        positions[i] = grid_point(&seed, domain.periodic[i % dims] ? 20 : 3);
    const fluid f =
        fluid_create(context, dims, type, count, positions, (tufa_verlet_options){cutoff, 0.5, domain});
    free(positions);
    return f;
}

/* Its inputs have two types, and the velocity's are never written. */
static probe probe_create(fluid f)
{
    probe p = {f, .params = {PROBE_SHELLS / (cutoff * cutoff), {1, 10, 100, 1000}}};
    ASSERT_OK(f.context, tufa_particles_define(f.particles, "kind", TUFA_U8, 3, &p.kind));
    ASSERT_OK(f.context,
              tufa_particles_define(f.particles, "rest", tufa_particles_type(f.particles), 2, &p.rest));
    const tufa_pair_bindings bindings = {
        {{TUFA_MASS, 0}, {p.kind, 0}, {p.kind, 1}, {TUFA_VELOCITY, 2}, {TUFA_MASS, 0}, {p.kind, 2}},
        {{TUFA_ACCUMULATE, TUFA_FORCE, 0},
         {TUFA_ACCUMULATE, TUFA_FORCE, 1},
         {TUFA_ACCUMULATE, TUFA_FORCE, 2},
         {TUFA_REPLACE, p.rest, 0},
         {TUFA_DISCARD, 0, 0},
         {TUFA_REPLACE, p.rest, 1}}};
    ASSERT_OK(f.context, tufa_pairs_create(f.list, &probe_mix, &bindings, &p.pairs));
    return p;
}

static void sum_plainly(const probe *p, const double *mass, const double *kind, int i, double *sums)
{
    for (int j = 0; j < p->f.count; j++) {
        double separation[3], distance2 = 0;
        if (j == i || !fluid_near(&p->f, i, j, separation, &distance2))
            continue;
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += separation[axis] * mass[j];
        sums[3] += kind[3 * i] * kind[3 * j + 1];
        sums[4] += pow(10, floor(distance2));
        sums[5] = fmax(sums[5], (mass[j] + kind[3 * j + 2]) * distance2);
    }
}

static void probe_check(probe *p)
{
    fluid *f = &p->f;
    fluid_refresh(f);
    double *mass = fluid_read(f, TUFA_MASS), *kind = fluid_scatter(f, p->kind, 2);
    double *force = fluid_scatter(f, TUFA_FORCE, 3), *rest = fluid_scatter(f, p->rest, 4);
    double expected[PROBE_SUMS] = {}, totals[PROBE_SUMS];
    for (int i = 0; i < f->count; i++) {
        double sums[PROBE_SUMS] = {};
        sum_plainly(p, mass, kind, i, sums);
        for (int s = 0; s < PROBE_SUMS; s++)
            expected[s] += sums[s];
        for (int axis = 0; axis < f->dims && axis < 3; axis++)
            force[i * f->dims + axis] += sums[axis];
        rest[2 * i] = sums[3];
        rest[2 * i + 1] = sums[5];
    }
    ASSERT_OK(f->context, tufa_pairs_run(p->pairs, &p->params, totals));
    fluid_expect(f, TUFA_FORCE, force, 0);
    fluid_expect(f, p->rest, rest, 0);
    for (int s = 0; s < PROBE_SUMS; s++)
        cr_assert_eq(totals[s], expected[s], "total %d is %g, not %g", s, totals[s], expected[s]);
    free(mass);
    free(kind);
    free(force);
    free(rest);
}

static void probe_destroy(probe *p)
{
    fluid_destroy(&p->f);
    tufa_pairs_destroy(p->pairs);
}

static void try_domains(tufa_context *context, tufa_type type, int count)
{
    const tufa_domain triclinic = {{1, -2, 3}, {{8, 0, 0}, {2, 7, 0}, {-1, 2, 9}}, {true, true, true}};
    const tufa_domain domains[] = {tufa_periodic_box(0, 0, 0), tufa_periodic_box(9, 0, 5),
                                   tufa_periodic_box(4, 4, 4), triclinic};
    for (int dims = 1; dims <= 3; dims++) {
        for (int d = 0; d < COUNT_OF(domains); d++) {
            probe p = probe_create(scatter_fluid(context, dims, type, count, domains[d]));
            if (d % 2)
                free(fluid_scatter(&p.f, TUFA_MASS, 5));
            probe_check(&p);
            probe_destroy(&p);
        }
    }
}

BACKEND_TEST(pairs, sums_equal_a_plain_loop)
{
    static const int counts[] = {0, 1, 2, 33, 301};
    tufa_context *context = test_context(backend);
    for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++)
        for (int c = 0; c < COUNT_OF(counts); c++)
            try_domains(context, type, counts[c]);
    tufa_context_destroy(context);
}

Test(cpu_pairs, every_instruction_set_and_thread_count_gives_them)
{
    for (tufa_simd simd = TUFA_SIMD_PORTABLE; simd <= TUFA_SIMD_AVX512; simd++) {
        tufa_context *context =
            test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = (int)simd, .simd = simd});
        for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++) {
            probe p = probe_create(scatter_fluid(context, 3, type, 777, tufa_periodic_box(7, 8, 9)));
            probe_check(&p);
            probe_destroy(&p);
        }
        tufa_context_destroy(context);
    }
}

static void nudge(fluid *f, double reach)
{
    uint64_t seed = 6;
    for (int i = 0; i < f->count * f->dims; i++)
        f->positions[i] += grid_point(&seed, reach);
    ASSERT_OK(f->context, tufa_particles_write(f->particles, TUFA_POSITION, f->positions, nullptr));
}

static void follow_changes(tufa_context *context, tufa_type type)
{
    probe p = probe_create(scatter_fluid(context, 3, type, 500, tufa_periodic_box(7, 8, 9)));
    free(fluid_scatter(&p.f, TUFA_MASS, 5));
    nudge(&p.f, 0.125);
    probe_check(&p);
    cr_assert_eq(tufa_verlet_list_describe(p.f.list).builds, 1);
    nudge(&p.f, 3);
    probe_check(&p);
    ASSERT_OK(context, tufa_particles_sort(p.f.particles));
    probe_check(&p);
    ASSERT_OK(context, tufa_particles_add(p.f.particles, 70));
    probe_check(&p);
    ASSERT_OK(context, tufa_particles_remove(p.f.particles, (const int64_t[]){0, 17, 569}, 3));
    probe_check(&p);
    probe_destroy(&p);
}

BACKEND_TEST(pairs, a_run_follows_moves_sorts_and_edits)
{
    tufa_context *context = test_context(backend);
    follow_changes(context, TUFA_F32);
    tufa_context_destroy(context);
}

static void work_in_place(tufa_context *context, tufa_type type)
{
    fluid f = scatter_fluid(context, 2, type, 200, tufa_periodic_box(9, 9, 0));
    double *mass = fluid_scatter(&f, TUFA_MASS, 1), *velocity = fluid_scatter(&f, TUFA_VELOCITY, 2);
    double pooled[200] = {}, swapped[2 * 200], separation[3], distance2 = 0;
    for (int i = 0; i < COUNT_OF(pooled); i++) {
        for (int j = 0; j < COUNT_OF(pooled); j++)
            pooled[i] += fluid_near(&f, i, j, separation, &distance2) ? mass[j] : 0;
        swapped[2 * i] = velocity[2 * i + 1];
        swapped[2 * i + 1] = velocity[2 * i];
    }
    const tufa_pair_bindings masses = {{{TUFA_MASS, 0}}, {{TUFA_REPLACE, TUFA_MASS, 0}}};
    const tufa_pair_bindings velocities = {
        {{TUFA_VELOCITY, 0}, {TUFA_VELOCITY, 1}},
        {{TUFA_REPLACE, TUFA_VELOCITY, 0}, {TUFA_REPLACE, TUFA_VELOCITY, 1}}};
    tufa_pairs *pool = nullptr, *swap = nullptr;
    ASSERT_OK(context, tufa_pairs_create(f.list, &probe_pool, &masses, &pool));
    ASSERT_OK(context, tufa_pairs_create(f.list, &probe_swap, &velocities, &swap));
    ASSERT_OK(context, tufa_pairs_run(pool, nullptr, nullptr));
    ASSERT_OK(context, tufa_pairs_run(swap, nullptr, nullptr));
    fluid_expect(&f, TUFA_MASS, pooled, 0);
    fluid_expect(&f, TUFA_VELOCITY, swapped, 0);
    tufa_pairs_destroy(pool);
    tufa_pairs_destroy(swap);
    free(mass);
    free(velocity);
    fluid_destroy(&f);
}

BACKEND_TEST(pairs, a_particle_can_meet_itself_and_replace_its_inputs)
{
    tufa_context *context = test_context(backend);
    work_in_place(context, TUFA_F32);
    work_in_place(context, TUFA_F64);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, pair_callbacks)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    follow_changes(context, TUFA_F64);
    work_in_place(context, TUFA_F32);
    tufa_context_destroy(context);
}
