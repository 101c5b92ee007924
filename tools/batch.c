#include "batch.h"

#include <math.h>
#include <string.h>

typedef struct {
    const batch_options *options;
    const batch_solver *solver;
    bool numbered; /* two files share a stem, so outputs need the files' positions too */
    tufa_context *host;
    tufa_context *context; /* NULL until a file has been read, whose size then chooses the back end */
    double started;
    json_t *reports; /* one a file */
    csv_table table;
    size_t tabulated; /* the reports that are in the table */
    int exit_status;
} batch;

typedef struct {
    int index;
    geometry_options geometry;
    tufa_volume *volume;
    int first_axis, axis_count;
    json_t *report, *axes;
    failure failure;
} sample;

batch_options batch_defaults(void)
{
    return (batch_options){.geometry = GEOMETRY_DEFAULTS, .axis = ALL_AXES, .fields = field_defaults()};
}

void parse_batch_command(const command_spec *command, int argc, char **argv, batch_options *options)
{
    const int first_file = parse_command_line(command, argc, argv);
    options->files = argv + first_file;
    options->file_count = argc - first_file;
    if (options->file_count == 0)
        fail(EXIT_BAD_INPUT, "usage: tufa %s", command->usage);
}

bool has_result(tufa_status status)
{
    return status == TUFA_OK || status == TUFA_NOT_CONVERGED || status == TUFA_DIVERGED;
}

void drop_absent_axes(bool periodic[3], int dims)
{
    for (int absent = dims; absent < 3; absent++)
        periodic[absent] = false;
}

/* "-rock" for scans/rock.tif. */
static void tag_file(char tag[PATH_MAX], const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    snprintf(tag, PATH_MAX, "-%.*s", dot ? (int)(dot - name) : NAME_MAX, name);
}

static bool stems_repeat(const batch_options *options)
{
    json_t *stems = json_object();
    for (int i = 0; i < options->file_count; i++) {
        char tag[PATH_MAX];
        tag_file(tag, options->files[i]);
        json_object_set_new_nocheck(stems, tag, json_null());
    }
    const bool repeat = json_object_size(stems) < (size_t)options->file_count;
    json_decref(stems);
    return repeat;
}

static field_files files_of_solve(const batch *batch, int index, int axis)
{
    const batch_options *options = batch->options;
    char number[16] = "", stem[PATH_MAX] = "", tag[2 * PATH_MAX];
    if (batch->numbered)
        snprintf(number, sizeof number, "-%d", index + 1);
    if (options->file_count > 1)
        tag_file(stem, options->files[index]);
    snprintf(tag, sizeof tag, "%s%s%s", number, stem, axis_tag(options->axis, axis));
    return plan_field_files(&options->fields, tag, axis);
}

static void check_outputs(const batch *batch)
{
    const batch_options *options = batch->options;
    json_t *claimed = json_object();
    for (int i = 0; i < options->file_count; i++)
        claim_input(claimed, options->files[i]);
    claim_output(claimed, options->csv);
    check_writable(options->csv, ".csv");
    for (int i = 0; i < options->file_count; i++)
        for (int axis = 0; axis < 3; axis++)
            if (options->axis == axis || options->axis == ALL_AXES) {
                const field_files files = files_of_solve(batch, i, axis);
                claim_field_files(claimed, &files);
            }
    json_decref(claimed);
}

static bool choose_axes(const batch *batch, sample *sample)
{
    const int chosen = batch->options->axis, dims = sample->volume->dims;
    if (chosen != ALL_AXES && chosen >= dims)
        return record_failure(&sample->failure, EXIT_BAD_INPUT, "the volume is %dD, and has no %s axis", dims,
                              axis_name(chosen));
    sample->first_axis = chosen == ALL_AXES ? 0 : chosen;
    sample->axis_count = chosen == ALL_AXES ? dims : 1;
    for (int turn = 0; turn < sample->axis_count; turn++) {
        const field_files files = files_of_solve(batch, sample->index, sample->first_axis + turn);
        if (!try_fit_pictures(&files, sample->volume, &sample->failure))
            return false;
    }
    return true;
}

/* Takes the files that are left to be like this one. */
static void open_batch_context(batch *batch, const sample *sample, const tufa_volume *mask)
{
    const double solves = (double)sample->axis_count * (batch->options->file_count - sample->index);
    batch->context =
        open_context(batch->options->backend, solves * batch->solver->cost(batch->solver->settings, mask));
}

static bool prepare(batch *batch, sample *sample)
{
    sample->volume = try_load_volume(batch->host, &sample->geometry, &sample->failure);
    if (!sample->volume || !choose_axes(batch, sample))
        return false;
    tufa_volume *mask = try_select_phase(sample->volume, &sample->geometry, &sample->failure);
    if (!mask)
        return false;
    note_absent_values(sample->volume, &sample->geometry);
    if (!batch->context)
        open_batch_context(batch, sample, mask);
    tufa_volume_destroy(mask);
    return true;
}

static void describe(const batch *batch, const sample *sample)
{
    const tufa_volume *volume = sample->volume;
    const geometry_options *geometry = &sample->geometry;
    json_object_update_new(sample->report,
                           json_pack("{s:o, s:o, s:s?, s:s, s:s}", "shape", shape_to_json(&volume->array.box),
                                     "voxel_m", voxel_to_json(volume->voxel), "voxel_source",
                                     voxel_source(volume, geometry), "backend",
                                     backend_name(tufa_context_backend(batch->context)), "device",
                                     tufa_context_device_name(batch->context)));
    FILE *stream = batch->options->json ? stderr : stdout;
    fprintf(stream, "%s: %s, voxel %s\n", geometry->source, describe_shape(volume).text,
            describe_voxel(volume, geometry).text);
    fflush(stream);
}

static tufa_status solve_with_progress(const batch *batch, const sample *sample, int axis,
                                       axis_answer *answer, double *seconds)
{
    const double files_done = sample->index + (double)(axis - sample->first_axis) / sample->axis_count;
    const double files = batch->options->file_count;
    const batch_position position = {files_done / files, 1 / (files * sample->axis_count),
                                     seconds_now() - batch->started};
    progress_meter meter;
    progress_start_solve(&meter, batch->context, batch->solver->progress, position);
    const tufa_status status =
        batch->solver->solve(batch->solver->settings, batch->context, sample->volume, axis, answer);
    *seconds = progress_stop(&meter, batch->context);
    return status;
}

static void record_answer(const batch *batch, sample *sample, int axis, const axis_answer *answer,
                          double seconds)
{
    json_object_set_new(answer->report, "seconds", number_to_json(seconds));
    json_object_set(sample->axes, axis_name(axis), answer->report);
    if (!batch->options->json) {
        printf("  %s: %s, %.3g s\n", axis_name(axis), answer->words, seconds);
        fflush(stdout);
    }
}

static bool write_fields(const batch *batch, sample *sample, int axis, const axis_answer *answer, bool solved)
{
    if (!wants_fields(&batch->options->fields))
        return true;
    if (!solved || !answer->fields[SCALAR_FIELD]) {
        say("there are no fields to write along %s", axis_name(axis));
        return true;
    }
    field_files files = files_of_solve(batch, sample->index, axis);
    move_layers_to_cells(&files, sample->volume, tufa_field_grid(answer->fields[SCALAR_FIELD]));
    return try_write_fields(batch->context, answer->fields, &files, answer->report, &sample->failure);
}

static void report_failure(batch *batch, const sample *sample, json_t *report)
{
    const failure *failure = &sample->failure;
    const char *file = sample->geometry.source;
    if (strstr(failure->message, file))
        say("tufa: %s", failure->message);
    else
        say("tufa: %s: %s", file, failure->message);
    json_object_set_new(report, "error", text_to_json(failure->message));
    if (failure->exit_status > batch->exit_status)
        batch->exit_status = failure->exit_status;
}

/* A failure belongs to its axis, and the other axes are still solved. */
static void solve_axis(batch *batch, sample *sample, int axis)
{
    axis_answer answer = {};
    double seconds;
    const bool solved = try_status(
        batch->context, solve_with_progress(batch, sample, axis, &answer, &seconds), &sample->failure);
    if (answer.report) {
        record_answer(batch, sample, axis, &answer, seconds);
    } else {
        answer.report = json_pack("{s:s}", "status", "failed");
        json_object_set(sample->axes, axis_name(axis), answer.report);
    }
    if (!write_fields(batch, sample, axis, &answer, solved) || !solved)
        report_failure(batch, sample, answer.report);
    json_decref(answer.report);
    for (int f = 0; f < FIELD_COUNT; f++)
        tufa_field_destroy(answer.fields[f]);
}

static json_t *greatest_over_axes(const json_t *axes, const char *key)
{
    double greatest = NAN;
    for (int axis = 0; axis < 3; axis++) {
        const json_t *value = json_object_get(json_object_get(axes, axis_name(axis)), key);
        if (json_is_number(value))
            greatest = fmax(greatest, json_number_value(value));
    }
    return number_to_json(greatest);
}

static void summarize(const batch *batch, const sample *sample)
{
    json_t *report = sample->report;
    json_object_set_new(report, "porosity", greatest_over_axes(sample->axes, "porosity"));
    json_object_set_new(report, "connected_porosity", greatest_over_axes(sample->axes, "connected_porosity"));
    batch->solver->summarize(batch->solver->settings, sample->axes, report);
    json_object_set_new(report, "axes", sample->axes);
}

static json_t *solve_file(batch *batch, int index)
{
    sample sample = {.index = index, .geometry = batch->options->geometry};
    sample.geometry.source = batch->options->files[index];
    sample.report = json_pack("{s:o}", "file", text_to_json(sample.geometry.source));
    if (prepare(batch, &sample)) {
        describe(batch, &sample);
        sample.axes = json_object();
        for (int turn = 0; turn < sample.axis_count; turn++)
            solve_axis(batch, &sample, sample.first_axis + turn);
        summarize(batch, &sample);
    } else {
        json_object_set_new(sample.report, "status", json_string("failed"));
        report_failure(batch, &sample, sample.report);
    }
    tufa_volume_destroy(sample.volume);
    return sample.report;
}

static void tabulate(csv_table *table, json_t *report)
{
    json_t *axes = json_object_get(report, "axes"), *entry;
    if (!axes)
        csv_write_row(table, report);
    const char *axis;
    json_object_foreach(axes, axis, entry)
    {
        json_t *row = json_pack("{s:s}", "axis", axis);
        json_object_update(row, report);
        json_object_update(row, entry);
        for (int edge = 0; edge < 3; edge++) {
            static const char *const keys[] = {"voxel_x_m", "voxel_y_m", "voxel_z_m"};
            json_object_set(row, keys[edge], json_array_get(json_object_get(report, "voxel_m"), edge));
        }
        csv_write_row(table, row);
        json_decref(row);
    }
}

/* Waits for a file that can be read, so that a mistyped command leaves an earlier table alone. */
static void update_table(batch *batch)
{
    while (batch->table.path && batch->context && batch->tabulated < json_array_size(batch->reports))
        tabulate(&batch->table, json_array_get(batch->reports, batch->tabulated++));
}

static void print_reports(const batch *batch)
{
    if (batch->options->file_count > 1)
        print_json(json_pack("{s:O}", "files", batch->reports));
    else if (batch->context)
        print_json(json_incref(json_array_get(batch->reports, 0)));
}

int run_batch(const batch_options *options, const batch_solver *solver)
{
    batch batch = {
        .options = options,
        .solver = solver,
        .numbered = stems_repeat(options),
        .table = {.path = options->csv, .columns = solver->columns},
    };
    check_raw_options(&options->geometry);
    check_outputs(&batch);
    batch.host = open_host_context();
    batch.reports = json_array();
    batch.started = seconds_now();
    for (int index = 0; index < options->file_count; index++) {
        if (batch.context) { /* or the pools would keep slabs to fit every sample so far */
            tufa_memory_trim(batch.host);
            tufa_memory_trim(batch.context);
        }
        json_array_append_new(batch.reports, solve_file(&batch, index));
        update_table(&batch);
    }
    csv_close(&batch.table);
    if (options->json)
        print_reports(&batch);
    json_decref(batch.reports);
    tufa_context_destroy(batch.context);
    tufa_context_destroy(batch.host);
    return batch.exit_status;
}
