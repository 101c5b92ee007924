/* Lists the blocks that clouds touch, and marks their cells in a patch for each. */
#include "core/element.h"
#include "coupling/cloud.h"

typedef struct {
    tf_clouds clouds;
    int64_t *first_keys; /* by slot; before the scan, the number of its keys */
    uint64_t *keys;
    tf_patches patches; /* one for each distinct key */
} cover_args;

/* Keeps one cell of each block. */
TF_INLINE void thin_to_blocks(tf_span *span)
{
    int kept = 0;
    for (int k = 0; k < span->count; k++)
        if (k == 0 || span->blocks[k] != span->blocks[k - 1])
            span->cells[kept++] = span->cells[k];
    span->count = kept;
}

/* Counts the keys while there is no room for them yet. */
TF_ELEMENT(key_cloud_blocks, cover_args)
{
    tf_span x, y, z;
    tf_cloud_spans(&args->clouds, i, &x, &y, &z);
    thin_to_blocks(&x), thin_to_blocks(&y), thin_to_blocks(&z);
    const int count = x.count * y.count * z.count;
    if (!args->keys)
        args->first_keys[i] = count;
    for (int k = 0; k < count && args->keys; k++) {
        const tufa_point cell = {
            {x.cells[k % x.count], y.cells[k / x.count % y.count], z.cells[k / x.count / y.count]}};
        args->keys[args->first_keys[i] + k] = tf_block_key(&args->clouds.topology, cell);
    }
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
    const tufa_topology *topology = &args->clouds.topology;
    tf_span x, y, z;
    tf_cloud_spans(&args->clouds, i, &x, &y, &z);
    int64_t patch = 0;
    for (int row = 0; row < y.count * z.count; row++) {
        for (int k = 0; k < x.count; k++) {
            const tufa_point cell = {{x.cells[k], y.cells[row % y.count], z.cells[row / y.count]}};
            const uint64_t key = tf_block_key(topology, cell);
            if (key != args->keys[patch])
                patch = patch_with_key(args, key);
            const int offset = tufa_topology_offset(topology, cell);
            tf_atomic_or(&args->patches.masks[patch * TUFA_BLOCK_WORDS + offset / TF_WORD_CELLS],
                         (uint64_t)1 << offset % TF_WORD_CELLS);
        }
    }
}
