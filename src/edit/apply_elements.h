/* Carries a field's values from a grid's old layout to its new one. */
#include "core/element.h"
#include "edit/edit.h"

enum {
    BLOCK_GROUPS = TUFA_BLOCK_CELLS / (int)TF_GROUP_CELLS,
    SEARCH_EDGE = 2 * TUFA_MAX_RADIUS + 1,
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
    int step_count;
    int8_t steps[SEARCH_EDGE * SEARCH_EDGE * SEARCH_EDGE][3]; /* to the cells around, the nearest first */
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

TF_INLINE int64_t nearest_old_slot(const carry_args *args, tufa_point cell)
{
    int64_t slot = TUFA_ABSENT;
    for (int k = 0; k < args->step_count && slot == TUFA_ABSENT; k++) {
        const int8_t *step = args->steps[k];
        const tufa_point other = {{cell.at[0] + step[0], cell.at[1] + step[1], cell.at[2] + step[2]}};
        slot = tf_cell_slot(&args->before, other);
    }
    return slot;
}

TF_INLINE void carry_cells(const carry_args *args, int32_t block, int32_t old_block, int group)
{
    const int size = tufa_type_size(args->type), first = group * TF_GROUP_CELLS;
    const tufa_word word = args->after.words[(int64_t)block * TUFA_BLOCK_WORDS + first / TF_WORD_CELLS];
    int64_t slot = tufa_word_slot(word, first % TF_WORD_CELLS);
    for (uint64_t rest = word.mask >> first % TF_WORD_CELLS & 0xff; rest; rest &= rest - 1, slot++) {
        const int offset = first + tf_lowest_bit(rest);
        int64_t source = tufa_block_slot(&args->before, old_block, offset);
        if (source == TUFA_ABSENT && args->filling.from_nearest)
            source = nearest_old_slot(args, tufa_block_cell(&args->after, block, offset));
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
