/* Fields in and out: starting, adding, and measuring density, velocity and vorticity. */
#include "flow/cases.h"

static fluid_state lumpy_state(const double position[3], const void *user)
{
    const double size = *(const double *)user, x = position[0], y = position[1], z = position[2];
    return (fluid_state){0.01 * size * sin(x + 2 * y + 3 * z),
                         {0.05 * size * cos(x * y), 0.03 * size * sin(y - z), 0.02 * size * cos(x + z)}};
}

static void assert_lumpy(const tank *tank, double size, double tolerance)
{
    const state_error error = tank_error(tank, lumpy_state, &size);
    ASSERT_WITHIN(error.pressure, 0, tolerance);
    ASSERT_WITHIN(error.velocity, 0, tolerance);
}

BACKEND_TEST(flow_fields, what_is_started_and_added_is_measured_again)
{
    const struct {
        tufa_type type;
        double tolerance;
    } storages[] = {{TUFA_F64, 1e-15}, {TUFA_F32, 1e-7}, {TUFA_F16, 1e-4}};
    tufa_context *context = test_context(backend);
    for (int round = 0; round < 9; round++) {
        const tufa_velocity_set *set = flow_sets[round / 3];
        tank tank =
            tank_make(context, &(scene_spec){{11, 9, set->dims == 3 ? 7 : 0}, SCATTERED, "x", {-4, 2}});
        tank_fill(&tank, &(tufa_flow_options){set, storages[round % 3].type, .force = {1e-3, 2e-3}});
        tank_run(&tank, round % 2 + 1);
        tank_apply(&tank, tufa_flow_start, lumpy_state, &(double){1});
        cr_assert_eq(tufa_flow_step(tank.flow), 0);
        assert_lumpy(&tank, 1, storages[round % 3].tolerance);
        tank_apply(&tank, tufa_flow_add, lumpy_state, &(double){-0.25});
        assert_lumpy(&tank, 0.75, storages[round % 3].tolerance);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

/* Had the stress been lost, the parabola would be off by a few percent for some steps. */
BACKEND_TEST(flow_fields, adding_keeps_the_stresses_and_the_step)
{
    slit_flow slit = {8, .peak = 0.04};
    tufa_context *context = test_context(backend);
    tank tank = slit_tank(context, &tufa_d3q19, 3, 8, true);
    tank_fill(&tank,
              &(tufa_flow_options){.type = TUFA_F64, .viscosity = 0.3, .force = {slit_drive(&slit, 0.3)}});
    tank_run(&tank, 1001);
    tank_apply(&tank, tufa_flow_add, uniform_state, &(fluid_state){0.02, {0.01, 0.02, 0.03}});
    tank_apply(&tank, tufa_flow_add, uniform_state, &(fluid_state){-0.01, {-0.01, -0.02, -0.03}});
    ASSERT_OK(context, tufa_flow_add(tank.flow, nullptr, nullptr));
    tank_run(&tank, 2);
    slit.pressure = 0.01;
    const state_error error = tank_error(&tank, slit_state, &slit);
    ASSERT_WITHIN(error.velocity, 0, 1e-12);
    ASSERT_WITHIN(error.pressure, 0, 1e-12);
    cr_assert_eq(tufa_flow_step(tank.flow), 1003);
    tank_free(&tank);
    tufa_context_destroy(context);
}

static void assert_measured_everywhere(const tank *tank, tufa_flow_quantity quantity, double in_fluid,
                                       double in_regions)
{
    const scene *scene = &tank->scene;
    const int components = tufa_flow_components(tank->flow, quantity);
    double *values = scene_random_values(scene, TUFA_F32, components, 1);
    tufa_field *field = scene_field(scene, tank->grid, TUFA_F32, components, values);
    ASSERT_OK(tank->context, tufa_flow_measure(tank->flow, quantity, field));
    for (int64_t i = 0; i < components * scene->cells; i++)
        values[i] = tank->labels[i % scene->cells] ? in_regions : in_fluid;
    scene_assert_field(scene, field, values, 2e-7);
    tufa_field_destroy(field);
    free(values);
}

BACKEND_TEST(flow_fields, the_cells_of_regions_read_as_fluid_at_rest)
{
    const tufa_flow_boundary body = {TUFA_AT_REGION, .label = 1, .velocity = {0.02, 0.02, 0.02}};
    tufa_context *context = test_context(backend);
    tank tank = tank_make(context, &(scene_spec){{9, 8, 7}, FULL, .periodic = "xyz"});
    tank.labels[0] = tank.labels[100] = tank.labels[101] = 1;
    tank_fill(&tank, &(tufa_flow_options){.boundaries = &body, .boundary_count = 1});
    tank_apply(&tank, tufa_flow_start, uniform_state, &(fluid_state){0.01, {0.02, 0.02, 0.02}});
    tank_run(&tank, 1);
    assert_measured_everywhere(&tank, TUFA_FLUID_DENSITY, 1.03, 1);
    assert_measured_everywhere(&tank, TUFA_FLUID_PRESSURE, 0.01, 0);
    assert_measured_everywhere(&tank, TUFA_FLUID_VELOCITY, 0.02, 0);
    assert_measured_everywhere(&tank, TUFA_FLUID_VORTICITY, 0, 0);
    tank_free(&tank);
    tufa_context_destroy(context);
}

typedef double (*vorticity_fn)(const double position[3], int axis, const void *user);

static void assert_vorticity(const tank *tank, vorticity_fn vorticity, const void *user, double tolerance)
{
    const scene *scene = &tank->scene;
    const int components = scene->options.dims == 3 ? 3 : 1;
    cr_assert_eq(tufa_flow_components(tank->flow, TUFA_FLUID_VORTICITY), components);
    double *actual = test_allocate(3 * scene->cells, sizeof *actual),
           *expected = test_allocate(3 * scene->cells, sizeof *expected);
    tank_measure(tank, TUFA_FLUID_VORTICITY, actual);
    for (int64_t i = 0; i < components * scene->cells; i++) {
        double position[3];
        tank_centre(tank, i % scene->cells, position);
        expected[i] = vorticity(position, components == 3 ? (int)(i / scene->cells) : 2, user);
    }
    scene_assert_close(scene, components, actual, expected, tolerance, "the vorticity");
    free(actual);
    free(expected);
}

static double slit_vorticity(const double position[3], int axis, const void *user)
{
    const slit_flow *slit = user;
    return axis == 2 ? -(4 * slit->peak * (1 - 2 * position[1] / slit->gap) + slit->lid) / slit->gap : 0;
}

BACKEND_TEST(flow_fields, a_slits_vorticity_is_exact_up_to_its_walls_even_if_one_moves)
{
    const slit_flow slit = {7, 0.03, .lid = 0.02};
    const tufa_flow_boundary lid = {TUFA_AT_Y_HIGH, .velocity = {slit.lid}};
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++) {
        tank tank = slit_tank(context, flow_sets[s], 3, 7, true);
        tank_fill(&tank, &(tufa_flow_options){flow_sets[s], TUFA_F64, .force = {slit_drive(&slit, 1.0 / 6)},
                                              .boundaries = &lid, .boundary_count = 1});
        tank_settle(&tank, 1e-12);
        assert_vorticity(&tank, slit_vorticity, &slit, 1e-10);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

/* The Arnold-Beltrami-Childress flow, whose curl is itself times the wave number. */
static fluid_state beltrami_state(const double position[3], const void *user)
{
    const double k = *(const double *)user, x = k * position[0], y = k * position[1], z = k * position[2];
    return (fluid_state){
        0, {0.01 * sin(z) + 0.03 * cos(y), 0.02 * sin(x) + 0.01 * cos(z), 0.03 * sin(y) + 0.02 * cos(x)}};
}

static double beltrami_vorticity(const double position[3], int axis, const void *user)
{
    return *(const double *)user * beltrami_state(position, user).velocity[axis];
}

BACKEND_TEST(flow_fields, each_component_of_the_vorticity_is_right_to_second_order)
{
    tufa_context *context = test_context(backend);
    for (int32_t size = 13; size <= 26; size *= 2) {
        const double k = 2 * M_PI / size;
        tank tank = tank_make(context, &(scene_spec){{size, size, size}, FULL, .periodic = "xyz"});
        tank_fill(&tank, &(tufa_flow_options){});
        tank_apply(&tank, tufa_flow_start, beltrami_state, &k);
        assert_vorticity(&tank, beltrami_vorticity, &k, 0.05 * k * k * k / 5);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

static fluid_state spinning_state(const double position[3], const void *user)
{
    const double rate = *(const double *)user;
    return (fluid_state){0, {-rate * position[1], rate * position[0]}};
}

static void spinning_profile(const double position[3], double velocity[3], void *user)
{
    const fluid_state state = spinning_state(position, user);
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = state.velocity[axis];
}

static double spinning_vorticity(const double position[3], int axis, const void *user)
{
    (void)position;
    return axis == 2 ? 2 * *(const double *)user : 0;
}

BACKEND_TEST(flow_fields, fluid_in_a_spinning_drum_turns_with_it)
{
    double rate = 1e-3;
    const tufa_flow_boundary drum = {TUFA_AT_INACTIVE, .profile = spinning_profile, .profile_user = &rate};
    tufa_context *context = test_context(backend);
    tank tank = tank_make(context, &(scene_spec){{20, 20}, FULL, .origin = {-10, -10}});
    for (int64_t i = 0; i < tank.scene.cells; i++) {
        double position[3];
        tank_centre(&tank, i, position);
        tank.scene.active[i] = hypot(position[0], position[1]) < 8.8;
    }
    tank_fill(&tank, &(tufa_flow_options){
                         .type = TUFA_F64, .creeping = true, .boundaries = &drum, .boundary_count = 1});
    tank_settle(&tank, 1e-11);
    ASSERT_WITHIN(tank_error(&tank, spinning_state, &rate).velocity, 0, 1e-10);
    assert_vorticity(&tank, spinning_vorticity, &rate, 1e-10);
    tank_free(&tank);
    tufa_context_destroy(context);
}
