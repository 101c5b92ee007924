/* Carries a field's values from a grid's old layout to its new one. */
#include "edit/nearest.h"

enum {
    BLOCK_GROUPS = TUFA_BLOCK_CELLS / (int)TF_GROUP_CELLS,
    CHANGED = -1,
};

/* Of a block in the new layout. */
typedef struct __attribute__((aligned(16))) {
    int64_t from, to; /* the first slots */
    int32_t old_block;
    int32_t whole_groups; /* of slots, which move as they are; or CHANGED */
} block_move;

typedef struct {
    tufa_topology before, after;
    block_move *moves;

    const char *from;
    char *to;
    tufa_type type;
    tufa_filling filling;

    /* Only once a filling needs the nearest cells. */
    int32_t *old_neighbors; /* of each new block that changed */
    tf_search_rows rows;
} carry_args;

TF_ELEMENT(match_block, carry_args)
{
    const int32_t old = tufa_topology_find(&args->before, args->after.origins[i]);
    const tufa_word *words = args->after.words + i * TUFA_BLOCK_WORDS;
    block_move move = {0, words->first_slot, old, CHANGED};
    if (old != TUFA_ABSENT) {
        const tufa_word *old_words = args->before.words + (int64_t)old * TUFA_BLOCK_WORDS;
        uint64_t difference = 0;
        for (int word = 0; word < TUFA_BLOCK_WORDS; word++)
            difference |= words[word].mask ^ old_words[word].mask;
        move.from = old_words->first_slot;
        if (!difference)
            move.whole_groups = (int32_t)tf_divide_up(tf_block_count_cells(&args->after, i), TF_GROUP_CELLS);
    }
    args->moves[i] = move;
}

TF_ELEMENT(link_old_neighbor, carry_args)
{
    const int dims = args->after.dims, count = tufa_neighbor_count(dims);
    if (args->moves[i / count].whole_groups == CHANGED)
        args->old_neighbors[i] = tufa_topology_find(
            &args->before, tf_origin_beside(dims, args->after.origins[i / count], (int)(i % count)));
}

typedef struct __attribute__((aligned(16))) {
    uint64_t halves[2];
} sixteen_bytes;

TF_INLINE void copy_group(char *to, const char *from, int size)
{
    if (size == 1) {
        *(uint64_t *)to = *(const uint64_t *)from;
        return;
    }
    for (int piece = 0; piece < size / 2; piece++)
        ((sixteen_bytes *)to)[piece] = ((const sixteen_bytes *)from)[piece];
}

TF_INLINE void carry_cells(const carry_args *args, int32_t block, int32_t old_block, int group)
{
    const int size = tufa_type_size(args->type), first = group * TF_GROUP_CELLS;
    const tufa_word word = args->after.words[(int64_t)block * TUFA_BLOCK_WORDS + first / TF_WORD_CELLS];
    const unsigned cells = word.mask >> first % TF_WORD_CELLS & 0xff;
    const unsigned fresh = cells & ~tf_group_cells(&args->before, old_block, first);
    const tf_search search = {&args->before, args->old_neighbors, &args->rows, block, first};
    const tf_nearest nearest = tf_nearest_find(&search, args->filling.from_nearest ? fresh : 0);

    int64_t slot = tufa_word_slot(word, first % TF_WORD_CELLS);
    for (unsigned rest = cells; rest; rest &= rest - 1, slot++) {
        const int x = tf_lowest_bit(rest);
        const int64_t source = fresh >> x & 1 ? tf_nearest_slot(&search, &nearest, x)
                                              : tufa_block_slot(&args->before, old_block, first + x);
        if (source == TUFA_ABSENT)
            tufa_value_store(args->to + slot * size, args->type, args->filling.value);
        else
            tf_copy_value(args->to, slot, args->from, source, size);
    }
    /* The gap after a block holds zeros, as in a new field. */
    for (; group == BLOCK_GROUPS - 1 && slot % TF_SLOT_ALIGNMENT; slot++)
        tufa_value_store(args->to + slot * size, args->type, 0);
}

TF_ELEMENT(carry_group, carry_args)
{
    const block_move move = args->moves[i / BLOCK_GROUPS];
    const int group = (int)(i % BLOCK_GROUPS), size = tufa_type_size(args->type),
              first = group * TF_GROUP_CELLS;
    if (move.whole_groups == CHANGED)
        carry_cells(args, (int32_t)(i / BLOCK_GROUPS), move.old_block, group);
    else if (group < move.whole_groups)
        copy_group(args->to + (move.to + first) * size, args->from + (move.from + first) * size, size);
}

typedef struct {
    int64_t *live_version, version;
} version_args;

TF_ELEMENT(publish_version, version_args)
{
    args->live_version[i] = args->version;
}
