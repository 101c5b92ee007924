/* A Krylov solver's life. */
#include "solve/krylov.h"

#include <stdlib.h>
#include <string.h>

#include "sweep/sweep.h"

tufa_krylov_options tufa_krylov_defaults(void)
{
    return (tufa_krylov_options){.method = TUFA_CG};
}

static tufa_status create_vectors(tufa_krylov *krylov, tufa_grid *grid, tufa_type type, int components)
{
    tufa_field **const always[] = {&krylov->x, &krylov->r, &krylov->p, &krylov->q};
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        TF_TRY(tufa_field_create(grid, type, components, always[i]));
    if (krylov->method == TUFA_BICGSTAB) {
        TF_TRY(tufa_field_create(grid, type, components, &krylov->shadow));
        TF_TRY(tufa_field_create(grid, type, components, &krylov->t));
    }
    return krylov->preconditioner ? tufa_field_create(grid, type, components, &krylov->z) : TUFA_OK;
}

static bool fixes_nonzero_value(const tufa_sweep_options *options)
{
    for (int i = 0; i < options->boundary_count; i++)
        if (options->boundaries[i].condition != TUFA_ZERO_FLUX && options->boundaries[i].value != 0)
            return true;
    return false;
}

static tufa_status create_linear_sweep(tufa_krylov *krylov, const tufa_stencil *stencil,
                                       tufa_sweep_options options)
{
    tufa_boundary *zeroed = nullptr;
    TF_TRY(tf_allocate_in(krylov->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, options.boundary_count,
                          sizeof *zeroed, &zeroed));
    for (int i = 0; i < options.boundary_count; i++) {
        zeroed[i] = options.boundaries[i];
        zeroed[i].value = 0;
    }
    options.boundaries = zeroed;
    const tufa_status status = tufa_sweep_create(krylov->x->grid, stencil, &options, &krylov->linear);
    tufa_memory_free(krylov->context, zeroed);
    return status;
}

static tufa_status create_sweeps(tufa_krylov *krylov, const tufa_stencil *stencil,
                                 const tufa_krylov_options *given)
{
    /* NaN shows in the next dot product, where more can be said about it. */
    tufa_sweep_options options = {.fields = {krylov->x},
                                  .boundaries = given->boundaries,
                                  .boundary_count = given->boundary_count,
                                  .labels = given->labels,
                                  .method = TUFA_METHOD_ONE_STEP,
                                  .allow_nonfinite = true};
    memcpy(options.coefficients, given->coefficients, sizeof options.coefficients);
    TF_TRY(tufa_sweep_create(krylov->x->grid, stencil, &options, &krylov->affine));
    if (fixes_nonzero_value(&options))
        return create_linear_sweep(krylov, stencil, options);
    krylov->linear = krylov->affine;
    return TUFA_OK;
}

static tufa_status set_up(tufa_krylov *krylov, tufa_grid *grid, const tufa_stencil *stencil, tufa_type type,
                          const tufa_krylov_options *options)
{
    tufa_context *context = krylov->context;
    if (!tufa_type_is_real(type))
        return TF_FAIL(context, TUFA_INVALID, "a Krylov solver works in f32 or f64, not %s",
                       tufa_type_name(type));
    if ((unsigned)options->method > TUFA_BICGSTAB)
        return TF_FAIL(context, TUFA_INVALID, "there is no Krylov method %d", (int)options->method);
    tf_problem problem;
    TF_TRY(tf_problem_init(context, stencil, type, grid->topology.dims, &problem));
    krylov->name = problem.stencil.name;
    krylov->method = options->method;
    krylov->preconditioner = options->preconditioner;
    krylov->preconditioner_user = options->preconditioner_user;

    TF_TRY(create_vectors(krylov, grid, type, problem.stencil.spec.components));
    TF_TRY(create_sweeps(krylov, stencil, options));
    TF_TRY(tf_summer_init(grid, TUFA_OWNER_SOLVER, &krylov->summer));
    return context->backend->finish(context);
}

tufa_status tufa_krylov_create(tufa_grid *grid, const tufa_stencil *stencil, tufa_type type,
                               const tufa_krylov_options *options, tufa_krylov **krylov)
{
    *krylov = nullptr;
    tufa_krylov *made = tf_new(grid->context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->context = grid->context;
    made->grid = tufa_grid_freeze(grid);
    const tufa_krylov_options defaults = tufa_krylov_defaults();
    const tufa_status status = set_up(made, grid, stencil, type, options ? options : &defaults);
    if (status == TUFA_OK)
        *krylov = made;
    else
        tufa_krylov_destroy(made);
    return status;
}

void tufa_krylov_destroy(tufa_krylov *krylov)
{
    if (!krylov)
        return;
    tf_summer_free(krylov->context, &krylov->summer);
    if (krylov->linear != krylov->affine)
        tufa_sweep_destroy(krylov->linear);
    tufa_sweep_destroy(krylov->affine);
    tufa_field *const vectors[] = {krylov->x, krylov->r,      krylov->p, krylov->q,
                                   krylov->z, krylov->shadow, krylov->t};
    for (size_t i = 0; i < sizeof vectors / sizeof(tufa_field *); i++)
        tufa_field_destroy(vectors[i]);
    tufa_grid_thaw(krylov->grid);
    free(krylov);
}
