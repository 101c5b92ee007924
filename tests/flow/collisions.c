/* The collisions: against the textbook's, their order of accuracy, and what they conserve. */
#include <string.h>

#include "flow/cases.h"
#include "flow/textbook.h"

/* One step with two copies and walls at rest, on populations as the lattice stores them. */
static void step_plainly(const scene *scene, const tufa_flow_options *options, double *stored)
{
    const tufa_velocity_set *set = options->velocities;
    double *next = test_allocate(set->count * scene->cells, sizeof *next);
    for (int64_t cell = 0; cell < scene->cells; cell++) {
        double f[TUFA_MAX_DIRECTIONS];
        for (int i = 0; i < set->count; i++)
            f[i] = set->directions[i].weight + stored[i * scene->cells + cell] / TUFA_FLOW_SCALE;
        textbook_collide(options, f);
        for (int i = 0; i < set->count && scene->active[cell]; i++) {
            const int *c = set->directions[i].velocity;
            const tufa_point target = scene_moved(scene, scene_point(scene, cell), c[0], c[1], c[2]);
            const int64_t to = scene_is_active(scene, target) ? i * scene->cells + scene_index(scene, target)
                                                              : tufa_opposite(i) * scene->cells + cell;
            next[to] = (f[i] - set->directions[i].weight) * TUFA_FLOW_SCALE;
        }
    }
    memcpy(stored, next, set->count * scene->cells * sizeof *next);
    free(next);
}

static tufa_field *populations_of(const tank *tank)
{
    tufa_field *populations = nullptr;
    ASSERT_OK(tank->context, tufa_lattice_populations(tufa_flow_lattice(tank->flow), &populations));
    return populations;
}

/* Puts each population up to a quarter off its weight, which is far from equilibrium. */
static double *shake(const tank *tank)
{
    const tufa_velocity_set *set = tufa_flow_settings(tank->flow)->velocities;
    double *stored = scene_random_values(&tank->scene, TUFA_F64, set->count, 1);
    for (int64_t i = 0; i < set->count * tank->scene.cells; i++)
        stored[i] = (stored[i] - 0.5) / 2 * set->directions[i / tank->scene.cells].weight * TUFA_FLOW_SCALE;
    const tufa_dense array = scene_array(&tank->scene, stored, TUFA_F64, set->count);
    ASSERT_OK(tank->context, tufa_field_import(populations_of(tank), 0, &array));
    return stored;
}

static tank ragged_tank(tufa_context *context, const tufa_velocity_set *set)
{
    return tank_make(context, &(scene_spec){{9, 8, set->dims == 3 ? 5 : 0}, NEARLY_FULL, .periodic = "xz"});
}

static void assert_as_in_the_textbook(tufa_context *context, tufa_flow_options options)
{
    for (int round = 0; round < 4 * COUNT_OF(flow_sets); round++) {
        options.velocities = flow_sets[round / 4];
        options.type = round % 2 ? TUFA_F32 : TUFA_F64;
        for (int axis = 0; axis < 3; axis++)
            options.force[axis] =
                round % 4 >= 2 && axis < options.velocities->dims ? 0.002 - 0.003 * axis : 0;
        tank tank = ragged_tank(context, options.velocities);
        tank_fill(&tank, &options);
        double *expected = shake(&tank);
        tank_run(&tank, 3);
        for (int step = 0; step < 3; step++)
            step_plainly(&tank.scene, tufa_flow_settings(tank.flow), expected);
        scene_assert_field(&tank.scene, populations_of(&tank), expected,
                           TUFA_FLOW_SCALE * (round % 2 ? 2e-7 : 1e-14));
        free(expected);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_textbook, trt)
{
    assert_as_in_the_textbook(test_context(backend), (tufa_flow_options){.viscosity = 0.03});
}

BACKEND_TEST(flow_textbook, bgk)
{
    assert_as_in_the_textbook(test_context(backend),
                              (tufa_flow_options){.collision = TUFA_BGK, .viscosity = 0.03});
}

BACKEND_TEST(flow_textbook, regularized)
{
    assert_as_in_the_textbook(test_context(backend),
                              (tufa_flow_options){.collision = TUFA_REGULARIZED, .viscosity = 0.03});
}

BACKEND_TEST(flow_textbook, creeping)
{
    assert_as_in_the_textbook(test_context(backend),
                              (tufa_flow_options){.viscosity = 0.4, .magic = 0.25, .creeping = true});
}

BACKEND_TEST(flow_textbook, smagorinsky)
{
    for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++)
        assert_as_in_the_textbook(
            test_context(backend),
            (tufa_flow_options){.collision = collision, .viscosity = 0.001, .smagorinsky = 0.17});
}

/* In uniform shear the eddy viscosity is C^2 times the shear rate, and adds to the drag. Slow flow and a
 * large constant keep the lattice's own normal stresses out of it. */
BACKEND_TEST(flow_collisions, smagorinskys_viscosity_shows_in_couette_flow)
{
    const double shear = 0.004 / 8, viscosity = 0.01, constant = 2;
    tufa_context *context = test_context(backend);
    for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++) {
        const tufa_flow_boundary lid = {TUFA_AT_Y_HIGH, .velocity = {8 * shear}};
        tank tank = slit_tank(context, &tufa_d2q9, 1, 8, true);
        tank_fill(&tank,
                  &(tufa_flow_options){&tufa_d2q9, TUFA_F64, collision, viscosity, .smagorinsky = constant,
                                       .boundaries = &lid, .boundary_count = 1});
        tank_settle(&tank, 1e-7);
        ASSERT_WITHIN(-tank_force(&tank, 0, 0) / shear - viscosity, constant * constant * shear, 1e-6);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_collisions, a_force_accelerates_free_fluid_uniformly)
{
    const double force[3] = {1e-3, -2e-3, 5e-4}, none[3] = {};
    tufa_context *context = test_context(backend);
    tank tank = tank_make(context, &(scene_spec){{3, 4, 5}, FULL, .periodic = "xyz"});
    for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++) {
        tank_fill(&tank, &(tufa_flow_options){
                             .type = TUFA_F64, collision, 0.02, .force = {force[0], force[1], force[2]}});
        for (int step = 0; step <= 21; step += 7) {
            tank_run(&tank, step ? 7 : 0);
            const fluid_state expected = {0, {step * force[0], step * force[1], step * force[2]}};
            ASSERT_WITHIN(tank_error(&tank, uniform_state, &expected).velocity, 0, 1e-14);
        }
        ASSERT_OK(context, tufa_flow_set_force(tank.flow, none));
        tank_run(&tank, 1);
        const fluid_state coasting = tank_state_at(&tank, (tufa_point){{0}});
        ASSERT_WITHIN(coasting.velocity[0], 21 * force[0], 0.501 * force[0]);
        tank_run(&tank, 10);
        ASSERT_WITHIN(tank_error(&tank, uniform_state, &coasting).velocity, 0, 1e-14);
    }
    tank_free(&tank);
    tufa_context_destroy(context);
}

/* The speed falls as the size grows, which keeps the Reynolds number and takes compressibility away too. */
static double vortex_error(tufa_context *context, tufa_flow_options options, int32_t size)
{
    const vortex_flow vortex = {size, 0.8 / size, 0.08, size * size / 8.0};
    tank tank = vortex_tank(context, &vortex, options);
    const double error =
        tank_error(&tank, vortex_state, &vortex).velocity / tank_largest(&tank, tank.velocity, 3);
    tank_free(&tank);
    return error;
}

BACKEND_TEST(flow_collisions, taylor_green_vortices_decay_at_second_order)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++)
        for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++) {
            const tufa_flow_options options = {flow_sets[s], TUFA_F64, .collision = collision};
            const double coarse = vortex_error(context, options, 16),
                         fine = vortex_error(context, options, 32);
            ASSERT_WITHIN(fine, 0, 0.01);
            ASSERT_WITHIN(log2(coarse / fine), 2, 0.2);
        }
    tufa_context_destroy(context);
}

static double mean_density_change(tufa_context *context, tufa_flow_options options)
{
    const tufa_flow_boundary faces[] = {{TUFA_AT_Y_LOW, .condition = TUFA_FLOW_SLIP},
                                        {TUFA_AT_Y_HIGH, .velocity = {0.05}}};
    tank tank = ragged_tank(context, options.velocities);
    options.force[1] = 1e-4;
    options.boundaries = faces;
    options.boundary_count = 2;
    tank_fill(&tank, &options);
    free(shake(&tank));
    tank_run(&tank, 0);
    const double before = tank_sum(&tank, tank.pressure, 0);
    tank_run(&tank, 201);
    const double change = 3 * (tank_sum(&tank, tank.pressure, 0) - before) / (double)tank.scene.cells;
    tank_free(&tank);
    return change;
}

BACKEND_TEST(flow_collisions, mass_is_conserved_to_rounding)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++)
        for (tufa_collision collision = TUFA_TRT; collision <= TUFA_REGULARIZED; collision++) {
            ASSERT_WITHIN(mean_density_change(context, (tufa_flow_options){flow_sets[s], TUFA_F64, collision,
                                                                           .viscosity = 0.05}),
                          0, 1e-15);
            ASSERT_WITHIN(mean_density_change(context, (tufa_flow_options){flow_sets[s], TUFA_F32, collision,
                                                                           .viscosity = 0.05}),
                          0, 5e-7);
        }
    tufa_context_destroy(context);
}

BACKEND_TEST(flow_collisions, a_closed_cavity_keeps_its_mass)
{
    tufa_context *context = test_context(backend);
    for (int s = 0; s < COUNT_OF(flow_sets); s++) {
        tank tank =
            cavity_tank(context, 12, 0.1, (tufa_flow_options){flow_sets[s], TUFA_F64, .viscosity = 0.05});
        tank_run(&tank, 1001);
        cr_assert_gt(tank_largest(&tank, tank.velocity, 3), 0.05);
        ASSERT_WITHIN(tank_sum(&tank, tank.pressure, 0), 0, 1e-12);
        tank_free(&tank);
    }
    tufa_context_destroy(context);
}
