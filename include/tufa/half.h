/* IEEE half precision, held in a uint16_t, for the host and the device. */
#ifndef TUFA_HALF_H
#define TUFA_HALF_H

#include <tufa/base.h>

typedef union {
    uint32_t bits;
    float value;
} tufa_float_bits_;

/* Rounds a finite float to the precision of a half, up or down as its bits and the step's number decide, so
 * that over many steps it is right on average. Rounding to the nearest would drop every small change, and
 * stall slow flows. */
TUFA_INLINE float tufa_half_dither(float value, int64_t step)
{
    const uint32_t golden_ratio = 0x9e3779b9U, scramble = 0x85ebca6bU, dropped = 0x1fff;
    tufa_float_bits_ number;
    number.value = value;
    number.bits = (number.bits + (((uint32_t)step * golden_ratio + number.bits * scramble) >> 19)) & ~dropped;
    return number.value;
}

#ifdef __CUDA_ARCH__

TUFA_INLINE float tufa_half_to_float(uint16_t half)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
    return value;
}

TUFA_INLINE uint16_t tufa_half_from_float(float value)
{
    uint16_t half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
}

#else

/* The value of a half, which is exact. */
TUFA_INLINE float tufa_half_to_float(uint16_t half)
{
    const uint32_t magnitude = half & 0x7fffU;
    tufa_float_bits_ number = {(magnitude << 13) + (magnitude < 0x7c00 ? 0x38000000U : 0x70000000U)};
    if (magnitude < 0x400)
        number.value = (float)magnitude / 16777216;
    number.bits |= (uint32_t)(half & 0x8000U) << 16;
    return number.value;
}

/* The nearest half, with ties to even. Magnitudes from 65520 become infinity. */
TUFA_INLINE uint16_t tufa_half_from_float(float value)
{
    tufa_float_bits_ number;
    number.value = value;
    const uint32_t sign = number.bits >> 16 & 0x8000U, magnitude = number.bits &= 0x7fffffffU;
    if (magnitude >= 0x47800000U)
        return (uint16_t)(sign | (magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U));
    if (magnitude >= 0x38800000U)
        return (uint16_t)(sign | (magnitude - 0x38000000U + 0xfffU + (magnitude >> 13 & 1)) >> 13);
    /* Next to 1/2, floats are as far apart as subnormal halves, so the addition does the rounding. */
    number.value += 0.5F;
    return (uint16_t)(sign | (number.bits - 0x3f000000U));
}

#endif

#endif
