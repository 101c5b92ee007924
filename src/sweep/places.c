#include "sweep/places.h"

#include <tufa/kernel/engine.h>

#include "sweep/places_elements.h"

static const char *const place_names[] = {"inactive cells", "the low x face",  "the high x face",
                                          "the low y face", "the high y face", "the low z face",
                                          "the high z face"};

int tf_place_code(const tufa_boundary *boundary)
{
    if (boundary->place == TUFA_AT_REGION)
        return TUFA_CODE_REGION_ + boundary->label;
    return boundary->place == TUFA_AT_INACTIVE ? TUFA_CODE_PLAIN_
                                               : TUFA_CODE_FACE_ + (int)(boundary->place - TUFA_AT_X_LOW);
}

tufa_status tf_place_count_touching(const tufa_grid *grid, tufa_place place, int64_t *count)
{
    const tufa_topology *topology = &grid->topology;
    tufa_box layer = topology->box;
    *count = 0;
    if (place == TUFA_AT_INACTIVE) {
        *count = grid->active_count < tufa_box_volume(&layer) ? grid->active_count : 0;
        return TUFA_OK;
    }
    const int face = (int)(place - TUFA_AT_X_LOW), axis = face / 2;
    if (axis >= topology->dims || topology->periodic[axis])
        return TF_FAIL(grid->context, TUFA_INVALID, "the boundary at %s matches no cell: %s",
                       place_names[place],
                       topology->periodic[axis] ? "that axis is periodic" : "the grid has no such axis");
    if (face % 2)
        layer.lo[axis] = layer.hi[axis] - 1;
    else
        layer.hi[axis] = layer.lo[axis] + 1;
    return tufa_grid_count_in_box(grid, &layer, count);
}

static tufa_status list_labels(const tufa_field *labels, uint64_t found[4])
{
    tufa_context *context = labels->grid->context;
    const size_t bytes = 4 * sizeof *found;
    label_args args = {labels->grid->topology, labels->data, nullptr};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, bytes, &args.found));
    tufa_status status = context->backend->fill(context, args.found, 0, bytes);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, find_labels, args.topology.block_count, &args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, found, args.found, bytes);
    tufa_memory_free(context, args.found);
    return status;
}

static tufa_status check_match(const tufa_grid *grid, const tufa_boundary *boundary, const uint64_t labels[4])
{
    if (boundary->place == TUFA_AT_REGION) {
        if (labels[boundary->label / 64] >> boundary->label % 64 & 1)
            return TUFA_OK;
        return TF_FAIL(grid->context, TUFA_INVALID, "the boundary on label %d matches no cell",
                       boundary->label);
    }
    /* Such a grid may well start empty. */
    if (boundary->place == TUFA_AT_INACTIVE && tufa_grid_is_unbounded(grid))
        return TUFA_OK;
    int64_t touching = 0;
    TF_TRY(tf_place_count_touching(grid, boundary->place, &touching));
    if (!touching)
        return TF_FAIL(grid->context, TUFA_INVALID,
                       "the boundary at %s matches no cell: no active cell lies next to it",
                       place_names[boundary->place]);
    return TUFA_OK;
}

tufa_status tf_places_check(const tufa_grid *grid, const tufa_field *labels, const tufa_boundary *boundaries,
                            int count)
{
    tufa_context *context = grid->context;
    uint64_t found[4] = {};
    if (count < 0 || (count > 0 && !boundaries))
        return TF_FAIL(context, TUFA_INVALID, "the list of boundaries is NULL, or its length is negative");
    if (labels && (labels->grid != grid || labels->type != TUFA_U8 || labels->components != 1))
        return TF_FAIL(context, TUFA_INVALID,
                       "the labels field must hold one u8 a cell, and not belong to another grid");
    bool has_regions = false;
    for (int i = 0; i < count; i++) {
        const tufa_boundary *boundary = &boundaries[i];
        if ((unsigned)boundary->place > TUFA_AT_REGION || (unsigned)boundary->condition > TUFA_FIXED_FLUX)
            return TF_FAIL(context, TUFA_INVALID, "a boundary has an unknown place or condition");
        if (boundary->place == TUFA_AT_REGION && (!labels || (unsigned)boundary->label > UINT8_MAX))
            return TF_FAIL(context, TUFA_INVALID,
                           "a boundary on a region needs a labels field, and a label from 0 to 255");
        if (boundary->place == TUFA_AT_REGION && !has_regions)
            TF_TRY(list_labels(labels, found));
        has_regions |= boundary->place == TUFA_AT_REGION;
        TF_TRY(check_match(grid, boundary, found));
    }
    return TUFA_OK;
}
