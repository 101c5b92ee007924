/* Edits by reach: dilation, erosion and bands, and the tags of padding. */
#include "edit/reach_elements.h"

static tufa_status begin(const tufa_grid *grid, const tufa_selection *selection, tufa_reach reach,
                         reach_args *args)
{
    const int dims = grid->topology.dims;
    if ((reach.shape != TUFA_STAR && reach.shape != TUFA_BOX) || reach.radius < 0 ||
        reach.radius > TUFA_MAX_EDIT_RADIUS)
        return TF_FAIL(grid->context, TUFA_INVALID, "a reach is a star or a box of radius 0 to %d, not %d",
                       TUFA_MAX_EDIT_RADIUS, reach.radius);
    args->topology = grid->topology;
    args->reach = reach;
    for (int axis = 0, stride = 1; axis < 3; stride *= args->axes[axis++].extent) {
        const int extent = TF_MIN(tufa_block_edge(dims, axis), TF_WORD_CELLS / stride);
        args->axes[axis] =
            (word_axis){extent, stride, UINT64_MAX / (UINT64_MAX >> (TF_WORD_CELLS - extent * stride))};
    }
    return tf_edit_select(grid, selection, (uint64_t **)&args->sources);
}

static tufa_status end(tufa_context *context, reach_args *args, tufa_status status)
{
    tufa_memory_free(context, (void *)args->sources);
    tufa_memory_free(context, args->numbers);
    tufa_memory_free(context, args->fringe_neighbors);
    tf_patches_free(context, &args->patches);
    return status;
}

static tufa_status list_fringe(const tufa_grid *grid, reach_args *args)
{
    tufa_context *context = grid->context;
    const int64_t blocks = args->topology.block_count, count = tufa_neighbor_count(args->topology.dims);
    const int64_t links = blocks * count;
    struct {
        int32_t blocks, leaves_box;
    } fringe = {};
    if (links >= INT32_MAX)
        return TF_FAIL(context, TUFA_INVALID, "a grid of %lld blocks is too large to dilate",
                       (long long)blocks);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, links + 2, sizeof *args->numbers, &args->numbers));
    TF_TRY(context->backend->fill(context, args->numbers + links, 0, sizeof fringe));
    TF_TRY(TF_FOR_EACH(context, claim_fringe_block, links, args));
    TF_TRY(context->backend->scan_counts(context, args->numbers, links + 1));
    TF_TRY(tufa_memory_copy(context, &fringe, args->numbers + links, sizeof fringe));
    if (fringe.leaves_box && tufa_grid_is_unbounded(grid))
        return TF_FAIL(context, TUFA_INVALID,
                       "the grid has reached the limit of coordinates, %d either side of 0",
                       args->topology.box.hi[0]);

    TF_TRY(tf_patches_allocate(context, context->backend->space, blocks + fringe.blocks, &args->patches));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, fringe.blocks * count, sizeof *args->fringe_neighbors,
                       &args->fringe_neighbors));
    TF_TRY(TF_FOR_EACH(context, list_fringe_block, links, args));
    return TF_FOR_EACH(context, link_fringe_block, fringe.blocks * count, args);
}

static tufa_status dilate(tufa_grid *grid, const tufa_selection *selection, tufa_reach reach,
                          reach_args *args)
{
    TF_TRY(tf_edit_check(grid));
    TF_TRY(begin(grid, selection, reach, args));
    TF_TRY(list_fringe(grid, args));
    TF_TRY(TF_FOR_EACH(grid->context, dilate_word, args->patches.count * TUFA_BLOCK_WORDS, args));
    return tf_edit_apply(grid, &args->patches);
}

tufa_status tufa_grid_dilate(tufa_grid *grid, tufa_reach reach)
{
    reach_args args = {};
    return end(grid->context, &args, dilate(grid, nullptr, reach, &args));
}

tufa_status tufa_grid_keep_near(tufa_grid *grid, const tufa_selection *selection, tufa_reach reach)
{
    reach_args args = {};
    return end(grid->context, &args, dilate(grid, selection ? selection : &(tufa_selection){}, reach, &args));
}

/* Leaves masks of the cells that are not padding. */
static tufa_status find_inner_cells(const tufa_grid *grid, tufa_reach reach, reach_args *args)
{
    const int64_t words = (int64_t)grid->topology.block_count * TUFA_BLOCK_WORDS;
    args->spreads_gaps = true;
    TF_TRY(begin(grid, nullptr, reach, args));
    TF_TRY(tf_allocate(grid->context, TUFA_OWNER_SCRATCH, words, sizeof *args->patches.masks,
                       &args->patches.masks));
    return TF_FOR_EACH(grid->context, erode_word, words, args);
}

tufa_status tufa_grid_erode(tufa_grid *grid, tufa_reach reach)
{
    reach_args args = {};
    TF_TRY(tf_edit_check(grid));
    tufa_status status = find_inner_cells(grid, reach, &args);
    const tf_patches inner = {.space = grid->context->backend->space,
                              .count = grid->topology.block_count,
                              .cells = (tufa_point *)grid->topology.origins,
                              .masks = args.patches.masks};
    if (status == TUFA_OK)
        status = tf_edit_apply(grid, &inner);
    return end(grid->context, &args, status);
}

tufa_status tufa_field_tag_padding(tufa_field *field, int component, tufa_reach reach)
{
    const tufa_grid *grid = field->grid;
    tufa_context *context = grid->context;
    TF_TRY(tf_field_check_components(field, component, 1));
    reach_args args = {.tags = (char *)field->data + (size_t)component * tf_field_component_bytes(field),
                       .tag_type = field->type};
    const int64_t groups = (int64_t)grid->topology.block_count * (TUFA_BLOCK_CELLS / TF_GROUP_CELLS);
    tufa_status status = find_inner_cells(grid, reach, &args);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, tag_padding_group, groups, &args);
    if (status == TUFA_OK)
        status = context->backend->finish(context);
    return end(context, &args, status);
}
