#include "flow/tank.h"

#include <string.h>

const tufa_velocity_set *const flow_sets[3] = {&tufa_d2q9, &tufa_d3q19, &tufa_d3q27};

void assert_within(double actual, double expected, double tolerance, const char *what, const char *file,
                   int line)
{
    if (!(fabs(actual - expected) <= tolerance))
        cr_assert_fail("%s:%d: %s is %.12g, not %.12g within %g", file, line, what, actual, expected,
                       tolerance);
}

tank tank_make(tufa_context *context, const scene_spec *spec)
{
    tank made = {context, .scene = scene_make(spec)};
    made.labels = test_allocate(made.scene.cells, sizeof(double));
    made.pressure = test_allocate(made.scene.cells, sizeof(double));
    made.velocity = test_allocate(3 * made.scene.cells, sizeof(double));
    return made;
}

void tank_free(tank *tank)
{
    tufa_flow_destroy(tank->flow);
    tufa_grid_destroy(tank->grid);
    free(tank->velocity);
    free(tank->pressure);
    free(tank->labels);
    scene_free(&tank->scene);
}

void tank_fill(tank *tank, const tufa_flow_options *options)
{
    if (!tank->grid)
        tank->grid = scene_grid(&tank->scene, tank->context);
    tufa_flow_options labelled = *options;
    labelled.labels = scene_field(&tank->scene, tank->grid, TUFA_U8, 1, tank->labels);
    tufa_flow_destroy(tank->flow);
    ASSERT_OK(tank->context, tufa_flow_create(tank->grid, &labelled, &tank->flow));
    tufa_field_destroy(labelled.labels);
}

void tank_measure(const tank *tank, tufa_flow_quantity quantity, double *values)
{
    tufa_field *field = nullptr;
    ASSERT_OK(tank->context,
              tufa_field_create(tank->grid, TUFA_F64, tufa_flow_components(tank->flow, quantity), &field));
    ASSERT_OK(tank->context, tufa_flow_measure(tank->flow, quantity, field));
    scene_read(&tank->scene, field, values);
    tufa_field_destroy(field);
}

void tank_run(tank *tank, int64_t steps)
{
    ASSERT_OK(tank->context, tufa_flow_run(tank->flow, steps));
    tank_measure(tank, TUFA_FLUID_PRESSURE, tank->pressure);
    tank_measure(tank, TUFA_FLUID_VELOCITY, tank->velocity);
}

void tank_apply(tank *tank, tufa_status (*call)(tufa_flow *, tufa_field *, tufa_field *), state_fn state,
                const void *user)
{
    const scene *scene = &tank->scene;
    for (int64_t cell = 0; cell < scene->cells; cell++) {
        double position[3];
        tank_centre(tank, cell, position);
        const fluid_state given = state(position, user);
        tank->pressure[cell] = given.pressure;
        for (int axis = 0; axis < scene->options.dims; axis++)
            tank->velocity[axis * scene->cells + cell] = given.velocity[axis];
    }
    tufa_field *pressure = scene_field(scene, tank->grid, TUFA_F64, 1, tank->pressure);
    tufa_field *velocity = scene_field(scene, tank->grid, TUFA_F64, scene->options.dims, tank->velocity);
    ASSERT_OK(tank->context, call(tank->flow, pressure, velocity));
    tufa_field_destroy(pressure);
    tufa_field_destroy(velocity);
    tank_run(tank, 0);
}

void tank_settle(tank *tank, double tolerance)
{
    const int64_t count = 3 * tank->scene.cells;
    double *change = test_allocate(count, sizeof *change);
    do {
        cr_assert_lt(tufa_flow_step(tank->flow), 500000, "the flow on %s does not settle", tank->scene.name);
        memcpy(change, tank->velocity, count * sizeof *change);
        tank_run(tank, 200);
        for (int64_t i = 0; i < count; i++)
            change[i] -= tank->velocity[i];
    } while (tank_largest(tank, change, 3) > tolerance * tank_largest(tank, tank->velocity, 3));
    free(change);
}

void tank_centre(const tank *tank, int64_t cell, double position[3])
{
    const tufa_point point = scene_point(&tank->scene, cell);
    for (int axis = 0; axis < 3; axis++)
        position[axis] = point.at[axis] + 0.5;
}

fluid_state tank_state_at(const tank *tank, tufa_point cell)
{
    const int64_t index = scene_index(&tank->scene, cell), cells = tank->scene.cells;
    if (index == OUTSIDE)
        return (fluid_state){NAN, {NAN, NAN, NAN}};
    const double *velocity = tank->velocity + index;
    return (fluid_state){tank->pressure[index], {velocity[0], velocity[cells], velocity[2 * cells]}};
}

double tank_rate(const tank *tank, int boundary)
{
    double rate = NAN;
    ASSERT_OK(tank->context, tufa_flow_rate(tank->flow, boundary, &rate));
    return rate;
}

double tank_force(const tank *tank, int boundary, int axis)
{
    double force[3] = {NAN, NAN, NAN};
    ASSERT_OK(tank->context, tufa_flow_force(tank->flow, boundary, force));
    return force[axis];
}

double tank_sum(const tank *tank, const double *values, int component)
{
    double sum = 0;
    for (int64_t cell = 0; cell < tank->scene.cells; cell++)
        sum += values[component * tank->scene.cells + cell];
    return sum;
}

/* Unlike fmax, this does not pass over NaN. */
static double larger_magnitude(double so_far, double value)
{
    return isnan(value) ? INFINITY : fmax(so_far, fabs(value));
}

double tank_largest(const tank *tank, const double *values, int components)
{
    double largest = 0;
    for (int64_t i = 0; i < components * tank->scene.cells; i++)
        largest = larger_magnitude(largest, values[i]);
    return largest;
}

state_error tank_error(const tank *tank, state_fn state, const void *user)
{
    state_error error = {};
    for (int64_t cell = 0; cell < tank->scene.cells; cell++) {
        if (!tank->scene.active[cell] || tank->labels[cell])
            continue;
        double position[3];
        tank_centre(tank, cell, position);
        const fluid_state expected = state(position, user),
                          actual = tank_state_at(tank, scene_point(&tank->scene, cell));
        error.pressure = larger_magnitude(error.pressure, actual.pressure - expected.pressure);
        for (int axis = 0; axis < tank->scene.options.dims; axis++)
            error.velocity =
                larger_magnitude(error.velocity, actual.velocity[axis] - expected.velocity[axis]);
    }
    return error;
}

fluid_state state_of_tank(const double position[3], const void *user)
{
    return tank_state_at(user, (tufa_point){{floor(position[0]), floor(position[1]), floor(position[2])}});
}

fluid_state uniform_state(const double position[3], const void *user)
{
    (void)position;
    return *(const fluid_state *)user;
}
