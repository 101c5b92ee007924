/* Takes steps in batches of passes. A batch is queued whole and its outcome read once. If a pass failed, its
 * input is still intact, and its steps are taken again one at a time to find the very one at fault. */
#include <math.h>

#include "core/reduce.h"
#include "sweep/run_elements.h"
#include "sweep/sweep.h"

enum {
    MOST_PASSES = 512, /* in a batch */
};

/* A batch lasts some tenths of a second at most, so that progress is reported and can cancel. */
static const double updates_a_batch[] = {[TUFA_BACKEND_CPU] = 5e8, [TUFA_BACKEND_CUDA] = 2e10};

typedef struct {
    int passes, steps_a_pass;
    bool reduces;
    tufa_method method;
} batch;

static tufa_status refresh_images(const tufa_sweep *sweep, const tufa_field *field)
{
    return tf_grid_refresh_images(sweep->grid, field->data, field->type, field->components);
}

static void swap_arrays(tufa_sweep *sweep)
{
    for (int i = 0; sweep->fields[i]; i++) {
        void *written = sweep->spares[i];
        sweep->spares[i] = sweep->fields[i]->data;
        sweep->fields[i]->data = written;
        tf_swap_owners(sweep->context, written, sweep->spares[i]);
    }
}

/* Lists each component's array of some fields, or of their stand-ins, and returns the end of the list. */
static void **list_arrays(tufa_field *const *fields, void *const *spares, void **list)
{
    for (int i = 0; fields[i]; i++)
        for (size_t f = 0; f < (size_t)fields[i]->components; f++)
            *list++ =
                (char *)(spares ? spares[i] : fields[i]->data) + f * tf_field_component_bytes(fields[i]);
    return list;
}

static tufa_status queue_pass(tufa_sweep *sweep, const tf_pass *pass, tf_operands *operands)
{
    for (int i = 0; sweep->fields[i]; i++)
        TF_TRY(refresh_images(sweep, sweep->fields[i]));
    void **list = list_arrays(sweep->fields, NULL, operands->arrays);
    list = list_arrays(sweep->fields, sweep->spares, list);
    list_arrays(sweep->coefficients, NULL, list);
    return sweep->context->backend->engine->run(sweep->plan, pass, operands);
}

/* Runs a batch, and leaves the sweep at the input of the first pass that failed, if any did. */
static tufa_status run_batch(tufa_sweep *sweep, const batch *work, tf_operands *operands,
                             unsigned long long *outcome)
{
    tufa_context *context = sweep->context;
    tf_pass pass = {
        sweep->grid->topology, sweep->boundaries, sweep->step, work->steps_a_pass, 0, sweep->outcome, NULL};
    if (work->reduces) {
        const partial_args args = {sweep->problem.stencil.spec, pass.topology.block_count, sweep->partials};
        TF_TRY(TF_FOR_EACH(context, clear_partial, args.blocks * sweep->problem.reductions, &args));
        pass.partials = sweep->partials;
    }
    for (; pass.index < work->passes; pass.index++, pass.first_step += pass.steps) {
        TF_TRY(queue_pass(sweep, &pass, operands));
        swap_arrays(sweep);
    }
    TF_TRY(tufa_memory_copy(context, outcome, sweep->outcome, sizeof *outcome));

    const int good = *outcome == TF_NO_FAILURE ? work->passes : (int)(*outcome / TF_FAILURE_COUNT);
    if ((work->passes - good) % 2)
        swap_arrays(sweep);
    sweep->step += (int64_t)good * work->steps_a_pass;
    return good == work->passes ? TUFA_OK
                                : context->backend->fill(context, sweep->outcome, 0xff, sizeof *outcome);
}

/* Reductions are wanted of the last step only, which gets a pass of its own. */
static tufa_status plan_batch(tufa_sweep *sweep, int64_t left, bool singly, batch *work)
{
    const tf_backend *backend = sweep->context->backend;
    work->reduces = sweep->problem.reductions && left == 1;
    const int64_t plain = sweep->problem.reductions ? TF_MAX(left - 1, 1) : left;
    work->steps_a_pass = singly ? 1 : (int)TF_MIN(plain, TUFA_IMAGE_DEPTH);
    TF_TRY(backend->engine->prepare(sweep->plan, &work->steps_a_pass, &work->method));

    const double updates =
        (double)(sweep->grid->active_count + 1) * work->steps_a_pass * sweep->problem.stencil.spec.components;
    const int64_t affordable =
        singly ? 1 : (int64_t)TF_MIN(updates_a_batch[backend->id] / updates + 1, MOST_PASSES);
    work->passes = (int)TF_MIN(plain / work->steps_a_pass, affordable);
    return TUFA_OK;
}

static tufa_status describe_fault(const tufa_sweep *sweep, const tufa_fault_ *fault)
{
    const tufa_stencil *stencil = &sweep->problem.stencil;
    tufa_context *context = sweep->context;
    static const char *const nouns[] = {[TUFA_FAULT_COMPONENT_] = "component",
                                        [TUFA_FAULT_COEFFICIENT_] = "coefficient",
                                        [TUFA_FAULT_REDUCTION_] = "reduction"};
    switch (fault->kind) {
    case TUFA_FAULT_NONE_:
        return TF_FAIL(
            context, TUFA_BAD_STENCIL,
            "stencil %s reads outside its declared shape, or uses an index that it does not declare, in step "
            "%lld; the checking mode, on the CPU, names the place",
            stencil->name, (long long)sweep->step);
    case TUFA_FAULT_OFFSET_:
        tf_set_error(context, "reads (%d, %d, %d), outside its declared %s of radius %d", fault->offset[0],
                     fault->offset[1], fault->offset[2], stencil->spec.shape == TUFA_BOX ? "box" : "star",
                     stencil->spec.radius);
        break;
    case TUFA_FAULT_UNWRITTEN_: tf_set_error(context, "leaves component %d unwritten", fault->index); break;
    default:
        tf_set_error(context, "uses %s %d, which it does not declare", nouns[fault->kind], fault->index);
        break;
    }
    return TF_FAIL(context, TUFA_BAD_STENCIL, "stencil %s %s, at cell (%d, %d, %d) in step %lld",
                   stencil->name, context->error, fault->cell[0], fault->cell[1], fault->cell[2],
                   (long long)sweep->step);
}

static tufa_status describe_failure(const tufa_sweep *sweep, unsigned long long outcome,
                                    const tufa_fault_ *fault)
{
    if (outcome % TF_FAILURE_COUNT == TF_BROKE_DECLARATION)
        return describe_fault(sweep, fault);
    return TF_FAIL(
        sweep->context, TUFA_DIVERGED,
        "stencil %s wrote NaN or infinity in step %lld (counting from 0): check the time step, the "
        "parameters and the starting values",
        sweep->problem.stencil.name, (long long)sweep->step);
}

static tufa_status take_steps(tufa_sweep *sweep, const void *params, int64_t steps)
{
    const int64_t first = sweep->step, end = first + steps;
    int64_t suspect_end = first;
    while (sweep->step < end) {
        batch work;
        TF_TRY(plan_batch(sweep, end - sweep->step, sweep->step < suspect_end, &work));
        if (sweep->step == first)
            sweep->method = work.method;

        tufa_fault_ fault = {.kind = TUFA_FAULT_NONE_};
        tf_operands operands = {.params = params, .fault = &fault};
        unsigned long long outcome = TF_NO_FAILURE;
        TF_TRY(run_batch(sweep, &work, &operands, &outcome));
        if (outcome == TF_NO_FAILURE)
            TF_TRY(tf_report_progress(sweep->context, sweep->step - first, steps));
        else if (work.steps_a_pass == 1)
            return describe_failure(sweep, outcome, &fault);
        else
            suspect_end = sweep->step + work.steps_a_pass;
    }
    return TUFA_OK;
}

static tufa_status check_run(const tufa_sweep *sweep, const void *params, int64_t steps)
{
    const tufa_stencil *stencil = &sweep->problem.stencil;
    if (steps < 0 || steps > INT64_MAX - sweep->step)
        return TF_FAIL(sweep->context, TUFA_INVALID, "cannot take %lld steps", (long long)steps);
    if (!params && stencil->params_size)
        return TF_FAIL(sweep->context, TUFA_INVALID, "stencil %s needs its parameters", stencil->name);
    const char *objection =
        stencil->spec.validate ? stencil->spec.validate(params, sweep->problem.dims) : NULL;
    return objection ? TF_FAIL(sweep->context, TUFA_INVALID, "stencil %s: %s", stencil->name, objection)
                     : TUFA_OK;
}

tufa_status tufa_sweep_run(tufa_sweep *sweep, const void *params, int64_t steps)
{
    static const tufa_no_params no_params;
    const tf_problem *problem = &sweep->problem;
    TF_TRY(check_run(sweep, params, steps));
    if (steps == 0)
        return TUFA_OK;
    for (int i = 0; i < problem->reductions; i++)
        sweep->reductions[i] = NAN;
    for (int i = 0; sweep->coefficients[i]; i++)
        TF_TRY(refresh_images(sweep, sweep->coefficients[i]));
    if (problem->has_regions)
        TF_TRY(refresh_images(sweep, sweep->labels));
    TF_TRY(tf_sweep_pin_regions(sweep));

    TF_TRY(take_steps(sweep, params || problem->stencil.function ? params : &no_params, steps));

    const int64_t blocks = sweep->grid->topology.block_count;
    for (int i = 0; i < problem->reductions; i++)
        TF_TRY(tf_reduce(sweep->context, problem->stencil.spec.reductions[i], sweep->partials + i * blocks,
                         blocks, &sweep->reductions[i]));
    return TUFA_OK;
}
