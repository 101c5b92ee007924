/* Builds the edited grid beside the old one, carries each field over, and only then lets the old one go. */
#include "edit/apply_elements.h"

enum {
    MOST_SPARE_SLOTS = 512, /* after the last block */
};

tufa_status tf_edit_check(const tufa_grid *grid)
{
    return grid->freezes == 0
               ? TUFA_OK
               : TF_FAIL(grid->context, TUFA_INVALID,
                         "the grid is frozen: it cannot be edited during a sweep's run, or while a lattice, "
                         "flow, solute or solver is on it");
}

static tf_search_rows list_rows(int dims)
{
    const int most_y = dims > 1 ? TUFA_MAX_RADIUS : 0, most_z = dims > 2 ? TUFA_MAX_RADIUS : 0;
    tf_search_rows rows = {};
    for (int square = 0; square <= most_y * most_y + most_z * most_z; square++)
        for (int z = -most_z; z <= most_z; z++)
            for (int y = -most_y; y <= most_y; y++)
                if (y * y + z * z == square)
                    rows.steps[rows.count++] = (tf_row_step){(int8_t)y, (int8_t)z};
    return rows;
}

static tufa_status prepare_search(carry_args *args, int64_t changed, const tufa_field *field)
{
    tufa_context *context = field->grid->context;
    const int64_t links = changed * tufa_neighbor_count(args->after.dims);
    if (!args->old_neighbors) {
        args->rows = list_rows(args->after.dims);
        TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, links, sizeof *args->old_neighbors,
                           &args->old_neighbors));
        TF_TRY(TF_FOR_EACH(context, link_old_neighbor, links, args));
    }
    return tf_grid_refresh_images(field->grid, (void *)args->from, field->type, 1);
}

static tufa_status carry_field(carry_args *args, int64_t changed, tufa_field *field)
{
    tufa_context *context = field->grid->context;
    const size_t size = (size_t)tufa_type_size(field->type), bytes = (size_t)args->after.slot_count * size;
    const size_t spare_bytes = TF_MIN(bytes, MOST_SPARE_SLOTS * size);
    const int64_t shares = (int64_t)args->after.block_count * BLOCK_SHARES;
    TF_TRY(tf_allocate(context, TUFA_OWNER_FIELD, field->components, bytes, &field->edited));
    args->type = field->type;
    for (size_t f = 0; f < (size_t)field->components; f++) {
        args->from = (const char *)field->data + f * tf_field_component_bytes(field);
        args->to = (char *)field->edited + f * bytes;
        args->filling = field->fillings ? field->fillings[f] : (tufa_filling){};
        if (args->filling.from_nearest)
            TF_TRY(prepare_search(args, changed, field));
        TF_TRY(context->backend->fill(context, args->to + bytes - spare_bytes, 0, spare_bytes));
        TF_TRY(TF_FOR_EACH(context, copy_unchanged_share, shares, args));
        TF_TRY(TF_FOR_EACH(context, carry_changed_group, changed * BLOCK_GROUPS, args));
    }
    return TUFA_OK;
}

static tufa_status match_blocks(tufa_context *context, carry_args *args, uint32_t *changed)
{
    const int64_t blocks = args->after.block_count;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks, sizeof *args->moves, &args->moves));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks + 1, sizeof *args->changed, &args->changed));
    args->changed_tally = (uint32_t *)args->changed + blocks;
    TF_TRY(context->backend->fill(context, args->changed_tally, 0, sizeof *changed));
    TF_TRY(TF_FOR_EACH(context, match_block, blocks, args));
    return tufa_memory_copy(context, changed, args->changed_tally, sizeof *changed);
}

static tufa_status carry_fields(const tufa_grid *grid, const tufa_grid *next)
{
    tufa_context *context = grid->context;
    carry_args args = {.before = grid->topology, .after = next->topology};
    uint32_t changed = 0;
    tufa_status status = grid->fields ? match_blocks(context, &args, &changed) : TUFA_OK;
    for (tufa_field *field = grid->fields; field && status == TUFA_OK; field = field->next)
        status = carry_field(&args, changed, field);
    tufa_memory_free(context, args.moves);
    tufa_memory_free(context, args.changed);
    tufa_memory_free(context, args.old_neighbors);
    return status;
}

tufa_status tf_edit_apply(tufa_grid *grid, const tf_patches *patches)
{
    tufa_context *context = grid->context;
    tufa_grid next = *grid;
    next.version++;
    tufa_status status = tf_grid_lay_out(&next, patches);
    if (status == TUFA_OK)
        status = carry_fields(grid, &next);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, publish_version, 1, (&(version_args){next.live_version, next.version}));
    if (status == TUFA_OK)
        status = context->backend->finish(context);

    for (tufa_field *field = grid->fields; field; field = field->next) {
        tufa_memory_free(context, status == TUFA_OK ? field->data : field->edited);
        field->data = status == TUFA_OK ? field->edited : field->data;
        field->edited = nullptr;
    }
    tf_grid_free_layout(status == TUFA_OK ? grid : &next);
    if (status == TUFA_OK)
        *grid = next;
    return status;
}

tufa_status tufa_field_set_filling(tufa_field *field, int component, tufa_filling filling)
{
    TF_TRY(tf_field_check_components(field, component, 1));
    if (!field->fillings)
        field->fillings = tf_new(field->grid->context, (size_t)field->components * sizeof filling);
    if (!field->fillings)
        return TUFA_OUT_OF_MEMORY;
    field->fillings[component] = filling;
    return TUFA_OK;
}

int64_t tufa_grid_version(const tufa_grid *grid)
{
    return grid->version;
}

tufa_grid *tufa_grid_freeze(tufa_grid *grid)
{
    grid->freezes++;
    return tf_grid_retain(grid);
}

void tufa_grid_thaw(tufa_grid *grid)
{
    if (!grid || grid->freezes == 0)
        return;
    grid->freezes--;
    tufa_grid_destroy(grid);
}
