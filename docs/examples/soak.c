/* A lattice model of your own: heat on five velocities, soaking into a plate from a hot face.
 *   cc soak.c -o soak $(pkg-config --cflags --libs tufa) */
#include <tufa/kernel.h>

#if TUFA_ONCE
static const tufa_velocity_set d2q5 = {
    2, 5, {{{0, 0, 0}, 1.0 / 3}, TUFA_PAIR(1, 0, 0, 1.0 / 6), TUFA_PAIR(0, 1, 0, 1.0 / 6)}};
typedef struct {
    double rate, wall; /* the diffusivity is (1 / rate - 1/2) / 3 */
} soak_params;
#endif

TUFA_POINTWISE(soak, soak_params, .components = 5)
{
    const tufa_real heat = values[0] + values[1] + values[2] + values[3] + values[4];
    TUFA_UNROLL
    for (int q = 0; q < 5; q++)
        values[q] += (tufa_real)params->rate * ((tufa_real)d2q5.directions[q].weight * heat - values[q]);
}

/* Sending back the opposite of what leaves holds the wall's temperature. */
TUFA_POINTWISE(hold, soak_params, .components = 5, .coefficients = 10)
{
    TUFA_UNROLL
    for (int q = 0; q < 5; q++)
        if (tufa_link_end_of(coefficients, q).boundary != TUFA_NO_BOUNDARY)
            values[q] = (tufa_real)(2 * d2q5.directions[q].weight * params->wall) - values[q];
}

#if TUFA_HOST
#include <stdio.h>
#include <tufa/tufa.h>

int main(void)
{
    tufa_context *context = NULL;
    tufa_grid *grid = NULL;
    tufa_lattice *lattice = NULL;
    tufa_exchange exchange;
    const tufa_box plate = tufa_box_of_size(128, 32, 1);
    const tufa_lattice_boundary hot = {.place = TUFA_AT_X_LOW};
    const tufa_lattice_options options = {
        .velocities = &d2q5, .collision = &soak, .boundaries = &hot, .boundary_count = 1, .rule = &hold};
    const bool failed = tufa_context_create(NULL, &context) ||
                        tufa_grid_from_boxes(context, &(tufa_grid_options){.dims = 2}, &plate, 1, &grid) ||
                        tufa_lattice_create(grid, &options, &lattice) ||
                        tufa_lattice_run(lattice, &(soak_params){.rate = 1, .wall = 1}, 1000) ||
                        tufa_lattice_exchange(lattice, 0, &exchange);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    else /* sqrt(diffusivity / (pi * time)) */
        printf("%.5f enters each cell of the face in a step\n", -exchange.mass / 32);
    tufa_lattice_destroy(lattice);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
    return failed;
}
#endif
