#include <tufa/kernel.h>

#include "operators.h"

TUFA_INLINE tufa_real TUFA_TYPED(outflow)(tufa_cell *cell, int dx, int dy, int dz)
{
    const tufa_real k = (tufa_coefficient(cell, 0, 0, 0, 0) + tufa_coefficient(cell, dx, dy, dz, 0)) / 2;
    return k * (tufa_get(cell, 0) - tufa_neighbor(cell, dx, dy, dz, 0));
}

TUFA_INLINE tufa_real TUFA_TYPED(outflows)(tufa_cell *cell, int step)
{
    return TUFA_TYPED(outflow)(cell, step, 0, 0) + TUFA_TYPED(outflow)(cell, 0, step, 0) +
           TUFA_TYPED(outflow)(cell, 0, 0, step);
}

TUFA_STENCIL(transport, transport_params, .radius = 1, .coefficients = 1)
{
    const tufa_real u = tufa_get(cell, 0);
    const tufa_real lost = TUFA_TYPED(outflows)(cell, -1) + TUFA_TYPED(outflows)(cell, 1);
    const tufa_real slope = (tufa_neighbor(cell, 1, 0, 0, 0) - tufa_neighbor(cell, -1, 0, 0, 0)) / 2;
    tufa_set(cell, 0,
             (tufa_real)params->diffusion * lost + (tufa_real)params->drift * slope +
                 ((tufa_real)params->decay + (tufa_real)params->square * u) * u + (tufa_real)params->source);
}

TUFA_STENCIL(coupled_pair, tufa_no_params, .radius = 1, .components = 2)
{
    tufa_set(cell, 0, 3 * tufa_get(cell, 0) - tufa_neighbor(cell, 1, 0, 0, 1));
    tufa_set(cell, 1, 3 * tufa_get(cell, 1) + tufa_neighbor(cell, -1, 0, 0, 0));
}
