#include <tufa/kernel.h>

#include "odd.h"

/* Were this accepted, the GPU would miss any change that the program makes to it. */
#if TUFA_ONCE
static double gain = 2;
#endif

TUFA_STENCIL(with_a_variable, tufa_no_params, .radius = 0)
{
    tufa_set(cell, 0, (tufa_real)gain);
}
