/* The pool under grids that shrink, grow and move. */
#include <tufa/stencils/heat.h>

#include "support.h"

typedef struct {
    tufa_context *context;
    tufa_grid *grid;
    tufa_field *field;
    tufa_sweep *sweep;
} band;

static band band_make(tufa_backend backend)
{
    band made = {.context = test_context(backend)};
    const tufa_grid_options options = {.dims = 2, .unbounded = true};
    ASSERT_OK(made.context, tufa_grid_from_boxes(made.context, &options, nullptr, 0, &made.grid));
    ASSERT_OK(made.context, tufa_field_create(made.grid, TUFA_F64, 1, &made.field));
    ASSERT_OK(made.context, tufa_sweep_create(made.grid, &tufa_heat,
                                              &(tufa_sweep_options){.fields = {made.field}}, &made.sweep));
    return made;
}

/* Gives the band the columns from `first` to `end`, neither of which ever falls, and takes a step. */
static tufa_memory_report band_move(const band *band, int32_t first, int32_t end)
{
    enum {
        HEIGHT = 512
    };
    ASSERT_OK(band->context, tufa_grid_add_box(band->grid, &(tufa_box){{first, 0}, {end, HEIGHT}}));
    ASSERT_OK(band->context, tufa_grid_remove_box(band->grid, &(tufa_box){{INT32_MIN, 0}, {first, HEIGHT}}));
    ASSERT_OK(band->context, tufa_sweep_run(band->sweep, &(tufa_heat_params){0.1}, 1));
    cr_assert_eq(tufa_grid_active_count(band->grid), (end - first) * HEIGHT);
    return tufa_memory_query(band->context, tufa_context_space(band->context));
}

static void band_free(const band *band)
{
    tufa_sweep_destroy(band->sweep);
    tufa_field_destroy(band->field);
    tufa_grid_destroy(band->grid);
    tufa_context_destroy(band->context);
}

BACKEND_TEST(edit, a_growing_and_moving_band_keeps_the_pool_bounded)
{
    enum {
        WIDTH = 1400,
        STRIDE = 7,
        MOST_PEAKS = 3, /* past which the pool gives slabs back */
        SLACK = 4 << 20
    };
    const band band = band_make(backend);
    tufa_memory_report grown = {}, settled = {}, moved = {};
    for (int32_t width = STRIDE; width <= WIDTH; width += STRIDE) {
        grown = band_move(&band, -WIDTH, width - WIDTH);
        cr_assert_leq(grown.reserved, MOST_PEAKS * grown.total.peak + SLACK, "at width %d", width);
    }
    for (int32_t moves = 1; moves <= 100; moves++) {
        moved = band_move(&band, moves * STRIDE - WIDTH, moves * STRIDE);
        settled = moves == 40 ? moved : settled;
    }
    cr_assert_leq(moved.reserved, MOST_PEAKS * moved.total.peak + SLACK);
    cr_assert_leq(moved.total.in_use, 1.05 * grown.total.in_use);
#ifndef __SANITIZE_ADDRESS__
    cr_assert_lt(grown.system_allocations, WIDTH / STRIDE / 4);
    cr_assert_eq(moved.system_allocations, settled.system_allocations);
#endif

    const tufa_memory_report emptied = band_move(&band, WIDTH, WIDTH);
    cr_assert_lt(emptied.by_owner[TUFA_OWNER_GRID].in_use + emptied.by_owner[TUFA_OWNER_FIELD].in_use, 4096);
    band_free(&band);
}
