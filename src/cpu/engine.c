/* The CPU's sweep: chooses the shape of the tiles, and shares the runs among the threads. */
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "cpu/cpu.h"
#include "cpu/tile.h"
#include "grid/runs.h"

enum {
    RUNS_A_THREAD = 6, /* to balance the load */
    MOST_LAYERS = 48,
};

struct tf_plan {
    tf_tile_shape shape;
    tf_runs runs;
    int threads;
    tf_tile *tiles;
    char *memory;
};

static int envi(const char *name, int fallback)
{
    return getenv(name) ? atoi(getenv(name)) : fallback;
}

static bool is_checked(const tf_problem *problem)
{
    return problem->method == TUFA_METHOD_CHECKED || problem->stencil.function;
}

/* The length, in whole blocks and at most about `longest`, that cuts an axis into equal parts. */
static int even_length(const tf_problem *problem, int axis, int64_t longest)
{
    const int edge = tufa_block_edge(problem->dims, axis);
    const int64_t blocks = tf_divide_up(tufa_box_extent(&problem->grid->topology.box, axis), edge);
    return edge * (int)tf_divide_up(blocks, tf_divide_up(blocks, TF_MAX(longest / edge, 1)));
}

static void choose_shape(const tf_problem *problem, tf_tile_shape *shape)
{
    const tufa_stencil_spec *spec = &problem->stencil.spec;
    const int dims = problem->dims;
    const bool fuses = !is_checked(problem) && problem->method != TUFA_METHOD_ONE_STEP;
    shape->most_steps = fuses ? envi("K", TUFA_IMAGE_DEPTH) / TF_MAX(spec->radius, 1) : 1;
    shape->plane_count = (shape->most_steps + 1) * tf_reach(problem, 2) + 1;
    shape->width = even_length(problem, 0, envi("W", dims == 3 ? 128 : dims == 2 ? 256 : 4096));
    shape->height = even_length(problem, 1, envi("H", 64));

    shape->row_groups = shape->width / TF_GROUP_CELLS + 2;
    shape->rows = shape->height + 2 * shape->most_steps * tf_reach(problem, 1);
    shape->block_columns = shape->width / tufa_block_edge(dims, 0) + 2;
    shape->block_rows = dims > 1 ? shape->height / tufa_block_edge(dims, 1) + 2 : 1;
    shape->component_stride = ((ptrdiff_t)shape->rows * shape->row_groups + 2) * TF_GROUP_CELLS;
}

static tufa_status create(const tf_problem *problem, tf_plan **made)
{
    tufa_context *context = problem->grid->context;
    if (problem->method == TUFA_METHOD_INDEX_TILE || problem->method == TUFA_METHOD_WHOLE_BLOCK ||
        (problem->method == TUFA_METHOD_FUSED && problem->stencil.function))
        return TF_FAIL(context, TUFA_UNSUPPORTED, "the CPU cannot run stencil %s by the %s method", problem->stencil.name,
                       tufa_method_name(problem->method));
    tf_plan *plan = *made = tf_new(context, sizeof *plan);
    if (!plan)
        return TUFA_OUT_OF_MEMORY;
    tf_tile_shape *shape = &plan->shape;
    shape->problem = problem;
    shape->packer = tf_lane_packer_for(context->simd, problem->wide);
    shape->packer.expand(&shape->markers, &(tf_word_lanes){.narrow = {0}}, 0);
    shape->loops = problem->wide ? &problem->stencil.code->wide : &problem->stencil.code->narrow;
    shape->loop = is_checked(problem) ? shape->loops->checked : shape->loops->by_simd[context->simd - TUFA_SIMD_PORTABLE];
    choose_shape(problem, shape);

    const int threads = is_checked(problem) ? 1 : context->threads;
    const tf_run_shape run_shape = {2, {shape->width, shape->height}, MOST_LAYERS, threads > 1 ? threads * RUNS_A_THREAD : 1};
    TF_TRY(tf_runs_plan(problem->grid, &run_shape, &plan->runs));
    plan->threads = (int)TF_MAX(TF_MIN(threads, plan->runs.count), 1);

    const size_t bytes = tf_tile_lay_out(&(tf_tile){.shape = shape}, shape, NULL);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, plan->threads, sizeof *plan->tiles, &plan->tiles));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, plan->threads, bytes, &plan->memory));
    for (int thread = 0; thread < plan->threads; thread++)
        tf_tile_lay_out(&plan->tiles[thread], shape, plan->memory + (size_t)thread * bytes);
    return context->backend->fill(context, plan->memory, 0, (size_t)plan->threads * bytes);
}

static void destroy(tf_plan *plan)
{
    tufa_context *context = plan->shape.problem->grid->context;
    tufa_memory_free(context, plan->runs.boxes);
    tufa_memory_free(context, plan->tiles);
    tufa_memory_free(context, plan->memory);
    free(plan);
}

static tufa_status prepare(tf_plan *plan, int *steps, tufa_method *method)
{
    *steps = TF_MIN(*steps, plan->shape.most_steps);
    *method = is_checked(plan->shape.problem) ? TUFA_METHOD_CHECKED : *steps > 1 ? TUFA_METHOD_FUSED : TUFA_METHOD_ONE_STEP;
    return TUFA_OK;
}

static tufa_status run(tf_plan *plan, const tf_pass *pass, const tf_operands *operands)
{
    if (*pass->outcome != TF_NO_FAILURE)
        return TUFA_OK;
    for (tf_tile *tile = plan->tiles; tile < plan->tiles + plan->threads; tile++) {
        tile->pass = pass;
        tile->operands = operands;
        tile->wrote_nonfinite = false;
        tile->fault.kind = TUFA_FAULT_NONE_;
    }
#pragma omp parallel for schedule(dynamic) num_threads(plan->threads)
    for (int64_t i = 0; i < plan->runs.count; i++)
        tf_tile_run(&plan->tiles[omp_get_thread_num()], &plan->runs.boxes[i]);

    for (const tf_tile *tile = plan->tiles; tile < plan->tiles + plan->threads; tile++) {
        if (!tile->fault.kind && !tile->wrote_nonfinite)
            continue;
        const tf_failure failure = tile->fault.kind ? TF_BROKE_DECLARATION : TF_WROTE_NONFINITE;
        *pass->outcome = TF_MIN(*pass->outcome, (unsigned long long)pass->index * TF_FAILURE_COUNT + failure);
        if (tile->fault.kind)
            *operands->fault = tile->fault;
    }
    return TUFA_OK;
}

const tf_engine tf_cpu_engine = {.create = create, .destroy = destroy, .prepare = prepare, .run = run};
