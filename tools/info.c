/* tufa info: what a volume holds. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "command.h"
#include "geometry.h"

typedef struct {
    const tufa_volume *volume;
    double cells;
    const geometry_options *geometry;
    tufa_census census;
    bool has_histogram;
    tufa_histogram histogram;
    bool has_phase;
    tufa_label phase; /* the cells that --phase selects, taken together */
} findings;

static findings examine(const tufa_volume *volume, const geometry_options *geometry, int component)
{
    tufa_context *context = volume->context;
    findings found = {
        .volume = volume,
        .cells = tufa_box_volume(&volume->array.box),
        .geometry = geometry,
        .has_phase = geometry->phase.count > 0,
    };
    check(context, tufa_volume_census(volume, component, &found.census));
    found.has_histogram = found.census.count == 0 || tufa_type_is_floating(volume->array.type);
    if (found.has_histogram)
        check(context, tufa_volume_histogram(volume, component, &found.histogram));
    if (found.has_phase) {
        tufa_volume *mask = select_phase(volume, geometry);
        tufa_census census;
        check(context, tufa_volume_census(mask, 0, &census));
        found.phase = census.labels[census.count - 1];
        tufa_volume_destroy(mask);
    }
    return found;
}

static const char *type_name(const tufa_volume *volume)
{
    return volume->boolean ? "bool" : tufa_type_name(volume->array.type);
}

static void print_label(const char *name, const tufa_label *label, double cells)
{
    printf("%12s %14" PRId64 " %10.6f ", name, label->count, label->count / cells);
    for (int axis = 0; axis < 3; axis++)
        if (label->spans[axis])
            printf(" %c", "xyz"[axis]);
    puts(label->spans[0] || label->spans[1] || label->spans[2] ? "" : " none");
}

static void print_labels(const findings *found)
{
    printf("\n%12s %14s %10s  %s\n", "label", "count", "fraction", "spans");
    for (int i = 0; i < found->census.count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%.10g", found->census.labels[i].value);
        print_label(name, &found->census.labels[i], found->cells);
    }
    if (found->has_phase)
        print_label("--phase", &found->phase, found->cells);
}

static void print_histogram(const tufa_histogram *histogram)
{
    static const char bar[] = "########################################";
    const tufa_range range = histogram->range;
    if (histogram->nonfinite)
        printf("\n%" PRId64 " cells are NaN or infinite\n", histogram->nonfinite);
    if (range.lo > range.hi)
        return;
    double most = 0;
    for (int bin = 0; bin < TUFA_HISTOGRAM_BINS; bin++)
        most = fmax(most, histogram->counts[bin]);
    printf("\nrange  %.10g to %.10g\n\n%12s %14s\n", range.lo, range.hi, "from", "count");
    for (int bin = 0; bin < (range.lo < range.hi ? TUFA_HISTOGRAM_BINS : 1); bin++)
        printf("%12.6g %14" PRId64 "  %.*s\n", range.lo + (range.hi - range.lo) * bin / TUFA_HISTOGRAM_BINS,
               histogram->counts[bin], (int)ceil(histogram->counts[bin] / most * (sizeof bar - 1)), bar);
}

static void print_findings(const findings *found)
{
    const tufa_volume *volume = found->volume;
    printf("shape  %s\ntype   %s", describe_shape(volume).text, type_name(volume));
    if (volume->array.components > 1)
        printf(", %d components", volume->array.components);
    printf("\nvoxel  %s\n", describe_voxel(volume, found->geometry).text);
    if (found->census.count || found->has_phase)
        print_labels(found);
    if (found->has_histogram)
        print_histogram(&found->histogram);
}

static json_t *label_to_json(const tufa_label *label, double cells)
{
    json_t *spans = json_array();
    for (int axis = 0; axis < 3; axis++)
        if (label->spans[axis])
            json_array_append_new(spans, json_stringn(&"xyz"[axis], 1));
    return json_pack("{s:o, s:I, s:f, s:o}", "value", plain_number_to_json(label->value), "count",
                     (json_int_t)label->count, "fraction", label->count / cells, "spans", spans);
}

static void add_histogram(json_t *object, const tufa_histogram *histogram)
{
    json_t *counts = json_array();
    for (int bin = 0; bin < TUFA_HISTOGRAM_BINS; bin++)
        json_array_append_new(counts, json_integer(histogram->counts[bin]));
    json_object_set_new(
        object, "range",
        json_pack("[oo]", number_to_json(histogram->range.lo), number_to_json(histogram->range.hi)));
    json_object_set_new(object, "histogram", counts);
    json_object_set_new(object, "nonfinite", json_integer(histogram->nonfinite));
}

static json_t *findings_to_json(const findings *found)
{
    const tufa_volume *volume = found->volume;
    json_t *labels = json_array();
    for (int i = 0; i < found->census.count; i++)
        json_array_append_new(labels, label_to_json(&found->census.labels[i], found->cells));
    json_t *object = json_pack("{s:o, s:s, s:i, s:o, s:o}", "shape", shape_to_json(&volume->array.box),
                               "type", type_name(volume), "components", volume->array.components, "voxel_m",
                               voxel_to_json(volume->voxel), "labels", labels);
    if (found->has_phase) {
        json_t *phase = label_to_json(&found->phase, found->cells);
        json_object_del(phase, "value");
        json_object_set_new(object, "phase", phase);
    }
    if (found->has_histogram)
        add_histogram(object, &found->histogram);
    return object;
}

int command_info(int argc, char **argv)
{
    geometry_options geometry = GEOMETRY_DEFAULTS;
    int component = 0;
    bool json = false;
    const option_spec options[] = {
        {"component", "N", "the channel or component to describe, from 0", parse_index, &component},
        PHASE_OPTION(&geometry),
        VOLUME_OPTIONS(&geometry),
        JSON_OPTION(&json),
    };
    const command_spec command = {
        "info FILE [OPTION...]",
        "Describes a volume: each label's fraction and the axes that it spans, or a histogram of grey "
        "values.\n\n"
        "  tufa info rock.tif --crop 0:128,0:128,0:128",
        options,
        COUNT_OF(options),
        1,
    };
    geometry.source = argv[parse_command_line(&command, argc, argv)];
    if (!geometry.source)
        fail(EXIT_BAD_INPUT, "usage: tufa %s", command.usage);

    tufa_context *context = open_host_context();
    tufa_volume *volume = load_volume(context, &geometry);
    const findings found = examine(volume, &geometry, component);
    if (volume->array.components > 1)
        say("describing component %d of %d; --component picks another", component, volume->array.components);
    if (json)
        print_json(findings_to_json(&found));
    else
        print_findings(&found);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
    return EXIT_ANSWERED;
}
