/* The benchmarked equations, written apart from the library's stencils so that they can check them. The
 * dense baselines on both processors and the checker all update a cell through bench_update. */
#ifndef BENCH_EQUATIONS_H
#define BENCH_EQUATIONS_H

#include <tufa/base.h>

typedef enum {
    BENCH_HEAT,
    BENCH_GRAY_SCOTT,
    BENCH_ALLEN_CAHN,
    BENCH_BOX,
    BENCH_WAVE,
    BENCH_EQUATION_COUNT,
} bench_equation;

enum {
    BENCH_MAX_COMPONENTS = 2,
};

#define BENCH_ALPHA 0.1

/* From bench_noise, these lead every cell to a state with u and v well above zero. A v that died out would
 * end in subnormal numbers, which slow some processors down. */
#define BENCH_DU 0.5
#define BENCH_DV 0.25
#define BENCH_FEED 0.05
#define BENCH_KILL 0.04
#define BENCH_DT 0.2

#define BENCH_KAPPA 1.0
#define BENCH_PHASE_DT 0.1

/* The wave's speeds are bench_noise. Its absorbing layer lies below x = BENCH_LAYER; the dense loop has none.
 */
#define BENCH_WAVE_DT 0.5
#define BENCH_LAYER 16
#define BENCH_ABSORPTION 0.002

/* Elements from a value to the next along y, z and f; along x it is one. A stride of 0 makes a cell its own
 * neighbour, which takes an unused axis out of the equation. */
typedef struct {
    int64_t y, z, f;
} bench_strides;

/* The number of values a cell. The dense wave's are u and the speed: it overwrites the older u in place. */
TUFA_INLINE int bench_components(bench_equation equation)
{
    return equation == BENCH_GRAY_SCOTT || equation == BENCH_WAVE ? 2 : 1;
}

TUFA_INLINE int bench_radius(bench_equation equation)
{
    return equation == BENCH_WAVE ? 4 : 1;
}

/* In the second difference of eighth order. */
TUFA_INLINE double bench_wave_weight(int distance)
{
    const double weights[] = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};
    return weights[distance];
}

#define BENCH_REAL float
#define BENCH_TYPED(name) name##_f32
#include "equations_typed.h"

#define BENCH_REAL double
#define BENCH_TYPED(name) name##_f64
#include "equations_typed.h"

/* Steps the cell at element i of one array into the same element of another. */
TUFA_INLINE void bench_update(bench_equation equation, tufa_type type, const void *from, void *to, int64_t i,
                              bench_strides strides)
{
    if (type == TUFA_F32)
        bench_update_f32(equation, (const float *)from + i, (float *)to + i, strides);
    else
        bench_update_f64(equation, (const double *)from + i, (double *)to + i, strides);
}

#endif
