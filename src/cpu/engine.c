/* The CPU's sweep: shares the runs among the threads, each with a tile of its own. */
#include <omp.h>
#include <stdlib.h>

#include "cpu/cpu.h"
#include "cpu/tile.h"

struct tf_plan {
    tf_tile_shape shape;
    tf_runs runs;
    int threads;
    tf_tile *tiles;
    char *memory;
};

static bool is_checked(const tf_problem *problem)
{
    return problem->method == TUFA_METHOD_CHECKED || problem->stencil.function;
}

static void free_tiles(tf_plan *plan)
{
    tufa_context *context = plan->shape.problem->grid->context;
    tufa_memory_free(context, plan->runs.boxes);
    tufa_memory_free(context, plan->tiles);
    tufa_memory_free(context, plan->memory);
    *plan = (tf_plan){.shape = plan->shape};
}

static tufa_status replan(tf_plan *plan)
{
    tf_tile_shape *shape = &plan->shape;
    const tf_problem *problem = shape->problem;
    tufa_context *context = problem->grid->context;
    free_tiles(plan);
    const int threads = is_checked(problem) ? 1 : context->threads;
    TF_TRY(tf_tile_choose_shape(shape, !is_checked(problem) && problem->method != TUFA_METHOD_ONE_STEP,
                                threads, &plan->runs));
    plan->threads = (int)TF_MAX(TF_MIN(threads, plan->runs.count), 1);

    const size_t bytes = tf_tile_lay_out(&(tf_tile){.shape = shape}, shape, nullptr);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, plan->threads, sizeof *plan->tiles, &plan->tiles));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, plan->threads, bytes, &plan->memory));
    for (int thread = 0; thread < plan->threads; thread++)
        tf_tile_lay_out(&plan->tiles[thread], shape, plan->memory + (size_t)thread * bytes);
    return context->backend->fill(context, plan->memory, 0, (size_t)plan->threads * bytes);
}

static tufa_status create(const tf_problem *problem, tf_plan **made)
{
    tufa_context *context = problem->grid->context;
    if (problem->method == TUFA_METHOD_INDEX_TILE || problem->method == TUFA_METHOD_WHOLE_BLOCK ||
        (problem->method == TUFA_METHOD_FUSED && problem->stencil.function))
        return TF_FAIL(context, TUFA_UNSUPPORTED, "the CPU cannot run stencil %s by the %s method",
                       problem->stencil.name, tufa_method_name(problem->method));
    tf_plan *plan = *made = tf_new(context, sizeof *plan);
    if (!plan)
        return TUFA_OUT_OF_MEMORY;
    tf_tile_shape *shape = &plan->shape;
    shape->problem = problem;
    shape->loops = problem->wide ? &problem->stencil.code->wide : &problem->stencil.code->narrow;
    shape->loop = is_checked(problem) ? shape->loops->checked
                                      : shape->loops->by_simd[context->simd - TUFA_SIMD_PORTABLE];
    return replan(plan);
}

static void destroy(tf_plan *plan)
{
    free_tiles(plan);
    free(plan);
}

static tufa_status prepare(tf_plan *plan, int *steps, tufa_method *method)
{
    *steps = TF_MIN(*steps, plan->shape.most_steps);
    *method = is_checked(plan->shape.problem) ? TUFA_METHOD_CHECKED
              : *steps > 1                    ? TUFA_METHOD_FUSED
                                              : TUFA_METHOD_ONE_STEP;
    return TUFA_OK;
}

static void run_without_subnormals(tf_tile *tile, const tufa_box *box)
{
    const unsigned before = tf_flush_subnormals(!tile->shape->problem->stencil.function);
    tf_tile_run(tile, box);
    tf_restore_subnormals(before);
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
        run_without_subnormals(&plan->tiles[omp_get_thread_num()], &plan->runs.boxes[i]);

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

const tf_engine tf_cpu_engine = {
    .create = create, .destroy = destroy, .replan = replan, .prepare = prepare, .run = run};
