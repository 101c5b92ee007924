/* Whole-field operations on one component's array. */
#include <math.h>

#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_topology topology;
    char *data;
    tufa_type type;
    double value;
    double *sums, *minima, *maxima, *nonfinite; /* of each block */
} component_args;

TF_ELEMENT(fill_slot, component_args)
{
    tufa_value_store(args->data + i * tufa_type_size(args->type), args->type, args->value);
}

TF_ELEMENT(summarize_block, component_args)
{
    const tufa_topology *topology = &args->topology;
    const int size = tufa_type_size(args->type);
    double sum = 0, min = INFINITY, max = -INFINITY, nonfinite = 0;
    for (int64_t word = i * TUFA_BLOCK_WORDS; word < (i + 1) * TUFA_BLOCK_WORDS; word++) {
        for (uint64_t rest = tf_own_mask(topology, word); rest; rest &= rest - 1) {
            const int64_t slot = tufa_word_slot(topology->words[word], tf_lowest_bit(rest));
            const double value = tufa_value_load(args->data + slot * size, args->type);
            if (!isfinite(value)) {
                nonfinite++;
                continue;
            }
            sum += value;
            min = TF_MIN(min, value);
            max = TF_MAX(max, value);
        }
    }
    args->sums[i] = sum;
    args->minima[i] = min;
    args->maxima[i] = max;
    args->nonfinite[i] = nonfinite;
}
