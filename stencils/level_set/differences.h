/* Derivatives of phi, which is component 0. This is read once for each precision, so it has no guard. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#define squared TUFA_TYPED(squared)
#define phi_at TUFA_TYPED(phi_at)
#define roughness TUFA_TYPED(roughness)
#define weno_slope TUFA_TYPED(weno_slope)
#define curvature_term TUFA_TYPED(curvature_term)
#endif

TUFA_INLINE tufa_real squared(tufa_real x)
{
    return x * x;
}

TUFA_INLINE tufa_real phi_at(tufa_cell *cell, int axis, int cells)
{
    return tufa_neighbor(cell, ALONG(axis, cells), 0);
}

TUFA_INLINE tufa_real roughness(tufa_real bend, tufa_real tilt)
{
    return tufa_fma((tufa_real)(13.0 / 3) * bend, bend, tufa_fma(tilt, tilt, (tufa_real)4e-6));
}

/* The slope towards one side of an axis, taken mostly from the cells on that side, to fifth order: Jiang and
 * Peng's WENO with the weights of Borges and others (WENO-Z), brought to one division. */
TUFA_INLINE tufa_real weno_slope(tufa_cell *cell, int axis, bool high_side)
{
    tufa_real phi[6], d[5]; /* from the far end of that side */
    TUFA_UNROLL
    for (int k = 0; k < 6; k++) {
        const tufa_real low = phi_at(cell, axis, k - 3), high = phi_at(cell, axis, 3 - k);
        phi[k] = high_side ? high : low;
    }
    TUFA_UNROLL
    for (int k = 0; k < 5; k++)
        d[k] = phi[k] - phi[k + 1];
    const tufa_real a = d[1] - d[0], b = d[2] - d[1], c = d[3] - d[2], e = d[4] - d[3];
    const tufa_real r0 = roughness(b - a, tufa_fma(3, b, -a)), r1 = roughness(c - b, b + c),
                    r2 = roughness(e - c, tufa_fma(-3, c, e)), tau = tufa_abs(r0 - r2);
    const tufa_real w0 = (r0 + tau) * r1 * r2, w1 = 6 * (r1 + tau) * r0 * r2, w2 = 3 * (r2 + tau) * r0 * r1;
    const tufa_real sum =
        tufa_fma(w0, tufa_fma(5, b, -2 * a), tufa_fma(w1, tufa_fma(2, c, b), w2 * tufa_fma(4, c, -e)));
    return tufa_fma(sum, tufa_reciprocal(6 * (w0 + w1 + w2)), d[2]);
}

/* kappa |grad phi|: the Laplacian less the second derivative along the normal, by central differences. Where
 * there is no normal, as in a drop of one cell, all axes count alike. */
TUFA_INLINE tufa_real curvature_term(tufa_cell *cell)
{
    const tufa_real tiny = (tufa_real)1e-12;
    tufa_real slope[3], laplacian = 0, along_normal = 0, square = 0;
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++)
        slope[axis] = phi_at(cell, axis, 1) - phi_at(cell, axis, -1);
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3;
        const tufa_real bend = phi_at(cell, axis, 1) + phi_at(cell, axis, -1) - 2 * tufa_get(cell, 0);
        tufa_real twist = 0;
        TUFA_UNROLL
        for (int corner = 0; corner < 4; corner++) {
            int at[3] = {0, 0, 0};
            at[axis] = corner % 2 ? 1 : -1;
            at[next] = corner / 2 ? 1 : -1;
            /* Past a face, this mirrors phi as the reads along the axes do. */
            const tufa_real flat = phi_at(cell, axis, at[axis]) + phi_at(cell, next, at[next]);
            twist += at[axis] * at[next] *
                     tufa_neighbor_or(cell, at[0], at[1], at[2], 0, flat - tufa_get(cell, 0));
        }
        const tufa_real weight = squared(slope[axis]) + (axis < tufa_dims(cell) ? tiny : 0);
        laplacian += bend;
        along_normal += weight * bend + slope[axis] * slope[next] * twist / 2;
        square += weight;
    }
    return laplacian - along_normal * tufa_reciprocal(square);
}
