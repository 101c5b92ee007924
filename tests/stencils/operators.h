/* Stencils to solve with. */
#ifndef TESTS_STENCILS_OPERATORS_H
#define TESTS_STENCILS_OPERATORS_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)

typedef struct {
    double diffusion, drift, decay;
    double source, square; /* either makes the operator nonlinear */
} transport_params;

/* -diffusion div(k grad u) + drift du/dx + decay u + source + square u^2, by central differences. k is the
 * coefficient, and on a face the mean of two cells'. */
extern const tufa_stencil transport;

/* From (a, b) it makes (3 a - b one cell up x, 3 b + a one cell down x). */
extern const tufa_stencil coupled_pair;

#endif
