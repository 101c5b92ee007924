/* Enright's deformation of a sphere, with a period short enough to take a second or so. */
#include <math.h>

#include "measures.h"

enum {
    TRACER_STEPS = 2000,
    SMALLEST_EDGE = 48,
};

constexpr double longest_period = 0.5;
constexpr double period_in_cells = 300; /* the period times the edge */
constexpr double radius = 0.15;
constexpr double centre = 0.35;

typedef struct {
    tufa_context *context;
    int32_t edge;
    double period;
    tufa_field *phi;
    tufa_level_set *set;
} trial;

static tufa_status open_trial(trial *run, tufa_type type)
{
    const double at = centre * run->edge - 0.5;
    const tufa_ball ball = {{at, at, at}, radius * run->edge};
    const tufa_grid_options cube = {.box = tufa_box_of_size(run->edge, run->edge, run->edge)};
    BENCH_TRY(tufa_level_set_sample(run->context, &cube, type, tufa_ball_distance, &ball, &run->phi));
    const tufa_level_set_options options = {
        .flow.deformation = run->edge, .reversal = run->period, .is_distance = true};
    return tufa_level_set_create(run->phi, &options, &run->set);
}

/* Carries a point of the unit cube to where the flow turns back, by small Euler steps. */
static void trace(double point[3], double period)
{
    for (int step = 0; step < TRACER_STEPS; step++) {
        double bump[3], wave[3];
        for (int axis = 0; axis < 3; axis++) {
            bump[axis] = pow(sin(M_PI * point[axis]), 2);
            wave[axis] = sin(2 * M_PI * point[axis]);
        }
        for (int axis = 0; axis < 3; axis++)
            point[axis] += (axis ? -1 : 2) * bump[axis] * wave[(axis + 1) % 3] * wave[(axis + 2) % 3] *
                           period / M_PI / TRACER_STEPS;
    }
}

/* The surface must pass within a cell of the sphere's six poles, wherever those have gone. */
static tufa_status check_poles(const trial *run, double traced_period, bool *verified)
{
    for (int pole = 0; pole < 6; pole++) {
        double point[3] = {centre, centre, centre}, phi;
        point[pole / 2] += pole % 2 ? radius : -radius;
        trace(point, traced_period);
        tufa_dense_format cell = {.type = TUFA_F64};
        for (int axis = 0; axis < 3; axis++) {
            cell.box.lo[axis] = (int32_t)(point[axis] * run->edge);
            cell.box.hi[axis] = cell.box.lo[axis] + 1;
        }
        const tufa_dense array = tufa_dense_make(&phi, &cell);
        BENCH_TRY(tufa_field_export(run->phi, 0, &array, NAN));
        *verified = *verified && fabs(phi) < 1;
    }
    return TUFA_OK;
}

static tufa_status check_period(const trial *run, bench_result *result)
{
    tufa_level_set_size size;
    result->verified = true;
    BENCH_TRY(tufa_level_set_advance(run->set, run->period / 2, 0));
    BENCH_TRY(check_poles(run, run->period, &result->verified));
    BENCH_TRY(tufa_level_set_advance(run->set, run->period / 2, 0));
    BENCH_TRY(check_poles(run, 0, &result->verified));
    BENCH_TRY(tufa_level_set_measure(run->set, &size));
    const double cells = radius * run->edge, loss = 1 - size.volume / (4 * M_PI / 3 * pow(cells, 3));
    result->verified = result->verified && fabs(loss) < 0.1 / cells; /* a thirtieth of a cell, in radius */
    result->figures[3] = (bench_figure){"volume_loss", "of the volume lost", loss};
    return TUFA_OK;
}

/* The checked period has warmed all up. In the next, the flow runs backwards first. */
static tufa_status time_period(const trial *run, int64_t most_steps, bench_result *result)
{
    const tufa_level_set_state before = tufa_level_set_query(run->set);
    BENCH_TRY(tufa_level_set_advance(run->set, run->period, most_steps));
    const tufa_level_set_state after = tufa_level_set_query(run->set);
    const double band = after.band_seconds - before.band_seconds;
    const double redistancing = after.redistancing_seconds - before.redistancing_seconds;
    const double seconds = after.stepping_seconds - before.stepping_seconds + band + redistancing;
    const double cell_steps = after.cell_steps - before.cell_steps;

    result->timing = (bench_timing){after.steps - before.steps, seconds};
    result->rate = cell_steps / seconds;
    result->baseline_rate = NAN;
    result->bytes = tufa_memory_query(run->context, tufa_context_space(run->context)).total.peak;
    result->figures[0] = (bench_figure){"band_share", "keeping the band", band / seconds};
    result->figures[1] = (bench_figure){"redistancing_share", "redistancing", redistancing / seconds};
    result->figures[2] =
        (bench_figure){"band_cells", "cells", round(cell_steps / (double)result->timing.steps)};
    result->figures[4] =
        (bench_figure){"band_updates", "band updates", (double)(after.band_updates - before.band_updates)};
    return TUFA_OK;
}

tufa_status bench_measure_level_set(bench_suite *suite, const bench_scene *scene,
                                    const void *data [[maybe_unused]], bench_setting setting,
                                    bench_result *result)
{
    if (!bench_setting_is_plain(setting) || scene->active < SMALLEST_EDGE)
        return bench_refuse(suite, "a level set runs in only one way, in a cube of 48 cells or more");
    trial run = {.edge = (int32_t)scene->active};
    run.period = fmin(longest_period, period_in_cells / run.edge);
    tufa_status status = bench_open_own_context(suite, &run.context);
    if (status == TUFA_OK)
        status = open_trial(&run, setting.type);
    if (status == TUFA_OK)
        status = check_period(&run, result);
    if (status == TUFA_OK)
        status = time_period(&run, suite->steps, result);
    tufa_level_set_destroy(run.set);
    tufa_field_destroy(run.phi);
    return bench_close_own_context(suite, run.context, status);
}
