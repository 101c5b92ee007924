/* Takes a lattice's steps in batches, each queued whole, and measures what its boundaries exchange. */
#include "core/reduce.h"
#include "grid/pass.h"
#include "lattice/step_elements.h"

enum {
    MOST_STEPS = 512, /* in a batch */
};

/* A batch lasts some tenths of a second at most, so that progress is reported and can cancel. */
static const double values_a_batch[] = {[TUFA_BACKEND_CPU] = 5e8, [TUFA_BACKEND_CUDA] = 5e10};

typedef struct {
    tf_visit_operands by_slots, by_links, rule;
} step_operands;

tf_visit_pass tf_lattice_pass(const tufa_lattice *lattice)
{
    return (tf_visit_pass){.topology = lattice->grid->topology,
                           .stepped = lattice->stepped,
                           .surroundings = lattice->surroundings,
                           .places = lattice->links.places,
                           .listed = lattice->links.listed,
                           .swapped = lattice->swapped,
                           .step = lattice->step};
}

static step_args args_of(const tufa_lattice *lattice)
{
    return (step_args){.pass = tf_lattice_pass(lattice),
                       .velocities = lattice->velocities,
                       .populations = lattice->populations->data,
                       .type = lattice->populations->type,
                       .links = lattice->links};
}

static void bind(const tufa_lattice *lattice, const void *params, step_operands *operands)
{
    const int count = lattice->velocities.count;
    operands->by_links.params = params;
    tf_operands_bind(&operands->by_links, lattice->populations, lattice->coefficients);
    operands->by_slots = operands->rule = operands->by_links;
    for (int q = 0; q < count; q++)
        operands->by_slots.arrays[count + q] = operands->by_links.arrays[tufa_opposite(q)];
    const int64_t bytes = lattice->links.listed * tufa_type_size(tf_real_type_of(lattice->populations->type));
    for (int c = 0; lattice->rule && c < 2 * count; c++)
        operands->rule.arrays[2 * count + c] = lattice->links.coefficients + c * bytes;
}

static tufa_status visit(const tufa_lattice *lattice, const tf_job *job, const tf_visit_operands *operands)
{
    tf_visit_pass pass = tf_lattice_pass(lattice);
    pass.outcome = lattice->outcome;
    return lattice->context->backend->visitor->run(job->plan, &pass, operands);
}

static tufa_status record(const tufa_lattice *lattice, bool returned)
{
    step_args args = args_of(lattice);
    args.returned = returned;
    return TF_FOR_EACH(lattice->context, record_links, lattice->links.listed, &args);
}

static tufa_status queue_step(tufa_lattice *lattice, const step_operands *operands, bool records)
{
    TF_TRY(lattice->swapped ? visit(lattice, lattice->by_links, &operands->by_links)
                            : visit(lattice, lattice->by_slots, &operands->by_slots));
    lattice->swapped = !lattice->swapped;
    if (records)
        TF_TRY(record(lattice, false));
    if (lattice->rule)
        TF_TRY(visit(lattice, lattice->rule, &operands->rule));
    const swap_args swaps = {lattice->populations->data, tufa_type_size(lattice->populations->type),
                             lattice->links.swaps};
    TF_TRY(TF_FOR_EACH(lattice->context, swap_populations, lattice->links.swap_count, &swaps));
    lattice->step++;
    return records ? record(lattice, true) : TUFA_OK;
}

tufa_status tf_lattice_check_sound(const tufa_lattice *lattice)
{
    if (!lattice->diverged)
        return TUFA_OK;
    return TF_FAIL(lattice->context, TUFA_DIVERGED,
                   "the lattice diverged: it wrote NaN or infinity in step %lld (counting from 0)",
                   (long long)lattice->step);
}

tufa_status tf_lattice_take_outcome(tufa_lattice *lattice)
{
    unsigned long long outcome = TF_NO_FAILURE;
    TF_TRY(tufa_memory_copy(lattice->context, &outcome, lattice->outcome, sizeof outcome));
    if (outcome != TF_NO_FAILURE) {
        lattice->diverged = true;
        lattice->step = (int64_t)outcome;
    }
    return tf_lattice_check_sound(lattice);
}

static tufa_status run_batch(tufa_lattice *lattice, const step_operands *operands, int64_t steps)
{
    for (int64_t left = steps; left > 0; left--)
        TF_TRY(queue_step(lattice, operands, left == 1));
    return tf_lattice_take_outcome(lattice);
}

tufa_status tufa_lattice_run(tufa_lattice *lattice, const void *params, int64_t steps)
{
    tufa_context *context = lattice->context;
    TF_TRY(tf_lattice_check_sound(lattice));
    if (steps < 0 || steps > INT64_MAX - lattice->step)
        return TF_FAIL(context, TUFA_INVALID, "cannot take %lld steps", (long long)steps);
    TF_TRY(tf_params_check(context, lattice->by_slots->problem.callback, &params));
    step_operands operands;
    bind(lattice, params, &operands);

    const double values = (double)(lattice->grid->active_count + 1) * lattice->velocities.count;
    const int64_t most = (int64_t)TF_MIN(values_a_batch[context->backend->id] / values + 1, MOST_STEPS);
    for (int64_t done = 0; done < steps;) {
        const int64_t batch = TF_MIN(steps - done, most);
        TF_TRY(run_batch(lattice, &operands, batch));
        done += batch;
        TF_TRY(tf_report_progress(context, done, steps));
    }
    return TUFA_OK;
}

tufa_status tf_lattice_settle(tufa_lattice *lattice)
{
    const step_args args = args_of(lattice);
    const int64_t cells = (int64_t)args.pass.topology.block_count * TUFA_BLOCK_CELLS;
    TF_TRY(TF_FOR_EACH(lattice->context, settle_cell, lattice->swapped ? cells : 0, &args));
    lattice->swapped = false;
    return TUFA_OK;
}

static tufa_status sum(tufa_context *context, const step_args *args, tufa_exchange *exchange)
{
    const int64_t listed = args->links.listed;
    TF_TRY(TF_FOR_EACH(context, sum_exchange, listed, args));
    for (int axis = 0; axis < args->velocities.dims; axis++)
        TF_TRY(tf_reduce(context, TUFA_SUM, args->sums + (1 + axis) * listed, listed,
                         &exchange->momentum[axis]));
    return tf_reduce(context, TUFA_SUM, args->sums, listed, &exchange->mass);
}

tufa_status tufa_lattice_exchange(tufa_lattice *lattice, int boundary, tufa_exchange *exchange)
{
    tufa_context *context = lattice->context;
    *exchange = (tufa_exchange){};
    TF_TRY(tf_lattice_check_sound(lattice));
    if (boundary < 0 || boundary >= lattice->boundary_count)
        return TF_FAIL(context, TUFA_INVALID, "there is no boundary %d: there are %d", boundary,
                       lattice->boundary_count);
    if (lattice->step == 0)
        return TUFA_OK;
    step_args args = args_of(lattice);
    args.boundary = boundary;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args.links.listed, 4 * sizeof *args.sums, &args.sums));
    const tufa_status status = sum(context, &args, exchange);
    tufa_memory_free(context, args.sums);
    return status;
}
