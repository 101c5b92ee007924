/* Slits and ducts, whose flows are known in closed form. */
#include "flow/cases.h"

static const double viscosities[] = {1.0 / 30, 1.0 / 6, 0.5};

static double driven_slit_error(tufa_context *context, tufa_flow_options options, const slit_flow *slit)
{
    tank tank = slit_tank(context, options.velocities, 3, (int32_t)slit->gap, true);
    options.force[0] = slit_drive(slit, options.viscosity);
    tank_fill(&tank, &options);
    tank_settle(&tank, options.type == TUFA_F64 ? 1e-12 : 1e-6);
    const double error = tank_error(&tank, slit_state, slit).velocity / slit->peak;
    tank_free(&tank);
    return error;
}

BACKEND_TEST(flow_channels, a_driven_slit_is_exact_at_every_viscosity)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++)
        for (int v = 0; v < COUNT_OF(viscosities); v++) {
            const tufa_flow_options options = {flow_sets[s], TUFA_F64, .viscosity = viscosities[v]};
            ASSERT_WITHIN(driven_slit_error(context, options, &(slit_flow){7, .peak = 0.05}), 0, 1e-10);
        }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_channels, float_keeps_its_digits_however_slow_the_flow)
{
    const double peaks[] = {0.05, 1e-5, 1e-10};
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++)
        for (int i = 0; i < COUNT_OF(peaks); i++) {
            const tufa_flow_options options = {flow_sets[s], .viscosity = 0.1};
            ASSERT_WITHIN(driven_slit_error(context, options, &(slit_flow){10, .peak = peaks[i]}), 0, 5e-5);
        }
    tufa_context_destroy(context);
}

/* By Ginzburg's analysis, the square of the gap seems larger by 16 magic / 3 - 1. BGK's magic number is
 * (3 viscosity)^2. */
BACKEND_TEST(flow_channels, other_magic_numbers_move_the_walls_as_theory_says)
{
    tufa_context *context = test_context(backend);
    for (int v = 0; v < COUNT_OF(viscosities); v++) {
        const double magic = 9 * viscosities[v] * viscosities[v];
        const slit_flow slit = {8, 0.01, .slip = 0.01 * (16 * magic / 3 - 1) / 64};
        const tufa_flow_options bgk = {&tufa_d2q9, TUFA_F64, TUFA_BGK, .viscosity = viscosities[v]};
        const tufa_flow_options trt = {&tufa_d3q19, TUFA_F64, .viscosity = 0.1, .magic = magic};
        ASSERT_WITHIN(driven_slit_error(context, bgk, &slit), 0, 1e-10);
        ASSERT_WITHIN(driven_slit_error(context, trt, &slit), 0, 1e-10);
    }
    tufa_context_destroy(context);
}

static void assert_couette(tufa_context *context, const tufa_velocity_set *set, tufa_collision collision)
{
    const slit_flow slit = {9, .lid = 0.05};
    const tufa_flow_boundary walls[] = {{.place = TUFA_AT_Y_LOW}, {TUFA_AT_Y_HIGH, .velocity = {slit.lid}}};
    tank tank = slit_tank(context, set, 2, 9, true);
    tank_fill(&tank,
              &(tufa_flow_options){set, TUFA_F64, collision, 0.1, .boundaries = walls, .boundary_count = 2});
    tank_settle(&tank, 1e-12);
    const double drag = 2 * 0.1 * slit.lid / slit.gap;
    /* The regularized equilibrium has cubic terms, which a moving wall's push lacks. */
    const double tolerance = collision == TUFA_REGULARIZED ? pow(slit.lid, 3) / 50 : 1e-10;
    ASSERT_WITHIN(tank_error(&tank, slit_state, &slit).velocity, 0, tolerance);
    ASSERT_WITHIN(tank_force(&tank, 0, 0), drag, tolerance);
    ASSERT_WITHIN(tank_force(&tank, 1, 0), -drag, tolerance);
    ASSERT_WITHIN(tank_rate(&tank, 1), 0, 1e-14);
    tank_free(&tank);
}

BACKEND_TEST(flow_channels, couette_flow_and_its_drag_are_exact)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++)
        for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++)
            assert_couette(context, flow_sets[s], collision);
    tufa_context_destroy(context);
}

static void assert_short_slit(tufa_context *context, tufa_flow_options options)
{
    slit_flow slit = {7, 0.02, .pressure = 0.01};
    slit.gradient = -slit_drive(&slit, options.viscosity);
    const tufa_flow_boundary ends[] = {
        {TUFA_AT_X_LOW, TUFA_FLOW_PRESSURE, .pressure = slit.pressure},
        {TUFA_AT_X_HIGH, TUFA_FLOW_PRESSURE, .pressure = slit.pressure + 16 * slit.gradient}};
    options.boundaries = ends;
    options.boundary_count = 2;
    tank tank = slit_tank(context, options.velocities, 16, 7, false);
    tank_fill(&tank, &options);
    tank_settle(&tank, 1e-11);
    const state_error error = tank_error(&tank, slit_state, &slit);
    /* In cells slower than a tenth of the viscosity, the faces leave out some of what little inertia there
     * is. */
    const double slowest = slit_state((double[]){0, 0.5, 0}, &slit).velocity[0];
    const double tolerance = options.creeping || slowest > options.viscosity / 10 ? 1e-8 : 2e-3;
    ASSERT_WITHIN(error.velocity, 0, tolerance * slit.peak);
    ASSERT_WITHIN(error.pressure, 0, tolerance * -16 * slit.gradient);
    ASSERT_WITHIN(tank_rate(&tank, 1), tank_sum(&tank, tank.velocity, 0) / 16, 1e-8);
    ASSERT_WITHIN(tank_rate(&tank, 0), -tank_rate(&tank, 1), 1e-9);
    tank_free(&tank);
}

static void assert_short_slits(tufa_backend backend, bool creeping)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++)
        for (int v = 0; v < COUNT_OF(viscosities); v++)
            assert_short_slit(context,
                              (tufa_flow_options){flow_sets[s], TUFA_F64, .viscosity = viscosities[v],
                                                  .creeping = creeping});
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_channels, creeping_flow_in_a_short_slit_between_pressure_faces_is_exact)
{
    assert_short_slits(backend, true);
}

BACKEND_TEST(flow_large, a_short_slit_between_pressure_faces_is_exact)
{
    assert_short_slits(backend, false);
}

/* The flow through a square duct along x, over the exact one. Without a length it is driven by a force. */
static double duct_flow(tufa_context *context, tufa_flow_options options, int32_t side, int32_t length)
{
    const double drive = 1e-3 * options.viscosity / side;
    const tufa_flow_boundary ends[] = {{TUFA_AT_X_LOW, TUFA_FLOW_PRESSURE, .pressure = length * drive},
                                       {TUFA_AT_X_HIGH, .condition = TUFA_FLOW_PRESSURE}};
    tank tank = tank_make(
        context, &(scene_spec){{length ? length : 1, side, side}, FULL, .periodic = length ? "" : "x"});
    options.type = TUFA_F64;
    options.force[0] = length ? 0 : drive;
    options.boundaries = ends;
    options.boundary_count = length ? 2 : 0;
    tank_fill(&tank, &options);
    tank_settle(&tank, 1e-7);
    const double flow = tank_sum(&tank, tank.velocity, 0) / (length ? length : 1);
    tank_free(&tank);
    return flow / (0.0351442537 * drive * pow(side, 4) / options.viscosity);
}

BACKEND_TEST(flow_large, a_square_duct_converges_at_second_order_whatever_the_viscosity)
{
    tufa_context *context = test_context(backend);
    for (int s = 1; s < COUNT_OF(flow_sets); s++) {
        tufa_flow_options options = {flow_sets[s], .viscosity = 0.5};
        const double coarse = duct_flow(context, options, 10, 0), fine = duct_flow(context, options, 20, 0);
        ASSERT_WITHIN(fine, 1, 0.005);
        cr_assert_gt((coarse - 1) / (fine - 1), 3.5);
        for (int v = 0; v < 2; v++) {
            options.viscosity = viscosities[v];
            ASSERT_WITHIN(duct_flow(context, options, 10, 0), coarse, 1e-5);
        }
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_large, a_duct_16_cells_long_between_pressure_faces_equals_an_endless_one)
{
    tufa_context *context = test_context(backend);
    for (int s = 1; s < COUNT_OF(flow_sets); s++)
        for (int v = 0; v < COUNT_OF(viscosities); v++) {
            const tufa_flow_options options = {flow_sets[s], .viscosity = viscosities[v], .creeping = v == 1};
            ASSERT_WITHIN(duct_flow(context, options, 8, 16), duct_flow(context, options, 8, 0), 1e-3);
        }
    tufa_context_destroy(context);
}

static void assert_parabola_passes(tufa_context *context, const tufa_velocity_set *set,
                                   tufa_flow_condition outlet)
{
    enum {
        LENGTH = 32,
        GAP = 16
    };
    slit_flow slit = {GAP, .peak = 0.04};
    slit.gradient = -slit_drive(&slit, 0.1);
    slit.pressure = 0.002 - slit.gradient * (outlet == TUFA_FLOW_OUTFLOW ? LENGTH + 0.5 : LENGTH);
    const tufa_flow_boundary ends[] = {
        {TUFA_AT_X_LOW, TUFA_FLOW_INLET, .profile = slit_profile, .profile_user = &slit},
        {TUFA_AT_X_HIGH, outlet, .pressure = 0.002}};
    tank tank = slit_tank(context, set, LENGTH, GAP, false);
    tank_fill(&tank,
              &(tufa_flow_options){set, TUFA_F64, .viscosity = 0.1, .boundaries = ends, .boundary_count = 2});
    tank_settle(&tank, 1e-7);

    const double rate = 2.0 / 3 * slit.peak * GAP;
    const state_error error = tank_error(&tank, slit_state, &slit);
    ASSERT_WITHIN(error.velocity, 0, 0.005 * slit.peak);
    /* The inlet's corners are off by a fraction of one cell's fall of pressure, and the outlet by far less.
     */
    ASSERT_WITHIN(error.pressure, 0, -slit.gradient / 2);
    ASSERT_WITHIN(tank_state_at(&tank, (tufa_point){{LENGTH - 1, GAP / 2}}).pressure,
                  slit.pressure + slit.gradient * (LENGTH - 0.5), -slit.gradient / 100);
    ASSERT_WITHIN(tank_rate(&tank, 0), -rate, 0.003 * rate);
    ASSERT_WITHIN(tank_rate(&tank, 1), -tank_rate(&tank, 0), 1e-5 * rate);
    tank_free(&tank);
}

BACKEND_TEST(flow_large, a_parabola_from_an_inlet_leaves_undisturbed)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++) {
        assert_parabola_passes(context, flow_sets[s], TUFA_FLOW_PRESSURE);
        assert_parabola_passes(context, flow_sets[s], TUFA_FLOW_OUTFLOW);
    }
    tufa_context_destroy(context);
}

/* Developed flow in a square duct peaks at 2.0963 times its mean. */
BACKEND_TEST(flow_large, a_uniform_inlet_gives_its_speed_times_its_area_and_develops)
{
    enum {
        SIDE = 9,
        LENGTH = 20
    };
    const tufa_flow_boundary ends[] = {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {0.01}},
                                       {TUFA_AT_X_HIGH, .condition = TUFA_FLOW_OUTFLOW}};
    tufa_context *context = test_context(backend);
    tank tank = tank_make(context, &(scene_spec){{LENGTH, SIDE, SIDE}, .pattern = FULL});
    for (int s = 1; s < COUNT_OF(flow_sets); s++) {
        tank_fill(&tank, &(tufa_flow_options){flow_sets[s], .boundaries = ends, .boundary_count = 2});
        tank_settle(&tank, 1e-5);
        ASSERT_WITHIN(tank_rate(&tank, 0), -0.01 * SIDE * SIDE, 1e-5);
        ASSERT_WITHIN(tank_rate(&tank, 1), 0.01 * SIDE * SIDE, 1e-4);
        ASSERT_WITHIN(tank_state_at(&tank, (tufa_point){{LENGTH - 1, SIDE / 2, SIDE / 2}}).velocity[0],
                      0.020963, 5e-4);
    }
    tank_free(&tank);
    tufa_context_destroy(context);
}
