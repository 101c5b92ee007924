/* What the flow's boundaries send back along a link. Its value is a moving wall's push, or a pressure. Open
 * boundaries and planes of symmetry are mirrors, so what is sent goes to the next cell along them. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#define pressure_reply TUFA_TYPED(pressure_reply)
#define is_on_stair TUFA_TYPED(is_on_stair)
#endif

/* Whether an open boundary has a corner at this cell, as all along an oblique one: there it sends a diagonal
 * link straight back. A copy of such a cell would feed itself, and pump the fluid. */
TUFA_INLINE bool is_on_stair(const tufa_real *coefficients, const flow_params *params)
{
    bool found = false;
    FOR_DIRECTIONS (q) {
        const tufa_link_end end = tufa_link_end_of(coefficients, q);
        const bool is_diagonal = !!VELOCITY(q, 0) + !!VELOCITY(q, 1) + !!VELOCITY(q, 2) > 1;
        if (is_diagonal && end.image == tufa_opposite(q) && end.boundary != TUFA_NO_BOUNDARY)
            found |= params->conditions[end.boundary] == FLOW_PRESSURE ||
                     params->conditions[end.boundary] == FLOW_OUTFLOW;
    }
    return found;
}

/* What a pressure boundary sends back, beside twice the weight times its own pressure.
 *
 * In creeping flow, all beyond it is the antisymmetric image of this side, which keeps a rock's permeability
 * free of the viscosity. The stresses of inertia are symmetric, though. So as the cell's Reynolds number
 * rises to 1/10, the image gives way to a copy with only its pressure and its sideways velocity reversed.
 * A stair keeps the image, which can add no energy. */
TUFA_INLINE tufa_real pressure_reply(const tufa_real *leaving, const moments *m, const flow_fluid *fluid,
                                     int q, int image, bool on_stair)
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
    const tufa_real share = on_stair ? 0 : dot(m->u, m->u) * fluid->fluidity * fluid->fluidity * 100;
    return share >= 1 ? copy : tufa_fma(share, copy - negated, negated);
}

TUFA_POINTWISE(FLOW_NAME(rule), flow_params, .components = FLOW_Q, .coefficients = 2 * FLOW_Q)
{
    const moments m = moments_of(values, FLUID, -0.5);
    const bool on_stair = is_on_stair(coefficients, params);
    tufa_real leaving[FLOW_Q];
    FOR_DIRECTIONS (q)
        leaving[q] = values[q];
    FOR_DIRECTIONS (q) {
        const tufa_link_end end = tufa_link_end_of(coefficients, q);
        if (end.boundary == TUFA_NO_BOUNDARY)
            continue;
        const tufa_real value =
            REAL(params->factors[end.boundary]) * tufa_link_value_of(coefficients, FLOW_Q, q);
        const int condition = params->conditions[end.boundary];
        if (condition == FLOW_PRESSURE || (condition == FLOW_OUTFLOW && on_stair))
            values[q] = 2 * WEIGHT(q) * value + pressure_reply(leaving, &m, FLUID, q, end.image, on_stair);
        else if (condition == FLOW_OUTFLOW) /* the next cell is a copy of this one */
            values[q] = leaving[end.image] + WEIGHT(q) * (value - m.excess);
        else
            values[q] += value;
    }
}
