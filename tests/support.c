#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <criterion/hooks.h>
#include <criterion/stats.h>

/* Runs once, before the tests' processes start and inherit the environment. */
ReportHook(PRE_ALL)(struct criterion_test_set *tests)
{
    (void)tests;
    setenv("TUFA_CACHE", program_path("cache").text, false);
    /* Tests run side by side, where a spinning thread would hold up the others. */
    setenv("OMP_WAIT_POLICY", "passive", false);
}

static void print_skips(int count, const char *reason)
{
    if (count > 0)
        fprintf(stderr, "[SKIP] %d tests: %s\n", count, reason);
}

/* Criterion names skipped tests only with --verbose, and leaves them out of its closing line. */
ReportHook(POST_ALL)(struct criterion_global_stats *run)
{
    const char *reason = "";
    int count = 0;
    for (const struct criterion_suite_stats *suite = run->suites; suite; suite = suite->next)
        for (const struct criterion_test_stats *test = suite->tests; test; test = test->next) {
            if (test->test_status != CR_STATUS_SKIPPED || !test->message)
                continue;
            if (strcmp(test->message, reason) != 0) {
                print_skips(count, reason);
                reason = test->message;
                count = 0;
            }
            count++;
        }
    print_skips(count, reason);
}

void assert_status(const tufa_context *context, tufa_status actual, tufa_status expected, const char *words,
                   const char *call, const char *file, int line)
{
    const char *message = actual == TUFA_OK ? "" : tufa_context_error(context);
    if (actual != expected)
        cr_assert_fail("%s:%d: %s gave status %d, not %d. %s", file, line, call, actual, expected, message);
    if (expected != TUFA_OK)
        cr_assert(*message && strstr(message, words), "%s:%d: \"%s\" lacks \"%s\"", file, line, message,
                  words);
}

void skip_without_cuda(const char *reason)
{
    cr_assert_null(getenv("TUFA_REQUIRE_GPU"), "TUFA_REQUIRE_GPU is set, but: %s", reason);
    cr_skip_test("%s", reason);
}

void skip_without_memory(tufa_context *context, int gibibytes)
{
    if (tufa_memory_query(context, tufa_context_space(context)).available >> 30 >= (size_t)gibibytes)
        return;
    tufa_context_destroy(context);
    cr_skip_test("this needs %d GiB of memory", gibibytes);
}

tufa_context *compiling_context(void)
{
#ifndef TESTS_HAVE_CUDA
    skip_without_cuda("this build has no CUDA back end");
#endif
    return test_context_with(
        (tufa_context_options){TUFA_BACKEND_CPU, .cache_folder = scratch_path("cache").text});
}

tufa_context *test_context(tufa_backend backend)
{
    return test_context_with((tufa_context_options){.backend = backend});
}

tufa_context *test_context_with(tufa_context_options options)
{
#ifdef __SANITIZE_ADDRESS__
    options.separate_allocations = true;
#endif
    if (!options.threads)
        options.threads = 2;
    tufa_context *context = nullptr;
    const tufa_status status = tufa_context_create(&options, &context);
    if (status == TUFA_UNSUPPORTED && options.backend == TUFA_BACKEND_CUDA) {
        char reason[256];
        snprintf(reason, sizeof reason, "%s", tufa_context_error(context));
        tufa_context_destroy(context);
        skip_without_cuda(reason);
        return nullptr;
    }
    ASSERT_OK(context, status);
    return context;
}

void *test_allocate(int64_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory)
        abort();
    return memory;
}

void *copy_to_context(tufa_context *context, const void *memory, size_t bytes)
{
    void *copy = nullptr;
    ASSERT_OK(context, tufa_memory_allocate(context, tufa_context_space(context), bytes, &copy));
    ASSERT_OK(context, tufa_memory_copy(context, copy, memory, bytes));
    return copy;
}

/* SplitMix64, for which neighbouring seeds give unrelated streams. */
uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

double random_fraction(uint64_t *state)
{
    return (double)(random_bits(state) >> 11) * 0x1p-53;
}

static test_path joined(const char *folder, const char *name)
{
    test_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        abort();
    return path;
}

static test_path scratch_folder;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    nftw(scratch_folder.text, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

test_path scratch_path(const char *name)
{
    if (!scratch_folder.text[0]) {
        const char *parent = getenv("TMPDIR");
        scratch_folder = joined(parent ? parent : "/tmp", "tufa-test-XXXXXX");
        cr_assert_not_null(mkdtemp(scratch_folder.text));
        cr_assert_eq(atexit(remove_scratch_folder), 0);
    }
    return joined(scratch_folder.text, name);
}

test_path program_path(const char *relative)
{
    test_path program = {};
    if (readlink("/proc/self/exe", program.text, sizeof program.text - 1) < 0)
        abort();
    *strrchr(program.text, '/') = '\0';
    return joined(program.text, relative);
}
