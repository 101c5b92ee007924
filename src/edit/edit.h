/* What edits share. Each says which cells the grid is to have, as patches, and the grid is then built anew.
 */
#ifndef TF_EDIT_H
#define TF_EDIT_H

#include <tufa/edit.h>

#include "grid/grid.h"

TUFA_BEGIN_DECLS

/* Refuses a grid that is frozen. */
tufa_status tf_edit_check(const tufa_grid *grid);

/* Gives the grid the cells of patches in the back end's memory, which may point into its topology. */
tufa_status tf_edit_apply(tufa_grid *grid, const tf_patches *patches);

/* Scratch masks of the grid's blocks, with the selected cells; with all, if `selection` is NULL. Image cells
 * are among them. */
tufa_status tf_edit_select(const tufa_grid *grid, const tufa_selection *selection, uint64_t **masks);

TUFA_END_DECLS

#endif
