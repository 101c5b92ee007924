/* The Darcy model's finite volumes, which match the diffusion solver's. */
#include "core/element.h"
#include "permeability/darcy.h"

typedef struct {
    tufa_topology topology;
    int axis;
    float force, mobility; /* the latter is 1 / viscosity */
    float *conductance, *pressure, *velocity, *output;
} darcy_args;

typedef struct {
    int32_t block;
    int offset;
    int64_t slot;
} darcy_cell;

/* Elements that need neighbours take a cell of a block. */
TF_INLINE bool find_darcy_cell(const darcy_args *args, int64_t i, darcy_cell *cell)
{
    cell->block = (int32_t)(i / TUFA_BLOCK_CELLS);
    cell->offset = (int)(i % TUFA_BLOCK_CELLS);
    cell->slot = tufa_block_slot(&args->topology, cell->block, cell->offset);
    return cell->slot != TUFA_ABSENT;
}

TF_INLINE bool is_at_end(const darcy_args *args, const darcy_cell *cell, int step)
{
    const int32_t next = tufa_block_cell(&args->topology, cell->block, cell->offset).at[args->axis] + step;
    return next < 0 || next >= args->topology.box.hi[args->axis];
}

/* The velocity along an axis on the face that lies a step of -1 or 1 away. Past an end, the pressure is the
 * cell's own, negated. */
TF_INLINE float face_velocity(const darcy_args *args, const darcy_cell *cell, int axis, int step)
{
    const int64_t behind =
        tufa_block_neighbor_slot(&args->topology, cell->block, cell->offset, step * (axis == 0),
                                 step * (axis == 1), step * (axis == 2));
    const bool is_open = behind != TUFA_ABSENT;
    if (!is_open && !(axis == args->axis && is_at_end(args, cell, step)))
        return 0;
    const float own = args->conductance[cell->slot], other = is_open ? args->conductance[behind] : own;
    const float here = args->pressure[cell->slot], there = is_open ? args->pressure[behind] : -here;
    const float push = (axis == args->axis ? args->force : 0) + (float)step * (here - there);
    return args->mobility * 2 * own * other / (own + other) * push;
}

/* What the force piles up in a cell while the pressure is 0. */
TF_ELEMENT(find_darcy_inflow, darcy_args)
{
    darcy_cell cell;
    if (find_darcy_cell(args, i, &cell))
        args->output[cell.slot] =
            face_velocity(args, &cell, args->axis, -1) - face_velocity(args, &cell, args->axis, 1);
}

TF_ELEMENT(find_darcy_velocity, darcy_args)
{
    darcy_cell cell;
    if (!find_darcy_cell(args, i, &cell))
        return;
    for (int axis = 0; axis < args->topology.dims; axis++)
        args->velocity[axis * args->topology.slot_count + cell.slot] =
            (face_velocity(args, &cell, axis, -1) + face_velocity(args, &cell, axis, 1)) / 2;
}

/* What `velocity`, taken as a force, would dissipate in a slot. */
TF_ELEMENT(find_darcy_power, darcy_args)
{
    float square = 0;
    for (int axis = 0; axis < args->topology.dims; axis++) {
        const float force = args->velocity[axis * args->topology.slot_count + i];
        square += force * force;
    }
    args->output[i] = args->mobility * args->conductance[i] * square;
}

/* Finite volumes put a slit's parabola 1/8 too high, which matters in throats. Taking that off in this way
 * leaves every cell open. A rough solve may also undershoot the least exact value. */
TF_ELEMENT(trim_conductance, darcy_args)
{
    const float found = TF_MAX(args->conductance[i], 1.0F / 12);
    args->conductance[i] = found * found / (found + 0.125F);
}
