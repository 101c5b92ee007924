/* Grids that are shifted, coarser or finer copies of another. */
#include <string.h>

#include <tufa/resample.h>

#include "resample/grids_elements.h"

tufa_status tf_grid_map(const tufa_grid *source, const tf_cell_map *map, const tufa_topology *shape,
                        tufa_grid **grid)
{
    tufa_context *context = source->context;
    const int64_t patches = (int64_t)source->topology.block_count << map->dims;
    landing_args args = {.source = source->topology, .map = *map};
    memcpy(args.anchor, shape->box.lo, sizeof args.anchor);
    tufa_status status = tf_patches_allocate(context, context->backend->space, patches, &args.patches);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, land_word, patches * TUFA_BLOCK_WORDS, &args);
    if (status == TUFA_OK)
        status = tf_grid_create(context, shape, &args.patches, grid);
    tf_patches_free(context, &args.patches);
    return status;
}

static tufa_status rescale(const tufa_grid *source, tf_scale scale, tufa_grid **grid)
{
    *grid = nullptr;
    const tufa_topology *topology = &source->topology;
    const tf_cell_map map = {.dims = topology->dims, .region = topology->box, .scale = scale};
    tufa_grid_options options = {.dims = map.dims, .unbounded = tufa_grid_is_unbounded(source)};
    memcpy(options.periodic, topology->periodic, sizeof options.periodic);
    if (!options.unbounded)
        options.box = tf_map_box(&map, topology->box, 1);

    /* A grid of the bounds' corners checks the limits, and settles the shape. */
    tufa_box bounds;
    tufa_grid *frame;
    TF_TRY(tf_grid_saved_box(source, &bounds));
    bounds = tf_map_box(&map, bounds, 1);
    const tufa_point corners[] = {{{bounds.lo[0], bounds.lo[1], bounds.lo[2]}},
                                  {{bounds.hi[0] - 1, bounds.hi[1] - 1, bounds.hi[2] - 1}}};
    TF_TRY(tufa_grid_from_points(source->context, &options, corners, source->active_count ? 2 : 0, &frame));
    const tufa_status status = tf_grid_map(source, &map, &frame->topology, grid);
    tufa_grid_destroy(frame);
    return status;
}

tufa_status tufa_grid_coarsen(const tufa_grid *fine, tufa_grid **coarse)
{
    return rescale(fine, TF_COARSER, coarse);
}

tufa_status tufa_grid_refine(const tufa_grid *coarse, tufa_grid **fine)
{
    return rescale(coarse, TF_FINER, fine);
}
