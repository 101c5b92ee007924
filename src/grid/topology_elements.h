/* The steps of building a topology from patches. */
#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_topology topology;
    tf_patches patches;
    uint64_t *keys;
    int64_t *first_slots;

    /* The topology's arrays, writable. */
    tufa_point *origins;
    tufa_word *words;
    int32_t *neighbors, *table;
} build_args;

TF_INLINE bool patch_is_empty(const tf_patches *patches, int64_t patch)
{
    uint64_t any = patches->masks ? 0 : 1;
    for (int word = 0; patches->masks && word < TUFA_BLOCK_WORDS; word++)
        any |= patches->masks[patch * TUFA_BLOCK_WORDS + word];
    return !any;
}

TF_ELEMENT(key_patch, build_args)
{
    const tf_patches *patches = &args->patches;
    args->keys[i] = patch_is_empty(patches, i) ? TF_NO_KEY : tf_block_key(&args->topology, patches->cells[i]);
}

TF_ELEMENT(place_block, build_args)
{
    const tufa_point origin = args->origins[i] = tf_key_origin(&args->topology, args->keys[i]);
    uint32_t entry = tufa_topology_hash(&args->topology, origin);
    while (tf_atomic_exchange_if(&args->table[entry], TUFA_ABSENT, (int32_t)i) != TUFA_ABSENT)
        entry = (entry + 1) & args->topology.table_mask;
}

TF_ELEMENT(mark_patch, build_args)
{
    const tf_patches *patches = &args->patches;
    if (patch_is_empty(patches, i))
        return;
    const int64_t block = tufa_topology_find(&args->topology, patches->cells[i]);
    tufa_word *words = args->words + block * TUFA_BLOCK_WORDS;
    if (patches->masks) {
        for (int word = 0; word < TUFA_BLOCK_WORDS; word++)
            tf_atomic_or(&words[word].mask, patches->masks[i * TUFA_BLOCK_WORDS + word]);
    } else {
        const int offset = tufa_topology_offset(&args->topology, patches->cells[i]);
        tf_atomic_or(&words[offset / TF_WORD_CELLS].mask, (uint64_t)1 << offset % TF_WORD_CELLS);
    }
}

TF_ELEMENT(size_block, build_args)
{
    const int cells = tf_block_count_cells(&args->topology, i);
    args->first_slots[i] = tf_divide_up(cells, TF_SLOT_ALIGNMENT) * TF_SLOT_ALIGNMENT;
}

TF_ELEMENT(number_slots, build_args)
{
    int64_t slot = args->first_slots[i];
    for (tufa_word *word = args->words + i * TUFA_BLOCK_WORDS, *end = word + TUFA_BLOCK_WORDS; word < end;
         word++) {
        word->first_slot = slot;
        slot += tufa_popcount(word->mask);
    }
}

TF_ELEMENT(link_neighbor, build_args)
{
    const tufa_topology *topology = &args->topology;
    const int count = tufa_neighbor_count(topology->dims);
    args->neighbors[i] = tufa_topology_find(
        topology, tf_origin_beside(topology->dims, topology->origins[i / count], (int)(i % count)));
}
