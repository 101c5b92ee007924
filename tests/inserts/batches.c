/* Lists and appenders against a dense model, and the bits of long sums. */
#include <math.h>
#include <stdlib.h>

#include "ledger.h"
#include "loops.h"

enum {
    ROUND_CELLS = 301,
};

/* A third of them crowd into a few cells. They stray from the box only where it wraps or the batch clips. */
static tufa_point random_cell(const ledger *book, uint64_t *seed)
{
    const int choices = random_bits(seed) % 3 ? book->count : 2;
    tufa_point cell = ledger_point(book, (int)(random_bits(seed) % (uint64_t)choices));
    for (int axis = 0; axis < 3; axis++)
        if (book->shape.periodic[axis] || (book->options.clips && !book->shape.unbounded))
            cell.at[axis] += random_bits(seed) % 4 ? 0 : (int)(random_bits(seed) % 2001) - 1000;
    return cell;
}

static double random_value(const ledger *book, uint64_t *seed)
{
    return (double)(random_bits(seed) % 40) - (tufa_field_type(book->field) == TUFA_U8 ? 0 : 20);
}

static void add_list(ledger *book, bool from_host, uint64_t *seed)
{
    tufa_context *context = book->context;
    const tufa_type type = tufa_field_type(book->field);
    const size_t size = (size_t)tufa_type_size(type), bytes = size * ROUND_CELLS * LEDGER_COMPONENTS;
    tufa_point cells[ROUND_CELLS];
    char *values = test_allocate(1, bytes), *next = values;
    for (int i = 0; i < ROUND_CELLS; i++) {
        cells[i] = random_cell(book, seed);
        for (int f = 0; f < LEDGER_COMPONENTS; f++, next += size) {
            const double value = random_value(book, seed);
            tufa_value_store(next, type, value);
            ledger_note(book, cells[i], f, value);
        }
    }
    tufa_point *own_cells = copy_to_context(context, cells, sizeof cells);
    void *own_values = copy_to_context(context, values, bytes);
    ASSERT_OK(context, from_host
                           ? tufa_inserts_add(book->inserts, cells, values, ROUND_CELLS, TUFA_HOST_MEMORY)
                           : tufa_inserts_add(book->inserts, own_cells, own_values, ROUND_CELLS,
                                              tufa_context_space(context)));
    tufa_memory_free(context, own_cells);
    tufa_memory_free(context, own_values);
    free(values);
}

static void append_some(ledger *book, uint64_t *seed)
{
    entry entries[ROUND_CELLS];
    for (int i = 0; i < ROUND_CELLS; i++) {
        entries[i].cell = random_cell(book, seed);
        entries[i].component = (int)(random_bits(seed) % LEDGER_COMPONENTS);
        entries[i].value = random_value(book, seed);
        entries[i].order = (uint32_t)i * (UINT32_MAX / ROUND_CELLS);
        ledger_note(book, entries[i].cell, entries[i].component, entries[i].value);
    }
    ASSERT_OK(book->context,
              append_all(book->context, book->inserts, entries, ROUND_CELLS, ROUND_CELLS, nullptr));
}

static void assert_random_batches_agree(tufa_context *context, int trials)
{
    static const tufa_type types[] = {TUFA_F32, TUFA_F64, TUFA_I32, TUFA_U8, TUFA_F16};
    for (int trial = 0; trial < trials; trial++) {
        uint64_t seed = (uint64_t)trial + 1;
        const tufa_inserts_options options = {
            .merge = (tufa_merge)(trial % 5), .replaces = trial / 25 % 2, .clips = random_bits(&seed) % 2};
        ledger book = ledger_make(context, &ledger_shapes[trial % COUNT_OF(ledger_shapes)],
                                  types[trial / 5 % 5], options, seed);
        for (int flush = 0; flush < 2; flush++) {
            for (int round = 0; round < 3; round++) {
                const int way = (int)(random_bits(&seed) % 3);
                if (way == 2)
                    append_some(&book, &seed);
                else
                    add_list(&book, way, &seed);
            }
            ledger_flush(&book);
        }
        ledger_free(&book);
    }
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
    tufa_context_destroy(context);
}

BACKEND_TEST(inserts, random_lists_and_appenders_match_a_dense_model)
{
    assert_random_batches_agree(test_context(backend), 150);
}

Test(cuda_sanitize, batches_of_inserts)
{
    assert_random_batches_agree(
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true}), 4);
}

/* What the first entry's cell holds after a flush into an empty, unbounded grid. */
static double merge_entries(tufa_context *context, tufa_merge merge, const entry *entries, int count)
{
    tufa_grid *grid;
    tufa_field *field;
    tufa_inserts *inserts;
    ASSERT_OK(context,
              tufa_grid_from_points(context, &(tufa_grid_options){.unbounded = true}, nullptr, 0, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F64, 1, &field));
    ASSERT_OK(context, tufa_inserts_create(field, &(tufa_inserts_options){.merge = merge}, &inserts));
    ASSERT_OK(context, append_all(context, inserts, entries, count, count, nullptr));
    ASSERT_OK(context, tufa_inserts_flush(inserts));
    const double value = ledger_value(field, entries->cell);
    tufa_inserts_destroy(inserts);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    return value;
}

BACKEND_TEST(inserts, a_million_values_in_one_cell_give_the_same_bits_everywhere)
{
    constexpr int count = 1000000;
    entry *entries = test_allocate(count + 1, sizeof *entries);
    for (int i = 0; i < count; i++)
        entries[i] = (entry){{{-3, 4, -5}}, 0, 1.0 / (i + 1), (uint32_t)i / 1000};
    tufa_context *serial = test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = 1});
    const double expected = merge_entries(serial, TUFA_MERGE_SUM, entries, count);
    constexpr double euler_gamma = 0.57721566490153286;
    cr_assert_float_eq(expected, log(count) + euler_gamma + 0.5 / count, 1e-12);

    /* Neither the order of arrival nor another cell's values may change the sum. */
    uint64_t seed = 1;
    for (int i = count - 1; i > 0; i--) {
        entry *other = &entries[random_bits(&seed) % (uint64_t)(i + 1)];
        const entry swapped = *other;
        *other = entries[i];
        entries[i] = swapped;
    }
    entries[count] = (entry){{{-9, -9, -9}}, 0, 1, 0};
    tufa_context *context = test_context_with((tufa_context_options){backend, .threads = 3});
    cr_assert_eq(merge_entries(context, TUFA_MERGE_SUM, entries, count + 1), expected);
    tufa_context_destroy(context);
    tufa_context_destroy(serial);
    free(entries);
}

BACKEND_TEST(inserts, ties_go_by_size_nan_spreads_and_far_cells_stay_apart)
{
    tufa_context *context = test_context(backend);
    const entry ties[] = {{.value = 2}, {.value = -1}, {.value = 3}, {.value = -1.5}, {.value = 0.25}};
    cr_assert_eq(merge_entries(context, TUFA_MERGE_FIRST, ties, COUNT_OF(ties)), -1.5);
    cr_assert_eq(merge_entries(context, TUFA_MERGE_LAST, ties, COUNT_OF(ties)), 3);

    const entry spoilt[] = {{.value = 2}, {.value = NAN, .order = 1}, {.value = 3, .order = 2}};
    cr_assert(isnan(merge_entries(context, TUFA_MERGE_MIN, spoilt, COUNT_OF(spoilt))));
    cr_assert(isnan(merge_entries(context, TUFA_MERGE_MAX, spoilt, COUNT_OF(spoilt))));
    cr_assert_eq(merge_entries(context, TUFA_MERGE_FIRST, spoilt, COUNT_OF(spoilt)), 2);

    /* The corners of the largest box, whose coordinates take more than 64 bits. */
    constexpr int32_t far = TUFA_MAX_EXTENT_3D / 2;
    entry corners[24];
    for (int i = 0; i < COUNT_OF(corners); i++)
        corners[i] = (entry){
            {{i & 1 ? far - 1 : -far, i & 2 ? far - 1 : -far, i & 4 ? far - 1 : -far}}, 0, i, (uint32_t)i};
    for (int i = 0; i < 8; i++)
        cr_assert_eq(merge_entries(context, TUFA_MERGE_SUM, corners + i, COUNT_OF(corners) - i), 3 * i + 24);
    tufa_context_destroy(context);
}

#ifndef __SANITIZE_ADDRESS__
BACKEND_TEST(inserts, a_steady_loop_allocates_nothing)
{
    tufa_context *context = test_context(backend);
    ledger book = ledger_make(context, &ledger_shapes[0], TUFA_F32, (tufa_inserts_options){}, 1);
    uint64_t seed = 2;
    int64_t allocations = 0;
    for (int flush = 0; flush < 20; flush++) {
        if (flush == 10)
            allocations = tufa_memory_query(context, tufa_context_space(context)).system_allocations;
        add_list(&book, true, &seed);
        append_some(&book, &seed);
        ledger_flush(&book);
    }
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).system_allocations, allocations);
    ledger_free(&book);
    tufa_context_destroy(context);
}
#endif
