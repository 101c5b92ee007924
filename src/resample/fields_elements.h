/* Each cell of a field gathers from the cells that land on it. */
#include "core/element.h"
#include "resample/map.h"

enum {
    MOST_CHILDREN = 8,
};

typedef struct {
    tufa_sparse_accessor from, to;
    tf_cell_map map;
} resample_args;

TF_INLINE double resample_load(const tufa_sparse_accessor *field, int64_t slot, int f)
{
    return tufa_value_load(tufa_sparse_address(field, slot, f), field->type);
}

/* The slot of element i's cell; TUFA_ABSENT unless it is active and the grid's own. */
TF_INLINE int64_t find_target(const tufa_topology *topology, int64_t i, tufa_point *cell)
{
    const int32_t block = (int32_t)(i / TUFA_BLOCK_CELLS);
    const int offset = (int)(i % TUFA_BLOCK_CELLS);
    *cell = tufa_block_cell(topology, block, offset);
    return tufa_box_contains(&topology->box, cell->at[0], cell->at[1], cell->at[2])
               ? tufa_block_slot(topology, block, offset)
               : TUFA_ABSENT;
}

/* Copies, restricts, or prolongs by constants. */
TF_ELEMENT(gather_mean, resample_args)
{
    tufa_point cell;
    const int64_t target = find_target(&args->to.topology, i, &cell);
    if (target == TUFA_ABSENT)
        return;
    const tufa_box sources = tf_map_sources(&args->map, cell, &args->map.region);
    int64_t slots[MOST_CHILDREN];
    int count = 0;
    TF_FOR_BOX (cell, sources) {
        slots[count] = tf_cell_slot(&args->from.topology, cell);
        count += slots[count] != TUFA_ABSENT;
    }
    for (int f = 0; count && f < args->to.components; f++) {
        double sum = resample_load(&args->from, slots[0], f);
        for (int k = 1; k < count; k++)
            sum += resample_load(&args->from, slots[k], f);
        tufa_value_store(tufa_sparse_address(&args->to, target, f), args->to.type, sum / count);
    }
}

TF_ELEMENT(gather_linear, resample_args)
{
    tufa_point cell;
    const int64_t target = find_target(&args->to.topology, i, &cell);
    const int32_t x = cell.at[0] >> 1, y = cell.at[1] >> 1, z = cell.at[2] >> 1;
    tufa_sparse_accessor parent = args->from;
    if (target == TUFA_ABSENT || !tufa_box_contains(&args->map.region, x, y, z) ||
        !tufa_sparse_set(&parent, x, y, z))
        return;

    int64_t ends[3][2];
    double weights[3]; /* a child's centre lies a quarter of a coarse cell from its parent's */
    for (int axis = 0; axis < 3; axis++) {
        int span = 0;
        for (int side = 0; side < 2; side++) {
            const int step = 2 * side - 1;
            const int64_t slot = axis < args->map.dims
                                     ? tufa_sparse_neighbor_slot(&parent, step * (axis == 0),
                                                                 step * (axis == 1), step * (axis == 2))
                                     : TUFA_ABSENT;
            ends[axis][side] = slot == TUFA_ABSENT ? parent.slot : slot;
            span += slot != TUFA_ABSENT;
        }
        weights[axis] = (cell.at[axis] & 1 ? 1 : -1) * (span == 2 ? 0.125 : 0.25 * span);
    }
    for (int f = 0; f < args->to.components; f++) {
        double value = resample_load(&args->from, parent.slot, f);
        for (int axis = 0; axis < 3; axis++)
            if (weights[axis] != 0)
                value += weights[axis] * (resample_load(&args->from, ends[axis][1], f) -
                                          resample_load(&args->from, ends[axis][0], f));
        tufa_value_store(tufa_sparse_address(&args->to, target, f), args->to.type, value);
    }
}
