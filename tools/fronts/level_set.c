/* tufa run level-set. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../start.h"
#include "run.h"

enum {
    DEFAULT_EDGE = 100,
    STEPS_A_CALL = 64,
};

typedef enum {
    ENRIGHT,
    TRANSLATION,
    ROTATION,
    STILL,
    MOTION_COUNT,
} motion;

static const char *const motion_names[MOTION_COUNT] = {"enright", "translation", "rotation", "none"};

typedef struct {
    double time, period, radius, speed, curvature, cfl;
} settings;

static const model_parameter parameters[] = {
    {"time", offsetof(settings, time), NAN,
     "when to stop (default: after a period, unless --steps is given)"},
    {"period", offsetof(settings, period), NAN, "of --motion (default: 3 for enright, and otherwise 1)"},
    {"radius", offsetof(settings, radius), NAN,
     "of the ball, in cells (default: 0.15 of the box, or 0.3 if still)"},
    {"speed", offsetof(settings, speed), 0, "along the outward normal, in cells a unit of time"},
    {"curvature", offsetof(settings, curvature), 0, "the inward speed for each unit of curvature"},
    {"cfl", offsetof(settings, cfl), 0.9, "the time step as a share of the stable one (default: 0.9)"},
    {},
};

typedef struct {
    settings values;
    motion motion;
    tufa_grid_options grid;
    int32_t shortest_edge;
    tufa_volume *start; /* phi, or NULL */
    tufa_volume *shape; /* the cells inside, or NULL. With neither, the run starts from a ball */
} plan;

static motion choose_motion(const run_options *options, const settings *values)
{
    int found = options->init || values->speed != 0 || values->curvature != 0 ? STILL : ENRIGHT;
    if (options->front.motion && !find_name(options->front.motion, motion_names, MOTION_COUNT, &found))
        fail(EXIT_BAD_INPUT, "--motion takes enright, translation, rotation or none, not '%s'",
             options->front.motion);
    return (motion)found;
}

/* The geometry `full` is just the box, which the ball starts in. */
static plan load_surface(tufa_context *host, const run_options *options, extents size)
{
    geometry_options geometry = options->geometry;
    geometry.size = size;
    if (options->init)
        return (plan){.start = load_front(host, &level_set_model, options)};
    if (!geometry.source || find_geometry(geometry.source) == TUFA_GEOMETRY_FULL)
        return (plan){};
    say("start: the surface of %s", geometry.source);
    return (plan){.shape = load_mask(host, &geometry)};
}

static plan make_plan(tufa_context *host, const run_options *options)
{
    const extents given = options->geometry.size;
    extents size = given.dims ? given : (extents){3, {DEFAULT_EDGE, DEFAULT_EDGE, DEFAULT_EDGE}};
    size.dims = size.size[2] == 1 ? 2 : size.dims;
    plan made = load_surface(host, options, size);
    const tufa_volume *volume = made.start ? made.start : made.shape;
    settings *values = &made.values;
    apply_settings(level_set_model.name, parameters, &options->settings, values);
    made.motion = choose_motion(options, values);
    refuse_if(volume && !isnan(values->radius), "--set radius", "a run from --init or --geometry");

    made.grid.dims = volume ? volume->dims : size.dims;
    made.grid.box = volume ? volume->array.box : tufa_box_of_size(size.size[0], size.size[1], size.size[2]);
    made.shortest_edge = INT32_MAX;
    for (int axis = 0; axis < made.grid.dims; axis++) {
        made.grid.periodic[axis] = options->periodic[axis];
        if (made.grid.box.hi[axis] < made.shortest_edge)
            made.shortest_edge = made.grid.box.hi[axis];
    }

    if (isnan(values->period))
        values->period = made.motion == ENRIGHT ? 3 : 1;
    if (isnan(values->time))
        values->time = options->steps > 0 ? INFINITY : values->period;
    if (isnan(values->radius) && !volume)
        values->radius = (made.motion == STILL ? 0.3 : 0.15) * made.shortest_edge;
    if (values->period <= 0 || values->radius <= 0 || values->cfl <= 0 || values->time < 0)
        fail(EXIT_BAD_INPUT, "period, radius and cfl must be above 0, and time not below it");
    if (isinf(values->time) && made.motion == STILL && values->speed == 0 && values->curvature == 0)
        fail(EXIT_BAD_INPUT, "nothing moves the surface: give --motion, --set speed=A or --set curvature=B");
    return made;
}

static tufa_ball place_ball(const plan *job)
{
    static const double stirred[][3] = {{0.5}, {0.5, 0.75}, {0.35, 0.35, 0.35}};
    tufa_ball ball = {.radius = job->values.radius};
    for (int axis = 0; axis < job->grid.dims; axis++) {
        const double share = job->motion == ROTATION && axis == 1 ? 0.75 : 0.5;
        ball.centre[axis] = job->motion == ENRIGHT
                                ? stirred[job->grid.dims - 1][axis] * job->shortest_edge - 0.5
                                : share * job->grid.box.hi[axis] - 0.5;
    }
    return ball;
}

static tufa_level_set_options describe_motion(const plan *job)
{
    const settings *values = &job->values;
    tufa_level_set_options options = {.normal_speed = values->speed,
                                      .curvature = values->curvature,
                                      .cfl = values->cfl,
                                      .is_distance = !job->start && !job->shape};
    for (int axis = 0; axis < job->grid.dims; axis++) {
        options.flow.translation[axis] =
            job->motion == TRANSLATION ? job->grid.box.hi[axis] / values->period : 0;
        options.flow.centre[axis] = (job->grid.box.hi[axis] - 1) / 2.0;
    }
    options.flow.rotation[2] = job->motion == ROTATION ? 2 * M_PI / values->period : 0;
    options.flow.deformation = job->motion == ENRIGHT ? job->shortest_edge : 0;
    options.reversal = job->motion == ENRIGHT ? values->period : 0;
    return options;
}

/* Equal and opposite values put the surface on the faces between the shape's cells and the rest. */
static void surround(tufa_grid *shape, tufa_field *phi)
{
    const tufa_context *context = tufa_grid_context(shape);
    check(context, tufa_field_fill(phi, 0, -0.5));
    check(context, tufa_field_set_filling(phi, 0, (tufa_filling){.value = 0.5}));
    check(context, tufa_grid_dilate(shape, (tufa_reach){TUFA_BOX, TUFA_MAX_RADIUS}));
}

static tufa_field *make_phi(tufa_context *context, const plan *job, const run_options *options)
{
    const tufa_type type = choose_precision(options, job->start);
    tufa_field *phi;
    if (!job->start && !job->shape) {
        const tufa_ball ball = place_ball(job);
        say("start: a ball of radius %g, with motion %s", ball.radius, motion_names[job->motion]);
        check(context, tufa_level_set_sample(context, &job->grid, type, tufa_ball_distance, &ball, &phi));
        return phi;
    }
    tufa_volume *mask = job->start ? mask_of_start(job->start, options->init) : nullptr;
    tufa_grid *grid = build_grid(context, mask ? mask : job->shape, options->periodic);
    check(context, tufa_field_create(grid, type, 1, &phi));
    if (job->start)
        import_start(phi, job->start, options->init);
    else
        surround(grid, phi);
    tufa_grid_destroy(grid);
    tufa_volume_destroy(mask);
    return phi;
}

static double advance(tufa_level_set *set, const tufa_grid *grid, double end, int64_t most_steps)
{
    progress_meter meter;
    start_front_progress(&meter, grid);
    tufa_status status = TUFA_OK;
    for (tufa_level_set_state now = tufa_level_set_query(set);
         status == TUFA_OK && now.time < end && now.steps < most_steps && !now.vanished;) {
        const int64_t left = most_steps - now.steps;
        status = tufa_level_set_advance(set, end - now.time, left < STEPS_A_CALL ? left : STEPS_A_CALL);
        now = tufa_level_set_query(set);
        const double expected = fmin((double)now.steps * end / now.time, fmin((double)most_steps, 1e18));
        progress_continue(&meter, now.steps, (int64_t)expected);
    }
    const double seconds = progress_stop(&meter, tufa_grid_context(grid));
    check(tufa_grid_context(grid), status);
    return seconds;
}

static void add_results(json_t *report, const tufa_level_set_state *state, const tufa_level_set_size sizes[2])
{
    const struct {
        const char *key;
        double value;
    } numbers[] = {
        {"time", state->time},
        {"start_volume", sizes[0].volume},
        {"start_area", sizes[0].area},
        {"volume", sizes[1].volume},
        {"area", sizes[1].area},
        {"volume_loss", 1 - sizes[1].volume / sizes[0].volume},
        {"band_seconds", state->band_seconds},
        {"redistancing_seconds", state->redistancing_seconds},
    };
    for (int i = 0; i < COUNT_OF(numbers); i++)
        json_object_set_new(report, numbers[i].key, number_to_json(numbers[i].value));
    json_object_set_new(report, "band_updates", json_integer(state->band_updates));
    json_object_set_new(report, "vanished", json_boolean(state->vanished));
}

static void print_results(const run_facts *facts, const tufa_level_set_state *state,
                          const tufa_level_set_size sizes[2])
{
    const bool flat = tufa_grid_topology(facts->grid)->dims == 2;
    const double loss = 1 - sizes[1].volume / sizes[0].volume;
    printf("level-set, %s: %" PRId64 " steps to time %.6g in %.3g s, with %" PRId64 " band updates\n",
           tufa_type_name(facts->precision), state->steps, state->time, facts->seconds, state->band_updates);
    printf("%s: %.6g, from %.6g, a %s of %.3g %%\n", flat ? "area" : "volume", sizes[1].volume,
           sizes[0].volume, loss < 0 ? "gain" : "loss", 100 * fabs(loss));
    printf("%s: %.6g, from %.6g\n", flat ? "perimeter" : "area", sizes[1].area, sizes[0].area);
    if (state->vanished)
        puts("the surface has vanished, or left the box");
}

static void run(const run_options *options)
{
    check_front_options(&level_set_model, options);
    tufa_context *host = open_host_context();
    const plan job = make_plan(host, options);
    picture_list pictures = plan_front_pictures(host, options, job.grid.box, (tufa_range){-1, 1});
    /* The band's cells and the steps both follow the edge, and a cell's step is some thirty of heat's. */
    tufa_context *context = open_context(options->backend, 1000 * pow(job.shortest_edge, job.grid.dims));
    tufa_field *phi = make_phi(context, &job, options);
    const tufa_level_set_options motion = describe_motion(&job);
    tufa_volume_destroy(job.start);
    tufa_volume_destroy(job.shape);
    tufa_context_destroy(host);

    tufa_level_set *set;
    tufa_level_set_size sizes[2];
    check(context, tufa_level_set_create(phi, &motion, &set));
    if (tufa_level_set_query(set).vanished)
        fail(EXIT_BAD_INPUT, "the start has no surface: it must be negative in some cells and not in others");
    check(context, tufa_level_set_measure(set, &sizes[0]));
    run_facts facts = {level_set_model.name, tufa_field_grid(phi), .precision = tufa_field_type(phi)};
    facts.seconds =
        advance(set, facts.grid, job.values.time, options->steps == NOT_GIVEN ? INT64_MAX : options->steps);
    check(context, tufa_level_set_measure(set, &sizes[1]));

    const tufa_level_set_state state = tufa_level_set_query(set);
    facts.steps = state.steps;
    json_t *report = report_front(&facts, state.cell_steps, phi, options, &pictures);
    json_object_set_new(report, "parameters", settings_to_json(parameters, &job.values));
    json_object_set_new(report, "motion", json_string(motion_names[job.motion]));
    add_results(report, &state, sizes);
    if (options->json)
        print_json(json_incref(report));
    else
        print_results(&facts, &state, sizes);
    json_decref(report);
    tufa_level_set_destroy(set);
    tufa_field_destroy(phi);
    tufa_context_destroy(context);
}

const front_model level_set_model = {
    "level-set", "a surface that a flow, its curvature or a normal speed moves, in a band that follows it",
    parameters, run};
