/* A stencil's own header. TUNED_GAIN comes from the compiler's command line, and TUNED_FLAT is not set. */
#ifndef TESTS_STENCILS_TUNED_CURVE_H
#define TESTS_STENCILS_TUNED_CURVE_H

#include <tufa/embed.h>

TUFA_EMBED(__FILE__)
TUFA_EMBED_MACRO(TUNED_GAIN)
TUFA_EMBED_MACRO(TUNED_FLAT)

#ifdef TUNED_FLAT
#define TUNED_CURVE(x) 0
#else
#define TUNED_CURVE(x) (tufa_sqrt(x) * TUNED_GAIN)
#endif

#endif
