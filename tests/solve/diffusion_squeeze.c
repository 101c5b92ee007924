#include "solve/diffusion_squeeze.h"

enum {
    LIMIT = 4 << 20,
    SUCCEEDED = -1,
};

tufa_context *tight_context(tufa_backend backend)
{
    tufa_context_options options = {backend, .threads = 1, .separate_allocations = true};
    options.memory_limit[backend == TUFA_BACKEND_CUDA ? TUFA_DEVICE_MEMORY : TUFA_HOST_MEMORY] = LIMIT;
    return test_context_with(options);
}

/* Returns how many allocations came before the one that failed. */
static int64_t attempt(tufa_context *context, size_t room, tufa_status (*work)(void *user), void *user)
{
    const tufa_space space = tufa_context_space(context);
    const size_t held = tufa_memory_query(context, space).total.in_use;
    void *ballast = nullptr;
    cr_assert_lt(held + room, LIMIT, "the work never fitted");
    ASSERT_OK(context, tufa_memory_allocate(context, space, LIMIT - held - room, &ballast));
    const int64_t before = tufa_memory_query(context, space).system_allocations;
    const tufa_status status = work(user);
    if (status != TUFA_OK)
        ASSERT_FAILS(context, status, TUFA_OUT_OF_MEMORY, "");
    tufa_memory_free(context, ballast);
    const tufa_memory_report after = tufa_memory_query(context, space);
    cr_assert_eq(after.total.in_use, held, "a leak with %zu bytes of room", room);
    return status == TUFA_OK ? SUCCEEDED : after.system_allocations - before;
}

void squeeze(tufa_context *context, tufa_status (*work)(void *user), void *user)
{
    int failures = 0;
    size_t room = 0, stride = 1;
    /* Strides grow while the same allocation fails, and shrink so as to miss none. */
    for (int64_t reached = attempt(context, room, work, user); reached != SUCCEEDED;) {
        const int64_t next = attempt(context, room + stride, work, user);
        if (next != reached && stride > 1) {
            stride /= 8;
            continue;
        }
        room += stride;
        stride *= 8;
        failures += next != reached;
        reached = next;
    }
    cr_assert_gt(failures, 10);
}
