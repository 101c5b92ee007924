/* tufa run life. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "run.h"

enum {
    DEFAULT_EDGE = 256,
    DEFAULT_GENERATIONS = 1000,
    GENERATIONS_A_CALL = 128,
    MOST_RLE_BYTES = 1 << 28,
};

typedef struct {
    double density, seed;
} settings;

static const model_parameter parameters[] = {
    {"density", offsetof(settings, density), 0.35, "the share of a soup that is alive (default: 0.35)"},
    {"seed", offsetof(settings, seed), 1, "a whole number that picks the soup (default: 1)"},
    {},
};

typedef struct {
    settings values;
    tufa_grid_options grid;
    tufa_box box;      /* of the soup or the array, and of the grid if that is bounded */
    tufa_volume *mask; /* from --init, or NULL */
    char *rle;         /* or NULL */
} plan;

static char *read_text(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(EXIT_BAD_INPUT, "--pattern takes glider, r-pentomino, acorn, gosper-gun, soup or a file; %s: %s",
             path, strerror(errno));
    char *text = malloc(MOST_RLE_BYTES); /* only the pages that are filled take memory */
    const size_t length = text ? fread(text, 1, MOST_RLE_BYTES, file) : 0;
    if (!text || ferror(file) || length == MOST_RLE_BYTES)
        fail(EXIT_BAD_INPUT, "%s could not be read as a pattern of less than 256 MiB", path);
    fclose(file);
    text[length] = 0;
    return text;
}

static tufa_volume *load_live_cells(tufa_context *host, const run_options *options)
{
    const tufa_range nonzero[] = {{-INFINITY, nextafter(0, -1)}, {nextafter(0, 1), INFINITY}};
    tufa_volume *start = load_front(host, &life_model, options), *mask;
    if (start->dims > 2)
        fail(EXIT_BAD_INPUT, "life is 2D, but %s is %s", options->init, describe_shape(start).text);
    check(host, tufa_volume_select(start, nonzero, COUNT_OF(nonzero), &mask));
    tufa_volume_destroy(start);
    return mask;
}

static plan make_plan(tufa_context *host, const run_options *options)
{
    const extents size = options->geometry.size;
    const char *geometry = options->geometry.source;
    const bool bounded = geometry || options->periodic[0] || options->periodic[1];
    const char *pattern = options->front.pattern;
    plan made = {.box = size.dims ? tufa_box_of_size(size.size[0], size.size[1], 1)
                                  : tufa_box_of_size(DEFAULT_EDGE, DEFAULT_EDGE, 1)};
    apply_settings(life_model.name, parameters, &options->settings, &made.values);
    if (made.values.seed < 0 || made.values.seed > 0x1p53 || made.values.seed != floor(made.values.seed))
        fail(EXIT_BAD_INPUT, "the seed must be a whole number from 0 to 2^53");
    if (size.dims == 3 && size.size[2] != 1 && (size.size[2] != size.size[0] || size.size[2] != size.size[1]))
        fail(EXIT_BAD_INPUT, "life is 2D, so --size takes N or X,Y");
    if (geometry && find_geometry(geometry) != TUFA_GEOMETRY_FULL)
        fail(EXIT_BAD_INPUT, "life's only --geometry is full, a box; --init starts it from a file's cells");
    refuse_if(options->precision != TUFA_TYPE_COUNT, "--precision", life_model.name);
    refuse_if(options->init && pattern, "--pattern", "a run from --init");

    if (options->init) {
        made.mask = load_live_cells(host, options);
        made.box = made.mask->array.box;
    } else if (pattern && strcmp(pattern, "soup") != 0) {
        refuse_if(size.dims && !bounded, "--size", "a pattern on an unbounded grid");
        check_distinct(options->save, pattern);
        check_distinct(options->picture.path, pattern);
        made.rle = tufa_life_pattern(pattern) ? strdup(tufa_life_pattern(pattern)) : read_text(pattern);
    }
    refuse_if(options->settings.count && (made.mask || made.rle), "--set", "any start but a soup");
    if (made.mask || made.rle)
        made.values = (settings){NAN, NAN};
    made.grid = bounded ? (tufa_grid_options){.box = made.box,
                                              .periodic = {options->periodic[0], options->periodic[1]}}
                        : (tufa_grid_options){.unbounded = true};
    return made;
}

static tufa_field *make_cells(tufa_context *context, const plan *job, tufa_life_rule *rule)
{
    tufa_field *cells;
    if (job->mask) {
        check(context, tufa_life_read_mask(context, &job->grid, &job->mask->array, &cells));
    } else if (job->rle) {
        check(context, tufa_life_read_rle(context, &job->grid, job->rle, rule, &cells));
    } else {
        const tufa_life_soup soup = {job->box.hi[0], job->box.hi[1], job->values.density,
                                     (uint64_t)job->values.seed};
        say("start: a soup of %d x %d", soup.width, soup.height);
        check(context, tufa_life_make_soup(context, &job->grid, &soup, &cells));
    }
    return cells;
}

static double advance(tufa_life *life, const tufa_grid *grid, int64_t generations)
{
    progress_meter meter;
    start_front_progress(&meter, grid);
    tufa_status status = TUFA_OK;
    for (int64_t left = generations; left > 0 && status == TUFA_OK; left -= GENERATIONS_A_CALL) {
        progress_continue(&meter, generations - left, generations);
        status = tufa_life_run(life, left < GENERATIONS_A_CALL ? left : GENERATIONS_A_CALL);
    }
    const double seconds = progress_stop(&meter, tufa_grid_context(grid));
    check(tufa_grid_context(grid), status);
    return seconds;
}

static void print_results(const run_facts *facts, const tufa_life_census *census)
{
    const tufa_box *box = &census->bounds;
    printf("life: %" PRId64 " generations in %.3g s, %.3g G updates/s\n", facts->steps, facts->seconds,
           census->cell_steps / facts->seconds * 1e-9);
    printf("population: %" PRId64, census->population);
    if (census->population)
        printf(", within x = %d to %d and y = %d to %d", box->lo[0], box->hi[0] - 1, box->lo[1],
               box->hi[1] - 1);
    putchar('\n');
}

static void run(const run_options *options)
{
    check_front_options(&life_model, options);
    tufa_context *host = open_host_context();
    const plan job = make_plan(host, options);
    picture_list pictures = plan_front_pictures(host, options, job.box, (tufa_range){0, 1});

    /* A GPU gains nothing on a small pattern, however long it runs: each edit waits for it. */
    const int64_t generations = options->steps == NOT_GIVEN ? DEFAULT_GENERATIONS : options->steps;
    const double area = job.rle ? 10.0 * (double)strlen(job.rle) : (double)tufa_box_volume(&job.box);
    tufa_context *context = open_context(options->backend, area < 1e6 ? 1 : area * (double)generations);
    tufa_life_rule rule;
    check(context, tufa_life_parse_rule(context, "B3/S23", &rule));
    tufa_field *cells = make_cells(context, &job, &rule);
    if (options->front.rule)
        check(context, tufa_life_parse_rule(context, options->front.rule, &rule));
    free(job.rle);
    tufa_volume_destroy(job.mask);
    tufa_context_destroy(host);

    tufa_life *life;
    tufa_life_census census;
    check(context, tufa_life_create(cells, &rule, &life));
    run_facts facts = {life_model.name, tufa_field_grid(cells), .precision = TUFA_U8, .steps = generations};
    facts.seconds = advance(life, facts.grid, generations);
    check(context, tufa_life_take_census(life, &census));

    json_t *report = report_front(&facts, census.cell_steps, cells, options, &pictures);
    json_object_set_new(report, "parameters", settings_to_json(parameters, &job.values));
    json_object_set_new(report, "population", json_integer(census.population));
    if (options->json)
        print_json(json_incref(report));
    else
        print_results(&facts, &census);
    json_decref(report);
    tufa_life_destroy(life);
    tufa_field_destroy(cells);
    tufa_context_destroy(context);
}

const front_model life_model = {"life", "Conway's Life or another rule, on an unbounded grid", parameters,
                                run};
