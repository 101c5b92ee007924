#include "start.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "command.h"

enum {
    SLAB_CELLS = 1 << 22,
};

/* Replaces a volume that was read as [z, y, x] or [y, x], but is meant as [f, y, x] or [f, x]. */
static tufa_volume *slowest_axis_to_components(tufa_volume *stacked)
{
    const int axis = stacked->dims - 1;
    tufa_dense view = stacked->array;
    view.components = view.box.hi[axis];
    view.strides[3] = view.strides[axis];
    view.box.hi[axis] = 1;
    tufa_volume *volume;
    check(stacked->context, tufa_volume_from_dense(stacked->context, axis, &view, &volume));
    tufa_volume_destroy(stacked);
    return volume;
}

tufa_volume *load_start(tufa_context *context, const model *model, const geometry_options *file)
{
    const int components = count_components(model);
    tufa_volume *start = load_volume(context, file);
    if (components > 1 && start->array.components == 1 && start->dims > 1 &&
        start->array.box.hi[start->dims - 1] == components)
        start = slowest_axis_to_components(start);
    if (start->array.components != components)
        fail(EXIT_BAD_INPUT, "%s starts from %d value%s a cell, indexed [%sz, y, x], but %s has %d",
             model->name, components, components > 1 ? "s" : "", components > 1 ? "f, " : "", file->source,
             start->array.components);
    return start;
}

tufa_volume *load_velocity(tufa_context *context, const geometry_options *file)
{
    tufa_volume *start = load_volume(context, file);
    if (start->array.components == 1 && start->dims == 3 && start->array.box.hi[2] == 2)
        start = slowest_axis_to_components(start);
    const int components = start->array.components;
    if (components < 2 || components > 3 || components < start->dims)
        fail(EXIT_BAD_INPUT,
             "flow starts from a velocity, indexed [2, y, x] or [3, z, y, x], but %s is %s with %d value%s a "
             "cell",
             file->source, describe_shape(start).text, components, components > 1 ? "s" : "");
    if (components > start->dims) { /* the reader takes an axis of one cell for unused */
        tufa_volume *flat = start;
        check(context, tufa_volume_from_dense(context, components, &flat->array, &start));
        tufa_volume_destroy(flat);
    }
    return start;
}

tufa_volume *load_speeds(tufa_context *context, const char *path)
{
    geometry_options file = GEOMETRY_DEFAULTS;
    file.source = path;
    if (find_geometry(path) != TUFA_GEOMETRY_COUNT)
        fail(EXIT_BAD_INPUT, "--speed takes a file, not the geometry '%s'", path);
    tufa_volume *speeds = load_volume(context, &file);
    if (speeds->array.components != 1)
        fail(EXIT_BAD_INPUT, "--speed takes one value a cell, but %s has %d", path, speeds->array.components);
    return speeds;
}

tufa_volume *mask_of_start(const tufa_volume *start, const char *path)
{
    tufa_volume *mask;
    check(start->context, tufa_volume_select(start, &(tufa_range){-INFINITY, INFINITY}, 1, &mask));
    if (count_active(mask) == 0)
        fail(EXIT_BAD_INPUT, "%s holds only NaN, so no cell is active", path);
    return mask;
}

void check_start_fits(const tufa_volume *start, const char *path, const tufa_volume *mask)
{
    if (memcmp(&start->array.box, &mask->array.box, sizeof mask->array.box) != 0)
        fail(EXIT_BAD_INPUT, "%s is %s but the geometry is %s (x first; arrays are indexed [z, y, x])", path,
             describe_shape(start).text, describe_shape(mask).text);
}

void import_start(tufa_field *field, const tufa_volume *start, const char *path)
{
    const tufa_context *context = tufa_grid_context(tufa_field_grid(field));
    check(context, tufa_field_import(field, 0, &start->array));
    for (int f = 0; f < start->array.components; f++) {
        tufa_field_summary summary;
        check(context, tufa_field_summarize(field, f, &summary));
        if (summary.nonfinite)
            fail(EXIT_BAD_INPUT, "%s is NaN or infinite, as %s, in %" PRId64 " active cells", path,
                 tufa_type_name(tufa_field_type(field)), summary.nonfinite);
    }
}

void check_phase_start(const tufa_field *field, const tufa_allen_cahn_params *params, const char *path)
{
    const tufa_grid *grid = tufa_field_grid(field);
    tufa_field_summary summary;
    check(tufa_grid_context(grid), tufa_field_summarize(field, 0, &summary));
    const double reach = fmax(-summary.min, summary.max);
    /* Up to this step, a cell's next value rises with its present one. */
    const double longest = 1 / (3 * reach * reach - 1 + 2 * tufa_grid_topology(grid)->dims * params->kappa);
    if (reach > 1 && params->dt > longest)
        fail(EXIT_BAD_INPUT, "the phases are -1 and 1, but |u| reaches %g in %s: scale it, or --set dt=%.2g",
             reach, path, 0.95 * longest);
}

static void fill_slab(const tufa_dense *slab, const tufa_box *whole, const model *model)
{
    const tufa_box *box = &slab->box;
    float *values = slab->data;
    for (int32_t z = box->lo[2]; z < box->hi[2]; z++)
        for (int32_t y = box->lo[1]; y < box->hi[1]; y++)
            for (int32_t x = box->lo[0]; x < box->hi[0]; x++, values += slab->components)
                model->start(whole, (tufa_point){{x, y, z}}, values);
}

void generate_start(tufa_field *field, const model *model)
{
    const tufa_grid *grid = tufa_field_grid(field);
    tufa_context *context = tufa_grid_context(grid);
    const tufa_box whole = tufa_grid_topology(grid)->box;
    const int axis = tufa_grid_topology(grid)->dims - 1;
    const int32_t layers = 1 + SLAB_CELLS / (tufa_box_volume(&whole) / whole.hi[axis]);

    tufa_dense_format format = {.box = whole, .components = count_components(model), .layout = TUFA_ZYXF};
    for (int32_t first = 0; first < whole.hi[axis]; first += layers) {
        format.box.lo[axis] = first;
        format.box.hi[axis] = first + layers < whole.hi[axis] ? first + layers : whole.hi[axis];
        void *memory;
        check(context, tufa_memory_allocate(context, TUFA_HOST_MEMORY, tufa_dense_bytes(&format), &memory));
        const tufa_dense slab = tufa_dense_make(memory, &format);
        fill_slab(&slab, &whole, model);
        check(context, tufa_field_import(field, 0, &slab));
        tufa_memory_free(context, memory);
    }
}
