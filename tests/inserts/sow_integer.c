#define TUFA_INTEGER
#include <tufa/kernel.h>

#include "sow.h"
#include "sow_rule.h"

TUFA_STENCIL(sow_integer, sow_params, SOW_SPEC)
{
    TUFA_TYPED(sow_around)(cell);
}
