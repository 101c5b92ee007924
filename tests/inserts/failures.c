/* Calls that fail lose nothing unseen, and change nothing. */
#include <stdlib.h>

#include "ledger.h"
#include "loops.h"

static const tufa_grid_options *const walled = &ledger_shapes[3];

static void add_one(ledger *book, tufa_point cell)
{
    ASSERT_OK(book->context, tufa_inserts_add(book->inserts, &cell, (float[]){1, 2}, 1, TUFA_HOST_MEMORY));
    ledger_note(book, cell, 0, 1);
    ledger_note(book, cell, 1, 2);
}

BACKEND_TEST(inserts, an_appender_that_overflows_fails_and_can_try_again)
{
    tufa_context *context = test_context(backend);
    ledger book = ledger_make(context, walled, TUFA_F32, (tufa_inserts_options){.capacity = 3}, 1);
    add_one(&book, ledger_point(&book, 0));
    entry entries[500];
    for (int i = 0; i < COUNT_OF(entries); i++) {
        entries[i] = (entry){ledger_point(&book, i), 1, i, 0};
        ledger_note(&book, entries[i].cell, 1, i);
    }
    int64_t calls = 0;
    ASSERT_FAILS(context, append_all(context, book.inserts, entries, 500, 10, &calls), TUFA_INVALID,
                 "500 values were appended, with room for 10");
    ASSERT_FAILS(context, append_all(context, book.inserts, &(entry){.component = 2}, 1, 1, nullptr),
                 TUFA_INVALID, "component 2");
    ASSERT_FAILS(context, append_all(context, book.inserts, &(entry){.component = -1}, 1, 1, nullptr),
                 TUFA_INVALID, "component -1");
    cr_assert_eq(tufa_inserts_count(book.inserts), 2);
    ASSERT_OK(context, append_all(context, book.inserts, entries, 500, calls, nullptr));
    cr_assert_eq(tufa_inserts_count(book.inserts), 502);
    ledger_flush(&book);
    ledger_free(&book);
    tufa_context_destroy(context);
}

static void assert_flush_fails(const ledger *book, tufa_status status, const char *words)
{
    const int64_t count = tufa_inserts_count(book->inserts), version = tufa_grid_version(book->grid);
    ASSERT_FAILS(book->context, tufa_inserts_flush(book->inserts), status, words);
    cr_assert(tufa_inserts_count(book->inserts) == count && tufa_grid_version(book->grid) == version);
    ledger_assert_agrees(book);
}

BACKEND_TEST(inserts, bad_input_is_refused_and_changes_nothing)
{
    tufa_context *context = test_context(backend);
    ledger book = ledger_make(context, walled, TUFA_F32, (tufa_inserts_options){}, 1);
    tufa_inserts *inserts = book.inserts, *other;
    ASSERT_FAILS(
        context,
        tufa_inserts_create(book.field, &(tufa_inserts_options){.merge = TUFA_MERGE_LAST + 1}, &other),
        TUFA_INVALID, "unknown");
    ASSERT_FAILS(context, tufa_inserts_create(book.field, &(tufa_inserts_options){.capacity = -1}, &other),
                 TUFA_INVALID, "-1 inserts");
    const tufa_point cell = {};
    const float values[LEDGER_COMPONENTS] = {};
    ASSERT_FAILS(context, tufa_inserts_add(inserts, &cell, nullptr, 1, TUFA_HOST_MEMORY), TUFA_INVALID,
                 "NULL");
    ASSERT_FAILS(context, tufa_inserts_add(inserts, &cell, values, 1, TUFA_DEVICE_MEMORY), TUFA_INVALID,
                 "space");
    ASSERT_FAILS(context, tufa_inserts_add(inserts, &cell, values, -1, TUFA_HOST_MEMORY), TUFA_INVALID,
                 "-1 inserts");
    ASSERT_FAILS(context, tufa_inserts_add(inserts, &cell, values, INT64_MAX, TUFA_HOST_MEMORY), TUFA_INVALID,
                 "at most");

    for (int i = 0; i < 20; i++)
        add_one(&book, ledger_point(&book, i));
    tufa_appender appender;
    ASSERT_FAILS(context, tufa_inserts_end(inserts, nullptr), TUFA_INVALID, "no appender");
    ASSERT_FAILS(context, tufa_inserts_begin(inserts, 1, (tufa_space)!tufa_context_space(context), &appender),
                 TUFA_INVALID, "space");
    ASSERT_OK(context, tufa_inserts_begin(inserts, 1, tufa_context_space(context), &appender));
    ASSERT_FAILS(context, tufa_inserts_begin(inserts, 1, tufa_context_space(context), &appender),
                 TUFA_INVALID, "appender out");
    ASSERT_FAILS(context, tufa_inserts_add(inserts, &cell, values, 1, TUFA_HOST_MEMORY), TUFA_INVALID,
                 "appender out");
    assert_flush_fails(&book, TUFA_INVALID, "appender out");
    ASSERT_OK(context, tufa_inserts_end(inserts, nullptr));

    tufa_grid_freeze(book.grid);
    assert_flush_fails(&book, TUFA_INVALID, "frozen");
    tufa_grid_thaw(book.grid);
    ledger_flush(&book);

    add_one(&book, (tufa_point){{INT32_MIN, 0, INT32_MAX}});
    assert_flush_fails(&book, TUFA_INVALID, "(-2147483648, 0, 2147483647), outside");
    tufa_inserts_clear(inserts);
    ledger_flush(&book);
    ledger_free(&book);

    book = ledger_make(context, walled, TUFA_F32, (tufa_inserts_options){.clips = true}, 1);
    add_one(&book, (tufa_point){{INT32_MIN, 0, INT32_MAX}});
    ledger_flush(&book);
    ledger_free(&book);
    tufa_context_destroy(context);
}

/* Leaves the flush a little more memory each time, so that it fails at one allocation after another. */
BACKEND_TEST(inserts, a_flush_without_memory_changes_nothing)
{
    constexpr size_t limit = 4 << 20;
    constexpr size_t rise = 4 << 10;
    tufa_context *context = test_context_with(
        (tufa_context_options){backend, .memory_limit = {limit, limit}, .separate_allocations = true});
    ledger book = ledger_make(context, &ledger_shapes[0], TUFA_F32, (tufa_inserts_options){}, 1);
    for (int i = 0; i < 900; i++)
        add_one(&book, ledger_point(&book, i % 700));
    const size_t available = tufa_memory_query(context, tufa_context_space(context)).available;
    int failures = 0;
    for (tufa_status status = TUFA_OUT_OF_MEMORY; status != TUFA_OK; failures += status != TUFA_OK) {
        void *ballast;
        ASSERT_OK(context, tufa_memory_allocate(context, tufa_context_space(context),
                                                available - rise * (size_t)(failures + 1), &ballast));
        status = tufa_inserts_flush(book.inserts);
        tufa_memory_free(context, ballast);
        if (status != TUFA_OK) {
            cr_assert(status == TUFA_OUT_OF_MEMORY && tufa_inserts_count(book.inserts) == 1800);
            ledger_assert_agrees(&book);
        }
    }
    cr_assert_gt(failures, 5);
    ledger_flush(&book);
    ledger_free(&book);
    tufa_context_destroy(context);
}
