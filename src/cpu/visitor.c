/* The CPU's pointwise passes: shares the cells among the threads, each with a workplace of its own. */
#include <omp.h>
#include <stdlib.h>

#include "cpu/batch.h"
#include "cpu/cpu.h"

enum {
    LEAST_CELLS_A_THREAD = 1024,
    SHARES_A_THREAD = 8,
};

struct tf_visit_plan {
    const tf_visit_problem *problem;
    tf_shuffles shuffles;
    tf_workplace *workplaces;
    char *rows;
};

static tufa_status create(const tf_visit_problem *problem, tf_visit_plan **made)
{
    tufa_context *context = problem->grid->context;
    tf_visit_plan *plan = *made = tf_new(context, sizeof *plan);
    if (!plan)
        return TUFA_OUT_OF_MEMORY;
    plan->problem = problem;
    tf_shuffles_init(&plan->shuffles);

    const size_t bytes = (size_t)tf_batch_rows(problem) * TF_BATCH_ROW_BYTES;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, context->threads, bytes, &plan->rows));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, context->threads, sizeof *plan->workplaces,
                       &plan->workplaces));
    const struct tufa_pointwise_code *code = problem->callback->code;
    for (int thread = 0; thread < context->threads; thread++)
        plan->workplaces[thread] = (tf_workplace){
            .problem = problem,
            .shuffles = &plan->shuffles,
            .loop = (problem->wide ? code->wide : code->narrow)[context->simd - TUFA_SIMD_PORTABLE],
            .has_f16c = context->simd >= TUFA_SIMD_AVX2,
            .rows = plan->rows + (size_t)thread * bytes,
        };
    return TUFA_OK;
}

static void destroy(tf_visit_plan *plan)
{
    tufa_memory_free(plan->problem->grid->context, plan->rows);
    tufa_memory_free(plan->problem->grid->context, plan->workplaces);
    free(plan);
}

static tufa_status run(tf_visit_plan *plan, const tf_visit_pass *pass, const tf_visit_operands *operands)
{
    static void (*const visits[])(tf_workplace *, int64_t) = {[TF_VISIT_SLOTS] = tf_visit_slots,
                                                              [TF_VISIT_LINKS] = tf_visit_links,
                                                              [TF_VISIT_LIST] = tf_visit_list};
    const tf_visit visit = plan->problem->visit;
    const int64_t cells = visit == TF_VISIT_LIST ? pass->listed : pass->topology.slot_count;
    const int64_t count =
        visit == TF_VISIT_LINKS ? pass->topology.block_count : tf_divide_up(cells, TF_BATCH_CELLS);
    /* A team that changes size from pass to pass costs more than idle threads do. */
    const int threads = cells < 2 * LEAST_CELLS_A_THREAD ? 1 : plan->problem->grid->context->threads;
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the schedule reads it
    const int64_t share = count / ((int64_t)SHARES_A_THREAD * threads) + 1;
    bool wrote_nonfinite = false;
#pragma omp parallel num_threads(threads) reduction(| : wrote_nonfinite)
    {
        tf_workplace *work = &plan->workplaces[omp_get_thread_num()];
        work->pass = pass;
        work->arrays = operands->arrays;
        work->batch.params = operands->params;
        work->batch.step = pass->step;
        work->wrote_nonfinite = false;
        const unsigned before = tf_flush_subnormals(true);
#pragma omp for schedule(dynamic, share) nowait
        for (int64_t i = 0; i < count; i++)
            visits[visit](work, i);
        tf_restore_subnormals(before);
        wrote_nonfinite |= work->wrote_nonfinite;
    }
    if (wrote_nonfinite && pass->outcome)
        *pass->outcome = TF_MIN(*pass->outcome, (unsigned long long)pass->step);
    return TUFA_OK;
}

const tf_visitor tf_cpu_visitor = {.create = create, .destroy = destroy, .run = run};
