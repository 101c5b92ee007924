/* Picks the cells that an edit adds or removes. */
#include "core/element.h"
#include "edit/edit.h"

/* Of a list of cells. */
typedef struct {
    int64_t outside; /* 1 + the index of one that lies outside the box */
    int64_t changes; /* whether any would be added or removed */
} list_findings;

typedef struct {
    tufa_topology topology;
    uint64_t *masks; /* of its blocks */

    const char *values;
    tufa_type type;
    tufa_selection selection;
    int least_byte, byte_count; /* the same range, for TUFA_U8 */

    tufa_point *cells;
    bool adds;
    list_findings *findings;

    tufa_box box;
    tufa_topology other;
    bool is_aligned; /* whether its blocks coincide with ours */
    bool keeps_shared;
    tf_patches added;
} edit_args;

TF_ELEMENT(copy_word_mask, edit_args)
{
    args->masks[i] = args->topology.words[i].mask;
}

/* Without a branch, which would often miss. */
TF_INLINE unsigned is_selected(const edit_args *args, double value)
{
    return ((value >= args->selection.lo) & (value <= args->selection.hi)) != args->selection.outside;
}

TF_ELEMENT(select_group, edit_args)
{
    const tufa_word word = args->topology.words[i / TF_GROUP_CELLS];
    const int first = (int)(i % TF_GROUP_CELLS) * TF_GROUP_CELLS, size = tufa_type_size(args->type);
    const char *address = args->values + tufa_word_slot(word, first) * size;
    const unsigned active = word.mask >> first & 0xff;
    unsigned selected = 0;
    if (active == 0xff && args->type == TUFA_U8) /* bytes are so cheap to step that this loop counts */
        for (int k = 0; k < TF_GROUP_CELLS; k++)
            selected |= (unsigned)(((uint8_t)address[k] - (unsigned)args->least_byte <
                                    (unsigned)args->byte_count) != args->selection.outside)
                        << k;
    else
        for (unsigned rest = active; rest; rest &= rest - 1, address += size)
            selected |= (rest & -rest) * is_selected(args, tufa_value_load(address, args->type));
    ((uint8_t *)args->masks)[i] = (uint8_t)selected;
}

TF_ELEMENT(drop_image_cells, edit_args)
{
    args->masks[i] &= tf_own_mask(&args->topology, i);
}

TF_ELEMENT(drop_box, edit_args)
{
    const tufa_point origin = args->topology.origins[i / TUFA_BLOCK_WORDS];
    args->masks[i] &= ~tf_word_in_box(args->topology.dims, origin, (int)(i % TUFA_BLOCK_WORDS), &args->box);
}

/* Wraps a listed cell, and if it is to go, takes it out of the masks. */
TF_ELEMENT(take_listed_cell, edit_args)
{
    const tufa_topology *topology = &args->topology;
    tufa_point cell = args->cells[i];
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] = tufa_topology_wrap(topology, axis, cell.at[axis]);
    args->cells[i] = cell;
    if (!tufa_box_contains(&topology->box, cell.at[0], cell.at[1], cell.at[2])) {
        tf_atomic_max(&args->findings->outside, args->adds ? i + 1 : 0);
        return;
    }
    const int32_t block = tufa_topology_find(topology, cell);
    const int offset = tufa_topology_offset(topology, cell);
    if ((tufa_block_slot(topology, block, offset) == TUFA_ABSENT) != args->adds)
        return;
    tf_atomic_max(&args->findings->changes, 1);
    if (!args->adds)
        tf_atomic_and(&args->masks[(int64_t)block * TUFA_BLOCK_WORDS + offset / TF_WORD_CELLS],
                      ~((uint64_t)1 << offset % TF_WORD_CELLS));
}

/* Those cells of a word of ours that the other grid has. */
TF_INLINE uint64_t shared_cells(const edit_args *args, tufa_point origin, int word)
{
    const tufa_topology *other = &args->other;
    const uint64_t in_box = tf_word_in_box(other->dims, origin, word, &other->box);
    if (in_box && args->is_aligned) {
        const int64_t block = tufa_topology_find(other, origin);
        return block == TUFA_ABSENT ? 0 : other->words[block * TUFA_BLOCK_WORDS + word].mask & in_box;
    }
    uint64_t shared = 0;
    for (uint64_t rest = in_box; rest; rest &= rest - 1)
        if (tf_cell_slot(other,
                         tf_cell_of(other->dims, origin, word * TF_WORD_CELLS + tf_lowest_bit(rest))) >= 0)
            shared |= rest & -rest;
    return shared;
}

TF_ELEMENT(compare_word, edit_args)
{
    const uint64_t shared =
        shared_cells(args, args->topology.origins[i / TUFA_BLOCK_WORDS], i % TUFA_BLOCK_WORDS);
    args->masks[i] &= args->keeps_shared ? shared : ~shared;
}

/* A block of the other grid meets up to two of ours along each axis. A patch for each holds what it shares
 * with the other grid, and repeats do no harm. */
TF_ELEMENT(adopt_word, edit_args)
{
    const int dims = args->other.dims, corners = args->is_aligned ? 1 : 1 << dims,
              word = i % TUFA_BLOCK_WORDS;
    const int64_t patch = i / TUFA_BLOCK_WORDS;
    tufa_point origin = args->other.origins[patch / corners];
    for (int axis = 0; axis < dims; axis++) {
        const int edge = tufa_block_edge(dims, axis);
        origin.at[axis] += (int)(patch % corners >> axis & 1) * (edge - 1);
        origin.at[axis] -= (origin.at[axis] - args->topology.box.lo[axis]) & (edge - 1);
    }
    if (word == 0)
        args->added.cells[patch] = origin;
    args->added.masks[i] = shared_cells(args, origin, word);
}
