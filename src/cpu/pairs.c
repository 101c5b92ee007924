/* The CPU's pair passes: shares groups of rows among the threads. pairs_typed.h does the work. */
#include <string.h>

#include <tufa/kernel/host.h>

#include "cpu/cpu.h"

enum {
    LANES = TUFA_PAIR_LANES_,
    ROWS = TUFA_PAIR_ROWS_,
    GROUPS_A_SHARE = 8,
};

typedef struct {
    const tf_pair_pass *pass;
    tufa_pair_spec spec;
    tufa_pair_loop_ loop;
    const void *params;
} pair_job;

#define TYPED(name) name##_narrow
#define REAL float
#define POINT tufa_point_f32
#include "cpu/pairs_typed.h"

#define TYPED(name) name##_wide
#define REAL double
#define POINT tufa_point_f64
#include "cpu/pairs_typed.h"

static tufa_status run(const tf_pair_problem *problem, const tf_pair_pass *pass, const void *params)
{
    const bool wide = problem->type == TUFA_F64;
    const int simd = (int)problem->context->simd - TUFA_SIMD_PORTABLE;
    const struct tufa_pair_code *code = problem->callback.code;
    const pair_job job = {pass, problem->callback.spec, (wide ? code->wide : code->narrow)[simd], params};
    int32_t (*const run_group)(const pair_job *, int32_t) =
        (wide ? group_runners_wide : group_runners_narrow)[simd];
    const int32_t groups = (int32_t)tf_divide_up(pass->list.points.count, TF_PAIR_GROUP);
    int32_t failed = 0;
#pragma omp parallel num_threads(problem->context->threads) if (groups > GROUPS_A_SHARE) \
    reduction(max : failed)
    {
        const unsigned before = tf_flush_subnormals(true);
#pragma omp for schedule(dynamic, GROUPS_A_SHARE) nowait
        for (int32_t group = 0; group < groups; group++) {
            const int32_t found = run_group(&job, group);
            failed = TF_MAX(failed, found);
        }
        tf_restore_subnormals(before);
    }
    *pass->failed = failed;
    return TUFA_OK;
}

const tf_pair_engine tf_cpu_pair_engine = {.run = run};
