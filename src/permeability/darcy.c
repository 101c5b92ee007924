#include <math.h>

#include "permeability/darcy_elements.h"
#include "solve/algebra.h"
#include "sweep/places.h"

constexpr double model_tolerance = 1e-3;
constexpr double correction_tolerance = 0.1;

/* The model is only a guide, so the last iterate serves even if the solver stopped short. */
static tufa_status solve_roughly(tufa_diffusion *solver, tufa_field *u, const tufa_field *f, double tolerance)
{
    TF_TRY(tf_field_clear(u));
    const tufa_status status =
        tufa_diffusion_solve(solver, u, f, &(tufa_solve_options){tolerance, 0}, nullptr);
    return status == TUFA_NOT_CONVERGED ? TUFA_OK : status;
}

static tufa_status list_walls(const tufa_grid *grid, int axis, tufa_boundary *walls, int *count)
{
    for (tufa_place place = TUFA_AT_INACTIVE; place < TUFA_AT_X_LOW + 2 * (tufa_place)grid->topology.dims;
         place++) {
        const int across = (int)(place - TUFA_AT_X_LOW) / 2;
        int64_t touching = 0;
        if (place == TUFA_AT_INACTIVE || (across != axis && !grid->topology.periodic[across]))
            TF_TRY(tf_place_count_touching(grid, place, &touching));
        if (touching)
            walls[(*count)++] = (tufa_boundary){.place = place, .condition = TUFA_FIXED_WALL};
    }
    if (!*count)
        return TF_FAIL(grid->context, TUFA_INVALID,
                       "the permeability is infinite: every cell is a pore and the sides are periodic, so no "
                       "wall resists the flow");
    return TUFA_OK;
}

static tufa_status find_conductance(tufa_field *conductance, int axis, tufa_field *ones)
{
    tufa_grid *grid = conductance->grid;
    tufa_boundary walls[TUFA_AT_REGION];
    tufa_diffusion_options options = {.boundaries = walls};
    tufa_diffusion *solver = nullptr;
    TF_TRY(list_walls(grid, axis, walls, &options.boundary_count));
    TF_TRY(tufa_field_fill(ones, 0, 1));
    TF_TRY(tufa_diffusion_create(grid, &options, &solver));
    const tufa_status status = solve_roughly(solver, conductance, ones, model_tolerance);
    tufa_diffusion_destroy(solver);
    TF_TRY(status);
    const darcy_args args = {.conductance = conductance->data};
    TF_TRY(TF_FOR_EACH(grid->context, trim_conductance, grid->topology.slot_count, &args));
    return tf_field_refresh_images(conductance);
}

tufa_status tf_darcy_init(tufa_grid *grid, int axis, tf_darcy *darcy)
{
    *darcy = (tf_darcy){.axis = axis};
    TF_TRY(tufa_field_create(grid, TUFA_F32, 1, &darcy->conductance));
    TF_TRY(tufa_field_create(grid, TUFA_F32, 1, &darcy->correction));
    TF_TRY(find_conductance(darcy->conductance, axis, darcy->correction));
    const tufa_boundary ends[] = {{.place = TUFA_AT_X_LOW + 2 * axis, .condition = TUFA_FIXED_WALL},
                                  {.place = TUFA_AT_X_HIGH + 2 * axis, .condition = TUFA_FIXED_WALL}};
    const tufa_diffusion_options options = {
        .k_by_cell = darcy->conductance, .boundaries = ends, .boundary_count = 2};
    return tufa_diffusion_create(grid, &options, &darcy->solver);
}

void tf_darcy_free(tf_darcy *darcy)
{
    tufa_diffusion_destroy(darcy->solver);
    tufa_field_destroy(darcy->conductance);
    tufa_field_destroy(darcy->correction);
}

static darcy_args args_of(const tf_darcy *darcy, double force, double viscosity, tf_motion motion,
                          tufa_field *output)
{
    return (darcy_args){darcy->conductance->grid->topology,
                        darcy->axis,
                        (float)force,
                        (float)(1 / viscosity),
                        darcy->conductance->data,
                        motion.pressure->data,
                        motion.velocity->data,
                        output ? output->data : nullptr};
}

static int64_t block_cells(const tufa_grid *grid)
{
    return (int64_t)grid->topology.block_count * TUFA_BLOCK_CELLS;
}

static tufa_status find_velocity(const tf_darcy *darcy, double force, double viscosity, tf_motion motion)
{
    const tufa_grid *grid = darcy->conductance->grid;
    const darcy_args args = args_of(darcy, force, viscosity, motion, nullptr);
    TF_TRY(tf_field_refresh_images(motion.pressure));
    return TF_FOR_EACH(grid->context, find_darcy_velocity, block_cells(grid), &args);
}

tufa_status tf_darcy_guess(const tf_darcy *darcy, tufa_field *scratch, tf_motion guess)
{
    const tufa_grid *grid = darcy->conductance->grid;
    const darcy_args args = args_of(darcy, 1, 1, guess, scratch);
    TF_TRY(tf_field_clear(guess.pressure));
    TF_TRY(TF_FOR_EACH(grid->context, find_darcy_inflow, block_cells(grid), &args));
    TF_TRY(solve_roughly(darcy->solver, guess.pressure, scratch, model_tolerance));
    return find_velocity(darcy, 1, 1, guess);
}

static tufa_status find_power(const tf_darcy *darcy, double viscosity, tf_motion rates, tufa_field *scratch,
                              double *power)
{
    const darcy_args args = args_of(darcy, 0, viscosity, rates, scratch);
    tufa_field_summary summary;
    TF_TRY(TF_FOR_EACH(scratch->grid->context, find_darcy_power, args.topology.slot_count, &args));
    TF_TRY(tufa_field_summarize(scratch, 0, &summary));
    *power = summary.sum;
    return TUFA_OK;
}

/* Correcting for the acceleration too would amplify sound waves. */
tufa_status tf_darcy_correct(tf_darcy *darcy, double viscosity, tf_motion rates, tf_motion correction,
                             double *power, double *remainder)
{
    tufa_field *sources = rates.pressure;
    TF_TRY(find_power(darcy, viscosity, rates, correction.pressure, power));
    TF_TRY(tufa_field_scale(3 * viscosity, sources)); /* -div u is 3 dp/dt */
    TF_TRY(tufa_field_dot(darcy->correction, sources, remainder));
    *remainder = darcy->correction_power > 0 ? *remainder / darcy->correction_power : 0;

    TF_TRY(solve_roughly(darcy->solver, darcy->correction, sources, correction_tolerance));
    TF_TRY(tufa_field_dot(darcy->correction, sources, &darcy->correction_power));
    *power += fabs(darcy->correction_power) / viscosity;
    TF_TRY(tufa_field_copy(darcy->correction, correction.pressure));
    return find_velocity(darcy, 0, viscosity, correction);
}
