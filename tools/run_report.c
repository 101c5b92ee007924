#include "run_report.h"

#include <inttypes.h>

void announce_grid(const tufa_volume *mask, const bool periodic[3])
{
    const int64_t cells = count_active(mask);
    say("grid: %s, with %" PRId64 " active cells (%.3g %%)", describe_shape(mask).text, cells,
        100.0 * cells / tufa_box_volume(&mask->array.box));
    for (int axis = mask->dims; axis < 3; axis++)
        if (periodic[axis])
            say("--periodic %s has no effect: the grid is %dD", axis_name(axis), mask->dims);
}

double update_rate(const run_facts *facts)
{
    return (double)tufa_grid_active_count(facts->grid) * facts->steps / facts->seconds;
}

json_t *facts_to_json(const run_facts *facts)
{
    const tufa_context *context = tufa_grid_context(facts->grid);
    json_t *object = json_object();
    json_object_set_new(object, "model", json_string(facts->model));
    json_object_set_new(object, "shape", shape_to_json(&tufa_grid_topology(facts->grid)->box));
    json_object_set_new(object, "voxel_m", voxel_to_json(facts->voxel));
    json_object_set_new(object, "active_cells", json_integer(tufa_grid_active_count(facts->grid)));
    json_object_set_new(object, "backend", json_string(backend_name(tufa_context_backend(context))));
    json_object_set_new(object, "device", json_string(tufa_context_device_name(context)));
    json_object_set_new(object, "precision", json_string(tufa_type_name(facts->precision)));
    json_object_set_new(object, "steps", json_integer(facts->steps));
    json_object_set_new(object, "seconds", number_to_json(facts->seconds));
    json_object_set_new(object, "rate", number_to_json(update_rate(facts)));
    return object;
}

static void check_written(const tufa_field *field, tufa_status status)
{
    check(tufa_grid_context(tufa_field_grid(field)), status);
}

void save_field(const tufa_field *field, const char *path)
{
    if (!path)
        return;
    check_written(field, tufa_field_save_npy(field, path));
    say("wrote %s", path);
}

json_t *draw_field(const tufa_field *field, picture_list *pictures)
{
    json_t *drawn = json_array();
    for (picture *picture = pictures->items; picture < pictures->items + pictures->count; picture++) {
        check_written(field, tufa_field_save_png(field, picture->path, &picture->slice, &picture->slice));
        json_array_append_new(drawn, report_picture(picture));
    }
    return drawn;
}
