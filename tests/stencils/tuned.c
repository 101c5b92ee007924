#include <tufa/kernel.h>

#include "odd.h"
#include "tuned_curve.h"

TUFA_STENCIL(tuned, tufa_no_params, .components = 3)
{
    const tufa_real a = tufa_get(cell, 0), b = tufa_get(cell, 1), c = tufa_get(cell, 2);
    tufa_set(cell, 0, a * b + c);
    tufa_set(cell, 1, tufa_fma(a, b, c));
    tufa_set(cell, 2, TUNED_CURVE(a));
}
