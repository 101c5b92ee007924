/* Where one grid's cells land in another. */
#ifndef TF_RESAMPLE_MAP_H
#define TF_RESAMPLE_MAP_H

#include "grid/grid.h"

typedef enum {
    TF_COARSER = -1,
    TF_SAME_SCALE,
    TF_FINER,
} tf_scale;

typedef struct {
    int dims;
    tufa_box region; /* of the source, within its box: the cells that take part */
    tf_scale scale;
    int32_t offset[3]; /* only at the same scale */
} tf_cell_map;

/* The cells that a box lands on, or with a `direction` of -1, those that land in it. */
TUFA_INLINE tufa_box tf_map_box(const tf_cell_map *map, tufa_box box, int direction)
{
    for (int axis = 0; axis < 3; axis++) {
        const int scale = axis < map->dims ? direction * (int)map->scale : 0;
        const int32_t lo = box.lo[axis], hi = box.hi[axis], offset = direction * map->offset[axis];
        box.lo[axis] = scale < 0 ? lo >> 1 : scale > 0 ? 2 * lo : lo + offset;
        box.hi[axis] = scale < 0 ? (hi + 1) >> 1 : scale > 0 ? 2 * hi : hi + offset;
    }
    return box;
}

/* The cells of `within` that land on a cell. */
TUFA_INLINE tufa_box tf_map_sources(const tf_cell_map *map, tufa_point cell, const tufa_box *within)
{
    const tufa_box alone = {{cell.at[0], cell.at[1], cell.at[2]},
                            {cell.at[0] + 1, cell.at[1] + 1, cell.at[2] + 1}};
    const tufa_box sources = tf_map_box(map, alone, -1);
    return tf_box_overlap(&sources, within);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TF_FOR_BOX(cell, box)                                              \
    for (cell.at[2] = box.lo[2]; cell.at[2] < box.hi[2]; cell.at[2]++)     \
        for (cell.at[1] = box.lo[1]; cell.at[1] < box.hi[1]; cell.at[1]++) \
            for (cell.at[0] = box.lo[0]; cell.at[0] < box.hi[0]; cell.at[0]++)
// NOLINTEND(bugprone-macro-parentheses)

TUFA_BEGIN_DECLS

/* Makes a grid of the cells that a grid's active ones land on. They lie within the shape's box. */
tufa_status tf_grid_map(const tufa_grid *source, const tf_cell_map *map, const tufa_topology *shape,
                        tufa_grid **grid);

TUFA_END_DECLS

#endif
