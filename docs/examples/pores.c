/* A geometry from a file: heat soaks into those pores of an image that lead right through it.
 *   cc pores.c -o pores $(pkg-config --cflags --libs tufa)
 *   ./pores rock.tif 0 0        the file, and the lowest and highest value that mean "pore" */
#include <stdio.h>
#include <stdlib.h>

#include <tufa/tufa.h>

static tufa_status load(tufa_context *context, const char *path, tufa_range pore, tufa_grid **grid)
{
    tufa_volume *image = NULL, *mask = NULL;
    tufa_status status = tufa_volume_read(context, path, &image);
    if (!status)
        status = tufa_volume_select(image, &pore, 1, &mask);
    if (!status)
        status = tufa_grid_from_mask(context, &(tufa_grid_options){.dims = mask->dims}, &mask->array, grid);
    tufa_volume_destroy(image);
    tufa_volume_destroy(mask);
    return status;
}

/* Removes the pores that do not join the two x faces. Returns whether that failed. */
static bool drop_closed_pores(tufa_grid *grid)
{
    tufa_components *components = NULL;
    tufa_field *open = NULL;
    const bool failed = tufa_components_find(grid, &components) ||
                        tufa_field_create(grid, TUFA_U8, 1, &open) || tufa_field_fill(open, 0, 1) ||
                        tufa_components_keep_spanning(components, 0, open) ||
                        tufa_grid_remove_selected(grid, &(tufa_selection){.field = open, .lo = 0, .hi = 0});
    tufa_field_destroy(open);
    tufa_components_destroy(components);
    return failed;
}

static bool soak(tufa_grid *grid)
{
    const tufa_boundary hot = {.place = TUFA_AT_X_LOW, .condition = TUFA_FIXED_WALL, .value = 1};
    tufa_sweep_options options = {.boundaries = &hot, .boundary_count = 1};
    tufa_sweep *sweep = NULL;
    tufa_field_summary heat;
    const bool failed = tufa_field_create(grid, TUFA_F32, 1, &options.fields[0]) ||
                        tufa_sweep_create(grid, &tufa_heat, &options, &sweep) ||
                        tufa_sweep_run(sweep, &(tufa_heat_params){.alpha = 0.125}, 1000) ||
                        tufa_field_summarize(options.fields[0], 0, &heat);
    const long long cells = tufa_grid_active_count(grid);
    if (!failed)
        printf("%lld cells lead through, and have warmed to %.2f\n", cells, heat.sum / (double)cells);
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(options.fields[0]);
    return failed;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fprintf(stderr, "usage: pores FILE LOWEST HIGHEST\n");
        return 2;
    }
    const tufa_range pore = {strtod(argv[2], NULL), strtod(argv[3], NULL)};
    tufa_context *context = NULL;
    tufa_grid *grid = NULL;
    const bool failed = tufa_context_create(NULL, &context) || load(context, argv[1], pore, &grid) ||
                        drop_closed_pores(grid) || soak(grid);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
    return failed;
}
