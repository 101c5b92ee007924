/* Stencils that measure. Each steps a scratch component, and has phi as coefficient 0.
 *
 * H, the share of a cell that is inside, is grad max(-phi, 0) . grad(-phi) / |grad phi|^2, after Towers. The
 * area is the sum of -grad H . normal. The volume is the sum of H, taken by parts along x, then y, then z, so
 * that only cells where H changes count, and the box's last corner. */
#include <tufa/kernel.h>

#include "stencils.h"

#if TUFA_ONCE
#define phi_beside TUFA_TYPED(phi_beside)
#endif

/* Past a face, phi goes on in a straight line. */
TUFA_INLINE tufa_real phi_beside(tufa_cell *cell, int axis, int side)
{
    const tufa_real there = tufa_coefficient(cell, ALONG(axis, side), 0);
    const tufa_real line =
        2 * tufa_coefficient(cell, 0, 0, 0, 0) - tufa_coefficient(cell, ALONG(axis, -side), 0);
    return tufa_has_neighbor(cell, ALONG(axis, side)) ? there : line;
}

/* The velocity follows phi among its coefficients. */
TUFA_STENCIL(tf_level_survey, tufa_no_params, .radius = 1, .coefficients = 4,
             .reductions = {TUFA_MAX, TUFA_MAX, TUFA_MAX, TUFA_SUM})
{
    const bool inside = tufa_coefficient(cell, 0, 0, 0, 0) < 0;
    tufa_real sum = 0, speed = 0;
    int crossing = 0;
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const tufa_real u = tufa_coefficient(cell, 0, 0, 0, 1 + axis);
        sum += tufa_abs(u);
        speed = tufa_max(speed, tufa_abs(u));
        crossing |= (tufa_coefficient(cell, ALONG(axis, 1), 0) < 0) != inside;
    }
    tufa_set(cell, 0, 0 * sum); /* NaN stops the sweep */
    tufa_reduce(cell, LEVEL_GREATEST_SUM, sum);
    tufa_reduce(cell, LEVEL_GREATEST_SPEED, speed);
    tufa_reduce(cell, LEVEL_CROSSING, crossing);
    tufa_reduce(cell, LEVEL_BALANCE, tufa_coefficient(cell, 0, 0, 0, 0));
}

/* Writes H. */
TUFA_STENCIL(tf_level_share, tufa_no_params, .radius = 1, .coefficients = 1)
{
    const tufa_real phi = tufa_coefficient(cell, 0, 0, 0, 0);
    tufa_real inside = 0, all = 0;
    TUFA_UNROLL
    for (int link = 0; link < 6; link++) {
        const tufa_real far = phi_beside(cell, link / 2, link % 2 ? 1 : -1);
        inside += (tufa_min(far, 0) - tufa_min(phi, 0)) * (far - phi);
        all += (far - phi) * (far - phi);
    }
    tufa_set(cell, 0, all > 0 ? inside / all : phi < 0);
}

/* Reads H. */
TUFA_STENCIL(tf_level_size, level_size_params, .radius = 1, .coefficients = 1,
             .reductions = {TUFA_SUM, TUFA_SUM, TUFA_MAX})
{
    const tufa_real share = tufa_get(cell, 0);
    tufa_real flux = 0, square = 0;
    double volume = 0, cells = 1; /* that a cell stands for, if it is last along the axes so far */
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const tufa_real low = tufa_neighbor(cell, ALONG(axis, -1), 0);
        const tufa_real high = tufa_neighbor(cell, ALONG(axis, 1), 0);
        const tufa_real slope = phi_beside(cell, axis, 1) - phi_beside(cell, axis, -1);
        const int sides = tufa_has_neighbor(cell, ALONG(axis, -1)) + tufa_has_neighbor(cell, ALONG(axis, 1));
        flux += (low - high) * slope * (sides == 2 ? (tufa_real)0.5 : 1);
        square += slope * slope;

        const int32_t at = tufa_coordinate(cell, axis);
        const bool last = at == params->box.hi[axis] - 1;
        cells *= at + 1 - params->box.lo[axis];
        volume += last ? 0 : cells * ((double)share - high);
        cells = last ? cells : 0;
    }
    tufa_set(cell, 0, share);
    tufa_reduce(cell, LEVEL_AREA, square > 0 ? flux / tufa_sqrt(square) : 0);
    tufa_reduce(cell, LEVEL_VOLUME, volume + cells * share);
    tufa_reduce(cell, LEVEL_HAS_CORNER, cells);
}
