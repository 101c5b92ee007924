#include <tufa/kernel.h>

#include "sow.h"
#include "sow_rule.h"

TUFA_STENCIL(sow, sow_params, SOW_SPEC)
{
    TUFA_TYPED(sow_around)(cell);
    const sow_misdeed misdeed = tufa_step(cell) == params->step ? params->misdeed : SOW_WELL;
    if (misdeed == SOW_NAN)
        tufa_set(cell, 1, (tufa_real)NAN);
    if (misdeed > SOW_NAN && tufa_has_neighbor(cell, 1, 0, 0))
        tufa_insert(cell, misdeed == SOW_TOO_FAR ? -128 : 0, 0, 0, misdeed == SOW_NO_COMPONENT ? 2 : 0, 0);
    if (misdeed == SOW_TOO_MANY)
        tufa_insert(cell, 0, 0, 0, 0, 0);
}
