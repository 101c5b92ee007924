/* The GPU's pointwise passes: one kernel for each problem. */
#include <stdlib.h>

#include "kernel.h"

/* Spills pass through the L2 cache, which already bounds a visit. */
static const size_t most_spilled_bytes = 16;

struct tf_visit_plan {
    const tf_visit_problem *problem;
    tf_sweep_shape shape;
    tf_kernel kernel;
};

static tufa_status load(tufa_context *context, tf_visit_plan *plan, bool roomy)
{
    tf_device device;
    tf_binary binary;
    plan->shape = tf_tune_visit(plan->problem, roomy);
    TF_TRY(tf_device_read(context, &device));
    TF_TRY(tf_program_build_visit(context, plan->problem, &plan->shape.variant, device.compute_capability,
                                  &binary));
    return tf_kernel_load(context, binary, &plan->shape, &plan->kernel);
}

static tufa_status create(const tf_visit_problem *problem, tf_visit_plan **made)
{
    tufa_context *context = problem->grid->context;
    tf_visit_plan *plan = *made = tf_new(context, sizeof *plan);
    if (!plan)
        return TUFA_OUT_OF_MEMORY;
    plan->problem = problem;
    TF_TRY(tf_cuda_select(context));
    TF_TRY(load(context, plan, false));
    return plan->shape.resident > 1 && plan->kernel.spilled_bytes > most_spilled_bytes
               ? load(context, plan, true)
               : TUFA_OK;
}

static void destroy(tf_visit_plan *plan)
{
    tf_kernel_unload(&plan->kernel);
    free(plan);
}

static tufa_status run(tf_visit_plan *plan, const tf_visit_pass *pass, const tf_visit_operands *operands)
{
    tufa_context *context = plan->problem->grid->context;
    const int64_t counts[] = {[TF_VISIT_SLOTS] = pass->topology.slot_count,
                              [TF_VISIT_LINKS] = pass->topology.block_count,
                              [TF_VISIT_LIST] = pass->listed};
    void *arguments[] = {(void *)pass, (void *)operands->arrays, (void *)operands->params};
    TF_TRY(tf_cuda_select(context));
    return tf_kernel_launch(context, &plan->kernel, &plan->shape, counts[plan->problem->visit], arguments);
}

static tufa_status compile(tufa_context *context, const tf_visit_problem *problem, int compute_capability)
{
    const tf_sweep_shape shape = tf_tune_visit(problem, false);
    tf_binary binary;
    TF_TRY(tf_program_build_visit(context, problem, &shape.variant, compute_capability, &binary));
    free(binary.bytes);
    return TUFA_OK;
}

const tf_visitor tf_cuda_visitor = {create, destroy, run, compile};
