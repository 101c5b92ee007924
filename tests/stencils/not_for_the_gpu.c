#include <tufa/kernel.h>

#include "odd.h"

TUFA_STENCIL(not_for_the_gpu, tufa_no_params, .radius = 0)
{
    tufa_set(cell, 0, _Generic(0, int: __LINE__));
}
