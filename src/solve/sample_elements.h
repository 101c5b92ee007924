/* Labels a volume's cells by phase, and counts them. */
#include "core/element.h"
#include "solve/sample.h"

typedef struct {
    tufa_dense volume;
    const tufa_phase *phases;
    int phase_count;
    const uint8_t *by_byte; /* the label of each value of a volume of bytes; otherwise NULL */
    int held_axis;          /* or -1 */
    uint8_t *labels;
} classify_args;

TUFA_INLINE uint8_t label_of(const tufa_phase *phases, int count, double value)
{
    for (int phase = count - 1; phase >= 0; phase--)
        if (value >= phases[phase].values.lo && value <= phases[phase].values.hi)
            return phases[phase].diffusivity > 0 ? (uint8_t)(phase + 1) : 0;
    return 0;
}

TF_ELEMENT(classify_row, classify_args)
{
    const int32_t *extents = args->volume.box.hi, length = extents[0];
    const int size = tufa_type_size(args->volume.type);
    const uint8_t *values = (const uint8_t *)args->volume.data + i * length * size;
    uint8_t *labels = args->labels + i * length;
    for (int64_t x = 0; args->by_byte && x < length; x++)
        labels[x] = args->by_byte[values[x]];
    for (int64_t x = 0; !args->by_byte && x < length; x++)
        labels[x] =
            label_of(args->phases, args->phase_count, tufa_value_load(values + x * size, args->volume.type));

    for (int64_t x = 0; args->held_axis >= 0 && x < length; x++) {
        const int64_t along = args->held_axis == 0   ? x
                              : args->held_axis == 1 ? i % extents[1]
                                                     : i / extents[1];
        if (labels[x] && (along == 0 || along == extents[args->held_axis] - 1))
            labels[x] += along == 0 ? TF_INLET : TF_OUTLET;
    }
}

typedef struct {
    tufa_topology topology;
    const uint8_t *labels;
    int64_t *counts; /* by label */
} tally_args;

/* Takes 4 blocks. */
TF_ELEMENT(tally_labels, tally_args)
{
    const tufa_topology *topology = &args->topology;
    const int64_t words = (int64_t)topology->block_count * TUFA_BLOCK_WORDS;
    uint16_t counts[256] = {};
    for (int64_t word = i * 4 * TUFA_BLOCK_WORDS, end = TF_MIN(word + (int64_t)4 * TUFA_BLOCK_WORDS, words);
         word < end; word++)
        for (uint64_t rest = tf_own_mask(topology, word); rest; rest &= rest - 1)
            counts[args->labels[tufa_word_slot(topology->words[word], tf_lowest_bit(rest))]]++;
    for (int label = 0; label < 256; label++)
        if (counts[label])
            tf_atomic_add(&args->counts[label], counts[label]);
}
