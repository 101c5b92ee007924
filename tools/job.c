#include "job.h"

#include <string.h>

#include "command.h"
#include "start.h"
#include "wave.h"

enum {
    DEFAULT_EDGE = 128,
    INLET_DEPTH = 32, /* about as far as heat gets in a few thousand steps */
};

const char *geometry_file(const run_options *options)
{
    const char *source = options->geometry.source;
    return source && find_geometry(source) == TUFA_GEOMETRY_COUNT ? source : nullptr;
}

bool start_is_geometry(const run_options *options)
{
    return options->init && !options->geometry.source && !options->geometry.size.dims;
}

/* Where --init stands in for the geometry, --crop and the other options for files apply to it. */
geometry_options start_file(const run_options *options)
{
    geometry_options file = start_is_geometry(options) ? options->geometry : GEOMETRY_DEFAULTS;
    file.source = options->init;
    return file;
}

tufa_type choose_precision(const run_options *options, const tufa_volume *start)
{
    if (options->precision != TUFA_TYPE_COUNT)
        return options->precision;
    return start && start->array.type == TUFA_F64 ? TUFA_F64 : TUFA_F32;
}

void refuse_if(bool given, const char *option, const char *model)
{
    if (given)
        fail(EXIT_BAD_INPUT, "%s does not apply to %s", option, model);
}

void refuse_flow_options(const char *model, const run_options *options)
{
    refuse_if(options->flow.kind != NOT_GIVEN, "--case", model);
    refuse_if(options->flow.quantity != NOT_GIVEN, "--quantity", model);
    refuse_if(options->flow.view != NOT_GIVEN, "--view", model);
    refuse_if(options->flow.tolerance > 0, "--tolerance", model);
    if (options->precision == TUFA_F16)
        fail(EXIT_BAD_INPUT, "%s runs in f32 or f64", model);
}

void check_run_options(const run_options *options)
{
    const geometry_options *geometry = &options->geometry;
    if (geometry->size.dims && geometry_file(options))
        fail(EXIT_BAD_INPUT,
             "--size is for full, ball, shell and pack; --crop takes a part of a file like %s",
             geometry->source);
    if (geometry->phase.count && !geometry->source)
        fail(EXIT_BAD_INPUT, "--phase selects from a --geometry, and there is none");
    check_distinct(options->save, options->picture.path);
    check_distinct(options->picture.path, options->init);
    check_distinct(options->save, geometry_file(options));
    check_distinct(options->save, options->speed);
    check_distinct(options->picture.path, options->speed);
    check_writable(options->save, ".npy");
}

static void load_geometry(job *job, tufa_context *context, geometry_options geometry)
{
    if (!geometry.source)
        geometry.source = tufa_geometry_name(TUFA_GEOMETRY_FULL);
    const tufa_volume *array = job->start ? job->start : job->speeds;
    if (!geometry.size.dims && array) {
        geometry.size.dims = array->dims;
        memcpy(geometry.size.size, array->array.box.hi, sizeof geometry.size.size);
    } else if (!geometry.size.dims) {
        geometry.size = (extents){3, {DEFAULT_EDGE, DEFAULT_EDGE, DEFAULT_EDGE}};
    }
    tufa_volume *volume = load_volume(context, &geometry);
    job->mask = select_phase(volume, &geometry);
    job->labels = label_regions(&job->boundaries, volume, job->mask);
    tufa_volume_destroy(volume);
}

static void load_volumes(job *job, const run_options *options)
{
    tufa_context *context = open_host_context();
    if (options->init) {
        const geometry_options file = start_file(options);
        job->start = load_start(context, job->model, &file);
    }
    if (options->speed)
        job->speeds = load_speeds(context, options->speed);
    if (start_is_geometry(options) && job->boundaries.region_count)
        fail(EXIT_BAD_INPUT, "--fix label:V needs a --geometry that holds the labels");
    if (start_is_geometry(options))
        job->mask = mask_of_start(job->start, options->init);
    else
        load_geometry(job, context, options->geometry);
    if (options->init)
        check_start_fits(job->start, options->init, job->mask);
    if (options->speed)
        check_start_fits(job->speeds, options->speed, job->mask);
    tufa_context_destroy(context);
}

static int64_t count_near_inlet(const tufa_volume *mask, tufa_box box, int32_t depth)
{
    box.hi[0] = box.hi[0] < depth ? box.hi[0] : depth;
    return count_active_in(mask, &box);
}

/* The layer with the most active cells near the low-x face; of equals, the nearest to the middle. */
static int32_t layer_showing_inlet(const tufa_volume *mask, int axis)
{
    const int32_t extent = mask->array.box.hi[axis];
    if (axis == 0)
        return (extent < INLET_DEPTH ? extent : INLET_DEPTH) / 4;
    int32_t best = 0;
    int64_t most = -1;
    for (int32_t turn = 0; turn < extent; turn++) {
        tufa_box layer = mask->array.box;
        layer.lo[axis] = extent / 2 + (turn % 2 ? -(turn + 1) / 2 : turn / 2);
        layer.hi[axis] = layer.lo[axis] + 1;
        const int64_t count = count_near_inlet(mask, layer, INLET_DEPTH);
        if (count > most) {
            most = count;
            best = layer.lo[axis];
        }
    }
    return best;
}

static void open_inlet(job *job)
{
    job->boundaries.items[job->boundaries.count++] =
        (tufa_boundary){.place = TUFA_AT_X_LOW, .condition = TUFA_FIXED_VALUE, .value = 1};
    for (int i = 0; i < job->pictures.count; i++) {
        tufa_slice *slice = &job->pictures.items[i].slice;
        if (slice->layer == TUFA_MIDDLE_LAYER)
            slice->layer = layer_showing_inlet(job->mask, slice->axis);
    }
}

static void choose_start(job *job, const run_options *options)
{
    const model *model = job->model;
    if (options->init) {
        say("start: %s", options->init);
    } else if (!model->has_inlet) {
        say("start: %s", model->start_in_words);
    } else if (job->boundaries.count) {
        say("start: 0 everywhere, with the values of --fix as the only sources");
    } else if (options->periodic[0]) {
        say("start: %s, since a periodic x has no face to enter by", model->start_in_words);
    } else if (count_near_inlet(job->mask, job->mask->array.box, 1) == 0) {
        say("start: %s, since no active cell touches the low-x face", model->start_in_words);
    } else {
        say("start: 0 everywhere, with 1 held past the low-x face (--fix x-=1)");
        open_inlet(job);
    }
}

job prepare_job(const model *model, const run_options *options)
{
    job job = {
        .model = model,
        .params = set_parameters(model, &options->settings),
        .steps = options->steps == NOT_GIVEN ? model->steps : options->steps,
        .boundaries = parse_boundaries(model, &options->fixes),
    };
    picture_options picture = options->picture;
    if (picture.slice.axis == NOT_GIVEN)
        picture.slice.axis = tufa_slice_defaults().axis;
    if (picture.slice.component == NOT_GIVEN)
        picture.slice.component = model->drawn;
    if (picture.slice.component >= count_components(model))
        fail(EXIT_BAD_INPUT, "%s has no component %d", model->name, picture.slice.component);
    refuse_flow_options(model->name, options);
    check_run_options(options);

    load_volumes(&job, options);
    job.precision = choose_precision(options, job.start);
    job.pictures = plan_pictures(&picture, job.mask, geometry_file(options));
    if (model->stencil == &tufa_wave)
        plan_wave(&job, options);
    choose_start(&job, options);
    return job;
}

void release_volumes(job *job)
{
    tufa_volume_destroy(job->mask);
    tufa_volume_destroy(job->labels);
    tufa_volume_destroy(job->start);
    tufa_volume_destroy(job->speeds);
    job->mask = job->labels = job->start = job->speeds = nullptr;
}
