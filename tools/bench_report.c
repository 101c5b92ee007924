#include "bench_report.h"

#include <math.h>
#include <stdio.h>

#include "geometry.h"

bench_label describe_variant(bench_setting setting)
{
    bench_label name;
    const char *variant = bench_variant_name(setting.variant), *method = tufa_method_name(setting.method);
    if (setting.method == TUFA_METHOD_AUTO)
        snprintf(name.text, sizeof name.text, "%s", variant);
    else if (setting.variant == BENCH_DEFAULT)
        snprintf(name.text, sizeof name.text, "forced-%s", method);
    else
        snprintf(name.text, sizeof name.text, "%s,forced-%s", variant, method);
    return name;
}

static void add_size(json_t *json, const bench_scene *scene)
{
    if (!scene->mask) {
        json_object_set_new(json, "size", json_integer(scene->active));
        return;
    }
    const tufa_box *box = &scene->mask->array.box;
    json_object_set_new(json, "size", json_integer(tufa_box_extent(box, 0)));
    json_object_set_new(json, "shape", shape_to_json(box));
    json_object_set_new(json, "active_cells", json_integer(scene->active));
}

static shape_text describe_size(const bench_scene *scene)
{
    if (scene->mask)
        return describe_shape(scene->mask);
    shape_text count;
    snprintf(count.text, sizeof count.text, "%lld", (long long)scene->active);
    return count;
}

static const char *describe_type(const bench_row *row)
{
    return row->result.type ? row->result.type : tufa_type_name(row->setting.type);
}

json_t *bench_row_to_json(const bench_row *row)
{
    const bench_result *result = &row->result;
    json_t *json = json_object();
    json_object_set_new(json, "case", json_string(row->name));
    json_object_set_new(json, "geometry", text_to_json(row->geometry.text));
    add_size(json, row->scene);
    json_object_set_new(json, "precision", json_string(describe_type(row)));
    json_object_set_new(json, "variant", json_string(describe_variant(row->setting).text));
    json_object_set_new(json, "method", result->method ? json_string(result->method) : json_null());
    if (result->axis)
        json_object_set_new(json, "axis", json_string(result->axis));
    json_object_set_new(json, "rate", number_to_json(result->rate));
    json_object_set_new(json, "baseline_rate", number_to_json(result->baseline_rate));
    json_object_set_new(json, "error", json_null());
    json_object_set_new(json, "steps", json_integer(result->timing.steps));
    json_object_set_new(json, "seconds", number_to_json(result->timing.seconds));
    json_object_set_new(json, "bytes", json_integer(result->bytes));
    json_object_set_new(json, "verified", json_boolean(result->verified));
    for (int i = 0; i < BENCH_MAX_FIGURES && result->figures[i].key; i++)
        json_object_set_new(json, result->figures[i].key, plain_number_to_json(result->figures[i].value));
    return json;
}

void print_bench_heading(const bench_suite *suite)
{
    printf("%s; copies %.1f GB/s, read plus written\n\n", tufa_context_device_name(suite->context),
           suite->copy_rate / 1e9);
    printf("%-12s %-12s %-18s %-4s %-18s %9s %7s %-5s %s\n", "case", "geometry", "size", "type", "variant",
           "G items/s", "MB", "check", "notes");
}

void print_bench_row(const bench_row *row)
{
    const bench_result *result = &row->result;
    printf("%-12s %-12s %-18s %-4s %-18s %9.4g %7.1f %-5s ", row->name, row->geometry.text,
           describe_size(row->scene).text, describe_type(row), describe_variant(row->setting).text,
           result->rate / 1e9, result->bytes / 1e6, result->verified ? "ok" : "WRONG");

    if (result->method)
        printf("%s, ", result->method);
    if (result->axis)
        printf("along %s, ", result->axis);
    if (isnan(result->baseline_rate) || !row->scene->mask)
        printf("%.*f ms", row->scene->mask ? 2 : 3, result->timing.seconds / result->timing.steps * 1e3);
    else
        printf("%.2f x dense (%.4g)", result->rate / result->baseline_rate, result->baseline_rate / 1e9);
    for (int i = 0; i < BENCH_MAX_FIGURES && result->figures[i].key; i++)
        printf(", %.5g %s", result->figures[i].value, result->figures[i].words);
    putchar('\n');
    fflush(stdout);
}
