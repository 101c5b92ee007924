/* Every kind of list finds the pairs that a plain loop does. */
#include <stdlib.h>
#include <string.h>

#include "../io/files.h"
#include "cloud.h"

static cloud c;

static void try_random_boxes(tufa_context_options options, int boxes)
{
    tufa_context *context = test_context_with(options);
    uint64_t seed = 1 + options.simd;
    int64_t pairs = 0;
    for (int box = 0; box < boxes; box++) {
        cloud_invent(&c, context, &seed);
        if (box % 2)
            ASSERT_OK(context, tufa_particles_sort(c.particles));
        pairs += assert_all_lists(&c);
    }
    cr_assert_gt(pairs, 100 * boxes);
    tufa_context_destroy(context);
}

BACKEND_TEST(neighbor_lists, random_boxes)
{
    try_random_boxes((tufa_context_options){.backend = backend}, 150);
}

Test(cpu_neighbor_lists, random_boxes_in_portable_c)
{
    try_random_boxes((tufa_context_options){TUFA_BACKEND_CPU, .simd = TUFA_SIMD_PORTABLE}, 150);
}

static void scatter(double centre, double width, uint64_t *seed)
{
    for (int i = 0; i < c.count; i++)
        for (int a = 0; a < c.dims; a++)
            c.x[i][a] = centre + width * (random_fraction(seed) - 0.5);
}

static void read_nist(const char *name)
{
    char *text = read_file(data_path(name).text, nullptr), *at = text;
    c.count = (int)strtol(text, nullptr, 10);
    for (int i = 0; i < c.count; i++) {
        at = strstr(at, "\nH ");
        cr_assert_not_null(at);
        at += 2;
        for (int a = 0; a < 3; a++)
            c.x[i][a] = strtod(at, &at);
    }
    free(text);
}

BACKEND_TEST(neighbor_lists, nist_pair_counts)
{
    static const struct {
        const char *file;
        double box, cutoff;
        int64_t pairs;
    } cases[] = {{"particles/lj-1.xyz", 10, 3, 35677},
                 {"particles/lj-1.xyz", 10, 4, 85488},
                 {"particles/lj-2.xyz", 8, 3, 5038},
                 {"particles/lj-2.xyz", 8, 4, 11215},
                 {"particles/lj-4.xyz", 8, 3, 129}};
    (void)data_path(cases[0].file);
    tufa_context *context = test_context(backend);
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const double box = cases[k].box;
        c = (cloud){context,       3, 0, TUFA_F64, tufa_periodic_box(box, box, box), cases[k].cutoff,
                    .slack = 1e-13};
        read_nist(cases[k].file);
        cr_assert_eq(assert_all_lists(&c), cases[k].pairs);
    }
    tufa_context_destroy(context);
}

/* A unit lattice, every other point of it some boxes away, lies on the faces of cells and of the box. */
static int64_t lattice_pairs(tufa_context *context, tufa_type type, int dims, int side, double cutoff)
{
    c = (cloud){context,
                dims,
                (int)pow(side, dims),
                type,
                tufa_periodic_box(side, dims > 1 ? side : 0, dims > 2 ? side : 0),
                .cutoff = cutoff};
    for (int i = 0; i < c.count; i++)
        for (int a = 0, rest = i; a < dims; a++, rest /= side)
            c.x[i][a] = rest % side + 1 + (i % 2 ? side * (i % 7 - 3) : 0);
    return assert_all_lists(&c);
}

BACKEND_TEST(neighbor_lists, faces_and_few_cells)
{
    tufa_context *context = test_context(backend);
    for (tufa_type type = TUFA_F32; type <= TUFA_F64; type++) {
        cr_assert_eq(lattice_pairs(context, type, 3, 6, 1), 0);
        cr_assert_eq(lattice_pairs(context, type, 3, 6, 1.25), 216 * 6 / 2);
        cr_assert_eq(lattice_pairs(context, type, 3, 6, 1.5), 216 * 18 / 2);
        cr_assert_eq(lattice_pairs(context, type, 3, 4, 2), 64 * 26 / 2);
        cr_assert_eq(lattice_pairs(context, type, 2, 10, 4), 100 * 44 / 2);
        cr_assert_eq(lattice_pairs(context, type, 1, 10, 4), 10 * 3);
        cr_assert_eq(lattice_pairs(context, type, 1, 10, 5), 10 * 4);

        c = (cloud){context,
                    1,
                    7,
                    type,
                    tufa_periodic_box(10, 0, 0),
                    1,
                    2e-6,
                    .x = {{-5e-17}, {10}, {-0.3}, {70.5}, {5}, {-5}, {-44.5}}};
        cr_assert_eq(assert_all_lists(&c), 6 + 3);
        for (int count = 0; count <= 2; count++) {
            c = (cloud){context, 3, count, type, .cutoff = 1, .x = {{1, 2, 3}, {1, 2.5, 3}}};
            cr_assert_eq(assert_all_lists(&c), count == 2);
        }
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(neighbor_lists, far_and_wide)
{
    tufa_context *context = test_context(backend);
    uint64_t seed = 3;
    const double strays[] = {1e4, -1e12, 1e30, -3e38};
    for (int k = 0; k < 2 * COUNT_OF(strays); k++) {
        c = (cloud){context, 3, 300, k % 2 ? TUFA_F32 : TUFA_F64, .cutoff = 1, .slack = k % 2 ? 1e-6 : 1e-14};
        scatter(0, 6, &seed);
        for (int a = 0; a < 3; a++)
            c.x[7][a] = c.x[8][a] = strays[k / 2];
        cr_assert_gt(assert_all_lists(&c), 300);
    }
    /* Offsets keep their digits: far from the origin, many boxes away, and astride a huge box's corner. */
    const struct {
        tufa_type type;
        double centre, box, slack;
    } cases[] = {{TUFA_F64, 1e12, 0, 1e-14}, {TUFA_F32, 1e6, 0, 1e-6}, {TUFA_F64, 1e12, 6.1, 1e-14},
                 {TUFA_F32, 1e5, 6.1, 2e-6}, {TUFA_F32, 0, 1e7, 1e-6}, {TUFA_F64, 5e11, 1e12, 1e-4}};
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const double box = cases[k].box;
        c = (cloud){
            context, 3, 300, cases[k].type, tufa_periodic_box(box, box, box), 1.003, .slack = cases[k].slack};
        scatter(cases[k].centre, 8, &seed);
        cr_assert_gt(assert_all_lists(&c), 100);
    }
    tufa_context_destroy(context);
}

static void try_a_crowd(tufa_context *context, tufa_type type)
{
    uint64_t seed = 4;
    c = (cloud){context, 3, 1100, type, tufa_periodic_box(9, 0, 9), 1, .slack = 2e-6};
    scatter(0, 9, &seed);
    for (int i = 100; i < c.count; i++)
        for (int a = 0; a < 3; a++)
            c.x[i][a] = 4.45 + c.x[i][a] / 50;
    cr_assert_geq(assert_all_lists(&c), 1000 * 999 / 2);
}

BACKEND_TEST(neighbor_lists, crowded_cells)
{
    tufa_context *context = test_context(backend);
    try_a_crowd(context, TUFA_F32);
    try_a_crowd(context, TUFA_F64);
    tufa_context_destroy(context);
}

Test(cpu_neighbor_lists, order_depends_on_neither_threads_nor_vectors)
{
    sighting *seen[3];
    for (int run = 0; run < 3; run++) {
        uint64_t seed = 6;
        c = (cloud){
            test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = 1 + run,
                                                     .simd = run == 2 ? TUFA_SIMD_PORTABLE : TUFA_SIMD_BEST}),
            3,
            MOST_IN_CLOUD,
            TUFA_F32,
            tufa_periodic_box(7, 7, 0),
            .cutoff = 1.3};
        scatter(0, 7, &seed);
        cloud_write(&c);
        tufa_verlet_list *list = nullptr;
        survey job = {VERLET_ROWS, .places = tufa_particles_places(c.particles)};
        ASSERT_OK(c.context, tufa_verlet_list_create(
                                 c.particles, &(tufa_verlet_options){c.cutoff, .domain = c.domain}, &list));
        ASSERT_OK(c.context, tufa_verlet_list_view(list, &job.verlet));
        seen[run] = run_survey(c.context, job, c.count);
        for (int i = 0; i < c.count; i++)
            cr_assert_eq(seen[run][i].order, seen[0][i].order);
        tufa_verlet_list_destroy(list);
        tufa_particles_destroy(c.particles);
        tufa_context_destroy(c.context);
    }
    for (int run = 0; run < 3; run++)
        free(seen[run]);
}

Test(cuda_sanitize, neighbor_lists)
{
    const tufa_context_options options = {TUFA_BACKEND_CUDA, .separate_allocations = true};
    try_random_boxes(options, 12);
    tufa_context *context = test_context_with(options);
    try_a_crowd(context, TUFA_F32);
    tufa_cell_list *list = nullptr;
    cloud_write(&c);
    ASSERT_OK(context, tufa_cell_list_create(c.particles, nullptr, 1, &list));
    ASSERT_OK(context, tufa_cell_list_sort_particles(list));
    tufa_cell_list_destroy(list);
    tufa_particles_destroy(c.particles);
    tufa_context_destroy(context);
}
