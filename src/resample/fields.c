/* Copies, restriction and prolongation between fields. */
#include <string.h>

#include <tufa/resample.h>

#include "resample/fields_elements.h"

enum {
    MAX_OFFSET = 2 * TUFA_MAX_COORDINATE,
};

static tufa_status check_pair(const tufa_field *from, const tufa_field *to)
{
    if (!to || to->grid->context != from->grid->context ||
        to->grid->topology.dims != from->grid->topology.dims || to->components != from->components)
        return TF_FAIL(from->grid->context, TUFA_INVALID,
                       "the two fields must have the same context, dimensions and number of components");
    return TUFA_OK;
}

/* Of all of a field's cells. */
static tf_cell_map map_of(const tufa_field *from, tf_scale scale)
{
    return (tf_cell_map){
        .dims = from->grid->topology.dims, .region = from->grid->topology.box, .scale = scale};
}

/* Takes no memory. */
static tufa_status gather(const tufa_field *from, tufa_field *to, tf_cell_map map, bool is_linear)
{
    tufa_context *context = to->grid->context;
    const int64_t cells = (int64_t)to->grid->topology.block_count * TUFA_BLOCK_CELLS;
    resample_args args = {.map = map};
    TF_TRY(tufa_field_access((tufa_field *)from, context->backend->space, &args.from));
    TF_TRY(tufa_field_access(to, context->backend->space, &args.to));
    TF_TRY(is_linear ? TF_FOR_EACH(context, gather_linear, cells, &args)
                     : TF_FOR_EACH(context, gather_mean, cells, &args));
    return context->backend->finish(context);
}

/* Narrows the region to the cells that land within the target's box. */
static tufa_status plan_copy(const tufa_field *from, const tufa_box *box, const tufa_field *to,
                             const tufa_copy_options *options, tf_cell_map *map)
{
    tufa_context *context = from->grid->context;
    *map = map_of(from, TF_SAME_SCALE);
    memcpy(map->offset, options->offset, sizeof map->offset);
    const tufa_box asked = box ? tf_box_complete(*box, map->dims) : map->region;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t most = axis < map->dims ? MAX_OFFSET : 0;
        if (asked.lo[axis] > asked.hi[axis])
            return TF_FAIL(context, TUFA_INVALID, "the box has its low corner above its high one");
        if (map->offset[axis] < -most || map->offset[axis] > most)
            return TF_FAIL(context, TUFA_INVALID, "the offset along %c is %d; the limit is %d either way",
                           "xyz"[axis], map->offset[axis], most);
    }
    const tufa_box chosen = tf_box_overlap(&asked, &map->region);
    const tufa_box room = tf_map_box(map, to->grid->topology.box, -1);
    map->region = tf_box_overlap(&chosen, &room);
    if (!options->activate)
        return TUFA_OK;
    int64_t cells = 0, landing = 0;
    TF_TRY(tufa_grid_count_in_box(from->grid, &chosen, &cells));
    TF_TRY(tufa_grid_count_in_box(from->grid, &map->region, &landing));
    if (landing < cells)
        return TF_FAIL(context, TUFA_INVALID, "%lld of the cells would land outside the target's box",
                       (long long)(cells - landing));
    return TUFA_OK;
}

/* Through a field of just the copied cells, since the source may change on the way. */
static tufa_status copy_staged(const tufa_field *from, tufa_field *to, tf_cell_map map, bool activates)
{
    const tufa_topology shape = {.dims = map.dims, .box = to->grid->topology.box};
    tufa_grid *landed = nullptr;
    tufa_field *staged = nullptr;
    TF_TRY(tf_grid_map(from->grid, &map, &shape, &landed));
    tufa_status status = tufa_field_create(landed, to->type, to->components, &staged);
    if (status == TUFA_OK)
        status = gather(from, staged, map, false);
    if (status == TUFA_OK && activates)
        status = tufa_grid_unite(to->grid, landed);
    if (status == TUFA_OK)
        status = gather(staged, to, map_of(staged, TF_SAME_SCALE), false);
    tufa_field_destroy(staged);
    tufa_grid_destroy(landed);
    return status;
}

tufa_status tufa_field_copy_box(const tufa_field *from, const tufa_box *box, tufa_field *to,
                                const tufa_copy_options *options)
{
    const tufa_copy_options chosen = options ? *options : (tufa_copy_options){};
    tf_cell_map map;
    TF_TRY(check_pair(from, to));
    TF_TRY(plan_copy(from, box, to, &chosen, &map));
    if (!tufa_box_volume(&map.region))
        return TUFA_OK;
    return chosen.activate || from == to ? copy_staged(from, to, map, chosen.activate)
                                         : gather(from, to, map, false);
}

static tufa_status rescale(const tufa_field *from, tufa_field *to, tf_scale scale, bool is_linear)
{
    TF_TRY(check_pair(from, to));
    if (from == to)
        return TF_FAIL(to->grid->context, TUFA_INVALID, "the coarse and the fine field must differ");
    return gather(from, to, map_of(from, scale), is_linear);
}

tufa_status tufa_field_restrict(const tufa_field *fine, tufa_field *coarse)
{
    return rescale(fine, coarse, TF_COARSER, false);
}

tufa_status tufa_field_prolong(const tufa_field *coarse, tufa_field *fine, tufa_prolongation prolongation)
{
    if ((unsigned)prolongation > TUFA_PROLONG_LINEAR)
        return TF_FAIL(coarse->grid->context, TUFA_INVALID, "the prolongation is unknown");
    return rescale(coarse, fine, TF_FINER, prolongation == TUFA_PROLONG_LINEAR);
}
