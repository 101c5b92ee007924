/* The search for CPUs with AVX2. It finds the same neighbours in the same order as search.h does. */
#ifndef TF_SIEVE_H
#define TF_SIEVE_H

#include "neighbors/search.h"

/* Takes some of an index's neighbours, which follow `before` earlier ones. They are plain indices in a half
 * search, and Verlet entries in a full one. */
typedef void (*tf_sieve_sink)(const void *args, int32_t index, int32_t before, const uint32_t *found,
                              int count);

bool tf_sieve_serves(const tufa_context *context);

/* Counts each index's neighbours, and hands them to the sink, if there is one. */
tufa_status tf_sieve(tufa_context *context, const tf_search *search, int32_t *counts, tf_sieve_sink sink,
                     const void *args);

#endif
