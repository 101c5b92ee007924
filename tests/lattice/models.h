/* Lattice models as a user would write them. They mean nothing, but lose no trace of a wrong move. */
#ifndef TESTS_LATTICE_MODELS_H
#define TESTS_LATTICE_MODELS_H

#include <tufa/embed.h>
#include <tufa/pointwise.h>

TUFA_EMBED(__FILE__)

typedef struct {
    double keep, share, feed;
} stir_params;

/* Population i becomes keep * itself + share * population i + 1 + feed * (a + 2 b + the step modulo 7), where
 * a and b are the coefficients. */
extern const tufa_pointwise stir3, stir5, stir7, stir9, stir19, stir27;

/* Rules. What comes back is keep * what leaves + share * population 0 + feed * (32 * boundary + returns + the
 * step modulo 7) + the link's value. */
extern const tufa_pointwise stamp3, stamp5, stamp7, stamp9, stamp19, stamp27;

/* For reading and writing: value i becomes keep * itself + coefficient i + feed * the step. */
extern const tufa_pointwise blend9, blend19;

/* Moves 7 populations half-way to their mean, by way of a division by their sum. */
extern const tufa_pointwise divide7;

typedef struct {
    int64_t step;
    int direction;
    bool by_rule;
    double poison;
} spoil_params;

/* The collision adds 1 to 7 populations. In the step, it writes the poison where its coefficient is not 0,
 * or else the rule does along links whose value is not 0. */
extern const tufa_pointwise spoil7, spoil_links7;

#endif
