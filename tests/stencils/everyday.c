#define TUFA_INTEGER
#include <tufa/kernel.h>

#include "odd.h"

/* The library's own code uses all of these names. */
#define T 4
#define dx 1
#define steps 2

TUFA_STENCIL(integer_mean, tufa_no_params, .radius = 1)
{
    int sum = 0, count = 0;
    for (int side = 0; side < T; side++) {
        const int step = side % steps ? dx : -dx, x = side < steps ? step : 0, y = step - x;
        sum += tufa_neighbor_or(cell, x, y, 0, 0, 0);
        count += tufa_has_neighbor(cell, x, y, 0);
    }
    tufa_set(cell, 0, sum / count); // NOLINT(clang-analyzer-core.DivideZero): no cell of a box is alone
}

TUFA_STENCIL(sometimes_writes, tufa_no_params, .radius = 1)
{
    const int own = tufa_get(cell, 0), upwind = tufa_neighbor(cell, own % 2 ? -1 : 1, 0, 0, 0);
    if (upwind > own)
        tufa_set(cell, 0, upwind);
}
