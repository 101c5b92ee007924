/* tufa bench: reads the options, loads each geometry once, runs the cases on it and prints the results. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bench_report.h"
#include "command.h"
#include "geometry.h"
#include "plan.h"

static const char all_geometries[] =
    "full,ball,shell,pack,berea,electrode,taufactor500,plummer,cube,lattice,enright,soup";

typedef struct {
    char **case_names; /* none selects all but the lengthy ones */
    int case_count;
    const char *geometries; /* separated by commas */
    geometry_options geometry;
    bench_choice choice;
    tufa_backend backend;
    int64_t steps;
    double accuracy;
    bool all, json;
} bench_options;

typedef struct {
    const bench_options *options;
    bench_suite suite;
    tufa_context *host;
    bench_scene scene;
    bench_label label; /* of the scene's geometry */
    json_t *results;
    bool verified;
} bench_run;

/* Copies the next item of a list, and moves past it and its comma. False at the end. */
static bool scan_item(const char **list, char item[PATH_MAX])
{
    if (!*list)
        return false;
    const int length = strcspn(*list, ",");
    snprintf(item, PATH_MAX, "%.*s", length, *list);
    *list = (*list)[length] ? *list + length + 1 : nullptr;
    return true;
}

/* Parses each item of a list as an enumeration, and sets that bit. */
static const char *parse_set(const char *text, option_parser parse, unsigned *set)
{
    for (char item[PATH_MAX]; scan_item(&text, item);) {
        unsigned value;
        const char *expected = parse(item, &value);
        if (expected)
            return expected;
        *set |= 1U << value;
    }
    return nullptr;
}

static const char *parse_variant(const char *text, void *target)
{
    for (bench_variant variant = 0; variant < BENCH_VARIANT_COUNT; variant++)
        if (strcmp(text, bench_variant_name(variant)) == 0) {
            *(bench_variant *)target = variant;
            return nullptr;
        }
    return "default, sorted, pairs, one-step or outside";
}

static const char *parse_precisions(const char *text, void *target)
{
    return parse_set(text, parse_storage, target);
}

static const char *parse_variants(const char *text, void *target)
{
    return parse_set(text, parse_variant, target);
}

static const char *parse_methods(const char *text, void *target)
{
    if (strcmp(text, "all") != 0)
        return parse_set(text, parse_method, target);
    *(unsigned *)target |= ((1U << BENCH_METHOD_COUNT) - 1) & ~(1U << TUFA_METHOD_CHECKED);
    return nullptr;
}

static void check_case_name(const char *name)
{
    char known[1024] = "";
    for (int i = 0; i < bench_case_count; i++) {
        if (strcmp(name, bench_cases[i].name) == 0)
            return;
        const size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", bench_cases[i].name);
    }
    fail(EXIT_BAD_INPUT, "there is no case '%s'; the cases are %s", name, known);
}

static void parse_bench_options(int argc, char **argv, bench_options *options)
{
    *options = (bench_options){.geometry = GEOMETRY_DEFAULTS, .steps = NOT_GIVEN};
    bench_choice *choice = &options->choice;
    const option_spec table[] = {
        {"all", nullptr, "every case, at the sizes of the published figures", parse_flag, &options->all},
        {"geometry", "LIST", "full, ball, shell, pack, samples or files; plummer, cube, lattice", parse_text,
         &options->geometries},
        {"size", "N|X,Y[,Z]", "the extents of generated geometries, or the number of particles",
         parse_extents, &options->geometry.size},
        PHASE_OPTION(&options->geometry),
        VOLUME_OPTIONS(&options->geometry),
        {"precision", "LIST", "f32, f64, or for a lattice f16", parse_precisions, &choice->types},
        {"variant", "LIST", "default, one-step (a call), outside (the library); sorted, pairs",
         parse_variants, &choice->variants},
        {"method", "LIST|all", "force sweeps: auto, fused, one-step, index-tile, whole-block, checked",
         parse_methods, &choice->methods},
        {"steps", "N", "the steps in a timed run (default: chosen by time)", parse_count, &options->steps},
        {"accuracy", "E", "of gravity and dipoles (default: 1e-3)", parse_tolerance, &options->accuracy},
        BACKEND_OPTION(&options->backend),
        JSON_OPTION(&options->json),
    };
    const command_spec command = {
        .usage = "bench [CASE...] [OPTION...]",
        .summary =
            "Checks and times heat, gray-scott, wave, box, allen-cahn, grid, edit, d3q19, tortuosity and\n"
            "(by name or with --all) permeability, beside the copy rate and, for a stencil, a dense loop.\n"
            "Rates count active cells.\n"
            "The particle cases are gravity, dipoles, cell-list, lj and reductions.\n"
            "level-set and life, whose grids move, run by name or with --all.\n"
            "A LIST is separated by commas. The samples berea, electrode and taufactor500 are TIFF files in\n"
            "$TUFA_DATA or its volumes folder.",
        .options = table,
        .option_count = COUNT_OF(table),
        .max_operands = argc,
    };
    const int first_operand = parse_command_line(&command, argc, argv);
    options->case_names = argv + first_operand;
    options->case_count = argc - first_operand;
    for (int i = 0; i < options->case_count; i++)
        check_case_name(options->case_names[i]);
    if (options->steps == 0)
        fail(EXIT_BAD_INPUT, "--steps must be at least 1");
}

static bool is_selected(const bench_options *options, const bench_case *what)
{
    for (int i = 0; i < options->case_count; i++)
        if (strcmp(options->case_names[i], what->name) == 0)
            return true;
    return options->case_count == 0 && (options->all || !what->lengthy);
}

static bool lists(const char *list, const char *name)
{
    for (char item[PATH_MAX]; scan_item(&list, item);)
        if (strcmp(item, name) == 0)
            return true;
    return false;
}

static bool is_cloud(const char *name)
{
    return bench_find_cloud(name) != BENCH_CLOUD_COUNT;
}

static bool is_file(const char *name)
{
    return find_geometry(name) == TUFA_GEOMETRY_COUNT && !is_cloud(name) && !bench_find_sample(name);
}

/* A case keeps to its own geometries and to files, unless the user names both it and another. */
static bool runs_on(const bench_options *options, const bench_case *what, const char *name)
{
    return is_selected(options, what) && is_cloud(name) == (bench_particle_variants(what) != 0) &&
           (lists(what->geometries, name) || is_file(name) || (options->case_count && options->geometries));
}

/* Whether a geometry that the user did not name can run. If it cannot, says which rows go and why. */
static bool is_available(const bench_options *options, const char *name)
{
    const bench_sample *sample = bench_find_sample(name);
    char path[PATH_MAX];
    if (!sample || (!options->geometry.size.dims && bench_locate_sample(sample, path)))
        return true;
    for (const bench_case *what = bench_cases; what < bench_cases + bench_case_count; what++)
        if (runs_on(options, what, name))
            say("left out %s on %s: %s", what->name, name,
                options->geometry.size.dims ? "--size is for generated geometries"
                                            : bench_explain_absence(sample).text);
    return false;
}

/* Finds a misspelt name now, rather than after the geometries before it have run. */
static void check_geometry_names(const char *list)
{
    for (char name[PATH_MAX], path[PATH_MAX]; scan_item(&list, name);) {
        const bench_sample *sample = bench_find_sample(name);
        if (sample && !bench_locate_sample(sample, path))
            fail(EXIT_BAD_INPUT, "%s", bench_explain_absence(sample).text);
        if (is_file(name) && access(name, R_OK) != 0)
            fail(EXIT_BAD_INPUT, "'%s' is neither a readable file nor one of %s", name, all_geometries);
    }
}

/* --size serves generated geometries and the other options serve files, so one list can hold both. */
static geometry_options describe_geometry(const bench_run *run, const char *name, const bench_case *what,
                                          char path[PATH_MAX])
{
    geometry_options geometry = run->options->geometry;
    if (find_geometry(name) != TUFA_GEOMETRY_COUNT) {
        const int32_t edge = bench_case_edge(what, run->suite.context, run->options->all);
        const extents size = geometry.size.dims ? geometry.size : (extents){3, {edge, edge, edge}};
        geometry = GEOMETRY_DEFAULTS;
        geometry.source = name;
        geometry.size = size;
        return geometry;
    }
    geometry.source = name;
    geometry.size = (extents){};
    const bench_sample *sample = bench_find_sample(name);
    if (sample && bench_locate_sample(sample, path)) {
        geometry.source = path;
        geometry.phase = (phase_list){1, {{sample->pore, sample->pore}}};
    }
    return geometry;
}

static void drop_scene(bench_scene *scene)
{
    tufa_grid_destroy(scene->grid);
    tufa_volume_destroy(scene->mask);
    *scene = (bench_scene){};
}

/* Loads the geometry, unless the last case used it at the same size. */
static void prepare_mask(bench_run *run, const char *name, const bench_case *what)
{
    bench_scene *scene = &run->scene;
    char path[PATH_MAX];
    const geometry_options geometry = describe_geometry(run, name, what, path);
    if (scene->mask && (!geometry.size.dims || geometry.size.size[0] == scene->mask->array.box.hi[0]))
        return;

    drop_scene(scene);
    scene->mask =
        (find_geometry(name) == TUFA_GEOMETRY_COUNT ? load_mask : load_volume)(run->host, &geometry);
    scene->sample = bench_find_sample(name);
    scene->altered = has_crop(&geometry) || geometry.voxel[0] > 0;
    scene->active = count_active(scene->mask);
    if (scene->active == 0)
        fail(EXIT_BAD_INPUT, "%s has no active cell at this size", name);

    const char *file = basename(name);
    snprintf(run->label.text, sizeof run->label.text, "%.*s", (int)strcspn(file, "."), file);
}

/* Likewise builds its grid, unless the last case's wraps in the same way. */
static void prepare_scene(bench_run *run, const char *name, const bench_case *what)
{
    bench_scene *scene = &run->scene;
    const tufa_geometry kind = find_geometry(name);
    const bool wraps = what->wraps || kind == TUFA_GEOMETRY_FULL || kind == TUFA_GEOMETRY_PACK;
    prepare_mask(run, name, what);
    if (scene->grid && scene->periodic[0] == wraps)
        return;

    tufa_grid_destroy(scene->grid);
    for (int axis = 0; axis < scene->mask->dims; axis++)
        scene->periodic[axis] = wraps;
    scene->grid = build_grid(run->suite.context, scene->mask, scene->periodic);
}

static void check_suite(const bench_suite *suite, tufa_status status)
{
    if (status != TUFA_OK && suite->failure)
        fail(EXIT_RUN_FAILED, "%s", suite->failure);
    check(suite->context, status);
}

static void run_setting(bench_run *run, const bench_case *what, bench_setting setting)
{
    bench_suite *suite = &run->suite;
    bench_row row = {.name = what->name, .scene = &run->scene, .geometry = run->label, .setting = setting};
    const tufa_status status = bench_measure(suite, &run->scene, what, setting, &row.result);
    if (status == TUFA_UNSUPPORTED && (suite->failure || !bench_setting_is_plain(setting))) {
        say("skipped %s on %s, %s: %s", what->name, run->label.text, describe_variant(setting).text,
            suite->failure ? suite->failure : tufa_context_error(suite->context));
        return;
    }
    check_suite(suite, status);

    json_array_append_new(run->results, bench_row_to_json(&row));
    if (!run->options->json)
        print_bench_row(&row);
    run->verified = run->verified && row.result.verified;
}

static void run_on_cloud(bench_run *run, const char *name, const bench_case *what, bench_setting setting)
{
    const extents *size = &run->options->geometry.size;
    if (size->dims && (size->size[1] != size->size[0] || size->size[2] != size->size[0])) {
        say("left out %s on %s: --size is one number for it", what->name, name);
        return;
    }
    const bench_cloud cloud = bench_find_cloud(name);
    int64_t counts[BENCH_MAX_LOADS] = {size->size[0]};
    const int rows = size->dims ? 1
                                : bench_plan_counts(what, cloud, setting.variant, run->suite.context,
                                                    run->options->all, counts);
    snprintf(run->label.text, sizeof run->label.text, "%.32s", name);
    for (int i = 0; i < rows; i++) {
        run->scene = (bench_scene){.cloud = cloud, .active = counts[i]};
        run_setting(run, what, setting);
    }
}

static void run_geometry(bench_run *run, const char *name)
{
    const bench_options *options = run->options;
    const bool extras = find_geometry(name) == TUFA_GEOMETRY_FULL && (options->all || !options->geometries);
    for (const bench_case *what = bench_cases; what < bench_cases + bench_case_count; what++) {
        if (!runs_on(options, what, name))
            continue;
        if (!is_cloud(name))
            prepare_scene(run, name, what);
        bench_setting settings[BENCH_MAX_SETTINGS];
        const int count = bench_plan_settings(what, options->choice, extras, settings);
        for (int i = 0; i < count; i++)
            if (is_cloud(name))
                run_on_cloud(run, name, what, settings[i]);
            else
                run_setting(run, what, settings[i]);
    }
    drop_scene(&run->scene);
}

int command_bench(int argc, char **argv)
{
    bench_options options;
    parse_bench_options(argc, argv, &options);
    check_geometry_names(options.geometries);
    const char *geometries = options.geometries ? options.geometries : all_geometries;

    tufa_context *context = open_context(options.backend, INFINITY);
    bench_run run = {
        .options = &options,
        .suite = {.context = context,
                  .steps = options.steps == NOT_GIVEN ? 0 : options.steps,
                  .accuracy = options.accuracy},
        .host = open_host_context(),
        .results = json_array(),
        .verified = true,
    };

    check_suite(&run.suite, bench_measure_copy(&run.suite));
    if (!options.json)
        print_bench_heading(&run.suite);
    for (char name[PATH_MAX]; scan_item(&geometries, name);)
        if (options.geometries || is_available(&options, name))
            run_geometry(&run, name);
    if (json_array_size(run.results) == 0)
        fail(EXIT_BAD_INPUT, "none of these settings can run here");

    if (options.json)
        print_json(json_pack("{ss so sO}", "device", tufa_context_device_name(context), "copy_gb_s",
                             number_to_json(run.suite.copy_rate / 1e9), "results", run.results));
    json_decref(run.results);
    tufa_context_destroy(run.host);
    tufa_context_destroy(context);
    if (!run.verified)
        fail(EXIT_RUN_FAILED, "a result differs from its reference");
    return EXIT_ANSWERED;
}
