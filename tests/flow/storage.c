/* Half and float storage against double. */
#include "flow/cases.h"

typedef tank (*flow_case)(tufa_context *context, tufa_type type, double speed);

static tank settled_slit(tufa_context *context, tufa_type type, double speed)
{
    tank made = slit_tank(context, &tufa_d3q19, 1, 16, true);
    tank_fill(&made, &(tufa_flow_options){.type = type,
                                          .force = {slit_drive(&(slit_flow){16, .peak = speed}, 1.0 / 6)}});
    tank_run(&made, 2000);
    return made;
}

static tank settled_cavity(tufa_context *context, tufa_type type, double speed)
{
    tank made = cavity_tank(context, 32, speed, (tufa_flow_options){.type = type, .viscosity = 0.032});
    tank_run(&made, 5000);
    return made;
}

static tank decayed_vortices(tufa_context *context, tufa_type type, double speed)
{
    return vortex_tank(context, &(vortex_flow){32, speed, 0.02, 500}, (tufa_flow_options){.type = type});
}

/* Errors count against the largest speed, and must not grow as the flow gets slower. */
static void assert_close_to_double(tufa_backend backend, flow_case run)
{
    const double speeds[] = {0.1, 0.01, 1e-4};
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(speeds); i++) {
        tank exact = run(context, TUFA_F64, speeds[i]), single = run(context, TUFA_F32, speeds[i]),
             half = run(context, TUFA_F16, speeds[i]);
        const double largest = tank_largest(&exact, exact.velocity, 3);
        ASSERT_WITHIN(tank_error(&single, state_of_tank, &exact).velocity / largest, 0, 5e-5);
        ASSERT_WITHIN(tank_error(&half, state_of_tank, &exact).velocity / largest, 0, 0.005);
        tank_free(&exact);
        tank_free(&single);
        tank_free(&half);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_large, a_slit_stays_close_to_double)
{
    assert_close_to_double(backend, settled_slit);
}

BACKEND_TEST(flow_large, a_cavity_stays_close_to_double)
{
    assert_close_to_double(backend, settled_cavity);
}

BACKEND_TEST(flow_storage, vortices_stay_close_to_double)
{
    assert_close_to_double(backend, decayed_vortices);
}

/* A step here adds a ten-thousandth of the speed, which rounding to the nearest half would drop. */
BACKEND_TEST(flow_large, a_wide_slit_does_not_stall_in_half_precision)
{
    const slit_flow slit = {48, .peak = 0.01};
    tufa_context *context = test_context(backend);
    tank tank = slit_tank(context, &tufa_d2q9, 1, 48, true);
    tank_fill(&tank,
              &(tufa_flow_options){.type = TUFA_F16, .viscosity = 0.04, .force = {slit_drive(&slit, 0.04)}});
    tank_run(&tank, 50000);
    ASSERT_WITHIN(tank_error(&tank, slit_state, &slit).velocity / slit.peak, 0, 0.005);
    tank_free(&tank);
    tufa_context_destroy(context);
}
