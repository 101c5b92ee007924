/* Checks a pair callback and its bindings, and drives the back end's engine. */
#include <stdlib.h>

#include <tufa/pairs.h>

#include "core/reduce.h"
#include "pairs/engine.h"
#include "pairs/pairs_elements.h"
#include "particles/particles.h"

struct tufa_pairs {
    tf_pair_problem problem;
    tufa_verlet_list *list;
    tufa_particles *particles;
    tufa_pair_bindings bindings;
    int32_t *failed; /* 0 between runs */
};

static tufa_status check_callback(tufa_context *context, const tufa_pair_callback *callback)
{
    if (!callback || !callback->code)
        return TF_FAIL(context, TUFA_INVALID, "the pair callback is NULL");
    if (callback->code->abi != TUFA_KERNEL_ABI_)
        return TF_FAIL(context, TUFA_INVALID,
                       "pair callback %s was built for another version of Tufa: rebuild it", callback->name);
    const tufa_pair_spec *spec = &callback->spec;
    if ((unsigned)spec->inputs > TUFA_MAX_PAIR_INPUTS || spec->sums < 1 || spec->sums > TUFA_MAX_PAIR_SUMS ||
        (unsigned)spec->partners > TUFA_SELF_ALONE)
        return TF_FAIL(context, TUFA_INVALID,
                       "pair callback %s must declare 0 to %d inputs, 1 to %d sums, and known partners",
                       callback->name, TUFA_MAX_PAIR_INPUTS, TUFA_MAX_PAIR_SUMS);
    return TUFA_OK;
}

static tufa_status check_component(const tufa_particles *particles, tufa_attribute attribute, int component)
{
    TF_TRY(tf_particles_check(particles, attribute));
    const tf_attribute *found = &particles->attributes[attribute];
    const bool is_vector = attribute <= TUFA_FORCE;
    if (component < 0 || component >= (is_vector ? 3 : found->components))
        return TF_FAIL(particles->context, TUFA_INVALID, "attribute %s has no component %d", found->name,
                       component);
    return TUFA_OK;
}

static tufa_status check_output(const tufa_particles *particles, tufa_pair_output output)
{
    if ((unsigned)output.store > TUFA_ACCUMULATE)
        return TF_FAIL(particles->context, TUFA_INVALID, "a sum must be discarded, replace or accumulate");
    if (output.store == TUFA_DISCARD && (output.attribute || output.component))
        return TF_FAIL(particles->context, TUFA_INVALID,
                       "a sum that names an attribute needs TUFA_REPLACE or TUFA_ACCUMULATE");
    TF_TRY(check_component(particles, output.attribute, output.component));
    const tf_attribute *found = &particles->attributes[output.attribute];
    if (found->type != particles->type)
        return TF_FAIL(particles->context, TUFA_INVALID,
                       "attribute %s is %s, but a sum needs the set's type, %s", found->name,
                       tufa_type_name(found->type), tufa_type_name(particles->type));
    return TUFA_OK;
}

static tufa_status check_bindings(const tufa_particles *particles, const tufa_pair_callback *callback,
                                  const tufa_pair_bindings *bindings)
{
    if (!bindings)
        return callback->spec.inputs
                   ? TF_FAIL(particles->context, TUFA_INVALID,
                             "pair callback %s has inputs, and so needs bindings", callback->name)
                   : TUFA_OK;
    for (int f = 0; f < callback->spec.inputs; f++)
        TF_TRY(check_component(particles, bindings->inputs[f].attribute, bindings->inputs[f].component));
    for (int s = 0; s < callback->spec.sums; s++)
        TF_TRY(check_output(particles, bindings->sums[s]));
    for (int s = callback->spec.sums; s < TUFA_MAX_PAIR_SUMS; s++)
        if (bindings->sums[s].store != TUFA_DISCARD)
            return TF_FAIL(particles->context, TUFA_INVALID,
                           "sum %d is bound, but pair callback %s declares only %d", s, callback->name,
                           callback->spec.sums);
    return TUFA_OK;
}

static tufa_status clear_failure(const tufa_pairs *pairs)
{
    tufa_context *context = pairs->problem.context;
    return context->backend->fill(context, pairs->failed, 0, sizeof *pairs->failed);
}

static tufa_status prepare(tufa_pairs *pairs)
{
    tufa_context *context = pairs->problem.context;
    const tf_pair_engine *engine = context->backend->pair_engine;
    TF_TRY(tf_allocate(context, TUFA_OWNER_NEIGHBORS, 1, sizeof *pairs->failed, &pairs->failed));
    TF_TRY(clear_failure(pairs));
    return engine->load ? engine->load(&pairs->problem) : TUFA_OK;
}

tufa_status tufa_pairs_create(tufa_verlet_list *list, const tufa_pair_callback *callback,
                              const tufa_pair_bindings *bindings, tufa_pairs **pairs)
{
    *pairs = nullptr;
    tufa_particles *particles = tufa_verlet_list_particles(list);
    tufa_context *context = particles->context;
    TF_TRY(check_callback(context, callback));
    TF_TRY(check_bindings(particles, callback, bindings));
    tufa_pairs *made = tf_new(context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->problem = (tf_pair_problem){context, *callback, particles->type, nullptr};
    made->list = tufa_verlet_list_retain(list);
    made->particles = particles;
    if (bindings)
        made->bindings = *bindings;
    const tufa_status status = prepare(made);
    if (status == TUFA_OK)
        *pairs = made;
    else
        tufa_pairs_destroy(made);
    return status;
}

void tufa_pairs_destroy(tufa_pairs *pairs)
{
    if (!pairs)
        return;
    tufa_context *context = pairs->problem.context;
    if (context->backend->pair_engine->unload)
        context->backend->pair_engine->unload(&pairs->problem);
    tufa_memory_free(context, pairs->failed);
    tufa_verlet_list_destroy(pairs->list);
    free(pairs);
}

static tufa_status collect_inputs(const tufa_pairs *pairs, tf_pair_pass *pass)
{
    const tf_pair_problem *problem = &pairs->problem;
    const int inputs = problem->callback.spec.inputs;
    if (!inputs)
        return TUFA_OK;
    pair_inputs_args args = {.points = pass->list.points, .stride = tf_pair_stride(inputs)};
    for (int f = 0; f < inputs; f++) {
        const tufa_pair_input input = pairs->bindings.inputs[f];
        const tf_attribute *found = &pairs->particles->attributes[input.attribute];
        args.sources[f] =
            (pair_source){found->arrays[input.component], found->type, tf_attribute_default(input.attribute)};
    }
    TF_TRY(tf_allocate(problem->context, TUFA_OWNER_SCRATCH, args.points.count,
                       (size_t)args.stride * (size_t)tufa_type_size(problem->type), &args.inputs));
    pass->inputs = args.inputs;
    return TF_FOR_EACH(problem->context, collect_pair_inputs, args.points.count, &args);
}

static tufa_status find_outputs(const tufa_pairs *pairs, tf_pair_pass *pass)
{
    for (int s = 0; s < pairs->problem.callback.spec.sums; s++) {
        const tufa_pair_output output = pairs->bindings.sums[s];
        if (output.store == TUFA_DISCARD)
            continue;
        TF_TRY(tf_particles_store(pairs->particles, output.attribute));
        pass->outputs[s] = pairs->particles->attributes[output.attribute].arrays[output.component];
        pass->accumulates[s] = output.store == TUFA_ACCUMULATE;
    }
    return TUFA_OK;
}

static tufa_status check_outcome(const tufa_pairs *pairs)
{
    tufa_context *context = pairs->problem.context;
    int32_t failed = 0;
    TF_TRY(context->backend->copy(context, &failed, pairs->failed, sizeof failed));
    if (!failed)
        return TUFA_OK;
    TF_TRY(clear_failure(pairs));
    return TF_FAIL(context, TUFA_DIVERGED, "pair callback %s gave NaN or infinity for particle %lld",
                   pairs->problem.callback.name, tf_particles_id_at(pairs->particles, failed - 1));
}

static tufa_status run_pass(const tufa_pairs *pairs, tf_pair_pass *pass, const void *params, double *totals)
{
    tufa_context *context = pairs->problem.context;
    const int sums = pairs->problem.callback.spec.sums;
    TF_TRY(tufa_verlet_list_update(pairs->list));
    TF_TRY(tufa_verlet_list_view(pairs->list, &pass->list));
    const int64_t groups = tf_divide_up(pass->list.points.count, TF_PAIR_GROUP);
    if (totals)
        TF_TRY(
            tf_allocate(context, TUFA_OWNER_SCRATCH, groups * sums, sizeof *pass->partials, &pass->partials));
    TF_TRY(collect_inputs(pairs, pass));
    TF_TRY(find_outputs(pairs, pass));
    TF_TRY(context->backend->pair_engine->run(&pairs->problem, pass, params));
    TF_TRY(check_outcome(pairs));
    return totals ? tf_reduce_rows(context, TUFA_SUM, pass->partials, groups, sums, totals) : TUFA_OK;
}

tufa_status tufa_pairs_run(tufa_pairs *pairs, const void *params, double *totals)
{
    static const tufa_no_params none;
    const double started = tf_clock();
    tufa_context *context = pairs->problem.context;
    const tufa_pair_callback *callback = &pairs->problem.callback;
    if (callback->params_size && !params)
        return TF_FAIL(context, TUFA_INVALID, "pair callback %s needs its parameters", callback->name);
    tf_pair_pass pass = {.failed = pairs->failed};
    const tufa_status status = run_pass(pairs, &pass, callback->params_size ? params : &none, totals);
    tufa_memory_free(context, (void *)pass.inputs);
    tufa_memory_free(context, pass.partials);
    return tf_particles_finish(pairs->particles, started, status);
}

tufa_status tufa_pairs_compile(tufa_context *context, const tufa_pair_callback *callback, tufa_type type,
                               int compute_capability)
{
    TF_TRY(check_callback(context, callback));
    if (!tufa_type_is_real(type) || compute_capability < 1)
        return TF_FAIL(context, TUFA_INVALID,
                       "the type must be f32 or f64, and the compute capability positive");
    const tf_backend *cuda = tf_cuda_backend();
    if (!cuda)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "this build of Tufa has no CUDA back end");
    return cuda->pair_engine->compile(&(tf_pair_problem){context, *callback, type, nullptr},
                                      compute_capability);
}
