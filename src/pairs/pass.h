/* One run of a pair callback, as both back ends see it. The GPU's run-time compiler reads this too. */
#ifndef TF_PAIRS_PASS_H
#define TF_PAIRS_PASS_H

#include <tufa/pair_callback.h>
#include <tufa/verlet_view.h>

enum {
    TF_PAIR_GROUP = 32, /* rows that share a partial total */
};

typedef struct {
    tufa_verlet_view list;
    const void *inputs; /* by index, each particle's together; see tf_pair_stride */

    void *outputs[TUFA_MAX_PAIR_SUMS]; /* by slot; NULL drops the sum */
    bool accumulates[TUFA_MAX_PAIR_SUMS];
    double *partials; /* by group, and then by sum; NULL if no totals are wanted */
    int32_t *failed;  /* rises to 1 more than each slot whose sums are not finite */
} tf_pair_pass;

/* The room for a particle's inputs, which a GPU loads in as few pieces as it can. */
TUFA_INLINE int tf_pair_stride(int inputs)
{
    return inputs <= 2 ? inputs : (inputs + 3) / 4 * 4;
}

#endif
