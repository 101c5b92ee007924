#include "../support.h"
#include "loops.h"

sighting *run_survey(tufa_context *context, survey job, int32_t count)
{
    sighting *answers = test_allocate(count + 1, sizeof *answers);
    const size_t bytes = (size_t)(count + 1) * sizeof *answers;
    job.answers = copy_to_context(context, answers, bytes);
    if (job.kind == CELL_IDS || job.kind == WALKS_AROUND)
        job.positions = copy_to_context(context, job.positions, 3 * (size_t)count * sizeof *job.positions);
    const bool on_host = tufa_context_backend(context) == TUFA_BACKEND_CPU;
    for (int32_t i = 0; i < count && on_host; i++)
        survey_one(&job, i);
#ifdef TESTS_HAVE_CUDA
    cr_assert(on_host || survey_on_device(&job, count));
#endif
    ASSERT_OK(context, tufa_memory_copy(context, answers, job.answers, bytes));
    tufa_memory_free(context, job.answers);
    tufa_memory_free(context, (void *)job.positions);
    return answers;
}
