/* The figures here were the fastest on an H100. */
#include "tuning.h"

#include <stdio.h>

#include "sweeps/whole_table.h"

static void define(tf_sweep_shape *shape, const char *name, int value)
{
    char *tuning = shape->variant.tuning;
    const size_t used = strlen(tuning);
    (void)snprintf(tuning + used, sizeof shape->variant.tuning - used, "#define %s %d\n", name, value);
}

/* The registers that hold one cell's inputs. */
static int registers_a_cell(const tf_problem *problem)
{
    return (problem->stencil.spec.components + problem->stencil.spec.coefficients) * (problem->wide ? 2 : 1);
}

static bool is_small_star(const tf_problem *problem)
{
    return problem->stencil.spec.radius <= 1 && problem->stencil.spec.shape == TUFA_STAR;
}

static bool is_small_box(const tf_problem *problem)
{
    return problem->stencil.spec.radius == 1 && problem->stencil.spec.shape == TUFA_BOX;
}

/* Whether an update is so cheap that the sweep's own work dominates. */
static bool is_light(const tf_problem *problem)
{
    return registers_a_cell(problem) == 1 && is_small_star(problem);
}

tf_sweep_shape tf_tune_index_tile(const tf_problem *problem)
{
    tf_sweep_shape shape = {
        .variant.file = "index_tile.cuh", .threads = is_light(problem) ? 64 : 128, .batch = 1};
    define(&shape, "TF_STAGES",
           problem->dims == 3 && problem->stencil.spec.shape == TUFA_BOX && problem->stencil.spec.radius > 0);
    define(&shape, "TF_TEAM", shape.threads);
    return shape;
}

tf_sweep_shape tf_tune_whole_block(const tf_problem *problem)
{
    const int registers = registers_a_cell(problem);
    const int vector = registers > 16 ? 1 : registers > 8 || problem->type == TUFA_F64 ? 2 : 4;
    const int turns = registers <= 2 && problem->type == TUFA_F32 && is_small_star(problem) ? 2 : 1;
    const bool is_deep = problem->dims == 3 && registers == 1 && is_small_box(problem);
    const int layers = is_deep ? 4 : 1, teams = layers;
    tf_sweep_shape shape = {.variant.file = "whole_block.cuh",
                            .threads = TUFA_BLOCK_CELLS / vector / layers * teams,
                            .batch = turns * teams};
    define(&shape, "TF_VECTOR", vector);
    define(&shape, "TF_LAYERS", layers);
    define(&shape, "TF_TURNS", turns);
    define(&shape, "TF_TEAMS", teams);
    define(&shape, "TF_RESIDENT", 1);
    define(&shape, "TF_TABLE_SIZE", tf_whole_table_size(problem->stencil.spec.shape, problem->dims));
    return shape;
}

/* A large tile wastes less on its halo, but more on any edge within it, and takes a whole processor. */
static bool suits_large_tiles(const tf_problem *problem)
{
    const tufa_grid *grid = problem->grid;
    return grid && is_light(problem) && grid->active_count >= 1 << 26 &&
           (double)grid->active_count >= 0.99 * TUFA_BLOCK_CELLS * grid->topology.block_count &&
           TF_MIN(tufa_box_extent(&grid->topology.box, 0), tufa_box_extent(&grid->topology.box, 1)) >= 320;
}

/* A tile is threads_x by threads_y patches of 4 by `rows` cells. */
typedef struct {
    int threads_x, threads_y, rows, resident;
} fused_tile;

static fused_tile choose_tile(const tf_problem *problem)
{
    if (problem->dims == 2)
        return (fused_tile){32, 1, 1, 1};
    if (suits_large_tiles(problem))
        return (fused_tile){16, 16, 4, 1};
    return (fused_tile){8, 16, 2, is_light(problem) ? 3 : 2};
}

static tf_tiling table_of(int dims, fused_tile tile, int layers)
{
    int32_t edges[3];
    tufa_box reached = tufa_box_of_size(4 * tile.threads_x, tile.rows * tile.threads_y, 1);
    reached.hi[dims - 1] = (layers + 1) * tufa_block_edge(dims, dims - 1);
    for (int axis = 0; axis < 3; axis++) {
        edges[axis] = tufa_block_edge(dims, axis);
        reached.hi[axis] += edges[axis] - 1; /* it starts within a block */
    }
    return tf_tile_box(&reached, reached.lo, edges);
}

tf_sweep_shape tf_tune_fused(const tf_problem *problem)
{
    const int dims = problem->dims, radius = problem->stencil.spec.radius,
              registers = registers_a_cell(problem);
    const bool is_box = problem->stencil.spec.shape == TUFA_BOX;
    tf_sweep_shape shape = {.variant.file = "fused.cuh", .batch = 1};
    if (dims == 1 || radius < 1 || radius > 2 || registers > 4)
        return shape;

    const fused_tile tile = choose_tile(problem);
    const int layers = 16;
    shape.steps = dims == 3 && (registers > 2 || is_box) ? 2 : TF_FUSED_HALO / radius;
    shape.threads = tile.threads_x * tile.threads_y;
    shape.resident = dims == 3 ? tile.resident : 16;
    shape.least_fill = !is_light(problem) ? 0.75 : dims == 3 ? 0.6 : 0.3;
    shape.runs = (tf_run_shape){
        dims - 1,
        {4 * tile.threads_x - 2 * TF_FUSED_HALO, tile.rows * tile.threads_y - 2 * TF_FUSED_HALO, 1},
        layers,
        1};
    shape.table = table_of(dims, tile, layers);
    const int rims = (is_box ? 2 * radius + 1 : radius + 1) * shape.steps * 2 * radius;
    shape.shared_bytes =
        (dims == 3 ? rims * registers * 16 * shape.threads : 0) + 8 * (int)shape.table.count + 64;

    define(&shape, "TF_STEPS", shape.steps);
    define(&shape, "TF_HALO", TF_FUSED_HALO);
    define(&shape, "TF_ROWS", tile.rows);
    define(&shape, "TF_THREADS_X", tile.threads_x);
    define(&shape, "TF_THREADS_Y", tile.threads_y);
    define(&shape, "TF_RESIDENT", tile.resident);
    define(&shape, "TF_TABLE_COLUMNS", (int)shape.table.counts[0]);
    define(&shape, "TF_TABLE_ROWS", dims == 3 ? (int)shape.table.counts[1] : 1);
    define(&shape, "TF_TABLE_SIZE", (int)shape.table.count);
    define(&shape, "TF_SHARED_BYTES", shape.shared_bytes);
    return shape;
}

tf_sweep_shape tf_tune_visit(const tf_visit_problem *problem, bool roomy)
{
    static const char *const files[] = {[TF_VISIT_SLOTS] = "visit_slots.cuh",
                                        [TF_VISIT_LINKS] = "visit_links.cuh",
                                        [TF_VISIT_LIST] = "visit_list.cuh"};
    const tufa_pointwise_spec spec = problem->callback->spec;
    const int registers = (spec.components + spec.coefficients) * (problem->wide ? 2 : 1);
    tf_sweep_shape shape = {
        .variant.file = files[problem->visit], .threads = 128, .batch = 128, .resident = 1};
    if (problem->visit == TF_VISIT_SLOTS) {
        const int vector = spec.coefficients || problem->wide ? 1 : 8 / tufa_type_size(problem->type);
        shape.batch = shape.threads * vector;
        define(&shape, "TF_VECTOR", vector);
    } else if (problem->visit == TF_VISIT_LINKS) {
        /* Blocks in flight must fit in the L2 cache, so wider values take fewer teams, and larger. */
        shape.threads = problem->type == TUFA_F16 ? 128 : problem->wide ? 256 : 192;
        shape.batch = 1;
        const int needed = (2 * registers + 26) * (roomy ? 2 : 1);
        shape.resident = TF_MAX(TF_MIN(65536 / needed, 1024) / shape.threads, 1);
    }
    define(&shape, "TF_TEAM", shape.threads);
    define(&shape, "TF_RESIDENT", shape.resident);
    return shape;
}

tf_sweep_shape tf_tune_quads(const tf_visit_problem *problem)
{
    tf_sweep_shape shape = {.variant.file = "visit_quads.cuh"};
    if (problem->visit != TF_VISIT_LINKS || problem->velocities->dims != 3 || problem->wide)
        return shape;
    shape.threads = 128;
    shape.batch = shape.threads * 16 / tufa_type_size(problem->type);
    shape.resident = problem->velocities->count <= 19 ? 3 : 2;
    define(&shape, "TF_TEAM", shape.threads);
    define(&shape, "TF_RESIDENT", shape.resident);
    return shape;
}
