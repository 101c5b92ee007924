/* Diffusion by the 27-point Laplacian, against closed forms and among walls. */
#include <math.h>

#include "plot.h"

/* A mode with no flux through the faces. Its wave numbers are in `data`. */
static void start_mode(tufa_point cell, const void *data, double *values)
{
    values[0] = 1;
    for (int axis = 0; axis < 3; axis++)
        values[0] *= cos(((const double *)data)[axis] * (cell.at[axis] + 0.5));
}

/* The largest error of a step, relative to the exact change, for so many half waves along each axis. */
static double mode_error(tufa_context *context, const tufa_stencil *stencil, int n, const int halves[3],
                         double alpha)
{
    const double k[3] = {M_PI * halves[0] / n, M_PI * halves[1] / n, M_PI * halves[2] / n};
    const double kept = exp(-alpha * (k[0] * k[0] + k[1] * k[1] + k[2] * k[2]));
    plot heat =
        plot_make(context, &(plot_spec){stencil, TUFA_F64, {n, n, n}, .start = start_mode, .data = k});
    plot_run(&heat, &(tufa_box_heat_params){alpha}, 1);
    double error = 0, scale = 0, value;
    for (int64_t i = 0; i < heat.cells; i++) {
        start_mode(plot_cell(&heat, i), k, &value);
        error = fmax(error, fabs(heat.u[i] - kept * value));
        scale = fmax(scale, fabs(value));
    }
    plot_free(&heat);
    return error / scale / (1 - kept);
}

BACKEND_TEST(box_heat, is_of_second_order_up_to_flat_walls_and_of_fourth_at_one_sixth)
{
    tufa_context *context = test_context(backend);
    for (int order = 2; order <= 4; order += 2) {
        const double alpha = order == 2 ? 0.05 : 1.0 / 6;
        const double found = log2(mode_error(context, &tufa_box_heat, 12, (int[]){1, 2, 3}, alpha) /
                                  mode_error(context, &tufa_box_heat, 24, (int[]){1, 2, 3}, alpha));
        cr_assert_float_eq(found, order, 0.15, "order %g", found);
    }
    tufa_context_destroy(context);
}

/* These two modes have the same wavelength. */
static double anisotropy(tufa_context *context, const tufa_stencil *stencil)
{
    return fabs(1 - mode_error(context, stencil, 24, (int[]){2, 2, 1}, 0.05) /
                        mode_error(context, stencil, 24, (int[]){3, 0, 0}, 0.05));
}

BACKEND_TEST(box_heat, errs_alike_in_all_directions)
{
    tufa_context *context = test_context(backend);
    cr_assert_lt(anisotropy(context, &tufa_box_heat), 0.01);
    cr_assert_gt(anisotropy(context, &tufa_heat), 0.5);
    tufa_context_destroy(context);
}

/* Noise on one side of a diagonal wall and zero on the other, with the share of cells in `data` missing. */
static void start_rubble(tufa_point cell, const void *data, double *values)
{
    const int side = cell.at[0] + cell.at[1] + cell.at[2] - 24;
    values[0] = side == 0 || cell_noise(cell, 1) < *(const double *)data ? NAN
                : side < 0                                               ? cell_noise(cell, 2)
                                                                         : 0;
}

BACKEND_TEST(box_heat, conserves_and_smooths_among_walls_and_passes_none)
{
    tufa_context *context = test_context(backend);
    for (int trial = 0; trial < 6; trial++) {
        const int dims = 2 + trial % 2;
        const double missing = (double[]){0, 0.1, 0.4}[trial / 2];
        plot heat = plot_make(context, &(plot_spec){&tufa_box_heat,
                                                    TUFA_F64,
                                                    {19, 17, dims == 3 ? 13 : 0},
                                                    .start = start_rubble,
                                                    .data = &missing});
        const double total = plot_moment(&heat, 1);
        for (int look = 0; look < 5; look++) {
            const double squares = plot_moment(&heat, 2);
            plot_run(&heat, &(tufa_box_heat_params){0.5 / dims}, 1 + 5 * look);
            cr_assert_lt(plot_moment(&heat, 2), squares);
            cr_assert_float_eq(plot_moment(&heat, 1), total, 1e-12 * total);
        }
        for (int64_t i = 0; i < heat.cells; i++) {
            const tufa_point cell = plot_cell(&heat, i);
            cr_assert(cell.at[0] + cell.at[1] + cell.at[2] < 24 || isnan(heat.u[i]) || heat.u[i] == 0);
        }
        ASSERT_FAILS(context, tufa_sweep_run(heat.sweep, &(tufa_box_heat_params){0.51 / dims}, 1),
                     TUFA_INVALID, "unstable");
        plot_free(&heat);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(box_heat, every_method_gives_the_same_bits)
{
    tufa_context *context = test_context(backend);
    assert_methods_agree(
        context,
        (plot_spec){&tufa_box_heat, TUFA_F32, {43, 32, 29}, true, start_rubble, .data = &(double){0.0002}},
        &(tufa_box_heat_params){0.15}, 11);
    tufa_context_destroy(context);
}
