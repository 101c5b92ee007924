/* The work that the CPU engine hands to a pair callback's compiled loops. Nothing here is for users. */
#ifndef TUFA_KERNEL_PAIR_BATCH_H
#define TUFA_KERNEL_PAIR_BATCH_H

#include <tufa/pair_callback.h>

enum {
    TUFA_PAIR_LANES_ = 16, /* particles, which fill the widest vector */
    TUFA_PAIR_ROWS_ = 16,  /* neighbours of each */
};

/* A pair whose result is to be dropped has a distance2
 * that is negated, and a separation within the cutoff, so that a callback can index a table with them. */
#define TUFA_PAIR_BATCH_(real)                                               \
    struct {                                                                 \
        real self[TUFA_MAX_PAIR_INPUTS][TUFA_PAIR_LANES_];                   \
        real sums[TUFA_MAX_PAIR_SUMS][TUFA_PAIR_LANES_];                     \
        real distance2[TUFA_PAIR_ROWS_][TUFA_PAIR_LANES_];                   \
        real separation[3][TUFA_PAIR_ROWS_][TUFA_PAIR_LANES_];               \
        real other[TUFA_MAX_PAIR_INPUTS][TUFA_PAIR_ROWS_][TUFA_PAIR_LANES_]; \
    }

typedef TUFA_PAIR_BATCH_(float) tufa_pair_batch_narrow;
typedef TUFA_PAIR_BATCH_(double) tufa_pair_batch_wide;

/* Adds a batch's first rows to its sums. */
typedef void (*tufa_pair_loop_)(void *batch, int rows, const void *params);

struct tufa_pair_code {
    int abi;
    const char *sources;
    tufa_pair_loop_ narrow[3], wide[3]; /* from TUFA_SIMD_PORTABLE up */
};

#endif
