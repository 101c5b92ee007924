/* Sums the form that makes a lattice step symmetric, and adds a linear pressure. */
#include <tufa/dense.h>
#include <tufa/velocities.h>

#include "core/element.h"
#include "solve/algebra.h"

typedef struct {
    int count;
    double velocities[TUFA_MAX_DIRECTIONS][3], inverse_weights[TUFA_MAX_DIRECTIONS];
    double even_rate, odd_rate;
    const char *populations;
    tufa_type type;
    int64_t slots;
    tf_summer summer;
} form_args;

TF_INLINE double population_at(const form_args *args, tufa_type type, int direction, int64_t slot)
{
    return tufa_value_load(args->populations + (direction * args->slots + slot) * tufa_type_size(type), type);
}

/* The sum over the directions of population * the opposite one after a collision without force / weight. */
TF_INLINE double form_at(const form_args *args, tufa_type type, int64_t slot)
{
    double density = population_at(args, type, 0, slot), j[3] = {0, 0, 0};
    double evens = 2 * density * density * args->inverse_weights[0], odds = 0;
    for (int q = 1; q < args->count; q += 2) {
        const double ahead = population_at(args, type, q, slot),
                     behind = population_at(args, type, q + 1, slot);
        const double even = ahead + behind, odd = ahead - behind;
        density += even;
        for (int axis = 0; axis < 3; axis++)
            j[axis] += args->velocities[q][axis] * odd;
        evens += even * even * args->inverse_weights[q];
        odds += odd * odd * args->inverse_weights[q];
    }
    return (1 - args->even_rate) * evens / 2 + args->even_rate * density * density -
           (1 - args->odd_rate) * odds / 2 - args->odd_rate * 3 * (j[0] * j[0] + j[1] * j[1] + j[2] * j[2]);
}

TF_INLINE double form_of_chunk(const form_args *args, tufa_type type, int64_t chunk)
{
    double sum = 0;
    TF_FOR_CHUNK (slot, chunk, args->slots)
        if (!tf_summer_skips(&args->summer, slot))
            sum += form_at(args, type, slot);
    return sum;
}

/* Passing constants gives each type a loop of its own. */
TF_ELEMENT(sum_step_form, form_args)
{
    args->summer.partials[i] = args->type == TUFA_F32   ? form_of_chunk(args, TUFA_F32, i)
                               : args->type == TUFA_F64 ? form_of_chunk(args, TUFA_F64, i)
                                                        : form_of_chunk(args, TUFA_F16, i);
}

typedef struct {
    tufa_topology topology;
    int axis;
    double force;
    float *pressure;
} incline_args;

/* Takes a cell of a block. */
TF_ELEMENT(incline_pressure, incline_args)
{
    const int32_t block = (int32_t)(i / TUFA_BLOCK_CELLS), length = args->topology.box.hi[args->axis];
    const int offset = (int)(i % TUFA_BLOCK_CELLS);
    const int64_t slot = tufa_block_slot(&args->topology, block, offset);
    const double centre = tufa_block_cell(&args->topology, block, offset).at[args->axis] + 0.5;
    if (slot != TUFA_ABSENT)
        args->pressure[slot] = (float)(1 + (args->pressure[slot] / args->force - centre) / length);
}
