#include "ledger.h"
#include "loops.h"

tufa_status append_all(tufa_context *context, tufa_inserts *inserts, const entry *entries, int count,
                       int64_t room, int64_t *calls)
{
    entry *copy = copy_to_context(context, entries, (size_t)count * sizeof *entries);
    const bool on_host = tufa_context_space(context) == TUFA_HOST_MEMORY;
    tufa_appender appender;
    ASSERT_OK(context, tufa_inserts_begin(inserts, room, tufa_context_space(context), &appender));
    /* Backwards, since the order of arrival must not matter. */
    for (int i = count - 1; i >= 0 && on_host; i--)
        append_one(&appender, &copy[i]);
#ifdef TESTS_HAVE_CUDA
    cr_assert(on_host || append_on_device(appender, copy, count));
#endif
    tufa_memory_free(context, copy);
    return tufa_inserts_end(inserts, calls);
}
