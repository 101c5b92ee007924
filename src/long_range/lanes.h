/* The type that a law computes in. The CPU holds several targets or sources in one; a GPU thread holds one.
 */
#ifndef TF_LANES_H
#define TF_LANES_H

#include <string.h>

#include "long_range/walk.h"

#if TF_WIDE
typedef double real;
#else
typedef float real;
#endif

/* Four values that one instruction loads. */
typedef struct __attribute__((aligned(16))) {
    real at[4];
} quad;

#ifdef __CUDACC__

typedef real lanes;
#define LANES 1
#define LANE(value, lane) (value)
#define UNROLLED _Pragma("unroll")
#define ROLLED

TF_INLINE lanes every_lane(real value)
{
    return value;
}

TF_INLINE real inverse_root(real square)
{
#if TF_WIDE
    return rsqrt(square);
#else
    /* The library's function spends three more instructions on subnormal numbers. */
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(square));
    return square;
#endif
}

#else

typedef real lanes __attribute__((vector_size(32)));
#define LANES ((int)(sizeof(lanes) / sizeof(real)))
#define LANE(value, lane) (value)[lane]

#define ROLLED _Pragma("GCC unroll 1") /* so that the loop is left for the vectoriser */

/* Unrolling under a sanitizer takes minutes to compile. */
#if defined(__SANITIZE_ADDRESS__)
#define UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 128")
#endif

TF_INLINE lanes every_lane(real value)
{
    return value - (lanes){};
}

TF_INLINE real inverse_root(real square)
{
    return 1 / (TF_WIDE ? (real)sqrt(square) : sqrtf((float)square));
}

#endif

// NOLINTBEGIN(bugprone-macro-parentheses): they declare their arguments
#define FOR_LANES(lane) UNROLLED for (int lane = 0; (lane) < LANES; (lane)++)
#define FOR_AXES(axis) UNROLLED for (int axis = 0; (axis) < 3; (axis)++)
// NOLINTEND(bugprone-macro-parentheses)

TF_INLINE lanes inverse_roots(lanes squares)
{
    real results[LANES];
    memcpy(results, &squares, sizeof results);
    ROLLED
    for (int lane = 0; lane < LANES; lane++)
        results[lane] = inverse_root(results[lane]);
    memcpy(&squares, results, sizeof results);
    return squares;
}

TF_INLINE real sum_of_lanes(lanes values)
{
    real sum = LANE(values, 0);
    for (int lane = 1; lane < LANES; lane++)
        sum += LANE(values, lane);
    return sum;
}

TF_INLINE lanes dot(const lanes a[3], const lanes b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

#endif
