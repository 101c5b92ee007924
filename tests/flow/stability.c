/* Flows at the edge: a run either stays sound, or stops with the step and advice. */
#include <stdio.h>

#include "flow/cases.h"

enum {
    LAYER_SIZE = 64,
};

static void assert_stopped_with_advice(const tank *tank, tufa_status status)
{
    char step[32];
    snprintf(step, sizeof step, "tep %ld", (long)tufa_flow_step(tank->flow));
    ASSERT_FAILS(tank->context, status, TUFA_DIVERGED, step);
    ASSERT_FAILS(tank->context, status, TUFA_DIVERGED, "viscosity");
}

/* Whether the flow lasts. If it does, all that it gives is finite and slower than the lattice. */
static bool survives(tank *tank, int64_t steps)
{
    const tufa_status status = tufa_flow_run(tank->flow, steps);
    if (status != TUFA_OK) {
        assert_stopped_with_advice(tank, status);
        return false;
    }
    tank_run(tank, 0);
    cr_assert_lt(tank_largest(tank, tank->velocity, 3), 1);
    cr_assert_lt(tank_largest(tank, tank->pressure, 1), 1);
    return true;
}

/* Minion and Brown's thin double shear layer. */
static fluid_state shear_layers(const double position[3], const void *user)
{
    (void)user;
    const double x = position[0] / LAYER_SIZE, y = position[1] / LAYER_SIZE;
    return (fluid_state){0, {0.1 * tanh(80 * (0.25 - fabs(y - 0.5))), 0.005 * sin(2 * M_PI * (x + 0.25))}};
}

static double energy_of(const tank *tank)
{
    double energy = 0;
    for (int64_t i = 0; i < 3 * tank->scene.cells; i++)
        energy += tank->velocity[i] * tank->velocity[i] / 2;
    return energy;
}

/* The share of its energy that is left after two turnovers at a Reynolds number of 30000; NaN after a stop.
 */
static double shear_layer_energy(tufa_context *context, tufa_flow_options options)
{
    tank tank = tank_make(
        context,
        &(scene_spec){{LAYER_SIZE, LAYER_SIZE, options.velocities->dims == 3}, FULL, .periodic = "xyz"});
    options.viscosity = 0.1 * LAYER_SIZE / 30000;
    tank_fill(&tank, &options);
    tank_apply(&tank, tufa_flow_start, shear_layers, nullptr);
    const double before = energy_of(&tank),
                 left = survives(&tank, 20 * LAYER_SIZE) ? energy_of(&tank) / before : NAN;
    tank_free(&tank);
    return left;
}

BACKEND_TEST(flow_large, shear_layers_need_the_regularized_collision_or_an_eddy_viscosity)
{
    tufa_context *context = test_context(backend);
    cr_assert(isnan(shear_layer_energy(context, (tufa_flow_options){&tufa_d2q9, .collision = TUFA_BGK})));
    cr_assert(isnan(shear_layer_energy(context, (tufa_flow_options){&tufa_d2q9, .collision = TUFA_TRT})));
    ASSERT_WITHIN(shear_layer_energy(
                      context, (tufa_flow_options){&tufa_d2q9, .collision = TUFA_BGK, .smagorinsky = 0.17}),
                  0.925, 0.075);
    for (int s = 0; s < COUNT_OF(flow_sets); s++)
        ASSERT_WITHIN(
            shear_layer_energy(context, (tufa_flow_options){flow_sets[s], .collision = TUFA_REGULARIZED}),
            0.95, 0.05);
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_large, only_the_regularized_collision_holds_a_cavity_at_a_reynolds_number_of_100000)
{
    tufa_context *context = test_context(backend);
    for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++) {
        tank tank = cavity_tank(context, 48, 0.1,
                                (tufa_flow_options){.collision = collision, .viscosity = 0.1 * 48 / 1e5});
        cr_assert_eq(survives(&tank, 15000), collision == TUFA_REGULARIZED, "collision %d", collision);
        if (collision == TUFA_REGULARIZED)
            cr_assert_lt(tank_largest(&tank, tank.velocity, 3), 0.12);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_large, a_speed_of_a_fifth_with_a_viscosity_of_a_hundredth_never_gives_nan)
{
    tufa_flow_boundary ends[] = {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {0.2}},
                                 {.place = TUFA_AT_X_HIGH}};
    tufa_context *context = test_context(backend);
    for (int round = 0; round < 6; round++) {
        const tufa_flow_options options = {.type = round % 2 ? TUFA_F16 : TUFA_F32,
                                           round / 2,
                                           0.01,
                                           .boundaries = ends,
                                           .boundary_count = 2};
        ends[1].condition = round % 2 ? TUFA_FLOW_PRESSURE : TUFA_FLOW_OUTFLOW;
        tank cavity = cavity_tank(context, 32, 0.2, options),
             channel = slit_tank(context, &tufa_d2q9, 64, 16, false);
        channel.scene.active[scene_index(&channel.scene, (tufa_point){{12, 6}})] = false;
        tank_fill(&channel, &options);
        cr_assert(survives(&cavity, 3000) || options.collision != TUFA_REGULARIZED);
        (void)survives(&channel, 3000);
        tank_free(&cavity);
        tank_free(&channel);
    }
    tufa_context_destroy(context);
}

/* Free fluid gains 0.03 in each step, and so is past the speed of sound, 0.577, after 20. */
BACKEND_TEST(flow_stability, a_stop_names_its_step_and_only_a_start_ends_it)
{
    tufa_context *context = test_context(backend);
    tank tank = tank_make(context, &(scene_spec){{8, 8}, FULL, .periodic = "xy"});
    tank_fill(&tank, &(tufa_flow_options){.type = TUFA_F64, .force = {0.03}});
    tufa_field *field = scene_field(&tank.scene, tank.grid, TUFA_F32, 1, tank.pressure);
    assert_stopped_with_advice(&tank, tufa_flow_run(tank.flow, 100));
    cr_assert_eq(tufa_flow_step(tank.flow), 20);

    ASSERT_FAILS(context, tufa_flow_run(tank.flow, 1), TUFA_DIVERGED, "");
    ASSERT_FAILS(context, tufa_flow_add(tank.flow, field, nullptr), TUFA_DIVERGED, "");
    ASSERT_FAILS(context, tufa_flow_measure(tank.flow, TUFA_FLUID_DENSITY, field), TUFA_DIVERGED, "");
    ASSERT_FAILS(context, tufa_flow_measure(tank.flow, TUFA_FLUID_VORTICITY, field), TUFA_DIVERGED, "");
    ASSERT_OK(context, tufa_flow_start(tank.flow, nullptr, nullptr));
    tank_run(&tank, 3);
    cr_assert_eq(tufa_flow_step(tank.flow), 3);
    ASSERT_WITHIN(tank_error(&tank, uniform_state, &(fluid_state){0, {0.09}}).velocity, 0, 1e-14);
    tufa_field_destroy(field);
    tank_free(&tank);
    tufa_context_destroy(context);
}

/* A slit 12 wide and 40 long between two regions that cut it at right angles. */
static tank oblique_slit(tufa_context *context, double degrees)
{
    const double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
    tank tank = tank_make(context, &(scene_spec){{52, 52}, .pattern = FULL});
    for (int64_t i = 0; i < tank.scene.cells; i++) {
        double at[3];
        tank_centre(&tank, i, at);
        const double x = at[0] - tank.scene.options.box.lo[0] - 26,
                     y = at[1] - tank.scene.options.box.lo[1] - 26;
        const double along = c * x + s * y;
        tank.scene.active[i] = fabs(c * y - s * x) < 6 && fabs(along) < 23;
        tank.labels[i] = along < -20 ? 1 : along > 20 ? 2 : 0;
    }
    return tank;
}

/* At a Reynolds number of 5, inertia hardly changes the flow in a straight slit. */
BACKEND_TEST(flow_large, oblique_open_regions_do_not_pump)
{
    tufa_flow_boundary ends[] = {{TUFA_AT_REGION, TUFA_FLOW_PRESSURE, 1, .pressure = 1.4e-4},
                                 {TUFA_AT_REGION, TUFA_FLOW_PRESSURE, .label = 2}};
    tufa_flow_options options = {.viscosity = 0.01, .boundaries = ends, .boundary_count = 2};
    tufa_context *context = test_context(backend);
    for (int degrees = 15; degrees <= 45; degrees += 30) {
        tank tank = oblique_slit(context, degrees);
        double rates[3];
        for (int round = 0; round < 3; round++) {
            options.creeping = round == 0;
            ends[1].condition = round == 2 ? TUFA_FLOW_OUTFLOW : TUFA_FLOW_PRESSURE;
            tank_fill(&tank, &options);
            tank_run(&tank, 8000);
            rates[round] = tank_rate(&tank, 1);
            ASSERT_WITHIN(rates[round] / rates[0], 1, round == 2 ? 0.15 : 0.08);
        }
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_stability, a_start_that_overflows_half_precision_is_never_measured)
{
    tufa_context *context = test_context(backend);
    const tufa_box box = tufa_box_of_size(8, 8, 8);
    tufa_grid *grid = nullptr;
    tufa_flow *flow = nullptr;
    tufa_field *pressure = nullptr;
    ASSERT_OK(context, tufa_grid_from_boxes(context, nullptr, &box, 1, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F32, 1, &pressure));
    ASSERT_OK(context, tufa_field_fill(pressure, 0, 100));
    ASSERT_OK(context, tufa_flow_create(grid, &(tufa_flow_options){.type = TUFA_F16}, &flow));
    ASSERT_FAILS(context, tufa_flow_start(flow, pressure, nullptr), TUFA_DIVERGED, "infinity");
    ASSERT_FAILS(context, tufa_flow_measure(flow, TUFA_FLUID_PRESSURE, pressure), TUFA_DIVERGED, "infinity");
    ASSERT_OK(context, tufa_flow_start(flow, nullptr, nullptr));
    tufa_flow_destroy(flow);
    tufa_field_destroy(pressure);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}
