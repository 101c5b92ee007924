/* The length of the vector that a cell's coefficients hold. */
#include <tufa/kernel.h>

TUFA_INLINE tufa_real TUFA_TYPED(length_of)(tufa_cell *cell, int dims)
{
    tufa_real sum = 0;
    for (int axis = 0; axis < dims; axis++) {
        const tufa_real part = tufa_coefficient(cell, 0, 0, 0, axis);
        sum += part * part;
    }
    return tufa_sqrt(sum);
}

TUFA_STENCIL(length_in_2d, tufa_no_params, .coefficients = 2)
{
    tufa_set(cell, 0, TUFA_TYPED(length_of)(cell, 2));
}

TUFA_STENCIL(length_in_3d, tufa_no_params, .coefficients = 3)
{
    tufa_set(cell, 0, TUFA_TYPED(length_of)(cell, 3));
}
