#include <math.h>
#include <stdio.h>

#include "measures.h"
#include "timing.h"

static const double promised_error = 1e-4, tight_tolerance = 1e-6;

typedef struct {
    tufa_context *context;
    const tufa_volume *mask;
    tufa_tortuosity_options options;
    tufa_tortuosity_result answer;
} solver;

static tufa_status solve(void *state, int64_t times)
{
    solver *run = state;
    for (int64_t done = 0; done < times; done++)
        BENCH_TRY(tufa_tortuosity_solve(run->context, run->mask, &run->options, &run->answer));
    return TUFA_OK;
}

/* Compares the answer with the sample's known one, or else with a much tighter solve's. */
static tufa_status verify(const bench_scene *scene, const solver *run, double *error, bool *verified)
{
    const bool known = scene->sample && !scene->altered;
    solver tight = *run;
    tight.options.tolerance = tight_tolerance;
    if (!known)
        BENCH_TRY(solve(&tight, 1));
    const double expected = known ? scene->sample->tortuosity : tight.answer.tortuosity;
    const double actual = run->answer.tortuosity;
    *error = actual == expected ? 0 : fabs(actual / expected - 1); /* both are infinite if it is blocked */
    *verified = *error <= (known ? scene->sample->allowed_error : promised_error);
    return TUFA_OK;
}

static tufa_status time_and_check(const bench_suite *suite, const bench_scene *scene, solver *run,
                                  bench_result *result)
{
    static const char *const axis_names[] = {"x", "y", "z"};
    const bench_work work = {.run = solve, .state = run, .steps = 1, .slow = true};
    BENCH_TRY(bench_time(suite, work, &result->timing));
    result->rate = bench_rate(result->timing, scene->active);
    result->baseline_rate = NAN;
    result->axis = axis_names[run->options.axis];
    /* A pool keeps what it has reserved, so this is the peak. */
    result->bytes = tufa_memory_query(run->context, tufa_context_space(run->context)).reserved;

    double error;
    BENCH_TRY(verify(scene, run, &error, &result->verified));
    result->figures[0] = (bench_figure){"iterations", "iterations", run->answer.iterations};
    result->figures[1] = (bench_figure){"tortuosity", "tortuosity", run->answer.tortuosity};
    result->figures[2] = (bench_figure){"error", "error", error};
    result->figures[3] = (bench_figure){"error_estimate", "estimated", run->answer.error_estimate};
    return TUFA_OK;
}

tufa_status bench_measure_tortuosity(bench_suite *suite, const bench_scene *scene,
                                     const void *data __attribute__((unused)), bench_setting setting,
                                     bench_result *result)
{
    if (!bench_setting_is_plain(setting) || setting.type != TUFA_F32)
        return bench_refuse(suite, "the solver chooses its own precision and sweeps");
    solver run = {.mask = scene->mask, .options = tufa_tortuosity_defaults()};
    run.options.axis = scene->sample ? scene->sample->axis : 0;

    /* A context of its own, whose pool holds nothing of other cases. */
    tufa_memory_trim(suite->context);
    const tufa_context_options options = {.backend = tufa_context_backend(suite->context)};
    tufa_status status = tufa_context_create(&options, &run.context);
    if (status == TUFA_OK)
        status = time_and_check(suite, scene, &run, result);
    if (status != TUFA_OK) {
        snprintf(suite->copied_failure, sizeof suite->copied_failure, "%s", tufa_context_error(run.context));
        suite->failure = suite->copied_failure;
    }
    tufa_context_destroy(run.context);
    return status;
}
