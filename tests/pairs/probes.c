#include <tufa/kernel.h>

#include "probes.h"

TUFA_PAIRWISE(probe_mix, probe_params, .inputs = PROBE_INPUTS, .sums = PROBE_SUMS)
{
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++)
        sums[axis] += separation[axis] * other[0];
    sums[3] += self[1] * other[2];
    sums[4] += (tufa_real)params->weights[(int)(distance2 * params->per_shell)];
    sums[5] = tufa_max(sums[5], (other[3] + other[4] + other[5]) * distance2);
}

TUFA_PAIRWISE(probe_pool, tufa_no_params, .inputs = 1, .sums = 1, .partners = TUFA_NEIGHBORS_AND_SELF)
{
    sums[0] += other[0];
}

TUFA_PAIRWISE(probe_swap, tufa_no_params, .inputs = 2, .sums = 2, .partners = TUFA_SELF_ALONE)
{
    sums[0] += self[1] + distance2;
    sums[1] += other[0] + separation[0];
}
