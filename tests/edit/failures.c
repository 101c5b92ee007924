/* A failed edit changes nothing, and what an edit has made stale is refused. */
#include <math.h>

#include <tufa/stencils/heat.h>

#include "edit/model.h"
#include "solve/diffusion_squeeze.h"

static const scene_spec seamed = {{13, 16, 9}, BLOBS, .periodic = "xy", .origin = {-5, 0, 0}};

/* Gives an edit ever more room until it succeeds. Returns how many different allocations failed. */
static int edit_when_it_fits(edit_model *model, const edit *edit)
{
    enum {
        ROOM_STEP = 192
    };
    tufa_context *context = model->context;
    const tufa_space space = tufa_context_space(context);
    const tufa_memory_report before = tufa_memory_query(context, space);
    int failures = 0;
    for (size_t room = 0, reached = SIZE_MAX; room < before.available; room += ROOM_STEP + room / 32) {
        void *ballast;
        ASSERT_OK(context, tufa_memory_allocate(context, space, before.available - room, &ballast));
        const int64_t allocations = tufa_memory_query(context, space).system_allocations;
        const tufa_status status = edit_perform(model, edit);
        tufa_memory_free(context, ballast);
        if (status == TUFA_OK)
            break;
        ASSERT_FAILS(context, status, TUFA_OUT_OF_MEMORY, "bytes are needed");
        const tufa_memory_report after = tufa_memory_query(context, space);
        cr_assert(after.total.in_use == before.total.in_use && tufa_grid_version(model->grid) == 0);
        if (reached != (size_t)(after.system_allocations - allocations)) {
            reached = after.system_allocations - allocations;
            failures++;
            model_assert_current(model);
        }
    }
    return failures;
}

BACKEND_TEST(edit, running_out_of_memory_changes_nothing)
{
    tufa_context *context = tight_context(backend);
    for (edit_kind kind = 0; kind < EDIT_KINDS; kind++) {
        edit_model model = model_make(context, &seamed, false);
        edit edit = edit_make(&model, kind);
        cr_assert_gt(edit_when_it_fits(&model, &edit), 2, "edit %d", kind);
        model_follow(&model, &edit);
        edit_free(&edit);
        model_free(&model);
        cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
    }
    tufa_context_destroy(context);
}

static void assert_bad_input_is_refused(const edit_model *model, tufa_grid *stranger, tufa_field *foreign)
{
    tufa_context *context = model->context;
    tufa_grid *grid = model->grid;
    tufa_field *field = model->fields[0];
    const tufa_point cells[] = {{{0, 0, 0}}, {{0, 0, 9}}, {{INT32_MIN, INT32_MAX, INT32_MIN}}};
    const tufa_reach reach = {TUFA_BOX, 1};
#define REFUSED(call, words) ASSERT_FAILS(context, call, TUFA_INVALID, words)
    REFUSED(tufa_grid_add_cells(grid, cells, 2, TUFA_HOST_MEMORY), "(0, 0, 9) lies outside");
    REFUSED(tufa_grid_add_cells(grid, cells + 2, 1, TUFA_HOST_MEMORY), "outside");
    REFUSED(tufa_grid_add_cells(grid, cells, -1, TUFA_HOST_MEMORY), "negative");
    REFUSED(tufa_grid_add_cells(grid, cells, 1, TUFA_DEVICE_MEMORY), "memory space");
    REFUSED(tufa_grid_remove_cells(grid, nullptr, 1, TUFA_HOST_MEMORY), "NULL");
    REFUSED(tufa_grid_add_box(grid, &(tufa_box){{-6, 0, 0}, {1, 1, 1}}), "outside the grid's box");
    REFUSED(tufa_grid_add_box(grid, nullptr), "NULL");
    REFUSED(tufa_grid_remove_box(grid, &(tufa_box){{2, 0, 0}, {1, 1, 1}}), "low corner");
    REFUSED(tufa_grid_remove_selected(grid, nullptr), "needs a field");
    REFUSED(tufa_grid_remove_selected(grid, &(tufa_selection){.field = foreign}), "needs a field");
    REFUSED(tufa_grid_remove_selected(grid, &(tufa_selection){field, .component = 2}), "no component 2");
    REFUSED(tufa_grid_keep_near(grid, &(tufa_selection){field, .lo = NAN}, reach), "range");
    REFUSED(tufa_grid_keep_near(grid, nullptr, reach), "needs a field");
    REFUSED(tufa_grid_remove_if(grid, nullptr, nullptr), "NULL");
    REFUSED(tufa_grid_dilate(grid, (tufa_reach){TUFA_STAR, 9}), "radius");
    REFUSED(tufa_grid_erode(grid, (tufa_reach){TUFA_STAR, -1}), "radius");
    REFUSED(tufa_grid_unite(grid, stranger), "outside the grid's box");
    REFUSED(tufa_grid_subtract(grid, nullptr), "same context");
    REFUSED(tufa_field_tag_padding(field, 2, reach), "no component 2");
    REFUSED(tufa_field_set_filling(field, -1, (tufa_filling){}), "no component -1");
#undef REFUSED
}

BACKEND_TEST(edit, bad_input_and_frozen_grids_change_nothing)
{
    tufa_context *context = test_context(backend);
    edit_model model = model_make(context, &seamed, false);
    edit_model other = model_make(context, &(scene_spec){{3, 3, 12}, .pattern = FULL}, false);
    const size_t held = tufa_memory_query(context, tufa_context_space(context)).total.in_use;
    assert_bad_input_is_refused(&model, other.grid, other.fields[0]);

    tufa_diffusion *diffusion;
    ASSERT_OK(context, tufa_diffusion_create(model.grid, nullptr, &diffusion));
    for (edit_kind kind = 0; kind < EDIT_KINDS; kind++) {
        edit edit = edit_make(&model, kind);
        ASSERT_FAILS(context, edit_perform(&model, &edit), TUFA_INVALID, "frozen");
        edit_free(&edit);
    }
    tufa_diffusion_destroy(diffusion);
    model_assert_current(&model);
    cr_assert_eq(tufa_grid_version(model.grid), 0);
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, held);

    /* Once thawed, it may even be combined with itself. */
    ASSERT_OK(context, tufa_grid_unite(model.grid, model.grid));
    ASSERT_OK(context, tufa_grid_intersect(model.grid, model.grid));
    model_assert_current(&model);
    const tufa_box all = {{INT32_MIN, INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX, INT32_MAX}};
    ASSERT_OK(context, tufa_grid_remove_box(model.grid, &all));
    cr_assert_eq(tufa_grid_topology(model.grid)->block_count, 0);
    model_free(&model);
    model_free(&other);
    tufa_context_destroy(context);
}

Test(cpu_edit, stale_accessors_and_components_are_refused)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    edit_model model = model_make(context, &(scene_spec){{9, 9}, .pattern = FULL}, false);
    tufa_components *components;
    tufa_field *keep;
    tufa_sparse_accessor old, fresh;
    ASSERT_OK(context, tufa_components_find(model.grid, &components));
    ASSERT_OK(context, tufa_field_create(model.grid, TUFA_U8, 1, &keep));
    ASSERT_OK(context, tufa_field_access(components->numbers, TUFA_HOST_MEMORY, &old));
    cr_assert(tufa_sparse_set(&old, 4, 4, 0) && tufa_sparse_has_neighbor(&old, 1, 0, 0));

    ASSERT_OK(context, tufa_grid_erode(model.grid, (tufa_reach){TUFA_STAR, 1}));
    ASSERT_OK(context, tufa_grid_dilate(model.grid, (tufa_reach){TUFA_STAR, 1}));
    cr_assert_not(tufa_sparse_is_current(&old) || tufa_sparse_has_neighbor(&old, 1, 0, 0));
    cr_assert_not(tufa_sparse_set(&old, 4, 4, 0) || tufa_sparse_set_in_block(&old, 0, 33));
    ASSERT_FAILS(context, tufa_components_keep_spanning(components, 0, keep), TUFA_INVALID, "edited");
    ASSERT_OK(context, tufa_field_access(components->numbers, TUFA_HOST_MEMORY, &fresh));
    cr_assert(tufa_sparse_set(&fresh, 0, 4, 0));
    cr_assert_eq(tufa_sparse_get(int32_t, &fresh, 0), -1);
    cr_assert_eq(tufa_sparse_neighbor(int32_t, &fresh, 1, 0, 0, 0), 0);

    tufa_components_destroy(components);
    tufa_field_destroy(keep);
    model_free(&model);
    tufa_context_destroy(context);
}

/* The edit itself fitted, but the sweep's second copy does not. */
BACKEND_TEST(edit, a_sweep_that_cannot_follow_for_want_of_memory_does_so_later)
{
    tufa_context *context = tight_context(backend);
    const tufa_space space = tufa_context_space(context);
    const tufa_heat_params params = {0.125};
    tufa_grid *grid;
    tufa_field *field;
    tufa_sweep *sweep;
    void *ballast;
    ASSERT_OK(context,
              tufa_grid_from_points(context, &(tufa_grid_options){.unbounded = true}, nullptr, 0, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F32, 1, &field));
    ASSERT_OK(context, tufa_field_set_filling(field, 0, (tufa_filling){.value = 1}));
    const tufa_boundary cold = {TUFA_AT_INACTIVE, .condition = TUFA_FIXED_VALUE};
    const tufa_sweep_options options = {{field}, .boundaries = &cold, .boundary_count = 1};
    ASSERT_OK(context, tufa_sweep_create(grid, &tufa_heat, &options, &sweep));
    ASSERT_OK(context, tufa_sweep_run(sweep, &params, 1));
    ASSERT_OK(context, tufa_grid_add_box(grid, &(tufa_box){{-10, -10, -10}, {10, 10, 10}}));

    ASSERT_OK(context,
              tufa_memory_allocate(context, space, tufa_memory_query(context, space).available, &ballast));
    ASSERT_FAILS(context, tufa_sweep_run(sweep, &params, 1), TUFA_OUT_OF_MEMORY, "");
    tufa_memory_free(context, ballast);
    ASSERT_OK(context, tufa_sweep_run(sweep, &params, 1));
    tufa_field_summary summary;
    ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
    cr_assert_eq(summary.sum, 20 * 20 * 20 - params.alpha * 6 * 20 * 20);
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}

static bool try_to_dilate(int64_t done [[maybe_unused]], int64_t total [[maybe_unused]], void *user)
{
    tufa_grid *grid = user;
    ASSERT_FAILS(tufa_grid_context(grid), tufa_grid_dilate(grid, (tufa_reach){TUFA_BOX, 8}), TUFA_INVALID,
                 "during a sweep's run");
    return false;
}

Test(cpu_edit, an_edit_from_within_a_run_is_refused)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_grid *grid;
    tufa_field *field;
    tufa_sweep *sweep;
    ASSERT_OK(context, tufa_grid_from_points(context, &(tufa_grid_options){.unbounded = true},
                                             &(tufa_point){}, 1, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F32, 1, &field));
    ASSERT_OK(context, tufa_sweep_create(grid, &tufa_heat, &(tufa_sweep_options){.fields = {field}}, &sweep));
    tufa_context_set_progress(context, try_to_dilate, grid);
    ASSERT_FAILS(context, tufa_sweep_run(sweep, &(tufa_heat_params){0.125}, 10000), TUFA_CANCELLED, "");
    ASSERT_OK(context, tufa_grid_dilate(grid, (tufa_reach){TUFA_STAR, 1}));
    cr_assert_eq(tufa_grid_active_count(grid), 7);
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}
