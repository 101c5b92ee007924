/* A lattice's life: checking its model and boundaries, and holding them. */
#include "lattice/lattice.h"

#include <stdlib.h>

#include "sweep/places.h"

tufa_lattice_options tufa_lattice_defaults(const tufa_velocity_set *velocities,
                                           const tufa_pointwise *collision)
{
    return (tufa_lattice_options){.velocities = velocities, .collision = collision};
}

static tufa_status check_model(tufa_context *context, const tufa_lattice_options *options)
{
    if (!options)
        return TF_FAIL(context, TUFA_INVALID, "a lattice needs options, with velocities and a collision");
    TF_TRY(tf_velocities_check(context, options->velocities));
    if (!tufa_type_is_floating(options->type))
        return TF_FAIL(context, TUFA_INVALID, "a lattice holds f32, f64 or f16, not %s",
                       tufa_type_name(options->type));
    const tufa_pointwise *collision = options->collision, *rule = options->rule;
    const int count = options->velocities->count;
    TF_TRY(tf_callback_check(context, collision, "collision", count,
                             collision ? collision->spec.coefficients : 0));
    if (!rule)
        return TUFA_OK;
    TF_TRY(tf_callback_check(context, rule, "rule", count, 2 * (int64_t)count));
    if (rule->params_size && rule->params_size != collision->params_size)
        return TF_FAIL(context, TUFA_INVALID, "rule %s must take the parameters of collision %s, or none",
                       rule->name, collision->name);
    return TUFA_OK;
}

static tufa_status tabulate_places(const tufa_grid *grid, const tufa_lattice_options *options,
                                   tf_place_table *places)
{
    const int count = options->boundary_count;
    if (count < 0 || count > TUFA_MAX_LATTICE_BOUNDARIES || (count && !options->boundaries))
        return TF_FAIL(grid->context, TUFA_INVALID, "a lattice takes a list of 0 to %d boundaries",
                       TUFA_MAX_LATTICE_BOUNDARIES);
    tufa_boundary plain[TUFA_MAX_LATTICE_BOUNDARIES];
    for (int i = 0; i < count; i++)
        plain[i] =
            (tufa_boundary){.place = options->boundaries[i].place, .label = options->boundaries[i].label};
    TF_TRY(tf_places_check(grid, options->labels, count ? plain : nullptr, count));

    for (int i = 0; i < count; i++) {
        const int code = tf_place_code(&plain[i]);
        if (places->boundaries[code])
            return TF_FAIL(grid->context, TUFA_INVALID,
                           "boundaries %d and %d (counting from 0) name the same place: name none twice",
                           places->boundaries[code] - 1, i);
        places->boundaries[code] = (uint8_t)(i + 1);
        places->mirrors[code] = options->boundaries[i].mirror;
        places->priorities[code] = options->boundaries[i].priority;
        if (plain[i].place == TUFA_AT_REGION)
            places->labels = options->labels->data;
    }
    return TUFA_OK;
}

/* The problem of one of a step's three visits, with coefficients of the type that the callback sees. */
static tf_visit_problem problem_of(const tufa_grid *grid, const tufa_lattice_options *options, tf_visit visit)
{
    tf_visit_problem problem = {.grid = grid,
                                .callback = visit == TF_VISIT_LIST ? options->rule : options->collision,
                                .velocities = options->velocities,
                                .visit = visit,
                                .type = options->type,
                                .wide = options->type == TUFA_F64,
                                .dithers = options->type == TUFA_F16};
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): check_model has refused that
    for (int c = 0; c < problem.callback->spec.coefficients; c++)
        problem.coefficient_types[c] = tf_real_type_of(options->type);
    return problem;
}

static tufa_status set_up(tufa_lattice *lattice, const tufa_lattice_options *options)
{
    tufa_context *context = lattice->context;
    TF_TRY(check_model(context, options));
    lattice->velocities = *options->velocities;
    lattice->boundary_count = options->boundary_count;
    if (lattice->velocities.dims != lattice->grid->topology.dims)
        return TF_FAIL(context, TUFA_INVALID, "the velocity set has %d dimensions, but the grid has %d",
                       lattice->velocities.dims, lattice->grid->topology.dims);
    for (int i = 0, held = 0; i < TUFA_MAX_FIELDS; i++)
        if (options->coefficients[i])
            lattice->coefficients[held++] = tufa_field_retain(options->coefficients[i]);
    tf_visit_problem collision = problem_of(lattice->grid, options, TF_VISIT_SLOTS);
    TF_TRY(tf_problem_take_fields(&collision, "collision", lattice->velocities.count, lattice->coefficients));

    tf_place_table places = {.labels = nullptr};
    TF_TRY(tabulate_places(lattice->grid, options, &places));
    TF_TRY(tufa_field_create(lattice->grid, options->type, lattice->velocities.count, &lattice->populations));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SWEEP, 1, sizeof *lattice->outcome, &lattice->outcome));
    TF_TRY(context->backend->fill(context, lattice->outcome, 0xff, sizeof *lattice->outcome));
    TF_TRY(tf_lattice_find_cells(lattice, &places));
    TF_TRY(tf_lattice_find_links(lattice, &places, options));

    TF_TRY(tf_job_find(lattice, &collision, &lattice->by_slots));
    collision.visit = TF_VISIT_LINKS;
    TF_TRY(tf_job_find(lattice, &collision, &lattice->by_links));
    if (options->rule && options->boundary_count) {
        const tf_visit_problem rule = problem_of(lattice->grid, options, TF_VISIT_LIST);
        TF_TRY(tf_job_find(lattice, &rule, &lattice->rule));
    }
    return context->backend->finish(context);
}

tufa_status tufa_lattice_create(tufa_grid *grid, const tufa_lattice_options *options, tufa_lattice **lattice)
{
    *lattice = nullptr;
    tufa_lattice *made = tf_new(grid->context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->context = grid->context;
    made->grid = tufa_grid_freeze(grid);
    const tufa_status status = set_up(made, options);
    if (status == TUFA_OK)
        *lattice = made;
    else
        tufa_lattice_destroy(made);
    return status;
}

void tufa_lattice_destroy(tufa_lattice *lattice)
{
    if (!lattice)
        return;
    tf_jobs_destroy(lattice);
    const tf_links *links = &lattice->links;
    void *const arrays[] = {lattice->stepped,    lattice->surroundings, lattice->outcome, links->places,
                            links->coefficients, links->passed,         links->swaps};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        tufa_memory_free(lattice->context, arrays[i]);
    for (int i = 0; i < TUFA_MAX_FIELDS; i++)
        tufa_field_destroy(lattice->coefficients[i]);
    tufa_field_destroy(lattice->populations);
    tufa_grid_thaw(lattice->grid);
    free(lattice);
}

int64_t tufa_lattice_step(const tufa_lattice *lattice)
{
    return lattice->step;
}

tufa_status tufa_lattice_clear(tufa_lattice *lattice)
{
    tufa_context *context = lattice->context;
    const tufa_field *populations = lattice->populations;
    TF_TRY(context->backend->fill(context, populations->data, 0,
                                  tf_field_component_bytes(populations) * (size_t)populations->components));
    TF_TRY(context->backend->fill(context, lattice->outcome, 0xff, sizeof *lattice->outcome));
    lattice->step = 0;
    lattice->swapped = lattice->diverged = false;
    return context->backend->finish(context);
}

tufa_status tufa_lattice_compile(tufa_context *context, const tufa_lattice_options *options,
                                 int compute_capability)
{
    TF_TRY(check_model(context, options));
    if (compute_capability < 1)
        return TF_FAIL(context, TUFA_INVALID, "the compute capability must be positive");
    const tf_backend *cuda = tf_cuda_backend();
    if (!cuda)
        return TF_FAIL(context, TUFA_UNSUPPORTED, "this build of Tufa has no CUDA back end");
    for (tf_visit visit = TF_VISIT_SLOTS; visit <= (options->rule ? TF_VISIT_LIST : TF_VISIT_LINKS);
         visit++) {
        const tf_visit_problem problem = problem_of(nullptr, options, visit);
        TF_TRY(cuda->visitor->compile(context, &problem, compute_capability));
    }
    return TUFA_OK;
}
