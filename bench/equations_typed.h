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

TUFA_INLINE void BENCH_TYPED(bench_update)(bench_equation equation, const BENCH_REAL *from, BENCH_REAL *to,
                                           bench_strides strides)
{
    if (equation == BENCH_HEAT)
        BENCH_TYPED(bench_heat)(from, to, strides);
    else
        BENCH_TYPED(bench_gray_scott)(from, to, strides);
}

#undef BENCH_REAL
#undef BENCH_TYPED
