/* Half precision: its conversions, and the fields that hold it. */
#include <math.h>
#include <string.h>

#include "scene.h"

enum {
    HALVES = 1 << 16,
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
};

/* From the format's definition. */
static double value_of(unsigned half)
{
    const int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    const double finite = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return copysign(exponent < 31 ? finite : fraction ? NAN : INFINITY, half & HALF_SIGN ? -1 : 1);
}

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

Test(half, every_value_converts_to_float_and_back)
{
    for (unsigned half = 0; half < HALVES; half++) {
        const float value = tufa_half_to_float(half);
        if (!is_same(value, value_of(half)) || !is_same(value_of(tufa_half_from_float(value)), value))
            cr_assert_fail("%#x became %a, and then %#x", half, value, tufa_half_from_float(value));
    }
}

/* The float half-way from a finite half to the next in magnitude. Infinity stands in the place of 65536. */
static float tie_above(unsigned half)
{
    const double next = value_of(half + 1);
    return (float)(value_of(half) + (isinf(next) ? copysign(65536, next) : next)) / 2;
}

Test(half, floats_round_to_the_nearest_and_ties_to_even)
{
    for (unsigned half = 0; half < HALVES; half++) {
        if ((half & HALF_INFINITY) == HALF_INFINITY)
            continue;
        const float tie = tie_above(half);
        if (tufa_half_from_float(nextafterf(tie, 0)) != half ||
            tufa_half_from_float(tie) != half + half % 2 ||
            tufa_half_from_float(nextafterf(tie, 2 * tie)) != half + 1)
            cr_assert_fail("floats near %a round wrongly", tie);
    }
    cr_assert_eq(tufa_half_from_float(3e38F), HALF_INFINITY);
    cr_assert_eq(tufa_half_from_float(-1e-40F), HALF_SIGN);
}

Test(half, dithering_picks_one_of_two_neighbours_and_is_right_on_average)
{
    enum {
        STEPS = 1000
    };
    uint64_t random = 1;
    for (int round = 0; round < 200; round++) {
        const unsigned half = 0x400 + random_bits(&random) % 0x7700 + round % 2 * HALF_SIGN;
        const double below = value_of(half), gap = value_of(half + 1) - below;
        const float value = (float)(below + gap * random_fraction(&random));
        const int64_t first = (int64_t)(random_bits(&random) >> 24);
        double mean = 0;
        for (int64_t step = first; step < first + STEPS; step++) {
            const double dithered = tufa_half_dither(value, step);
            if ((dithered != below && dithered != below + gap) ||
                tufa_half_dither((float)below, step) != below)
                cr_assert_fail("%a became %a in step %ld", value, dithered, (long)step);
            mean += dithered / STEPS;
        }
        cr_assert_lt(fabs((mean - value) / gap), 0.005);
    }
}

Test(half, a_nan_with_only_low_bits_stays_one)
{
    const uint32_t bits = 0x7f800001;
    float value;
    memcpy(&value, &bits, sizeof value);
    cr_assert(isnan(value_of(tufa_half_from_float(value))));
}

/* On the GPU this goes through its own conversions. */
BACKEND_TEST(half, a_field_keeps_every_value_and_rounds_every_tie)
{
    tufa_context *context = test_context(backend);
    scene scene = scene_make(&(scene_spec){{HALVES}, .pattern = FULL});
    double *given = test_allocate(2 * HALVES, sizeof *given),
           *expected = test_allocate(2 * HALVES, sizeof *expected);
    for (unsigned half = 0; half < HALVES; half++) {
        given[half] = expected[half] = value_of(half);
        if (isfinite(given[half])) {
            given[HALVES + half] = tie_above(half);
            expected[HALVES + half] = value_of(half + half % 2);
        }
    }
    tufa_grid *grid = scene_grid(&scene, context);
    tufa_field *field = scene_field(&scene, grid, TUFA_F16, 2, given);
    scene_assert_field(&scene, field, expected, 0);

    uint16_t *bits = test_allocate(HALVES, sizeof *bits);
    const tufa_dense halves = scene_array(&scene, bits, TUFA_F16, 1);
    ASSERT_OK(context, tufa_field_export(field, 0, &halves, 0));
    for (unsigned half = 0; half < HALVES; half++)
        if (!is_same(value_of(bits[half]), value_of(half)))
            cr_assert_fail("%#x was exported as %#x", half, bits[half]);
    ASSERT_OK(context, tufa_field_import(field, 1, &halves));
    memcpy(expected + HALVES, expected, HALVES * sizeof *expected);
    scene_assert_field(&scene, field, expected, 0);

    tufa_field_summary summary;
    ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
    cr_assert(summary.sum == 0 && summary.min == -65504 && summary.max == 65504 && summary.nonfinite == 2048);
    free(bits);
    free(expected);
    free(given);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    scene_free(&scene);
    tufa_context_destroy(context);
}

static tufa_field *half_field(tufa_context *context)
{
    scene scene = scene_make(&(scene_spec){{13, 9, 11}, SCATTERED, .periodic = "x"});
    tufa_grid *grid = scene_grid(&scene, context);
    tufa_field *field = nullptr;
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F16, 1, &field));
    tufa_grid_destroy(grid);
    scene_free(&scene);
    return field;
}

BACKEND_TEST(half, a_fill_is_rounded_and_its_sum_is_not)
{
    tufa_context *context = test_context(backend);
    tufa_field *field = half_field(context);
    const double tenth = 1638.0 / 16384, cells = (double)tufa_grid_active_count(tufa_field_grid(field));
    tufa_field_summary summary;
    ASSERT_OK(context, tufa_field_fill(field, 0, 0.1));
    ASSERT_OK(context, tufa_field_summarize(field, 0, &summary));
    cr_assert(summary.min == tenth && summary.max == tenth && summary.sum == cells * tenth);
    cr_assert_str_eq(tufa_type_name(TUFA_F16), "f16");
    tufa_field_destroy(field);
    tufa_context_destroy(context);
}

BACKEND_TEST(half, sweeps_and_solvers_refuse_it)
{
    tufa_context *context = test_context(backend);
    tufa_field *field = half_field(context);
    tufa_grid *grid = tufa_field_grid(field);
    const tufa_sweep_options options = tufa_sweep_defaults(field);
    tufa_sweep *sweep = nullptr;
    tufa_krylov *krylov = nullptr;
    tufa_diffusion *diffusion = nullptr;
    double norm = 0;
    ASSERT_FAILS(context, tufa_sweep_create(grid, &tufa_heat, &options, &sweep), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_krylov_create(grid, &tufa_heat, TUFA_F16, nullptr, &krylov), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_field_norm(field, TUFA_NORM_2, &norm), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_field_scale(2, field), TUFA_INVALID, "");
    ASSERT_OK(context, tufa_diffusion_create(grid, nullptr, &diffusion));
    ASSERT_FAILS(context, tufa_diffusion_solve(diffusion, field, nullptr, nullptr, nullptr), TUFA_INVALID,
                 "");
    tufa_diffusion_destroy(diffusion);
    tufa_field_destroy(field);
    tufa_context_destroy(context);
}
