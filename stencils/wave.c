/* The acoustic wave equation with a point source and a damping layer, by leapfrog steps:
 *
 *   d2u/dt2 + damping du/dt = speed^2 (laplacian(u) + amplitude ricker(t) delta(x - source)) */
#include <tufa/kernel.h>
#include <tufa/stencils/wave.h>

#if TUFA_HOST
double tufa_wave_courant_limit(int dims)
{
    const double shortest_wave = 2048.0 / 315; /* its eigenvalue along one axis */
    return 2 / sqrt(dims * shortest_wave);
}

void tufa_wave_set_layer(tufa_wave_params *params, tufa_box interior, double width)
{
    /* The trip in and out leaves exp(-5) of a wave. A steeper layer would itself reflect more than that. */
    params->absorption = width > 0 ? 15 / (width * width * width) : 0;
    params->interior = interior;
}

static const char *validate(const void *params, int dims)
{
    const tufa_wave_params *p = params;
    if (!(p->dt > 0 && p->max_speed > 0))
        return "dt and max_speed must be positive";
    if (!(p->dt * p->max_speed <= tufa_wave_courant_limit(dims)))
        return "the step is unstable unless dt * max_speed is at most 0.452 (0.554 in 2D, 0.784 in 1D)";
    if (!isfinite(p->amplitude) ||
        !(p->frequency <= 0.5 && (p->amplitude ? p->frequency > 0 : p->frequency >= 0)))
        return "a source needs a finite amplitude, and a frequency above 0 and up to 0.5 cycles a step";
    return p->absorption >= 0 && isfinite(p->absorption) ? nullptr
                                                         : "absorption must be finite and not negative";
}
#endif

/* The Laplacian, with each of its six arms cut off at the first missing cell. That keeps it symmetric and
 * negative on any geometry. Reading the cell's own value there would not, since some weights are negative. */
TUFA_INLINE tufa_real TUFA_TYPED(wide_laplacian)(tufa_cell *cell)
{
    const double weights[] = {8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};
    bool open[6] = {true, true, true, true, true, true};
    tufa_real sum = 0;
    TUFA_UNROLL
    for (int distance = 1; distance <= 4; distance++) {
        tufa_real arms[6];
        TUFA_UNROLL
        for (int arm = 0; arm < 6; arm++) {
            const int offset = arm % 2 ? distance : -distance;
            const int dx = offset * (arm / 2 == 0), dy = offset * (arm / 2 == 1),
                      dz = offset * (arm / 2 == 2);
            open[arm] &= tufa_has_neighbor(cell, dx, dy, dz);
            arms[arm] = tufa_select(open[arm], tufa_neighbor(cell, dx, dy, dz, 0), 0);
        }
        const tufa_real ring = (arms[0] + arms[1]) + (arms[2] + arms[3]) + (arms[4] + arms[5]);
        sum = tufa_fma(weights[distance - 1], tufa_fma(-6, tufa_get(cell, 0), ring), sum);
    }
    return sum;
}

/* (1 - 2 a) exp(-a), where a = (pi periods)^2. The exponential is a series, raised to the power 64, because a
 * call would stay in the loop over cells, while plain arithmetic is lifted out of it. */
TUFA_INLINE tufa_real TUFA_TYPED(ricker)(tufa_real periods)
{
    const tufa_real phase = (tufa_real)3.141592653589793 * periods, a = tufa_min(phase * phase, 64);
    tufa_real bell = 1;
    TUFA_UNROLL
    for (int term = 12; term > 0; term--)
        bell = tufa_fma(a * (tufa_real)(-1.0 / 64 / term), bell, 1);
    TUFA_UNROLL
    for (int squaring = 0; squaring < 6; squaring++)
        bell *= bell;
    return tufa_select(a < 64, (1 - 2 * a) * bell, 0);
}

TUFA_STENCIL(tufa_wave, tufa_wave_params, .shape = TUFA_STAR, .radius = 4, .components = 2, .coefficients = 1,
             .validate = validate)
{
    tufa_real depth2 = 0;
    int32_t off_source = 0;
    TUFA_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        const int32_t x = tufa_coordinate(cell, axis);
        const int32_t below = params->interior.lo[axis] - x, above = x + 1 - params->interior.hi[axis];
        const tufa_real depth = tufa_max((tufa_real)(below > above ? below : above), 0);
        depth2 = tufa_fma(depth, depth, depth2);
        off_source |= x ^ params->source.at[axis];
    }
    const tufa_real periods = tufa_fma(params->frequency, tufa_step(cell), -1.5);
    const tufa_real wavelet = (tufa_real)params->amplitude * TUFA_TYPED(ricker)(periods);
    const tufa_real force = TUFA_TYPED(wide_laplacian)(cell) + tufa_select(off_source == 0, wavelet, 0);

    const tufa_real u = tufa_get(cell, 0),
                    courant = (tufa_real)params->dt * tufa_coefficient(cell, 0, 0, 0, 0);
    const tufa_real kept =
        tufa_max(tufa_fma(-(tufa_real)params->absorption * depth2, tufa_abs(courant), 1), 0);
    tufa_set(cell, 0, tufa_fma(kept, tufa_fma(courant * courant, force, u - tufa_get(cell, 1)), u));
    tufa_set(cell, 1, u);
}
