#include "wave.h"

#include <math.h>

#include "start.h"

/* The active cell nearest to a point. */
static tufa_point nearest_active(const tufa_volume *mask, const double wanted[3])
{
    const int32_t *size = mask->array.box.hi;
    const uint8_t *active = mask->array.data;
    tufa_point nearest = {};
    double least = INFINITY;
    for (int32_t z = 0; z < size[2]; z++)
        for (int32_t y = 0; y < size[1]; y++)
            for (int32_t x = 0; x < size[0]; x++) {
                const double dx = x - wanted[0], dy = y - wanted[1], dz = z - wanted[2];
                if (*active++ && dx * dx + dy * dy + dz * dz < least) {
                    least = dx * dx + dy * dy + dz * dz;
                    nearest = (tufa_point){{x, y, z}};
                }
            }
    return nearest;
}

static void place_source(wave_settings *wave, const tufa_volume *mask)
{
    for (int axis = 0; axis < 3; axis++) {
        const int32_t extent = mask->array.box.hi[axis], middle = extent / 2;
        if (wave->at[axis] == CHOSEN_TO_FIT)
            wave->at[axis] = middle;
        if (wave->at[axis] < 0 || wave->at[axis] > extent - 1)
            fail(EXIT_BAD_INPUT, "the source's %s must lie between 0 and %d", axis_name(axis), extent - 1);
    }
    wave->params.source = nearest_active(mask, wave->at);
    for (int axis = 0; axis < 3; axis++)
        wave->at[axis] = wave->params.source.at[axis];
}

static void place_layer(wave_settings *wave, const tufa_volume *mask, const bool periodic[3])
{
    tufa_box interior = mask->array.box;
    double shortest = INFINITY;
    for (int axis = 0; axis < mask->dims; axis++)
        shortest = periodic[axis] ? shortest : fmin(shortest, interior.hi[axis]);
    if (wave->layer == CHOSEN_TO_FIT)
        wave->layer = isinf(shortest) ? 0 : floor(fmin(2 * wave->wavelength, shortest / 4));
    if (wave->layer < 0 || wave->layer != floor(wave->layer) || 2 * wave->layer >= shortest)
        fail(EXIT_BAD_INPUT, "layer must be a whole number of cells, from 0 to less than half of the box");
    for (int axis = 0; axis < mask->dims; axis++) {
        interior.lo[axis] = periodic[axis] ? 0 : (int32_t)wave->layer;
        interior.hi[axis] -= interior.lo[axis];
    }
    tufa_wave_set_layer(&wave->params, interior, wave->layer);
}

void plan_wave(job *job, const run_options *options)
{
    wave_settings *wave = &job->params.wave;
    refuse_if(options->fixes.count, "--fix", "wave, whose walls hold 0");
    const double limit = tufa_wave_courant_limit(job->mask->dims);
    if (wave->courant <= 0 || wave->courant > limit)
        fail(EXIT_BAD_INPUT, "the step is unstable unless courant lies between 0 and %.5f", limit);
    if (wave->wavelength < 2)
        fail(EXIT_BAD_INPUT, "wavelength must be at least 2 cells, and is best 10 or more");
    place_source(wave, job->mask);
    place_layer(wave, job->mask, options->periodic);
    for (int i = 0; i < job->pictures.count; i++) {
        tufa_slice *slice = &job->pictures.items[i].slice;
        if (slice->layer == TUFA_MIDDLE_LAYER)
            slice->layer = wave->params.source.at[slice->axis];
    }
    if (wave->params.amplitude != 0)
        say("source: a Ricker wavelet at cell (%g, %g, %g)", wave->at[0], wave->at[1], wave->at[2]);
}

tufa_field *create_wave_speeds(job *job, const run_options *options, tufa_grid *grid)
{
    const tufa_context *context = tufa_grid_context(grid);
    tufa_field *speeds;
    check(context, tufa_field_create(grid, job->precision, 1, &speeds));
    if (job->speeds)
        import_start(speeds, job->speeds, options->speed);
    else
        check(context, tufa_field_fill(speeds, 0, 1));
    tufa_field_summary range;
    check(context, tufa_field_summarize(speeds, 0, &range));
    if (range.min <= 0)
        fail(EXIT_BAD_INPUT, "%s must be positive in every active cell, but has %g", options->speed,
             range.min);

    wave_settings *wave = &job->params.wave;
    wave->params.max_speed = range.max;
    wave->params.dt = wave->courant / range.max;
    wave->params.frequency = range.min * wave->params.dt / wave->wavelength;
    say("time step: %.6g spacings / unit of speed; period: %.4g steps", wave->params.dt,
        1 / wave->params.frequency);
    return speeds;
}
