/* A tank is a flow on a scene, with what was last measured of it as dense arrays. */
#ifndef TESTS_FLOW_TANK_H
#define TESTS_FLOW_TANK_H

#include <math.h>

#include "scene.h"

/* Ends the test unless two numbers agree. NaN agrees with nothing. */
#define ASSERT_WITHIN(actual, expected, tolerance) \
    assert_within(actual, expected, tolerance, #actual, __FILE__, __LINE__)

typedef struct {
    tufa_context *context;
    scene scene;
    double *labels;
    tufa_grid *grid;
    tufa_flow *flow;
    double *pressure, *velocity; /* the velocity has three components, of which the last is 0 in 2D */
} tank;

typedef struct {
    double pressure, velocity[3];
} fluid_state;

/* A flow in closed form. */
typedef fluid_state (*state_fn)(const double position[3], const void *user);

extern const tufa_velocity_set *const flow_sets[3];

void assert_within(double actual, double expected, double tolerance, const char *what, const char *file,
                   int line);

/* Has no grid yet, so that a test can still carve the scene and set labels. */
tank tank_make(tufa_context *context, const scene_spec *spec);
void tank_free(tank *tank);

/* Creates the flow, with the tank's labels, in the place of any earlier one. */
void tank_fill(tank *tank, const tufa_flow_options *options);

/* Gives a closed form to tufa_flow_start or tufa_flow_add, and measures. */
void tank_apply(tank *tank, tufa_status (*call)(tufa_flow *, tufa_field *, tufa_field *), state_fn state,
                const void *user);

/* Takes steps and measures. */
void tank_run(tank *tank, int64_t steps);

/* Runs until the velocity changes by less than this share of its largest value in 200 steps. */
void tank_settle(tank *tank, double tolerance);

/* Measures into an array that covers the scene. */
void tank_measure(const tank *tank, tufa_flow_quantity quantity, double *values);

void tank_centre(const tank *tank, int64_t cell, double position[3]);
fluid_state tank_state_at(const tank *tank, tufa_point cell);
double tank_rate(const tank *tank, int boundary);
double tank_force(const tank *tank, int boundary, int axis);

/* The sum of a component of such an array, and the largest magnitude in several. */
double tank_sum(const tank *tank, const double *values, int component);
double tank_largest(const tank *tank, const double *values, int components);

/* The largest differences from a closed form, in the active cells with label 0. */
typedef struct {
    double pressure, velocity;
} state_error;
state_error tank_error(const tank *tank, state_fn state, const void *user);

/* The state of the tank that `user` points to, for comparing two. */
fluid_state state_of_tank(const double position[3], const void *user);

/* The fluid_state that `user` points to, everywhere. */
fluid_state uniform_state(const double position[3], const void *user);

#endif
