#include "baseline.h"
#include "check.h"
#include "measures.h"
#include "timing.h"

enum {
    CHECKED_STEPS = 13,       /* a prime, so that passes of any depth leave steps over */
    COSTLY_CHECKED_STEPS = 5, /* for stencils that read many cells */
    TIMED_GRANULE = 24,       /* which leaves none after passes of 2, 3, 4, 6 or 8 */
};

typedef struct {
    const bench_stencil *stencil;
    bench_setting setting;
    tufa_field *field, *coefficients;
    tufa_sweep *sweep;
} stepper;

static tufa_status take_steps(void *state, int64_t steps)
{
    const stepper *run = state;
    const int64_t each_call = run->setting.variant == BENCH_ONE_STEP ? 1 : steps;
    for (int64_t taken = 0; taken < steps; taken += each_call)
        BENCH_TRY(tufa_sweep_run(run->sweep, run->stencil->params, each_call));
    return TUFA_OK;
}

static tufa_status stepper_create(bench_suite *suite, const bench_scene *scene, stepper *run)
{
    const bench_stencil *stencil = run->stencil;
    const tufa_stencil *callback =
        run->setting.variant == BENCH_OUTSIDE ? stencil->outside : stencil->shipped;
    if (!callback)
        return bench_refuse(suite, "this stencil is built only inside the library");
    const int components = bench_components(stencil->equation);
    BENCH_TRY(tufa_field_create(scene->grid, run->setting.type, components, &run->field));
    BENCH_TRY(bench_noise_import(suite, run->field));
    tufa_sweep_options options = tufa_sweep_defaults(run->field);
    if (callback->spec.coefficients) {
        BENCH_TRY(tufa_field_create(scene->grid, run->setting.type, callback->spec.coefficients,
                                    &run->coefficients));
        BENCH_TRY(bench_noise_import(suite, run->coefficients));
        options.coefficients[0] = run->coefficients;
    }
    options.method = run->setting.method;
    return tufa_sweep_create(scene->grid, callback, &options, &run->sweep);
}

static tufa_status check_and_time(bench_suite *suite, const bench_scene *scene, stepper *run,
                                  bench_result *result)
{
    BENCH_TRY(stepper_create(suite, scene, run));
    const tufa_stencil_spec *spec = &run->stencil->shipped->spec;
    const int checked = spec->shape == TUFA_BOX || spec->radius > 1 ? COSTLY_CHECKED_STEPS : CHECKED_STEPS;
    BENCH_TRY(take_steps(run, checked));
    BENCH_TRY(bench_check_field(scene, run->field, run->stencil->equation, checked, &result->verified));

    const bench_work work = {
        .run = take_steps, .state = run, .steps = suite->steps, .granule = TIMED_GRANULE};
    BENCH_TRY(bench_time(suite, work, &result->timing));
    result->rate = bench_rate(result->timing, scene->active);
    /* A lone step reads every value, and writes every component. */
    const int values = 2 * tufa_field_components(run->field) + spec->coefficients;
    const double limit = suite->copy_rate / (double)(values * tufa_type_size(run->setting.type));
    result->figures[0] = (bench_figure){"share_of_limit", "of the one-step limit", result->rate / limit};
    result->method = tufa_method_name(tufa_sweep_method(run->sweep));
    result->bytes = bench_bytes_held(suite->context, TUFA_OWNER_GRID) +
                    bench_bytes_held(suite->context, TUFA_OWNER_FIELD) +
                    bench_bytes_held(suite->context, TUFA_OWNER_SWEEP);
    return TUFA_OK;
}

tufa_status bench_measure_stencil(bench_suite *suite, const bench_scene *scene, const void *data,
                                  bench_setting setting, bench_result *result)
{
    stepper run = {.stencil = data, .setting = setting};
    const tufa_status status = check_and_time(suite, scene, &run, result);
    tufa_sweep_destroy(run.sweep);
    tufa_field_destroy(run.coefficients);
    tufa_field_destroy(run.field);
    BENCH_TRY(status);

    bench_baseline baseline;
    BENCH_TRY(bench_baseline_measure(suite, scene->mask, run.stencil->equation, setting.type, &baseline));
    result->baseline_rate = bench_rate(baseline.timing, scene->active);
    result->verified = result->verified && baseline.verified;
    return TUFA_OK;
}
