#include <tufa/kernel.h>

#include "models.h"

TUFA_INLINE void TUFA_TYPED(stir)(int count, tufa_real *values, const tufa_real *coefficients, int64_t step,
                                  const stir_params *params)
{
    const tufa_real keep = (tufa_real)params->keep, share = (tufa_real)params->share, first = values[0];
    const tufa_real food =
        (tufa_real)params->feed * (coefficients[0] + 2 * coefficients[1] + (tufa_real)(step % 7));
    TUFA_UNROLL
    for (int i = 0; i < count; i++)
        values[i] = keep * values[i] + share * (i + 1 < count ? values[i + 1] : first) + food;
}

TUFA_INLINE void TUFA_TYPED(stamp)(int count, tufa_real *values, const tufa_real *coefficients, int64_t step,
                                   const stir_params *params)
{
    const tufa_real keep = (tufa_real)params->keep, share = (tufa_real)params->share;
    TUFA_UNROLL
    for (int i = 1; i < count; i++) {
        const tufa_link_end end = tufa_link_end_of(coefficients, i);
        const tufa_real mark =
            (tufa_real)params->feed * (tufa_real)(32 * end.boundary + end.returns + (int)(step % 7));
        if (end.boundary != TUFA_NO_BOUNDARY)
            values[i] =
                keep * values[i] + share * values[0] + mark + tufa_link_value_of(coefficients, count, i);
    }
}

#define DEFINE_MODEL(count)                                                                       \
    TUFA_POINTWISE(stir##count, stir_params, .components = (count), .coefficients = 2)            \
    {                                                                                             \
        TUFA_TYPED(stir)(count, values, coefficients, step, params);                              \
    }                                                                                             \
    TUFA_POINTWISE(stamp##count, stir_params, .components = (count), .coefficients = 2 * (count)) \
    {                                                                                             \
        TUFA_TYPED(stamp)(count, values, coefficients, step, params);                             \
    }

DEFINE_MODEL(3)
DEFINE_MODEL(5)
DEFINE_MODEL(7)
DEFINE_MODEL(9)
DEFINE_MODEL(19)
DEFINE_MODEL(27)

TUFA_INLINE void TUFA_TYPED(blend)(int count, tufa_real *values, const tufa_real *coefficients, int64_t step,
                                   const stir_params *params)
{
    TUFA_UNROLL
    for (int i = 0; i < count; i++)
        values[i] =
            (tufa_real)params->keep * values[i] + coefficients[i] + (tufa_real)params->feed * (tufa_real)step;
}

TUFA_POINTWISE(blend9, stir_params, .components = 9, .coefficients = 9)
{
    TUFA_TYPED(blend)(9, values, coefficients, step, params);
}

TUFA_POINTWISE(blend19, stir_params, .components = 19, .coefficients = 19)
{
    TUFA_TYPED(blend)(19, values, coefficients, step, params);
}

TUFA_POINTWISE(divide7, tufa_no_params, .components = 7)
{
    tufa_real density = 0;
    TUFA_UNROLL
    for (int i = 0; i < 7; i++)
        density += values[i];
    TUFA_UNROLL
    for (int i = 0; i < 7; i++)
        values[i] = density * (values[i] / density + (tufa_real)(1.0 / 7)) / 2;
}

TUFA_POINTWISE(spoil7, spoil_params, .components = 7, .coefficients = 1)
{
    const bool due = !params->by_rule && step == params->step && coefficients[0] != 0;
    TUFA_UNROLL
    for (int i = 0; i < 7; i++)
        values[i] = due && i == params->direction ? (tufa_real)params->poison : values[i] + 1;
}

TUFA_POINTWISE(spoil_links7, spoil_params, .components = 7, .coefficients = 14)
{
    TUFA_UNROLL
    for (int i = 1; i < 7; i++)
        if (params->by_rule && step == params->step && tufa_link_value_of(coefficients, 7, i) != 0)
            values[i] = (tufa_real)params->poison;
}
