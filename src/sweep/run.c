/* Takes steps in batches of passes. A batch is queued whole and its outcome read once. If a pass failed, its
 * input is still intact, and its steps are taken again one at a time to find the very one at fault. */
#include <math.h>

#include "core/reduce.h"
#include "inserts/inserts.h"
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
        list = tf_field_list_arrays(fields[i], spares ? spares[i] : fields[i]->data, list);
    return list;
}

static tufa_status queue_pass(tufa_sweep *sweep, const tf_pass *pass, tf_operands *operands)
{
    for (int i = 0; sweep->fields[i]; i++)
        TF_TRY(tf_field_refresh_images(sweep->fields[i]));
    void **list = list_arrays(sweep->fields, nullptr, operands->arrays);
    list = list_arrays(sweep->fields, sweep->spares, list);
    list_arrays(sweep->coefficients, nullptr, list);
    return sweep->context->backend->engine->run(sweep->plan, pass, operands);
}

static tf_pass first_pass(const tufa_sweep *sweep, int steps)
{
    return (tf_pass){.topology = sweep->grid->topology,
                     .boundaries = sweep->boundaries,
                     .first_step = sweep->step,
                     .steps = steps,
                     .outcome = sweep->outcome};
}

/* Waits for the queued passes, and clears any failure for those to come. */
static tufa_status take_outcome(const tufa_sweep *sweep, unsigned long long *outcome)
{
    tufa_context *context = sweep->context;
    TF_TRY(tufa_memory_copy(context, outcome, sweep->outcome, sizeof *outcome));
    return *outcome == TF_NO_FAILURE ? TUFA_OK
                                     : context->backend->fill(context, sweep->outcome, 0xff, sizeof *outcome);
}

/* A plain function may have side effects, so it gets all the room that it could use, and is never retaken. */
static tufa_status start_inserts(const tufa_sweep *sweep, tufa_appender *appender)
{
    const tufa_stencil *stencil = &sweep->problem.stencil;
    const int64_t room = stencil->function ? sweep->grid->active_count * stencil->spec.inserts : 0;
    return sweep->inserts ? tf_inserts_start_round(sweep->inserts, room, appender) : TUFA_OK;
}

/* Runs a batch, and leaves the sweep at the input of the first pass that failed or whose inserts did not fit,
 * if there is one. */
static tufa_status run_batch(tufa_sweep *sweep, const batch *work, tf_operands *operands,
                             unsigned long long *outcome)
{
    tufa_context *context = sweep->context;
    tf_pass pass = first_pass(sweep, work->steps_a_pass);
    if (work->reduces) {
        const partial_args args = {sweep->problem.stencil.spec, pass.topology.block_count, sweep->partials};
        TF_TRY(TF_FOR_EACH(context, clear_partial, args.blocks * sweep->problem.reductions, &args));
        pass.partials = sweep->partials;
    }
    TF_TRY(start_inserts(sweep, &pass.appender));
    for (; pass.index < work->passes; pass.index++, pass.first_step += pass.steps) {
        TF_TRY(queue_pass(sweep, &pass, operands));
        swap_arrays(sweep);
    }
    TF_TRY(take_outcome(sweep, outcome));

    int good = *outcome == TF_NO_FAILURE ? work->passes : (int)(*outcome / TF_FAILURE_COUNT);
    tufa_status status = TUFA_OK;
    if (sweep->inserts && good) {
        bool kept = false;
        status = tf_inserts_keep_or_grow(sweep->inserts, &kept);
        good = kept;
    }
    if ((work->passes - good) % 2)
        swap_arrays(sweep);
    sweep->step += (int64_t)good * work->steps_a_pass;
    return status;
}

/* Reductions are wanted of the last step only, which gets a pass of its own. */
static tufa_status plan_batch(tufa_sweep *sweep, int64_t left, bool singly, batch *work)
{
    const tf_backend *backend = sweep->context->backend;
    singly |= sweep->inserts != nullptr;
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
        return TF_FAIL(context, TUFA_BAD_STENCIL,
                       "stencil %s reads outside its declared shape, or uses an index or insert that it does "
                       "not declare, in "
                       "step %lld; the checking mode, on the CPU, names the place",
                       stencil->name, (long long)sweep->step);
    case TUFA_FAULT_OFFSET_:
        tf_set_error(context, "reads (%d, %d, %d), outside its declared %s of radius %d", fault->offset[0],
                     fault->offset[1], fault->offset[2], stencil->spec.shape == TUFA_BOX ? "box" : "star",
                     stencil->spec.radius);
        break;
    case TUFA_FAULT_INSERT_COUNT_:
        tf_set_error(context, "makes more inserts than the %d that it declares", stencil->spec.inserts);
        break;
    case TUFA_FAULT_INSERT_OFFSET_:
        tf_set_error(context, "inserts at (%d, %d, %d), more than %d cells away", fault->offset[0],
                     fault->offset[1], fault->offset[2], TUFA_MAX_INSERT_OFFSET);
        break;
    case TUFA_FAULT_INSERT_COMPONENT_:
        tf_set_error(context, "inserts into component %d, which the batch's field lacks", fault->index);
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
    /* Whatever a last single step needs is had now, while a failure still changes nothing. */
    batch most, last;
    TF_TRY(plan_batch(sweep, steps, false, &most));
    if (sweep->problem.reductions || steps % most.steps_a_pass)
        TF_TRY(plan_batch(sweep, 1, false, &last));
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
        stencil->spec.validate ? stencil->spec.validate(params, sweep->problem.dims) : nullptr;
    return objection ? TF_FAIL(sweep->context, TUFA_INVALID, "stencil %s: %s", stencil->name, objection)
                     : TUFA_OK;
}

static const void *params_for_engine(const tufa_sweep *sweep, const void *params)
{
    static const tufa_no_params no_params;
    return params || sweep->problem.stencil.function ? params : &no_params;
}

/* Takes in whatever the user has written to the fields since the last step. */
static tufa_status refresh_inputs(tufa_sweep *sweep)
{
    for (int i = 0; sweep->coefficients[i]; i++)
        TF_TRY(tf_field_refresh_images(sweep->coefficients[i]));
    if (sweep->problem.has_regions)
        TF_TRY(tf_field_refresh_images(sweep->labels));
    return tf_sweep_pin_regions(sweep);
}

tufa_status tufa_sweep_run(tufa_sweep *sweep, const void *params, int64_t steps)
{
    const tf_problem *problem = &sweep->problem;
    TF_TRY(check_run(sweep, params, steps));
    if (steps == 0) {
        TF_TRY(tf_sweep_follow_grid(sweep));
        return sweep->context->backend->finish(sweep->context);
    }
    for (int i = 0; i < problem->reductions; i++)
        sweep->reductions[i] = NAN;
    TF_TRY(tf_sweep_follow_grid(sweep));
    TF_TRY(refresh_inputs(sweep));
    /* A progress callback must not edit the grid under the plan. */
    tufa_grid *frozen = tufa_grid_freeze(sweep->grid);
    const tufa_status status = take_steps(sweep, params_for_engine(sweep, params), steps);
    tufa_grid_thaw(frozen);
    TF_TRY(status);

    const int64_t blocks = sweep->grid->topology.block_count;
    for (int i = 0; i < problem->reductions; i++)
        TF_TRY(tf_reduce(sweep->context, problem->stencil.spec.reductions[i], sweep->partials + i * blocks,
                         blocks, &sweep->reductions[i]));
    return TUFA_OK;
}

static tufa_status check_operand(const tufa_sweep *sweep, const tufa_field *field)
{
    const tf_problem *problem = &sweep->problem;
    if (!field || field->grid != sweep->grid || field->type != problem->type ||
        field->components != problem->stencil.spec.components)
        return TF_FAIL(sweep->context, TUFA_INVALID, "x and y must hold %d %s a cell, on the sweep's grid",
                       problem->stencil.spec.components, tufa_type_name(problem->type));
    return TUFA_OK;
}

static bool is_read_besides(const tufa_sweep *sweep, const tufa_field *field)
{
    for (int i = 0; sweep->coefficients[i]; i++)
        if (sweep->coefficients[i] == field)
            return true;
    return sweep->labels == field;
}

/* One pass from the sweep's fields to its spares. */
static tufa_status pass_once(tufa_sweep *sweep, const void *params)
{
    int steps = 1;
    TF_TRY(sweep->context->backend->engine->prepare(sweep->plan, &steps, &sweep->method));
    TF_TRY(refresh_inputs(sweep));
    const tf_pass pass = first_pass(sweep, steps);
    tufa_fault_ fault = {.kind = TUFA_FAULT_NONE_};
    tf_operands operands = {.params = params_for_engine(sweep, params), .fault = &fault};
    unsigned long long outcome = TF_NO_FAILURE;
    TF_TRY(queue_pass(sweep, &pass, &operands));
    TF_TRY(take_outcome(sweep, &outcome));
    return outcome == TF_NO_FAILURE ? TUFA_OK : describe_failure(sweep, outcome, &fault);
}

tufa_status tufa_sweep_apply(tufa_sweep *sweep, const void *params, tufa_field *x, tufa_field *y)
{
    if (sweep->inserts)
        return TF_FAIL(sweep->context, TUFA_INVALID, "stencil %s inserts, so it can be run but not applied",
                       sweep->problem.stencil.name);
    TF_TRY(check_operand(sweep, x));
    TF_TRY(check_operand(sweep, y));
    if (x == y || is_read_besides(sweep, x) || is_read_besides(sweep, y))
        return TF_FAIL(sweep->context, TUFA_INVALID,
                       "x and y must differ from each other, and from the coefficients and labels");
    TF_TRY(check_run(sweep, params, 1));
    TF_TRY(tf_sweep_follow_grid(sweep));
    tufa_sweep rebound = *sweep;
    rebound.fields[0] = x;
    rebound.fields[1] = nullptr;
    rebound.spares[0] = y->data;
    return pass_once(&rebound, params);
}
