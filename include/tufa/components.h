/* The connected parts of a grid: cells belong together if a path through faces, periodic ones too, joins
 * them. */
#ifndef TUFA_COMPONENTS_H
#define TUFA_COMPONENTS_H

#include <tufa/field.h>

TUFA_BEGIN_DECLS

typedef struct {
    int64_t cells;
    bool spans[3]; /* it touches both faces of the axis. A periodic axis, or one that the grid lacks, has none
                    */
} tufa_component;

/* For reading only. */
typedef struct {
    tufa_field *numbers; /* one TUFA_I32 a cell: its component, numbered from 0 alike on every back end */
    int32_t count;
    tufa_component *components; /* on the host */
    int64_t grid_version;       /* that they describe. Cells that are added later get the number -1 */
} tufa_components;

/* Finds the components of a grid of fewer than 2^31 slots. */
tufa_status tufa_components_find(tufa_grid *grid, tufa_components **components);

/* Frees them, and gives up the field. */
void tufa_components_destroy(tufa_components *components);

/* Sets a field of one TUFA_U8 a cell to 0 wherever the cell's component does not span an axis. */
tufa_status tufa_components_keep_spanning(const tufa_components *components, int axis, tufa_field *field);

TUFA_END_DECLS

#endif
