/* Changing which cells of a grid are active. No value passes through the host.
 *
 * Every field of the grid follows an edit: cells that stay keep their values, and new ones are filled as the
 * field says. Sweeps follow too. An edit that fails leaves the grid and its fields as they were. */
#ifndef TUFA_EDIT_H
#define TUFA_EDIT_H

#include <tufa/field.h>
#include <tufa/stencil.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_EDIT_RADIUS = 8,
};

/* The cells around a cell: a star reaches along one axis at a time, and a box along all at once. */
typedef struct {
    tufa_shape shape;
    int radius; /* 0 to TUFA_MAX_EDIT_RADIUS */
} tufa_reach;

/* The active cells where one component of a field lies from `lo` to `hi`, both included, or with `outside`
 * all the others. NaN lies in no range. For any other test, let a stencil write its answer to a field. */
typedef struct {
    tufa_field *field;
    int component;
    double lo, hi;
    bool outside;
} tufa_selection;

/* What a field's new cells get. By default, 0. */
typedef struct {
    double value;
    bool from_nearest; /* the nearest old cell's, if one is within TUFA_MAX_RADIUS along each axis */
} tufa_filling;

/* Sets it for one component. */
tufa_status tufa_field_set_filling(tufa_field *field, int component, tufa_filling filling);

/* Listed cells may repeat, and wrap along periodic axes. The list lies in `space`. Adding a cell outside the
 * grid's box is an error; removing one that is not active does nothing. */
tufa_status tufa_grid_add_cells(tufa_grid *grid, const tufa_point *cells, int64_t count, tufa_space space);
tufa_status tufa_grid_remove_cells(tufa_grid *grid, const tufa_point *cells, int64_t count, tufa_space space);

/* The same for a box, which does not wrap. Axes past the grid's may be left zero. */
tufa_status tufa_grid_add_box(tufa_grid *grid, const tufa_box *box);
tufa_status tufa_grid_remove_box(tufa_grid *grid, const tufa_box *box);

/* Removes the selected cells. */
tufa_status tufa_grid_remove_selected(tufa_grid *grid, const tufa_selection *selection);

/* Removes the cells that a predicate accepts. It is called once for each active cell, on the calling thread.
 */
tufa_status tufa_grid_remove_if(tufa_grid *grid, tufa_predicate_fn predicate, void *user);

/* Adds the cells of the box that are within reach of an active one. */
tufa_status tufa_grid_dilate(tufa_grid *grid, tufa_reach reach);

/* Removes the *padding*: the cells within reach of an inactive one, or of one past a face that is not
 * periodic. */
tufa_status tufa_grid_erode(tufa_grid *grid, tufa_reach reach);

/* Makes the grid just the selected cells and those within reach of them: a band, in one edit. */
tufa_status tufa_grid_keep_near(tufa_grid *grid, const tufa_selection *selection, tufa_reach reach);

/* Combine a grid with another of the same context and dimensions, cell by coordinates. The other grid stays
 * as it is. A union with a cell outside the grid's box is an error. */
tufa_status tufa_grid_unite(tufa_grid *grid, const tufa_grid *other);
tufa_status tufa_grid_intersect(tufa_grid *grid, const tufa_grid *other);
tufa_status tufa_grid_subtract(tufa_grid *grid, const tufa_grid *other);

/* Sets one component to 1 in the padding, and to 0 elsewhere. The grid stays as it is. */
tufa_status tufa_field_tag_padding(tufa_field *field, int component, tufa_reach reach);

/* The number of edits so far. Accessors and topologies that were taken before an edit are out of date. */
int64_t tufa_grid_version(const tufa_grid *grid);

/* Edits are refused from a freeze until its thaw, and the grid lasts at least that long. Lattices, flows,
 * solutes and solvers freeze their grid for as long as they exist, since what they have planned holds for its
 * cells alone. */
tufa_grid *tufa_grid_freeze(tufa_grid *grid);
void tufa_grid_thaw(tufa_grid *grid);

TUFA_END_DECLS

#endif
