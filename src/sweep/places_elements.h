/* Finds the labels that occur. */
#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_topology topology;
    const uint8_t *labels;
    uint64_t *found; /* a bit for each label */
} label_args;

TF_ELEMENT(find_labels, label_args)
{
    uint64_t found[4] = {0, 0, 0, 0};
    for (int64_t word = i * TUFA_BLOCK_WORDS; word < (i + 1) * TUFA_BLOCK_WORDS; word++) {
        for (uint64_t rest = tf_own_mask(&args->topology, word); rest; rest &= rest - 1) {
            const int label = args->labels[tufa_word_slot(args->topology.words[word], tf_lowest_bit(rest))];
            found[label / 64] |= (uint64_t)1 << label % 64;
        }
    }
    for (int part = 0; part < 4; part++)
        if (found[part])
            tf_atomic_or(&args->found[part], found[part]);
}
