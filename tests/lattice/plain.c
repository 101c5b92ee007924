#include "lattice/plain.h"

#include <math.h>
#include <string.h>

static const tufa_velocity_set d1q3 = {1, 3, {{{0, 0, 0}, 2.0 / 3}, TUFA_PAIR(1, 0, 0, 1.0 / 6)}};

/* These two list their directions in another order than the library's own sets do. */
static const tufa_velocity_set d2q5 = {
    2, 5, {{{0, 0, 0}, 1.0 / 3}, TUFA_PAIR(0, -1, 0, 1.0 / 6), TUFA_PAIR(1, 0, 0, 1.0 / 6)}};
static const tufa_velocity_set d3q7 = {
    3,
    7,
    {{{0, 0, 0}, 0.25}, TUFA_PAIR(0, 0, 1, 0.125), TUFA_PAIR(-1, 0, 0, 0.125), TUFA_PAIR(0, 1, 0, 0.125)}};

const lattice_model model_d1q3 = {&d1q3, &stir3, &stamp3};
const lattice_model model_d2q5 = {&d2q5, &stir5, &stamp5};
const lattice_model model_d2q9 = {&tufa_d2q9, &stir9, &stamp9};
const lattice_model model_d3q7 = {&d3q7, &stir7, &stamp7};
const lattice_model model_d3q19 = {&tufa_d3q19, &stir19, &stamp19};
const lattice_model model_d3q27 = {&tufa_d3q27, &stir27, &stamp27};

const stir_params stirring = {.keep = 0.7, .share = 0.2, .feed = 0.001};

double rounded_to(tufa_type type, double value)
{
    if (type == TUFA_F16) {
        const double spacing = ldexp(1, fabs(value) < 0x1p-14 ? -24 : ilogb(value) - 10);
        return rint(value / spacing) * spacing;
    }
    return type == TUFA_F32 ? (float)value : value;
}

static double *random_values(const scene *scene, tufa_type type, int components, uint64_t seed)
{
    double *values = scene_random_values(scene, type == TUFA_F16 ? TUFA_F32 : type, components, seed);
    for (int64_t i = 0; i < components * scene->cells; i++)
        values[i] = rounded_to(type, values[i]);
    return values;
}

static bool in_brick(const scene *scene, tufa_point cell)
{
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t extent = tufa_box_extent(&scene->options.box, axis);
        const int64_t at = cell.at[axis] - scene->options.box.lo[axis];
        inside &= at >= extent / 3 && at <= 2 * extent / 3;
    }
    return inside;
}

static double *random_labels(const scene *scene)
{
    double *labels = scene_random_values(scene, TUFA_F64, 1, 4);
    for (int64_t i = 0; i < scene->cells; i++) {
        const int loose = labels[i] < 0.06 ? LABEL_GRIT : labels[i] < 0.1 ? LABEL_DUST : 0;
        labels[i] = in_brick(scene, scene_point(scene, i)) ? LABEL_BRICK : loose;
    }
    return labels;
}

plain_lattice plain_lattice_make(const lattice_spec *spec, const scene_spec *scene)
{
    plain_lattice plain = {*spec, .scene = scene_make(scene)};
    const int64_t cells = plain.scene.cells;
    plain.populations = random_values(&plain.scene, spec->type, spec->model->velocities->count, 1);
    plain.labels = random_labels(&plain.scene);
    plain.coefficients = test_allocate(2 * cells, sizeof(double));
    for (int c = 0; c < 2; c++) {
        double *values = random_values(&plain.scene, spec->coefficient_types[c], 1, 2 + c);
        memcpy(plain.coefficients + c * cells, values, cells * sizeof *values);
        free(values);
    }
    return plain;
}

void plain_lattice_free(plain_lattice *plain)
{
    free(plain->populations);
    free(plain->coefficients);
    free(plain->labels);
    scene_free(&plain->scene);
}

double plain_link_value(const tufa_link *link, void *user)
{
    if (user)
        ++*(int64_t *)user;
    uint64_t state = link->direction + 32 * link->boundary;
    for (int axis = 0; axis < 3; axis++)
        state = random_bits(&state) + link->cell.at[axis];
    return random_fraction(&state);
}

/* A sum or product of floats that is taken in double and then rounded is the one that float gives. */
static double in_precision(const plain_lattice *plain, double value)
{
    return plain->spec.type == TUFA_F64 ? value : (float)value;
}

static double plus(const plain_lattice *plain, double a, double b)
{
    return in_precision(plain, in_precision(plain, a) + in_precision(plain, b));
}

static double times(const plain_lattice *plain, double a, double b)
{
    return in_precision(plain, in_precision(plain, a) * in_precision(plain, b));
}

static double as_stored(const plain_lattice *plain, double value)
{
    const tufa_type type = plain->spec.type;
    return rounded_to(type, type == TUFA_F16 ? tufa_half_dither((float)value, plain->step) : value);
}

/* The collision and the rule both have this form. */
static double mixture(const plain_lattice *plain, double kept, double shared, double food)
{
    const double mixed = plus(plain, times(plain, stirring.keep, kept), times(plain, stirring.share, shared));
    return plus(plain, mixed, times(plain, stirring.feed, food));
}

static double collided(const plain_lattice *plain, int64_t cell, int direction)
{
    const int64_t cells = plain->scene.cells;
    const int next = (direction + 1) % plain->spec.model->velocities->count;
    const double *f = plain->populations + cell, *coefficients = plain->coefficients + cell;
    const double food =
        plus(plain, plus(plain, coefficients[0], 2 * coefficients[cells]), (double)(plain->step % 7));
    return as_stored(plain, mixture(plain, f[direction * cells], f[next * cells], food));
}

static double returning(const plain_lattice *plain, int64_t cell, int direction, plain_route route)
{
    const double leaving = collided(plain, cell, direction);
    if (!plain->spec.with_rule)
        return leaving;
    const tufa_link link = {scene_point(&plain->scene, cell), direction, route.boundary};
    const double mark = (double)(32 * route.boundary + route.direction + plain->step % 7);
    const double stamped = mixture(plain, leaving, collided(plain, cell, 0), mark);
    return as_stored(plain, plus(plain, stamped, plain_link_value(&link, nullptr)));
}

static void send(plain_lattice *plain, int64_t cell, int direction, plain_route route, double *next)
{
    double *arrival = &next[route.direction * plain->scene.cells + route.cell];
    const double leaving = collided(plain, cell, direction);
    *arrival = leaving;
    if (route.boundary == TUFA_NO_BOUNDARY)
        return;
    *arrival = returning(plain, cell, direction, route);
    tufa_exchange *exchange = &plain->exchanges[route.boundary];
    exchange->mass += leaving - *arrival;
    for (int axis = 0; axis < 3; axis++)
        exchange->momentum[axis] +=
            plain->spec.model->velocities->directions[direction].velocity[axis] * (leaving + *arrival);
}

/* Each place must be the end of exactly one route. Those of cells that are not stepped lead OUTSIDE. */
static plain_route *find_routes(const plain_lattice *plain, int64_t count)
{
    plain_route *routes = test_allocate(count, sizeof *routes);
    bool *taken = test_allocate(count, sizeof *taken);
    for (int64_t i = 0; i < count; i++) {
        const tufa_point cell = scene_point(&plain->scene, i % plain->scene.cells);
        routes[i].cell = OUTSIDE;
        if (!plain_is_stepped(plain, cell))
            continue;
        routes[i] = plain_route_of(plain, cell, (int)(i / plain->scene.cells));
        bool *end = &taken[routes[i].direction * plain->scene.cells + routes[i].cell];
        if (*end)
            cr_assert_fail("two routes on %s have one end", plain->scene.name);
        *end = true;
    }
    free(taken);
    return routes;
}

void plain_lattice_run(plain_lattice *plain, int64_t steps)
{
    const int64_t cells = plain->scene.cells, count = plain->spec.model->velocities->count * cells;
    plain_route *routes = find_routes(plain, count);
    double *next = test_allocate(count, sizeof *next);
    memcpy(next, plain->populations, count * sizeof *next);
    for (const int64_t end = plain->step + steps; plain->step < end; plain->step++) {
        memset(plain->exchanges, 0, sizeof plain->exchanges);
        for (int64_t i = 0; i < count; i++)
            if (routes[i].cell != OUTSIDE)
                send(plain, i % cells, (int)(i / cells), routes[i], next);
        memcpy(plain->populations, next, count * sizeof *next);
    }
    free(next);
    free(routes);
}
