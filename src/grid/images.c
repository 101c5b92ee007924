/* Image cells. Past a seam a read could land two blocks away, or wrap several times. Storing copies of the
 * cells there lets every sweep treat a seam like any other block boundary. */
#include "grid/images_elements.h"

/* Patches for the grid's cells and their images. */
static tufa_status list_patches(tufa_context *context, images_args *args)
{
    const int64_t blocks = args->topology.block_count;
    int64_t count = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks, sizeof *args->starts, &args->starts));
    TF_TRY(TF_FOR_EACH(context, count_holders, blocks, args));
    TF_TRY(context->backend->scan(context, args->starts, blocks, &count));
    TF_TRY(tf_patches_allocate(context, context->backend->space, count, &args->patches));
    TF_TRY(TF_FOR_EACH(context, place_holders, blocks, args));
    return TF_FOR_EACH(context, mask_holder, count * TUFA_BLOCK_WORDS, args);
}

static tufa_status widen_topology(tufa_grid *grid)
{
    tufa_context *context = grid->context;
    images_args args = {.topology = grid->topology};
    tufa_status status = list_patches(context, &args);
    if (status == TUFA_OK)
        status = tf_topology_build(context, &args.patches, &grid->topology);
    if (status == TUFA_OK)
        tf_topology_free(context, &args.topology);
    tf_patches_free(context, &args.patches);
    tufa_memory_free(context, args.starts);
    return status;
}

static tufa_status list_images(tufa_grid *grid, images_args *args)
{
    tufa_context *context = grid->context;
    const int64_t words = (int64_t)grid->topology.block_count * TUFA_BLOCK_WORDS;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, words, sizeof *args->starts, &args->starts));
    TF_TRY(TF_FOR_EACH(context, count_images, words, args));
    TF_TRY(context->backend->scan(context, args->starts, words, &grid->image_count));
    TF_TRY(tf_allocate(context, TUFA_OWNER_GRID, grid->image_count, sizeof *grid->images, &grid->images));
    args->images = grid->images;
    return TF_FOR_EACH(context, pair_images, words, args);
}

tufa_status tf_grid_add_images(tufa_grid *grid)
{
    if (!tf_has_seam(&grid->topology))
        return TUFA_OK;
    TF_TRY(widen_topology(grid));
    images_args args = {.topology = grid->topology};
    const tufa_status status = list_images(grid, &args);
    tufa_memory_free(grid->context, args.starts);
    return status;
}

tufa_status tf_grid_refresh_images(const tufa_grid *grid, void *data, tufa_type type, int components)
{
    const refresh_args args = {grid->images, data, grid->topology.slot_count, tufa_type_size(type),
                               components};
    return TF_FOR_EACH(grid->context, refresh_image, grid->image_count, &args);
}

tufa_status tf_field_refresh_images(const tufa_field *field)
{
    return field ? tf_grid_refresh_images(field->grid, field->data, field->type, field->components) : TUFA_OK;
}
