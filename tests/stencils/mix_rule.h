/* The arithmetic of the mix stencils. It is read once for each precision, and by the dense reference and the
 * plain function, which bring their own versions of the vocabulary. So it has no guard. */
#if TUFA_ONCE
TUFA_EMBED(__FILE__)
#endif

TUFA_INLINE tufa_value TUFA_TYPED(mix_surroundings)(tufa_cell *cell, int f)
{
    const uint32_t place = (uint32_t)tufa_coordinate(cell, 0) + 3 * (uint32_t)tufa_coordinate(cell, 1) +
                           5 * (uint32_t)tufa_coordinate(cell, 2) + 7 * (uint32_t)tufa_step(cell);
    const int facts = (int)(place % 61) + tufa_dims(cell) + 9 * tufa_has_neighbor(cell, 0, -1, 0) +
                      5 * tufa_has_neighbor(cell, 1, 1, -1);
    return (tufa_value)facts + 3 * tufa_neighbor_or(cell, -1, 0, 1, f, 2);
}

TUFA_INLINE tufa_value TUFA_TYPED(mix_total)(tufa_cell *cell, mix_form form, int f)
{
    tufa_value total = 3 * tufa_get(cell, (f + 1) % form.components);
    for (int tap = 0; tap < mix_tap_count(form); tap++) {
        const tufa_point d = mix_tap(form, tap);
        total += (tufa_value)(5 + tap * 4 % 11 * 2) * tufa_neighbor(cell, d.at[0], d.at[1], d.at[2], f);
    }
    for (int c = 0; c < form.coefficients; c++) {
        const tufa_point d = mix_tap(form, 1 + c + 2 * f);
        total += (tufa_value)(c + 1) * tufa_coefficient(cell, d.at[0], d.at[1], d.at[2], c) -
                 tufa_coefficient(cell, 0, 0, 0, c);
    }
    return form.surveys ? total + TUFA_TYPED(mix_surroundings)(cell, f) : total;
}

/* Real values keep their size and their roughness; integers are scrambled within 19 bits. */
TUFA_INLINE void TUFA_TYPED(mix)(tufa_cell *cell, const mix_params *params, mix_form form)
{
    for (int f = 0; f < form.components; f++) {
        const tufa_value total = TUFA_TYPED(mix_total)(cell, form, f);
        const tufa_value next = form.integer
                                    ? (tufa_value)((((int32_t)total + params->bias) & 0x7ffff) - 0x40000)
                                    : (tufa_value)params->keep * tufa_get(cell, f) +
                                          total / (tufa_value)(160 * mix_tap_count(form));
        tufa_set(cell, f, next);
        for (int index = 0; form.surveys && index < 4; index++)
            tufa_reduce(cell, index, index < 3 ? next : 1);
    }
}
