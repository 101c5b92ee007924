#ifndef PAIRS_FORCE_H
#define PAIRS_FORCE_H

#include <tufa/pairs.h>

/* Sends a callback's first three sums to TUFA_FORCE. */
TUFA_INLINE tufa_pair_bindings bind_force(bool accumulate)
{
    const tufa_pair_store store = accumulate ? TUFA_ACCUMULATE : TUFA_REPLACE;
    return (tufa_pair_bindings){
        .sums = {{store, TUFA_FORCE, 0}, {store, TUFA_FORCE, 1}, {store, TUFA_FORCE, 2}}};
}

#endif
