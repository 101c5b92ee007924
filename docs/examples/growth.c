/* A population grows to 1, and spreads. Build:  cc growth.c -o growth $(pkg-config --cflags --libs tufa) */
#include <tufa/kernel.h>

TUFA_STENCIL(growth, tufa_no_params, .shape = TUFA_STAR, .radius = 1)
{
    const tufa_real u = tufa_get(cell, 0);
    const tufa_real around = tufa_neighbor(cell, -1, 0, 0, 0) + tufa_neighbor(cell, 1, 0, 0, 0) +
                             tufa_neighbor(cell, 0, -1, 0, 0) + tufa_neighbor(cell, 0, 1, 0, 0);
    tufa_set(cell, 0, u + (around - 4 * u) / 5 + u * (1 - u) / 10);
}
#if TUFA_HOST
#include <stdio.h>
#include <tufa/tufa.h>
int main(void)
{
    tufa_context *context = NULL;
    tufa_grid *grid = NULL;
    tufa_sweep *sweep = NULL;
    tufa_field_summary summary;
    const tufa_box square = tufa_box_of_size(256, 256, 1);
    const tufa_boundary source = {.place = TUFA_AT_X_LOW, .condition = TUFA_FIXED_VALUE, .value = 1};
    tufa_sweep_options options = {.boundaries = &source, .boundary_count = 1};
    const bool failed = tufa_context_create(NULL, &context) ||
                        tufa_grid_from_boxes(context, &(tufa_grid_options){.dims = 2}, &square, 1, &grid) ||
                        tufa_field_create(grid, TUFA_F32, 1, &options.fields[0]) ||
                        tufa_sweep_create(grid, &growth, &options, &sweep) ||
                        tufa_sweep_run(sweep, NULL, 500) ||
                        tufa_field_summarize(options.fields[0], 0, &summary);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    else
        printf("the front has advanced %.0f cells\n", summary.sum / 256);
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(options.fields[0]);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
    return failed;
}
#endif
