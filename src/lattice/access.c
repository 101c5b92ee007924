/* Reads and writes a lattice's populations between steps. */
#include "lattice/lattice.h"

static tufa_status visit_once(tufa_lattice *lattice, tf_visit_problem *problem, const void *params,
                              const tufa_field *values, tufa_field *const *coefficients)
{
    tufa_context *context = lattice->context;
    TF_TRY(tf_lattice_check_sound(lattice));
    TF_TRY(tf_problem_take_fields(problem, "callback", values->components, coefficients));
    for (tufa_field *const *field = coefficients; field && *field; field++)
        if (*field == values)
            return TF_FAIL(context, TUFA_INVALID, "the populations cannot be a callback's other field too");
    TF_TRY(tf_params_check(context, problem->callback, &params));
    problem->type = values->type;
    problem->wide = values->type == TUFA_F64 || lattice->populations->type == TUFA_F64;
    tf_job *job = nullptr;
    TF_TRY(tf_job_find(lattice, problem, &job));

    TF_TRY(tf_lattice_settle(lattice));
    tf_visit_pass pass = tf_lattice_pass(lattice);
    pass.outcome = values == lattice->populations ? lattice->outcome : nullptr;
    tf_visit_operands operands = {.params = params};
    tf_operands_bind(&operands, values, coefficients);
    TF_TRY(context->backend->visitor->run(job->plan, &pass, &operands));
    return tf_lattice_take_outcome(lattice);
}

tufa_status tufa_lattice_write(tufa_lattice *lattice, const tufa_pointwise *callback, const void *params,
                               tufa_field *const *inputs)
{
    tf_visit_problem problem = {.grid = lattice->grid, .callback = callback, .visit = TF_VISIT_SLOTS};
    return visit_once(lattice, &problem, params, lattice->populations, inputs);
}

tufa_status tufa_lattice_read(tufa_lattice *lattice, const tufa_pointwise *callback, const void *params,
                              tufa_field *output)
{
    if (!output || output->grid != lattice->grid || !tufa_type_is_real(output->type))
        return TF_FAIL(lattice->context, TUFA_INVALID,
                       "the output must be an f32 or f64 field, and not belong to another grid");
    tf_visit_problem problem = {.grid = lattice->grid, .callback = callback, .visit = TF_VISIT_SLOTS};
    tufa_field *const populations[] = {lattice->populations, nullptr};
    return visit_once(lattice, &problem, params, output, populations);
}

tufa_status tufa_lattice_populations(tufa_lattice *lattice, tufa_field **populations)
{
    *populations = nullptr;
    TF_TRY(tf_lattice_check_sound(lattice));
    TF_TRY(tf_lattice_settle(lattice));
    TF_TRY(lattice->context->backend->finish(lattice->context));
    *populations = lattice->populations;
    return TUFA_OK;
}
