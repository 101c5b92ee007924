/* Stencils that each serve a few tests. */
#ifndef TESTS_STENCILS_ODD_H
#define TESTS_STENCILS_ODD_H

#include <tufa/embed.h>
#include <tufa/stencil.h>

TUFA_EMBED(__FILE__)

typedef enum {
    BEHAVE,
    READ_TOO_FAR,
    READ_DIAGONAL,
    READ_NO_SUCH_COMPONENT,
    READ_NO_SUCH_COEFFICIENT,
    FEED_NO_SUCH_REDUCTION,
    WRITE_NOTHING,
    WRITE_NAN,
    WRITE_INFINITY,
} misdeed;

typedef struct {
    misdeed misdeed;
    int64_t step;
    int32_t cell[3];
} saboteur_params;

/* Adds 1 to both components and sums the first, but commits a misdeed in one cell at one step. */
extern const tufa_stencil saboteur;

/* From (a, b, c) it makes (a b + c with two roundings, the same with one, TUNED_GAIN sqrt(a)). */
extern const tufa_stencil tuned;

/* Each uint8 becomes 1 more than the one below it along z, and their total is reduced. */
extern const tufa_stencil climb;

/* Written as people do. The first takes the integer mean of a cell's neighbours along x and y, of which it
 * must have one. The second takes the value from upwind, and writes only where that is larger. */
extern const tufa_stencil integer_mean, sometimes_writes;

/* These run on the CPU, but the GPU compiler must refuse them. The first writes its own line number. */
extern const tufa_stencil not_for_the_gpu, with_unembedded_header, with_unembedded_macro, with_a_variable;

#endif
