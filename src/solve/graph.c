/* Builds the first level from the medium: count, scan and write the nodes, and then the edges. */
#include "core/reduce.h"
#include "solve/graph_elements.h"

/* Beyond this, rounding in the good conductors hides the error in the poor ones. */
constexpr double most_contrast = 1.0001e12;

static tufa_status check_contrast(tufa_context *context, graph_args *args)
{
    const int64_t words = (int64_t)args->medium.topology.block_count * TUFA_BLOCK_WORDS;
    double least = 0, most = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, words, 2 * sizeof *args->k_range, &args->k_range));
    tufa_status status = TF_FOR_EACH(context, bound_k, words, args);
    if (status == TUFA_OK)
        status = tf_reduce(context, TUFA_MIN, args->k_range, words, &least);
    if (status == TUFA_OK)
        status = tf_reduce(context, TUFA_MAX, args->k_range + words, words, &most);
    tufa_memory_free(context, args->k_range);
    if (status == TUFA_OK && most > most_contrast * least)
        return TF_FAIL(
            context, TUFA_INVALID,
            "the diffusivities differ by a factor of %.3g, and the limit is 1e12: set the smallest to 0",
            most / least);
    return status;
}

static tufa_status number(tufa_diffusion *diffusion, graph_args *args)
{
    tufa_context *context = diffusion->context;
    const tufa_topology *topology = &args->medium.topology;
    const int64_t words = (int64_t)topology->block_count * TUFA_BLOCK_WORDS;
    int64_t counts = 0;
    TF_TRY(context->backend->fill(context, args->medium.nodes, 0xff,
                                  (size_t)topology->slot_count * sizeof *args->medium.nodes));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, words, sizeof *args->counts, &args->counts));
    TF_TRY(TF_FOR_EACH(context, number_nodes, words, args));
    TF_TRY(context->backend->scan(context, args->counts, words, &counts));
    args->level.black = TF_GHOSTS + (int32_t)tf_unpack_count(counts, false);
    args->level.end = args->level.black + (int32_t)tf_unpack_count(counts, true);
    TF_TRY(
        tf_level_allocate(context, TUFA_OWNER_SCRATCH, args->level.end, sizeof *args->cells, &args->cells));
    TF_TRY(TF_FOR_EACH(context, number_nodes, words, args));
    return tf_grid_refresh_images(diffusion->grid, args->medium.nodes, TUFA_I32, 1);
}

static tufa_status link(tufa_context *context, graph_args *args)
{
    tf_level *level = &args->level;
    const int64_t words = (int64_t)args->medium.topology.block_count * TUFA_BLOCK_WORDS;
    const tufa_owner owner = TUFA_OWNER_SOLVER;
    int64_t counts = 0;
    TF_TRY(TF_FOR_EACH(context, link_nodes, words, args));
    TF_TRY(context->backend->scan(context, args->counts, words, &counts));
    args->black_edge = tf_unpack_count(counts, false);
    const uint32_t edges = args->black_edge + tf_unpack_count(counts, true);

    TF_TRY(tf_level_allocate(context, owner, level->end + 1, sizeof *level->rows, &level->rows));
    TF_TRY(tufa_memory_copy(context, level->rows + level->end, &edges, sizeof edges));
    TF_TRY(tf_allocate(context, owner, edges, sizeof *level->links, &level->links));
    if (args->medium.k_varies)
        TF_TRY(tf_allocate(context, owner, edges, sizeof *level->weights, &level->weights));
    if (args->medium.c.data)
        TF_TRY(tf_level_allocate(context, owner, level->end, sizeof *level->sinks, &level->sinks));
    if (args->medium.largest_flux > 0)
        TF_TRY(tf_level_allocate(context, owner, level->end, sizeof *args->inflow, &args->inflow));
    return TF_FOR_EACH(context, link_nodes, words, args);
}

tufa_status tf_diffusion_build_graph(tufa_diffusion *diffusion, tf_level_geometry *geometry)
{
    const tufa_topology *topology = &diffusion->grid->topology;
    graph_args args = {.medium = diffusion->medium, .level.bipartite = true};
    *geometry = (tf_level_geometry){.dims = topology->dims};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t extent = geometry->extents[axis] = tufa_box_extent(&topology->box, axis);
        args.level.axis_weights[axis] = args.medium.axis_weights[axis];
        args.level.bipartite &= !topology->periodic[axis] || extent == 1 || extent % 2 == 0;
    }
    if (args.medium.k_varies)
        TF_TRY(check_contrast(diffusion->context, &args));
    tufa_status status = number(diffusion, &args);
    if (status == TUFA_OK)
        status = link(diffusion->context, &args);
    tufa_memory_free(diffusion->context, args.counts);
    geometry->cells = args.cells;
    diffusion->inflow = args.inflow;
    diffusion->multigrid.levels[diffusion->multigrid.count++] = args.level;
    return status;
}

tufa_status tf_diffusion_write_flux(tufa_diffusion *diffusion, double factor, int held_axis, tufa_field *flux)
{
    const graph_args args = {.medium = diffusion->medium,
                             .x = diffusion->x,
                             .flux = tf_values_of(flux),
                             .factor = factor,
                             .held_axis = held_axis};
    TF_TRY(TF_FOR_EACH(diffusion->context, write_flux,
                       (int64_t)args.medium.topology.block_count * TUFA_BLOCK_WORDS, &args));
    return diffusion->context->backend->finish(diffusion->context);
}
