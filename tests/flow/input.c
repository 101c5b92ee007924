/* Defaults, and bad input: it is refused by name, and changes nothing. */
#include "flow/cases.h"

static tank small_cavity(tufa_backend backend)
{
    return cavity_tank(test_context(backend), 8, 0.05, tufa_flow_defaults());
}

static void finish(tank *tank)
{
    tufa_context_destroy(tank->context);
    tank_free(tank);
}

static void assert_refused(const tank *tank, const tufa_flow_options *options, const char *words)
{
    const tufa_space space = tufa_context_space(tank->context);
    const size_t before = tufa_memory_query(tank->context, space).total.in_use;
    tufa_flow *flow = nullptr;
    ASSERT_FAILS(tank->context, tufa_flow_create(tank->grid, options, &flow), TUFA_INVALID, words);
    cr_assert_null(flow);
    cr_assert_eq(tufa_memory_query(tank->context, space).total.in_use, before);
}

BACKEND_TEST(flow_input, the_defaults_are_trt_in_float_on_the_smallest_set)
{
    tufa_context *context = test_context(backend);
    for (int dims = 2; dims <= 3; dims++) {
        tank tank = slit_tank(context, flow_sets[dims - 2], 4, 4, false);
        tank.grid = scene_grid(&tank.scene, context);
        ASSERT_OK(context, tufa_flow_create(tank.grid, nullptr, &tank.flow));
        const tufa_flow_options *settings = tufa_flow_settings(tank.flow);
        cr_assert_eq(settings->velocities->count, dims == 2 ? 9 : 19);
        cr_assert(settings->type == TUFA_F32 && settings->collision == TUFA_TRT &&
                  settings->smagorinsky == 0);
        cr_assert(settings->viscosity == 1.0 / 6 && settings->magic == 3.0 / 16);
        cr_assert_eq(tufa_flow_grid(tank.flow), tank.grid);
        cr_assert_eq(tufa_flow_components(tank.flow, TUFA_FLUID_VELOCITY), dims);
        tank_run(&tank, 3);
        cr_assert_eq(tank_largest(&tank, tank.velocity, 3), 0);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_input, a_flow_keeps_its_own_copy_of_the_boundaries)
{
    tank tank = small_cavity(backend);
    const tufa_flow_options *settings = tufa_flow_settings(tank.flow);
    cr_assert(settings->boundary_count == 1 && settings->boundaries[0].velocity[0] == 0.05);
    finish(&tank);
}

BACKEND_TEST(flow_input, a_grid_without_cells_flows_and_one_of_one_dimension_does_not)
{
    tufa_context *context = test_context(backend);
    tank empty = tank_make(context, &(scene_spec){{9, 9, 9}, .pattern = NO_CELL}),
         line = tank_make(context, &(scene_spec){{9}, .pattern = FULL});
    tank_fill(&empty, &(tufa_flow_options){.force = {1e-3}});
    tank_run(&empty, 3);
    cr_assert_eq(tufa_flow_step(empty.flow), 3);
    line.grid = scene_grid(&line.scene, context);
    assert_refused(&line, nullptr, "");
    tank_free(&empty);
    finish(&line);
}

BACKEND_TEST(flow_input, bad_options_are_refused)
{
    const struct {
        tufa_flow_options options;
        const char *words;
    } cases[] = {
        {{.viscosity = -0.1}, "viscosity"},
        {{.viscosity = NAN}, "viscosity"},
        {{.viscosity = INFINITY}, "viscosity"},
        {{.magic = -1}, "magic"},
        {{.magic = NAN}, "magic"},
        {{.smagorinsky = -0.1}, "magorinsky"},
        {{.smagorinsky = NAN}, "magorinsky"},
        {{.force = {0, NAN}}, "force"},
        {{.force = {0, 0, 1e-5}}, "force"},
        {{.collision = TUFA_REGULARIZED + 1}, "collision"},
        {{.collision = TUFA_REGULARIZED, .creeping = true}, "reeping"},
        {{.smagorinsky = 0.1, .creeping = true}, "reeping"},
        {{.type = TUFA_U8}, "u8"},
        {{.velocities = &tufa_d3q19}, ""},
        {{.boundary_count = 1}, "boundar"},
        {{.boundary_count = -1}, "boundar"},
    };
    tank tank = small_cavity(backend);
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(&tank, &cases[i].options, cases[i].words);
    finish(&tank);
}

static void undefined_profile(const double position[3], double velocity[3], void *user)
{
    (void)user;
    velocity[0] = 0.01 * sqrt(position[1] - 4);
}

BACKEND_TEST(flow_input, bad_boundaries_are_refused)
{
    const struct {
        tufa_flow_boundary second;
        const char *words;
    } cases[] = {
        {{TUFA_AT_Y_LOW, .condition = TUFA_FLOW_SLIP}, "place"},
        {{.place = TUFA_AT_Z_LOW}, "z face"},
        {{.place = TUFA_AT_INACTIVE}, "inactive"},
        {{TUFA_AT_REGION, .label = 1}, "label"},
        {{TUFA_AT_X_LOW, .condition = TUFA_FLOW_SLIP + 1}, "condition"},
        {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {NAN}}, "velocity"},
        {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {1.5}}, "speed of sound"},
        {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .profile = undefined_profile}, "velocity"},
        {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {0.01}}, "no outlet"},
        {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {-0.01}}, "no outlet"},
        {{TUFA_AT_X_LOW, TUFA_FLOW_PRESSURE, .pressure = INFINITY}, "pressure"},
        {{TUFA_AT_X_LOW, TUFA_FLOW_PRESSURE, .velocity = {0.1}}, "velocity"},
        {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .pressure = 0.01}, "pressure"},
    };
    tank tank = small_cavity(backend);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const tufa_flow_boundary boundaries[] = {{.place = TUFA_AT_Y_LOW}, cases[i].second};
        assert_refused(&tank, &(tufa_flow_options){.boundaries = boundaries, .boundary_count = 2},
                       cases[i].words);
    }
    finish(&tank);
}

BACKEND_TEST(flow_input, a_refused_call_leaves_the_flow_as_it_was)
{
    tank used = small_cavity(backend), untouched = cavity_tank(used.context, 8, 0.05, tufa_flow_defaults());
    tufa_context *context = used.context;
    tufa_flow *flow = used.flow;
    tank_run(&used, 5);
    tufa_field *scalar = scene_field(&used.scene, used.grid, TUFA_F32, 1, used.pressure);
    tufa_field *bytes = scene_field(&used.scene, used.grid, TUFA_U8, 1, used.pressure);
    tufa_field *foreign = scene_field(&used.scene, untouched.grid, TUFA_F32, 1, used.pressure);
    double numbers[3] = {NAN};

    ASSERT_FAILS(context, tufa_flow_run(flow, -1), TUFA_INVALID, "step");
    ASSERT_FAILS(context, tufa_flow_start(flow, nullptr, scalar), TUFA_INVALID, "velocity");
    ASSERT_FAILS(context, tufa_flow_start(flow, foreign, nullptr), TUFA_INVALID, "grid");
    ASSERT_FAILS(context, tufa_flow_add(flow, bytes, nullptr), TUFA_INVALID, "pressure");
    ASSERT_FAILS(context, tufa_flow_measure(flow, TUFA_FLUID_VELOCITY, scalar), TUFA_INVALID, "component");
    ASSERT_FAILS(context, tufa_flow_measure(flow, TUFA_FLUID_DENSITY, bytes), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_flow_measure(flow, TUFA_FLUID_VORTICITY, foreign), TUFA_INVALID, "grid");
    ASSERT_FAILS(context, tufa_flow_measure(flow, TUFA_FLUID_VORTICITY + 1, scalar), TUFA_INVALID,
                 "quantity");
    ASSERT_FAILS(context, tufa_flow_set_force(flow, numbers), TUFA_INVALID, "force");
    ASSERT_FAILS(context, tufa_flow_scale_boundary(flow, 0, NAN), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_flow_scale_boundary(flow, 1, 2), TUFA_INVALID, "boundary");
    ASSERT_FAILS(context, tufa_flow_force(flow, -1, numbers), TUFA_INVALID, "boundary");
    ASSERT_FAILS(context, tufa_flow_rate(flow, 1, numbers), TUFA_INVALID, "boundary");
    ASSERT_OK(context, tufa_field_fill(scalar, 0, NAN));
    ASSERT_FAILS(context, tufa_flow_start(flow, scalar, nullptr), TUFA_INVALID, "pressure");
    ASSERT_FAILS(context, tufa_flow_add(flow, scalar, nullptr), TUFA_INVALID, "pressure");

    tank_run(&used, 4);
    tank_run(&untouched, 9);
    cr_assert_eq(tank_error(&used, state_of_tank, &untouched).velocity, 0);
    tufa_field_destroy(scalar);
    tufa_field_destroy(bytes);
    tufa_field_destroy(foreign);
    tank_free(&untouched);
    finish(&used);
}

BACKEND_TEST(flow_input, the_force_on_an_open_or_slipping_boundary_is_refused)
{
    const tufa_flow_boundary faces[] = {{TUFA_AT_X_LOW, .condition = TUFA_FLOW_PRESSURE},
                                        {TUFA_AT_X_HIGH, .condition = TUFA_FLOW_OUTFLOW},
                                        {TUFA_AT_Y_LOW, .condition = TUFA_FLOW_SLIP}};
    tank tank = small_cavity(backend);
    tank_fill(&tank, &(tufa_flow_options){.boundaries = faces, .boundary_count = 3});
    tank_run(&tank, 1);
    double force[3];
    for (int b = 0; b < 3; b++)
        ASSERT_FAILS(tank.context, tufa_flow_force(tank.flow, b, force), TUFA_INVALID, "wall");
    finish(&tank);
}
