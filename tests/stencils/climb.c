#define TUFA_INTEGER
#include <tufa/kernel.h>

#include "odd.h"

TUFA_STENCIL(climb, tufa_no_params, .radius = 1, .reductions = {TUFA_SUM})
{
    const tufa_value next = tufa_neighbor_or(cell, 0, 0, -1, 0, 0) + 1;
    tufa_set(cell, 0, next);
    tufa_reduce(cell, 0, next);
}
