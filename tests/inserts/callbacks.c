/* Inserts from inside stencils, against a dense model. */
#include <stdlib.h>

#include "ledger.h"
#include "sow.h"

enum {
    REGION = 3, /* the label of every cell with this x */
};

static int64_t function_calls;

static void sow_plainly(tufa_site *site, const void *params)
{
    (void)params;
    function_calls++;
    const double u = tufa_site_get(site, 0);
    tufa_site_set(site, 0, u + 1);
    tufa_site_set(site, 1, tufa_site_get(site, 1));
    tufa_site_reduce(site, 0, 1);
    for (int dx = 1; dx >= -1; dx -= 2)
        if (!tufa_site_has_neighbor(site, dx, 0, 0))
            tufa_site_insert(site, dx, 0, 0, 0, dx > 0 ? u : u + 20);
    if ((tufa_site_coordinate(site, 0) + tufa_site_coordinate(site, 1) + tufa_site_step(site)) % 11 == 0) {
        tufa_site_insert(site, -2, 1, -3, 1, u);
        tufa_site_insert(site, -2, 1, -3, 1, u + 40);
        tufa_site_insert(site, 2, -1, 9, 0, u + 60);
    }
}

typedef struct {
    int offset[3], component;
    double extra;
} sow_call;

typedef struct {
    ledger book;
    tufa_sweep *sweep;
    bool has_region;
    int step;
    int64_t stepped; /* cells, in the model's last step */
} garden;

static bool is_present(const garden *g, tufa_point point)
{
    const ledger_cell *cell = ledger_find(&g->book, point);
    return cell && cell->active &&
           !(g->has_region && ledger_point(&g->book, (int)(cell - g->book.cells)).at[0] == REGION);
}

static int64_t note_calls(garden *g, const sow_call *call)
{
    ledger *book = &g->book;
    int64_t count = 0;
    for (int i = 0; i < book->count; i++) {
        const tufa_point from = ledger_point(book, i);
        tufa_point to = from;
        for (int axis = 0; axis < book->shape.dims; axis++)
            to.at[axis] += call->offset[axis];
        const bool is_made =
            abs(call->offset[0]) == 1 ? !is_present(g, to) : (from.at[0] + from.at[1] + g->step) % 11 == 0;
        if (is_made && is_present(g, from)) {
            ledger_note(book, to, call->component, book->cells[i].values[0] + call->extra);
            count++;
        }
    }
    return count;
}

/* Returns the number of inserts. A cell hears first from the lowest z, y and x: from the largest offset. */
static int64_t step_model(garden *g)
{
    static const sow_call calls[] = {{{1, 0, 0}, 0, 0},
                                     {{-1, 0, 0}, 0, 20},
                                     {{-2, 1, -3}, 1, 0},
                                     {{-2, 1, -3}, 1, 40},
                                     {{2, -1, 9}, 0, 60}};
    static const int order_by_dims[3][5] = {{4, 0, 1, 2, 3}, {2, 3, 0, 1, 4}, {4, 0, 1, 2, 3}};
    int64_t count = g->stepped = 0;
    for (int k = 0; k < COUNT_OF(calls); k++)
        count += note_calls(g, &calls[order_by_dims[g->book.shape.dims - 1][k]]);
    for (int i = 0; i < g->book.count; i++) {
        const bool is_stepped = is_present(g, ledger_point(&g->book, i));
        g->book.cells[i].values[0] += is_stepped;
        g->stepped += is_stepped;
    }
    g->step++;
    return count;
}

static void label_region(const garden *g, tufa_field *labels)
{
    tufa_box box = g->book.shape.box;
    box.lo[0] = REGION;
    box.hi[0] = REGION + 1;
    uint8_t label = REGION;
    const tufa_dense everywhere = {.data = &label, .type = TUFA_U8, .components = 1, .box = box};
    ASSERT_OK(g->book.context, tufa_field_import(labels, 0, &everywhere));
}

static garden garden_make(ledger book, const tufa_stencil *stencil, tufa_method method, bool has_region)
{
    garden g = {.book = book, .has_region = has_region};
    tufa_sweep_options options = {.fields = {book.field}, .method = method, .inserts = book.inserts};
    const tufa_boundary wall = {.place = TUFA_AT_REGION, .label = REGION};
    if (has_region) {
        ASSERT_OK(book.context, tufa_field_create(book.grid, TUFA_U8, 1, &options.labels));
        label_region(&g, options.labels);
        options.boundaries = &wall;
        options.boundary_count = 1;
    }
    ASSERT_OK(book.context, tufa_sweep_create(book.grid, stencil, &options, &g.sweep));
    tufa_field_destroy(options.labels);
    return g;
}

static void garden_free(garden *g)
{
    ledger_free(&g->book);
    tufa_sweep_destroy(g->sweep);
}

static void run_and_flush(garden *g, int steps)
{
    int64_t count = 0;
    for (int step = 0; step < steps; step++)
        count += step_model(g);
    ASSERT_OK(g->book.context, tufa_sweep_run(g->sweep, &(sow_params){}, steps));
    cr_assert_eq(tufa_inserts_count(g->book.inserts), count);
    cr_assert_eq(tufa_sweep_reduction(g->sweep, 0), (double)g->stepped);
    ledger_assert_agrees(&g->book);
    ledger_flush(&g->book);
}

/* The batch starts without room, so steps are retaken. */
static void assert_sows(tufa_context *context, const tufa_stencil *stencil, tufa_type type,
                        tufa_method method, const tufa_grid_options *shape)
{
    for (tufa_merge merge = TUFA_MERGE_SUM; merge <= TUFA_MERGE_LAST; merge++) {
        const tufa_inserts_options options = {
            .merge = merge, .replaces = merge == TUFA_MERGE_FIRST, .clips = true};
        garden g = garden_make(ledger_make(context, shape, type, options, merge), stencil, method, false);
        run_and_flush(&g, 1);
        if (type != TUFA_U8)
            run_and_flush(&g, 5);
        garden_free(&g);
    }
}

BACKEND_TEST(insert_callbacks, match_a_dense_model)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(ledger_shapes); s++)
        if (!ledger_shapes[s].unbounded)
            assert_sows(context, &sow, s == 1 ? TUFA_F64 : TUFA_F32, TUFA_METHOD_AUTO, &ledger_shapes[s]);
    assert_sows(context, &sow_integer, TUFA_I32, TUFA_METHOD_ONE_STEP, &ledger_shapes[0]);
    assert_sows(context, &sow_integer, TUFA_U8, TUFA_METHOD_AUTO, &ledger_shapes[1]);
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
    tufa_context_destroy(context);
}

BACKEND_TEST(insert_callbacks, full_blocks_insert_and_regions_do_not)
{
    tufa_context *context = test_context_with((tufa_context_options){backend, .threads = 3});
    const tufa_grid_options shape = {
        .dims = 3, .box = {{-40, -8, -8}, {29, 35, 27}}, .periodic = {true, false, true}};
    for (int has_region = 0; has_region <= 1; has_region++) {
        ledger book = ledger_make(context, &shape, TUFA_F32,
                                  (tufa_inserts_options){.merge = TUFA_MERGE_LAST, .clips = true}, 1);
        ASSERT_OK(context, tufa_grid_add_box(book.grid, &shape.box));
        for (int i = 0; i < book.count; i++)
            if (!book.cells[i].active)
                book.cells[i] = (ledger_cell){.active = true, .values = {0, LEDGER_FILLING}};
        garden g = garden_make(book, &sow, TUFA_METHOD_AUTO, has_region);
        run_and_flush(&g, 4);
        garden_free(&g);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(insert_callbacks, a_failed_step_leaves_no_inserts)
{
    tufa_context *context = test_context(backend);
    static const char *const words[] = {[SOW_NAN] = "NaN",
                                        [SOW_TOO_MANY] = "more inserts than the 5",
                                        [SOW_TOO_FAR] = "inserts at (-128, 0, 0)",
                                        [SOW_NO_COMPONENT] = "inserts into component 2"};
    for (sow_misdeed misdeed = SOW_NAN; misdeed <= SOW_NO_COMPONENT; misdeed++) {
        garden g = garden_make(ledger_make(context, &ledger_shapes[0], TUFA_F32, (tufa_inserts_options){}, 1),
                               &sow, TUFA_METHOD_AUTO, false);
        const bool is_named = backend == TUFA_BACKEND_CPU || misdeed == SOW_NAN;
        ASSERT_FAILS(context, tufa_sweep_run(g.sweep, &(sow_params){misdeed, 2}, 9),
                     misdeed == SOW_NAN ? TUFA_DIVERGED : TUFA_BAD_STENCIL,
                     is_named ? words[misdeed] : "step 2");
        cr_assert_eq(tufa_sweep_step(g.sweep), 2);
        step_model(&g);
        step_model(&g);
        ledger_flush(&g.book);
        run_and_flush(&g, 1);
        garden_free(&g);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(insert_callbacks, a_step_whose_inserts_find_no_memory_is_not_taken)
{
    constexpr size_t limit = 16 << 20;
    tufa_context *context = test_context_with(
        (tufa_context_options){backend, .memory_limit = {limit, limit}, .separate_allocations = true});
    garden g = garden_make(ledger_make(context, &ledger_shapes[0], TUFA_F32, (tufa_inserts_options){}, 1),
                           &sow, TUFA_METHOD_AUTO, false);
    void *ballast;
    const size_t available = tufa_memory_query(context, tufa_context_space(context)).available;
    ASSERT_OK(context,
              tufa_memory_allocate(context, tufa_context_space(context), available - 8192, &ballast));
    ASSERT_FAILS(context, tufa_sweep_run(g.sweep, &(sow_params){}, 3), TUFA_OUT_OF_MEMORY, "");
    tufa_memory_free(context, ballast);
    cr_assert(tufa_sweep_step(g.sweep) == 0 && tufa_inserts_count(g.book.inserts) == 0);
    run_and_flush(&g, 3);
    garden_free(&g);
    tufa_context_destroy(context);
}

Test(cpu_insert_callbacks, the_checking_mode_plain_functions_and_portable_loops_agree)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .simd = TUFA_SIMD_PORTABLE});
    const tufa_stencil plain = tufa_stencil_from_function("plain", &sow.spec, sow_plainly);
    for (int s = 0; s < 3; s++) {
        assert_sows(context, &sow, TUFA_F32, TUFA_METHOD_AUTO, &ledger_shapes[s]);
        assert_sows(context, &sow, TUFA_F64, TUFA_METHOD_CHECKED, &ledger_shapes[s]);
        assert_sows(context, &plain, TUFA_I32, TUFA_METHOD_AUTO, &ledger_shapes[s]);
    }
    garden g = garden_make(ledger_make(context, &ledger_shapes[0], TUFA_F32, (tufa_inserts_options){}, 1),
                           &plain, TUFA_METHOD_AUTO, false);
    function_calls = 0;
    run_and_flush(&g, 3);
    cr_assert_eq(function_calls, 3 * g.stepped);
    garden_free(&g);
    tufa_context_destroy(context);
}

Test(cpu_insert_callbacks, sweeps_that_cannot_insert_are_refused)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    garden g = garden_make(ledger_make(context, &ledger_shapes[4], TUFA_F32, (tufa_inserts_options){}, 1),
                           &sow, TUFA_METHOD_AUTO, false);
    ledger other = ledger_make(context, &ledger_shapes[4], TUFA_F32, (tufa_inserts_options){}, 1);
    tufa_grid *grid = g.book.grid;
    tufa_sweep *sweep;
    tufa_sweep_options options = tufa_sweep_defaults(g.book.field);
    ASSERT_FAILS(context, tufa_sweep_create(grid, &sow, &options, &sweep), TUFA_INVALID, "no batch");
    options.inserts = other.inserts;
    ASSERT_FAILS(context, tufa_sweep_create(grid, &sow, &options, &sweep), TUFA_INVALID, "another grid");
    options.inserts = g.book.inserts;
    ASSERT_FAILS(context, tufa_sweep_create(grid, &tufa_gray_scott, &options, &sweep), TUFA_INVALID,
                 "declares 0 inserts");
    const tufa_stencil greedy =
        tufa_stencil_from_function("greedy", &(tufa_stencil_spec){.inserts = 257}, sow_plainly);
    ASSERT_FAILS(context, tufa_sweep_create(grid, &greedy, &options, &sweep), TUFA_INVALID, "0 to 256");
    options.method = TUFA_METHOD_FUSED;
    ASSERT_FAILS(context, tufa_sweep_create(grid, &sow, &options, &sweep), TUFA_UNSUPPORTED, "fused");
    ASSERT_FAILS(context, tufa_sweep_apply(g.sweep, &(sow_params){}, g.book.field, other.field), TUFA_INVALID,
                 "not applied");

    tufa_appender appender;
    ASSERT_OK(context, tufa_inserts_begin(g.book.inserts, 1, TUFA_HOST_MEMORY, &appender));
    ASSERT_FAILS(context, tufa_sweep_run(g.sweep, &(sow_params){}, 1), TUFA_INVALID, "appender out");
    ledger_free(&other);
    garden_free(&g);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, inserts_from_callbacks)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    garden g = garden_make(ledger_make(context, &ledger_shapes[0], TUFA_F32, (tufa_inserts_options){}, 1),
                           &sow, TUFA_METHOD_AUTO, false);
    run_and_flush(&g, 2);
    garden_free(&g);
    tufa_context_destroy(context);
}

Test(toolkit, stencils_that_insert_compile)
{
    tufa_context *context = compiling_context();
    ASSERT_OK(context, tufa_stencil_compile(context, &sow, TUFA_F32, 3, 90));
    ASSERT_OK(context, tufa_stencil_compile(context, &sow, TUFA_F64, 1, 90));
    ASSERT_OK(context, tufa_stencil_compile(context, &sow_integer, TUFA_U8, 2, 90));
    tufa_context_destroy(context);
}
