/* What all tests share: contexts, checks of statuses, seeded random numbers and scratch files.
 * Each test runs in its own process. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <criterion/criterion.h>

#include <tufa/tufa.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Ends the test unless the call succeeds. */
#define ASSERT_OK(context, call) assert_status(context, call, TUFA_OK, "", #call, __FILE__, __LINE__)

/* Ends the test unless the call fails with this status, and with a message that holds `words`. */
#define ASSERT_FAILS(context, call, status, words) \
    assert_status(context, call, status, words, #call, __FILE__, __LINE__)

/* Defines the tests cpu_<suite>/<name> and cuda_<suite>/<name>. The body sees `backend`. */
#define BACKEND_TEST(suite, name)                     \
    static void suite##_##name(tufa_backend backend); \
    Test(cpu_##suite, name)                           \
    {                                                 \
        suite##_##name(TUFA_BACKEND_CPU);             \
    }                                                 \
    Test(cuda_##suite, name)                          \
    {                                                 \
        suite##_##name(TUFA_BACKEND_CUDA);            \
    }                                                 \
    static void suite##_##name(tufa_backend backend)

typedef struct {
    char text[1024];
} test_path;

void assert_status(const tufa_context *context, tufa_status actual, tufa_status expected, const char *words,
                   const char *call, const char *file, int line);

/* Skips the test for want of a GPU or the CUDA toolkit, or fails it if TUFA_REQUIRE_GPU is set. */
void skip_without_cuda(const char *reason);

/* Skips the test unless the context can still allocate this much. */
void skip_without_memory(tufa_context *context, int gibibytes);

/* A context for the test to destroy. Asking for CUDA without a GPU calls skip_without_cuda. */
tufa_context *test_context(tufa_backend backend);
tufa_context *test_context_with(tufa_context_options options);

/* A CPU context that compiles for the GPU into an empty cache. Skips the test in a build without CUDA. */
tufa_context *compiling_context(void);

/* Zeroed host memory, for free(). Never NULL. */
void *test_allocate(int64_t count, size_t size);

/* A copy of host memory in the context's own space. It lasts as long as the context. */
void *copy_to_context(tufa_context *context, const void *memory, size_t bytes);

/* Advances a seeded generator, and returns 64 bits or a number in [0, 1). */
uint64_t random_bits(uint64_t *state);
double random_fraction(uint64_t *state);

/* A name in a folder of this test's own, which is removed when the test ends. */
test_path scratch_path(const char *name);

/* A path relative to the folder that holds the test program. */
test_path program_path(const char *relative);

#endif
