/* The level set against closed forms. */
#include <math.h>

#include "surface.h"

#define assert_order(coarse, fine, order) \
    cr_assert_gt(log2((coarse) / (fine)), order, "errors of %g and %g", coarse, fine)
#define assert_below(error, bound)                             \
    do {                                                       \
        const double found_ = (error);                         \
        cr_assert_lt(found_, bound, "an error of %g", found_); \
    } while (0)

static double ripples(const double point[3], const void *edge)
{
    const double k = 2 * M_PI / *(const int32_t *)edge;
    return sin(k * (point[0] + point[2]) + 0.3) * cos(k * point[1]);
}

/* After one crossing of a periodic box. */
static double advection_error(tufa_context *context, int dims, int32_t edge, double cfl)
{
    const tufa_grid_options grid = cube_of(dims, edge, true);
    surface front = surface_of_field(
        tabulate(context, grid, ripples, &edge),
        (tufa_level_set_options){.flow.translation = {1, -1, dims - 2}, .cfl = cfl, .fixed_grid = true});
    surface_advance(&front, edge);
    const double error = surface_error(&front, grid.box, ripples, &edge, INFINITY);
    surface_free(&front);
    return error;
}

static void assert_advection_order(tufa_context *context, int dims)
{
    const int32_t edge = dims == 2 ? 21 : 12;
    const double coarse = advection_error(context, dims, edge, 0.2),
                 fine = advection_error(context, dims, 2 * edge, 0.2 / cbrt(4));
    assert_order(coarse, fine, 4.7);
}

BACKEND_TEST(level_set, advection_is_of_fifth_order_in_space_and_third_in_time)
{
    tufa_context *context = test_context(backend);
    assert_advection_order(context, 2);
    const double long_steps = advection_error(context, 2, 80, 1),
                 short_steps = advection_error(context, 2, 80, 0.5);
    assert_order(long_steps, short_steps, 2.5);
    tufa_context_destroy(context);
}

static double relative(double found, double expected)
{
    return fabs(found / expected - 1);
}

static tufa_level_set_size size_of_ball(int dims, double radius)
{
    const double area = dims == 2 ? 2 * M_PI * radius : 4 * M_PI * radius * radius;
    return (tufa_level_set_size){area * radius / dims, area};
}

static double hollow(const double point[3], const void *ball)
{
    return -tufa_ball_distance(point, ball);
}

static void assert_sizes(tufa_context *context, int dims)
{
    const double z = dims - 2;
    for (int radius = 6; radius <= 24; radius *= 2) {
        const tufa_level_set_size exact = size_of_ball(dims, radius);
        surface front =
            surface_of_ball(context, (tufa_grid_options){dims, .unbounded = true}, TUFA_F64,
                            (tufa_ball){{-1000.3, 0.4, 77.1 * z}, radius}, (tufa_level_set_options){});
        const tufa_level_set_size size = surface_size(&front);
        assert_below(relative(size.volume, exact.volume) * radius * radius, 0.7);
        assert_below(relative(size.area, exact.area) * radius * radius, 0.7);
        surface_free(&front);
    }

    /* Balls about the box's first and last corners, and a hollow that leaves the last one inside. */
    const tufa_level_set_size exact = size_of_ball(dims, 20);
    for (int place = 0; place < 3; place++) {
        const double at = place == 1 ? 39.5 : -0.5, share = 1.0 / (1 << dims);
        const tufa_ball ball = {{at, at, at * z}, 20};
        const tufa_grid_options grid = cube_of(dims, 40, false);
        surface front =
            surface_of_field(tabulate(context, grid, place == 2 ? hollow : tufa_ball_distance, &ball),
                             (tufa_level_set_options){});
        const tufa_level_set_size size = surface_size(&front);
        const double volume = place == 2 ? pow(40, dims) - size.volume : size.volume;
        assert_below(relative(volume, share * exact.volume), 0.002);
        assert_below(relative(size.area, share * exact.area), 0.003);
        surface_free(&front);
    }
}

BACKEND_TEST(level_set, volume_and_area_are_of_second_order_wherever_the_surface_lies)
{
    tufa_context *context = test_context(backend);
    assert_sizes(context, 2);
    tufa_context_destroy(context);
}

/* Of the radius, as a share of the first. */
static double growth_error(tufa_context *context, int dims, double radius, tufa_level_set_options options,
                           double time, double last_radius)
{
    tufa_ball ball = {{0.3, -0.1, 0.2 * (dims - 2)}, radius};
    const int32_t reach = (int32_t)(3 * radius), depth = dims == 3 ? reach : 0;
    surface front =
        surface_of_ball(context, (tufa_grid_options){dims, .unbounded = true}, TUFA_F64, ball, options);
    surface_advance(&front, time);
    ball.radius = last_radius;
    ball.centre[0] += options.flow.translation[0] * time;
    const tufa_box box = {{-reach, -reach, -depth}, {reach, reach, depth + 1}};
    const double error = surface_error(&front, box, tufa_ball_distance, &ball, 0.5);
    surface_free(&front);
    return error / radius;
}

/* r^2 falls by 2 (dims - 1) b a unit of time. */
static double shrinking_error(tufa_context *context, int dims, double radius, double drift)
{
    const double b = 0.5, last = 0.8 * radius, time = (radius * radius - last * last) / (2 * (dims - 1) * b);
    const tufa_level_set_options options = {.curvature = b, .flow.translation = {drift * radius / time}};
    tufa_ball ball = {{0.3, -0.1, 0.2 * (dims - 2)}, radius};
    surface front =
        surface_of_ball(context, (tufa_grid_options){dims, .unbounded = true}, TUFA_F64, ball, options);
    surface_advance(&front, time);
    const double volume = surface_size(&front).volume;
    surface_free(&front);
    return relative(pow(volume / size_of_ball(dims, 1).volume, 1.0 / dims), last);
}

BACKEND_TEST(level_set, a_sphere_under_curvature_shrinks_at_the_exact_rate)
{
    tufa_context *context = test_context(backend);
    for (int dims = 2; dims <= 3; dims++)
        assert_below(shrinking_error(context, dims, 8, 0) * 8 * 8, 0.3);
    tufa_context_destroy(context);
}

BACKEND_TEST(level_set_large, motion_by_curvature_is_of_second_order)
{
    tufa_context *context = test_context(backend);
    for (int radius = 16; radius <= 64; radius *= 2)
        for (int dims = 2; dims <= (radius <= 16 ? 3 : 2); dims++)
            assert_below(shrinking_error(context, dims, radius, 0) * radius * radius, 0.3);
    assert_below(shrinking_error(context, 2, 32, 1), 1e-3);
    tufa_context_destroy(context);
}

BACKEND_TEST(level_set, a_surface_moves_along_its_normal_at_its_speed)
{
    tufa_context *context = test_context(backend);
    const tufa_level_set_options grow = {.normal_speed = 2},
                                 shrink = {.normal_speed = -2, .flow.translation = {3}};
    assert_below(growth_error(context, 2, 24, grow, 12, 48), 5e-5);
    assert_below(growth_error(context, 3, 14, shrink, 3, 8), 1e-3);

    double errors[2]; /* without the band, whose rim adds a small error of its own */
    for (int scale = 1; scale <= 2; scale++) {
        const tufa_grid_options grid = cube_of(2, 60 * scale, false);
        tufa_ball ball = {{30.0 * scale, 30.0 * scale}, 12.0 * scale};
        surface front = surface_of_field(tabulate(context, grid, tufa_ball_distance, &ball),
                                         (tufa_level_set_options){.normal_speed = scale, .fixed_grid = true});
        surface_advance(&front, 6);
        ball.radius *= 1.5;
        errors[scale - 1] = surface_error(&front, grid.box, tufa_ball_distance, &ball, 1) / scale;
        surface_free(&front);
    }
    assert_order(errors[0], errors[1], 4.5);
    tufa_context_destroy(context);
}

static double warped(const double point[3], const void *ball)
{
    return 40 * tufa_ball_distance(point, ball) * (1.5 + sin(point[0] / 15 + point[1] / 25));
}

static void assert_redistancing(tufa_context *context, int dims)
{
    const tufa_grid_options grid = cube_of(dims, 48, false);
    const tufa_ball ball = {{23.2, 24.7, 22.9 * (dims - 2)}, 14};
    surface front = surface_of_field(tabulate(context, grid, warped, &ball), (tufa_level_set_options){});
    assert_below(surface_error(&front, grid.box, tufa_ball_distance, &ball, 6), 0.08);
    const double volume = surface_size(&front).volume;
    for (int turn = 0; turn < (dims == 2 ? 30 : 3); turn++)
        ASSERT_OK(context, tufa_level_set_redistance(front.set));
    assert_below(surface_error(&front, grid.box, tufa_ball_distance, &ball, 6), 0.08);
    assert_below(relative(surface_size(&front).volume, volume), 1e-3);
    surface_free(&front);
}

BACKEND_TEST(level_set, redistancing_gives_a_distance_and_holds_the_surface_still)
{
    tufa_context *context = test_context(backend);
    assert_redistancing(context, 2);
    tufa_context_destroy(context);
}

BACKEND_TEST(level_set, the_band_follows_a_ball_across_seams_in_steady_memory)
{
    tufa_context *context = test_context(backend);
    const tufa_grid_options grid = cube_of(2, 75, true);
    const tufa_ball ball = {{37.2, 36.6}, 16};
    surface front = surface_of_ball(context, grid, TUFA_F32, ball,
                                    (tufa_level_set_options){.flow.translation = {75, -75}});
    surface_advance(&front, 0.5); /* a quarter lies in each corner */
    assert_below(relative(surface_size(&front).volume, size_of_ball(2, 16).volume), 0.003);
    assert_below(relative(surface_size(&front).area, size_of_ball(2, 16).area), 0.003);
    surface_advance(&front, 1.5);
    assert_below(surface_error(&front, grid.box, tufa_ball_distance, &ball, 1), 0.1);

    const tufa_level_set_state state = tufa_level_set_query(front.set);
    cr_assert_eq(state.time, 2);
    cr_assert_leq(state.band_updates, 150 / 3.5);
    cr_assert_lt(tufa_grid_active_count(tufa_field_grid(front.phi)), 20 * size_of_ball(2, 16).area);
    [[maybe_unused]] const tufa_memory_report before =
        tufa_memory_query(context, tufa_context_space(context));
    surface_advance(&front, 8);
#ifndef __SANITIZE_ADDRESS__
    /* The CPU's tiles follow the band's shape, so one of these 160 updates may still set a new peak. */
    cr_assert_leq(tufa_memory_query(context, tufa_context_space(context)).system_allocations,
                  before.system_allocations + 1);
#endif
    surface_free(&front);

    const tufa_level_set_options turning = {.flow = {.rotation = {0, 0, M_PI / 2}, .centre = {-5, 0}}};
    front = surface_of_ball(context, (tufa_grid_options){2, .unbounded = true}, TUFA_F32,
                            (tufa_ball){{35, 0}, 16}, turning);
    surface_advance(&front, 1);
    assert_below(surface_error(&front, (tufa_box){{-40, 0}, {40, 80, 1}}, tufa_ball_distance,
                               &(tufa_ball){{-5, 40}, 16}, 1),
                 0.1);
    surface_free(&front);
    tufa_context_destroy(context);
}

static tufa_status accelerate(tufa_field *velocity, double time, void *user [[maybe_unused]])
{
    return tufa_field_fill(velocity, 1, -3 * time * time);
}

BACKEND_TEST(level_set, takes_the_users_velocity_from_a_field_or_a_callback)
{
    tufa_context *context = test_context(backend);
    const tufa_grid_options plane = {2, .unbounded = true};
    const tufa_ball ball = {{0, 0}, 15}, moved = {{0, -27}, 15};
    const tufa_box box = {{-30, -60}, {30, 0, 1}};
    tufa_field *phi, *velocity;
    ASSERT_OK(context, tufa_level_set_sample(context, &plane, TUFA_F32, tufa_ball_distance, &ball, &phi));
    ASSERT_OK(context, tufa_field_create(tufa_field_grid(phi), TUFA_F32, 3, &velocity));
    surface front = surface_of_field(phi, (tufa_level_set_options){.velocity = velocity});
    ASSERT_OK(context, tufa_field_fill(velocity, 1, -9));
    surface_advance(&front, 3);
    assert_below(surface_error(&front, box, tufa_ball_distance, &moved, 1), 0.05);
    ASSERT_OK(context, tufa_field_fill(velocity, 0, NAN));
    ASSERT_FAILS(context, tufa_level_set_advance(front.set, 1, 0), TUFA_DIVERGED, "velocity is not finite");
    tufa_field_destroy(velocity);
    surface_free(&front);

    front = surface_of_ball(context, plane, TUFA_F32, ball,
                            (tufa_level_set_options){.set_velocity = accelerate, .unsteady_bound = 27});
    surface_advance(&front, 3);
    assert_below(surface_error(&front, box, tufa_ball_distance, &moved, 1), 0.05);
    ASSERT_FAILS(context, tufa_level_set_advance(front.set, 1, 0), TUFA_INVALID, "past its stated bound");
    surface_free(&front);
    tufa_context_destroy(context);
}

BACKEND_TEST(level_set_large, advection_sizes_and_redistancing_hold_in_3d)
{
    tufa_context *context = test_context(backend);
    assert_advection_order(context, 3);
    assert_sizes(context, 3);
    assert_redistancing(context, 3);
    tufa_context_destroy(context);
}

BACKEND_TEST(level_set_large, enrights_sphere_returns_with_most_of_its_volume)
{
    tufa_context *context = test_context(backend);
    surface front =
        surface_of_ball(context, cube_of(3, 100, false), TUFA_F32, (tufa_ball){{34.5, 34.5, 34.5}, 15},
                        (tufa_level_set_options){.flow.deformation = 100, .reversal = 3});
    surface_advance(&front, 3);
    const double loss = 1 - surface_size(&front).volume / size_of_ball(3, 15).volume;
    cr_log_info("Enright's test at 100^3 loses %.1f %% of its volume", 100 * loss);
    assert_below(fabs(loss), 0.15);
    surface_free(&front);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, level_set)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    surface front = surface_of_ball(context, cube_of(3, 21, true), TUFA_F32, (tufa_ball){{10, 10, 10}, 6},
                                    (tufa_level_set_options){.flow.translation = {1, 1, 1}});
    surface_advance(&front, 4);
    assert_below(relative(surface_size(&front).volume, size_of_ball(3, 6).volume), 0.05);
    surface_free(&front);
    tufa_context_destroy(context);
}
