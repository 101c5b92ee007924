/* The cells of labelled regions. */
#include <math.h>
#include <string.h>

#include "core/element.h"
#include "grid/grid.h"
#include "grid/pass.h"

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

typedef struct {
    tf_boundaries boundaries;
    const double *pins; /* this component's, `stride` apart */
    int stride;
    tufa_type type;
    char *values, *spare;
} pin_args;

TF_ELEMENT(pin_slot, pin_args)
{
    if (!tf_region_code(&args->boundaries, i))
        return;
    const int size = tufa_type_size(args->type);
    const double pin = args->pins[(int64_t)args->boundaries.labels[i] * args->stride];
    if (!isnan(pin))
        tufa_value_store(args->values + i * size, args->type, pin);
    memcpy(args->spare + i * size, args->values + i * size, (size_t)size);
}
