/* Makes a coarser level: merges nodes into aggregates, numbers those, lists their children, sums their edges.
 */
#include "solve/coarsen_elements.h"
#include "solve/multigrid.h"

/* Smoothing does nothing for errors that vary along an axis this much weaker than another, so it is not
 * halved. */
constexpr double weak_axis = 0.4;

static void choose_axes(tf_level_geometry *geometry, coarsen_args *args)
{
    const double *weights = args->fine.axis_weights;
    double strongest = 0, merged = 1;
    for (int axis = 0; axis < 3; axis++)
        strongest = geometry->extents[axis] > 1 ? TF_MAX(strongest, weights[axis]) : strongest;
    args->bits = tf_cell_bits(geometry->dims);
    for (int axis = 0; axis < geometry->dims; axis++) {
        const bool halves = geometry->extents[axis] > 1 && weights[axis] >= weak_axis * strongest;
        args->parity_bits |= 1U << axis * args->bits;
        args->halved |= (uint32_t)halves << axis * args->bits;
        args->coarse.axis_weights[axis] = halves ? weights[axis] / 2 : weights[axis];
        geometry->extents[axis] = halves ? tf_divide_up(geometry->extents[axis], 2) : geometry->extents[axis];
        merged *= halves ? 2 : 1;
    }
    for (int axis = 0; axis < 3; axis++)
        args->coarse.axis_weights[axis] *= merged;
}

static tufa_status merge(tufa_context *context, coarsen_args *args)
{
    const int32_t size = tf_level_size(&args->fine);
    const int64_t batches = tf_divide_up(size, 32);
    int64_t roots = 0;
    TF_TRY(TF_FOR_EACH(context, start_set, size, args));
    TF_TRY(args->by_pairs ? TF_FOR_EACH(context, pair_sets, size, args)
                          : TF_FOR_EACH(context, merge_sets, size, args));
    TF_TRY(TF_FOR_EACH(context, count_roots, batches, args));
    TF_TRY(context->backend->scan(context, args->counts, batches, &roots));
    args->coarse.black = TF_GHOSTS + (int32_t)tf_unpack_count(roots, false);
    args->coarse.end = args->coarse.black + (int32_t)tf_unpack_count(roots, true);
    return TUFA_OK;
}

static tufa_status find_aggregates(tufa_context *context, coarsen_args *args)
{
    const tf_level *fine = &args->fine;
    const int32_t size = tf_level_size(fine);
    const int64_t batches = tf_divide_up(size, 32);
    TF_TRY(tf_level_allocate(context, TUFA_OWNER_SCRATCH, fine->end, sizeof *args->links, &args->links));
    if (fine->weights)
        TF_TRY(tf_level_allocate(context, TUFA_OWNER_SCRATCH, fine->end, sizeof *args->strongest,
                                 &args->strongest));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, batches, sizeof *args->counts, &args->counts));
    TF_TRY(merge(context, args));

    /* A large cell can hold a long, winding path, for which one value is too few. That shows as aggregates
     * that are large for the number of edges a node has. */
    uint32_t edges = 0;
    TF_TRY(tufa_memory_copy(context, &edges, fine->rows + fine->end, sizeof edges));
    const double largest_ratio = 1 + 1.5 * edges / size;
    args->by_pairs = fine->masses && size > largest_ratio * tf_level_size(&args->coarse);
    if (args->by_pairs)
        TF_TRY(merge(context, args));
    TF_TRY(tf_level_allocate(context, TUFA_OWNER_SCRATCH, args->coarse.end, sizeof *args->coarse_cells,
                             &args->coarse_cells));
    return TF_FOR_EACH(context, number_roots, batches, args);
}

static tufa_status list_children(tufa_context *context, coarsen_args *args)
{
    tf_level *fine = &args->fine, *coarse = &args->coarse;
    const int64_t rows = tf_level_size(coarse) + 1;
    int64_t children = 0;
    tufa_memory_free(context, args->counts);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, rows, sizeof *args->counts, &args->counts));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, coarse->end + 1, sizeof *args->cursors, &args->cursors));
    TF_TRY(
        context->backend->fill(context, args->cursors, 0, ((size_t)coarse->end + 1) * sizeof *args->cursors));
    TF_TRY(tf_level_allocate(context, TUFA_OWNER_SOLVER, tf_level_restricted(fine), sizeof *fine->parents,
                             &fine->parents));
    TF_TRY(TF_FOR_EACH(context, count_children, tf_level_size(fine), args));
    TF_TRY(TF_FOR_EACH(context, widen_count, rows, args));
    TF_TRY(context->backend->scan(context, args->counts, rows, &children));

    TF_TRY(tf_level_allocate(context, TUFA_OWNER_SOLVER, coarse->end + 1, sizeof *coarse->child_rows,
                             &coarse->child_rows));
    TF_TRY(tf_allocate(context, fine->bipartite ? TUFA_OWNER_SCRATCH : TUFA_OWNER_SOLVER, children,
                       sizeof *coarse->children, &coarse->children));
    TF_TRY(TF_FOR_EACH(context, start_children, rows, args));
    return TF_FOR_EACH(context, list_child, tf_level_size(fine), args);
}

static tufa_status sum_edges(tufa_context *context, coarsen_args *args)
{
    tf_level *coarse = &args->coarse;
    const int64_t rows = tf_level_size(coarse) + 1;
    int64_t edges = 0;
    TF_TRY(
        tf_level_allocate(context, TUFA_OWNER_SOLVER, coarse->end + 1, sizeof *coarse->rows, &coarse->rows));
    TF_TRY(tf_level_allocate(context, TUFA_OWNER_SOLVER, coarse->end, sizeof *coarse->sinks, &coarse->sinks));
    TF_TRY(
        tf_level_allocate(context, TUFA_OWNER_SOLVER, coarse->end, sizeof *coarse->masses, &coarse->masses));
    TF_TRY(TF_FOR_EACH(context, join_aggregate, rows, args));
    TF_TRY(context->backend->scan(context, args->counts, rows, &edges));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, edges, sizeof *coarse->weights, &coarse->weights));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, edges, sizeof *coarse->links, &coarse->links));
    return TF_FOR_EACH(context, join_aggregate, rows, args);
}

static tufa_status drop_black_children(tufa_context *context, coarsen_args *args)
{
    const int64_t rows = tf_level_size(&args->coarse) + 1;
    int64_t count = 0;
    TF_TRY(TF_FOR_EACH(context, keep_red_children, rows, args));
    TF_TRY(context->backend->scan(context, args->counts, rows, &count));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, count, sizeof *args->red_children, &args->red_children));
    const tufa_status status = TF_FOR_EACH(context, keep_red_children, rows, args);
    tufa_memory_free(context, args->coarse.children);
    args->coarse.children = args->red_children;
    TF_TRY(status);
    return TF_FOR_EACH(context, start_children, rows, args);
}

tufa_status tf_level_coarsen(tufa_context *context, tf_level *fine, tf_level_geometry *geometry,
                             tf_level *coarse)
{
    coarsen_args args = {.fine = *fine, .cells = geometry->cells};
    choose_axes(geometry, &args);
    tufa_status status = find_aggregates(context, &args);
    tufa_memory_free(context, args.strongest);
    tufa_memory_free(context, geometry->cells);
    geometry->cells = args.coarse_cells;
    if (status == TUFA_OK)
        status = list_children(context, &args);
    if (status == TUFA_OK)
        status = sum_edges(context, &args);
    tufa_memory_free(context, args.links);
    if (status == TUFA_OK && fine->bipartite)
        status = drop_black_children(context, &args);
    *fine = args.fine;
    *coarse = args.coarse;
    tufa_memory_free(context, args.counts);
    tufa_memory_free(context, args.cursors);
    return status;
}
