/* Between the flow's populations and fields of pressure and velocity. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#endif

TUFA_POINTWISE(FLOW_NAME(read_pressure), flow_gauge, .components = 1, .coefficients = FLOW_Q)
{
    values[0] = tufa_fma(params->gain, moments_of(coefficients, FLUID, 0.5).excess, params->offset);
}

TUFA_POINTWISE(FLOW_NAME(read_velocity), flow_gauge, .components = FLOW_DIMS, .coefficients = FLOW_Q)
{
    const moments m = moments_of(coefficients, FLUID, 0.5);
    FOR_AXES (a)
        values[a] = REAL(params->gain) * m.j[a];
}

TUFA_POINTWISE(FLOW_NAME(add_pressure), flow_gauge, .components = FLOW_Q, .coefficients = 1)
{
    FOR_DIRECTIONS (q)
        values[q] = tufa_fma(WEIGHT(q), REAL(params->gain) * coefficients[0], values[q]);
}

/* Adds the change in the equilibrium. That of a square is the change times the sum of the old and the new. */
TUFA_POINTWISE(FLOW_NAME(add_velocity), flow_gauge, .components = FLOW_Q, .coefficients = FLOW_DIMS)
{
    const moments m = moments_of(values, FLUID, 0.5);
    tufa_real change[3], sum[3];
    FOR_AXES (a) {
        change[a] = REAL(params->gain) * coefficients[a];
        sum[a] = tufa_fma(change[a], FLUID->inertia, 2 * m.u[a]);
    }
    FOR_DIRECTIONS (q)
        values[q] +=
            WEIGHT(q) * (along(q, change) * (3 + REAL(4.5) * along(q, sum)) - REAL(1.5) * dot(change, sum));
}
