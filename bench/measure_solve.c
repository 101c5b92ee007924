#include <math.h>

#include "measures.h"
#include "solvers.h"
#include "timing.h"

typedef struct {
    tufa_context *context;
    const bench_solver *solver;
    bench_question question;
    bench_answer answer;
} solving;

static tufa_status solve(void *state, int64_t times)
{
    solving *run = state;
    for (int64_t done = 0; done < times; done++)
        BENCH_TRY(run->solver->solve(run->context, &run->question, &run->answer));
    return TUFA_OK;
}

/* A blocked sample's answers are both infinite, or both 0. */
static double relative_error(double actual, double expected)
{
    return actual == expected ? 0 : fabs(actual / expected - 1);
}

/* Compares the answer with the sample's known one. Unless that is exact enough to test the solver's promise,
 * also with a much tighter solve's. */
static tufa_status verify(const bench_scene *scene, const solving *run, double *error, bool *verified)
{
    const bench_solver *solver = run->solver;
    const bench_known known =
        scene->sample && !scene->altered ? scene->sample->known[solver->property] : (bench_known){};
    *error = relative_error(run->answer.value, known.value);
    *verified = known.value == 0 || *error <= known.allowed_error;
    if (known.value != 0 && !known.other_scheme)
        return TUFA_OK;

    solving tight = *run;
    tight.question.tolerance = solver->tight_tolerance;
    BENCH_TRY(solve(&tight, 1));
    *error = relative_error(run->answer.value, tight.answer.value);
    *verified = *verified && *error <= solver->promised_error;
    return TUFA_OK;
}

static tufa_status time_and_check(const bench_suite *suite, const bench_scene *scene, solving *run,
                                  bench_result *result)
{
    static const char *const axis_names[] = {"x", "y", "z"};
    const bench_work work = {.run = solve, .state = run, .steps = 1, .slow = true};
    BENCH_TRY(bench_time(suite, work, &result->timing));
    result->rate = bench_rate(result->timing, scene->active);
    result->baseline_rate = NAN;
    result->axis = axis_names[run->question.axis];
    /* A pool keeps what it has reserved, so this is the peak. */
    result->bytes = tufa_memory_query(run->context, tufa_context_space(run->context)).reserved;

    double error;
    BENCH_TRY(verify(scene, run, &error, &result->verified));
    result->figures[0] = (bench_figure){"iterations", run->solver->iteration_words, run->answer.iterations};
    result->figures[1] = (bench_figure){run->solver->key, run->solver->words, run->answer.value};
    result->figures[2] = (bench_figure){"error", "error", error};
    result->figures[3] = (bench_figure){"error_estimate", "estimated", run->answer.error_estimate};
    return TUFA_OK;
}

tufa_status bench_measure_solve(bench_suite *suite, const bench_scene *scene, const void *data,
                                bench_setting setting, bench_result *result)
{
    if (!bench_setting_is_plain(setting) || setting.type != TUFA_F32)
        return bench_refuse(suite, "the solver chooses its own precision and sweeps");
    solving run = {.solver = data,
                   .question = {.mask = scene->mask, .axis = scene->sample ? scene->sample->axis : 0}};

    tufa_status status = bench_open_own_context(suite, &run.context);
    if (status == TUFA_OK)
        status = time_and_check(suite, scene, &run, result);
    return bench_close_own_context(suite, run.context, status);
}
