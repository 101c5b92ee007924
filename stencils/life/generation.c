/* Life: with n live cells among its 8 neighbours, a dead cell is born if n is in B, and a live one survives
 * if n is in S. Conway's rule has B = {3} and S = {2, 3}. */
#define TUFA_INTEGER
#include <tufa/kernel.h>

#include "generation.h"

TUFA_STENCIL(tf_life_generation, life_params, .shape = TUFA_BOX, .radius = 1)
{
    tufa_value bit = LIFE_COUNTS * tufa_get(cell, 0);
    TUFA_UNROLL
    for (int k = 0; k < 9; k++)
        if (k != 4)
            bit += tufa_neighbor_or(cell, k % 3 - 1, k / 3 - 1, 0, 0, 0);
    tufa_set(cell, 0, params->lives >> (bit & 31) & 1);
}
