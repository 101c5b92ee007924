/* Moving values between grids: by an offset, or to a grid twice as coarse or as fine.
 *
 * Two fields in a call have the same context, dimensions and number of components. Cells are matched by their
 * coordinates, which do not wrap. A cell that nothing matches keeps its values. Types are converted as
 * tufa_value_store does, and a call that fails changes nothing. */
#ifndef TUFA_RESAMPLE_H
#define TUFA_RESAMPLE_H

#include <tufa/field.h>

TUFA_BEGIN_DECLS

/* Zero in any member selects its default. */
typedef struct {
    int32_t offset[3]; /* cell c goes to c + offset; each at most 2^30 either way */
    bool activate;     /* first adds those cells to the target's grid, within whose box they must land */
} tufa_copy_options;

typedef enum {
    TUFA_PROLONG_CONSTANT, /* the parent's value */
    /* Adds the parent's slope along each axis: central, or one-sided beside a missing cell. That is exact for
     * a linear field and keeps the mean of a full set of children, but can overshoot. */
    TUFA_PROLONG_LINEAR,
} tufa_prolongation;

/* Copies the active cells in a box of `from`, or all if `box` is NULL. `options` may be NULL too. The two
 * fields may be the same, and the cells may overlap: all are read before any is written. */
tufa_status tufa_field_copy_box(const tufa_field *from, const tufa_box *box, tufa_field *to,
                                const tufa_copy_options *options);

/* The *parent* of cell c is floor(c / 2) along each of the grid's axes. These make a new grid of the active
 * cells' parents, or of all their children. Its box follows likewise, and it is periodic or unbounded as the
 * given one is. */
tufa_status tufa_grid_coarsen(const tufa_grid *fine, tufa_grid **coarse);
tufa_status tufa_grid_refine(const tufa_grid *coarse, tufa_grid **fine);

/* Sets each coarse cell to the mean of its active children. The two fields must differ, here and below. */
tufa_status tufa_field_restrict(const tufa_field *fine, tufa_field *coarse);

/* Sets each fine cell from its parent. */
tufa_status tufa_field_prolong(const tufa_field *coarse, tufa_field *fine, tufa_prolongation prolongation);

TUFA_END_DECLS

#endif
