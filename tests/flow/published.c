/* Flows with published answers. */
#include "flow/cases.h"

/* Ghia, Ghia and Shin (1982): the velocity along x on the cavity's vertical centre line. */
static const struct {
    double height, at_100, at_1000;
} ghia[] = {
    {0.0547, -0.03717, -0.18109}, {0.1016, -0.06434, -0.29730}, {0.1719, -0.10150, -0.38289},
    {0.2813, -0.15662, -0.27805}, {0.4531, -0.21090, -0.10648}, {0.5, -0.20581, -0.06080},
    {0.6172, -0.13641, 0.05702},  {0.7344, 0.00332, 0.18719},   {0.8516, 0.23151, 0.33304},
    {0.9531, 0.68717, 0.46604},   {0.9766, 0.84123, 0.65928},
};

/* Interpolates between the four nearest cells. */
static fluid_state state_between(const tank *tank, double x, double y)
{
    fluid_state sum = {};
    for (int corner = 0; corner < 4; corner++) {
        const tufa_point cell = {
            {(int32_t)floor(x - 0.5) + corner % 2, (int32_t)floor(y - 0.5) + corner / 2}};
        const double weight = (1 - fabs(cell.at[0] + 0.5 - x)) * (1 - fabs(cell.at[1] + 0.5 - y));
        const fluid_state state = tank_state_at(tank, cell);
        sum.pressure += weight * state.pressure;
        sum.velocity[0] += weight * state.velocity[0];
    }
    return sum;
}

static void assert_ghia(tufa_context *context, tufa_flow_options options, int reynolds, int32_t size)
{
    const double lid = 0.1;
    options.viscosity = lid * size / reynolds;
    tank tank = cavity_tank(context, size, lid, options);
    tank_run(&tank, (int64_t)((reynolds == 100 ? 15 : 60) * size / lid));
    for (int i = 0; i < COUNT_OF(ghia); i++)
        ASSERT_WITHIN(state_between(&tank, size / 2.0, size * ghia[i].height).velocity[0] / lid,
                      reynolds == 100 ? ghia[i].at_100 : ghia[i].at_1000, 0.02);
    tank_free(&tank);
}

BACKEND_TEST(flow_large, ghias_cavity_at_a_reynolds_number_of_100)
{
    tufa_context *context = test_context(backend);
    for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++)
        assert_ghia(context, (tufa_flow_options){.collision = collision}, 100, 32);
    assert_ghia(context, (tufa_flow_options){.velocities = &tufa_d3q19}, 100, 32);
    assert_ghia(context, (tufa_flow_options){.type = TUFA_F16}, 100, 32);
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_large, ghias_cavity_at_a_reynolds_number_of_1000)
{
    tufa_context *context = test_context(backend);
    assert_ghia(context, tufa_flow_defaults(), 1000, 128);
    assert_ghia(context, (tufa_flow_options){.collision = TUFA_REGULARIZED}, 1000, 128);
    tufa_context_destroy(context);
}

static tank channel_with_a_cylinder(tufa_context *context, int32_t diameter)
{
    tank made = slit_tank(context, &tufa_d2q9, 22 * diameter, 41 * diameter / 10, false);
    for (int64_t i = 0; i < made.scene.cells; i++) {
        double position[3];
        tank_centre(&made, i, position);
        made.labels[i] = hypot(position[0] - 2 * diameter, position[1] - 2 * diameter) < diameter / 2.0;
    }
    return made;
}

/* Extrapolates to the cylinder's front (side -1) or back (1) from the two cells before it. */
static double pressure_on_the_cylinder(const tank *tank, int32_t diameter, int side)
{
    const double x = (2 + 0.5 * side) * diameter, y = 2 * diameter;
    return 1.5 * state_between(tank, x + 0.5 * side, y).pressure -
           0.5 * state_between(tank, x + 1.5 * side, y).pressure;
}

/* Schaefer and Turek's (1996) case 2D-1, at a Reynolds number of 20. Its mean speed is 0.2. */
static void assert_schaefer_turek(tufa_context *context, int32_t diameter, double tolerance)
{
    const double mean = 0.1, viscosity = mean * diameter / 20;
    slit_flow inflow = {4.1 * diameter, .peak = 1.5 * mean};
    inflow.gradient = -slit_drive(&inflow, viscosity);
    inflow.pressure = -22 * diameter * inflow.gradient;
    const tufa_flow_boundary boundaries[] = {
        {TUFA_AT_REGION, .label = 1},
        {TUFA_AT_X_LOW, TUFA_FLOW_INLET, .profile = slit_profile, .profile_user = &inflow},
        {TUFA_AT_X_HIGH, .condition = TUFA_FLOW_OUTFLOW}};
    tank tank = channel_with_a_cylinder(context, diameter);
    tank_fill(&tank,
              &(tufa_flow_options){.viscosity = viscosity, .boundaries = boundaries, .boundary_count = 3});
    tank_apply(&tank, tufa_flow_start, slit_state, &inflow);
    tank_settle(&tank, 1e-4);

    const double drag = 2 * tank_force(&tank, 0, 0) / (mean * mean * diameter);
    const double difference =
        (pressure_on_the_cylinder(&tank, diameter, -1) - pressure_on_the_cylinder(&tank, diameter, 1)) *
        pow(0.2 / mean, 2);
    ASSERT_WITHIN(drag / 5.5795, 1, tolerance);
    ASSERT_WITHIN(difference / 0.11752, 1, 2 * tolerance);
    tank_free(&tank);
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_large, schaefer_and_tureks_cylinder)
{
    assert_schaefer_turek(test_context(backend), 20, 0.02);
}
