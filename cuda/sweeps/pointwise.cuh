// What the three pointwise visits share. grid/visit.h says where each finds a cell's values.
#include "grid/visit.h"
#include "sweeps/arrays.cuh"

#define TF_VISIT_KERNEL                                                                               \
    extern "C" __global__ void __launch_bounds__(TF_TEAM, TF_RESIDENT)                                \
        tufa_sweep(const __grid_constant__ tf_visit_pass pass, const __grid_constant__ Arrays arrays, \
                   const __grid_constant__ Params params)

namespace tf
{

constexpr bool is_half = sizeof(Stored) == 2;

TUFA_INLINE Value widen(Stored value)
{
    if constexpr (is_half)
        return tufa_half_to_float(value);
    else
        return value;
}

TUFA_INLINE Stored narrow(Value value, int64_t step)
{
    if constexpr (is_half)
        return tufa_half_from_float(TF_DITHERS ? tufa_half_dither(value, step) : value);
    else
        return value;
}

// Runs the callback on a cell's stored values. `index` finds its coefficients.
TUFA_INLINE void update(Stored (&stored)[components], const tf_visit_pass &pass, const Arrays &arrays,
                        const Params &params, Slot index)
{
    Value values[components], given[coefficients ? coefficients : 1];
#pragma unroll
    for (int f = 0; f < components; f++)
        values[f] = widen(stored[f]);
#pragma unroll
    for (int c = 0; c < coefficients; c++)
        given[c] = load_coefficient(arrays, c, index);
    TF_CALLBACK(values, given, pass.step, &params);

    const Value largest = is_half ? 65504 : sizeof(Stored) == 4 ? 0x1.fffffep127 : 0x1.fffffffffffffp1023;
    bool is_finite = true;
#pragma unroll
    for (int f = 0; f < components; f++) {
        stored[f] = narrow(values[f], pass.step);
        is_finite &= fabs(values[f]) <= largest;
    }
    if (!is_finite && pass.outcome)
        atomicMin(pass.outcome, (unsigned long long)pass.step);
}

} // namespace tf
