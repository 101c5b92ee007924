#include "field_files.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

field_options field_defaults(void)
{
    field_options options = {.slice = tufa_slice_defaults()};
    options.slice.axis = NOT_GIVEN;
    return options;
}

bool wants_fields(const field_options *options)
{
    for (int f = 0; f < FIELD_COUNT; f++)
        if (options->arrays[f] || options->pictures[f])
            return true;
    return false;
}

field_files plan_field_files(const field_options *options, const char *tag, int axis)
{
    field_files files = {};
    for (int f = 0; f < FIELD_COUNT; f++) {
        picture *picture = &files.pictures[f];
        if (options->arrays[f])
            tag_path(files.arrays[f], options->arrays[f], ".npy", tag);
        if (options->pictures[f])
            tag_path(picture->path, options->pictures[f], ".png", tag);
        picture->slice = options->slice;
        picture->slice.component = f == VECTOR_FIELD ? axis : 0;
        if (picture->slice.axis == NOT_GIVEN)
            picture->slice.axis = view_showing(axis);
    }
    return files;
}

static void claim_writable(json_t *claimed, const char *path, const char *extension)
{
    if (!path[0])
        return;
    claim_output(claimed, path);
    check_writable(path, extension);
}

/* `--save *.npy` without a name would take the first sample for it. Fields are saved as floats, and samples
 * are not. */
static void check_is_no_sample(const char *path)
{
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : nullptr;
    if (!file)
        return;
    char header[128];
    const size_t size = fread(header, 1, sizeof header, file);
    fclose(file);
    if (memmem(header, size, "NUMPY", 5) && !memmem(header, size, "'<f4'", 5))
        fail(EXIT_BAD_INPUT,
             "%s looks like a sample, not a saved field: name another output, or remove it first", path);
}

void claim_field_files(json_t *claimed, const field_files *files)
{
    for (int f = 0; f < FIELD_COUNT; f++) {
        claim_writable(claimed, files->arrays[f], ".npy");
        check_is_no_sample(files->arrays[f]);
        claim_writable(claimed, files->pictures[f].path, ".png");
    }
}

bool try_fit_pictures(const field_files *files, const tufa_volume *volume, failure *failure)
{
    tufa_context *context = volume->context;
    for (const picture *picture = files->pictures; picture < files->pictures + FIELD_COUNT; picture++)
        if (picture->path[0] &&
            !try_status(context, tufa_slice_check(context, &picture->slice, &volume->array.box), failure))
            return false;
    return true;
}

void move_layers_to_cells(field_files *files, const tufa_volume *volume, const tufa_grid *grid)
{
    for (int f = 0; f < FIELD_COUNT; f++) {
        tufa_slice *slice = &files->pictures[f].slice;
        const double cells = tufa_box_extent(&tufa_grid_topology(grid)->box, slice->axis);
        if (slice->layer != TUFA_MIDDLE_LAYER)
            slice->layer = (int32_t)((slice->layer + 0.5) * cells / volume->array.box.hi[slice->axis]);
    }
}

static void append_to(json_t *report, const char *key, json_t *item)
{
    if (!json_object_get(report, key))
        json_object_set_new(report, key, json_array());
    json_array_append_new(json_object_get(report, key), item);
}

static tufa_status write_array(const tufa_field *field, const char *path, json_t *report)
{
    const tufa_status status = tufa_field_save_npy(field, path);
    if (status == TUFA_OK) {
        say("wrote %s", path);
        append_to(report, "saved", text_to_json(path));
    }
    return status;
}

static tufa_status write_picture(const tufa_field *field, picture *picture, json_t *report)
{
    const tufa_status status = tufa_field_save_png(field, picture->path, &picture->slice, &picture->slice);
    if (status == TUFA_OK)
        append_to(report, "pictures", report_picture(picture));
    return status;
}

bool try_write_fields(tufa_context *context, tufa_field *const fields[FIELD_COUNT], field_files *files,
                      json_t *report, failure *failure)
{
    tufa_status status = TUFA_OK;
    for (int f = 0; f < FIELD_COUNT; f++) {
        if (status == TUFA_OK && files->arrays[f][0])
            status = write_array(fields[f], files->arrays[f], report);
        if (status == TUFA_OK && files->pictures[f].path[0])
            status = write_picture(fields[f], &files->pictures[f], report);
    }
    return try_status(context, status, failure);
}

const char *parse_view(const char *text, void *target)
{
    return !parse_axis(text, target) && *(int *)target != ALL_AXES ? nullptr : "x, y or z";
}
