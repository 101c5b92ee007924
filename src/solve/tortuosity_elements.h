/* The first guess. */
#include "solve/diffusion.h"

typedef struct {
    tf_medium medium;
    int axis;
    double first; /* the value in the first layer, which falls by 1 in each */
    double *x;
} guess_args;

TF_ELEMENT(guess_word, guess_args)
{
    const tufa_topology *topology = &args->medium.topology;
    for (uint64_t rest = tf_own_mask(topology, i); rest; rest &= rest - 1) {
        const int bit = tf_lowest_bit(rest), offset = (int)(i % TUFA_BLOCK_WORDS) * TF_WORD_CELLS + bit;
        const int32_t node = args->medium.nodes[tufa_word_slot(topology->words[i], bit)];
        if (node >= TF_GHOSTS)
            args->x[node] = args->first -
                            tufa_block_cell(topology, (int32_t)(i / TUFA_BLOCK_WORDS), offset).at[args->axis];
    }
}
