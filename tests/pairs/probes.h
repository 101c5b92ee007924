/* Pair callbacks whose sums are exact for positions on a binary grid, so that tests need no tolerance. */
#ifndef TESTS_PAIRS_PROBES_H
#define TESTS_PAIRS_PROBES_H

#include <tufa/embed.h>
#include <tufa/pair_callback.h>

TUFA_EMBED(__FILE__)

enum {
    PROBE_INPUTS = 6,
    PROBE_SUMS = 6,
    PROBE_SHELLS = 4,
};

typedef struct {
    double per_shell;                 /* PROBE_SHELLS over the cutoff's square */
    double weights[PROBE_SHELLS + 1]; /* the last is for rounding */
} probe_params;

/* Sums 0 to 2: the separation x other[0]. 3: self[1] x other[2]. 4: the weight of the neighbour's shell.
 * 5: the greatest of (other[3] + other[4] + other[5]) x distance2. */
extern const tufa_pair_callback probe_mix;

/* The sum of other[0] over the neighbours and the particle itself. */
extern const tufa_pair_callback probe_pool;

/* Gives a particle's two inputs in the other order. */
extern const tufa_pair_callback probe_swap;

#endif
