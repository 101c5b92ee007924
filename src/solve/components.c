/* Connected components: join the cells, number the sets in the order of their roots, and describe each. */
#include <stdlib.h>

#include "solve/components_elements.h"

static tufa_status join_all(const tufa_grid *grid, const labelling_args *args)
{
    tufa_context *context = grid->context;
    const int64_t words = (int64_t)grid->topology.block_count * TUFA_BLOCK_WORDS;
    TF_TRY(TF_FOR_EACH(context, join_within_word, words, args));
    TF_TRY(TF_FOR_EACH(context, join_words, words, args));
    return TF_FOR_EACH(context, join_image, grid->image_count, args);
}

static tufa_status number_sets(tufa_context *context, labelling_args *args, int32_t *count)
{
    const int64_t blocks = args->topology.block_count;
    int64_t roots = 0;
    TF_TRY(
        tf_allocate(context, TUFA_OWNER_SCRATCH, blocks, sizeof *args->first_numbers, &args->first_numbers));
    TF_TRY(TF_FOR_EACH(context, count_sets, blocks, args));
    TF_TRY(context->backend->scan(context, args->first_numbers, blocks, &roots));
    *count = (int32_t)roots;
    return TF_FOR_EACH(context, number_set_roots, blocks, args);
}

static tufa_status allocate_zeros(tufa_context *context, int32_t count, size_t size, void **memory)
{
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, size, memory));
    return context->backend->fill(context, *memory, 0, (size_t)count * size);
}

static tufa_status describe_sets(tufa_context *context, labelling_args *args, int32_t count)
{
    TF_TRY(allocate_zeros(context, count, sizeof *args->components, (void **)&args->components));
    TF_TRY(allocate_zeros(context, count, sizeof *args->faces, (void **)&args->faces));
    TF_TRY(TF_FOR_EACH(context, number_cells, args->topology.block_count, args));
    TF_TRY(TF_FOR_EACH(context, mark_faces, args->topology.block_count, args));
    return TF_FOR_EACH(context, decide_spans, count, args);
}

static tufa_status label(tufa_grid *grid, labelling_args *args, tufa_components *found)
{
    tufa_context *context = grid->context;
    TF_TRY(tufa_field_create(grid, TUFA_I32, 1, &found->numbers));
    TF_TRY(tufa_field_set_filling(found->numbers, 0, (tufa_filling){.value = -1}));
    found->grid_version = grid->version;
    args->links = found->numbers->data;
    TF_TRY(join_all(grid, args));
    TF_TRY(number_sets(context, args, &found->count));
    TF_TRY(describe_sets(context, args, found->count));
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_FIELD, found->count,
                          sizeof *found->components, &found->components));
    return context->backend->copy(context, found->components, args->components,
                                  (size_t)found->count * sizeof *found->components);
}

tufa_status tufa_components_find(tufa_grid *grid, tufa_components **components)
{
    *components = nullptr;
    tufa_context *context = grid->context;
    if (grid->topology.slot_count > INT32_MAX)
        return TF_FAIL(context, TUFA_UNSUPPORTED,
                       "components need a grid of fewer than 2^31 slots, and this one has %lld: crop it",
                       (long long)grid->topology.slot_count);
    tufa_components *found = tf_new(context, sizeof *found);
    if (!found)
        return TUFA_OUT_OF_MEMORY;
    labelling_args args = {.topology = grid->topology, .images = grid->images};
    const tufa_status status = label(grid, &args, found);
    tufa_memory_free(context, args.first_numbers);
    tufa_memory_free(context, args.components);
    tufa_memory_free(context, args.faces);
    if (status == TUFA_OK)
        *components = found;
    else
        tufa_components_destroy(found);
    return status;
}

void tufa_components_destroy(tufa_components *components)
{
    if (components && components->numbers) {
        tufa_memory_free(components->numbers->grid->context, components->components);
        tufa_field_destroy(components->numbers);
    }
    free(components);
}

static tufa_status clear_the_rest(const tufa_components *components, spanning_args *args)
{
    const tufa_grid *grid = components->numbers->grid;
    tufa_context *context = grid->context;
    const size_t bytes = (size_t)components->count * sizeof *args->components;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, bytes, &args->components));
    TF_TRY(context->backend->copy(context, args->components, components->components, bytes));
    TF_TRY(TF_FOR_EACH(context, clear_unless_spanning, grid->topology.slot_count, args));
    return context->backend->finish(context);
}

tufa_status tufa_components_keep_spanning(const tufa_components *components, int axis, tufa_field *field)
{
    const tufa_grid *grid = components->numbers->grid;
    if (axis < 0 || axis > 2)
        return TF_FAIL(grid->context, TUFA_INVALID, "the axis is 0, 1 or 2, not %d", axis);
    if (!field || field->grid != grid || field->type != TUFA_U8 || field->components != 1)
        return TF_FAIL(grid->context, TUFA_INVALID,
                       "the field must hold one u8 a cell, on the grid of the components");
    if (components->grid_version != grid->version)
        return TF_FAIL(grid->context, TUFA_INVALID, "the grid has been edited: find its components again");
    if (components->count == 0)
        return TUFA_OK;
    spanning_args args = {.numbers = components->numbers->data, .axis = axis, .values = field->data};
    const tufa_status status = clear_the_rest(components, &args);
    tufa_memory_free(grid->context, args.components);
    return status;
}
