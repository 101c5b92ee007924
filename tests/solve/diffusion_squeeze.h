/* Makes each allocation of some work fail in turn. */
#ifndef TESTS_SOLVE_DIFFUSION_SQUEEZE_H
#define TESTS_SOLVE_DIFFUSION_SQUEEZE_H

#include "support.h"

/* A context with a small limit in its own space, which counts every array on its own. */
tufa_context *tight_context(tufa_backend backend);

/* Repeats the work with ever more room until it succeeds. Ends the test if it ever keeps memory, or fails for
 * another reason. */
void squeeze(tufa_context *context, tufa_status (*work)(void *user), void *user);

#endif
