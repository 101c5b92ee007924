/* The wave equation, against closed forms. */
#include <math.h>

#include "plot.h"

static double ricker(double frequency, double step)
{
    const double a = pow(M_PI * (frequency * step - 1.5), 2);
    return (1 - 2 * a) * exp(-a);
}

static double peak_of(const plot *wave, int64_t first, int64_t end, int64_t *place)
{
    *place = first;
    for (int64_t i = first; i < end; i++)
        *place = fabs(wave->u[i]) > fabs(wave->u[*place]) ? i : *place;
    return wave->u[*place];
}

typedef struct {
    double k, turn; /* radians a cell along each axis, and a step */
} plane_wave;

static void start_plane_wave(tufa_point cell, const void *data, double *values)
{
    const plane_wave *wave = data;
    const double phase = wave->k * (cell.at[0] + cell.at[1] + cell.at[2]);
    values[0] = sin(phase);
    values[1] = sin(phase + wave->turn);
    values[2] = 1;
}

/* After a period, with leapfrog's own frequency, so that only the error in space is left. */
static double plane_wave_error(tufa_context *context, int dims, int n)
{
    const int steps = 3 * n;
    const plane_wave exact = {2 * M_PI / n, 2 * M_PI / steps};
    const double dt = 2 * sin(exact.turn / 2) / (exact.k * sqrt(dims));
    plot wave = plot_make(context, &(plot_spec){&tufa_wave,
                                                TUFA_F64,
                                                {n, n * (dims > 1), n * (dims > 2)},
                                                true,
                                                start_plane_wave,
                                                .data = &exact});
    plot_run(&wave, &(tufa_wave_params){.dt = dt, .max_speed = 1}, steps);
    double error = 0, values[3];
    for (int64_t i = 0; i < wave.cells; i++) {
        start_plane_wave(plot_cell(&wave, i), &exact, values);
        error = fmax(error, fabs(wave.u[i] - values[0]));
    }
    plot_free(&wave);
    return error;
}

BACKEND_TEST(wave, is_of_eighth_order_in_space)
{
    tufa_context *context = test_context(backend);
    for (int dims = 1; dims <= 3; dims++) {
        const double order = log2(plane_wave_error(context, dims, 12) / plane_wave_error(context, dims, 24));
        cr_assert_float_eq(order, 8, 0.15, "order %g in %dD", order, dims);
    }
    tufa_context_destroy(context);
}

/* At rest, with twice the speed from the column in `data` on. */
static void start_silent(tufa_point cell, const void *data, double *values)
{
    values[2] = data && cell.at[0] >= *(const int *)data ? 2 : 1;
}

BACKEND_TEST(wave, a_point_source_radiates_its_wavelet)
{
    tufa_context *context = test_context(backend);
    const tufa_wave_params params = {
        .dt = 0.2, .max_speed = 1, .amplitude = 3, .frequency = 0.02, .source = {{19, 20, 21}}};
    plot wave = plot_make(context, &(plot_spec){&tufa_wave, TUFA_F32, {40, 40, 40}, .start = start_silent});
    plot_run(&wave, &params, 120);
    double worst = 0;
    for (int64_t i = 0; i < wave.cells; i++) {
        const tufa_point cell = plot_cell(&wave, i);
        const double r = hypot(hypot(cell.at[0] - 19, cell.at[1] - 20), cell.at[2] - 21);
        if (r > 4 && r < 15)
            worst = fmax(worst, fabs(wave.u[i] * 4 * M_PI * r / 3 - ricker(0.02, 120 - r / 0.2)));
    }
    cr_assert_lt(worst, 0.02, "off by %g of the peak", worst);
    plot_free(&wave);
    tufa_context_destroy(context);
}

static void start_pulse(tufa_point cell, const void *data, double *values)
{
    start_silent(cell, data, values);
    values[0] = exp(-pow((cell.at[0] - 100) / 12.0, 2));
    values[1] = exp(-pow((cell.at[0] - 100 + 0.25) / 12.0, 2));
}

/* From speed 1 to 2, 4/3 of the pressure passes and 1/3 returns. */
BACKEND_TEST(wave, a_pulse_crosses_two_media_on_time)
{
    tufa_context *context = test_context(backend);
    plot wave = plot_make(
        context, &(plot_spec){&tufa_wave, TUFA_F64, {600}, .start = start_pulse, .data = &(int){200}});
    plot_run(&wave, &(tufa_wave_params){.dt = 0.25, .max_speed = 2}, 4 * 200 + 2);
    int64_t place;
    cr_assert_float_eq(peak_of(&wave, 200, 600, &place), 4.0 / 3, 0.005);
    cr_assert_float_eq(place, 199.5 + 2 * 101, 0.6);
    cr_assert_float_eq(peak_of(&wave, 0, 200, &place), 1.0 / 3, 0.005);
    cr_assert_float_eq(place, 199.5 - 101, 0.6);
    plot_free(&wave);
    tufa_context_destroy(context);
}

/* Takes steps, and returns the largest pressure in the interior. */
static double loudest(plot *wave, const tufa_wave_params *params, int steps)
{
    double loudest = 0;
    plot_run(wave, params, steps);
    for (int64_t i = 0; i < wave->cells; i++) {
        const tufa_point cell = plot_cell(wave, i);
        if (tufa_box_contains(&params->interior, cell.at[0], cell.at[1], 0))
            loudest = fmax(loudest, fabs(wave->u[i]));
    }
    return loudest;
}

/* The loudest echo in a square of 60 cells, as a share of the wave that left it. */
static double echo_of(tufa_context *context, int layer, bool absorbs)
{
    const int n = 60 + 2 * layer;
    tufa_wave_params params = {
        .dt = 0.5, .max_speed = 1, .amplitude = 1, .frequency = 0.05, .source = {{n / 2, n / 2}}};
    tufa_wave_set_layer(&params, (tufa_box){{layer, layer, 0}, {n - layer, n - layer, 1}},
                        absorbs ? layer : 0);
    plot wave = plot_make(context, &(plot_spec){&tufa_wave, TUFA_F32, {n, n}, .start = start_silent});
    const double leaving = loudest(&wave, &params, 88);
    double echo = loudest(&wave, &params, 52);
    for (int look = 0; look < layer; look++)
        echo = fmax(echo, loudest(&wave, &params, 5));
    plot_free(&wave);
    return echo / leaving;
}

BACKEND_TEST(wave, the_layer_leaves_a_faint_echo)
{
    tufa_context *context = test_context(backend);
    const double echoes[] = {echo_of(context, 20, false), echo_of(context, 20, true),
                             echo_of(context, 40, true)};
    cr_assert_gt(echoes[0], 0.5);
    cr_assert_lt(echoes[1], 0.05);
    cr_assert_lt(echoes[2], 0.017);
    tufa_context_destroy(context);
}

/* Noise at rest in random speeds, with the share of cells in `data` missing. */
static void start_rubble(tufa_point cell, const void *data, double *values)
{
    values[0] = values[1] = cell_noise(cell, 1) < *(const double *)data ? NAN : cell_noise(cell, 2) - 0.5;
    values[2] = fmin(0.5 + 2 * cell_noise(cell, 3), 1);
}

BACKEND_TEST(wave, stays_bounded_among_random_walls_at_the_largest_step)
{
    tufa_context *context = test_context(backend);
    for (int trial = 0; trial < 6; trial++) {
        const int dims = 1 + trial % 3;
        const double missing = trial < 3 ? 0.05 : 0.5;
        const int n = (int[]){300, 24, 9}[dims - 1];
        plot wave = plot_make(context, &(plot_spec){&tufa_wave,
                                                    TUFA_F64,
                                                    {n, n * (dims > 1), n * (dims > 2)},
                                                    trial % 2,
                                                    start_rubble,
                                                    .data = &missing});
        const double before = plot_moment(&wave, 2);
        plot_run(&wave, &(tufa_wave_params){.dt = tufa_wave_courant_limit(dims), .max_speed = 1}, 600);
        const double growth = plot_moment(&wave, 2) / before;
        cr_assert(growth > 0.1 && growth < 30, "grew by %g in trial %d", growth, trial);
        plot_free(&wave);
    }
    tufa_context_destroy(context);
}

static void start_beside_a_wall(tufa_point cell, const void *data, double *values)
{
    start_silent(cell, data, values);
    values[0] = cell.at[0] + cell.at[1] == 40 ? NAN : 0;
}

BACKEND_TEST(wave, does_not_pass_a_thin_diagonal_wall)
{
    tufa_context *context = test_context(backend);
    plot wave =
        plot_make(context, &(plot_spec){&tufa_wave, TUFA_F32, {40, 40}, .start = start_beside_a_wall});
    plot_run(&wave,
             &(tufa_wave_params){
                 .dt = 0.5, .max_speed = 1, .amplitude = 1, .frequency = 0.05, .source = {{15, 15}}},
             200);
    cr_assert_gt(plot_moment(&wave, 2), 0.01);
    for (int64_t i = 0; i < wave.cells; i++)
        cr_assert(i % 40 + i / 40 <= 40 || wave.u[i] == 0);
    plot_free(&wave);
    tufa_context_destroy(context);
}

BACKEND_TEST(wave, every_method_gives_the_same_bits)
{
    tufa_context *context = test_context(backend);
    tufa_wave_params params = {
        .dt = 0.4, .max_speed = 1, .amplitude = 1, .frequency = 0.3, .source = {{16, 15, 14}}};
    tufa_wave_set_layer(&params, (tufa_box){{9, 9, 9}, {30, 20, 20}}, 9);
    assert_methods_agree(
        context,
        (plot_spec){&tufa_wave, TUFA_F32, {43, 32, 29}, true, start_rubble, .data = &(double){0.0002}},
        &params, 7);
    tufa_context_destroy(context);
}

Test(cpu_wave, refuses_what_cannot_work)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    plot wave = plot_make(context, &(plot_spec){&tufa_wave, TUFA_F32, {9, 9, 9}, .start = start_silent});
    const struct {
        tufa_wave_params params;
        const char *words;
    } cases[] = {
        {{.dt = 0.1, .max_speed = 4.53}, "unstable"},
        {{.dt = 0.1}, "max_speed"},
        {{.dt = NAN, .max_speed = 1}, "dt"},
        {{.dt = 0.1, .max_speed = 1, .amplitude = 1}, "frequency"},
        {{.dt = 0.1, .max_speed = 1, .absorption = -1}, "absorption"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        ASSERT_FAILS(context, tufa_sweep_run(wave.sweep, &cases[i].params, 1), TUFA_INVALID, cases[i].words);
    plot_free(&wave);
    tufa_context_destroy(context);
}
