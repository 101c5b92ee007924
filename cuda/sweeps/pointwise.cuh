// What the pointwise visits share. grid/visit.h says where each finds a cell's values.
#include "grid/visit.h"
#include "sweeps/arrays.cuh"

#define TF_VISIT_KERNEL(list)                                                                         \
    extern "C" __global__ void __launch_bounds__(TF_TEAM, TF_RESIDENT)                                \
        tufa_sweep(const __grid_constant__ tf_visit_pass pass, const __grid_constant__ Arrays arrays, \
                   const __grid_constant__ Params params, list)

namespace tf
{

constexpr bool is_half = sizeof(Stored) == 2;

TUFA_INLINE int velocity(int direction, int axis)
{
    constexpr int velocities[][3] = {TF_VELOCITIES};
    return velocities[direction][axis];
}

// The L2 cache stalls on a write to a line that is still being filled, so the first load fetches all of it.
// That is worth a third of the rate on ragged geometry.
template <class T> TUFA_INLINE T load_with_line(const T *address)
{
    union {
        T value;
        uint16_t half;
        uint32_t words[4];
    } loaded;
    uint32_t *w = loaded.words;
    if constexpr (sizeof(T) == 2)
        asm volatile("ld.global.L2::128B.u16 %0, [%1];" : "=h"(loaded.half) : "l"(address));
    else if constexpr (sizeof(T) == 4)
        asm volatile("ld.global.L2::128B.u32 %0, [%1];" : "=r"(w[0]) : "l"(address));
    else if constexpr (sizeof(T) == 8)
        asm volatile("ld.global.L2::128B.v2.u32 {%0, %1}, [%2];" : "=r"(w[0]), "=r"(w[1]) : "l"(address));
    else
        asm volatile("ld.global.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                     : "l"(address));
    return loaded.value;
}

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
