/* Chooses among the GPU sweeps and launches them. Each is compiled and planned when it is first needed. */
#include <stdlib.h>

#include "engine_elements.h"
#include "kernel.h"

/* Fusing needs work for every processor. */
constexpr int least_fused_layers_a_processor = 16;
/* A callback that needs more than this beside its registers is too heavy to fuse. */
constexpr size_t most_fused_spill_bytes = 256;
/* A second launch for whole blocks pays when this share of the blocks is whole. */
constexpr double least_whole_share = 0.125;

typedef struct {
    tf_sweep_shape shape;
    tf_kernel code;
    int64_t *tables;
} kernel;

struct tf_plan {
    const tf_problem *problem;
    tufa_context *context;
    tf_device device;
    kernel index_tile, whole_block, fused;
    bool may_fuse, has_long_slots; /* the latter as the kernels were compiled */

    bool has_split;
    int32_t *order; /* the whole blocks, then the rest; NULL if none is whole */
    int32_t whole_count;

    bool has_runs, fuses;
    tufa_box *runs;
    int64_t run_count;
};

static tufa_status load(tf_plan *plan, kernel *sweep)
{
    if (sweep->code.function)
        return TUFA_OK;
    tf_binary binary;
    TF_TRY(tf_program_build(plan->context, plan->problem, &sweep->shape.variant,
                            plan->device.compute_capability, &binary));
    return tf_kernel_load(plan->context, binary, &sweep->shape, &sweep->code);
}

/* Planning may be tried again after a failure, with the same sizes. */
static tufa_status allocate_once(tf_plan *plan, int64_t count, size_t size, void *memory)
{
    return *(void **)memory ? TUFA_OK : tf_allocate(plan->context, TUFA_OWNER_SWEEP, count, size, memory);
}

static tufa_status split_blocks(tf_plan *plan, split_args *args)
{
    tufa_context *context = plan->context;
    const int64_t blocks = args->topology.block_count;
    int64_t whole = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks + 1, sizeof *args->ranks, &args->ranks));
    TF_TRY(TF_FOR_EACH(context, flag_whole_block, blocks + 1, args));
    TF_TRY(context->backend->scan(context, args->ranks, blocks + 1, &whole));
    if (plan->problem->method != TUFA_METHOD_WHOLE_BLOCK &&
        (double)whole < least_whole_share * (double)blocks)
        whole = 0;
    if (whole > 0) {
        const int64_t entries = whole * tf_whole_table_size(args->shape, args->topology.dims);
        TF_TRY(allocate_once(plan, blocks, sizeof *plan->order, &plan->order));
        TF_TRY(allocate_once(plan, entries, sizeof *args->tables, &plan->whole_block.tables));
        args->order = plan->order;
        args->tables = plan->whole_block.tables;
        TF_TRY(TF_FOR_EACH(context, order_block, blocks, args));
    }
    plan->whole_count = (int32_t)whole;
    return TUFA_OK;
}

static tufa_status plan_one_step(tf_plan *plan)
{
    const tf_problem *problem = plan->problem;
    if (plan->has_split || problem->has_regions || problem->method == TUFA_METHOD_INDEX_TILE)
        return TUFA_OK;
    split_args args = {problem->grid->topology,
                       problem->stencil.spec.shape,
                       problem->stencil.spec.radius,
                       nullptr,
                       nullptr,
                       nullptr};
    const tufa_status status = split_blocks(plan, &args);
    tufa_memory_free(plan->context, args.ranks);
    plan->has_split = status == TUFA_OK;
    return status;
}

static bool fusing_pays(const tf_plan *plan, const tf_runs *runs)
{
    const tf_run_shape *shape = &plan->fused.shape.runs;
    const double layer_cells = (double)shape->edges[0] * (shape->axis == 2 ? shape->edges[1] : 1) *
                               tufa_block_edge(plan->problem->dims, shape->axis);
    return (double)plan->problem->grid->active_count >=
               plan->fused.shape.least_fill * layer_cells * (double)runs->layers &&
           runs->layers >= (int64_t)least_fused_layers_a_processor * plan->device.processors;
}

static tufa_status adopt_runs(tf_plan *plan, const tf_runs *runs)
{
    tufa_context *context = plan->context;
    const bool forced = plan->problem->method == TUFA_METHOD_FUSED;
    if (!forced && !fusing_pays(plan, runs))
        return TUFA_OK;
    TF_TRY(load(plan, &plan->fused));
    if (!forced && plan->fused.code.spilled_bytes > most_fused_spill_bytes)
        return TUFA_OK;
    const tf_sweep_shape *shape = &plan->fused.shape;
    const int64_t entries = runs->count * shape->table.count;
    TF_TRY(allocate_once(plan, runs->count, sizeof *plan->runs, &plan->runs));
    TF_TRY(allocate_once(plan, entries, sizeof *plan->fused.tables, &plan->fused.tables));
    TF_TRY(tufa_memory_copy(context, plan->runs, runs->boxes, (size_t)runs->count * sizeof *plan->runs));
    const run_args args = {plan->problem->grid->topology, plan->runs, TF_FUSED_HALO, shape->table,
                           plan->fused.tables};
    TF_TRY(TF_FOR_EACH(context, run_table, entries, &args));
    plan->run_count = runs->count;
    plan->fuses = true;
    return TUFA_OK;
}

static tufa_status plan_fused(tf_plan *plan)
{
    tf_run_shape shape = plan->fused.shape.runs;
    shape.fewest = (int64_t)4 * plan->device.processors * plan->fused.shape.resident;
    tf_runs runs;
    TF_TRY(tf_runs_plan(plan->problem->grid, &shape, &runs));
    const tufa_status status = adopt_runs(plan, &runs);
    tufa_memory_free(plan->context, runs.boxes);
    plan->has_runs = status == TUFA_OK;
    return status;
}

static void forget_grid(tf_plan *plan, bool unloads)
{
    kernel *const sweeps[] = {&plan->index_tile, &plan->whole_block, &plan->fused};
    for (int i = 0; i < 3; i++) {
        if (unloads) {
            tf_kernel_unload(&sweeps[i]->code);
            sweeps[i]->code = (tf_kernel){};
        }
        tufa_memory_free(plan->context, sweeps[i]->tables);
        sweeps[i]->tables = nullptr;
    }
    tufa_memory_free(plan->context, plan->order);
    tufa_memory_free(plan->context, plan->runs);
    plan->order = nullptr;
    plan->runs = nullptr;
    plan->whole_count = 0;
    plan->has_split = plan->fuses = false;
}

/* The kernels stay, and the rest is planned when it is next needed. */
static tufa_status replan(tf_plan *plan)
{
    const bool has_long_slots = tf_needs_long_slots(plan->problem->grid->topology.slot_count);
    forget_grid(plan, has_long_slots != plan->has_long_slots);
    plan->has_long_slots = has_long_slots;
    plan->has_runs = !plan->may_fuse;
    return TUFA_OK;
}

static tufa_status create(const tf_problem *problem, tf_plan **made)
{
    tufa_context *context = problem->grid->context;
    if (problem->method == TUFA_METHOD_CHECKED || problem->stencil.function)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "the checking mode and plain functions need a CPU context");
    tf_plan *plan = *made = tf_new(context, sizeof *plan);
    if (!plan)
        return TUFA_OUT_OF_MEMORY;
    *plan = (tf_plan){.problem = problem,
                      .context = context,
                      .index_tile.shape = tf_tune_index_tile(problem),
                      .whole_block.shape = tf_tune_whole_block(problem),
                      .fused.shape = tf_tune_fused(problem)};
    TF_TRY(tf_device_read(context, &plan->device));
    const bool can_fuse =
        plan->fused.shape.steps && plan->fused.shape.shared_bytes <= plan->device.shared_limit;
    if (problem->method == TUFA_METHOD_FUSED && !can_fuse)
        return TF_FAIL(context, TUFA_UNSUPPORTED,
                       "the GPU cannot fuse the steps of stencil %s: that takes 2D or 3D, radius 1 or 2, and "
                       "few values a cell",
                       problem->stencil.name);
    plan->may_fuse =
        can_fuse && (problem->method == TUFA_METHOD_FUSED || problem->method == TUFA_METHOD_AUTO);
    return replan(plan);
}

static void destroy(tf_plan *plan)
{
    forget_grid(plan, true);
    free(plan);
}

static tufa_status prepare(tf_plan *plan, int *steps, tufa_method *method)
{
    TF_TRY(tf_cuda_select(plan->context));
    const bool enough = *steps >= plan->fused.shape.steps;
    if (enough && !plan->has_runs)
        TF_TRY(plan_fused(plan));
    if (enough && plan->fuses) {
        *steps = plan->fused.shape.steps;
        *method = TUFA_METHOD_FUSED;
        return TUFA_OK;
    }
    *steps = 1;
    TF_TRY(plan_one_step(plan));
    *method = plan->whole_count ? TUFA_METHOD_WHOLE_BLOCK : TUFA_METHOD_INDEX_TILE;
    /* Everything is compiled before the first launch, so that an error leaves no step half taken. */
    if (plan->whole_count)
        TF_TRY(load(plan, &plan->whole_block));
    if (plan->whole_count < plan->problem->grid->topology.block_count || plan->problem->reductions)
        TF_TRY(load(plan, &plan->index_tile));
    return TUFA_OK;
}

static tufa_status launch(tf_plan *plan, const kernel *sweep, const tf_pass *pass,
                          const tf_operands *operands, const void *list, int32_t count)
{
    /* Each sweep takes as many of these as it needs. */
    void *arguments[] = {(void *)pass, (void *)operands->arrays, (void *)operands->params,
                         &list,        (void *)&sweep->tables,   &count};
    return tf_kernel_launch(plan->context, &sweep->code, &sweep->shape, count, arguments);
}

static tufa_status run(tf_plan *plan, const tf_pass *pass, const tf_operands *operands)
{
    const int32_t blocks = pass->topology.block_count;
    if (pass->steps > 1)
        return launch(plan, &plan->fused, pass, operands, plan->runs, (int32_t)plan->run_count);
    /* One sweep alone reduces, so that the order of the sums does not depend on the method. */
    if (pass->partials || !plan->whole_count)
        return launch(plan, &plan->index_tile, pass, operands, nullptr, blocks);
    TF_TRY(launch(plan, &plan->whole_block, pass, operands, plan->order, plan->whole_count));
    return launch(plan, &plan->index_tile, pass, operands, plan->order + plan->whole_count,
                  blocks - plan->whole_count);
}

static tufa_status compile(tufa_context *context, const tf_problem *problem, int compute_capability)
{
    const tf_sweep_shape shapes[] = {tf_tune_index_tile(problem), tf_tune_whole_block(problem),
                                     tf_tune_fused(problem)};
    const int count = problem->stencil.spec.inserts ? 1 : shapes[2].steps ? 3 : 2;
    for (int i = 0; i < count; i++) {
        tf_binary binary;
        TF_TRY(tf_program_build(context, problem, &shapes[i].variant, compute_capability, &binary));
        free(binary.bytes);
    }
    return TUFA_OK;
}

const tf_engine tf_cuda_engine = {create, destroy, replan, prepare, run, compile};
