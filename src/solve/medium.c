/* A diffusion solver's life: checking its equation, and building what every solve reuses. */
#include <math.h>
#include <stdlib.h>

#include "solve/diffusion.h"
#include "sweep/places.h"

tufa_diffusion_options tufa_diffusion_defaults(void)
{
    return (tufa_diffusion_options){.spacing = {1, 1, 1}, .k = 1};
}

static bool is_size(double value)
{
    return value >= 0 && isfinite(value);
}

/* Checks a field of k or c, and finds its largest value. */
static tufa_status check_coefficient(tufa_grid *grid, const tufa_field *field, const char *name,
                                     double *largest)
{
    tufa_field_summary summary;
    if (field->grid != grid || field->components != 1)
        return TF_FAIL(grid->context, TUFA_INVALID,
                       "the field of %s must have one component, on the solver's grid", name);
    TF_TRY(tufa_field_summarize(field, 0, &summary));
    if (summary.nonfinite || summary.min < 0)
        return TF_FAIL(grid->context, TUFA_INVALID, "%s must be finite and not negative in every cell", name);
    *largest = TF_MAX(summary.max, 0);
    return TUFA_OK;
}

static tufa_status check_options(tufa_grid *grid, const tufa_diffusion_options *options)
{
    tufa_context *context = grid->context;
    const double *spacing = options->spacing;
    if (grid->active_count > TUFA_MAX_UNKNOWNS)
        return TF_FAIL(context, TUFA_INVALID, "the grid has %lld cells; the solver's limit is %d",
                       (long long)grid->active_count, TUFA_MAX_UNKNOWNS);
    if (!is_size(spacing[0]) || !is_size(spacing[1]) || !is_size(spacing[2]) || !is_size(options->k) ||
        !is_size(options->c))
        return TF_FAIL(context, TUFA_INVALID, "the spacing, k and c must be finite and not negative");
    if (options->k_by_label && !options->labels)
        return TF_FAIL(context, TUFA_INVALID, "k_by_label needs a labels field");
    for (int label = 0; options->k_by_label && label < 256; label++)
        if (!is_size(options->k_by_label[label]))
            return TF_FAIL(context, TUFA_INVALID, "k of label %d must be finite and not negative", label);
    TF_TRY(tf_places_check(grid, options->labels, options->boundaries, options->boundary_count));
    for (int i = 0; i < options->boundary_count; i++) {
        const tufa_boundary *boundary = &options->boundaries[i];
        if (boundary->components > 1 || (boundary->condition != TUFA_ZERO_FLUX && !isfinite(boundary->value)))
            return TF_FAIL(context, TUFA_INVALID, "a boundary's value must be finite, and its component 0");
    }
    return TUFA_OK;
}

static void tabulate_boundaries(const tufa_diffusion_options *options, tf_tables *tables, tf_medium *medium)
{
    for (int i = 0; i < options->boundary_count; i++) {
        const tufa_boundary *boundary = &options->boundaries[i];
        tables->conditions[tf_place_code(boundary)] = boundary->condition;
        tables->values[tf_place_code(boundary)] = boundary->condition == TUFA_ZERO_FLUX ? 0 : boundary->value;
        if (boundary->condition == TUFA_FIXED_FLUX)
            medium->largest_flux = TF_MAX(medium->largest_flux, fabs(boundary->value));
        if (boundary->place == TUFA_AT_REGION)
            tables->is_region[boundary->label] = medium->has_regions = true;
    }
}

/* Returns the largest k, by which the table is divided. A k of 0 removes cells, and so does not make k vary.
 */
static double tabulate_k(const tufa_diffusion_options *options, double largest_by_cell, tf_tables *tables,
                         tf_medium *medium)
{
    double largest = options->k_by_label ? 0 : 1;
    for (int label = 0; options->k_by_label && label < 256; label++)
        largest = TF_MAX(largest, options->k_by_label[label]);
    largest = largest > 0 ? largest : 1;
    largest_by_cell = largest_by_cell > 0 ? largest_by_cell : 1;
    medium->k_varies = options->k_by_cell;
    for (int label = 0; label < 256; label++) {
        const double share = options->k_by_label ? options->k_by_label[label] / largest : 1;
        tables->k_by_label[label] = share / largest_by_cell;
        medium->k_varies |= share != 0 && share != 1;
    }
    return (options->k > 0 ? options->k : 1) * largest * largest_by_cell;
}

static tufa_status scale_equation(tufa_context *context, const tufa_diffusion_options *options, double k,
                                  tf_medium *medium)
{
    double finest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        medium->spacing[axis] = options->spacing[axis] > 0 ? options->spacing[axis] : 1;
        finest = axis < medium->topology.dims ? TF_MIN(finest, medium->spacing[axis]) : finest;
    }
    for (int axis = 0; axis < medium->topology.dims; axis++)
        medium->axis_weights[axis] = pow(finest / medium->spacing[axis], 2);
    medium->scale = finest * finest / k;
    return isnormal(medium->scale)
               ? TUFA_OK
               : TF_FAIL(context, TUFA_INVALID, "k over the spacing squared is beyond the range of double");
}

tufa_status tf_diffusion_read_fields(tufa_diffusion *diffusion)
{
    TF_TRY(tf_field_refresh_images(diffusion->labels));
    TF_TRY(tf_field_refresh_images(diffusion->k_by_cell));
    diffusion->medium.labels = diffusion->labels ? diffusion->labels->data : nullptr;
    diffusion->medium.k = tf_values_of(diffusion->k_by_cell);
    return TUFA_OK;
}

static tufa_status describe_medium(tufa_diffusion *diffusion, const tufa_diffusion_options *options,
                                   tf_tables *tables)
{
    tufa_context *context = diffusion->context;
    tf_medium *medium = &diffusion->medium;
    double largest_k = 1, largest_c = 0;
    TF_TRY(check_options(diffusion->grid, options));
    if (options->k_by_cell)
        TF_TRY(check_coefficient(diffusion->grid, options->k_by_cell, "k", &largest_k));
    if (options->c_by_cell)
        TF_TRY(check_coefficient(diffusion->grid, options->c_by_cell, "c", &largest_c));
    diffusion->labels = options->labels ? tufa_field_retain(options->labels) : nullptr;
    diffusion->k_by_cell = options->k_by_cell ? tufa_field_retain(options->k_by_cell) : nullptr;
    diffusion->c = options->c;

    medium->topology = diffusion->grid->topology;
    medium->c = tf_values_of(options->c_by_cell);
    tabulate_boundaries(options, tables, medium);
    TF_TRY(scale_equation(context, options, tabulate_k(options, largest_k, tables, medium), medium));
    TF_TRY(tf_diffusion_read_fields(diffusion));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, medium->topology.slot_count, sizeof *medium->nodes,
                       &medium->nodes));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, 1, sizeof *tables, &medium->tables));
    return tufa_memory_copy(context, (void *)medium->tables, tables, sizeof *tables);
}

static tufa_status allocate_vectors(tufa_diffusion *diffusion, const tf_tables *tables)
{
    tufa_context *context = diffusion->context;
    const tf_level *level = diffusion->multigrid.levels;
    TF_TRY(tf_level_allocate(context, TUFA_OWNER_SOLVER, level->end, sizeof *diffusion->x, &diffusion->x));

    TF_TRY(tf_allocate(context, TUFA_OWNER_SOLVER, tf_chunk_count(tf_level_size(level)),
                       TF_MOST_SUMS * sizeof *diffusion->partials, &diffusion->partials));
    TF_TRY(tufa_memory_copy(context, diffusion->x, tables->values, sizeof tables->values));
    return tufa_memory_copy(context, diffusion->x + TF_WALL_GHOSTS, tables->values, sizeof tables->values);
}

static tufa_status set_up(tufa_diffusion *diffusion, const tufa_diffusion_options *options)
{
    tf_tables tables = {.values = {0}};
    tf_level_geometry geometry = {.cells = nullptr};
    TF_TRY(describe_medium(diffusion, options, &tables));
    tufa_status status = tf_diffusion_build_graph(diffusion, &geometry);
    if (status == TUFA_OK)
        status = allocate_vectors(diffusion, &tables);
    if (status == TUFA_OK)
        status = tf_multigrid_build(&diffusion->multigrid, &geometry);
    tufa_memory_free(diffusion->context, geometry.cells);
    diffusion->medium.c.data = nullptr;
    return status;
}

tufa_status tufa_diffusion_create(tufa_grid *grid, const tufa_diffusion_options *options,
                                  tufa_diffusion **diffusion)
{
    *diffusion = nullptr;
    const tufa_diffusion_options chosen = options ? *options : tufa_diffusion_defaults();
    tufa_diffusion *made = tf_new(grid->context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->context = made->multigrid.context = grid->context;
    made->grid = tufa_grid_freeze(grid);
    const tufa_status status = set_up(made, &chosen);
    if (status == TUFA_OK)
        *diffusion = made;
    else
        tufa_diffusion_destroy(made);
    return status;
}

void tufa_diffusion_destroy(tufa_diffusion *diffusion)
{
    if (!diffusion)
        return;
    void *const arrays[] = {(void *)diffusion->medium.tables,
                            diffusion->medium.nodes,
                            diffusion->inflow,
                            diffusion->sources,
                            diffusion->x,
                            diffusion->direction,
                            diffusion->partials};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        tufa_memory_free(diffusion->context, arrays[i]);
    tf_floating_free(diffusion->context, &diffusion->floating);
    tf_multigrid_free(&diffusion->multigrid);
    tufa_field_destroy(diffusion->labels);
    tufa_field_destroy(diffusion->k_by_cell);
    tufa_grid_thaw(diffusion->grid);
    free(diffusion);
}
