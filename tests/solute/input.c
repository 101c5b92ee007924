/* What a solute refuses, its edge cases, and its way to the GPU. */
#include <math.h>

#include "tank.h"

static const tufa_flow_boundary sides[] = {
    {.place = TUFA_AT_X_LOW, .condition = TUFA_FLOW_PRESSURE},
    {.place = TUFA_AT_Y_LOW, .condition = TUFA_FLOW_WALL},
};

static tank still_tank(tufa_backend backend, double diffusivity)
{
    tank tank = tank_make(backend, &(scene_spec){.size = {9, 7}, .pattern = FULL, .periodic = ""});
    tank_fill(&tank, &(tufa_flow_options){.boundaries = sides, .boundary_count = COUNT_OF(sides)});
    tank.values[30] = 1;
    tank_dissolve(&tank, TUFA_F32, diffusivity);
    return tank;
}

BACKEND_TEST(solute, refuses_bad_fields_and_diffusivities)
{
    tank tank = still_tank(backend, 0);
    tufa_grid *other = scene_grid(&tank.scene, tank.context);
    tufa_field *fields[4] = {NULL};
    ASSERT_OK(tank.context, tufa_field_create(tank.grid, TUFA_F32, 2, &fields[0]));
    ASSERT_OK(tank.context, tufa_field_create(tank.grid, TUFA_F16, 1, &fields[1]));
    ASSERT_OK(tank.context, tufa_field_create(other, TUFA_F32, 1, &fields[2]));
    tufa_solute *solute;
    for (int i = 0; i < COUNT_OF(fields); i++) {
        ASSERT_FAILS(tank.context, tufa_solute_create(tank.flow, fields[i], 1, &solute), TUFA_INVALID,
                     "concentration");
        cr_assert_null(solute);
        tufa_field_destroy(fields[i]);
    }
    const double bad[] = {-1, NAN, INFINITY, 1e300};
    for (int i = 0; i < COUNT_OF(bad); i++)
        ASSERT_FAILS(tank.context, tufa_solute_create(tank.flow, tank.concentration, bad[i], &solute),
                     TUFA_INVALID, "diffusivity");
    tufa_grid_destroy(other);
    tank_free(&tank);
}

BACKEND_TEST(solute, refuses_bad_calls_and_changes_nothing)
{
    tank tank = still_tank(backend, 0.1);
    tufa_context *context = tank.context;
    tufa_solute *solute = tank.solute;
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

    tufa_flow_destroy(tank.flow);
    tank_fill(&tank, NULL);
    ASSERT_FAILS(context, tufa_solute_follow(solute, tank.flow), TUFA_INVALID, "boundaries differ");
    cr_assert_eq(tufa_solute_time(solute), 0);
    scene_assert_field(&tank.scene, tank.concentration, tank.values, 0);
    tank_free(&tank);
}

BACKEND_TEST(solute, stays_put_with_neither_flow_nor_diffusion)
{
    tank tank = still_tank(backend, 0);
    ASSERT_OK(tank.context, tufa_solute_advance(tank.solute, 1e20));
    cr_assert_eq(tufa_solute_time(tank.solute), 1e20);
    scene_assert_field(&tank.scene, tank.concentration, tank.values, 0);
    tank_free(&tank);
}

BACKEND_TEST(solute, stops_at_a_concentration_that_is_not_finite)
{
    tank tank = still_tank(backend, 0.1);
    ASSERT_OK(tank.context, tufa_field_fill(tank.concentration, 0, NAN));
    ASSERT_FAILS(tank.context, tufa_solute_advance(tank.solute, 10), TUFA_DIVERGED, "NaN");
    cr_assert_eq(tufa_solute_time(tank.solute), 0);
    ASSERT_OK(tank.context, tufa_field_fill(tank.concentration, 0, 1));
    tank_advance(&tank, 10);
    cr_assert_eq(tank_amount(&tank), 63);
    tank_free(&tank);
}

BACKEND_TEST(solute, outlives_all_that_it_was_made_from)
{
    tank tank = still_tank(backend, 0.1);
    tufa_solute *solute = tank.solute;
    tank.solute = NULL;
    tank_free(&tank);
    double amount;
    cr_assert_eq(tufa_solute_advance(solute, 50), TUFA_OK);
    cr_assert_eq(tufa_solute_amount(solute, &amount), TUFA_OK);
    cr_assert_float_eq(amount, 1, 1e-6);
    tufa_solute_destroy(solute);
}

Test(toolkit, the_solute_compiles_for_compute_capability_90)
{
#ifndef TESTS_HAVE_CUDA
    skip_without_cuda("this build has no CUDA back end");
#endif
    tufa_context *context = test_context_with(
        (tufa_context_options){TUFA_BACKEND_CPU, .cache_folder = scratch_path("cache").text});
    ASSERT_OK(context, tufa_solute_compile(context, TUFA_F32, 3, 90));
    tufa_context_destroy(context);
}
