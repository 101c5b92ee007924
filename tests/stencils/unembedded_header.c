#include <tufa/kernel.h>

#include "odd.h"
#include "unembedded.h"

TUFA_STENCIL(with_unembedded_header, tufa_no_params, .radius = 0)
{
    tufa_set(cell, 0, FORGOTTEN_VALUE);
}
