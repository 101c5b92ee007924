/* What holds in any geometry and any flow, settled or not. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tank.h"

enum {
    INLET,
    OUTLET,
    WELL,  /* a region that drains */
    GRAIN, /* and one that is solid */
    BOUNDARIES,
};

static const tufa_flow_boundary boundaries[BOUNDARIES] = {
    [INLET] = {.place = TUFA_AT_X_LOW, .condition = TUFA_FLOW_INLET, .velocity = {0.01}},
    [OUTLET] = {.place = TUFA_AT_X_HIGH, .condition = TUFA_FLOW_PRESSURE, .pressure = -0.01},
    [WELL] = {.place = TUFA_AT_REGION, .condition = TUFA_FLOW_PRESSURE, .label = WELL, .pressure = -0.01},
    [GRAIN] = {.place = TUFA_AT_REGION, .condition = TUFA_FLOW_WALL, .label = GRAIN},
};

typedef struct {
    scene_spec scene;
    tufa_type type;
    double diffusivity;
    bool closed; /* it has no boundaries, and a force drives it */
} rock;

static const rock rocks[] = {
    {{{37, 29}, BLOBS, "", {-5, 3}}, TUFA_F64, 0, false},
    {{{30, 21}, SCATTERED, "y", {0}}, TUFA_F32, 0.02, false},
    {{{17, 9, 11}, SCATTERED, "z", {0}}, TUFA_F64, 0.02, false},
    {{{18, 12, 10}, BLOBS, "", {0}}, TUFA_F32, 0, false},
    {{{13, 10, 9}, SCATTERED, "xyz", {0}}, TUFA_F64, 0, true},
    {{{40, 2}, NEARLY_FULL, "xy", {0}}, TUFA_F32, 0.02, true},
};

/* Two slabs that reach half-way across. */
static int label_of(const tank *tank, int64_t index)
{
    const tufa_box *box = &tank->scene.options.box;
    const tufa_point cell = scene_point(&tank->scene, index);
    const int64_t eighth = 8 * (cell.at[0] - box->lo[0]) / tufa_box_extent(box, 0);
    const bool low = 2 * (cell.at[1] - box->lo[1]) < tufa_box_extent(box, 1);
    return eighth == 5 && low ? WELL : eighth == 2 && !low ? GRAIN : 0;
}

static bool holds_fluid(const tank *tank, int64_t index)
{
    return tank->scene.active[index] && !(tufa_flow_settings(tank->flow)->labels && label_of(tank, index));
}

static tank rock_make(tufa_backend backend, const rock *rock)
{
    tank tank = tank_make(backend, &rock->scene);
    tufa_flow_options options = {.force = {2e-3, 1e-3}};
    if (!rock->closed) {
        for (int64_t i = 0; i < tank.scene.cells; i++)
            tank.values[i] = label_of(&tank, i);
        options = (tufa_flow_options){.boundaries = boundaries,
                                      .boundary_count = BOUNDARIES,
                                      .labels = scene_field(&tank.scene, tank.grid, TUFA_U8, 1, tank.values)};
    }
    tank_fill(&tank, &options);
    tufa_field_destroy(options.labels);
    ASSERT_OK(tank.context, tufa_flow_run(tank.flow, 31));
    return tank;
}

/* Sets the boundaries that exist: the open ones to carry a concentration, and the grain to hold it. */
static void supply(const tank *tank, double concentration)
{
    for (int b = 0; b < tufa_flow_settings(tank->flow)->boundary_count; b++)
        ASSERT_OK(tank->context, tufa_solute_set_boundary(tank->solute, b,
                                                          b == GRAIN ? TUFA_SOLUTE_HELD : TUFA_SOLUTE_CARRIED,
                                                          concentration));
}

static void assert_within(const tank *tank, double lo, double hi)
{
    for (int64_t i = 0; i < tank->scene.cells; i++)
        if (holds_fluid(tank, i) && !(tank->values[i] >= lo && tank->values[i] <= hi))
            cr_assert_fail("%s: a cell holds %.17g", tank->scene.name, tank->values[i]);
}

static double sum_over_fluid(const tank *tank)
{
    double sum = 0;
    for (int64_t i = 0; i < tank->scene.cells; i++)
        sum += holds_fluid(tank, i) ? tank->values[i] : 0;
    return sum;
}

static double rounding_of(tufa_type type)
{
    return type == TUFA_F32 ? 5e-7 : 1e-14;
}

static void assert_accounts_balance(const tank *tank, double at_first)
{
    double amount = sum_over_fluid(tank), volume = 0, turnover = at_first;
    cr_assert_float_eq(tank_amount(tank), amount, 1e-12 * amount);
    for (int b = 0; b < tufa_flow_settings(tank->flow)->boundary_count; b++) {
        const tufa_solute_outflow left = tank_outflow(tank, b);
        amount += left.amount;
        volume += left.volume;
        turnover += fabs(left.amount);
    }
    const double tolerance = rounding_of(tufa_field_type(tank->concentration)) * turnover;
    cr_assert_float_eq(amount, at_first, tolerance, "%s: %g is astray", tank->scene.name, amount - at_first);
    cr_assert_float_eq(volume, 0, tolerance, "%s: %g of fluid is astray", tank->scene.name, volume);
}

BACKEND_TEST(solute, is_conserved_and_bounded_through_pulses_and_changes_of_flow)
{
    for (const rock *rock = rocks; rock < rocks + COUNT_OF(rocks); rock++) {
        tank tank = rock_make(backend, rock);
        uint64_t seed = 7;
        for (int64_t i = 0; i < tank.scene.cells; i++)
            tank.values[i] = 1 + (int)(random_bits(&seed) >> 63);
        const double at_first = sum_over_fluid(&tank), rounding = rounding_of(rock->type);
        tank_dissolve(&tank, rock->type, rock->diffusivity);
        for (int pulse = 0; pulse < 3; pulse++) {
            supply(&tank, 1 + pulse % 2);
            for (int part = 0; part < 4; part++) {
                tank_advance(&tank, 11.5 * (part + 1));
                assert_within(&tank, 1 - rounding, 2 + rounding);
            }
            ASSERT_OK(tank.context, tufa_flow_run(tank.flow, 5));
            ASSERT_OK(tank.context, tufa_solute_follow(tank.solute, tank.flow));
        }
        cr_assert_float_eq(tufa_solute_time(tank.solute), 345, 1e-12);
        assert_accounts_balance(&tank, at_first);
        tank_free(&tank);
    }
}

BACKEND_TEST(solute, a_uniform_concentration_stays_uniform)
{
    for (const rock *rock = rocks; rock < rocks + COUNT_OF(rocks); rock++) {
        tank tank = rock_make(backend, rock);
        for (int64_t i = 0; i < tank.scene.cells; i++)
            tank.values[i] = 0.7;
        const double at_first = sum_over_fluid(&tank), rounding = rounding_of(rock->type);
        tank_dissolve(&tank, rock->type, rock->diffusivity);
        supply(&tank, 0.7);
        tank_advance(&tank, 300);
        assert_within(&tank, 0.7 - rounding, 0.7 + rounding);
        assert_accounts_balance(&tank, at_first);
        tank_free(&tank);
    }
}

/* Whatever the geometry, a step in the feed arrives on average after the pores' volume over the flow rate. */
BACKEND_TEST(solute_large, breaks_through_after_one_pore_volume_of_the_flows_own_rate)
{
    const tufa_flow_boundary ends[] = {
        {.place = TUFA_AT_X_LOW, .condition = TUFA_FLOW_PRESSURE, .pressure = 0.02},
        {.place = TUFA_AT_X_HIGH, .condition = TUFA_FLOW_PRESSURE},
    };
    tank tank =
        tank_make(backend, &(scene_spec){.size = {24, 12, 12}, .pattern = NEARLY_FULL, .periodic = ""});
    tank_fill(&tank, &(tufa_flow_options){.creeping = true, .boundaries = ends, .boundary_count = 2});
    ASSERT_OK(tank.context, tufa_flow_run(tank.flow, 1500));
    double rate;
    ASSERT_OK(tank.context, tufa_flow_rate(tank.flow, OUTLET, &rate));
    const double residence = scene_active_count(&tank.scene) / rate;

    tank_dissolve(&tank, TUFA_F64, 24 * 24 / (20 * residence));
    ASSERT_OK(tank.context, tufa_solute_set_boundary(tank.solute, INLET, TUFA_SOLUTE_CARRIED, 1));
    tank_advance(&tank, 12 * residence);
    const tufa_solute_outflow left = tank_outflow(&tank, OUTLET);
    cr_assert_float_eq(left.volume / (12 * residence * rate), 1, 1e-3);
    cr_assert_float_eq(12 * (1 - left.amount / left.volume), 1, 2e-3);
    assert_accounts_balance(&tank, 0);
    tank_free(&tank);
}

BACKEND_TEST(solute, follows_a_flow_that_turns_back)
{
    tank tank = tank_make(backend, &(scene_spec){.size = {64, 1}, .pattern = FULL, .periodic = "xy"});
    double start[64];
    for (int x = 0; x < COUNT_OF(start); x++)
        tank.values[x] = start[x] = sin(2 * M_PI * x / COUNT_OF(start));
    tank_fill(&tank, NULL);
    tank_drift(&tank, (double[]){0.1, 0, 0});
    tank_dissolve(&tank, TUFA_F32, 0);
    tank_advance(&tank, 160);
    cr_assert_float_eq(tank.values[0], -1, 0.02);

    tank_drift(&tank, (double[]){-0.05, 0, 0});
    ASSERT_OK(tank.context, tufa_solute_follow(tank.solute, tank.flow));
    tank_advance(&tank, 320);
    scene_assert_field(&tank.scene, tank.concentration, start, 0.02);
    tank_free(&tank);
}

static bool cancel(int64_t done __attribute__((unused)), int64_t total __attribute__((unused)),
                   void *user __attribute__((unused)))
{
    return false;
}

BACKEND_TEST(solute_large, loses_nothing_when_it_is_cancelled)
{
    tank tank = rock_make(backend, &rocks[2]);
    memset(tank.values, 0, tank.scene.cells * sizeof *tank.values);
    tank_dissolve(&tank, TUFA_F64, 0.02);
    supply(&tank, 1);
    tufa_context_set_progress(tank.context, cancel, NULL);
    ASSERT_FAILS(tank.context, tufa_solute_advance(tank.solute, 2e4), TUFA_CANCELLED, "");
    cr_assert(tufa_solute_time(tank.solute) > 0 && tufa_solute_time(tank.solute) < 2e4);
    tufa_context_set_progress(tank.context, NULL, NULL);
    tank_advance(&tank, 1);
    assert_accounts_balance(&tank, 0);
    tank_free(&tank);
}
