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
static void assert_close_to_double(tufa_backend backend, flow_case run, double half_tolerance)
{
    const double speeds[] = {0.1, 0.01, 1e-4};
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(speeds); i++) {
        tank exact = run(context, TUFA_F64, speeds[i]), single = run(context, TUFA_F32, speeds[i]),
             half = run(context, TUFA_F16, speeds[i]);
        const double largest = tank_largest(&exact, exact.velocity, 3);
        ASSERT_WITHIN(tank_error(&single, state_of_tank, &exact).velocity / largest, 0, 5e-5);
        ASSERT_WITHIN(tank_error(&half, state_of_tank, &exact).velocity / largest, 0, half_tolerance);
        tank_free(&exact);
        tank_free(&single);
        tank_free(&half);
    }
    tufa_context_destroy(context);
}

/* Near the steady state, what the force adds in a step is lost in half precision's rounding. */
BACKEND_TEST(flow_storage, a_slit_stays_close_to_double)
{
    assert_close_to_double(backend, settled_slit, 0.04);
}

BACKEND_TEST(flow_storage, a_cavity_stays_close_to_double)
{
    assert_close_to_double(backend, settled_cavity, 0.003);
}

BACKEND_TEST(flow_storage, vortices_stay_close_to_double)
{
    assert_close_to_double(backend, decayed_vortices, 0.003);
}
