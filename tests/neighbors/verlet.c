/* Lists follow their particles, and Verlet lists rebuild only when they must. */
#include <string.h>

#include "cloud.h"

static cloud c;

static tufa_verlet_list *list_with_skin(double skin)
{
    tufa_verlet_list *list = nullptr;
    cloud_write(&c);
    ASSERT_OK(c.context,
              tufa_verlet_list_create(c.particles, &(tufa_verlet_options){c.cutoff, skin, c.domain}, &list));
    return list;
}

/* Returns the number of builds so far. */
static int64_t update(tufa_verlet_list *list)
{
    cloud_write(&c);
    ASSERT_OK(c.context, tufa_verlet_list_update(list));
    if (!cloud_is_ambiguous(&c))
        assert_verlet_list(&c, list);
    return tufa_verlet_list_describe(list).builds;
}

static void fill_box(tufa_context *context, int count, double box)
{
    uint64_t seed = 8;
    c = (cloud){context, 3, count, TUFA_F64, tufa_periodic_box(box, box, box), 1.5, .slack = 1e-13};
    for (int i = 0; i < 3 * count; i++)
        c.x[i / 3][i % 3] = box * random_fraction(&seed);
}

static void finish(tufa_verlet_list *list)
{
    tufa_particles_destroy(c.particles);
    tufa_verlet_list_destroy(list);
    cr_assert_eq(list_bytes(c.context), 0);
}

BACKEND_TEST(verlet, random_walks)
{
    tufa_context *context = test_context(backend);
    uint64_t seed = 7;
    for (int box = 0; box < 30; box++) {
        cloud_invent(&c, context, &seed);
        tufa_verlet_list *list = list_with_skin(c.cutoff * (box % 3 ? 0.3 : 5));
        const double stride = tufa_verlet_list_describe(list).options.skin / 4;
        int64_t builds = 0;
        for (int step = 0; step < 12; step++) {
            for (int i = 0; i < c.count; i++)
                for (int a = 0; a < c.dims; a++)
                    c.x[i][a] += stride * (random_fraction(&seed) - (i % 2 ? 0.2 : 0.8));
            builds = update(list);
        }
        cr_assert(builds > 1 && builds <= 7, "%d builds", (int)builds);
        finish(list);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(verlet, rebuilds_only_when_needed)
{
    tufa_context *context = test_context(backend);
    fill_box(context, 500, 6);
    tufa_verlet_list *list = list_with_skin(0.4);
    cr_assert_eq(update(list), 1);
    c.x[17][1] += 0.199;
    c.x[18][0] -= 6;
    c.x[19][2] += 60;
    cr_assert_eq(update(list), 1);
    c.x[17][1] += 0.002;
    cr_assert_eq(update(list), 2);

    const tufa_memory_report before = tufa_memory_query(context, tufa_context_space(context));
    for (int step = 0; step < 5; step++) {
        c.x[step][0] += 1;
        cr_assert_eq(update(list), 3 + step);
    }
    const tufa_memory_report after = tufa_memory_query(context, tufa_context_space(context));
    cr_assert_eq(after.total.in_use, before.total.in_use);
#ifndef __SANITIZE_ADDRESS__ /* under which the pool keeps no memory for reuse */
    cr_assert_eq(after.system_allocations, before.system_allocations);
#endif

    /* The rows outgrow their room. */
    for (int i = 0; i < 3 * 200; i++)
        c.x[i / 3][i % 3] /= 8;
    cr_assert_eq(update(list), 8);
    tufa_verlet_list_destroy(tufa_verlet_list_retain(list));
    cr_assert_eq(tufa_verlet_list_particles(list), c.particles);
    finish(list);

    fill_box(context, 100, 3);
    list = list_with_skin(TUFA_NO_SKIN);
    cr_assert_eq(update(list), 1);
    c.x[0][0] += 1e-9;
    cr_assert_eq(update(list), 2);
    finish(list);
    tufa_context_destroy(context);
}

/* Returns the bytes of a list in which each particle has about 170 neighbours. */
static size_t bytes_within(size_t limit)
{
    tufa_context *context = test_context_with(
        (tufa_context_options){TUFA_BACKEND_CPU, .memory_limit = {limit}, .separate_allocations = true});
    fill_box(context, 500, 4);
    tufa_verlet_list *list = list_with_skin(0.25);
    c.x[0][0] += 1;
    cr_assert_eq(update(list), 2);
    const size_t bytes = list_bytes(context);
    finish(list);
    tufa_context_destroy(context);
    return bytes;
}

Test(cpu_verlet, rows_do_without_spare_room_when_memory_is_short)
{
    const size_t roomy = bytes_within(0);
    cr_assert_lt(bytes_within(roomy), roomy);
}

static void assert_refused_until_updated(tufa_cell_list *cells, tufa_verlet_list *verlet)
{
    tufa_cell_view cell_view;
    tufa_verlet_view verlet_view;
    tufa_pair_list *pairs = nullptr;
    ASSERT_FAILS(c.context, tufa_cell_list_view(cells, &cell_view), TUFA_INVALID, "needs an update");
    ASSERT_FAILS(c.context, tufa_pair_list_create(cells, &pairs), TUFA_INVALID, "needs an update");
    ASSERT_FAILS(c.context, tufa_verlet_list_view(verlet, &verlet_view), TUFA_INVALID, "needs an update");
    update(verlet);
    ASSERT_OK(c.context, tufa_cell_list_update(cells));
    assert_cell_list(&c, cells);
}

BACKEND_TEST(verlet, lists_follow_edits)
{
    tufa_context *context = test_context(backend);
    tufa_cell_list *cells = nullptr;
    tufa_pair_list *pairs = nullptr;
    const tufa_place_pair *first = nullptr;
    fill_box(context, 400, 7);
    c.count = 200;
    c.domain.periodic[1] = false;
    tufa_verlet_list *verlet = list_with_skin(0);
    ASSERT_OK(context, tufa_cell_list_create(c.particles, &c.domain, c.cutoff, &cells));
    ASSERT_OK(context, tufa_pair_list_create(cells, &pairs));

    ASSERT_OK(context, tufa_particles_sort(c.particles));
    ASSERT_OK(context, tufa_pair_list_access(pairs, &first));
    assert_refused_until_updated(cells, verlet);

    ASSERT_OK(context, tufa_particles_add(c.particles, 200));
    c.count = 400;
    c.x[300][1] = c.x[301][1] = -40;
    assert_refused_until_updated(cells, verlet);

    int64_t ids[200];
    for (int i = 0; i < 200; i++)
        ids[i] = i;
    ASSERT_OK(context, tufa_particles_remove(c.particles, ids, 200));
    ASSERT_FAILS(context, tufa_pair_list_access(pairs, &first), TUFA_INVALID, "added or removed");
    memmove(c.x, c.x + 200, 200 * sizeof *c.x);
    c.count = 200;
    assert_refused_until_updated(cells, verlet);

    tufa_cell_view view;
    tufa_point_f64 points[200];
    ASSERT_OK(context, tufa_cell_list_sort_particles(cells));
    assert_cell_list(&c, cells);
    ASSERT_OK(context, tufa_cell_list_update(cells));
    ASSERT_OK(context, tufa_cell_list_view(cells, &view));
    ASSERT_OK(context, tufa_memory_copy(context, points, view.points.points, sizeof points));
    for (int i = 0; i < 200; i++)
        cr_assert_eq(points[i].slot, i);
    cr_assert_eq(update(verlet), 5);

    c.x[3][2] = NAN;
    cloud_write(&c);
    ASSERT_FAILS(context, tufa_verlet_list_update(verlet), TUFA_INVALID, "particle 203 has nan");
    ASSERT_FAILS(context, tufa_cell_list_update(cells), TUFA_INVALID, "particle 203 has nan");
    c.x[3][2] = 1;
    assert_refused_until_updated(cells, verlet);
    tufa_pair_list_destroy(pairs);
    tufa_cell_list_destroy(cells);
    finish(verlet);
    tufa_context_destroy(context);
}
