/* The Lennard-Jones pair, u = 4 epsilon (s^6 - s^3) with s = sigma^2 / r^2. */
#include <tufa/kernel.h>

#include "callbacks.h"

#define add_force TUFA_TYPED(add_force)

/* Returns the force over the distance. */
TUFA_INLINE tufa_real add_force(const tufa_real *separation, tufa_real s, tufa_real *sums,
                                const lj_params *params)
{
    const tufa_real s2 = s * s;
    const tufa_real push = s2 * s2 * tufa_fma(params->repulsion, s2 * s, -(tufa_real)params->attraction);
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++)
        sums[axis] = tufa_fma(push, separation[axis], sums[axis]);
    return push;
}

TUFA_PAIRWISE(tf_lj_forces, lj_params, .sums = 3)
{
    add_force(separation, (tufa_real)params->sigma2 * tufa_reciprocal(distance2), sums, params);
}

TUFA_PAIRWISE(tf_lj_survey, lj_params, .sums = LJ_SUMS)
{
    const tufa_real s = (tufa_real)params->sigma2 * tufa_reciprocal(distance2), s3 = s * s * s;
    const tufa_real push = add_force(separation, s, sums, params);
    sums[LJ_ENERGY] = tufa_fma((tufa_real)params->half_well * s3, s3 - 1, sums[LJ_ENERGY]);
    sums[LJ_VIRIAL] = tufa_fma(push, distance2 / 2, sums[LJ_VIRIAL]);
    sums[LJ_NEIGHBORS] += 1;
}
