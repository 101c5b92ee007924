/* Checks pointwise callbacks against what they are bound to, and keeps them ready to run. */
#include <stdlib.h>
#include <string.h>

#include "lattice/lattice.h"

tufa_status tf_callback_check(tufa_context *context, const tufa_pointwise *callback, const char *role,
                              int components, int64_t coefficients)
{
    if (!callback || !callback->code)
        return TF_FAIL(context, TUFA_INVALID, "the %s is NULL", role);
    if (callback->code->abi != TUFA_KERNEL_ABI_)
        return TF_FAIL(context, TUFA_INVALID, "%s %s was built for another version of Tufa: rebuild it", role,
                       callback->name);
    const tufa_pointwise_spec spec = callback->spec;
    if ((unsigned)spec.components > TUFA_MAX_COMPONENTS || (unsigned)spec.coefficients > TUFA_MAX_COMPONENTS)
        return TF_FAIL(context, TUFA_INVALID, "%s %s may have up to %d components, and as many coefficients",
                       role, callback->name, TUFA_MAX_COMPONENTS);
    if (spec.components != components || spec.coefficients != coefficients)
        return TF_FAIL(context, TUFA_INVALID,
                       "%s %s declares %d components and %d coefficients, but is given %d and %lld", role,
                       callback->name, spec.components, spec.coefficients, components,
                       (long long)coefficients);
    return TUFA_OK;
}

tufa_status tf_problem_take_fields(tf_visit_problem *problem, const char *role, int components,
                                   tufa_field *const *coefficients)
{
    tufa_context *context = problem->grid->context;
    int64_t count = 0;
    for (; coefficients && *coefficients; coefficients++) {
        const tufa_field *field = *coefficients;
        if (field->grid != problem->grid)
            return TF_FAIL(context, TUFA_INVALID, "a field belongs to another grid than the lattice");
        for (int64_t c = count; c < TF_MIN(count + field->components, TUFA_MAX_COMPONENTS); c++)
            problem->coefficient_types[c] = field->type;
        count += field->components;
    }
    return tf_callback_check(context, problem->callback, role, components, count);
}

static bool serves(const tf_job *job, const tf_visit_problem *problem)
{
    const tf_visit_problem *own = &job->problem;
    return own->callback == problem->callback && own->visit == problem->visit && own->type == problem->type &&
           own->wide == problem->wide && own->dithers == problem->dithers &&
           memcmp(own->coefficient_types, problem->coefficient_types, sizeof own->coefficient_types) == 0;
}

static void destroy(const tufa_context *context, tf_job *job)
{
    if (job->plan)
        context->backend->visitor->destroy(job->plan);
    free(job);
}

tufa_status tf_job_find(tufa_lattice *lattice, const tf_visit_problem *problem, tf_job **job)
{
    for (*job = lattice->jobs; *job; *job = (*job)->next)
        if (serves(*job, problem))
            return TUFA_OK;
    tf_job *made = tf_new(lattice->context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    *made = (tf_job){*problem, nullptr, lattice->jobs};
    made->problem.velocities = &lattice->velocities;
    made->problem.has_idle_cells = lattice->has_idle_cells;
    made->problem.surroundings = lattice->surroundings;
    const tufa_status status = lattice->context->backend->visitor->create(&made->problem, &made->plan);
    if (status == TUFA_OK)
        *job = lattice->jobs = made;
    else
        destroy(lattice->context, made);
    return status;
}

void tf_jobs_destroy(tufa_lattice *lattice)
{
    while (lattice->jobs) {
        tf_job *job = lattice->jobs;
        lattice->jobs = job->next;
        destroy(lattice->context, job);
    }
}

tufa_status tf_params_check(tufa_context *context, const tufa_pointwise *callback, const void **params)
{
    static const tufa_no_params none;
    if (!*params && callback->params_size)
        return TF_FAIL(context, TUFA_INVALID, "callback %s needs its parameters", callback->name);
    *params = *params ? *params : &none;
    return TUFA_OK;
}

void tf_operands_bind(tf_visit_operands *operands, const tufa_field *values, tufa_field *const *coefficients)
{
    void **list = tf_field_list_arrays(values, values->data, operands->arrays);
    list = tf_field_list_arrays(values, values->data, list);
    for (; coefficients && *coefficients; coefficients++)
        list = tf_field_list_arrays(*coefficients, (*coefficients)->data, list);
}
