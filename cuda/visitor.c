/* The GPU's pointwise passes: a kernel for each problem, and a second for the links of quads. */
#include <stdlib.h>

#include "kernel.h"
#include "visitor_elements.h"

/* Spills pass through the L2 cache, which already bounds a visit. */
constexpr size_t most_spilled_bytes = 16;
/* A second launch pays when quads hold this share of the blocks, and are enough to fill the GPU. */
constexpr double least_quad_share = 0.25;
constexpr int least_quads_a_processor = 4;

typedef struct {
    tf_sweep_shape shape;
    tf_kernel code;
} kernel;

struct tf_visit_plan {
    const tf_visit_problem *problem;
    tufa_context *context;
    tf_device device;
    kernel main, quads;

    int64_t quad_count; /* without any, there are no lists */
    int64_t *tables;
    int32_t *rest;
};

static tufa_status load(tf_visit_plan *plan, tf_sweep_shape shape, kernel *loaded)
{
    tf_binary binary;
    loaded->shape = shape;
    TF_TRY(tf_program_build_visit(plan->context, plan->problem, &shape.variant,
                                  plan->device.compute_capability, &binary));
    return tf_kernel_load(plan->context, binary, &shape, &loaded->code);
}

static tufa_status split_blocks(tf_visit_plan *plan, tf_sweep_shape shape, quad_args *args)
{
    tufa_context *context = plan->context;
    const int64_t blocks = args->topology.block_count;
    int64_t counts = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks, sizeof *args->ranks, &args->ranks));
    TF_TRY(TF_FOR_EACH(context, flag_quad_block, blocks, args));
    TF_TRY(context->backend->scan(context, args->ranks, blocks, &counts));
    const int64_t quads = counts >> 32;
    if ((double)(quads * TF_QUAD_BLOCKS) < least_quad_share * (double)blocks ||
        quads < (int64_t)least_quads_a_processor * plan->device.processors)
        return TUFA_OK;
    TF_TRY(load(plan, shape, &plan->quads));
    if (plan->quads.code.spilled_bytes > most_spilled_bytes)
        return TUFA_OK;

    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, quads * TF_QUAD_TABLE_SIZE, sizeof *plan->tables,
                       &plan->tables));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, (uint32_t)counts, sizeof *plan->rest, &plan->rest));
    args->tables = plan->tables;
    args->rest = plan->rest;
    plan->quad_count = quads;
    return TF_FOR_EACH(context, list_quad_block, blocks, args);
}

static tufa_status plan_quads(tf_visit_plan *plan)
{
    const tf_sweep_shape shape = tf_tune_quads(plan->problem);
    if (!shape.threads)
        return TUFA_OK;
    quad_args args = {.topology = plan->problem->grid->topology, .surroundings = plan->problem->surroundings};
    const tufa_status status = split_blocks(plan, shape, &args);
    tufa_memory_free(plan->context, args.ranks);
    return status;
}

static tufa_status create(const tf_visit_problem *problem, tf_visit_plan **made)
{
    tufa_context *context = problem->grid->context;
    tf_visit_plan *plan = *made = tf_new(context, sizeof *plan);
    if (!plan)
        return TUFA_OUT_OF_MEMORY;
    *plan = (tf_visit_plan){.problem = problem, .context = context};
    TF_TRY(tf_cuda_select(context));
    TF_TRY(tf_device_read(context, &plan->device));
    TF_TRY(load(plan, tf_tune_visit(problem, false), &plan->main));
    if (plan->main.shape.resident > 1 && plan->main.code.spilled_bytes > most_spilled_bytes)
        TF_TRY(load(plan, tf_tune_visit(problem, true), &plan->main));
    return plan_quads(plan);
}

static void destroy(tf_visit_plan *plan)
{
    tf_kernel_unload(&plan->main.code);
    tf_kernel_unload(&plan->quads.code);
    tufa_memory_free(plan->context, plan->tables);
    tufa_memory_free(plan->context, plan->rest);
    free(plan);
}

static tufa_status launch(const tf_visit_plan *plan, const kernel *loaded, const tf_visit_pass *pass,
                          const tf_visit_operands *operands, const void *list, int64_t count)
{
    void *arguments[] = {(void *)pass, (void *)operands->arrays, (void *)operands->params, &list};
    return tf_kernel_launch(plan->context, &loaded->code, &loaded->shape, count, arguments);
}

static tufa_status run(tf_visit_plan *plan, const tf_visit_pass *pass, const tf_visit_operands *operands)
{
    const int64_t quad_blocks = plan->quad_count * TF_QUAD_BLOCKS;
    const int64_t counts[] = {[TF_VISIT_SLOTS] = pass->topology.slot_count,
                              [TF_VISIT_LINKS] = pass->topology.block_count - quad_blocks,
                              [TF_VISIT_LIST] = pass->listed};
    TF_TRY(tf_cuda_select(plan->context));
    TF_TRY(launch(plan, &plan->quads, pass, operands, plan->tables, quad_blocks * TUFA_BLOCK_CELLS));
    return launch(plan, &plan->main, pass, operands, plan->rest, counts[plan->problem->visit]);
}

static tufa_status compile(tufa_context *context, const tf_visit_problem *problem, int compute_capability)
{
    const tf_sweep_shape shapes[] = {tf_tune_visit(problem, false), tf_tune_quads(problem)};
    for (int i = 0; i < (shapes[1].threads ? 2 : 1); i++) {
        tf_binary binary;
        TF_TRY(tf_program_build_visit(context, problem, &shapes[i].variant, compute_capability, &binary));
        free(binary.bytes);
    }
    return TUFA_OK;
}

const tf_visitor tf_cuda_visitor = {create, destroy, run, compile};
