/* The memory pool, as its reports and its users see it. */
#include "support.h"

#define MIB ((size_t)1 << 20)

static tufa_memory_report report_of(tufa_context *context)
{
    return tufa_memory_query(context, tufa_context_space(context));
}

static tufa_context *limited_context(tufa_backend backend, size_t limit)
{
    tufa_context_options options = {.backend = backend};
    options.memory_limit[backend == TUFA_BACKEND_CUDA ? TUFA_DEVICE_MEMORY : TUFA_HOST_MEMORY] = limit;
    return test_context_with(options);
}

/* Unlike test_context, this keeps the pool's slabs under AddressSanitizer too. */
static tufa_context *pooling_context(tufa_backend backend)
{
    tufa_context_destroy(test_context(backend));
    tufa_context *context = nullptr;
    const tufa_status status = tufa_context_create(&(tufa_context_options){.backend = backend}, &context);
    ASSERT_OK(context, status);
    return context;
}

static void *take(tufa_context *context, size_t bytes)
{
    void *memory = nullptr;
    ASSERT_OK(context, tufa_memory_allocate(context, tufa_context_space(context), bytes, &memory));
    cr_assert_eq((uintptr_t)memory % 256, 0);
    return memory;
}

static tufa_field *field_on_cube(tufa_context *context, int32_t edge)
{
    const tufa_box box = tufa_box_of_size(edge, edge, edge);
    tufa_grid *grid = nullptr;
    tufa_field *field = nullptr;
    ASSERT_OK(context, tufa_grid_from_boxes(context, nullptr, &box, 1, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F32, 1, &field));
    tufa_grid_destroy(grid);
    return field;
}

static tufa_status create_heat(tufa_field *field, tufa_sweep **sweep)
{
    const tufa_sweep_options options = tufa_sweep_defaults(field);
    return tufa_sweep_create(tufa_field_grid(field), &tufa_heat, &options, sweep);
}

BACKEND_TEST(pool, counts_use_and_peak_by_owner)
{
    tufa_context *context = test_context(backend);
    tufa_memory_free(context, take(context, 3 * MIB));
    void *kept = take(context, MIB);
    tufa_field *field = field_on_cube(context, 64);

    const tufa_memory_report report = report_of(context);
    cr_assert_eq(report.by_owner[TUFA_OWNER_USER].in_use, MIB);
    cr_assert_eq(report.by_owner[TUFA_OWNER_USER].peak, 3 * MIB);
    cr_assert_geq(report.by_owner[TUFA_OWNER_FIELD].in_use, MIB);
    cr_assert_lt(report.by_owner[TUFA_OWNER_FIELD].in_use, MIB + MIB / 8);
    cr_assert_gt(report.by_owner[TUFA_OWNER_GRID].in_use, 0);
    cr_assert_eq(report.by_owner[TUFA_OWNER_SCRATCH].in_use, 0);
    size_t sum = 0;
    for (tufa_owner owner = 0; owner < TUFA_OWNER_COUNT; owner++)
        sum += report.by_owner[owner].in_use;
    cr_assert_eq(report.total.in_use, sum);
    cr_assert_geq(report.reserved, sum);

    tufa_field_destroy(field);
    tufa_memory_free(context, kept);
    tufa_memory_trim(context);
    cr_assert_eq(report_of(context).total.in_use, 0);
    cr_assert_eq(report_of(context).total.peak, report.total.peak);
    cr_assert_eq(report_of(context).reserved, 0);
    tufa_context_destroy(context);
}

BACKEND_TEST(pool, serves_one_owner_with_what_another_freed)
{
    tufa_context *context = pooling_context(backend);
    tufa_memory_free(context, take(context, 64 * MIB));
    const int64_t before = report_of(context).system_allocations;

    tufa_field_destroy(field_on_cube(context, 128));
    tufa_memory_free(context, take(context, 64 * MIB));

    cr_assert_eq(report_of(context).system_allocations, before);
    tufa_context_destroy(context);
}

BACKEND_TEST(pool, never_hands_out_bytes_twice)
{
    tufa_context *context = pooling_context(backend);
    struct {
        char *start;
        size_t bytes;
    } held[64] = {};
    uint64_t random = 1;
    for (int round = 0; round < 4000; round++) {
        const int i = (int)(random_bits(&random) % COUNT_OF(held));
        tufa_memory_free(context, held[i].start);
        held[i].bytes = 1 + random_bits(&random) % ((size_t)16 << round % 18);
        held[i].start = take(context, held[i].bytes);
        for (int j = 0; j < COUNT_OF(held); j++)
            if (j != i && (uintptr_t)held[i].start < (uintptr_t)held[j].start + held[j].bytes &&
                (uintptr_t)held[j].start < (uintptr_t)held[i].start + held[i].bytes)
                cr_assert_fail("two allocations overlap in round %d", round);
    }
    for (int i = 0; i < COUNT_OF(held); i++)
        tufa_memory_free(context, held[i].start);
    cr_assert_eq(report_of(context).total.in_use, 0);
    tufa_context_destroy(context);
}

BACKEND_TEST(pool, a_steady_loop_asks_the_system_for_nothing)
{
    tufa_context *context = pooling_context(backend);
    tufa_field *field = field_on_cube(context, 40);
    tufa_sweep *sweep = nullptr;
    ASSERT_OK(context, create_heat(field, &sweep));

    int64_t counts[8];
    for (int round = 0; round < COUNT_OF(counts); round++) {
        tufa_field_summary summary;
        ASSERT_OK(context, tufa_sweep_run(sweep, &(tufa_heat_params){0.1}, 9));
        ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
        counts[round] = tufa_memory_query(context, TUFA_HOST_MEMORY).system_allocations +
                        report_of(context).system_allocations;
        cr_assert_eq(counts[round], counts[0], "round %d", round);
    }
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(field);
    tufa_context_destroy(context);
}

BACKEND_TEST(pool, keeps_to_its_limit_by_giving_back_idle_memory)
{
    tufa_context *context = limited_context(backend, 32 * MIB);
    void *first = take(context, 20 * MIB), *second = nullptr;
    cr_assert_leq(report_of(context).available, 12 * MIB);
    ASSERT_FAILS(context, tufa_memory_allocate(context, tufa_context_space(context), 30 * MIB, &second),
                 TUFA_OUT_OF_MEMORY, "31457280");
    cr_assert_null(second);

    tufa_memory_free(context, first);
    tufa_memory_free(context, take(context, 30 * MIB));
    cr_assert_leq(report_of(context).reserved, 32 * MIB);
    tufa_context_destroy(context);
}

/* Frees a little more each round, so that each of the calls' allocations fails in turn. */
BACKEND_TEST(pool, a_failed_call_changes_nothing)
{
    tufa_context *context = limited_context(backend, 8 * MIB);
    tufa_field *field = field_on_cube(context, 24);
    ASSERT_OK(context, tufa_field_fill(field, 0, 2));
    const tufa_box box = tufa_box_of_size(70, 70, 70);
    const size_t before = report_of(context).total.in_use;

    enum {
        CRUMB = 2048
    };
    void **ballast = test_allocate(8 * MIB / CRUMB, sizeof *ballast);
    int count = 0, failures = 0;
    while (tufa_memory_allocate(context, tufa_context_space(context), CRUMB, &ballast[count]) == TUFA_OK)
        count++;
    for (bool failed = true; failed && count > 0; failures += failed) {
        tufa_memory_free(context, ballast[--count]);
        tufa_grid *grid = nullptr;
        tufa_sweep *sweep = nullptr;
        const tufa_status grid_status = tufa_grid_from_boxes(context, nullptr, &box, 1, &grid);
        cr_assert_eq(grid_status, grid ? TUFA_OK : TUFA_OUT_OF_MEMORY);
        tufa_grid_destroy(grid);
        const tufa_status sweep_status = create_heat(field, &sweep);
        cr_assert_eq(sweep_status, sweep ? TUFA_OK : TUFA_OUT_OF_MEMORY);
        tufa_sweep_destroy(sweep);
        cr_assert_eq(report_of(context).total.in_use, before + (size_t)count * CRUMB);
        failed = grid_status != TUFA_OK || sweep_status != TUFA_OK;
    }
    cr_assert(failures > 10 && count > 0, "%d failures, %d crumbs left", failures, count);

    tufa_field_summary summary;
    ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
    cr_assert_eq(summary.sum, 2 * 24 * 24 * 24);
    free(ballast);
    tufa_field_destroy(field);
    tufa_context_destroy(context);
}

BACKEND_TEST(pool, a_problem_beyond_the_machine_is_refused_at_once)
{
    tufa_context *context = test_context(backend);
    const tufa_box box = tufa_box_of_size(8000, 8000, 8000);
    tufa_grid *grid = nullptr;
    void *memory = nullptr;
    ASSERT_FAILS(context, tufa_memory_allocate(context, tufa_context_space(context), SIZE_MAX, &memory),
                 TUFA_OUT_OF_MEMORY, "bytes");
    ASSERT_FAILS(context, tufa_memory_allocate(context, tufa_context_space(context), MIB << 25, &memory),
                 TUFA_OUT_OF_MEMORY, "free");
    tufa_context_destroy(context);

    context = limited_context(backend, 256 * MIB);
    ASSERT_FAILS(context, tufa_grid_from_boxes(context, nullptr, &box, 1, &grid), TUFA_OUT_OF_MEMORY,
                 "bytes");
    cr_assert_null(grid);
    cr_assert_eq(report_of(context).total.in_use, 0);
    tufa_context_destroy(context);
}
