/* Counts and offsets past 2^31. One byte a value keeps these affordable. */
#include "stencils/mix.h"
#include "stencils/odd.h"
#include "support.h"

static tufa_field *bytes_on_box(tufa_context *context, tufa_box box, int components)
{
    tufa_grid *grid = nullptr;
    tufa_field *field = nullptr;
    ASSERT_OK(context, tufa_grid_from_boxes(context, nullptr, &box, 1, &grid));
    cr_assert_eq(tufa_grid_active_count(grid), tufa_box_volume(&box));
    cr_assert_gt(components * tufa_box_volume(&box), INT32_MAX);
    ASSERT_OK(context, tufa_field_create(grid, TUFA_U8, components, &field));
    tufa_grid_destroy(grid);
    return field;
}

/* An array of one byte, for the cell this far below the far corner: the last in memory. */
static tufa_dense near_corner(uint8_t *value, const tufa_box *box, int depth)
{
    const int32_t *hi = box->hi;
    const tufa_box cell = {{hi[0] - 1, hi[1] - 1, hi[2] - 1 - depth}, {hi[0], hi[1], hi[2] - depth}};
    return tufa_dense_make(value, &(tufa_dense_format){.box = cell, .type = TUFA_U8});
}

static void sweep_by(tufa_method method, tufa_field *field, const tufa_stencil *stencil, const void *params,
                     int steps, double *reduction)
{
    tufa_grid *grid = tufa_field_grid(field);
    const tufa_sweep_options options = {.fields = {field}, .method = method};
    tufa_sweep *sweep = nullptr;
    ASSERT_OK(tufa_grid_context(grid), tufa_sweep_create(grid, stencil, &options, &sweep));
    ASSERT_OK(tufa_grid_context(grid), tufa_sweep_run(sweep, params, steps));
    if (reduction)
        *reduction = tufa_sweep_reduction(sweep, 0);
    tufa_sweep_destroy(sweep);
}

BACKEND_TEST(large, cells_pass_2_31)
{
    tufa_context *context = test_context(backend);
    skip_without_memory(context, 8);
    const tufa_box box = tufa_box_of_size(1297, 1296, 1290);
    tufa_field *field = bytes_on_box(context, box, 1);

    /* One fused pass, and on the GPU a step by each other method, carry a mark up to the corner. */
    const int fused = backend == TUFA_BACKEND_CUDA ? 5 : 2,
              steps = backend == TUFA_BACKEND_CUDA ? fused + 2 : fused;
    uint8_t mark = 100;
    const tufa_dense start = near_corner(&mark, &box, steps), corner = near_corner(&mark, &box, 0);
    double reduction = 0;
    ASSERT_OK(context, tufa_field_import(field, 0, &start));
    sweep_by(TUFA_METHOD_FUSED, field, &climb, nullptr, fused, &reduction);
    if (backend == TUFA_BACKEND_CUDA) {
        sweep_by(TUFA_METHOD_INDEX_TILE, field, &climb, nullptr, 1, &reduction);
        sweep_by(TUFA_METHOD_WHOLE_BLOCK, field, &climb, nullptr, 1, &reduction);
    }
    ASSERT_OK(context, tufa_field_export(field, 0, &corner, 0));
    cr_assert_eq(mark, 100 + steps);

    /* Plane z holds the smaller of z + 1 and the step count. */
    double total = 100;
    for (int z = 0; z < box.hi[2]; z++)
        total += (double)box.hi[0] * box.hi[1] * (z < steps ? z + 1 : steps);
    tufa_field_summary summary;
    ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
    cr_assert_eq(summary.sum, total);
    cr_assert_eq(reduction, total);
    tufa_field_destroy(field);
    tufa_context_destroy(context);
}

BACKEND_TEST(large, components_times_cells_pass_2_31)
{
    enum {
        LAST = TUFA_MAX_COMPONENTS - 1
    };
    tufa_context *context = test_context(backend);
    skip_without_memory(context, 6);
    const tufa_box box = tufa_box_of_size(328, 328, 321);
    tufa_field *field = bytes_on_box(context, box, TUFA_MAX_COMPONENTS);
    uint8_t mark = 20;
    const tufa_dense corner = near_corner(&mark, &box, 0);
    ASSERT_OK(context, tufa_field_fill(field, LAST, 2));
    ASSERT_OK(context, tufa_field_import(field, LAST, &corner));

    /* Each component becomes 5 times itself, plus 3 times the next, plus the bias. */
    sweep_by(TUFA_METHOD_AUTO, field, &integer_widest, &(mix_params){.bias = 1}, 1, nullptr);
    ASSERT_OK(context, tufa_field_export(field, LAST, &corner, 0));
    cr_assert_eq(mark, 101);
    tufa_field_summary summary;
    ASSERT_OK(context, tufa_field_summarize(field, LAST - 1, &summary));
    cr_assert_eq(summary.sum, 7 * (double)(tufa_box_volume(&box) - 1) + 61);
    tufa_field_destroy(field);
    tufa_context_destroy(context);
}
