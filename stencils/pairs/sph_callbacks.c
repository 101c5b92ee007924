/* SPH's sums. A kernel is a shape of q = r / cutoff, and a fall, -shape'(q) / q, which stays finite at 0. */
#include <tufa/kernel.h>

#include "callbacks.h"

#define reach_of TUFA_TYPED(reach_of)
#define scaled_mass TUFA_TYPED(scaled_mass)
#define add_density TUFA_TYPED(add_density)
#define load_of TUFA_TYPED(load_of)
#define add_force TUFA_TYPED(add_force)

TUFA_INLINE tufa_real reach_of(tufa_real distance2, const sph_kernel_params *params)
{
    return tufa_sqrt(distance2) * (tufa_real)params->per_cutoff;
}

TUFA_INLINE tufa_real scaled_mass(const tufa_real *particle, const sph_kernel_params *params)
{
    return particle[SPH_MASS] * (tufa_real)params->root_scale * (tufa_real)params->root_scale;
}

TUFA_INLINE void add_density(tufa_real shape, const tufa_real *other, tufa_real *sums,
                             const sph_kernel_params *params)
{
    sums[0] = tufa_fma(scaled_mass(other, params), shape, sums[0]);
}

TUFA_INLINE tufa_real load_of(const tufa_real *particle)
{
    const tufa_real per_density = tufa_reciprocal(particle[SPH_DENSITY]);
    return particle[SPH_PRESSURE] * per_density * per_density;
}

/* The products are grouped so that float holds them in any usual units. */
TUFA_INLINE void add_force(tufa_real fall, const tufa_real *separation, const tufa_real *self,
                           const tufa_real *other, tufa_real *sums, const sph_kernel_params *params)
{
    const tufa_real per_cutoff = (tufa_real)params->per_cutoff;
    const tufa_real load = scaled_mass(other, params) * (load_of(self) + load_of(other));
    const tufa_real push = self[SPH_MASS] * (per_cutoff * per_cutoff) * load * fall;
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++)
        sums[axis] = tufa_fma(push, separation[axis], sums[axis]);
}

TUFA_PAIRWISE(tf_sph_spline_density, sph_kernel_params, .inputs = 1, .sums = 1,
              .partners = TUFA_NEIGHBORS_AND_SELF)
{
    const tufa_real q = reach_of(distance2, params), outer = 1 - q, inner = tufa_max(1 - 2 * q, 0);
    add_density(2 * outer * outer * outer - inner * inner * inner, other, sums, params);
}

TUFA_PAIRWISE(tf_sph_spline_forces, sph_kernel_params, .inputs = SPH_INPUTS, .sums = 3)
{
    const tufa_real q = reach_of(distance2, params);
    const tufa_real near = 12 - 18 * q, far = 6 * (1 - q) * (1 - q) * tufa_reciprocal(q);
    add_force(2 * q < 1 ? near : far, separation, self, other, sums, params);
}

TUFA_PAIRWISE(tf_sph_wendland_density, sph_kernel_params, .inputs = 1, .sums = 1,
              .partners = TUFA_NEIGHBORS_AND_SELF)
{
    const tufa_real q = reach_of(distance2, params), rest2 = (1 - q) * (1 - q);
    add_density(rest2 * rest2 * (1 + 4 * q), other, sums, params);
}

TUFA_PAIRWISE(tf_sph_wendland_forces, sph_kernel_params, .inputs = SPH_INPUTS, .sums = 3)
{
    const tufa_real rest = 1 - reach_of(distance2, params);
    add_force(20 * rest * rest * rest, separation, self, other, sums, params);
}

/* From the density to the pressure. In double, since a stiff fluid's ratio is close to 1. */
TUFA_PAIRWISE(tf_sph_state, sph_state_params, .inputs = 1, .sums = 1, .partners = TUFA_SELF_ALONE)
{
    const double excess = pow((double)self[0] / params->rest_density, params->exponent) - 1;
    sums[0] = (tufa_real)(params->stiffness * excess + params->rest_pressure);
}
