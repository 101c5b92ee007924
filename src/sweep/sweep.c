/* A sweep's life: checking what it binds, and holding it. */
#include "sweep/sweep.h"

#include <math.h>
#include <stdlib.h>

#include "inserts/inserts.h"

tufa_sweep_options tufa_sweep_defaults(tufa_field *field)
{
    return (tufa_sweep_options){.fields = {field}};
}

static bool is_stepped(const tufa_sweep *sweep, const tufa_field *field)
{
    for (int i = 0; sweep->fields[i]; i++)
        if (sweep->fields[i] == field)
            return true;
    return false;
}

static tufa_status hold_field(tufa_sweep *sweep, tufa_field *field, tufa_field **place)
{
    if (field->grid != sweep->grid)
        return TF_FAIL(sweep->context, TUFA_INVALID, "a field belongs to another grid than the sweep");
    if (field->type == TUFA_F16)
        return TF_FAIL(sweep->context, TUFA_INVALID,
                       "a sweep cannot read an f16 field: export it, and import that as f32");
    if (is_stepped(sweep, field))
        return TF_FAIL(sweep->context, TUFA_INVALID,
                       "a field that is stepped cannot be given to the sweep a second time");
    *place = tufa_field_retain(field);
    return TUFA_OK;
}

/* Holds a list of fields, which must have `expected` components in all. */
static tufa_status hold_fields(tufa_sweep *sweep, tufa_field *const *given, int expected, const char *role,
                               tufa_field **held)
{
    int64_t components = 0;
    for (int i = 0; i < TUFA_MAX_FIELDS; i++) {
        if (!given[i])
            continue;
        TF_TRY(hold_field(sweep, given[i], held++));
        components += given[i]->components;
    }
    if (components != expected)
        return TF_FAIL(sweep->context, TUFA_INVALID,
                       "stencil %s declares %d %s, but the fields given have %lld",
                       sweep->problem.stencil.name, expected, role, (long long)components);
    return TUFA_OK;
}

static tufa_status bind_fields(tufa_sweep *sweep, const tufa_sweep_options *options)
{
    tf_problem *problem = &sweep->problem;
    const tufa_stencil_spec *spec = &problem->stencil.spec;
    TF_TRY(hold_fields(sweep, options->fields, spec->components, "components", sweep->fields));
    TF_TRY(
        hold_fields(sweep, options->coefficients, spec->coefficients, "coefficients", sweep->coefficients));
    for (int i = 0; sweep->fields[i]; i++)
        if (sweep->fields[i]->type != problem->type)
            return TF_FAIL(sweep->context, TUFA_INVALID,
                           "the fields that a sweep steps must have one type, not %s and %s",
                           tufa_type_name(problem->type), tufa_type_name(sweep->fields[i]->type));
    for (int i = 0, c = 0; sweep->coefficients[i]; i++)
        for (int f = 0; f < sweep->coefficients[i]->components; f++)
            problem->coefficient_types[c++] = sweep->coefficients[i]->type;

    return options->labels ? hold_field(sweep, options->labels, &sweep->labels) : TUFA_OK;
}

/* Inserts need a method that visits each cell once a step. */
static tufa_status bind_inserts(tufa_sweep *sweep, tufa_inserts *inserts)
{
    tufa_context *context = sweep->context;
    tf_problem *problem = &sweep->problem;
    if (!inserts != !problem->stencil.spec.inserts)
        return TF_FAIL(context, TUFA_INVALID,
                       "stencil %s declares %d inserts, but the sweep is given %s batch",
                       problem->stencil.name, problem->stencil.spec.inserts, inserts ? "a" : "no");
    if (!inserts)
        return TUFA_OK;
    if (inserts->field->grid != sweep->grid)
        return TF_FAIL(context, TUFA_INVALID, "the batch of inserts belongs to another grid than the sweep");
    if (problem->method == TUFA_METHOD_FUSED || problem->method == TUFA_METHOD_WHOLE_BLOCK)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "stencil %s inserts, which the %s method cannot do",
                       problem->stencil.name, tufa_method_name(problem->method));
    if (problem->method == TUFA_METHOD_AUTO || problem->method == TUFA_METHOD_ONE_STEP)
        problem->method =
            context->backend->id == TUFA_BACKEND_CUDA ? TUFA_METHOD_INDEX_TILE : TUFA_METHOD_ONE_STEP;
    sweep->inserts = tf_inserts_retain(inserts);
    return TUFA_OK;
}

static tufa_status allocate_arrays(tufa_sweep *sweep)
{
    tufa_context *context = sweep->context;
    for (int i = 0; sweep->fields[i]; i++) {
        const size_t bytes =
            tf_field_component_bytes(sweep->fields[i]) * (size_t)sweep->fields[i]->components;
        TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, 1, bytes, &sweep->spares[i]));
        TF_TRY(context->backend->fill(context, sweep->spares[i], 0, bytes));
    }
    const int64_t partials = (int64_t)sweep->grid->topology.block_count * sweep->problem.reductions;
    return tf_allocate(context, TUFA_OWNER_SWEEP, partials, sizeof *sweep->partials, &sweep->partials);
}

static void free_arrays(tufa_sweep *sweep)
{
    for (int i = 0; i < TUFA_MAX_FIELDS; i++) {
        tufa_memory_free(sweep->context, sweep->spares[i]);
        sweep->spares[i] = nullptr;
    }
    tufa_memory_free(sweep->context, sweep->partials);
    sweep->partials = nullptr;
}

tufa_status tf_sweep_follow_grid(tufa_sweep *sweep)
{
    if (sweep->grid_version == sweep->grid->version)
        return TUFA_OK;
    free_arrays(sweep);
    TF_TRY(allocate_arrays(sweep));
    TF_TRY(sweep->context->backend->engine->replan(sweep->plan));
    sweep->grid_version = sweep->grid->version;
    return TUFA_OK;
}

static tufa_status set_up(tufa_sweep *sweep, const tufa_stencil *stencil, const tufa_sweep_options *options)
{
    tufa_context *context = sweep->context;
    tf_problem *problem = &sweep->problem;
    if (!options || !options->fields[0])
        return TF_FAIL(context, TUFA_INVALID, "a sweep needs a field to step");
    if ((unsigned)options->method > TUFA_METHOD_CHECKED || options->first_step < 0)
        return TF_FAIL(context, TUFA_INVALID, "the sweep's method is unknown, or its first step is negative");
    TF_TRY(tf_problem_init(context, stencil, options->fields[0]->type, sweep->grid->topology.dims, problem));
    problem->grid = sweep->grid;
    problem->method = sweep->method = options->method;
    problem->check_finite &= !options->allow_nonfinite;
    sweep->step = options->first_step;
    for (int i = 0; i < TUFA_MAX_REDUCTIONS; i++)
        sweep->reductions[i] = NAN;

    TF_TRY(bind_fields(sweep, options));
    TF_TRY(bind_inserts(sweep, options->inserts));
    TF_TRY(tf_sweep_set_boundaries(sweep, options->boundaries, options->boundary_count));
    TF_TRY(allocate_arrays(sweep));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, 1, sizeof *sweep->outcome, &sweep->outcome));
    TF_TRY(context->backend->fill(context, sweep->outcome, 0xff, sizeof *sweep->outcome));
    TF_TRY(context->backend->engine->create(problem, &sweep->plan));
    return context->backend->finish(context);
}

tufa_status tufa_sweep_create(tufa_grid *grid, const tufa_stencil *stencil, const tufa_sweep_options *options,
                              tufa_sweep **sweep)
{
    *sweep = nullptr;
    tufa_sweep *made = tf_new(grid->context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->context = grid->context;
    made->grid = tf_grid_retain(grid);
    made->grid_version = grid->version;
    const tufa_status status = set_up(made, stencil, options);
    if (status == TUFA_OK)
        *sweep = made;
    else
        tufa_sweep_destroy(made);
    return status;
}

void tufa_sweep_destroy(tufa_sweep *sweep)
{
    if (!sweep)
        return;
    tufa_context *context = sweep->context;
    if (sweep->plan)
        context->backend->engine->destroy(sweep->plan);
    free_arrays(sweep);
    for (int i = 0; i < TUFA_MAX_FIELDS; i++) {
        tufa_field_destroy(sweep->fields[i]);
        tufa_field_destroy(sweep->coefficients[i]);
    }
    tufa_field_destroy(sweep->labels);
    tufa_inserts_destroy(sweep->inserts);
    tufa_memory_free(context, (void *)sweep->boundaries.rules);
    tufa_memory_free(context, sweep->pins);
    tufa_memory_free(context, sweep->outcome);
    tufa_grid_destroy(sweep->grid);
    free(sweep);
}

int64_t tufa_sweep_step(const tufa_sweep *sweep)
{
    return sweep->step;
}

double tufa_sweep_reduction(const tufa_sweep *sweep, int index)
{
    return index >= 0 && index < TUFA_MAX_REDUCTIONS ? sweep->reductions[index] : NAN;
}

tufa_method tufa_sweep_method(const tufa_sweep *sweep)
{
    return sweep->method;
}

const char *tufa_method_name(tufa_method method)
{
    static const char *const names[] = {"auto", "fused", "one-step", "index-tile", "whole-block", "checked"};
    return (unsigned)method <= TUFA_METHOD_CHECKED ? names[method] : "unknown";
}
