#include <stdio.h>

#include "measures.h"

tufa_status bench_open_own_context(const bench_suite *suite, tufa_context **context)
{
    tufa_memory_trim(suite->context);
    const tufa_context_options options = {.backend = tufa_context_backend(suite->context)};
    return tufa_context_create(&options, context);
}

tufa_status bench_close_own_context(bench_suite *suite, tufa_context *context, tufa_status status)
{
    if (status != TUFA_OK) {
        snprintf(suite->copied_failure, sizeof suite->copied_failure, "%s", tufa_context_error(context));
        suite->failure = suite->copied_failure;
    }
    tufa_context_destroy(context);
    return status;
}
