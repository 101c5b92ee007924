/* Runs a pair callback over a Verlet list. Each particle sums over its own neighbours in the list's order,
 * so results do not depend on the run or on the number of threads. */
#ifndef TUFA_PAIRS_H
#define TUFA_PAIRS_H

#include <tufa/neighbors.h>
#include <tufa/pair_callback.h>

TUFA_BEGIN_DECLS

typedef struct tufa_pairs tufa_pairs;

/* Where an input comes from. Components 1 and 2 of a position, velocity, acceleration or force may be named
 * in any dimension: one that the set lacks reads as 0, and is not written. */
typedef struct {
    tufa_attribute attribute;
    int component;
} tufa_pair_input;

typedef enum {
    TUFA_DISCARD, /* the sum goes to no attribute, but can still be totalled */
    TUFA_REPLACE,
    TUFA_ACCUMULATE,
} tufa_pair_store;

/* Where a sum goes: to an attribute of the set's type. It may be an input too, since every read sees the
 * values from before the run. */
typedef struct {
    tufa_pair_store store;
    tufa_attribute attribute;
    int component;
} tufa_pair_output;

/* An entry for each input and sum that the callback declares. */
typedef struct {
    tufa_pair_input inputs[TUFA_MAX_PAIR_INPUTS];
    tufa_pair_output sums[TUFA_MAX_PAIR_SUMS];
} tufa_pair_bindings;

/* Binds a callback to a list, which it keeps alive, and on a GPU compiles it. `bindings` may be NULL for a
 * callback without inputs, whose sums are then only totalled. */
tufa_status tufa_pairs_create(tufa_verlet_list *list, const tufa_pair_callback *callback,
                              const tufa_pair_bindings *bindings, tufa_pairs **pairs);
void tufa_pairs_destroy(tufa_pairs *pairs);

/* Brings the list up to date, and runs the callback. Unless `totals` is NULL, it receives each sum added over
 * all particles, in double. A sum that is not finite is TUFA_DIVERGED, with a message that names the
 * particle; the outputs are written all the same. */
tufa_status tufa_pairs_run(tufa_pairs *pairs, const void *params, double *totals);

/* As tufa_stencil_compile: compiles a callback for a compute capability, and needs no GPU. */
tufa_status tufa_pairs_compile(tufa_context *context, const tufa_pair_callback *callback, tufa_type type,
                               int compute_capability);

TUFA_END_DECLS

#endif
