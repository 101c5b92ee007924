/* Tufa as one stage of another program, whose arrays stay on the device, in that program's own layout.
 *   cc own_arrays.c -o own_arrays $(pkg-config --cflags --libs tufa)
 *
 * Here the arrays come from the context's pool, so that this also runs without a GPU. A pointer from
 * cudaMalloc or cudaMallocPitch is described in just the same way. */
#include <stdio.h>

#include <tufa/tufa.h>

enum {
    NX = 100,
    NY = 60,
    PITCH = 128,
    GHOSTS = 1,
    STEPS = 200
};

typedef struct {
    tufa_dense metal, temperature;
} plate;

/* Stands for the other program: a plate with a slot, hot on the left, in padded rows with ghost cells.
 * This and the next two functions return whether they failed. */
static bool make_plate(tufa_context *context, plate *made)
{
    static uint8_t metal[NY][NX];
    static float temperature[NY + 2 * GHOSTS][PITCH];
    for (int y = 0; y < NY; y++)
        for (int x = 0; x < NX; x++) {
            metal[y][x] = x / 4 != 12 || y < 20;
            temperature[y + GHOSTS][x + GHOSTS] = x < 48 ? 100 : 0;
        }

    const tufa_space space = tufa_context_space(context);
    void *metal_there = NULL, *temperature_there = NULL;
    if (tufa_memory_allocate(context, space, sizeof metal, &metal_there) ||
        tufa_memory_allocate(context, space, sizeof temperature, &temperature_there))
        return true;
    const tufa_box box = tufa_box_of_size(NX, NY, 1);
    const tufa_dense_format packed = {.box = box, .type = TUFA_U8, .space = space};
    const tufa_dense_format padded = {.box = box,
                                      .type = TUFA_F32,
                                      .space = space,
                                      .ghosts = {GHOSTS, GHOSTS},
                                      .pitch = sizeof *temperature};
    made->metal = tufa_dense_make(metal_there, &packed);
    made->temperature = tufa_dense_make(temperature_there, &padded);
    return tufa_memory_copy(context, metal_there, metal, sizeof metal) ||
           tufa_memory_copy(context, temperature_there, temperature, sizeof temperature);
}

/* No value passes through the host. Each call has finished when it returns, so the caller's kernels can
 * follow. */
static bool conduct(tufa_context *context, const plate *plate)
{
    tufa_grid *grid = NULL;
    tufa_sweep *sweep = NULL;
    tufa_sweep_options options = tufa_sweep_defaults(NULL);
    const bool failed = tufa_grid_from_mask(context, &(tufa_grid_options){.dims = 2}, &plate->metal, &grid) ||
                        tufa_field_create(grid, TUFA_F32, 1, &options.fields[0]) ||
                        tufa_field_import(options.fields[0], 0, &plate->temperature) ||
                        tufa_sweep_create(grid, &tufa_heat, &options, &sweep) ||
                        tufa_sweep_run(sweep, &(tufa_heat_params){.alpha = 0.2}, STEPS) ||
                        tufa_field_export(options.fields[0], 0, &plate->temperature, 0);
    tufa_sweep_destroy(sweep);
    tufa_field_destroy(options.fields[0]);
    tufa_grid_destroy(grid);
    return failed;
}

static bool print_cell(tufa_context *context, const plate *plate, int x, int y)
{
    float value;
    tufa_dense_accessor cell = tufa_dense_access(&plate->temperature);
    tufa_dense_set(&cell, x, y, 0);
    if (tufa_memory_copy(context, &value, tufa_dense_address(&cell, 0, 0, 0, 0), sizeof value))
        return true;
    printf("(%d, %d) is at %.0f degrees\n", x, y, value);
    return false;
}

int main(void)
{
    tufa_context *context = NULL;
    plate plate;
    const bool failed = tufa_context_create(NULL, &context) || make_plate(context, &plate) ||
                        conduct(context, &plate) || print_cell(context, &plate, 52, 5) ||
                        print_cell(context, &plate, 52, 50);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(context));
    tufa_context_destroy(context); /* and with it the pool's arrays */
    return failed;
}
