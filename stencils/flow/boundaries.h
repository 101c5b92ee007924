/* What the flow's boundaries send back along a link. Its value is a moving wall's push, or a pressure. Open
 * boundaries and planes of symmetry are mirrors, so what is sent goes to the next cell along them. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#define normal_inertia TUFA_TYPED(normal_inertia)
#endif

/* The equilibrium's quadratic terms, for the part of the velocity that is normal to the mirror. */
TUFA_INLINE tufa_real normal_inertia(const moments *m, int q, int returns)
{
    tufa_real u[3], j[3];
    FOR_AXES (a) {
        const bool is_normal = VELOCITY(q, a) != VELOCITY(returns, a);
        u[a] = is_normal ? m->u[a] : 0;
        j[a] = is_normal ? m->j[a] : 0;
    }
    return REAL(4.5) * along(q, u) * along(q, j) - REAL(1.5) * dot(u, j);
}

TUFA_POINTWISE(FLOW_NAME(rule), flow_params, .components = FLOW_Q, .coefficients = 2 * FLOW_Q)
{
    const moments m = moments_of(values, params->force, -0.5, params->inertia);
    tufa_real leaving[FLOW_Q];
    FOR_DIRECTIONS (q)
        leaving[q] = values[q];
    FOR_DIRECTIONS (q) {
        const tufa_link_end end = tufa_link_end_of(coefficients, q);
        if (end.boundary == TUFA_NO_BOUNDARY)
            continue;
        const tufa_real value =
            REAL(params->factors[end.boundary]) * tufa_link_value_of(coefficients, FLOW_Q, q);
        if (params->conditions[end.boundary] ==
            FLOW_PRESSURE) /* the flow beyond is its antisymmetric image */
            values[q] = 2 * WEIGHT(q) * (value + normal_inertia(&m, q, end.returns)) - values[q];
        else if (params->conditions[end.boundary] == FLOW_OUTFLOW) /* the next cell is a copy of this one */
            values[q] = leaving[end.returns] + WEIGHT(q) * (value - m.excess);
        else
            values[q] += value;
    }
}
