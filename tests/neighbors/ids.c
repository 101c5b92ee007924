/* Cell ids, against values worked out by hand. */
#include <stdlib.h>

#include "cloud.h"

typedef struct {
    double x[3];
    int64_t id;
} id_case;

static void assert_ids(tufa_context *context, tufa_cell_grid grid, const id_case *cases, int count)
{
    for (int c = 0; c < count; c++) {
        sighting *answer = run_survey(context, (survey){CELL_IDS, grid, .positions = cases[c].x}, 1);
        cr_assert_eq(answer->count, cases[c].id, "x = %g gave %lld", cases[c].x[0], (long long)answer->count);
        free(answer);
    }
}

Test(cpu_cell_ids, from_coordinates)
{
    tufa_cell_grid grid = {.dims = 3, .extents = {5, 7, 3}};
    cr_assert_eq(tufa_cell_id(&grid, (int64_t[]){4, 2, 1}), 4 + 5 * (2 + 7 * 1));
    cr_assert_eq(tufa_cell_id(&grid, (int64_t[]){5, 2, 1}), -1);
    cr_assert_eq(tufa_cell_id(&grid, (int64_t[]){4, -1, 1}), -1);
    grid.dims = 2;
    cr_assert_eq(tufa_cell_id(&grid, (int64_t[]){4, 6}), 34);
    grid = (tufa_cell_grid){.dims = 3, .extents = {100000, 100000, 100000}};
    cr_assert_eq(tufa_cell_id(&grid, (int64_t[]){1, 2, 99999}), 999990000200001);
}

BACKEND_TEST(cell_ids, from_positions)
{
    tufa_context *context = test_context(backend);
    const id_case plain[] = {{{0}, 1},    {{0.5}, 2},   {{-5e-17}, 0}, {{-0.3}, 0},      {{2}, 5},
                             {{2.5}, -1}, {{-0.6}, -1}, {{NAN}, -1},   {{INFINITY}, -1}, {{-1e300}, -1}};
    tufa_cell_grid line = {1, {6}, {1}, .width = {0.5}, .origin = {9}};
    assert_ids(context, line, plain, COUNT_OF(plain));

    const id_case wrapped[] = {{{0}, 1},    {{2}, 1},    {{-5e-17}, 4}, {{-0.3}, 4},
                               {{14.6}, 2}, {{-7.9}, 1}, {{NAN}, -1}};
    line.periodic[0] = true;
    assert_ids(context, line, wrapped, COUNT_OF(wrapped));

    /* 0.3 / 0.1 is just below 3, while 0.3 times the reciprocal is 3. */
    assert_ids(context, (tufa_cell_grid){1, {9}, .width = {0.1}}, &(id_case){{0.3}, 2}, 1);

    const id_case shifted[] = {{{-1, 2, 3}, 1 + 6 * (2 + 7 * 0)}, {{0.5, 1, 11}, 2 + 6 * (1 + 7 * 2)}};
    assert_ids(context,
               (tufa_cell_grid){3, {6, 7, 3}, {1, 2, 0}, {1, 2, 4}, TUFA_CELLS_SHIFT, .origin = {-1, 2, 3}},
               shifted, COUNT_OF(shifted));

    /* The box with edges (4, 0) and (2, 4) from (1, 1), in 4 by 2 cells. */
    const tufa_cell_grid skewed = {
        2, {4, 2}, {0}, {0.25, 0.5}, TUFA_CELLS_AFFINE, {1, 1}, .matrix = {{0.25, -0.125}, {0, 0.25}}};
    const id_case affine[] = {{{1, 1}, 0}, {{4.5, 1.5}, 3}, {{3, 4}, 4}, {{6, 4}, 7}, {{1.5, 4}, -1}};
    assert_ids(context, skewed, affine, COUNT_OF(affine));
    tufa_context_destroy(context);
}

BACKEND_TEST(cell_ids, name_a_list_s_buckets)
{
    static cloud c;
    uint64_t seed = 5;
    c = (cloud){test_context(backend), 3, 1000, TUFA_F64, tufa_periodic_box(8, 6, 0), .cutoff = 0.99};
    for (int i = 0; i < 3 * c.count; i++)
        c.x[i / 3][i % 3] = (i % 3 == 2 ? 3 : 30) * random_fraction(&seed);
    cloud_write(&c);
    tufa_cell_list *list = nullptr;
    tufa_cell_view view;
    ASSERT_OK(c.context, tufa_cell_list_create(c.particles, &c.domain, c.cutoff, &list));
    ASSERT_OK(c.context, tufa_cell_list_view(list, &view));
    cr_assert(!view.shared && view.bucket_count == 8 * 6 * 4);
    static tufa_point_f64 points[1000];
    int32_t starts[8 * 6 * 4 + 1];
    ASSERT_OK(c.context, tufa_memory_copy(c.context, points, view.points.points, sizeof points));
    ASSERT_OK(c.context, tufa_memory_copy(c.context, starts, view.starts, sizeof starts));
    cr_assert(starts[0] == 0 && starts[view.bucket_count] == c.count);
    for (int id = 0; id < view.bucket_count; id++) {
        for (int i = starts[id]; i < starts[id + 1]; i++) {
            cr_assert_eq(tufa_cell_id_at(&view.grid, c.x[points[i].slot]), id);
            cr_assert(i == starts[id] || points[i - 1].slot < points[i].slot);
        }
    }
    tufa_cell_list_destroy(list);
    tufa_particles_destroy(c.particles);
    tufa_context_destroy(c.context);
}
