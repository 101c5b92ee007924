/* The Allen-Cahn equation, against its flat front and motion by curvature. */
#include <math.h>

#include "plot.h"

typedef struct {
    double kappa, radius;
    double centre[2];
} disc;

static void start_disc(tufa_point cell, const void *data, double *values)
{
    const disc *shape = data;
    const double r = hypot(cell.at[0] - shape->centre[0], cell.at[1] - shape->centre[1]);
    values[0] = tanh((shape->radius - r) / sqrt(2 * shape->kappa));
}

/* How far a front of this width settles from the exact one. */
static double front_error(tufa_context *context, int width)
{
    const disc front = {width * width / 2.0, 12 * width - 0.5, {0, 0}};
    const tufa_allen_cahn_params params = {front.kappa, 1 / (2 + 2 * front.kappa)};
    plot phase = plot_make(
        context, &(plot_spec){&tufa_allen_cahn, TUFA_F64, {24 * width}, .start = start_disc, .data = &front});
    plot_run(&phase, &params, (int64_t)(15 / params.dt));
    double error = 0, exact;
    for (int64_t i = 0; i < phase.cells; i++) {
        start_disc(plot_cell(&phase, i), &front, &exact);
        error = fmax(error, fabs(phase.u[i] - exact));
    }
    ASSERT_FAILS(context,
                 tufa_sweep_run(phase.sweep, &(tufa_allen_cahn_params){front.kappa, 1.01 * params.dt}, 1),
                 TUFA_INVALID, "unstable");
    plot_free(&phase);
    return error;
}

BACKEND_TEST(allen_cahn, settles_to_the_tanh_front_at_second_order)
{
    tufa_context *context = test_context(backend);
    const double order = log2(front_error(context, 4) / front_error(context, 8));
    cr_assert_float_eq(order, 2, 0.1, "order %g", order);
    tufa_context_destroy(context);
}

BACKEND_TEST(allen_cahn, a_circle_loses_area_at_two_pi_kappa)
{
    tufa_context *context = test_context(backend);
    const disc circle = {4, 28, {39.5, 39.5}};
    const tufa_allen_cahn_params params = {circle.kappa, 0.05};
    plot phase = plot_make(
        context, &(plot_spec){&tufa_allen_cahn, TUFA_F32, {80, 80}, .start = start_disc, .data = &circle});
    plot_run(&phase, &params, 100);
    const double before = plot_moment(&phase, 1);
    plot_run(&phase, &params, 600);
    const double rate = (before - plot_moment(&phase, 1)) / 2 / (600 * params.dt);
    cr_assert_float_eq(rate / (2 * M_PI * circle.kappa), 1, 0.02, "rate %g", rate);
    plot_free(&phase);
    tufa_context_destroy(context);
}
