#define TUFA_INTEGER
#include <tufa/kernel.h>

#include "mix.h"
#include "mix_rule.h"

#define MIX_INTEGER true

MIX_STENCIL(integer_star1, TUFA_STAR, 1, 1, 0)
MIX_STENCIL(integer_box2, TUFA_BOX, 2, 1, 0)
MIX_STENCIL(integer_star4, TUFA_STAR, 4, 1, 0)
MIX_STENCIL(integer_widest, TUFA_STAR, 0, TUFA_MAX_COMPONENTS, 0)
MIX_SURVEY(integer_survey, TUFA_BOX, 1, 2, 1)
