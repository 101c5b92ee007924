/* A pair callback adds what one neighbour contributes to a particle's sums. <tufa/pairs.h> runs them, and a
 * file that includes <tufa/kernel.h> defines one with
 *
 *   TUFA_PAIRWISE(name, params_type, .inputs = 1, .sums = 3) { body }
 *
 * The body sees, all as tufa_real,
 *
 *   separation[3]   the particle's position minus that of the neighbour's nearest image; 0 along unused axes
 *   distance2       its square, which is less than the cutoff's
 *   self[inputs]    the particle's inputs
 *   other[inputs]   the neighbour's
 *   sums[sums]      the particle's sums so far, which start at 0 and which it updates
 *
 * and `params`. Each pair is met twice, once from either side. Put TUFA_UNROLL before loops over these
 * arrays, so that they stay in registers. */
#ifndef TUFA_PAIR_CALLBACK_H
#define TUFA_PAIR_CALLBACK_H

#include <tufa/stencil.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_PAIR_INPUTS = 16,
    TUFA_MAX_PAIR_SUMS = 16,
};

/* Whom a particle meets. It meets itself first, at a separation of 0. */
typedef enum {
    TUFA_NEIGHBORS,
    TUFA_NEIGHBORS_AND_SELF,
    TUFA_SELF_ALONE, /* for work on each particle between two passes, such as an equation of state */
} tufa_partners;

typedef struct {
    int inputs; /* values a particle that it reads, beside the position */
    int sums;   /* at least 1 */
    tufa_partners partners;
} tufa_pair_spec;

/* Made by TUFA_PAIRWISE. Only `name` and `spec` are for users to read. */
typedef struct {
    const char *name;
    tufa_pair_spec spec;
    size_t params_size;
    const struct tufa_pair_code *code;
} tufa_pair_callback;

TUFA_END_DECLS

#endif
