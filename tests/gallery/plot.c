#include "plot.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_VALUES = 3,
};

tufa_point plot_cell(const plot *plot, int64_t index)
{
    const int32_t *size = plot->array.box.hi;
    return (tufa_point){{index % size[0], index / size[0] % size[1], index / size[0] / size[1]}};
}

static tufa_field *import_field(const plot *plot, tufa_grid *grid, tufa_type type, int first, int count)
{
    tufa_dense part = plot->array;
    part.data = plot->u + first * plot->cells;
    part.components = count;
    tufa_field *field;
    ASSERT_OK(plot->context, tufa_field_create(grid, type, count, &field));
    ASSERT_OK(plot->context, tufa_field_import(field, 0, &part));
    return field;
}

static tufa_grid *make_grid(const plot *plot, bool periodic)
{
    uint8_t *active = test_allocate(plot->cells, 1);
    for (int64_t i = 0; i < plot->cells; i++)
        active[i] = !isnan(plot->u[i]);
    const tufa_dense mask =
        tufa_dense_make(active, &(tufa_dense_format){.box = plot->array.box, .type = TUFA_U8});
    tufa_grid_options options = {.dims = plot->dims, .box = plot->array.box};
    for (int axis = 0; axis < plot->dims; axis++)
        options.periodic[axis] = periodic;
    tufa_grid *grid;
    ASSERT_OK(plot->context, tufa_grid_from_mask(plot->context, &options, &mask, &grid));
    free(active);
    return grid;
}

/* The sweep is NULL if the back end lacks the method. */
plot plot_make(tufa_context *context, const plot_spec *spec)
{
    const int32_t *size = spec->size;
    const tufa_box box = tufa_box_of_size(size[0], size[1] ? size[1] : 1, size[2] ? size[2] : 1);
    plot made = {
        .context = context, .dims = 1 + (size[1] > 0) + (size[2] > 0), .cells = tufa_box_volume(&box)};
    made.u = test_allocate(MOST_VALUES * made.cells, sizeof(double));
    made.array = tufa_dense_make(made.u, &(tufa_dense_format){.box = box, .type = TUFA_F64});
    for (int64_t i = 0; i < made.cells; i++) {
        double values[MOST_VALUES] = {};
        spec->start(plot_cell(&made, i), spec->data, values);
        for (int f = 0; f < MOST_VALUES; f++)
            made.u[f * made.cells + i] = values[f];
    }
    made.array.strides[3] = made.cells * (int64_t)sizeof(double);

    tufa_grid *grid = make_grid(&made, spec->periodic);
    const int components = spec->stencil->spec.components ? spec->stencil->spec.components : 1;
    made.field = import_field(&made, grid, spec->type, 0, components);
    tufa_sweep_options options = tufa_sweep_defaults(made.field);
    options.method = spec->method;
    if (spec->stencil->spec.coefficients)
        options.coefficients[0] = import_field(&made, grid, spec->type, components, 1);
    const tufa_status status = tufa_sweep_create(grid, spec->stencil, &options, &made.sweep);
    if (status != TUFA_UNSUPPORTED || spec->method == TUFA_METHOD_AUTO)
        ASSERT_OK(context, status);
    tufa_field_destroy(options.coefficients[0]);
    tufa_grid_destroy(grid);
    return made;
}

void plot_run(plot *plot, const void *params, int64_t steps)
{
    ASSERT_OK(plot->context, tufa_sweep_run(plot->sweep, params, steps));
    ASSERT_OK(plot->context, tufa_field_export(plot->field, 0, &plot->array, NAN));
}

void plot_free(plot *plot)
{
    tufa_sweep_destroy(plot->sweep);
    tufa_field_destroy(plot->field);
    free(plot->u);
}

double plot_moment(const plot *plot, int power)
{
    double sum = 0;
    for (int64_t i = 0; i < plot->cells; i++)
        sum += isnan(plot->u[i]) ? 0 : pow(plot->u[i], power);
    return sum;
}

double cell_noise(tufa_point cell, int seed)
{
    uint64_t state = seed;
    for (int axis = 0; axis < 3; axis++)
        state = random_bits(&state) + cell.at[axis];
    return random_fraction(&state);
}

void assert_methods_agree(tufa_context *context, plot_spec spec, const void *params, int64_t steps)
{
    static const tufa_method methods[] = {TUFA_METHOD_ONE_STEP, TUFA_METHOD_FUSED, TUFA_METHOD_INDEX_TILE,
                                          TUFA_METHOD_CHECKED};
    plot usual = plot_make(context, &spec);
    plot_run(&usual, params, steps);
    for (int i = 0; i < COUNT_OF(methods); i++) {
        spec.method = methods[i];
        plot forced = plot_make(context, &spec);
        if (forced.sweep) {
            plot_run(&forced, params, steps);
            cr_assert_arr_eq(forced.u, usual.u, usual.cells * sizeof(double), "%s differs",
                             tufa_method_name(methods[i]));
        }
        plot_free(&forced);
    }
    plot_free(&usual);
}
