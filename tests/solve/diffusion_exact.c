/* Steady solutions and fluxes that are known in closed form. */
#include <math.h>

#include "solve/diffusion_medium.h"

/* On the unit box, u is x plus a product of cosines, and k is 1 plus another. Both products and their slopes
 * vanish on the x faces, so one number describes each of those. The other faces may be closed or periodic. */
typedef struct {
    const char *periodic;
    tufa_condition low, high; /* on the x faces, unless they wrap */
    double ripple, c;         /* ripple is how much k varies */
} recipe;

typedef struct {
    double value, slope, curvature;
} wave;

static wave cosine(double at, double level, double height)
{
    const double w = 2 * M_PI;
    return (wave){level + height * cos(w * at), -height * w * sin(w * at), -height * w * w * cos(w * at)};
}

static wave product_along(const wave *factors, int dims, int axis)
{
    double others = 1;
    for (int other = 0; other < dims; other++)
        others *= other == axis ? 1 : factors[other].value;
    return (wave){others * factors[axis].value, others * factors[axis].slope,
                  others * factors[axis].curvature};
}

static bool wraps_x(const recipe *recipe)
{
    return recipe->periodic && recipe->periodic[0] == 'x';
}

/* Sets k and f in a cell, and returns u. On the x faces k is 1. */
static double manufacture_cell(medium *medium, const recipe *recipe, int64_t i)
{
    const int dims = medium->scene.options.dims;
    const tufa_point cell = scene_point(&medium->scene, i);
    const double tilt = !wraps_x(recipe);
    wave u[3] = {}, k[3] = {};
    for (int axis = 0; axis < dims; axis++) {
        const double at = (cell.at[axis] + 0.5) * medium_spacing(medium, axis);
        u[axis] = axis ? cosine(at, 0.5, 1) : cosine(at, 1, -1);
        k[axis] = axis ? cosine(at, 1, 0.5) : cosine(at, recipe->ripple, -recipe->ripple);
    }
    const double value =
        product_along(u, dims, 0).value + tilt * (cell.at[0] + 0.5) * medium_spacing(medium, 0);
    medium->f[i] = recipe->c * value;
    for (int axis = 0; axis < dims; axis++) {
        const wave du = product_along(u, dims, axis), dk = product_along(k, dims, axis);
        medium->f[i] -= (1 + dk.value) * du.curvature + dk.slope * (du.slope + (axis ? 0 : tilt));
    }
    if (medium->k)
        medium->k[i] = 1 + product_along(k, dims, 0).value;
    return value;
}

static double error_at(tufa_context *context, const recipe *recipe, int dims, int n)
{
    const scene_spec spec = {
        {n, dims > 1 ? 3 * n / 4 : 0, dims > 2 ? n : 0}, FULL, .periodic = recipe->periodic};
    medium medium = medium_make(&spec, TUFA_F64);
    for (int axis = 0; axis < dims; axis++)
        medium.options.spacing[axis] = 1.0 / spec.size[axis];
    medium.options.c = recipe->c;
    medium.k = recipe->ripple ? medium_array(&medium, 1) : nullptr;
    if (!wraps_x(recipe)) {
        medium_bound(&medium, TUFA_AT_X_LOW, recipe->low, recipe->low == TUFA_FIXED_FLUX ? -1 : 0);
        medium_bound(&medium, TUFA_AT_X_HIGH, recipe->high, 1);
    }
    double *exact = medium_array(&medium, 1), mean = 0;
    for (int64_t i = 0; i < medium.scene.cells; i++) {
        exact[i] = manufacture_cell(&medium, recipe, i);
        mean += exact[i] / (double)medium.scene.cells;
    }
    for (int64_t i = 0; i < medium.scene.cells; i++)
        medium.u[i] = mean;

    bed bed = bed_make(context, &medium);
    bed_solve(&bed);
    double *errors = bed_values(&bed);
    for (int64_t i = 0; i < medium.scene.cells; i++)
        errors[i] -= exact[i];
    const double error = medium_largest(&medium, errors);
    free(errors);
    free(exact);
    bed_free(&bed);
    medium_free(&medium);
    return error;
}

static void assert_second_order(tufa_backend backend, recipe recipe)
{
    tufa_context *context = test_context(backend);
    for (int i = 0; i < 6; i++) {
        const int dims = 1 + i / 2, n = dims == 3 ? 20 : 44;
        recipe.ripple = i % 2 * 0.5;
        const double coarse = error_at(context, &recipe, dims, n),
                     fine = error_at(context, &recipe, dims, 2 * n);
        cr_assert(fabs(log2(coarse / fine) - 2) < 0.15, "%dD, ripple %g: the error fell from %g to %g", dims,
                  recipe.ripple, coarse, fine);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(diffusion_exact, second_order_between_fixed_walls)
{
    assert_second_order(backend, (recipe){.low = TUFA_FIXED_WALL, .high = TUFA_FIXED_WALL});
}

BACKEND_TEST(diffusion_exact, second_order_with_a_fixed_flux_and_periodic_sides)
{
    assert_second_order(backend, (recipe){"yz", .low = TUFA_FIXED_FLUX, .high = TUFA_FIXED_WALL});
}

BACKEND_TEST(diffusion_exact, second_order_in_a_periodic_box_with_a_sink)
{
    assert_second_order(backend, (recipe){"xyz", .c = 3});
}

BACKEND_TEST(diffusion_exact, second_order_in_a_singular_periodic_box)
{
    assert_second_order(backend, (recipe){.periodic = "xyz"});
}

BACKEND_TEST(diffusion_exact, second_order_with_only_fluxes)
{
    assert_second_order(backend, (recipe){.low = TUFA_FIXED_FLUX, .high = TUFA_FIXED_FLUX});
}

/* Solves, and expects this flux along one axis in every cell, and none across it. */
static void assert_even_flux(tufa_context *context, const medium *medium, int axis, double flux)
{
    bed bed = bed_make(context, medium);
    bed_solve(&bed);
    double *actual = bed_flux(&bed), *expected = medium_array(medium, 3);
    for (int64_t i = 0; i < medium->scene.cells; i++)
        expected[axis * medium->scene.cells + i] = flux;
    scene_assert_close(&medium->scene, 3, actual, expected, 1e-5 * fabs(flux), "the flux");
    free(actual);
    free(expected);
    bed_free(&bed);
}

BACKEND_TEST(diffusion_exact, layers_in_series_carry_an_even_flux)
{
    tufa_context *context = test_context(backend);
    const scene_spec spec = {{18, 12, 15}, .pattern = FULL};
    for (int axis = 0; axis < 3; axis++) {
        medium medium = medium_make(&spec, TUFA_F64);
        medium.options = (tufa_diffusion_options){{0.5, 0.25, 2}, .k = 3};
        medium.k = medium_array(&medium, 1);
        for (int64_t i = 0; i < medium.scene.cells; i++)
            medium.k[i] = 1 << scene_point(&medium.scene, i).at[axis] % 3;
        const double h = medium_spacing(&medium, axis), resistance = spec.size[axis] * h * (1.75 / 3) / 3;
        const tufa_place low = TUFA_AT_X_LOW + 2 * axis;

        /* Each new boundary overrides an earlier one. */
        medium_bound(&medium, low, TUFA_FIXED_WALL, 5);
        medium_bound(&medium, low + 1, TUFA_FIXED_WALL, 1);
        assert_even_flux(context, &medium, axis, 4 / resistance);
        medium_bound(&medium, low, TUFA_FIXED_VALUE, 5);
        assert_even_flux(context, &medium, axis, 4 / (resistance + h / 2 / 3));
        medium_bound(&medium, low + 1, TUFA_FIXED_FLUX, 0.7);
        assert_even_flux(context, &medium, axis, -0.7);
        medium_bound(&medium, low, TUFA_FIXED_FLUX, -0.7);
        assert_even_flux(context, &medium, axis, -0.7);
        medium_free(&medium);
    }
    tufa_context_destroy(context);
}

/* Micrometre cells and a real diffusivity must not underflow what the solver holds in float. */
BACKEND_TEST(diffusion_exact, units_do_not_matter)
{
    tufa_context *context = test_context(backend);
    const double scales[][3] = {{1e-6, 1e-14, 1e-12}, {1e-9, 400, 1e6}, {1e4, 1e-18, 1e-20}};
    for (int i = 0; i < COUNT_OF(scales); i++) {
        const double h = scales[i][0], k = scales[i][1], held = scales[i][2];
        medium medium = medium_make(&(scene_spec){{20, 17, 9}, .pattern = FULL}, TUFA_F64);
        medium.options = (tufa_diffusion_options){{h, h, h}, .k = k};
        medium_bound(&medium, TUFA_AT_X_LOW, TUFA_FIXED_WALL, held);
        medium_bound(&medium, TUFA_AT_X_HIGH, TUFA_FIXED_WALL, 0);
        assert_even_flux(context, &medium, 0, k * held / (20 * h));
        medium_free(&medium);
    }
    tufa_context_destroy(context);
}
