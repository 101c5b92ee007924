/* Moves values between a dense array and a field or another array, a group of cells at a time. */
#include <string.h>

#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_sparse_accessor field; /* its data starts at the first component to move */
    tufa_dense array;
    tf_tiling groups;
    bool exporting;
    double inactive;
} transfer_args;

TF_INLINE void convert(void *to, tufa_type to_type, const void *from, tufa_type from_type)
{
    if (to_type == TUFA_F32 && from_type == TUFA_F32)
        *(float *)to = *(const float *)from;
    else
        tufa_value_store(to, to_type, tufa_value_load(from, from_type));
}

TF_ELEMENT(transfer_group, transfer_args)
{
    const tufa_topology *topology = &args->field.topology;
    const tufa_dense *array = &args->array;
    const tufa_point first = tf_tile_origin(&args->groups, i);
    const unsigned in_grid = tf_group_in_box(first, &topology->box);
    const int64_t block = in_grid ? tufa_topology_find(topology, first) : TUFA_ABSENT;
    const int offset = tufa_topology_offset(topology, first), bit = offset % TF_WORD_CELLS;
    tufa_word word = {0, 0};
    if (block != TUFA_ABSENT)
        word = topology->words[block * TUFA_BLOCK_WORDS + offset / TF_WORD_CELLS];
    const unsigned active = (unsigned)(word.mask >> bit) & in_grid;

    tufa_dense_accessor dense = tufa_dense_access(array);
    unsigned rest = tf_group_in_box(first, &array->box) & (args->exporting ? 0xff : active);
    for (; rest; rest &= rest - 1) {
        const int x = tf_lowest_bit(rest);
        const int64_t slot = tufa_word_slot(word, bit + x);
        tufa_dense_set(&dense, first.at[0] + x, first.at[1], first.at[2]);
        for (int f = 0; f < array->components; f++) {
            void *outer = tufa_dense_address(&dense, 0, 0, 0, f),
                 *inner = tufa_sparse_address(&args->field, slot, f);
            if (!args->exporting)
                convert(inner, args->field.type, outer, array->type);
            else if (active >> x & 1)
                convert(outer, array->type, inner, args->field.type);
            else
                tufa_value_store(outer, array->type, args->inactive);
        }
    }
}

typedef struct {
    tufa_dense to, from; /* of one type, over one box */
    tf_tiling rows;
} repack_args;

TF_ELEMENT(repack_row, repack_args)
{
    const tufa_point first = tf_tile_origin(&args->rows, i);
    tufa_dense_accessor to = tufa_dense_access(&args->to), from = tufa_dense_access(&args->from);
    tufa_dense_set(&to, first.at[0], first.at[1], first.at[2]);
    tufa_dense_set(&from, first.at[0], first.at[1], first.at[2]);
    const int size = tufa_type_size(args->to.type), length = args->rows.edges[0];
    const int together = to.strides[0] == size && from.strides[0] == size ? length : 1;
    for (int f = 0; f < args->to.components; f++)
        for (int x = 0; x < length; x += together)
            memcpy(tufa_dense_address(&to, x, 0, 0, f), tufa_dense_address(&from, x, 0, 0, f),
                   (size_t)together * size);
}
