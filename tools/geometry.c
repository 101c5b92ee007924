#include "geometry.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

tufa_geometry find_geometry(const char *name)
{
    tufa_geometry geometry = 0;
    while (geometry < TUFA_GEOMETRY_COUNT && strcmp(name, tufa_geometry_name(geometry)) != 0)
        geometry++;
    return geometry;
}

void check_raw_options(const geometry_options *options)
{
    if (!options->shape.dims && options->dtype != TUFA_TYPE_COUNT)
        fail(EXIT_BAD_INPUT, "--dtype describes a raw file, which needs --shape too");
    if (options->shape.dims && options->dtype == TUFA_TYPE_COUNT)
        fail(EXIT_BAD_INPUT, "--shape describes a raw file, which needs --dtype too");
}

static tufa_status open_source(tufa_context *context, const geometry_options *options, tufa_volume **volume)
{
    const tufa_geometry geometry = find_geometry(options->source);
    const extents *size = &options->size, *shape = &options->shape;
    if (geometry != TUFA_GEOMETRY_COUNT && size->dims)
        return tufa_volume_generate(context, geometry, size->dims, size->size, volume);
    check_raw_options(options);
    if (shape->dims)
        return tufa_volume_read_raw(context, options->source, shape->dims, shape->size, options->dtype,
                                    volume);
    return tufa_volume_read(context, options->source, volume);
}

/* An axis that --crop leaves out, or leaves open, has a high end of 0. */
static tufa_volume *try_crop(const tufa_volume *whole, tufa_box box, failure *failure)
{
    const int dims = whole->dims;
    for (int axis = 0; axis < 3; axis++) {
        if (axis >= dims && (box.lo[axis] > 0 || box.hi[axis] > 1)) {
            record_failure(failure, EXIT_BAD_INPUT, "--crop has a range along %c, but the volume is %dD",
                           "xyz"[axis], dims);
            return nullptr;
        }
        if (box.hi[axis] == 0)
            box.hi[axis] = whole->array.box.hi[axis];
    }
    tufa_volume *part;
    return try_status(whole->context, tufa_volume_crop(whole, &box, &part), failure) ? part : nullptr;
}

bool has_crop(const geometry_options *options)
{
    return memcmp(&options->crop, &(tufa_box){}, sizeof options->crop) != 0;
}

tufa_volume *try_load_volume(tufa_context *context, const geometry_options *options, failure *failure)
{
    tufa_volume *whole;
    if (!try_status(context, open_source(context, options, &whole), failure))
        return nullptr;
    if (options->voxel[0] > 0)
        memcpy(whole->voxel, options->voxel, sizeof whole->voxel);
    if (!has_crop(options))
        return whole;
    tufa_volume *part = try_crop(whole, options->crop, failure);
    tufa_volume_destroy(whole);
    return part;
}

tufa_volume *load_volume(tufa_context *context, const geometry_options *options)
{
    failure failure = {};
    tufa_volume *volume = try_load_volume(context, options, &failure);
    check_failure(&failure);
    return volume;
}

static void record_listing_values(failure *failure, const tufa_volume *volume, const char *source,
                                  const char *problem)
{
    tufa_census census;
    if (!try_status(volume->context, tufa_volume_census(volume, 0, &census), failure))
        return;
    if (census.count == 0) {
        tufa_histogram histogram;
        if (try_status(volume->context, tufa_volume_histogram(volume, 0, &histogram), failure))
            record_failure(failure, EXIT_BAD_INPUT,
                           "%s: %s has grey values from %.10g to %.10g; --phase LO:HI selects a range",
                           problem, source, histogram.range.lo, histogram.range.hi);
        return;
    }
    char list[TUFA_MAX_LABELS * 40];
    for (int i = 0, length = 0; i < census.count; i++)
        length += snprintf(list + length, sizeof list - length, "%s%.10g (%.3g %%)", i ? ", " : "",
                           census.labels[i].value,
                           100.0 * census.labels[i].count / tufa_box_volume(&volume->array.box));
    record_failure(failure, EXIT_BAD_INPUT, "%s: %s has the labels %s", problem, source, list);
}

static bool is_empty(const tufa_volume *mask)
{
    return !memchr(mask->array.data, true, tufa_box_volume(&mask->array.box));
}

void note_absent_values(const tufa_volume *volume, const geometry_options *options)
{
    const phase_list *phase = &options->phase;
    for (int i = 0; phase->count > 1 && i < phase->count; i++) {
        const tufa_range *range = &phase->ranges[i];
        tufa_volume *mask;
        if (range->lo != range->hi || tufa_volume_select(volume, range, 1, &mask) != TUFA_OK)
            continue;
        if (is_empty(mask))
            say("%s has no cell of value %.10g", options->source, range->lo);
        tufa_volume_destroy(mask);
    }
}

tufa_volume *try_select_phase(const tufa_volume *volume, const geometry_options *options, failure *failure)
{
    const phase_list true_cells = {1, {{1, UINT8_MAX}}};
    const phase_list *phase = options->phase.count ? &options->phase : &true_cells;
    if (!options->phase.count && !volume->boolean) {
        record_listing_values(failure, volume, options->source, "say with --phase which values are active");
        return nullptr;
    }
    if (volume->array.components > 1)
        say("%s has %d channels; the phase is taken from the first", options->source,
            volume->array.components);
    tufa_volume *mask;
    if (!try_status(volume->context, tufa_volume_select(volume, phase->ranges, phase->count, &mask), failure))
        return nullptr;
    if (!is_empty(mask))
        return mask;
    tufa_volume_destroy(mask);
    record_listing_values(failure, volume, options->source, "no cell is in the phase");
    return nullptr;
}

tufa_volume *select_phase(const tufa_volume *volume, const geometry_options *options)
{
    failure failure = {};
    tufa_volume *mask = try_select_phase(volume, options, &failure);
    check_failure(&failure);
    return mask;
}

tufa_volume *load_mask(tufa_context *context, const geometry_options *options)
{
    tufa_volume *volume = load_volume(context, options);
    tufa_volume *mask = select_phase(volume, options);
    tufa_volume_destroy(volume);
    return mask;
}

int64_t count_active_in(const tufa_volume *mask, const tufa_box *box)
{
    tufa_dense_accessor row = tufa_dense_access(&mask->array);
    const int64_t width = tufa_box_extent(box, 0);
    int64_t count = 0;
    for (int32_t z = box->lo[2]; z < box->hi[2]; z++)
        for (int32_t y = box->lo[1]; y < box->hi[1]; y++) {
            tufa_dense_set(&row, box->lo[0], y, z);
            int32_t in_row = 0;
            for (int64_t x = 0; x < width; x++)
                in_row += row.cell[x] != 0;
            count += in_row;
        }
    return count;
}

int64_t count_active(const tufa_volume *mask)
{
    return count_active_in(mask, &mask->array.box);
}

tufa_grid *build_grid(tufa_context *context, const tufa_volume *mask, const bool periodic[3])
{
    tufa_grid_options options = tufa_grid_defaults();
    options.dims = mask->dims;
    options.box = mask->array.box;
    for (int axis = 0; axis < mask->dims; axis++)
        options.periodic[axis] = periodic[axis];
    tufa_grid *grid;
    check(context, tufa_grid_from_mask(context, &options, &mask->array, &grid));
    return grid;
}

json_t *shape_to_json(const tufa_box *box)
{
    return json_pack("[iii]", box->hi[0] - box->lo[0], box->hi[1] - box->lo[1], box->hi[2] - box->lo[2]);
}

json_t *voxel_to_json(const double voxel[3])
{
    return voxel[0] > 0 ? json_pack("[fff]", voxel[0], voxel[1], voxel[2]) : json_null();
}

shape_text describe_shape(const tufa_volume *volume)
{
    shape_text shape;
    for (int axis = 0, length = 0; axis < volume->dims; axis++)
        length += snprintf(shape.text + length, sizeof shape.text - length, "%s%d", axis ? " x " : "",
                           volume->array.box.hi[axis]);
    return shape;
}

const char *voxel_source(const tufa_volume *volume, const geometry_options *options)
{
    return options->voxel[0] > 0 ? "option" : volume->voxel[0] > 0 ? "file" : nullptr;
}

shape_text describe_voxel(const tufa_volume *volume, const geometry_options *options)
{
    shape_text voxel = {"unknown"};
    if (volume->voxel[0] > 0)
        snprintf(voxel.text, sizeof voxel.text, "%.6g x %.6g x %.6g um, from %s", volume->voxel[0] * 1e6,
                 volume->voxel[1] * 1e6, volume->voxel[2] * 1e6,
                 options->voxel[0] > 0 ? "--voxel" : "the file");
    return voxel;
}

const char *parse_phase(const char *text, void *target)
{
    const char *const expected = "up to 64 values V or rising ranges LO:HI, between commas";
    phase_list *phase = target;
    do {
        if (phase->count == COUNT_OF(phase->ranges) || !scan_range(&text, &phase->ranges[phase->count]))
            return expected;
        phase->count++;
    } while (scan_word(&text, ","));
    return *text ? expected : nullptr;
}

const char *parse_crop(const char *text, void *target)
{
    const char *const expected = "half-open ranges X0:X1,Y0:Y1,Z0:Z1";
    tufa_box *box = target;
    *box = (tufa_box){};
    int axis = 0;
    do {
        int64_t lo = 0, hi = 0;
        scan_integer(&text, 0, INT32_MAX, &lo);
        if (axis == 3 || !scan_word(&text, ":"))
            return expected;
        scan_integer(&text, 1, INT32_MAX, &hi);
        box->lo[axis] = (int32_t)lo;
        box->hi[axis++] = (int32_t)hi;
    } while (scan_word(&text, ","));
    return *text ? expected : nullptr;
}

const char *parse_voxel(const char *text, void *target)
{
    const char *const expected = "one size or three, then nm, um, mm, cm or m";
    double edges[3], units[3];
    int count = 0;
    do {
        if (count == 3 || !scan_number(&text, &edges[count]) || edges[count] <= 0 || isinf(edges[count]))
            return expected;
        text += strspn(text, " ");
        const int length = (int)strcspn(text, ",");
        char unit[16];
        snprintf(unit, sizeof unit, "%.*s", length, text);
        units[count] = tufa_unit_metres(unit);
        if (units[count++] == 0 && length > 0)
            return expected;
        text += length;
    } while (scan_word(&text, ","));
    if (count == 2 || units[count - 1] == 0)
        return expected;
    for (int axis = 0; axis < 3; axis++) {
        const int given = count == 1 ? 0 : axis;
        ((double *)target)[axis] = edges[given] * (units[given] > 0 ? units[given] : units[count - 1]);
    }
    return nullptr;
}
