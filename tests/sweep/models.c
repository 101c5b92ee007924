/* The shipped stencils, against their equations. */
#include <math.h>

#include "sweep/rig.h"
#include "sweep/trial.h"

static double laplacian(const reference_cell *cell, int f)
{
    double sum = 0;
    for (int side = -1; side <= 1; side += 2)
        sum += reference_neighbor(cell, side, 0, 0, f) + reference_neighbor(cell, 0, side, 0, f) +
               reference_neighbor(cell, 0, 0, side, f);
    return sum - 6 * reference_get(cell, f);
}

static void heat_rule(reference_cell *cell, const void *params)
{
    const tufa_heat_params *p = params;
    reference_set(cell, 0, reference_get(cell, 0) + p->alpha * laplacian(cell, 0));
}

static void gray_scott_rule(reference_cell *cell, const void *params)
{
    const tufa_gray_scott_params *p = params;
    const double u = reference_get(cell, 0), v = reference_get(cell, 1);
    reference_set(cell, 0, u + p->dt * (p->du * laplacian(cell, 0) - u * v * v + p->feed * (1 - u)));
    reference_set(cell, 1, v + p->dt * (p->dv * laplacian(cell, 1) + u * v * v - (p->feed + p->kill) * v));
}

static void try_model(tufa_context *context, const problem_spec *spec, const scene_spec *scene,
                      reference_rule rule, const void *params)
{
    problem problem = problem_make(spec, scene);
    trial_run(context, &problem, rule, params);
    problem_free(&problem);
}

BACKEND_TEST(models, heat_follows_its_equation)
{
    tufa_context *context = test_context(backend);
    const problem_spec heated = {&tufa_heat, TUFA_F32, .steps = 21,
                                 .boundaries = {{TUFA_AT_X_LOW, TUFA_FIXED_VALUE, .value = 1}}};
    try_model(context, &heated, &plain_3d[0], heat_rule, &(tufa_heat_params){1.0 / 6});
    try_model(context, &heated, &plain_1d[2], heat_rule, &(tufa_heat_params){0.5});
    tufa_context_destroy(context);
}

BACKEND_TEST(models, gray_scott_follows_its_equations)
{
    tufa_context *context = test_context(backend);
    const tufa_gray_scott_params params = {.du = 0.2, .dv = 0.1, .feed = 0.04, .kill = 0.06, .dt = 0.5};
    try_model(context, &(problem_spec){&tufa_gray_scott, TUFA_F32, .steps = 21}, &plain_3d[0],
              gray_scott_rule, &params);
    try_model(context, &(problem_spec){&tufa_gray_scott, TUFA_F64, .steps = 21, .split = 1}, &seamed_2d[1],
              gray_scott_rule, &params);
    tufa_context_destroy(context);
}

/* On the unit cube, sin(pi x) cos(pi y) sin(2 pi z) is zero on the x walls, has no flux through the y walls
 * and is periodic in z. Under the heat equation it keeps its shape, and decays at the rate 6 pi^2. */
static double mode(tufa_point cell, int n, double time)
{
    const double x = (cell.at[0] + 0.5) / n, y = (cell.at[1] + 0.5) / n, z = (cell.at[2] + 0.5) / n;
    return sin(M_PI * x) * cos(M_PI * y) * sin(2 * M_PI * z) * exp(-6 * M_PI * M_PI * time);
}

/* The root-mean-square error with n cells along each edge. The time step falls with the square of the
 * spacing, so the errors in space and in time are both of second order. */
static double error_in_mode(tufa_context *context, int n)
{
    const double alpha = 0.125, time = 1.0 / 128;
    const problem_spec spec = {&tufa_heat, TUFA_F64, .steps = (int)(time * n * n / alpha),
                               .boundaries = {{TUFA_AT_X_LOW, TUFA_FIXED_WALL, .value = 0},
                                              {TUFA_AT_X_HIGH, TUFA_FIXED_WALL, .value = 0}}};
    problem problem = problem_make(&spec, &(scene_spec){{n, n, n}, FULL, .periodic = "z"});
    const scene *scene = &problem.scene;
    for (int64_t i = 0; i < scene->cells; i++)
        problem.initial[i] = mode(scene_point(scene, i), n, 0);

    rig rig = rig_make(context, &problem);
    rig_start(&rig, TUFA_METHOD_AUTO);
    ASSERT_OK(context, tufa_sweep_run(rig.sweep, &(tufa_heat_params){alpha}, spec.steps));
    const outcome result = rig_outcome(&rig);
    double squares = 0;
    for (int64_t i = 0; i < scene->cells; i++)
        squares += pow(result.values[i] - mode(scene_point(scene, i), n, time), 2) / (double)scene->cells;

    free(result.values);
    rig_free(&rig);
    problem_free(&problem);
    return sqrt(squares);
}

BACKEND_TEST(models, heat_converges_at_second_order)
{
    tufa_context *context = test_context(backend);
    double coarse = error_in_mode(context, 16);
    for (int n = 32; n <= 64; n *= 2) {
        const double fine = error_in_mode(context, n), order = log2(coarse / fine);
        cr_assert_float_eq(order, 2, 0.05, "order %g on reaching %d cells", order, n);
        coarse = fine;
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(models, heat_keeps_its_total_in_a_closed_rock)
{
    tufa_context *context = test_context(backend);
    problem problem = problem_make(&(problem_spec){.stencil = &tufa_heat, .type = TUFA_F64},
                                   &(scene_spec){{50, 45, 40}, .pattern = SCATTERED});
    rig rig = rig_make(context, &problem);
    rig_start(&rig, TUFA_METHOD_AUTO);
    tufa_field_summary before, after;
    ASSERT_OK(context, tufa_field_summarize(rig.options.fields[0], 0, &before));
    ASSERT_OK(context, tufa_sweep_run(rig.sweep, &(tufa_heat_params){0.16}, 500));
    ASSERT_OK(context, tufa_field_summarize(rig.options.fields[0], 0, &after));

    cr_assert_float_eq(after.sum / before.sum, 1, 1e-13);
    cr_assert(after.min > before.min && after.max < before.max);
    rig_free(&rig);
    problem_free(&problem);
    tufa_context_destroy(context);
}
