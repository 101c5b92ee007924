/* Finds which cells a lattice steps, and what lies around each block. */
#include "core/element.h"
#include "lattice/lattice.h"

typedef struct {
    tufa_topology topology;
    tf_place_table places;
    uint64_t *stepped;
    uint8_t *contents, *surroundings; /* a tf_surroundings for each block alone, and with its neighbours */
} cells_args;

/* A bit for each stored cell of a word, in the order of their slots. */
TF_INLINE uint64_t stepped_ranks(const cells_args *args, int64_t number)
{
    const tufa_word word = args->topology.words[number];
    const uint64_t own = tf_own_mask(&args->topology, number);
    const tf_place_table *places = &args->places;
    if (own == word.mask && !places->labels)
        return own ? ~(uint64_t)0 >> (TF_WORD_CELLS - tufa_popcount(own)) : 0;
    uint64_t ranks = 0;
    for (uint64_t rest = own; rest; rest &= rest - 1) {
        const int64_t slot = tufa_word_slot(word, tf_lowest_bit(rest));
        if (!places->labels || !places->boundaries[TUFA_CODE_REGION_ + places->labels[slot]])
            ranks |= (uint64_t)1 << (slot - word.first_slot);
    }
    return ranks;
}

TF_ELEMENT(mark_stepped_cells, cells_args)
{
    int count = 0;
    for (int64_t number = i * TUFA_BLOCK_WORDS; number < (i + 1) * TUFA_BLOCK_WORDS; number++) {
        const uint64_t ranks = stepped_ranks(args, number);
        const int64_t first = args->topology.words[number].first_slot;
        if (ranks)
            tf_atomic_or(&args->stepped[first / 64], ranks << first % 64);
        if (first % 64 && ranks >> (64 - first % 64))
            tf_atomic_or(&args->stepped[first / 64 + 1], ranks >> (64 - first % 64));
        count += tufa_popcount(ranks);
    }
    args->contents[i] = count < tf_block_count_cells(&args->topology, i) ? TF_AMID_IDLE
                        : count < TUFA_BLOCK_CELLS                       ? TF_AMID_RAGGED
                                                                         : TF_AMID_FULL;
}

TF_ELEMENT(survey_surroundings, cells_args)
{
    int worst = TF_AMID_FULL;
    for (int k = 0; k < tufa_neighbor_count(args->topology.dims); k++) {
        const int32_t block = tufa_block_neighbor(&args->topology, (int32_t)i, k);
        const int contents = block == TUFA_ABSENT ? (int)TF_AMID_RAGGED : args->contents[block];
        worst = TF_MAX(worst, contents);
    }
    args->surroundings[i] = (uint8_t)worst;
}
