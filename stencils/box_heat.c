/* Diffusion, du/dt = D laplacian(u), by forward Euler steps with alpha = D dt / dx^2 and the isotropic
 * 27-point Laplacian. With X, Y and Z the second differences along the axes, that is
 *
 *   30 L = 30 (X + Y + Z) + 5 (XY + YZ + ZX) + XYZ,
 *
 * which weighs the neighbours across faces, edges and corners by 14, 3 and 1. */
#include <tufa/kernel.h>
#include <tufa/stencils/box_heat.h>

#include "laplacian.h"

#if TUFA_HOST
static const char *validate(const void *params, int dims)
{
    return refuse_alpha(((const tufa_box_heat_params *)params)->alpha, dims);
}
#endif

/* 30 L where no cell is missing, from u[9 z + 3 y + x]. It goes by slices, which adjacent cells can share. */
TUFA_INLINE tufa_real TUFA_TYPED(in_the_open)(const tufa_real u[27])
{
    tufa_real sides[3], corners[3];
    TUFA_UNROLL
    for (int x = 0; x < 3; x++) {
        sides[x] = tufa_fma(-4, u[12 + x], (u[3 + x] + u[21 + x]) + (u[9 + x] + u[15 + x]));
        corners[x] = tufa_fma(-4, u[12 + x], (u[x] + u[6 + x]) + (u[18 + x] + u[24 + x]));
    }
    const tufa_real outer = tufa_fma(3, sides[0] + sides[2] + corners[1], corners[0] + corners[2]);
    return tufa_fma(30, tufa_fma(-2, u[13], u[12] + u[14]), tufa_fma(14, sides[1], outer));
}

/* 5 (XY + YZ + ZX) + XYZ, where missing cells are NaN. It is a sum of differences over the 12 squares and 8
 * cubes that the cell is in. Leaving out those that lack a cell keeps L symmetric, seals diagonal walls, and
 * mirrors u in flat ones. */
TUFA_INLINE tufa_real TUFA_TYPED(mixed_terms)(tufa_real u[27])
{
    TUFA_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int stride = axis == 0 ? 1 : axis == 1 ? 3 : 9;
        TUFA_UNROLL
        for (int line = 0; line < 9; line++) {
            const int middle = line % stride + (line / stride * 3 + 1) * stride;
            u[middle - stride] -= u[middle];
            u[middle + stride] -= u[middle];
        }
    }
    tufa_real sums[4] = {0, 0, 0, 0}; /* by the number of axes that a difference spans */
    TUFA_UNROLL
    for (int k = 0; k < 27; k++)
        sums[(k % 3 != 1) + (k / 3 % 3 != 1) + (k / 9 != 1)] += tufa_select(u[k] == u[k], u[k], 0);
    return tufa_fma(5, sums[2], sums[3]);
}

TUFA_STENCIL(tufa_box_heat, tufa_box_heat_params, .shape = TUFA_BOX, .radius = 1, .validate = validate)
{
    tufa_real u[27];
    bool has_all = true;
    TUFA_UNROLL
    for (int k = 0; k < 27; k++) {
        const int dx = k % 3 - 1, dy = k / 3 % 3 - 1, dz = k / 9 - 1;
        const bool has = tufa_has_neighbor(cell, dx, dy, dz);
        u[k] = tufa_select(has, tufa_neighbor(cell, dx, dy, dz, 0), NAN);
        has_all &= has;
    }
    const tufa_real open = TUFA_TYPED(in_the_open)(u);
    const tufa_real walled = tufa_fma(30, laplacian(cell, 0), TUFA_TYPED(mixed_terms)(u));
    const tufa_real rate = (tufa_real)params->alpha * (tufa_real)(1.0 / 30);
    tufa_set(cell, 0, tufa_fma(rate, tufa_select(has_all, open, walled), tufa_get(cell, 0)));
}
