/* Bad input, and input that is hard on memory. */
#include <stdlib.h>

#include "cloud.h"

static cloud c;

static void assert_refused(tufa_domain domain, double cutoff, const char *words)
{
    tufa_cell_list *cells = nullptr;
    tufa_verlet_list *verlet = nullptr;
    ASSERT_FAILS(c.context, tufa_cell_list_create(c.particles, &domain, cutoff, &cells), TUFA_INVALID, words);
    ASSERT_FAILS(c.context,
                 tufa_verlet_list_create(c.particles, &(tufa_verlet_options){cutoff, 0, domain}, &verlet),
                 TUFA_INVALID, words);
    cr_assert(!cells && !verlet && list_bytes(c.context) == 0);
}

BACKEND_TEST(neighbor_input, is_checked)
{
    c = (cloud){test_context(backend), 3, 300, .type = TUFA_F32};
    cloud_write(&c);
    const tufa_domain box = tufa_periodic_box(9, 0.7, 9), open = {.origin = {0}};
    cr_assert_eq(count_pairs(c.particles, &box, 0.35), 300 * 299 / 2);
    assert_refused(box, nextafter(0.35, 1), "more than half the periodic box, which is 0.7 wide along y");

    /* Edges of 10, but faces only 8 apart. */
    const tufa_domain skewed = {{0}, {{10, 0, 0}, {6, 8, 0}, {0, 0, 10}}, {true, true, true}};
    cr_assert_eq(count_pairs(c.particles, &skewed, 4), 300 * 299 / 2);
    assert_refused(skewed, 4.001, "half the periodic box");

    const double cutoffs[] = {0, -1, NAN, INFINITY, 1e-25};
    for (int k = 0; k < COUNT_OF(cutoffs); k++)
        assert_refused(open, cutoffs[k], "the cutoff is");
    assert_refused((tufa_domain){.periodic = {true}}, 1, "flat");
    assert_refused((tufa_domain){{0}, {{4, 4, 0}, {8, 8, 0}}, {true, true}}, 1, "flat");
    assert_refused(tufa_periodic_box(5, NAN, 5), 1, "not finite");

    tufa_verlet_list *list = nullptr;
    ASSERT_FAILS(c.context, tufa_verlet_list_create(c.particles, nullptr, &list), TUFA_INVALID,
                 "the cutoff is 0");
    ASSERT_FAILS(c.context,
                 tufa_verlet_list_create(c.particles, &(tufa_verlet_options){1, .skin = -0.5}, &list),
                 TUFA_INVALID, "the skin is -0.5");
    for (int k = 0; k < 2; k++) {
        c.x[271][1] = k ? -INFINITY : NAN;
        cloud_write(&c);
        assert_refused(box, 0.3, "particle 271 has");
        assert_refused(open, 0.3, "particle 271 has");
    }
    tufa_particles_destroy(c.particles);
    tufa_context_destroy(c.context);
}

/* A cubic lattice of spacing 1, whose first `crowd` particles are moved to one point. */
static tufa_particles *lattice(tufa_context *context, int side, int crowd, double point)
{
    const int count = side * side * side;
    double (*x)[3] = test_allocate(count, sizeof *x);
    for (int i = 0; i < count; i++)
        for (int a = 0, rest = i; a < 3; a++, rest /= side)
            x[i][a] = i < crowd ? point : rest % side;
    tufa_particles *particles = nullptr;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F32, count, &particles));
    ASSERT_OK(context, tufa_particles_write(particles, TUFA_POSITION, x, nullptr));
    free(x);
    return particles;
}

static int32_t fullest_bucket(tufa_context *context, const tufa_cell_list *list)
{
    tufa_cell_view view;
    ASSERT_OK(context, tufa_cell_list_view(list, &view));
    int32_t *starts = test_allocate(view.bucket_count + 1, sizeof *starts), most = 0;
    ASSERT_OK(context, tufa_memory_copy(context, starts, view.starts,
                                        (size_t)(view.bucket_count + 1) * sizeof *starts));
    for (int32_t b = 0; b < view.bucket_count; b++)
        most = starts[b + 1] - starts[b] > most ? starts[b + 1] - starts[b] : most;
    free(starts);
    return most;
}

BACKEND_TEST(neighbor_input, work_and_memory_follow_the_particles)
{
    tufa_context *context = test_context(backend);
    const int count = 40 * 40 * 40;
    const tufa_domain domains[] = {{.origin = {0}},
                                   tufa_periodic_box(11000, 11000, 11000),
                                   tufa_periodic_box(1e13, 0, 1e13),
                                   {.edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
    tufa_particles *particles = lattice(context, 40, 1, -1e12);
    for (int k = 0; k < COUNT_OF(domains); k++) {
        tufa_cell_list *cells = nullptr;
        ASSERT_OK(context, tufa_cell_list_create(particles, &domains[k], 1.1, &cells));
        cr_assert_lt(list_bytes(context), 32 * count);
        cr_assert_leq(fullest_bucket(context, cells), 24);
        tufa_cell_list_destroy(cells);
        cr_assert_eq(count_pairs(particles, &domains[k], 1.1), 3 * 39 * 40 * 40 - 3);
    }
    tufa_particles_destroy(particles);

    /* Rows as long as the crowd's for all would take 256 MB. */
    tufa_verlet_list *verlet = nullptr;
    particles = lattice(context, 40, 1000, -5);
    ASSERT_OK(context, tufa_verlet_list_create(particles, &(tufa_verlet_options){.cutoff = 1.1}, &verlet));
    cr_assert_lt(list_bytes(context), 4 * 1100 * 1000 + 128 * count);
    tufa_verlet_list_destroy(verlet);
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}

BACKEND_TEST(neighbor_input, too_many_pairs_are_refused)
{
    tufa_context *context =
        test_context_with((tufa_context_options){backend, .memory_limit = {64 << 20, 64 << 20}});
    const int sides[] = {20, 64}; /* the second has 3e10 pairs, too many even to count */
    for (int k = 0; k < COUNT_OF(sides); k++) {
        const int count = sides[k] * sides[k] * sides[k];
        tufa_particles *particles = lattice(context, sides[k], count, 2);
        tufa_cell_list *cells = nullptr;
        tufa_pair_list *pairs = nullptr;
        tufa_verlet_list *verlet = nullptr;
        ASSERT_OK(context, tufa_cell_list_create(particles, nullptr, 1, &cells));
        cr_assert_eq(fullest_bucket(context, cells), count);
        ASSERT_FAILS(context, tufa_pair_list_create(cells, &pairs), TUFA_OUT_OF_MEMORY,
                     k ? "3.4e+10 pairs" : "");
        tufa_cell_list_destroy(cells);
        ASSERT_FAILS(context,
                     tufa_verlet_list_create(particles, &(tufa_verlet_options){.cutoff = 1}, &verlet),
                     TUFA_OUT_OF_MEMORY, "");
        cr_assert(!pairs && !verlet && list_bytes(context) == 0);
        tufa_particles_destroy(particles);
    }
    tufa_context_destroy(context);
}
