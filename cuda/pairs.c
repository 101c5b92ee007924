/* The GPU's pair passes: one kernel for each callback and type. */
#include <stdlib.h>

#include <tufa/embed.h>

#include "kernel.h"

struct tf_pair_kernel {
    tf_kernel code;
};

/* Consecutive rows share most of their neighbours, so a team's loads meet in its processor's cache. */
#define TEAM 256

static const tf_sweep_shape shape = {
    {"pairs.cuh", "#define TF_TEAM " TUFA_EXPAND_AND_QUOTE_(TEAM) "\n"}, .threads = TEAM, .batch = TEAM};

static tufa_status load(tf_pair_problem *problem)
{
    tufa_context *context = problem->context;
    problem->kernel = tf_new(context, sizeof *problem->kernel);
    if (!problem->kernel)
        return TUFA_OUT_OF_MEMORY;
    tf_device device;
    tf_binary binary;
    TF_TRY(tf_cuda_select(context));
    TF_TRY(tf_device_read(context, &device));
    TF_TRY(tf_program_build_pairs(problem, &shape.variant, device.compute_capability, &binary));
    return tf_kernel_load(context, binary, &shape, &problem->kernel->code);
}

static void unload(tf_pair_problem *problem)
{
    if (problem->kernel)
        tf_kernel_unload(&problem->kernel->code);
    free(problem->kernel);
}

static tufa_status run(const tf_pair_problem *problem, const tf_pair_pass *pass, const void *params)
{
    void *arguments[] = {(void *)pass, (void *)params};
    TF_TRY(tf_cuda_select(problem->context));
    return tf_kernel_launch(problem->context, &problem->kernel->code, &shape, pass->list.points.count,
                            arguments);
}

static tufa_status compile(const tf_pair_problem *problem, int compute_capability)
{
    tf_binary binary;
    TF_TRY(tf_program_build_pairs(problem, &shape.variant, compute_capability, &binary));
    free(binary.bytes);
    return TUFA_OK;
}

const tf_pair_engine tf_cuda_pair_engine = {run, load, unload, compile};
