/* Builds a topology from patches: sort the blocks, hash them, mark their cells, number the slots, link. */
#include "grid/topology_elements.h"

enum {
    MAX_BLOCKS = 1 << 30,
    /* Each component's array starts on a cache line, whatever the type. */
    ARRAY_ALIGNMENT = 128,
};

static tufa_status allocate_arrays(tufa_context *context, build_args *args)
{
    tufa_topology *topology = &args->topology;
    const int64_t blocks = topology->block_count;
    int64_t entries = 2;
    while (entries < 2 * blocks)
        entries *= 2;
    topology->table_mask = (uint32_t)(entries - 1);

    const tufa_owner owner = TUFA_OWNER_GRID;
    const size_t neighbor_bytes = sizeof *args->neighbors * (size_t)tufa_neighbor_count(topology->dims);
    const size_t word_bytes = sizeof *args->words * TUFA_BLOCK_WORDS;
    TF_TRY(tf_allocate(context, owner, blocks, word_bytes, &args->words));
    TF_TRY(tf_allocate(context, owner, blocks, neighbor_bytes, &args->neighbors));
    TF_TRY(tf_allocate(context, owner, blocks, sizeof *args->origins, &args->origins));
    TF_TRY(tf_allocate(context, owner, entries, sizeof *args->table, &args->table));
    TF_TRY(context->backend->fill(context, args->words, 0, (size_t)blocks * word_bytes));
    return context->backend->fill(context, args->table, 0xff, (size_t)entries * sizeof *args->table);
}

static tufa_status find_blocks(tufa_context *context, build_args *args)
{
    int64_t blocks = 0;
    for (const tf_patches *patches = &args->patches; patches; patches = patches->more)
        blocks += patches->count;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks, sizeof *args->keys, &args->keys));
    build_args part = *args;
    for (const tf_patches *patches = &args->patches; patches;
         part.keys += patches->count, patches = patches->more) {
        part.patches = *patches;
        TF_TRY(TF_FOR_EACH(context, key_patch, patches->count, &part));
    }
    TF_TRY(context->backend->sort_unique(context, args->keys, &blocks));
    if (blocks > MAX_BLOCKS)
        return TF_FAIL(context, TUFA_INVALID, "the grid has %lld blocks; the limit is %d", (long long)blocks,
                       MAX_BLOCKS);
    args->topology.block_count = (int32_t)blocks;
    return allocate_arrays(context, args);
}

static tufa_status fill_blocks(tufa_context *context, build_args *args)
{
    tufa_topology *topology = &args->topology;
    const int64_t blocks = topology->block_count;
    TF_TRY(TF_FOR_EACH(context, place_block, blocks, args));
    build_args part = *args;
    for (const tf_patches *patches = &args->patches; patches; patches = patches->more) {
        part.patches = *patches;
        TF_TRY(TF_FOR_EACH(context, mark_patch, patches->count, &part));
    }
    TF_TRY(TF_FOR_EACH(context, link_neighbor, blocks * tufa_neighbor_count(topology->dims), args));

    int64_t slots = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks, sizeof *args->first_slots, &args->first_slots));
    TF_TRY(TF_FOR_EACH(context, size_block, blocks, args));
    TF_TRY(context->backend->scan(context, args->first_slots, blocks, &slots));
    /* An odd multiple keeps a cell's components out of each other's cache sets. */
    topology->slot_count = (tf_divide_up(slots + TF_SLOT_ALIGNMENT, ARRAY_ALIGNMENT) | 1) * ARRAY_ALIGNMENT;
    return TF_FOR_EACH(context, number_slots, blocks, args);
}

tufa_status tf_topology_build(tufa_context *context, const tf_patches *patches, tufa_topology *topology)
{
    build_args args = {.topology = *topology, .patches = *patches};
    tufa_status status = find_blocks(context, &args);
    args.topology.origins = args.origins;
    args.topology.words = args.words;
    args.topology.neighbors = args.neighbors;
    args.topology.table = args.table;
    if (status == TUFA_OK)
        status = fill_blocks(context, &args);
    tufa_memory_free(context, args.keys);
    tufa_memory_free(context, args.first_slots);
    if (status == TUFA_OK)
        *topology = args.topology;
    else
        tf_topology_free(context, &args.topology);
    return status;
}

void tf_topology_free(tufa_context *context, tufa_topology *topology)
{
    tufa_memory_free(context, (void *)topology->origins);
    tufa_memory_free(context, (void *)topology->words);
    tufa_memory_free(context, (void *)topology->neighbors);
    tufa_memory_free(context, (void *)topology->table);
}

tufa_status tf_patches_allocate(tufa_context *context, tufa_space space, int64_t count, tf_patches *patches)
{
    *patches = (tf_patches){.space = space, .count = count};
    const size_t mask_bytes = TUFA_BLOCK_WORDS * sizeof *patches->masks;
    TF_TRY(tf_allocate_in(context, space, TUFA_OWNER_SCRATCH, count, mask_bytes, &patches->masks));
    return tf_allocate_in(context, space, TUFA_OWNER_SCRATCH, count, sizeof *patches->cells, &patches->cells);
}

void tf_patches_free(tufa_context *context, tf_patches *patches)
{
    tufa_memory_free(context, patches->cells);
    tufa_memory_free(context, patches->masks);
}
