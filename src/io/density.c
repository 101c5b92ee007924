/* PNG pictures of particles' projected density. */
#include <stdlib.h>

#include <tufa/save.h>
#include <tufa/totals.h>

#include "io/density_elements.h"

enum {
    MAX_SAMPLES = 20000,
    MIN_CELLS = 100, /* along the longer edge */
    MAX_CELLS = 800,
};

static int compare_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Narrows the bounds to a little more than the middle 96 % of a sample, so that strays do not set the scale.
 */
static tufa_status drop_strays(const tufa_particles *particles, projection_args *args, tufa_range view[2])
{
    tufa_context *context = particles->context;
    args->stride = tf_divide_up(particles->count, MAX_SAMPLES);
    args->samples = tf_divide_up(particles->count, args->stride);
    const size_t bytes = 2 * (size_t)args->samples * sizeof(double);
    double *sample;
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, 1, bytes, &sample));
    tufa_status status = tf_allocate(context, TUFA_OWNER_SCRATCH, 1, bytes, &args->sample);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, sample_projection, particles->count, args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, sample, args->sample, bytes);
    for (int side = 0; side < 2 && status == TUFA_OK; side++) {
        double *sorted = sample + side * args->samples;
        qsort(sorted, (size_t)args->samples, sizeof *sorted, compare_doubles);
        const double lo = sorted[args->samples / 50], hi = sorted[args->samples - 1 - args->samples / 50];
        if (hi > lo)
            view[side] = (tufa_range){fmax(view[side].lo, lo - (hi - lo) / 8),
                                      fmin(view[side].hi, hi + (hi - lo) / 8)};
    }
    tufa_memory_free(context, args->sample);
    tufa_memory_free(context, sample);
    return status;
}

/* Square cells that hold a few particles each. A flat set gets room around it. */
static tufa_status choose_view(const tufa_particles *particles, projection_args *args, tufa_range view[2])
{
    double lo[3], hi[3];
    TF_TRY(tufa_particles_bounds(particles, lo, hi));
    for (int side = 0; side < 2; side++)
        view[side] = (tufa_range){lo[args->axes[side]], hi[args->axes[side]]};
    if (particles->count)
        TF_TRY(drop_strays(particles, args, view));
    double longest = 0;
    for (int side = 0; side < 2; side++) {
        if (args->period[side] > 0)
            view[side] = (tufa_range){0, args->period[side]};
        longest = fmax(longest, view[side].hi - view[side].lo);
    }
    if (isinf(longest))
        return TF_FAIL(particles->context, TUFA_INVALID, "the particles lie too far apart to be drawn");
    const int zoom = (int)ceil(MAX_CELLS / fmax(MIN_CELLS, sqrt((double)particles->count / 2))),
              cells = MAX_CELLS / zoom;
    args->width = (longest > 0 ? longest : 1) / cells;
    for (int side = 0; side < 2; side++) {
        const double needed = (view[side].hi - view[side].lo) / args->width;
        if (args->period[side] > 0) {
            args->size[side] = (int32_t)fmax(round(needed), 1);
            continue;
        }
        args->size[side] = (int32_t)fmax(ceil(needed) + 1, 0.25 * cells);
        args->lo[side] = view[side].lo - (args->size[side] - needed) * args->width / 2;
        view[side] = (tufa_range){args->lo[side], args->lo[side] + args->size[side] * args->width};
    }
    return TUFA_OK;
}

static tufa_status deposit(const tufa_particles *particles, projection_args *args, tufa_volume *image)
{
    tufa_context *context = particles->context;
    const size_t bytes = (size_t)args->size[0] * (size_t)args->size[1] * sizeof *args->sums;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, bytes, &args->sums));
    tufa_status status = context->backend->fill(context, args->sums, 0, bytes);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, deposit_projection, particles->count, args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, image->array.data, args->sums, bytes);
    tufa_memory_free(context, args->sums);
    return status;
}

/* The colours span at least a decade, so that a uniform set looks so, and reach below one particle a cell. */
static tufa_status draw(const tufa_volume *sums, double particle, double unit, const char *path,
                        tufa_range *range)
{
    const int64_t *cells = sums->array.data, count = tufa_box_volume(&sums->array.box);
    double least = INFINITY, most = 1;
    for (int64_t i = 0; i < count; i++) {
        least = fmin(least, (double)cells[i]);
        most = fmax(most, (double)cells[i]);
    }
    least = fmin(fmax(least, particle / 8), most / 10);
    *range = (tufa_range){least * unit, most * unit};
    tufa_volume *image;
    TF_TRY(tufa_volume_create(sums->context, 2, sums->array.box.hi, TUFA_F64, 1, &image));
    for (int64_t i = 0; i < count; i++)
        ((double *)image->array.data)[i] = log(fmax((double)cells[i], least) / least);
    tufa_slice slice = tufa_slice_defaults();
    slice.range.hi = log(most / least);
    const int32_t edge = TF_MAX(image->array.box.hi[0], image->array.box.hi[1]);
    slice.zoom = (MAX_CELLS + edge / 2) / edge;
    const tufa_status status = tufa_volume_save_png(image, nullptr, path, &slice, nullptr);
    tufa_volume_destroy(image);
    return status;
}

tufa_status tufa_particles_save_png(tufa_particles *particles, const char *path, tufa_projection *projection)
{
    tufa_context *context = particles->context;
    if (projection->axis < 0 || projection->axis > 2)
        return TF_FAIL(context, TUFA_INVALID, "a projection's axis is 0, 1 or 2, not %d", projection->axis);
    projection_args args = {
        .position = tf_particles_column(particles, TUFA_POSITION),
        .mass = tf_particles_column(particles, TUFA_MASS),
        .axes = {projection->axis == 0 ? 1 : 0, projection->axis == 2 ? 1 : 2},
        .places = particles->places,
    };
    for (int side = 0; side < 2; side++)
        args.period[side] = projection->period[args.axes[side]];
    double center[3], mass;
    TF_TRY(tf_particles_check_values(particles, TUFA_MASS, 0));
    TF_TRY(tufa_particles_center_of_mass(particles, center, &mass));
    const double count = fmax((double)particles->count, 1), all_units = 0x1p62;
    if (mass == 0) {
        args.mass = (tf_column){.otherwise = 1};
        mass = count;
    }
    args.units = all_units / mass;
    TF_TRY(choose_view(particles, &args, projection->view));

    tufa_volume *sums;
    TF_TRY(tufa_volume_create(context, 2, (int32_t[3]){args.size[0], args.size[1], 1}, TUFA_I64, 1, &sums));
    tufa_status status = deposit(particles, &args, sums);
    if (status == TUFA_OK)
        status = draw(sums, all_units / count, 1 / (args.units * args.width * args.width), path,
                      &projection->range);
    tufa_volume_destroy(sums);
    return status;
}
