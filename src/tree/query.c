/* Radius and k-nearest queries, and the matches that they give. */
#include <stdlib.h>

#include "tree/query_elements.h"

struct tufa_matches {
    tufa_particles *particles;
    int64_t particle_count, next_id; /* one of which changes whenever places do */
    int64_t rows, count;
    tufa_match_arrays arrays;
};

typedef tufa_status (*search_fn)(tufa_context *context, query_args *args, tufa_matches *matches);

static tufa_status check_points(tufa_context *context, const tufa_query_points *points)
{
    if (points->count < 0 || points->count > TUFA_MAX_PARTICLES)
        return TF_FAIL(context, TUFA_INVALID, "a query takes 0 to %d points, not %lld", TUFA_MAX_PARTICLES,
                       (long long)points->count);
    if (points->count && (!points->at || !context->backend->reaches(context, points->space, points->at)))
        return TF_FAIL(context, TUFA_INVALID,
                       "the points are NULL, or not in the memory space that they name");
    return TUFA_OK;
}

/* Fills in the rows, along a Morton curve through the root's box. */
static tufa_status order_points(const tufa_tree *tree, query_args *args)
{
    tufa_context *context = tree->particles->context;
    double extent = 0;
    for (int axis = 0; axis < 3; axis++) {
        args->corner[axis] = tree->root.lo[axis];
        extent = fmax(extent, tree->root.hi[axis] - tree->root.lo[axis]);
    }
    args->scale = extent > 0 ? (1 << CURVE_BITS) / extent : 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args->row_count, sizeof *args->rows, &args->rows));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args->row_count + 1, sizeof *args->keys, &args->keys));
    args->bad_row = (int64_t *)args->keys + args->row_count;

    int64_t bad_row = 0;
    TF_TRY(context->backend->fill(context, args->bad_row, 0, sizeof bad_row));
    TF_TRY(TF_FOR_EACH(context, key_query_point, args->row_count, args));
    TF_TRY(tufa_memory_copy(context, &bad_row, args->bad_row, sizeof bad_row));
    if (bad_row)
        return TF_FAIL(context, TUFA_INVALID, "point %lld has a coordinate that is not finite, or beyond %g",
                       (long long)(args->row_count - bad_row), FARTHEST_COORDINATE);
    return context->backend->sort(context, args->keys, args->rows, args->row_count, CURVE_BITS * args->dims);
}

/* Host points reach the device through a copy. */
static tufa_status take_points(const tufa_tree *tree, const tufa_query_points *points, query_args *args,
                               double **staged)
{
    tufa_context *context = tree->particles->context;
    args->points = points->at;
    if (points->space != context->backend->space) {
        const size_t point_bytes = (size_t)args->dims * sizeof **staged;
        TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, points->count, point_bytes, staged));
        TF_TRY(tufa_memory_copy(context, *staged, points->at, (size_t)points->count * point_bytes));
        args->points = *staged;
    }
    return order_points(tree, args);
}

static tufa_status allocate_entries(tufa_context *context, query_args *args, tufa_matches *matches)
{
    tufa_match_arrays *arrays = &matches->arrays;
    TF_TRY(tf_allocate(context, TUFA_OWNER_NEIGHBORS, matches->count, sizeof *arrays->distances,
                       &arrays->distances));
    TF_TRY(
        tf_allocate(context, TUFA_OWNER_NEIGHBORS, matches->count, sizeof *arrays->places, &arrays->places));
    args->found = *arrays;
    return TUFA_OK;
}

static tufa_status search_within(tufa_context *context, query_args *args, tufa_matches *matches)
{
    int64_t *starts = args->found.starts = matches->arrays.starts;
    TF_TRY(context->backend->fill(context, starts + matches->rows, 0, sizeof *starts));
    TF_TRY(TF_FOR_EACH(context, count_matches_within, matches->rows, args));
    TF_TRY(context->backend->scan(context, starts, matches->rows + 1, &matches->count));
    TF_TRY(allocate_entries(context, args, matches));
    return TF_FOR_EACH(context, list_matches_within, matches->rows, args);
}

static tufa_status search_nearest(tufa_context *context, query_args *args, tufa_matches *matches)
{
    matches->count = matches->rows * args->k;
    TF_TRY(allocate_entries(context, args, matches));
    TF_TRY(TF_FOR_EACH(context, start_equal_rows, matches->rows + 1, args));
    return TF_FOR_EACH(context, list_nearest_matches, args->k ? matches->rows : 0, args);
}

/* `args` comes with what only this kind of search reads. */
static tufa_status find(const tufa_tree *tree, const tufa_query_points *points, search_fn search,
                        query_args args, tufa_matches **matches)
{
    tufa_particles *particles = tree->particles;
    tufa_context *context = particles->context;
    const double started = tf_clock();
    TF_TRY(tf_tree_check_current(tree));
    TF_TRY(points ? check_points(context, points) : TUFA_OK);
    tufa_matches *made = tf_new(context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    *made = (tufa_matches){tufa_particles_retain(particles), particles->count, particles->next_id,
                           .rows = points ? points->count : tree->count};

    args.bodies = tree->bodies;
    args.nodes = tree->nodes;
    args.links = tree->links;
    args.order = tree->order;
    args.places = particles->places;
    args.root = tree->count ? 0 : TF_NO_NODE;
    args.dims = particles->dims;
    args.row_count = made->rows;
    double *staged = nullptr;
    tufa_status status = points && points->count ? take_points(tree, points, &args, &staged) : TUFA_OK;
    tufa_memory_free(context, args.keys);
    if (status == TUFA_OK)
        status =
            tf_allocate(context, TUFA_OWNER_NEIGHBORS, made->rows + 1, sizeof(int64_t), &made->arrays.starts);
    if (status == TUFA_OK)
        status = search(context, &args, made);
    status = tf_particles_finish(particles, started, status);
    tufa_memory_free(context, args.rows);
    tufa_memory_free(context, staged);
    if (status == TUFA_OK)
        *matches = made;
    else
        tufa_matches_destroy(made);
    return status;
}

/* The greatest square whose root is within the radius, so that a distance from one query finds its particle
 * as the radius of another. At most three squares share a root. */
static double reach_of(double radius)
{
    double reach = radius * radius;
    for (int step = 0; step < 2 && sqrt(nextafter(reach, INFINITY)) <= radius; step++)
        reach = nextafter(reach, INFINITY);
    return reach;
}

tufa_status tufa_tree_find_within(const tufa_tree *tree, const tufa_query_points *points, double radius,
                                  tufa_matches **matches)
{
    *matches = nullptr;
    if (!(radius >= 0))
        return TF_FAIL(tree->particles->context, TUFA_INVALID, "the radius must be at least 0, not %g",
                       radius);
    return find(tree, points, search_within, (query_args){.reach = reach_of(radius)}, matches);
}

tufa_status tufa_tree_find_nearest(const tufa_tree *tree, const tufa_query_points *points, int k,
                                   tufa_matches **matches)
{
    *matches = nullptr;
    if (k < 1 || k > TUFA_MAX_NEAREST)
        return TF_FAIL(tree->particles->context, TUFA_INVALID,
                       "a query finds the 1 to %d nearest particles, not %d", TUFA_MAX_NEAREST, k);
    const int64_t others = points || !tree->count ? tree->count : tree->count - 1;
    return find(tree, points, search_nearest, (query_args){.k = (int)TF_MIN(k, others)}, matches);
}

void tufa_matches_destroy(tufa_matches *matches)
{
    if (!matches)
        return;
    tufa_context *context = matches->particles->context;
    tufa_memory_free(context, matches->arrays.starts);
    tufa_memory_free(context, matches->arrays.places);
    tufa_memory_free(context, matches->arrays.distances);
    tufa_particles_destroy(matches->particles);
    free(matches);
}

int64_t tufa_matches_count(const tufa_matches *matches)
{
    return matches->count;
}

tufa_status tufa_matches_access(const tufa_matches *matches, tufa_match_arrays *arrays)
{
    const tufa_particles *particles = matches->particles;
    if (particles->count != matches->particle_count || particles->next_id != matches->next_id)
        return TF_FAIL(particles->context, TUFA_INVALID, "particles were added or removed since the query");
    *arrays = matches->arrays;
    return TUFA_OK;
}

static tufa_status copy_if_wanted(tufa_context *context, void *to, const void *from, int64_t count,
                                  size_t size)
{
    return to ? tufa_memory_copy(context, to, from, (size_t)count * size) : TUFA_OK;
}

tufa_status tufa_matches_read(const tufa_matches *matches, const tufa_match_arrays *arrays)
{
    tufa_context *context = matches->particles->context;
    tufa_match_arrays own;
    TF_TRY(tufa_matches_access(matches, &own));
    TF_TRY(copy_if_wanted(context, arrays->starts, own.starts, matches->rows + 1, sizeof *own.starts));
    TF_TRY(copy_if_wanted(context, arrays->places, own.places, matches->count, sizeof *own.places));
    return copy_if_wanted(context, arrays->distances, own.distances, matches->count, sizeof *own.distances);
}
