/* What the flow's boundaries send back along a link. Its value is a moving wall's push, or a pressure. Open
 * boundaries and planes of symmetry are mirrors, so what is sent goes to the next cell along them. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#define pressure_reply TUFA_TYPED(pressure_reply)
#endif

/* What a pressure boundary sends back, beside twice the weight times its own pressure.
 *
 * In creeping flow, all beyond it is the antisymmetric image of this side, which keeps a rock's permeability
 * free of the viscosity. The stresses of inertia are symmetric, though. So as the cell's Reynolds number
 * rises to 1/10, the image gives way to a copy with only its pressure and its sideways velocity reversed. */
TUFA_INLINE tufa_real pressure_reply(const tufa_real *leaving, const moments *m, const flow_fluid *fluid,
                                     int q, int image)
{
    tufa_real normal_u[3], normal_j[3];
    FOR_AXES (a) {
        const bool is_normal = VELOCITY(q, a) != VELOCITY(image, a);
        normal_u[a] = is_normal ? m->u[a] : 0;
        normal_j[a] = is_normal ? m->j[a] : 0;
    }
    const tufa_real inertia = 9 * along(q, normal_u) * along(q, normal_j) - 3 * dot(normal_u, normal_j);
    const tufa_real sideways = along(q, m->j) - along(q, normal_j);
    const tufa_real negated = WEIGHT(q) * inertia - leaving[q];
    const tufa_real copy = leaving[image] - 2 * WEIGHT(q) * (m->excess + 3 * sideways);
    const tufa_real share = dot(m->u, m->u) * fluid->fluidity * fluid->fluidity * 100;
    return share >= 1 ? copy : tufa_fma(share, copy - negated, negated);
}

TUFA_POINTWISE(FLOW_NAME(rule), flow_params, .components = FLOW_Q, .coefficients = 2 * FLOW_Q)
{
    const moments m = moments_of(values, FLUID, -0.5);
    tufa_real leaving[FLOW_Q];
    FOR_DIRECTIONS (q)
        leaving[q] = values[q];
    FOR_DIRECTIONS (q) {
        const tufa_link_end end = tufa_link_end_of(coefficients, q);
        if (end.boundary == TUFA_NO_BOUNDARY)
            continue;
        const tufa_real value =
            REAL(params->factors[end.boundary]) * tufa_link_value_of(coefficients, FLOW_Q, q);
        if (params->conditions[end.boundary] == FLOW_PRESSURE)
            values[q] = 2 * WEIGHT(q) * value + pressure_reply(leaving, &m, FLUID, q, end.image);
        else if (params->conditions[end.boundary] == FLOW_OUTFLOW) /* the next cell is a copy of this one */
            values[q] = leaving[end.image] + WEIGHT(q) * (value - m.excess);
        else
            values[q] += value;
    }
}
