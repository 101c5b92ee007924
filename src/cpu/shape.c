/* Chooses the size of the tiles. Large ones waste least on their halo; small ones follow thin geometry, and
 * give more threads work. */
#include "cpu/tile.h"

enum {
    PLANE_BYTES = 72 << 10, /* of the largest tile, whose planes together should stay in cache */
    RUNS_A_THREAD = 3,
    MOST_LAYERS = 64,
    SMALLEST_EDGE = 16,
};

/* What a tile's cell costs to load and sort if it is missing, against stepping a stored one through a pass.
 */
constexpr double missing_cell_cost = 0.1;

/* The length, in whole blocks and at most about `longest`, that cuts an axis into equal parts. */
static int32_t even_length(const tf_problem *problem, int axis, int64_t longest)
{
    const int edge = tufa_block_edge(problem->dims, axis);
    const int64_t blocks = tf_divide_up(tufa_box_extent(&problem->grid->topology.box, axis), edge);
    return edge * (int32_t)tf_divide_up(blocks, tf_divide_up(blocks, TF_MAX(longest / edge, 1)));
}

/* Halves a tile, keeping it about twice as wide as high. Returns false if it is too small for that. */
static bool halve(const tf_problem *problem, int32_t edges[3])
{
    const int axis = edges[0] > 2 * edges[1] || edges[1] <= SMALLEST_EDGE ? 0 : 1;
    if (edges[axis] <= TF_MAX(SMALLEST_EDGE, tufa_block_edge(problem->dims, axis)))
        return false;
    edges[axis] = even_length(problem, axis, (edges[axis] + tufa_block_edge(problem->dims, axis)) / 2);
    return true;
}

static double estimate_time(const tf_tile_shape *shape, const int32_t edges[3], const tf_runs *runs,
                            int threads)
{
    const tf_problem *problem = shape->problem;
    if (!runs->count)
        return 0;
    const double planes =
        problem->dims == 3 ? TF_LAYER_PLANES * (double)runs->layers / (double)runs->count : 1;
    const double extents[3] = {edges[0], edges[1], planes};
    double loaded = (double)runs->count,
           stepped = (double)TUFA_BLOCK_CELLS * problem->grid->topology.block_count;
    for (int axis = 0; axis < TF_MIN(problem->dims, 3); axis++) {
        const int halo = shape->most_steps * tf_reach(problem, axis);
        loaded *= extents[axis] + 2 * (axis < 2 ? tufa_block_edge(problem->dims, axis) : halo);
        stepped *= 1 + (axis == 0 ? 2 * TF_GROUP_CELLS : halo) / extents[axis];
    }
    return (missing_cell_cost * loaded + stepped) * (double)tf_divide_up(runs->count, threads) /
           (double)runs->count;
}

static void set_edges(tf_tile_shape *shape, const int32_t edges[3])
{
    const int dims = shape->problem->dims;
    shape->block_columns = edges[0] / tufa_block_edge(dims, 0) + 2;
    shape->block_rows = dims > 1 ? edges[1] / tufa_block_edge(dims, 1) + 2 : 1;
    shape->row_groups = shape->block_columns * tufa_block_edge(dims, 0) / TF_GROUP_CELLS;
    /* Two more groups, for reads just past a plane's ends. */
    shape->component_stride =
        ((ptrdiff_t)shape->block_rows * tufa_block_edge(dims, 1) * shape->row_groups + 2) * TF_GROUP_CELLS;
    for (int j = 0; j < TF_WORD_GROUPS; j++)
        shape->group_offsets[j] = tufa_block_coordinate(dims, j * TF_GROUP_CELLS, 1) * shape->row_groups +
                                  tufa_block_coordinate(dims, j * TF_GROUP_CELLS, 0) / TF_GROUP_CELLS;
}

static tf_run_shape largest_tile(const tf_problem *problem, int threads)
{
    static const int32_t largest[][2] = {{16384, 1}, {512, 128}, {192, 96}};
    tf_run_shape tile = {
        .axis = 2, .most_layers = MOST_LAYERS, .fewest = threads > 1 ? threads * RUNS_A_THREAD : 1};
    for (int axis = 0; axis < 2; axis++)
        tile.edges[axis] = even_length(problem, axis, largest[problem->dims - 1][axis]);
    /* A tile with one plane may make it larger. */
    const size_t budget = (size_t)PLANE_BYTES * (problem->dims == 3 ? 1 : 4);
    const size_t cell_bytes = tf_lane_size(problem) *
                              (size_t)(problem->stencil.spec.components + problem->stencil.spec.coefficients);
    while ((size_t)tile.edges[0] * (size_t)tile.edges[1] * cell_bytes > budget && halve(problem, tile.edges))
        continue;
    return tile;
}

tufa_status tf_tile_choose_shape(tf_tile_shape *shape, bool fuses, int threads, tf_runs *runs)
{
    const tf_problem *problem = shape->problem;
    shape->most_steps = fuses ? TUFA_IMAGE_DEPTH / TF_MAX(problem->stencil.spec.radius, 1) : 1;
    shape->plane_count = (shape->most_steps + 1) * tf_reach(problem, 2) + 1;
    tf_shuffles_init(&shape->shuffles);

    tf_run_shape tile = largest_tile(problem, threads);
    double best = INFINITY;
    int misses = 0;
    do {
        tf_runs candidate;
        TF_TRY(tf_runs_plan(problem->grid, &tile, &candidate));
        const double time = estimate_time(shape, tile.edges, &candidate, threads);
        tufa_memory_free(problem->grid->context, time < best ? runs->boxes : candidate.boxes);
        misses = time < best ? 0 : misses + 1;
        if (time < best) {
            best = time;
            *runs = candidate;
            set_edges(shape, tile.edges);
        }
    } while (misses < 2 && halve(problem, tile.edges));
    return TUFA_OK;
}
