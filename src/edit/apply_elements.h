/* Carries a field's values from a grid's old layout to its new one. */
#include "edit/nearest.h"

enum {
    BLOCK_GROUPS = TUFA_BLOCK_CELLS / (int)TF_GROUP_CELLS,
    BLOCK_SHARES = 32, /* the elements that copy a block: a warp, on a GPU */
    MOST_SHARE_PIECES = (int)TUFA_BLOCK_CELLS / BLOCK_SHARES,
};

/* Of a block in the new layout. */
typedef struct __attribute__((aligned(16))) {
    int64_t from, to; /* the first slots */
    int32_t old_block;
    int32_t whole_groups; /* of slots, which move as they are; none if its cells changed */
} block_move;

typedef struct {
    tufa_topology before, after;
    block_move *moves;
    int32_t *changed;        /* the new blocks whose cells changed, in any order */
    uint32_t *changed_tally; /* their number */

    const char *from;
    char *to;
    tufa_type type;
    tufa_filling filling;

    /* Only once a filling needs the nearest cells. */
    int32_t *old_neighbors; /* of each in `changed` */
    tf_search_rows rows;
} carry_args;

TF_ELEMENT(match_block, carry_args)
{
    const int32_t old = tufa_topology_find(&args->before, args->after.origins[i]);
    const tufa_word *words = args->after.words + i * TUFA_BLOCK_WORDS;
    block_move move = {0, words->first_slot, old, 0};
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
    if (!move.whole_groups)
        args->changed[tf_atomic_increment(args->changed_tally)] = (int32_t)i;
}

TF_ELEMENT(link_old_neighbor, carry_args)
{
    const int dims = args->after.dims, count = tufa_neighbor_count(dims);
    const tufa_point origin = args->after.origins[args->changed[i / count]];
    args->old_neighbors[i] =
        tufa_topology_find(&args->before, tf_origin_beside(dims, origin, (int)(i % count)));
}

/* All loads come before the stores, so that they are in flight together. */
TF_INLINE void copy_pieces(uint64_t *to, const uint64_t *from, int share, int each, int64_t pieces)
{
    uint64_t held[MOST_SHARE_PIECES] = {};
    TF_UNROLLED
    for (int k = 0; k < each; k++)
        if (tf_item_of(share, k, each) < pieces)
            held[k] = from[tf_item_of(share, k, each)];
    TF_UNROLLED
    for (int k = 0; k < each; k++)
        if (tf_item_of(share, k, each) < pieces)
            to[tf_item_of(share, k, each)] = held[k];
}

/* A group is `size` pieces of 8 bytes. */
TF_INLINE void copy_share(const carry_args *args, block_move move, int share, int size)
{
    const uint64_t *from = (const uint64_t *)(args->from + move.from * size);
    uint64_t *to = (uint64_t *)(args->to + move.to * size);
    const int pieces = move.whole_groups * size, each = BLOCK_GROUPS * size / BLOCK_SHARES;
    if (move.whole_groups == BLOCK_GROUPS) /* without a bound to test, the copy vectorises */
        copy_pieces(to, from, share, each, INT64_MAX);
    else if (tf_item_of(share, 0, each) < pieces)
        copy_pieces(to, from, share, each, pieces);
}

TF_ELEMENT(copy_unchanged_share, carry_args)
{
    const block_move move = args->moves[i / BLOCK_SHARES];
    const int share = (int)(i % BLOCK_SHARES);
    switch (tufa_type_size(args->type)) { /* as a constant, it keeps the pieces in registers */
    case 1: copy_share(args, move, share, 1); break;
    case 2: copy_share(args, move, share, 2); break;
    case 4: copy_share(args, move, share, 4); break;
    default: copy_share(args, move, share, 8); break;
    }
}

TF_ELEMENT(carry_changed_group, carry_args)
{
    const int32_t entry = (int32_t)(i / BLOCK_GROUPS), block = args->changed[entry];
    const int32_t old_block = args->moves[block].old_block;
    const int group = (int)(i % BLOCK_GROUPS);
    const int size = tufa_type_size(args->type), first = group * TF_GROUP_CELLS;
    const tufa_word word = args->after.words[(int64_t)block * TUFA_BLOCK_WORDS + first / TF_WORD_CELLS];
    const unsigned cells = word.mask >> first % TF_WORD_CELLS & 0xff;
    const unsigned fresh = cells & ~tf_group_cells(&args->before, old_block, first);
    const tf_search search = {&args->before, args->old_neighbors, &args->rows, entry, first};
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

typedef struct {
    int64_t *live_version, version;
} version_args;

TF_ELEMENT(publish_version, version_args)
{
    args->live_version[i] = args->version;
}
