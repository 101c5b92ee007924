/* Questions about a grid, answered for each block. */
#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_topology topology;
    tufa_box box;
    double *answers;
} query_args;

TF_ELEMENT(count_in_box, query_args)
{
    const tufa_topology *topology = &args->topology;
    const tufa_point first = topology->origins[i],
                     last = tufa_block_cell(topology, (int32_t)i, TUFA_BLOCK_CELLS - 1);
    if (tufa_box_contains(&args->box, first.at[0], first.at[1], first.at[2]) &&
        tufa_box_contains(&args->box, last.at[0], last.at[1], last.at[2])) {
        args->answers[i] = tf_block_count_cells(topology, i);
        return;
    }
    int count = 0;
    for (int word = 0; word < TUFA_BLOCK_WORDS; word++)
        count += tufa_popcount(topology->words[i * TUFA_BLOCK_WORDS + word].mask &
                               tf_word_in_box(topology->dims, first, word, &args->box));
    args->answers[i] = count;
}

enum {
    BOUNDS_COLUMNS = 6, /* the least coordinates negated, then the greatest */
};

TF_ELEMENT(bound_block, query_args)
{
    double *bounds = args->answers + i * BOUNDS_COLUMNS;
    tufa_box box = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
    for (int word = 0; word < TUFA_BLOCK_WORDS; word++) {
        const uint64_t mask = tf_own_mask(&args->topology, i * TUFA_BLOCK_WORDS + word);
        for (int bit = 0; bit < TF_WORD_CELLS; bit += TF_GROUP_CELLS) {
            const uint64_t group = mask >> bit & 0xff;
            const tufa_point first = tufa_block_cell(&args->topology, (int32_t)i, word * TF_WORD_CELLS + bit);
            for (int axis = 0; axis < 3 && group; axis++) {
                box.lo[axis] = TF_MIN(box.lo[axis], first.at[axis] + (axis ? 0 : tf_lowest_bit(group)));
                box.hi[axis] = TF_MAX(box.hi[axis], first.at[axis] + (axis ? 0 : tf_highest_bit(group)));
            }
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        bounds[axis] = -(double)box.lo[axis];
        bounds[3 + axis] = box.hi[axis];
    }
}

TF_INLINE bool slots_are_valid(const tufa_topology *topology, int64_t block)
{
    const tufa_word *words = topology->words + block * TUFA_BLOCK_WORDS;
    int64_t slot = words[0].first_slot;
    bool valid = slot >= 0 && slot % TF_SLOT_ALIGNMENT == 0;
    for (int word = 0; word < TUFA_BLOCK_WORDS; word++) {
        valid = valid && words[word].first_slot == slot;
        slot += tufa_popcount(words[word].mask);
    }
    const bool last = block + 1 == topology->block_count;
    const int64_t limit =
        last ? topology->slot_count - TF_SLOT_ALIGNMENT : words[TUFA_BLOCK_WORDS].first_slot;
    return valid && slot > words[0].first_slot && slot <= limit;
}

TF_INLINE bool links_are_valid(const tufa_topology *topology, int32_t block)
{
    const int count = tufa_neighbor_count(topology->dims);
    bool valid = tufa_block_neighbor(topology, block, count / 2) == block;
    for (int k = 0; k < count; k++) {
        const int32_t other = tufa_block_neighbor(topology, block, k);
        valid = valid &&
                other == tufa_topology_find(topology,
                                            tf_origin_beside(topology->dims, topology->origins[block], k)) &&
                (other == TUFA_ABSENT || tufa_block_neighbor(topology, other, count - 1 - k) == block);
    }
    return valid;
}

/* The block's number if it is broken, and otherwise -1. */
TF_ELEMENT(find_broken_block, query_args)
{
    const tufa_topology *topology = &args->topology;
    const bool ordered = i == 0 || tf_block_key(topology, topology->origins[i - 1]) <
                                       tf_block_key(topology, topology->origins[i]);
    args->answers[i] =
        ordered && slots_are_valid(topology, i) && links_are_valid(topology, (int32_t)i) ? -1 : (double)i;
}
