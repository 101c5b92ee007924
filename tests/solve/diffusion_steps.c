/* Implicit steps in time. */
#include <math.h>

#include "solve/diffusion_medium.h"

/* A cosine is a mode of the grid itself, so its exact decay leaves only the error in time. */
static double decay_error(tufa_context *context, tufa_time_scheme scheme, int steps, double unevenness)
{
    const double duration = 30, k = 0.7, c = 0.01, wavenumber = M_PI / 16;
    medium medium = medium_make(&(scene_spec){{16, 9, 5}, .pattern = FULL}, TUFA_F64);
    medium.options = (tufa_diffusion_options){.k = k, .c = c};
    for (int64_t i = 0; i < medium.scene.cells; i++)
        medium.u[i] = cos(wavenumber * (scene_point(&medium.scene, i).at[0] + 0.5));
    bed bed = bed_make(context, &medium);
    for (int step = 0; step < steps; step++)
        bed_step(&bed, duration / steps * (step % 2 ? 1 + unevenness : 1 - unevenness), scheme);
    double *errors = bed_values(&bed);
    for (int64_t i = 0; i < medium.scene.cells; i++)
        errors[i] -= medium.u[i] * exp(-duration * (c + 2 * k * (1 - cos(wavenumber))));
    const double error = medium_largest(&medium, errors);
    free(errors);
    bed_free(&bed);
    medium_free(&medium);
    return error;
}

static void assert_order(tufa_backend backend, tufa_time_scheme scheme, int order)
{
    tufa_context *context = test_context(backend);
    for (int uneven = 0; uneven < 2; uneven++) {
        const double coarse = decay_error(context, scheme, 10, 0.6 * uneven);
        const double fine = decay_error(context, scheme, 20, 0.6 * uneven);
        cr_assert(fabs(log2(coarse / fine) - order) < 0.1, "the error fell from %g to %g", coarse, fine);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(diffusion_steps, backward_euler_is_first_order)
{
    assert_order(backend, TUFA_BACKWARD_EULER, 1);
}

BACKEND_TEST(diffusion_steps, crank_nicolson_is_second_order)
{
    assert_order(backend, TUFA_CRANK_NICOLSON, 2);
}

static tufa_field_summary summary_of(const bed *bed)
{
    tufa_field_summary summary;
    ASSERT_OK(bed->context, tufa_field_summarize(bed->u, 0, &summary));
    return summary;
}

BACKEND_TEST(diffusion_steps, a_closed_rock_conserves_and_never_overshoots_at_any_dt)
{
    tufa_context *context = test_context(backend);
    medium medium = medium_make(&(scene_spec){{30, 27, 22}, SCATTERED, .periodic = "y"}, TUFA_F64);
    medium.k = scene_random_values(&medium.scene, TUFA_F64, 1, 1);
    for (int64_t i = 0; i < medium.scene.cells; i++)
        medium.u[i] = scene_point(&medium.scene, i).at[0] < 10;
    bed bed = bed_make(context, &medium);
    const double total = summary_of(&bed).sum, lengths[] = {1e-9, 1e-3, 1, 100, 0.1, 1e5, 1e9};
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        bed_step(&bed, lengths[i], TUFA_BACKWARD_EULER);
        const tufa_field_summary now = summary_of(&bed);
        cr_assert(fabs(now.sum / total - 1) < 1e-8, "dt %g changed the sum by %g", lengths[i],
                  now.sum / total - 1);
        cr_assert(now.min > -1e-7 && now.max < 1 + 1e-7, "dt %g gave %g to %g", lengths[i], now.min, now.max);
    }
    bed_free(&bed);
    medium_free(&medium);
    tufa_context_destroy(context);
}

BACKEND_TEST(diffusion_steps, sources_and_inflows_add_up_in_a_closed_box)
{
    tufa_context *context = test_context(backend);
    medium medium = medium_make(&(scene_spec){{21, 10}, .pattern = FULL}, TUFA_F64);
    medium.options.spacing[0] = 0.5;
    medium.f[17] = 3;
    medium_bound(&medium, TUFA_AT_X_HIGH, TUFA_FIXED_FLUX, 2);
    bed bed = bed_make(context, &medium);
    bed_step(&bed, 1.5, TUFA_CRANK_NICOLSON);
    bed_step(&bed, 8.5, TUFA_BACKWARD_EULER);
    cr_assert_float_eq(summary_of(&bed).sum, 10 * (3 + 10 * 2 / 0.5), 1e-5);
    bed_free(&bed);
    medium_free(&medium);
    tufa_context_destroy(context);
}

BACKEND_TEST(diffusion_steps, a_steady_loop_asks_the_system_for_no_memory)
{
    /* Under a sanitizer, test contexts take every array from the system, so this test makes its own. */
    tufa_context_destroy(test_context(backend));
    tufa_context *context = nullptr;
    cr_assert_eq(tufa_context_create(&(tufa_context_options){backend, .threads = 2}, &context), TUFA_OK);
    medium medium = medium_rock(&(scene_spec){{40, 33, 20}, .pattern = SCATTERED}, TUFA_F32);
    bed bed = bed_make(context, &medium);
    tufa_memory_report warm = {};
    for (int step = 0; step < 12; step++) {
        bed_step(&bed, 1 + step % 3, step % 2);
        const tufa_memory_report now = tufa_memory_query(context, tufa_context_space(context));
        warm = step < 3 ? now : warm; /* until each length has come once */
        cr_assert_eq(now.system_allocations, warm.system_allocations, "step %d asked the system", step);
        cr_assert_eq(now.total.in_use, warm.total.in_use);
    }
    bed_free(&bed);
    medium_free(&medium);
    tufa_context_destroy(context);
}

BACKEND_TEST(diffusion_steps, a_change_below_the_tolerance_is_still_made)
{
    const double dt = 0.04, wavenumber = M_PI / 32, offset = 1e6;
    const int steps = 20;
    tufa_context *context = test_context(backend);
    medium medium = medium_make(&(scene_spec){{32, 12, 12}, .pattern = FULL}, TUFA_F64);
    for (int64_t i = 0; i < medium.scene.cells; i++)
        medium.u[i] = offset + cos(wavenumber * (scene_point(&medium.scene, i).at[0] + 0.5));
    bed bed = bed_make(context, &medium);
    for (int step = 0; step < steps; step++)
        bed_step(&bed, dt, TUFA_BACKWARD_EULER);
    const double expected = cos(wavenumber / 2) * pow(1 + 2 * dt * (1 - cos(wavenumber)), -steps);
    cr_assert(fabs(summary_of(&bed).max - offset - expected) < 1e-5);
    ASSERT_FAILS(context,
                 tufa_diffusion_step(bed.solver, bed.u, nullptr, 1e30, TUFA_BACKWARD_EULER, nullptr, nullptr),
                 TUFA_INVALID, "steady state");
    bed_free(&bed);
    medium_free(&medium);
    tufa_context_destroy(context);
}
