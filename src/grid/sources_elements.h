/* Turns a box, or a mask over it, into one patch for each block that it touches. */
#include <string.h>

#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    int dims;
    tufa_dense mask; /* without data, every cell of its box is active */
    tf_tiling blocks;
    tufa_point *origins;
    uint64_t *masks;
} cover_args;

/* A bit for each of 8 bytes that is not zero. */
TF_INLINE unsigned nonzero_bytes(const char *address)
{
    uint64_t bytes;
#ifdef __CUDACC__
    memcpy(&bytes, __builtin_assume_aligned(address, 8), 8);
#else
    memcpy(&bytes, address, 8);
#endif
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7fULL;
    const uint64_t high_bits = (((bytes & low_bits) + low_bits) | bytes) & ~low_bits;
    return (unsigned)((high_bits >> 7) * 0x0102040810204080ULL >> 56);
}

TF_INLINE unsigned read_group(const tufa_dense *mask, tufa_point first)
{
    unsigned inside = tf_group_in_box(first, &mask->box), bits = 0;
    if (!mask->data || !inside)
        return inside;
    tufa_dense_accessor accessor = tufa_dense_access(mask);
    tufa_dense_set(&accessor, first.at[0], first.at[1], first.at[2]);
    const bool loadable = mask->space == TUFA_HOST_MEMORY || (uintptr_t)accessor.cell % 8 == 0;
    if (inside == 0xff && mask->strides[0] == 1 && loadable)
        return nonzero_bytes(accessor.cell);
    for (; inside; inside &= inside - 1) {
        const int x = tf_lowest_bit(inside);
        bits |= (unsigned)(tufa_value_load(tufa_dense_address(&accessor, x, 0, 0, 0), mask->type) != 0) << x;
    }
    return bits;
}

TF_ELEMENT(place_patch, cover_args)
{
    args->origins[i] = tf_tile_origin(&args->blocks, i);
}

TF_ELEMENT(cover_word, cover_args)
{
    const tufa_point origin = args->origins[i / TUFA_BLOCK_WORDS];
    const int first = (int)(i % TUFA_BLOCK_WORDS) * TF_WORD_CELLS;
    uint64_t bits = 0;
    for (int bit = 0; bit < TF_WORD_CELLS; bit += TF_GROUP_CELLS)
        bits |= (uint64_t)read_group(&args->mask, tf_cell_of(args->dims, origin, first + bit)) << bit;
    args->masks[i] = bits;
}
