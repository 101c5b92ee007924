/* Lists the blocks that clouds touch, and marks their cells in a patch for each. */
#include "core/element.h"
#include "coupling/cloud.h"

typedef struct {
    tf_clouds clouds;
    int64_t *first_keys; /* by slot; before the scan, the number of its keys */
    uint64_t *keys;
    tf_patches patches; /* one for each distinct key */
} cover_args;

/* Counts the keys while there is no room for them yet. */
TF_ELEMENT(key_cloud_blocks, cover_args)
{
    tf_spans spans;
    (void)tf_cloud_spans(&args->clouds, i, &spans);
    if (!args->keys) {
        args->first_keys[i] = (int64_t)spans.x.block_count * spans.y.block_count * spans.z.block_count;
        return;
    }
    uint64_t *key = args->keys + args->first_keys[i];
    TF_FOR_SPANS (x, y, z, &spans, block_count)
        *key++ = tf_block_key(&args->clouds.topology, tf_spans_origin(&spans, x, y, z));
}

TF_ELEMENT(open_cloud_patch, cover_args)
{
    args->patches.cells[i] = tf_key_origin(&args->clouds.topology, args->keys[i]);
    for (int word = 0; word < TUFA_BLOCK_WORDS; word++)
        args->patches.masks[i * TUFA_BLOCK_WORDS + word] = 0;
}

TF_INLINE int64_t patch_with_key(const cover_args *args, uint64_t key)
{
    int64_t lo = 0, hi = args->patches.count - 1;
    while (lo < hi) {
        const int64_t middle = (lo + hi) / 2;
        if (args->keys[middle] < key)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
}

TF_ELEMENT(mark_cloud_cells, cover_args)
{
    tf_spans spans;
    int64_t patches[3][3][3];
    (void)tf_cloud_spans(&args->clouds, i, &spans);
    TF_FOR_SPANS (x, y, z, &spans, block_count)
        patches[z][y][x] =
            patch_with_key(args, tf_block_key(&args->clouds.topology, tf_spans_origin(&spans, x, y, z)));
    TF_FOR_SPANS (x, y, z, &spans, count) {
        const int64_t patch = patches[spans.z.blocks[z]][spans.y.blocks[y]][spans.x.blocks[x]];
        const int offset = tf_spans_offset(&spans, x, y, z);
        tf_atomic_or(&args->patches.masks[patch * TUFA_BLOCK_WORDS + offset / TF_WORD_CELLS],
                     (uint64_t)1 << offset % TF_WORD_CELLS);
    }
}
