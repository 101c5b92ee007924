#include <math.h>

#include "baseline.h"
#include "check_flow.h"
#include "measures.h"
#include "timing.h"

enum {
    DIRECTIONS = 19,
    CHECKED_STEPS = 7,
    TIMED_GRANULE = 2, /* streaming in place alternates between two kinds of step */
};

typedef struct {
    tufa_type type;
    tufa_flow *flow;
    tufa_field *pressure, *velocity;
} fluid;

static tufa_status take_steps(void *flow, int64_t steps)
{
    return tufa_flow_run(flow, steps);
}

static tufa_status noise_create(bench_suite *suite, tufa_grid *grid, tufa_type type, int components,
                                double scale, tufa_field **field)
{
    BENCH_TRY(tufa_field_create(grid, type == TUFA_F64 ? TUFA_F64 : TUFA_F32, components, field));
    BENCH_TRY(bench_noise_import(suite, *field));
    return tufa_field_scale(scale, *field);
}

static tufa_status start_and_check(bench_suite *suite, const bench_scene *scene, fluid *run, bool *verified)
{
    const tufa_flow_options options = {.type = run->type, .viscosity = BENCH_VISCOSITY};
    BENCH_TRY(tufa_flow_create(scene->grid, &options, &run->flow));
    BENCH_TRY(noise_create(suite, scene->grid, run->type, 1, BENCH_PRESSURE_SCALE, &run->pressure));
    BENCH_TRY(noise_create(suite, scene->grid, run->type, 3, BENCH_VELOCITY_SCALE, &run->velocity));
    BENCH_TRY(tufa_flow_start(run->flow, run->pressure, run->velocity));

    BENCH_TRY(tufa_flow_run(run->flow, CHECKED_STEPS));
    BENCH_TRY(tufa_flow_measure(run->flow, TUFA_FLUID_PRESSURE, run->pressure));
    BENCH_TRY(tufa_flow_measure(run->flow, TUFA_FLUID_VELOCITY, run->velocity));
    return bench_check_flow(scene, run->pressure, run->velocity, run->type, CHECKED_STEPS, verified);
}

static tufa_status time_and_weigh(const bench_suite *suite, const bench_scene *scene, const fluid *run,
                                  bench_result *result)
{
    const bench_work work = {
        .run = take_steps, .state = run->flow, .steps = suite->steps, .granule = TIMED_GRANULE};
    BENCH_TRY(bench_time(suite, work, &result->timing));
    result->rate = bench_rate(result->timing, scene->active);
    result->baseline_rate = NAN;
    result->bytes = tufa_memory_query(suite->context, tufa_context_space(suite->context)).total.in_use;

    const double bytes_per_cell = (double)result->bytes / scene->active;
    const double limit = suite->copy_rate / (2 * DIRECTIONS * tufa_type_size(run->type));
    result->figures[0] = (bench_figure){"bytes_per_cell", "B a cell", bytes_per_cell};
    result->figures[1] = (bench_figure){"share_of_limit", "of the memory limit", result->rate / limit};
    return TUFA_OK;
}

tufa_status bench_measure_flow(bench_suite *suite, const bench_scene *scene,
                               const void *data [[maybe_unused]], bench_setting setting, bench_result *result)
{
    if (!bench_setting_is_plain(setting))
        return bench_refuse(suite, "a lattice is stepped in only one way");
    if (scene->mask->dims != 3)
        return bench_refuse(suite, "this lattice needs three dimensions");

    fluid run = {.type = setting.type};
    tufa_status status = start_and_check(suite, scene, &run, &result->verified);
    tufa_field_destroy(run.pressure);
    tufa_field_destroy(run.velocity);
    if (status == TUFA_OK)
        status = time_and_weigh(suite, scene, &run, result);
    tufa_flow_destroy(run.flow);
    return status;
}
