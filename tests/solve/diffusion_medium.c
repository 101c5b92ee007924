#include "solve/diffusion_medium.h"

#include <math.h>

medium medium_make(const scene_spec *spec, tufa_type type)
{
    medium made = {.scene = scene_make(spec), .type = type};
    made.u = medium_array(&made, 1);
    made.f = medium_array(&made, 1);
    return made;
}

void medium_free(medium *medium)
{
    scene_free(&medium->scene);
    free(medium->u);
    free(medium->f);
    free(medium->labels);
    free(medium->k);
    free(medium->c);
}

medium medium_rock(const scene_spec *spec, tufa_type type)
{
    const scene scene = scene_make(spec);
    medium made = {scene,
                   type,
                   .u = scene_random_values(&scene, type, 1, 1),
                   .f = scene_random_values(&scene, type, 1, 2),
                   .labels = scene_random_values(&scene, TUFA_U8, 1, 3),
                   .k = scene_random_values(&scene, type, 1, 4),
                   .c = scene_random_values(&scene, type, 1, 5)};
    for (int64_t i = 0; i < scene.cells; i++)
        made.c[i] /= 64;
    medium_bound(&made, TUFA_AT_X_LOW, TUFA_FIXED_WALL, 1);
    medium_bound_region(&made, 7, TUFA_FIXED_VALUE, 2);
    return made;
}

double *medium_array(const medium *medium, int components)
{
    return test_allocate(components * medium->scene.cells, sizeof(double));
}

static void add_boundary(medium *medium, tufa_boundary boundary)
{
    cr_assert_lt(medium->options.boundary_count, COUNT_OF(medium->boundaries));
    medium->boundaries[medium->options.boundary_count++] = boundary;
}

void medium_bound(medium *medium, tufa_place place, tufa_condition condition, double value)
{
    add_boundary(medium, (tufa_boundary){place, condition, .value = value});
}

void medium_bound_region(medium *medium, int label, tufa_condition condition, double value)
{
    add_boundary(medium, (tufa_boundary){TUFA_AT_REGION, condition, value, .label = label});
}

double medium_spacing(const medium *medium, int axis)
{
    return medium->options.spacing[axis] ? medium->options.spacing[axis] : 1;
}

double medium_largest(const medium *medium, const double *values)
{
    double largest = 0;
    for (int64_t i = 0; i < medium->scene.cells; i++)
        if (medium->scene.active[i])
            largest = isnan(values[i]) ? INFINITY : fmax(largest, fabs(values[i]));
    return largest;
}

static tufa_field *field_of(const bed *bed, tufa_type type, const double *values)
{
    return values ? scene_field(&bed->medium->scene, bed->grid, type, 1, values) : nullptr;
}

bed bed_lay(tufa_context *context, const medium *medium)
{
    bed made = {medium, context, scene_grid(&medium->scene, context), .options = medium->options};
    made.u = field_of(&made, medium->type, medium->u);
    made.f = field_of(&made, medium->type, medium->f);
    made.options.labels = field_of(&made, TUFA_U8, medium->labels);
    made.options.k_by_cell = field_of(&made, medium->type, medium->k);
    made.options.c_by_cell = field_of(&made, medium->type, medium->c);
    made.options.boundaries = medium->boundaries;
    return made;
}

bed bed_make(tufa_context *context, const medium *medium)
{
    bed made = bed_lay(context, medium);
    ASSERT_OK(context, tufa_diffusion_create(made.grid, &made.options, &made.solver));
    return made;
}

void bed_free(bed *bed)
{
    tufa_field_destroy(bed->u);
    tufa_field_destroy(bed->f);
    tufa_field_destroy(bed->options.labels);
    tufa_field_destroy(bed->options.k_by_cell);
    tufa_field_destroy(bed->options.c_by_cell);
    tufa_grid_destroy(bed->grid);
    tufa_diffusion_destroy(bed->solver);
}

static int iterations_of(const bed *bed, tufa_status status, const tufa_solve_result *result)
{
    const char *name = bed->medium->scene.name;
    cr_assert_eq(status, TUFA_OK, "%s: %s", name, tufa_context_error(bed->context));
    cr_assert(result->residual >= 0 && result->residual <= (bed->medium->type == TUFA_F32 ? 1e-6 : 1e-9),
              "%s: converged with a residual of %g", name, result->residual);
    return result->iterations;
}

int bed_solve(const bed *bed)
{
    tufa_solve_result result = {-1, NAN};
    return iterations_of(bed, tufa_diffusion_solve(bed->solver, bed->u, bed->f, nullptr, &result), &result);
}

int bed_step(const bed *bed, double dt, tufa_time_scheme scheme)
{
    tufa_solve_result result = {-1, NAN};
    const tufa_status status = tufa_diffusion_step(bed->solver, bed->u, bed->f, dt, scheme, nullptr, &result);
    return iterations_of(bed, status, &result);
}

double *bed_values(const bed *bed)
{
    double *values = medium_array(bed->medium, 1);
    scene_read(&bed->medium->scene, bed->u, values);
    return values;
}

double *bed_flux(const bed *bed)
{
    const medium *medium = bed->medium;
    const int dims = medium->scene.options.dims;
    tufa_field *flux = nullptr;
    ASSERT_OK(bed->context, tufa_field_create(bed->grid, medium->type, dims, &flux));
    for (int axis = 0; axis < dims; axis++)
        ASSERT_OK(bed->context, tufa_field_fill(flux, axis, NAN));
    ASSERT_OK(bed->context, tufa_diffusion_flux(bed->solver, bed->u, flux));
    double *values = medium_array(medium, dims);
    scene_read(&medium->scene, flux, values);
    tufa_field_destroy(flux);
    return values;
}
