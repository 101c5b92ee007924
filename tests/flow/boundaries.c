/* Boundaries on faces and on regions: symmetries that they must keep, and sums that must balance. */
#include "flow/cases.h"

enum {
    INLET = 1,
    OUTLET,
    SECOND_OUTLET,
    BODY,
};

static void label_box(tank *tank, tufa_box box, int label)
{
    for (int64_t i = 0; i < tank->scene.cells; i++) {
        const tufa_point cell = scene_point(&tank->scene, i);
        if (tufa_box_contains(&box, cell.at[0], cell.at[1], cell.at[2]))
            tank->labels[i] = label;
    }
}

static void assert_same_flow(const tank *a, const tank *b, double tolerance)
{
    const state_error error = tank_error(a, state_of_tank, b);
    cr_assert_gt(tank_largest(a, a->velocity, 3), 1e-4);
    ASSERT_WITHIN(error.velocity, 0, tolerance);
    ASSERT_WITHIN(error.pressure, 0, tolerance);
}

/* A duct with a block in it. With a margin, its sides are inactive cells and its ends are regions. */
static tank duct_with_a_block(tufa_context *context, int dims, int32_t margin)
{
    const int32_t depth = dims == 3 ? 5 : 1, z_margin = dims == 3 ? margin : 0;
    tank made = tank_make(context,
                          &(scene_spec){{14 + 2 * margin, 7 + 2 * margin, dims == 3 ? depth + 2 * margin : 0},
                                        FULL,
                                        .origin = {-margin, -margin, -z_margin}});
    const tufa_box duct = {{-margin, 0, 0}, {14 + margin, 7, depth}};
    for (int64_t i = 0; i < made.scene.cells; i++) {
        const tufa_point cell = scene_point(&made.scene, i);
        made.labels[i] = cell.at[0] < 0 ? INLET : cell.at[0] >= 14 ? OUTLET : 0;
        made.scene.active[i] = tufa_box_contains(&duct, cell.at[0], cell.at[1], cell.at[2]);
    }
    label_box(&made, (tufa_box){{9, 1, 0}, {11, 3, 3}}, BODY);
    return made;
}

static void assert_regions_match_faces(tufa_context *context, const tufa_velocity_set *set,
                                       tufa_flow_condition inlet, tufa_flow_condition outlet)
{
    tufa_flow_boundary boundaries[] = {{TUFA_AT_X_LOW, inlet, .label = INLET},
                                       {TUFA_AT_X_HIGH, outlet, OUTLET, .pressure = -0.001},
                                       {TUFA_AT_REGION, TUFA_FLOW_WALL, .label = BODY}};
    *(inlet == TUFA_FLOW_INLET ? &boundaries[0].velocity[0] : &boundaries[0].pressure) = 0.01;
    const tufa_flow_options options = {set, TUFA_F64, .viscosity = 0.05, .boundaries = boundaries,
                                       .boundary_count = 3};
    tank faces = duct_with_a_block(context, set->dims, 0), regions = duct_with_a_block(context, set->dims, 2);
    tank_fill(&faces, &options);
    boundaries[0].place = boundaries[1].place = TUFA_AT_REGION;
    tank_fill(&regions, &options);
    tank_run(&faces, 101);
    tank_run(&regions, 101);
    assert_same_flow(&regions, &faces, 1e-13);
    for (int end = 0; end < 2; end++)
        ASSERT_WITHIN(tank_rate(&regions, end), tank_rate(&faces, end), 1e-12);
    tank_free(&faces);
    tank_free(&regions);
}

BACKEND_TEST(flow_boundaries, pressure_and_outflow_on_regions_match_those_on_faces)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++) {
        assert_regions_match_faces(context, flow_sets[s], TUFA_FLOW_PRESSURE, TUFA_FLOW_PRESSURE);
        assert_regions_match_faces(context, flow_sets[s], TUFA_FLOW_PRESSURE, TUFA_FLOW_OUTFLOW);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_boundaries, an_inlet_on_a_region_matches_one_on_a_face)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++)
        assert_regions_match_faces(context, flow_sets[s], TUFA_FLOW_INLET, TUFA_FLOW_OUTFLOW);
    tufa_context_destroy(context);
}

/* A round trunk along x forks at x = 12 into two slanting branches. All three end inside the box. */
static tank forked_vessel(tufa_context *context, bool slanting_ends)
{
    tank made = tank_make(context, &(scene_spec){{34, 36, 10}, FULL, .origin = {0, -18, -5}});
    for (int64_t i = 0; i < made.scene.cells; i++) {
        double p[3];
        tank_centre(&made, i, p);
        const double along = slanting_ends ? p[0] + 0.6 * (fabs(p[1]) - 9) : p[0];
        made.scene.active[i] =
            hypot(fabs(p[1]) - 0.6 * fmax(p[0] - 12, 0), p[2]) < 3.6 && p[0] > 2 && along < 30;
        made.labels[i] = p[0] < 4 ? INLET : along < 27 ? 0 : p[1] < 0 ? OUTLET : SECOND_OUTLET;
    }
    return made;
}

static void assert_rates_add_up(tufa_context *context, tufa_flow_condition outlet, bool slanting_ends)
{
    const tufa_flow_boundary ends[] = {{TUFA_AT_REGION, TUFA_FLOW_INLET, INLET, .velocity = {0.02}},
                                       {TUFA_AT_REGION, outlet, OUTLET, .pressure = 0.001},
                                       {TUFA_AT_REGION, outlet, SECOND_OUTLET, .pressure = 0.001}};
    tank tank = forked_vessel(context, slanting_ends);
    tank_fill(&tank, &(tufa_flow_options){.viscosity = 0.05, .boundaries = ends, .boundary_count = 3});
    tank_settle(&tank, 1e-4);
    const double inflow = -tank_rate(&tank, 0);
    ASSERT_WITHIN(inflow, 0.02 * M_PI * 3.6 * 3.6, 0.1 * inflow);
    ASSERT_WITHIN(tank_rate(&tank, 1), inflow / 2, 1e-3 * inflow);
    ASSERT_WITHIN(tank_rate(&tank, 2), inflow / 2, 1e-3 * inflow);

    ASSERT_OK(context, tufa_flow_scale_boundary(tank.flow, 2, 2));
    tank_settle(&tank, 1e-4);
    cr_assert_gt(tank_rate(&tank, 1), 1.1 * tank_rate(&tank, 2));
    ASSERT_WITHIN(tank_rate(&tank, 1) + tank_rate(&tank, 2), inflow, 1e-3 * inflow);
    tank_free(&tank);
}

BACKEND_TEST(flow_large, the_rates_of_a_branching_vessel_add_up)
{
    tufa_context *context = test_context(backend);
    for (int slanting = 0; slanting < 2; slanting++) {
        assert_rates_add_up(context, TUFA_FLOW_PRESSURE, slanting);
        assert_rates_add_up(context, TUFA_FLOW_OUTFLOW, slanting);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_boundaries, the_forces_on_all_walls_balance_the_body_force)
{
    const tufa_flow_boundary walls[] = {{TUFA_AT_REGION, .label = BODY}, {.place = TUFA_AT_INACTIVE}};
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++) {
        const bool flat = flow_sets[s]->dims == 2;
        const tufa_flow_options options = {flow_sets[s], TUFA_F64, .force = {2e-5, -1e-5, flat ? 0 : 3e-5},
                                           .boundaries = walls, .boundary_count = 2};
        tank tank = tank_make(context, &(scene_spec){{12, 10, flat ? 0 : 8}, NEARLY_FULL, .periodic = "xyz"});
        label_box(&tank, (tufa_box){{2, 3, 0}, {7, 6, 3}}, BODY);
        double fluid = 0;
        for (int64_t i = 0; i < tank.scene.cells; i++)
            fluid += tank.scene.active[i] && !tank.labels[i];
        tank_fill(&tank, &options);
        tank_settle(&tank, 1e-10);
        for (int axis = 0; axis < 3; axis++)
            ASSERT_WITHIN(tank_force(&tank, 0, axis) + tank_force(&tank, 1, axis),
                          fluid * options.force[axis], 1e-10);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_boundaries, still_fluid_pushes_on_a_wall_with_its_pressure_above_that_at_rest)
{
    tufa_context *context = test_context(backend);
    tank tank = tank_make(context, &(scene_spec){{5, 6, 7}, FULL, .periodic = "xz"});
    tank_fill(&tank, &(tufa_flow_options){.boundaries = &(tufa_flow_boundary){.place = TUFA_AT_Y_LOW},
                                          .boundary_count = 1});
    tank_apply(&tank, tufa_flow_start, uniform_state, &(fluid_state){.pressure = 0.01});
    tank_run(&tank, 3);
    ASSERT_WITHIN(tank_force(&tank, 0, 1), -0.01 * 5 * 7, 1e-6);
    ASSERT_WITHIN(tank_force(&tank, 0, 0), 0, 1e-6);
    tank_free(&tank);
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_boundaries, a_uniform_stream_passes_between_slip_planes)
{
    const fluid_state stream = {0.003, {0.08}};
    tufa_flow_boundary faces[6] = {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {0.08}},
                                   {TUFA_AT_X_HIGH, .pressure = 0.003}};
    for (int side = 2; side < 6; side++)
        faces[side] = (tufa_flow_boundary){TUFA_AT_X_LOW + side, .condition = TUFA_FLOW_SLIP};
    tufa_context *context = test_context(backend);
    for (int round = 0; round < 2 * COUNT_OF(flow_sets); round++) {
        const tufa_velocity_set *set = flow_sets[round / 2];
        faces[1].condition = round % 2 ? TUFA_FLOW_PRESSURE : TUFA_FLOW_OUTFLOW;
        tank tank = tank_make(context, &(scene_spec){{10, 5, set->dims == 3 ? 4 : 0}, .pattern = FULL});
        tank_fill(&tank,
                  &(tufa_flow_options){set, TUFA_F64, .boundaries = faces, .boundary_count = 2 * set->dims});
        tank_apply(&tank, tufa_flow_start, uniform_state, &stream);
        tank_run(&tank, 51);
        const state_error error = tank_error(&tank, uniform_state, &stream);
        ASSERT_WITHIN(error.velocity, 0, 1e-13);
        ASSERT_WITHIN(error.pressure, 0, 1e-13);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

/* A block on the axis of a duct between pressure faces, of which `lo` says how much to keep along y and z. */
static tank symmetric_duct(tufa_context *context, const tufa_velocity_set *set, int32_t lo,
                           const tufa_flow_boundary *cuts, int cut_count)
{
    const bool flat = set->dims == 2;
    tufa_flow_boundary boundaries[5] = {{TUFA_AT_X_LOW, TUFA_FLOW_PRESSURE, .pressure = 0.01},
                                        {TUFA_AT_X_HIGH, .condition = TUFA_FLOW_PRESSURE},
                                        {TUFA_AT_REGION, .label = BODY}};
    for (int cut = 0; cut < cut_count; cut++)
        boundaries[3 + cut] = cuts[cut];
    tank made = tank_make(
        context, &(scene_spec){{12, 5 - lo, flat ? 0 : 5 - lo}, FULL, .origin = {0, lo, flat ? 0 : lo}});
    label_box(&made, (tufa_box){{4, -2, -1}, {7, 2, 1}}, BODY);
    tank_fill(&made, &(tufa_flow_options){set, TUFA_F64, .viscosity = 0.05, .boundaries = boundaries,
                                          .boundary_count = 3 + cut_count});
    tank_run(&made, 75);
    return made;
}

BACKEND_TEST(flow_boundaries, a_slip_face_is_a_plane_of_symmetry)
{
    const tufa_flow_boundary cuts[] = {{TUFA_AT_Y_LOW, .condition = TUFA_FLOW_SLIP},
                                       {TUFA_AT_Z_LOW, .condition = TUFA_FLOW_SLIP}};
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++) {
        const int cut_count = flow_sets[s]->dims - 1;
        tank whole = symmetric_duct(context, flow_sets[s], -5, nullptr, 0),
             part = symmetric_duct(context, flow_sets[s], 0, cuts, cut_count);
        assert_same_flow(&part, &whole, 1e-13);
        ASSERT_WITHIN(2 * cut_count * tank_rate(&part, 1), tank_rate(&whole, 1), 1e-12);
        ASSERT_WITHIN(2 * cut_count * tank_force(&part, 2, 0), tank_force(&whole, 2, 0), 1e-12);
        tank_free(&whole);
        tank_free(&part);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_boundaries, half_a_slit_under_a_slipping_region_is_exact)
{
    const slit_flow slit = {10, .peak = 0.03};
    const tufa_flow_boundary surface = {TUFA_AT_REGION, TUFA_FLOW_SLIP, .label = BODY};
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++) {
        tank tank = slit_tank(context, flow_sets[s], 3, 7, true);
        label_box(&tank, (tufa_box){{0, 5, 0}, {3, 7, 1}}, BODY);
        tank_fill(&tank, &(tufa_flow_options){flow_sets[s], TUFA_F64, .force = {slit_drive(&slit, 1.0 / 6)},
                                              .boundaries = &surface, .boundary_count = 1});
        tank_settle(&tank, 1e-12);
        ASSERT_WITHIN(tank_error(&tank, slit_state, &slit).velocity, 0, 1e-11);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

/* One lopsided flow, whose own axis a lies along the grid's axis a + turns. */
static tank turned_flow(tufa_context *context, tufa_flow_options options, int turns)
{
    const int x = turns, y = (turns + 1) % 3, z = (turns + 2) % 3;
    scene_spec spec = {.pattern = FULL};
    tufa_box block;
    tufa_flow_boundary boundaries[] = {{TUFA_AT_X_LOW + 2 * x, .condition = TUFA_FLOW_INLET},
                                       {TUFA_AT_X_HIGH + 2 * x, .condition = TUFA_FLOW_OUTFLOW},
                                       {TUFA_AT_X_HIGH + 2 * y, .condition = TUFA_FLOW_WALL},
                                       {TUFA_AT_X_LOW + 2 * z, .condition = TUFA_FLOW_SLIP},
                                       {TUFA_AT_REGION, .label = BODY}};
    for (int own = 0; own < 3; own++) {
        const int axis = (own + turns) % 3;
        spec.size[axis] = 13 - 3 * own;
        block.lo[axis] = 4 - own;
        block.hi[axis] = 7 - own;
        options.force[axis] = 1e-5 * (own + 1);
        boundaries[0].velocity[axis] = 0.04 / (1 + 4 * own);
    }
    boundaries[2].velocity[z] = 0.02;
    options.boundaries = boundaries;
    options.boundary_count = COUNT_OF(boundaries);
    tank made = tank_make(context, &spec);
    label_box(&made, block, BODY);
    tank_fill(&made, &options);
    tank_run(&made, 60);
    return made;
}

static fluid_state turned_once(const double position[3], const void *user)
{
    const fluid_state state = state_of_tank((double[]){position[1], position[2], position[0]}, user);
    return (fluid_state){state.pressure, {state.velocity[2], state.velocity[0], state.velocity[1]}};
}

BACKEND_TEST(flow_boundaries, the_answer_is_the_same_along_x_y_and_z)
{
    tufa_context *context = test_context(backend);
    for (int s = 1; s < COUNT_OF(flow_sets); s++)
        for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++) {
            tank tanks[3];
            for (int turns = 0; turns < 3; turns++)
                tanks[turns] = turned_flow(
                    context, (tufa_flow_options){flow_sets[s], TUFA_F64, collision, .viscosity = 0.05},
                    turns);
            for (int turns = 1; turns < 3; turns++) {
                ASSERT_WITHIN(tank_error(&tanks[turns], turned_once, &tanks[turns - 1]).velocity, 0, 1e-13);
                ASSERT_WITHIN(tank_force(&tanks[turns], 4, turns), tank_force(&tanks[0], 4, 0), 1e-12);
            }
            for (int turns = 0; turns < 3; turns++)
                tank_free(&tanks[turns]);
        }
    tufa_context_destroy(context);
}

static void uniform_profile_on_the_face(const double position[3], double velocity[3], void *user)
{
    const tufa_box *box = user;
    cr_assert_eq(position[0], box->lo[0]);
    for (int axis = 1; axis < 3; axis++)
        cr_assert(position[axis] >= box->lo[axis] && position[axis] <= box->hi[axis]);
    velocity[0] = 0.02, velocity[1] = 0.005, velocity[2] = -0.004;
}

BACKEND_TEST(flow_boundaries, a_profile_is_asked_on_its_face_and_replaces_the_velocity)
{
    const scene_spec spec = {{9, 6, 5}, FULL, "z", {-20, 3, -2}};
    tufa_context *context = test_context(backend);
    tank plain = tank_make(context, &spec), profiled = tank_make(context, &spec);
    tufa_flow_boundary ends[] = {{TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {0.02, 0.005, -0.004}},
                                 {TUFA_AT_X_HIGH, .condition = TUFA_FLOW_OUTFLOW}};
    const tufa_flow_options options = {.type = TUFA_F64, .boundaries = ends, .boundary_count = 2};
    tank_fill(&plain, &options);
    ends[0] = (tufa_flow_boundary){TUFA_AT_X_LOW, TUFA_FLOW_INLET, .velocity = {-0.1},
                                   uniform_profile_on_the_face, &profiled.scene.options.box};
    tank_fill(&profiled, &options);
    tank_run(&plain, 30);
    tank_run(&profiled, 30);
    assert_same_flow(&profiled, &plain, 1e-15);
    tank_free(&plain);
    tank_free(&profiled);
    tufa_context_destroy(context);
}

static tank driven_by_every_condition(tufa_context *context, slit_flow *inflow, double factor)
{
    const tufa_flow_boundary boundaries[] = {
        {TUFA_AT_X_LOW, TUFA_FLOW_INLET, .profile = slit_profile, .profile_user = inflow},
        {TUFA_AT_X_HIGH, TUFA_FLOW_OUTFLOW, .pressure = 0.001 * factor},
        {TUFA_AT_Y_LOW, TUFA_FLOW_PRESSURE, .pressure = 0.002 * factor},
        {TUFA_AT_Y_HIGH, TUFA_FLOW_WALL, .velocity = {0.01 * factor}}};
    tank made = slit_tank(context, &tufa_d2q9, 12, 9, false);
    tank_fill(&made, &(tufa_flow_options){.type = TUFA_F64, .boundaries = boundaries, .boundary_count = 4});
    return made;
}

BACKEND_TEST(flow_boundaries, scaling_multiplies_what_was_given_and_does_not_pile_up)
{
    tufa_context *context = test_context(backend);
    tank scaled = driven_by_every_condition(context, &(slit_flow){9, .peak = 0.01}, 1);
    tank given = driven_by_every_condition(context, &(slit_flow){9, .peak = 0.03}, 3);
    for (int b = 0; b < 4; b++)
        ASSERT_OK(context, tufa_flow_scale_boundary(scaled.flow, b, 0));
    tank_run(&scaled, 5);
    cr_assert_eq(tank_largest(&scaled, scaled.velocity, 3), 0);
    for (int b = 0; b < 4; b++)
        ASSERT_OK(context, tufa_flow_scale_boundary(scaled.flow, b, 3));
    tank_run(&scaled, 40);
    tank_run(&given, 40);
    assert_same_flow(&scaled, &given, 1e-14);
    tank_free(&scaled);
    tank_free(&given);
    tufa_context_destroy(context);
}
