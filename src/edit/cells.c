/* Edits that name their cells: by list, box, selection or predicate, or as another grid. */
#include "edit/cells_elements.h"

static int64_t word_count(const tufa_grid *grid)
{
    return (int64_t)grid->topology.block_count * TUFA_BLOCK_WORDS;
}

static tufa_status check_selection(const tufa_grid *grid, const tufa_selection *selection)
{
    if (!selection->field || selection->field->grid != grid)
        return TF_FAIL(grid->context, TUFA_INVALID, "a selection needs a field on the grid that is edited");
    if (!(selection->lo <= selection->hi))
        return TF_FAIL(grid->context, TUFA_INVALID, "a selection's range cannot run from %g to %g",
                       selection->lo, selection->hi);
    return tf_field_check_components(selection->field, selection->component, 1);
}

tufa_status tf_edit_select(const tufa_grid *grid, const tufa_selection *selection, uint64_t **masks)
{
    tufa_context *context = grid->context;
    if (selection)
        TF_TRY(check_selection(grid, selection));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, word_count(grid), sizeof **masks, masks));
    edit_args args = {.topology = grid->topology, .masks = *masks};
    if (!selection)
        return TF_FOR_EACH(context, copy_word_mask, word_count(grid), &args);

    const tufa_field *field = selection->field;
    char *values = (char *)field->data + (size_t)selection->component * tf_field_component_bytes(field);
    args.values = values;
    args.type = field->type;
    args.selection = *selection;
    args.selection.lo = tf_bound_as_stored(selection->lo, field->type);
    args.selection.hi = tf_bound_as_stored(selection->hi, field->type);
    for (int byte = UINT8_MAX; field->type == TUFA_U8 && byte >= 0; byte--)
        if (byte >= args.selection.lo && byte <= args.selection.hi) {
            args.least_byte = byte;
            args.byte_count++;
        }
    TF_TRY(tf_grid_refresh_images(grid, values, field->type, 1));
    return TF_FOR_EACH(context, select_group, word_count(grid) * TF_GROUP_CELLS, &args);
}

/* An edit starts with the cells that may stay as its masks. end() follows, whatever this returns. */
static tufa_status begin(const tufa_grid *grid, const tufa_selection *staying, edit_args *args)
{
    args->topology = grid->topology;
    TF_TRY(tf_edit_check(grid));
    TF_TRY(tf_edit_select(grid, staying, &args->masks));
    return TF_FOR_EACH(grid->context, drop_image_cells, tf_has_seam(&grid->topology) ? word_count(grid) : 0,
                       args);
}

static void release(tufa_context *context, edit_args *args)
{
    tufa_memory_free(context, args->masks);
    tufa_memory_free(context, args->cells);
    tufa_memory_free(context, args->findings);
    tf_patches_free(context, &args->added);
}

/* Unless `status` is a failure, leaves the grid the masks' cells and those that were added. */
static tufa_status end(tufa_grid *grid, edit_args *args, tufa_status status)
{
    const tf_patches patches = {grid->context->backend->space, args->topology.block_count,
                                (tufa_point *)args->topology.origins, args->masks, &args->added};
    if (status == TUFA_OK)
        status = tf_edit_apply(grid, &patches);
    release(grid->context, args);
    return status;
}

static tufa_status take_list(const tufa_grid *grid, const tufa_point *cells, int64_t count, tufa_space space,
                             edit_args *args, list_findings *findings)
{
    tufa_context *context = grid->context;
    if (count < 0 || (count > 0 && (!cells || !context->backend->reaches(context, space, cells))))
        return TF_FAIL(
            context, TUFA_INVALID,
            "the list is NULL or not in the memory space that it names, or its length is negative");
    TF_TRY(begin(grid, nullptr, args));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *cells, &args->cells));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, sizeof *findings, &args->findings));
    TF_TRY(context->backend->fill(context, args->findings, 0, sizeof *findings));
    TF_TRY(tufa_memory_copy(context, args->cells, cells, (size_t)count * sizeof *cells));
    TF_TRY(TF_FOR_EACH(context, take_listed_cell, count, args));
    TF_TRY(tufa_memory_copy(context, findings, args->findings, sizeof *findings));
    if (!findings->outside)
        return TUFA_OK;
    tufa_point cell;
    TF_TRY(tufa_memory_copy(context, &cell, args->cells + findings->outside - 1, sizeof cell));
    return TF_FAIL(context, TUFA_INVALID, "cell (%d, %d, %d) lies outside the grid's box", cell.at[0],
                   cell.at[1], cell.at[2]);
}

static tufa_status edit_list(tufa_grid *grid, const tufa_point *cells, int64_t count, tufa_space space,
                             bool adds)
{
    edit_args args = {.adds = adds};
    list_findings findings = {};
    const tufa_status status = take_list(grid, cells, count, space, &args, &findings);
    if (!findings.changes) {
        release(grid->context, &args);
        return status;
    }
    if (adds) {
        args.added =
            (tf_patches){.space = grid->context->backend->space, .count = count, .cells = args.cells};
        args.cells = nullptr;
    }
    return end(grid, &args, status);
}

tufa_status tufa_grid_add_cells(tufa_grid *grid, const tufa_point *cells, int64_t count, tufa_space space)
{
    return edit_list(grid, cells, count, space, true);
}

tufa_status tufa_grid_remove_cells(tufa_grid *grid, const tufa_point *cells, int64_t count, tufa_space space)
{
    return edit_list(grid, cells, count, space, false);
}

static tufa_status take_box(const tufa_grid *grid, const tufa_box *given, tufa_box *box)
{
    if (!given)
        return TF_FAIL(grid->context, TUFA_INVALID, "the box is NULL");
    *box = tf_box_complete(*given, grid->topology.dims);
    if (box->lo[0] > box->hi[0] || box->lo[1] > box->hi[1] || box->lo[2] > box->hi[2])
        return TF_FAIL(grid->context, TUFA_INVALID, "the box has its low corner above its high one");
    return TUFA_OK;
}

static tufa_status check_within(const tufa_grid *grid, const tufa_box *added)
{
    const tufa_box *box = &grid->topology.box;
    for (int axis = 0; axis < 3 && tufa_box_volume(added); axis++)
        if (added->lo[axis] < box->lo[axis] || added->hi[axis] > box->hi[axis])
            return TF_FAIL(grid->context, TUFA_INVALID,
                           "the new cells span [%d, %d) along %c, outside the grid's box, [%d, %d)",
                           added->lo[axis], added->hi[axis], "xyz"[axis], box->lo[axis], box->hi[axis]);
    return TUFA_OK;
}

tufa_status tufa_grid_add_box(tufa_grid *grid, const tufa_box *box)
{
    edit_args args = {};
    TF_TRY(take_box(grid, box, &args.box));
    TF_TRY(check_within(grid, &args.box));
    tufa_status status = begin(grid, nullptr, &args);
    if (status == TUFA_OK)
        status = tf_patches_cover_box(grid->context, &grid->topology, &args.box, &args.added);
    return end(grid, &args, status);
}

tufa_status tufa_grid_remove_box(tufa_grid *grid, const tufa_box *box)
{
    edit_args args = {};
    TF_TRY(take_box(grid, box, &args.box));
    tufa_status status = begin(grid, nullptr, &args);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(grid->context, drop_box, word_count(grid), &args);
    return end(grid, &args, status);
}

tufa_status tufa_grid_remove_selected(tufa_grid *grid, const tufa_selection *selection)
{
    tufa_selection staying = selection ? *selection : (tufa_selection){};
    staying.outside = !staying.outside;
    edit_args args = {};
    return end(grid, &args, begin(grid, &staying, &args));
}

static tufa_status ask_host(const tufa_grid *grid, tufa_predicate_fn predicate, void *user, edit_args *args,
                            tf_patches *copy)
{
    tufa_context *context = grid->context;
    const int64_t blocks = grid->topology.block_count;
    const size_t mask_bytes = (size_t)word_count(grid) * sizeof *args->masks;
    TF_TRY(begin(grid, nullptr, args));
    TF_TRY(tf_patches_allocate(context, TUFA_HOST_MEMORY, blocks, copy));
    TF_TRY(
        tufa_memory_copy(context, copy->cells, grid->topology.origins, (size_t)blocks * sizeof *copy->cells));
    TF_TRY(tufa_memory_copy(context, copy->masks, args->masks, mask_bytes));
    for (int64_t w = 0; w < word_count(grid); w++)
        copy->masks[w] &= ~tf_word_ask(grid->topology.dims, copy->cells[w / TUFA_BLOCK_WORDS],
                                       (int)(w % TUFA_BLOCK_WORDS), copy->masks[w], predicate, user);
    return tufa_memory_copy(context, args->masks, copy->masks, mask_bytes);
}

tufa_status tufa_grid_remove_if(tufa_grid *grid, tufa_predicate_fn predicate, void *user)
{
    if (!predicate)
        return TF_FAIL(grid->context, TUFA_INVALID, "the predicate is NULL");
    edit_args args = {};
    tf_patches copy = {};
    const tufa_status status = ask_host(grid, predicate, user, &args, &copy);
    tf_patches_free(grid->context, &copy);
    return end(grid, &args, status);
}

static tufa_status begin_with(const tufa_grid *grid, const tufa_grid *other, edit_args *args)
{
    const int dims = grid->topology.dims;
    if (!other || other->context != grid->context || other->topology.dims != dims)
        return TF_FAIL(grid->context, TUFA_INVALID,
                       "the two grids must have the same context and dimensions");
    args->other = other->topology;
    args->is_aligned = true;
    for (int axis = 0; axis < dims; axis++)
        args->is_aligned &=
            (other->topology.box.lo[axis] - grid->topology.box.lo[axis]) % tufa_block_edge(dims, axis) == 0;
    return begin(grid, nullptr, args);
}

static tufa_status adopt(const tufa_grid *grid, const tufa_grid *other, edit_args *args)
{
    tufa_context *context = grid->context;
    TF_TRY(begin_with(grid, other, args));
    TF_TRY(tufa_grid_bounds(other, &args->box));
    TF_TRY(check_within(grid, &args->box));
    const int64_t patches = (int64_t)args->other.block_count << (args->is_aligned ? 0 : args->other.dims);
    TF_TRY(tf_patches_allocate(context, context->backend->space, patches, &args->added));
    return TF_FOR_EACH(context, adopt_word, patches * TUFA_BLOCK_WORDS, args);
}

tufa_status tufa_grid_unite(tufa_grid *grid, const tufa_grid *other)
{
    edit_args args = {};
    return end(grid, &args, adopt(grid, other, &args));
}

static tufa_status compare(tufa_grid *grid, const tufa_grid *other, bool keeps_shared)
{
    edit_args args = {.keeps_shared = keeps_shared};
    tufa_status status = begin_with(grid, other, &args);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(grid->context, compare_word, word_count(grid), &args);
    return end(grid, &args, status);
}

tufa_status tufa_grid_intersect(tufa_grid *grid, const tufa_grid *other)
{
    return compare(grid, other, true);
}

tufa_status tufa_grid_subtract(tufa_grid *grid, const tufa_grid *other)
{
    return compare(grid, other, false);
}
