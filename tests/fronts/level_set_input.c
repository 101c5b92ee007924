/* What a level set refuses, how it starts and stops, and its way to the GPU. */
#include <math.h>

#include "surface.h"

static const tufa_ball ball = {{20, 20}, 9};

Test(level_set, refuses_bad_input)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const tufa_grid_options grid = cube_of(2, 40, false);
    tufa_field *phi;
    ASSERT_FAILS(context, tufa_level_set_sample(context, &grid, TUFA_U8, tufa_ball_distance, &ball, &phi),
                 TUFA_INVALID, "float or double");
    ASSERT_FAILS(
        context,
        tufa_level_set_sample(context, &grid, TUFA_F32, tufa_ball_distance, &(tufa_ball){{500}, 9}, &phi),
        TUFA_INVALID, "does not come near");
    ASSERT_FAILS(
        context,
        tufa_level_set_sample(context, &grid, TUFA_F32, tufa_ball_distance, &(tufa_ball){{NAN}, 9}, &phi),
        TUFA_INVALID, "NaN");
    const tufa_grid_options torus = cube_of(2, 40, true);
    ASSERT_FAILS(
        context,
        tufa_level_set_sample(context, &torus, TUFA_F32, tufa_ball_distance, &(tufa_ball){{20, 3}, 9}, &phi),
        TUFA_INVALID, "one periodic face along y");
    ASSERT_OK(context, tufa_level_set_sample(context, &grid, TUFA_F32, tufa_ball_distance, &ball, &phi));

    const struct {
        tufa_level_set_options options;
        const char *words;
    } cases[] = {
        {{.cfl = 1.5}, "unstable"},
        {{.curvature = -1}, "unstable"},
        {{.normal_speed = NAN}, "finite"},
        {{.flow.centre = {INFINITY}}, "finite"},
        {{.reversal = -1}, "negative"},
        {{.velocity = phi}, "3 components"},
        {{.unsteady_bound = 1}, "needs set_velocity"},
    };
    tufa_level_set *set;
    for (int i = 0; i < COUNT_OF(cases); i++)
        ASSERT_FAILS(context, tufa_level_set_create(phi, &cases[i].options, &set), TUFA_INVALID,
                     cases[i].words);

    surface front = surface_of_field(phi, (tufa_level_set_options){});
    ASSERT_FAILS(context, tufa_level_set_advance(front.set, -1, 0), TUFA_INVALID, "negative");
    ASSERT_FAILS(context, tufa_level_set_advance(front.set, INFINITY, 0), TUFA_INVALID, "an end");
    ASSERT_FAILS(context, tufa_level_set_advance(front.set, INFINITY, 1), TUFA_INVALID, "nothing moves");
    ASSERT_OK(context, tufa_field_fill(phi, 0, NAN));
    ASSERT_FAILS(context, tufa_level_set_create(phi, nullptr, &set), TUFA_INVALID, "NaN");
    surface_free(&front);
    tufa_context_destroy(context);
}

Test(level_set, phi_may_start_at_any_scale)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const tufa_grid_options grid = cube_of(2, 40, false);
    for (int power = -30; power <= 30; power += 20) {
        tufa_field *phi;
        ASSERT_OK(context, tufa_level_set_sample(context, &grid, TUFA_F32, tufa_ball_distance, &ball, &phi));
        ASSERT_OK(context, tufa_field_scale(pow(10, power), phi));
        surface front = surface_of_field(phi, (tufa_level_set_options){});
        cr_assert_lt(surface_error(&front, grid.box, tufa_ball_distance, &ball, 3), 0.02);
        surface_free(&front);
    }
    tufa_context_destroy(context);
}

Test(level_set, steps_follow_a_reversal_however_slow_the_flow)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const tufa_grid_options grid = cube_of(2, 40, false);
    surface front = surface_of_ball(context, grid, TUFA_F32, ball,
                                    (tufa_level_set_options){.flow.translation = {0.2}, .reversal = 1});
    surface_advance(&front, 4); /* one stable step would see the flow at full speed in every stage */
    cr_assert_lt(surface_error(&front, grid.box, tufa_ball_distance, &ball, 1), 0.01);
    surface_free(&front);
    tufa_context_destroy(context);
}

static double counted_distance(const double point[3], const void *calls)
{
    ++**(int64_t *const *)calls;
    return tufa_ball_distance(point, &(tufa_ball){{7e5, 3e5, 5e5}, 20});
}

Test(level_set, a_start_visits_only_the_cells_near_the_surface)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const tufa_grid_options grid = cube_of(3, 1 << 20, false);
    int64_t calls = 0, *counter = &calls;
    tufa_field *phi;
    ASSERT_OK(context,
              tufa_level_set_sample(context, &grid, TUFA_F32, counted_distance, (void *)&counter, &phi));
    cr_assert_lt(calls, 80 * 80 * 80);
    cr_assert_gt(tufa_grid_active_count(tufa_field_grid(phi)), 16 * 4 * M_PI * 20 * 20);
    tufa_field_destroy(phi);
    tufa_context_destroy(context);
}

static tufa_status fail_once(tufa_field *velocity, double time [[maybe_unused]], void *calls_left)
{
    return --*(int *)calls_left == 0 ? TUFA_CANCELLED : tufa_field_fill(velocity, 0, 1);
}

Test(level_set, a_run_that_stops_within_a_step_can_go_on)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const tufa_grid_options grid = cube_of(2, 40, false);
    for (int calls = 1; calls <= 16; calls++) {
        int calls_left = -1;
        surface front = surface_of_ball(
            context, grid, TUFA_F64, ball,
            (tufa_level_set_options){.set_velocity = fail_once, .user = &calls_left, .unsteady_bound = 1});
        calls_left = calls;
        cr_assert_eq(tufa_level_set_advance(front.set, 6, 0), TUFA_CANCELLED);
        surface_advance(&front, 6 - tufa_level_set_query(front.set).time);
        cr_assert_lt(surface_error(&front, grid.box, tufa_ball_distance, &(tufa_ball){{26, 20}, 9}, 1), 0.02);
        surface_free(&front);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(level_set, ends_cleanly_when_the_surface_vanishes_leaves_or_fills_the_box)
{
    tufa_context *context = test_context(backend);
    const tufa_level_set_options fates[] = {
        {.curvature = 1}, {.normal_speed = -1}, {.flow.translation = {1, 0.3}}, {.normal_speed = 1}};
    for (int i = 0; i < COUNT_OF(fates); i++) {
        surface front =
            surface_of_ball(context, cube_of(2, 37, false), TUFA_F32, (tufa_ball){{18, 18}, 9}, fates[i]);
        surface_advance(&front, 1e6);
        const tufa_level_set_state state = tufa_level_set_query(front.set);
        cr_assert(state.vanished && state.time < 60, "fate %d, at time %g", i, state.time);
        cr_assert_eq(surface_size(&front).volume, fates[i].normal_speed > 0 ? 37 * 37 : 0);
        cr_assert_eq(surface_size(&front).area, 0);
        surface_advance(&front, 1);
        cr_assert_eq(tufa_level_set_query(front.set).steps, state.steps);
        surface_free(&front);
    }
    tufa_context_destroy(context);
}

Test(fronts_large, stencils_compile_for_the_gpu)
{
#ifndef TESTS_HAVE_CUDA
    skip_without_cuda("this build has no CUDA back end");
#endif
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    ASSERT_OK(context, tufa_level_set_compile(context, TUFA_F32, 2, 90));
    ASSERT_OK(context, tufa_life_compile(context, 90));
    tufa_context_destroy(context);
}
