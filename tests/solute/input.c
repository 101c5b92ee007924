/* What a solute refuses, its edge cases, and its way to the GPU. */
#include <math.h>

#include "bath.h"

static const tufa_flow_boundary sides[] = {
    {.place = TUFA_AT_X_LOW, .condition = TUFA_FLOW_PRESSURE},
    {.place = TUFA_AT_Y_LOW, .condition = TUFA_FLOW_WALL},
};

static bath still_bath(tufa_backend backend, double diffusivity)
{
    bath bath = bath_make(backend, &(scene_spec){.size = {9, 7}, .pattern = FULL, .periodic = ""});
    bath_fill(&bath, &(tufa_flow_options){.boundaries = sides, .boundary_count = COUNT_OF(sides)});
    bath.values[30] = 1;
    bath_dissolve(&bath, TUFA_F32, diffusivity);
    return bath;
}

BACKEND_TEST(solute, refuses_bad_fields_and_diffusivities)
{
    bath bath = still_bath(backend, 0);
    tufa_grid *other = scene_grid(&bath.scene, bath.context);
    tufa_field *fields[4] = {nullptr};
    ASSERT_OK(bath.context, tufa_field_create(bath.grid, TUFA_F32, 2, &fields[0]));
    ASSERT_OK(bath.context, tufa_field_create(bath.grid, TUFA_F16, 1, &fields[1]));
    ASSERT_OK(bath.context, tufa_field_create(other, TUFA_F32, 1, &fields[2]));
    tufa_solute *solute;
    for (int i = 0; i < COUNT_OF(fields); i++) {
        ASSERT_FAILS(bath.context, tufa_solute_create(bath.flow, fields[i], 1, &solute), TUFA_INVALID,
                     "concentration");
        cr_assert_null(solute);
        tufa_field_destroy(fields[i]);
    }
    const double bad[] = {-1, NAN, INFINITY, 1e300};
    for (int i = 0; i < COUNT_OF(bad); i++)
        ASSERT_FAILS(bath.context, tufa_solute_create(bath.flow, bath.concentration, bad[i], &solute),
                     TUFA_INVALID, "diffusivity");
    tufa_grid_destroy(other);
    bath_free(&bath);
}

BACKEND_TEST(solute, refuses_bad_calls_and_changes_nothing)
{
    bath bath = still_bath(backend, 0.1);
    tufa_context *context = bath.context;
    tufa_solute *solute = bath.solute;
    tufa_solute_outflow left;
    ASSERT_FAILS(context, tufa_solute_advance(solute, -1), TUFA_INVALID, "duration");
    ASSERT_FAILS(context, tufa_solute_advance(solute, NAN), TUFA_INVALID, "duration");
    ASSERT_FAILS(context, tufa_solute_advance(solute, 1e30), TUFA_INVALID, "steps");
    ASSERT_FAILS(context, tufa_solute_measure_outflow(solute, -1, &left), TUFA_INVALID, "no boundary -1");
    ASSERT_FAILS(context, tufa_solute_set_boundary(solute, 2, TUFA_SOLUTE_HELD, 1), TUFA_INVALID,
                 "no boundary 2");
    ASSERT_FAILS(context, tufa_solute_set_boundary(solute, 0, TUFA_SOLUTE_HELD, NAN), TUFA_INVALID, "finite");
    ASSERT_FAILS(context, tufa_solute_set_boundary(solute, 0, 7, 1), TUFA_INVALID, "condition");
    ASSERT_FAILS(context, tufa_solute_set_boundary(solute, 1, TUFA_SOLUTE_CARRIED, 1), TUFA_INVALID,
                 "TUFA_SOLUTE_HELD");

    tufa_flow_destroy(bath.flow);
    bath_fill(&bath, nullptr);
    ASSERT_FAILS(context, tufa_solute_follow(solute, bath.flow), TUFA_INVALID, "boundaries differ");
    cr_assert_eq(tufa_solute_time(solute), 0);
    scene_assert_field(&bath.scene, bath.concentration, bath.values, 0);
    bath_free(&bath);
}

BACKEND_TEST(solute, stays_put_with_neither_flow_nor_diffusion)
{
    bath bath = still_bath(backend, 0);
    ASSERT_OK(bath.context, tufa_solute_advance(bath.solute, 1e20));
    cr_assert_eq(tufa_solute_time(bath.solute), 1e20);
    scene_assert_field(&bath.scene, bath.concentration, bath.values, 0);
    bath_free(&bath);
}

BACKEND_TEST(solute, stops_at_a_concentration_that_is_not_finite)
{
    bath bath = still_bath(backend, 0.1);
    ASSERT_OK(bath.context, tufa_field_fill(bath.concentration, 0, NAN));
    ASSERT_FAILS(bath.context, tufa_solute_advance(bath.solute, 10), TUFA_DIVERGED, "NaN");
    cr_assert_eq(tufa_solute_time(bath.solute), 0);
    ASSERT_OK(bath.context, tufa_field_fill(bath.concentration, 0, 1));
    bath_advance(&bath, 10);
    cr_assert_eq(bath_amount(&bath), 63);
    bath_free(&bath);
}

BACKEND_TEST(solute, outlives_all_that_it_was_made_from)
{
    bath bath = still_bath(backend, 0.1);
    tufa_solute *solute = bath.solute;
    bath.solute = nullptr;
    bath_free(&bath);
    double amount;
    cr_assert_eq(tufa_solute_advance(solute, 50), TUFA_OK);
    cr_assert_eq(tufa_solute_amount(solute, &amount), TUFA_OK);
    cr_assert_float_eq(amount, 1, 1e-6);
    tufa_solute_destroy(solute);
}

Test(toolkit, the_solute_compiles_for_compute_capability_90)
{
    tufa_context *context = compiling_context();
    ASSERT_OK(context, tufa_solute_compile(context, TUFA_F32, 3, 90));
    tufa_context_destroy(context);
}
