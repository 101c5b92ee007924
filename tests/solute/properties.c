/* What holds in any geometry and any flow, settled or not. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bath.h"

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
static int label_of(const bath *bath, int64_t index)
{
    const tufa_box *box = &bath->scene.options.box;
    const tufa_point cell = scene_point(&bath->scene, index);
    const int64_t eighth = 8 * (cell.at[0] - box->lo[0]) / tufa_box_extent(box, 0);
    const bool low = 2 * (cell.at[1] - box->lo[1]) < tufa_box_extent(box, 1);
    return eighth == 5 && low ? WELL : eighth == 2 && !low ? GRAIN : 0;
}

static bool holds_fluid(const bath *bath, int64_t index)
{
    return bath->scene.active[index] && !(tufa_flow_settings(bath->flow)->labels && label_of(bath, index));
}

static bath rock_make(tufa_backend backend, const rock *rock)
{
    bath bath = bath_make(backend, &rock->scene);
    tufa_flow_options options = {.force = {2e-3, 1e-3}};
    if (!rock->closed) {
        for (int64_t i = 0; i < bath.scene.cells; i++)
            bath.values[i] = label_of(&bath, i);
        options = (tufa_flow_options){.boundaries = boundaries,
                                      .boundary_count = BOUNDARIES,
                                      .labels = scene_field(&bath.scene, bath.grid, TUFA_U8, 1, bath.values)};
    }
    bath_fill(&bath, &options);
    tufa_field_destroy(options.labels);
    ASSERT_OK(bath.context, tufa_flow_run(bath.flow, 31));
    return bath;
}

/* Sets the boundaries that exist: the open ones to carry a concentration, and the grain to hold it. */
static void supply(const bath *bath, double concentration)
{
    for (int b = 0; b < tufa_flow_settings(bath->flow)->boundary_count; b++)
        ASSERT_OK(bath->context, tufa_solute_set_boundary(bath->solute, b,
                                                          b == GRAIN ? TUFA_SOLUTE_HELD : TUFA_SOLUTE_CARRIED,
                                                          concentration));
}

static void assert_within(const bath *bath, double lo, double hi)
{
    for (int64_t i = 0; i < bath->scene.cells; i++)
        if (holds_fluid(bath, i) && !(bath->values[i] >= lo && bath->values[i] <= hi))
            cr_assert_fail("%s: a cell holds %.17g", bath->scene.name, bath->values[i]);
}

static double sum_over_fluid(const bath *bath)
{
    double sum = 0;
    for (int64_t i = 0; i < bath->scene.cells; i++)
        sum += holds_fluid(bath, i) ? bath->values[i] : 0;
    return sum;
}

static double rounding_of(tufa_type type)
{
    return type == TUFA_F32 ? 5e-7 : 1e-14;
}

static void assert_accounts_balance(const bath *bath, double at_first)
{
    double amount = sum_over_fluid(bath), volume = 0, turnover = at_first;
    cr_assert_float_eq(bath_amount(bath), amount, 1e-12 * amount);
    for (int b = 0; b < tufa_flow_settings(bath->flow)->boundary_count; b++) {
        const tufa_solute_outflow left = bath_outflow(bath, b);
        amount += left.amount;
        volume += left.volume;
        turnover += fabs(left.amount);
    }
    const double tolerance = rounding_of(tufa_field_type(bath->concentration)) * turnover;
    cr_assert_float_eq(amount, at_first, tolerance, "%s: %g is astray", bath->scene.name, amount - at_first);
    cr_assert_float_eq(volume, 0, tolerance, "%s: %g of fluid is astray", bath->scene.name, volume);
}

BACKEND_TEST(solute, is_conserved_and_bounded_through_pulses_and_changes_of_flow)
{
    for (const rock *rock = rocks; rock < rocks + COUNT_OF(rocks); rock++) {
        bath bath = rock_make(backend, rock);
        uint64_t seed = 7;
        for (int64_t i = 0; i < bath.scene.cells; i++)
            bath.values[i] = 1 + (int)(random_bits(&seed) >> 63);
        const double at_first = sum_over_fluid(&bath), rounding = rounding_of(rock->type);
        bath_dissolve(&bath, rock->type, rock->diffusivity);
        for (int pulse = 0; pulse < 3; pulse++) {
            supply(&bath, 1 + pulse % 2);
            for (int part = 0; part < 4; part++) {
                bath_advance(&bath, 11.5 * (part + 1));
                assert_within(&bath, 1 - rounding, 2 + rounding);
            }
            ASSERT_OK(bath.context, tufa_flow_run(bath.flow, 5));
            ASSERT_OK(bath.context, tufa_solute_follow(bath.solute, bath.flow));
        }
        cr_assert_float_eq(tufa_solute_time(bath.solute), 345, 1e-12);
        assert_accounts_balance(&bath, at_first);
        bath_free(&bath);
    }
}

BACKEND_TEST(solute, a_uniform_concentration_stays_uniform)
{
    for (const rock *rock = rocks; rock < rocks + COUNT_OF(rocks); rock++) {
        bath bath = rock_make(backend, rock);
        for (int64_t i = 0; i < bath.scene.cells; i++)
            bath.values[i] = 0.7;
        const double at_first = sum_over_fluid(&bath), rounding = rounding_of(rock->type);
        bath_dissolve(&bath, rock->type, rock->diffusivity);
        supply(&bath, 0.7);
        bath_advance(&bath, 300);
        assert_within(&bath, 0.7 - rounding, 0.7 + rounding);
        assert_accounts_balance(&bath, at_first);
        bath_free(&bath);
    }
}

/* Whatever the geometry, a step in the feed arrives on average after the pores' volume over the flow rate. */
BACKEND_TEST(solute_large, breaks_through_after_one_pore_volume_of_the_flows_own_rate)
{
    const tufa_flow_boundary ends[] = {
        {.place = TUFA_AT_X_LOW, .condition = TUFA_FLOW_PRESSURE, .pressure = 0.02},
        {.place = TUFA_AT_X_HIGH, .condition = TUFA_FLOW_PRESSURE},
    };
    bath bath =
        bath_make(backend, &(scene_spec){.size = {24, 12, 12}, .pattern = NEARLY_FULL, .periodic = ""});
    bath_fill(&bath, &(tufa_flow_options){.creeping = true, .boundaries = ends, .boundary_count = 2});
    ASSERT_OK(bath.context, tufa_flow_run(bath.flow, 1500));
    double rate;
    ASSERT_OK(bath.context, tufa_flow_rate(bath.flow, OUTLET, &rate));
    const double residence = scene_active_count(&bath.scene) / rate;

    bath_dissolve(&bath, TUFA_F64, 24 * 24 / (20 * residence));
    ASSERT_OK(bath.context, tufa_solute_set_boundary(bath.solute, INLET, TUFA_SOLUTE_CARRIED, 1));
    bath_advance(&bath, 12 * residence);
    const tufa_solute_outflow left = bath_outflow(&bath, OUTLET);
    cr_assert_float_eq(left.volume / (12 * residence * rate), 1, 1e-3);
    cr_assert_float_eq(12 * (1 - left.amount / left.volume), 1, 2e-3);
    assert_accounts_balance(&bath, 0);
    bath_free(&bath);
}

BACKEND_TEST(solute, follows_a_flow_that_turns_back)
{
    bath bath = bath_make(backend, &(scene_spec){.size = {64, 1}, .pattern = FULL, .periodic = "xy"});
    double start[64];
    for (int x = 0; x < COUNT_OF(start); x++)
        bath.values[x] = start[x] = sin(2 * M_PI * x / COUNT_OF(start));
    bath_fill(&bath, nullptr);
    bath_drift(&bath, (double[]){0.1, 0, 0});
    bath_dissolve(&bath, TUFA_F32, 0);
    bath_advance(&bath, 160);
    cr_assert_float_eq(bath.values[0], -1, 0.02);

    bath_drift(&bath, (double[]){-0.05, 0, 0});
    ASSERT_OK(bath.context, tufa_solute_follow(bath.solute, bath.flow));
    bath_advance(&bath, 320);
    scene_assert_field(&bath.scene, bath.concentration, start, 0.02);
    bath_free(&bath);
}

static bool cancel(int64_t done [[maybe_unused]], int64_t total [[maybe_unused]], void *user [[maybe_unused]])
{
    return false;
}

BACKEND_TEST(solute_large, loses_nothing_when_it_is_cancelled)
{
    bath bath = rock_make(backend, &rocks[2]);
    memset(bath.values, 0, bath.scene.cells * sizeof *bath.values);
    bath_dissolve(&bath, TUFA_F64, 0.02);
    supply(&bath, 1);
    tufa_context_set_progress(bath.context, cancel, nullptr);
    ASSERT_FAILS(bath.context, tufa_solute_advance(bath.solute, 2e4), TUFA_CANCELLED, "");
    cr_assert(tufa_solute_time(bath.solute) > 0 && tufa_solute_time(bath.solute) < 2e4);
    tufa_context_set_progress(bath.context, nullptr, nullptr);
    bath_advance(&bath, 1);
    assert_accounts_balance(&bath, 0);
    bath_free(&bath);
}
