/* A stencil that grows its own grid: each step reaches the next layer of cells, and tells it its distance.
 *   cc flood.c -o flood $(pkg-config --cflags --libs tufa) */
#include <tufa/kernel.h>

TUFA_STENCIL(flood, tufa_no_params, .radius = 1, .inserts = 6)
{
    TUFA_UNROLL
    for (int side = 0; side < 6; side++) {
        const int sign = side % 2 ? 1 : -1;
        const int dx = side / 2 == 0 ? sign : 0, dy = side / 2 == 1 ? sign : 0, dz = side / 2 == 2 ? sign : 0;
        if (!tufa_has_neighbor(cell, dx, dy, dz))
            tufa_insert(cell, dx, dy, dz, 0, tufa_get(cell, 0) + 1);
    }
    tufa_set(cell, 0, tufa_get(cell, 0));
}

#if TUFA_HOST
#include <stdio.h>
#include <tufa/tufa.h>

int main(void)
{
    tufa_context *context = NULL;
    tufa_grid *grid = NULL;
    tufa_sweep *sweep = NULL;
    tufa_sweep_options options = {.fields = {NULL}};
    tufa_field_summary summary;
    const tufa_point seed = {{0, 0, 0}};
    const tufa_inserts_options nearest = {.merge = TUFA_MERGE_MIN};
    bool failed = tufa_context_create(NULL, &context) ||
                  tufa_grid_from_points(context, &(tufa_grid_options){.unbounded = true}, &seed, 1, &grid) ||
                  tufa_field_create(grid, TUFA_F32, 1, &options.fields[0]) ||
                  tufa_inserts_create(options.fields[0], &nearest, &options.inserts) ||
                  tufa_sweep_create(grid, &flood, &options, &sweep);
    for (int step = 0; step < 20 && !failed; step++)
        failed = tufa_sweep_run(sweep, NULL, 1) || tufa_inserts_flush(options.inserts);
    failed = failed || tufa_field_summarize(options.fields[0], 0, &summary);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    else
        printf("%lld cells lie within %.0f steps\n", (long long)tufa_grid_active_count(grid), summary.max);
    tufa_sweep_destroy(sweep);
    tufa_inserts_destroy(options.inserts);
    tufa_field_destroy(options.fields[0]);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
    return failed;
}
#endif
