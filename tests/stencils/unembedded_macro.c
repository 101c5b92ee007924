#include <tufa/kernel.h>

#include "odd.h"

/* Were this accepted, the GPU would take the other branch without a word. */
TUFA_STENCIL(with_unembedded_macro, tufa_no_params, .radius = 0)
{
#ifdef TUNED_GAIN
    tufa_set(cell, 0, 1);
#else
    tufa_set(cell, 0, 2);
#endif
}
