/* The part of equations.h that is read once for each precision. */

TUFA_INLINE BENCH_REAL BENCH_TYPED(bench_laplacian)(const BENCH_REAL *u, bench_strides strides)
{
    return (u[-1] + u[1]) + (u[-strides.y] + u[strides.y]) + (u[-strides.z] + u[strides.z]) - 6 * u[0];
}

TUFA_INLINE void BENCH_TYPED(bench_heat)(const BENCH_REAL *from, BENCH_REAL *to, bench_strides strides)
{
    const BENCH_REAL alpha = BENCH_ALPHA;
    to[0] = from[0] + alpha * BENCH_TYPED(bench_laplacian)(from, strides);
}

TUFA_INLINE void BENCH_TYPED(bench_gray_scott)(const BENCH_REAL *from, BENCH_REAL *to, bench_strides strides)
{
    const BENCH_REAL du = BENCH_DU, dv = BENCH_DV, feed = BENCH_FEED, kill = BENCH_KILL, dt = BENCH_DT;
    const BENCH_REAL u = from[0], v = from[strides.f], reaction = u * v * v;
    const BENCH_REAL spread_u = du * BENCH_TYPED(bench_laplacian)(from, strides);
    const BENCH_REAL spread_v = dv * BENCH_TYPED(bench_laplacian)(from + strides.f, strides);
    to[0] = u + dt * (spread_u - reaction + feed * (1 - u));
    to[strides.f] = v + dt * (spread_v + reaction - (feed + kill) * v);
}

TUFA_INLINE void BENCH_TYPED(bench_allen_cahn)(const BENCH_REAL *from, BENCH_REAL *to, bench_strides strides)
{
    const BENCH_REAL kappa = BENCH_KAPPA, dt = BENCH_PHASE_DT, u = from[0];
    to[0] = u + dt * (kappa * BENCH_TYPED(bench_laplacian)(from, strides) + u - u * u * u);
}

/* The sum of the four cells at +-a +-b. */
TUFA_INLINE BENCH_REAL BENCH_TYPED(bench_square)(const BENCH_REAL *u, int64_t a, int64_t b)
{
    return (u[-a - b] + u[a - b]) + (u[b - a] + u[a + b]);
}

/* The sum of the six cells at a distance along the axes. */
TUFA_INLINE BENCH_REAL BENCH_TYPED(bench_ring)(const BENCH_REAL *u, int distance, bench_strides strides)
{
    const int64_t y = distance * strides.y, z = distance * strides.z;
    return (u[-distance] + u[distance]) + (u[-y] + u[y]) + (u[-z] + u[z]);
}

TUFA_INLINE void BENCH_TYPED(bench_box)(const BENCH_REAL *u, BENCH_REAL *to, bench_strides strides)
{
    const BENCH_REAL rate = BENCH_ALPHA / 30, faces = BENCH_TYPED(bench_ring)(u, 1, strides);
    const BENCH_REAL edges = BENCH_TYPED(bench_square)(u, 1, strides.y) +
                             BENCH_TYPED(bench_square)(u, 1, strides.z) +
                             BENCH_TYPED(bench_square)(u, strides.y, strides.z);
    const BENCH_REAL corners = BENCH_TYPED(bench_square)(u - strides.z, 1, strides.y) +
                               BENCH_TYPED(bench_square)(u + strides.z, 1, strides.y);
    to[0] = u[0] + rate * (14 * faces + 3 * edges + corners - 128 * u[0]);
}

TUFA_INLINE void BENCH_TYPED(bench_wave)(const BENCH_REAL *u, BENCH_REAL *to, bench_strides strides)
{
    const BENCH_REAL courant = (BENCH_REAL)BENCH_WAVE_DT * u[strides.f];
    BENCH_REAL sum = (BENCH_REAL)(3 * bench_wave_weight(0)) * u[0];
    for (int distance = 1; distance <= 4; distance++)
        sum += (BENCH_REAL)bench_wave_weight(distance) * BENCH_TYPED(bench_ring)(u, distance, strides);
    to[0] = 2 * u[0] - to[0] + courant * courant * sum;
}

/* The equations that read face neighbours only. */
TUFA_INLINE void BENCH_TYPED(bench_update_star)(bench_equation equation, const BENCH_REAL *from,
                                                BENCH_REAL *to, bench_strides strides)
{
    if (equation == BENCH_HEAT)
        BENCH_TYPED(bench_heat)(from, to, strides);
    else if (equation == BENCH_GRAY_SCOTT)
        BENCH_TYPED(bench_gray_scott)(from, to, strides);
    else
        BENCH_TYPED(bench_allen_cahn)(from, to, strides);
}

TUFA_INLINE void BENCH_TYPED(bench_update)(bench_equation equation, const BENCH_REAL *from, BENCH_REAL *to,
                                           bench_strides strides)
{
    if (equation == BENCH_BOX)
        BENCH_TYPED(bench_box)(from, to, strides);
    else if (equation == BENCH_WAVE)
        BENCH_TYPED(bench_wave)(from, to, strides);
    else
        BENCH_TYPED(bench_update_star)(equation, from, to, strides);
}

#undef BENCH_REAL
#undef BENCH_TYPED
