/* The solute against closed forms. */
#include <math.h>
#include <stdlib.h>

#include "bath.h"

/* A Gaussian in a periodic box of edge 1, which drifts obliquely for a time of 1. */
typedef struct {
    int dims;
    tufa_type type;
    double diffusivity;
} cloud;

static const double cloud_drift[3] = {0.4, -0.25, 0.15}, cloud_width = 0.11;

static double cloud_at(const cloud *cloud, tufa_point cell, int edge, double time)
{
    const double variance = cloud_width * cloud_width + 2 * cloud->diffusivity * time;
    double product = 1;
    for (int axis = 0; axis < cloud->dims; axis++) {
        const double offset = (cell.at[axis] + 0.5) / edge - 0.5 - cloud_drift[axis] * time;
        double images = 0;
        for (int image = -2; image <= 2; image++)
            images += exp(-pow(offset + image, 2) / (2 * variance));
        product *= images * cloud_width / sqrt(variance);
    }
    return product;
}

/* The sum of the errors' sizes, over that of the values. */
static double cloud_error(tufa_backend backend, cloud cloud, int edge)
{
    const scene_spec box = {.size = {edge, edge, cloud.dims == 3 ? edge : 0},
                            .pattern = FULL,
                            .periodic = cloud.dims == 3 ? "xyz" : "xy"};
    const double duration = 10.0 * edge;
    bath bath = bath_make(backend, &box);
    bath_fill(&bath, &(tufa_flow_options){.type = cloud.type});
    bath_drift(&bath, (double[]){cloud_drift[0] / 10, cloud_drift[1] / 10, cloud_drift[2] / 10});
    for (int64_t i = 0; i < bath.scene.cells; i++)
        bath.values[i] = cloud_at(&cloud, scene_point(&bath.scene, i), edge, 0);
    bath_dissolve(&bath, cloud.type, cloud.diffusivity * edge * edge / duration);
    bath_advance(&bath, duration);

    double error = 0, sum = 0;
    for (int64_t i = 0; i < bath.scene.cells; i++) {
        error += fabs(bath.values[i] - cloud_at(&cloud, scene_point(&bath.scene, i), edge, 1));
        sum += bath.values[i];
    }
    bath_free(&bath);
    return error / sum;
}

static void assert_second_order(double coarse, double fine, double most)
{
    cr_assert_lt(fine, most);
    cr_assert_gt(log2(coarse / fine), 1.75, "the error falls from %g to %g", coarse, fine);
}

BACKEND_TEST(solute, a_gaussian_drifts_and_spreads_at_second_order)
{
    const cloud spreading = {2, TUFA_F64, 0.004};
    assert_second_order(cloud_error(backend, spreading, 32), cloud_error(backend, spreading, 64), 1.2e-3);
}

BACKEND_TEST(solute, a_gaussian_drifts_at_second_order_without_diffusion)
{
    const cloud sharp = {2, TUFA_F32, 0};
    assert_second_order(cloud_error(backend, sharp, 32), cloud_error(backend, sharp, 64), 1e-2);
}

BACKEND_TEST(solute_large, a_gaussian_drifts_and_spreads_at_second_order_in_3d)
{
    const cloud spreading = {3, TUFA_F32, 0.004};
    assert_second_order(cloud_error(backend, spreading, 32), cloud_error(backend, spreading, 64), 1.2e-3);
}

/* A clean column of length 1, which is fed with a concentration of 1 for a time of 1. */
typedef struct {
    tufa_flow_condition entrance;
    tufa_solute_condition condition;
    double speed, diffusivity;
} column;

/* Ogata and Banks's solution, or Lindstrom's for an inlet that takes only what the fluid carries. */
static double column_at(const column *column, double x)
{
    const double u = column->speed, d = column->diffusivity;
    const double ahead = (x - u) / (2 * sqrt(d)), mirrored = exp(u * x / d) * erfc((x + u) / (2 * sqrt(d)));
    if (column->condition == TUFA_SOLUTE_HELD)
        return (erfc(ahead) + mirrored) / 2;
    return (erfc(ahead) - (1 + u * (x + u) / d) * mirrored) / 2 + u / sqrt(M_PI * d) * exp(-ahead * ahead);
}

/* The largest error. */
static double column_error(tufa_backend backend, column column, int length)
{
    const double duration = 10.0 * length, velocity[3] = {column.speed / 10};
    const tufa_flow_boundary ends[] = {
        {.place = TUFA_AT_X_LOW, .condition = column.entrance, .velocity = {velocity[0]}},
        {.place = TUFA_AT_X_HIGH, .condition = TUFA_FLOW_PRESSURE},
    };
    bath bath = bath_make(backend, &(scene_spec){.size = {length, 1}, .pattern = FULL, .periodic = "y"});
    bath_fill(&bath, &(tufa_flow_options){.type = TUFA_F64, .boundaries = ends, .boundary_count = 2});
    bath_drift(&bath, velocity);
    bath_dissolve(&bath, TUFA_F64, column.diffusivity * length * length / duration);
    ASSERT_OK(bath.context, tufa_solute_set_boundary(bath.solute, 0, column.condition, 1));
    bath_advance(&bath, duration);

    double error = 0;
    for (int64_t i = 0; i < bath.scene.cells; i++) {
        const double x = (scene_point(&bath.scene, i).at[0] + 0.5) / length;
        error = fmax(error, fabs(bath.values[i] - column_at(&column, x)));
    }
    bath_free(&bath);
    return error;
}

BACKEND_TEST(solute_large, a_front_from_a_held_inlet_follows_ogata_and_banks)
{
    const column held = {TUFA_FLOW_INLET, TUFA_SOLUTE_HELD, 0.3, 0.01};
    assert_second_order(column_error(backend, held, 128), column_error(backend, held, 256), 7e-4);
}

BACKEND_TEST(solute, a_front_that_is_only_carried_in_follows_lindstrom)
{
    const column carried = {TUFA_FLOW_INLET, TUFA_SOLUTE_CARRIED, 0.3, 0.01};
    assert_second_order(column_error(backend, carried, 64), column_error(backend, carried, 128), 3e-4);
}

BACKEND_TEST(solute, diffuses_from_a_wall_into_fluid_at_rest)
{
    const column still = {TUFA_FLOW_WALL, TUFA_SOLUTE_HELD, 0, 0.01};
    assert_second_order(column_error(backend, still, 64), column_error(backend, still, 128), 3e-4);
}

typedef struct {
    double mean, variance;
} spread;

static spread spread_along_x(const bath *bath)
{
    double sums[3] = {};
    for (int64_t i = 0; i < bath->scene.cells; i++)
        for (int power = 0; power < 3; power++)
            sums[power] += bath->values[i] * pow(scene_point(&bath->scene, i).at[0], power);
    return (spread){sums[1] / sums[0], sums[2] / sums[0] - pow(sums[1] / sums[0], 2)};
}

/* Once a cloud has mixed across a slit, it spreads along it with D (1 + Pe^2 / 210), by Taylor and Aris. */
BACKEND_TEST(solute_large, disperses_in_a_slit_as_taylor_and_aris_found)
{
    const int gap = 32;
    const double speed = 0.02, viscosity = 0.5, peclet = 20;
    const double diffusivity = speed * gap / peclet, interval = 0.15 * gap * gap / diffusivity;
    bath bath = bath_make(backend, &(scene_spec){.size = {560, gap}, .pattern = FULL, .periodic = "x"});
    bath_fill(&bath,
              &(tufa_flow_options){.viscosity = viscosity, .force = {12 * viscosity * speed / (gap * gap)}});
    ASSERT_OK(bath.context, tufa_flow_run(bath.flow, 2000));
    for (int64_t i = 0; i < bath.scene.cells; i++)
        bath.values[i] = exp(-pow(scene_point(&bath.scene, i).at[0] - 100, 2) / 200);
    bath_dissolve(&bath, TUFA_F32, diffusivity);

    bath_advance(&bath, interval);
    const spread before = spread_along_x(&bath);
    bath_advance(&bath, interval);
    const spread after = spread_along_x(&bath);
    const double dispersion = (after.variance - before.variance) / (2 * interval);
    cr_assert_float_eq((after.mean - before.mean) / (speed * interval), 1, 2e-3);
    cr_assert_float_eq(dispersion / (diffusivity * (1 + peclet * peclet / 210)), 1, 5e-3);
    bath_free(&bath);
}
