/* Steady conduction along a pipe made of two materials, between a hot wall and a cold one. It shows a grid
 * from a predicate, the sparse accessor, a coefficient field, boundaries, parameters and a reduction.
 *   cc conduction.c -o conduction $(pkg-config --cflags --libs tufa) */
#include <tufa/kernel.h>

#if TUFA_ONCE
typedef struct {
    double dt;
} conduction_params;
#endif

/* The heat that flows in from one neighbour, through two half cells in series. */
TUFA_INLINE tufa_real TUFA_TYPED(inflow)(tufa_cell *cell, int dx, int dy, int dz)
{
    const tufa_real here = tufa_coefficient(cell, 0, 0, 0, 0), there = tufa_coefficient(cell, dx, dy, dz, 0);
    return 2 * here * there / (here + there) * (tufa_neighbor(cell, dx, dy, dz, 0) - tufa_get(cell, 0));
}

TUFA_STENCIL(conduction, conduction_params, .radius = 1, .coefficients = 1, .reductions = {TUFA_MAX})
{
    tufa_real net = 0;
    for (int side = -1; side <= 1; side += 2)
        net += TUFA_TYPED(inflow)(cell, side, 0, 0) + TUFA_TYPED(inflow)(cell, 0, side, 0) +
               TUFA_TYPED(inflow)(cell, 0, 0, side);
    tufa_set(cell, 0, tufa_get(cell, 0) + (tufa_real)params->dt * net);
    tufa_reduce(cell, 0, tufa_abs(net));
}

#if TUFA_HOST
#include <stdio.h>
#include <stdlib.h>

#include <tufa/tufa.h>

enum {
    LENGTH = 16,
    RADIUS = 5,
};

static void check(const tufa_context *context, tufa_status status)
{
    if (status != TUFA_OK) {
        fprintf(stderr, "%s\n", tufa_context_error(context));
        exit(EXIT_FAILURE);
    }
}

static bool in_pipe_wall(int32_t x, int32_t y, int32_t z, void *user)
{
    (void)x, (void)user;
    return y * y + z * z < RADIUS * RADIUS && y * y + z * z >= RADIUS * RADIUS / 2;
}

/* The first half conducts three times as well as the second. */
static void lay_materials(tufa_context *context, tufa_field *conductivity)
{
    tufa_sparse_accessor cell;
    check(context, tufa_field_access(conductivity, TUFA_HOST_MEMORY, &cell));
    for (int32_t block = 0; block < cell.topology.block_count; block++)
        for (int offset = 0; offset < TUFA_BLOCK_CELLS; offset++)
            if (tufa_sparse_set_in_block(&cell, block, offset))
                tufa_sparse_get(uint8_t, &cell, 0) = tufa_sparse_position(&cell).at[0] < LENGTH / 2 ? 3 : 1;
}

static void settle(tufa_context *context, tufa_field *temperature, tufa_field *conductivity)
{
    const tufa_boundary walls[] = {
        {.place = TUFA_AT_X_LOW, .condition = TUFA_FIXED_WALL, .value = 100},
        {.place = TUFA_AT_X_HIGH, .condition = TUFA_FIXED_WALL, .value = 0},
    };
    const tufa_sweep_options options = {
        .fields = {temperature}, .coefficients = {conductivity}, .boundaries = walls, .boundary_count = 2};
    tufa_sweep *sweep = NULL;
    check(context, tufa_sweep_create(tufa_field_grid(temperature), &conduction, &options, &sweep));
    do
        check(context, tufa_sweep_run(sweep, &(conduction_params){.dt = 0.05}, 1000));
    while (tufa_sweep_reduction(sweep, 0) > 1e-6);
    tufa_sweep_destroy(sweep);
}

/* Resistances in series put the joint at exactly 75, with slopes of 25/8 before it and 75/8 after. */
static void print_joint(tufa_context *context, tufa_field *temperature)
{
    tufa_sparse_accessor cell;
    check(context, tufa_field_access(temperature, TUFA_HOST_MEMORY, &cell));
    if (tufa_sparse_set(&cell, LENGTH / 2, RADIUS - 1, 0) && tufa_sparse_has_neighbor(&cell, -1, 0, 0))
        printf("%.2f before the joint, %.2f after it\n", tufa_sparse_neighbor(double, &cell, -1, 0, 0, 0),
               tufa_sparse_get(double, &cell, 0));
}

int main(void)
{
    /* These loops run on the host, so the fields must lie there. A CUDA kernel uses the same accessor. */
    tufa_context *context = NULL;
    const tufa_status created =
        tufa_context_create(&(tufa_context_options){.backend = TUFA_BACKEND_CPU}, &context);
    check(context, created);

    const tufa_grid_options pipe = {.box = {{0, -RADIUS, -RADIUS}, {LENGTH, RADIUS, RADIUS}}};
    tufa_grid *grid = NULL;
    tufa_field *temperature = NULL, *conductivity = NULL;
    check(context, tufa_grid_from_predicate(context, &pipe, in_pipe_wall, NULL, &grid));
    check(context, tufa_field_create(grid, TUFA_F64, 1, &temperature));
    check(context, tufa_field_create(grid, TUFA_U8, 1, &conductivity));

    lay_materials(context, conductivity);
    settle(context, temperature, conductivity);
    print_joint(context, temperature);

    tufa_field_destroy(temperature);
    tufa_field_destroy(conductivity);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
    return 0;
}
#endif
