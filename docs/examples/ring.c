/* A moving band: a fire spreads through grass, and only the cells near its front are stored.
 *   cc ring.c -o ring $(pkg-config --cflags --libs tufa) */
#include <tufa/kernel.h>

/* u is the share that has burnt. A missing neighbour reads as the cell itself. */
TUFA_STENCIL(ring, tufa_no_params, .shape = TUFA_STAR, .radius = 1)
{
    const tufa_real u = tufa_get(cell, 0);
    const tufa_real around = tufa_neighbor(cell, -1, 0, 0, 0) + tufa_neighbor(cell, 1, 0, 0, 0) +
                             tufa_neighbor(cell, 0, -1, 0, 0) + tufa_neighbor(cell, 0, 1, 0, 0);
    tufa_set(cell, 0, u + (around - 4 * u) / 10 + u * (1 - u) * (u - (tufa_real)0.1));
}

#if TUFA_HOST
#include <stdio.h>
#include <tufa/tufa.h>

int main(void)
{
    tufa_context *context = NULL;
    tufa_grid *grid = NULL;
    tufa_field *burnt = NULL;
    tufa_sweep *sweep = NULL;
    const tufa_grid_options plane = {.dims = 2, .unbounded = true};
    const tufa_box spark = tufa_box_of_size(8, 8, 1);
    const tufa_reach reach = {TUFA_BOX, 4};

    /* New cells get 0 at first. From then on they copy the nearest: grass ahead, and ash behind. */
    bool failed = tufa_context_create(NULL, &context) ||
                  tufa_grid_from_boxes(context, &plane, &spark, 1, &grid) ||
                  tufa_field_create(grid, TUFA_F32, 1, &burnt) || tufa_field_fill(burnt, 0, 1) ||
                  tufa_grid_dilate(grid, reach) ||
                  tufa_field_set_filling(burnt, 0, (tufa_filling){.from_nearest = true}) ||
                  tufa_sweep_create(grid, &ring, &(tufa_sweep_options){.fields = {burnt}}, &sweep);

    /* The front takes about six steps a cell, so it stays well within the band between edits. */
    const tufa_selection burning = {.field = burnt, .lo = 0.01, .hi = 0.99};
    for (int round = 0; round < 100 && !failed; round++)
        failed = tufa_sweep_run(sweep, NULL, 8) || tufa_grid_keep_near(grid, &burning, reach);

    tufa_box bounds;
    failed = failed || tufa_grid_bounds(grid, &bounds);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    else
        printf("the ring is %lld cells across, and holds %.0f %% of that square\n",
               (long long)tufa_box_extent(&bounds, 0),
               100.0 * (double)tufa_grid_active_count(grid) / (double)tufa_box_volume(&bounds));
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(burnt);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
    return failed;
}
#endif
