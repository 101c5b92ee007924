/* Union-find over slots, a run at a time: a run is a word's active cells in a row along x. Image cells take
 * part like any other, and are joined to their sources.
 *
 * One array serves throughout. It holds links, then ~number in each root, and at last each cell's number. */
#include <tufa/components.h>

#include "grid/grid.h"
#include "solve/union_find.h"

typedef struct {
    tufa_topology topology;
    const tf_image *images;
    int32_t *links;
    int64_t *first_numbers; /* of each block's roots */
    tufa_component *components;
    uint64_t *faces; /* of each component: a bit for each face of the box that it touches */
} labelling_args;

/* The cells of one row of a word. */
TF_INLINE int row_length(int dims)
{
    return TF_MIN(tufa_block_edge(dims, 0), (int)TF_WORD_CELLS);
}

TF_INLINE uint64_t row_starts(int dims)
{
    return dims == 3 ? 0x0101010101010101ULL : dims == 2 ? 0x0000000100000001ULL : 1;
}

TF_INLINE uint64_t run_starts(int dims, uint64_t cells)
{
    return cells & (~(cells << 1) | row_starts(dims));
}

/* The run of `cells` that begins at the lowest of `starts`. */
TF_INLINE uint64_t first_run(uint64_t cells, uint64_t starts)
{
    const uint64_t later = starts & (starts - 1);
    return cells & ((later & -later) - (starts & -starts));
}

/* The cells that lie one row after these, within the word. */
TF_INLINE uint64_t next_row(int dims, uint64_t cells)
{
    return dims == 1 ? 0 : cells << row_length(dims);
}

TF_INLINE int32_t first_slot_of(tufa_word word, uint64_t cells)
{
    return (int32_t)tufa_word_slot(word, tf_lowest_bit(cells));
}

/* Joins each of a word's `cells` to the cell of another word whose bit is `shift` higher. */
TF_INLINE void join_cells(int32_t *links, tufa_word word, uint64_t cells, tufa_word other, int shift)
{
    for (; cells; cells &= cells - 1)
        tf_unite(links, first_slot_of(word, cells),
                 (int32_t)tufa_word_slot(other, tf_lowest_bit(cells) + shift));
}

TF_ELEMENT(join_within_word, labelling_args)
{
    const int dims = args->topology.dims;
    const tufa_word word = args->topology.words[i];
    int32_t slot = (int32_t)word.first_slot;
    for (uint64_t starts = run_starts(dims, word.mask); starts; starts &= starts - 1) {
        const int32_t head = slot, end = head + tufa_popcount(first_run(word.mask, starts));
        for (; slot < end; slot++)
            args->links[slot] = head;
    }
    const uint64_t overlaps = word.mask & next_row(dims, word.mask);
    join_cells(args->links, word, run_starts(dims, overlaps), word, -row_length(dims));
}

/* Joins a word to the one before it along an axis. */
TF_INLINE void join_backward(const labelling_args *args, int64_t index, int axis)
{
    const tufa_topology *topology = &args->topology;
    const int dims = topology->dims, offset = (int)(index % TUFA_BLOCK_WORDS) * TF_WORD_CELLS;
    const tufa_location before = tufa_block_locate(dims, tufa_block_coordinate(dims, offset, 0) - (axis == 0),
                                                   tufa_block_coordinate(dims, offset, 1) - (axis == 1),
                                                   tufa_block_coordinate(dims, offset, 2) - (axis == 2));
    const int32_t own = (int32_t)(index / TUFA_BLOCK_WORDS);
    const int64_t block = before.outside ? tufa_block_neighbor(topology, own, before.neighbor) : own;
    if (block == TUFA_ABSENT)
        return;
    const tufa_word word = topology->words[index];
    const tufa_word other = topology->words[block * TUFA_BLOCK_WORDS + before.offset / TF_WORD_CELLS];
    const int shift = before.offset % TF_WORD_CELLS;
    const uint64_t pairs = word.mask & other.mask >> shift & (axis == 0 ? row_starts(dims) : ~0ULL);
    /* A pair next to an earlier one is joined through it. */
    join_cells(args->links, word, run_starts(dims, pairs) & ~next_row(dims, pairs), other, shift);
}

TF_ELEMENT(join_words, labelling_args)
{
    for (int axis = 0; axis < args->topology.dims && args->topology.words[i].mask; axis++)
        join_backward(args, i, axis);
}

TF_ELEMENT(join_image, labelling_args)
{
    tf_unite(args->links, (int32_t)args->images[i].image, (int32_t)args->images[i].source);
}

/* Also links each run's first cell straight to its root. */
TF_ELEMENT(count_sets, labelling_args)
{
    int64_t roots = 0;
    for (int64_t index = i * TUFA_BLOCK_WORDS; index < (i + 1) * TUFA_BLOCK_WORDS; index++) {
        const tufa_word word = args->topology.words[index];
        for (uint64_t starts = run_starts(args->topology.dims, word.mask); starts; starts &= starts - 1) {
            const int32_t head = first_slot_of(word, starts);
            roots += tf_flatten(args->links, head) == head;
        }
    }
    args->first_numbers[i] = roots;
}

TF_ELEMENT(number_set_roots, labelling_args)
{
    int32_t number = (int32_t)args->first_numbers[i];
    if (i + 1 < args->topology.block_count && args->first_numbers[i + 1] == number)
        return;
    for (int64_t index = i * TUFA_BLOCK_WORDS; index < (i + 1) * TUFA_BLOCK_WORDS; index++) {
        const tufa_word word = args->topology.words[index];
        for (uint64_t starts = run_starts(args->topology.dims, word.mask); starts; starts &= starts - 1) {
            const int32_t head = first_slot_of(word, starts);
            if (args->links[head] == head)
                args->links[head] = ~number++;
        }
    }
}

/* The number for a run that has none yet. Its root holds ~number, or the number if its turn came first. */
TF_INLINE int32_t number_of_run(const int32_t *links, int32_t head)
{
    const int32_t link = tf_atomic_load(&links[head]);
    const int32_t held = link < 0 ? link : tf_atomic_load(&links[link]);
    return held < 0 ? ~held : held;
}

/* Counts the cells too, with one atomic addition for each stretch of runs in the same component. */
TF_ELEMENT(number_cells, labelling_args)
{
    int32_t current = 0;
    int64_t cells = 0;
    for (int64_t index = i * TUFA_BLOCK_WORDS; index < (i + 1) * TUFA_BLOCK_WORDS; index++) {
        const tufa_word word = args->topology.words[index];
        const uint64_t own = tf_own_mask(&args->topology, index);
        int32_t slot = (int32_t)word.first_slot;
        for (uint64_t starts = run_starts(args->topology.dims, word.mask); starts; starts &= starts - 1) {
            const uint64_t run = first_run(word.mask, starts);
            const int32_t number = number_of_run(args->links, slot);
            if (number != current && cells) {
                tf_atomic_add(&args->components[current].cells, cells);
                cells = 0;
            }
            current = number;
            cells += tufa_popcount(run & own);
            for (const int32_t end = slot + tufa_popcount(run); slot < end; slot++)
                tf_atomic_store(&args->links[slot], number);
        }
    }
    if (cells)
        tf_atomic_add(&args->components[current].cells, cells);
}

/* Marks the components that have a cell of this block on a face of the box. */
TF_INLINE void mark_face(const labelling_args *args, int64_t block, int axis, int side)
{
    const tufa_topology *topology = &args->topology;
    const tufa_point origin = topology->origins[block];
    const int32_t at = side ? topology->box.hi[axis] - 1 : topology->box.lo[axis];
    if (at < origin.at[axis] || at - origin.at[axis] >= tufa_block_edge(topology->dims, axis))
        return;
    tufa_box layer = topology->box;
    layer.lo[axis] = at;
    layer.hi[axis] = at + 1;
    int32_t marked = -1;
    for (int index = 0; index < TUFA_BLOCK_WORDS; index++) {
        const tufa_word word = topology->words[block * TUFA_BLOCK_WORDS + index];
        const uint64_t cells = word.mask & tf_word_in_box(topology->dims, origin, index, &layer);
        for (uint64_t starts = run_starts(topology->dims, cells); starts; starts &= starts - 1) {
            const int32_t number = args->links[first_slot_of(word, starts)];
            if (number != marked)
                tf_atomic_or(&args->faces[number], (uint64_t)1 << (2 * axis + side));
            marked = number;
        }
    }
}

TF_ELEMENT(mark_faces, labelling_args)
{
    for (int face = 0; face < 2 * args->topology.dims; face++)
        if (!args->topology.periodic[face / 2])
            mark_face(args, i, face / 2, face % 2);
}

TF_ELEMENT(decide_spans, labelling_args)
{
    for (int axis = 0; axis < 3; axis++)
        args->components[i].spans[axis] = (args->faces[i] >> 2 * axis & 3) == 3;
}

typedef struct {
    const int32_t *numbers; /* 0 between blocks */
    tufa_component *components;
    int axis;
    uint8_t *values;
} spanning_args;

TF_ELEMENT(clear_unless_spanning, spanning_args)
{
    if (!args->components[args->numbers[i]].spans[args->axis])
        args->values[i] = 0;
}
