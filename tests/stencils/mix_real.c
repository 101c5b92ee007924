#include <tufa/kernel.h>

#include "mix.h"
#include "mix_rule.h"

#define MIX_INTEGER false

MIX_STENCIL(real_point, TUFA_STAR, 0, 1, 0)
MIX_STENCIL(real_star1, TUFA_STAR, 1, 1, 0)
MIX_STENCIL(real_star2, TUFA_STAR, 2, 1, 0)
MIX_STENCIL(real_star3, TUFA_STAR, 3, 1, 0)
MIX_STENCIL(real_star4, TUFA_STAR, 4, 1, 0)
MIX_STENCIL(real_box1, TUFA_BOX, 1, 1, 0)
MIX_STENCIL(real_box2, TUFA_BOX, 2, 1, 0)
MIX_STENCIL(real_box3, TUFA_BOX, 3, 1, 0)
MIX_STENCIL(real_box4, TUFA_BOX, 4, 1, 0)
MIX_STENCIL(real_four_components, TUFA_STAR, 1, 4, 0)
MIX_STENCIL(real_seven_components, TUFA_STAR, 1, 7, 0)
MIX_STENCIL(real_two_coefficients, TUFA_STAR, 1, 1, 2)
MIX_SURVEY(real_survey, TUFA_BOX, 1, 1, 1)
