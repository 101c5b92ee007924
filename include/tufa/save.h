/* Fields, volumes and pictures of particles to files. Each file appears whole or not at all. */
#ifndef TUFA_SAVE_H
#define TUFA_SAVE_H

#include <tufa/field.h>
#include <tufa/particles.h>
#include <tufa/volume.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MIDDLE_LAYER = INT32_MIN,
    TUFA_MAX_PICTURE_EDGE = 1000000,
    TUFA_MAX_PICTURE_PIXELS = 1 << 30,
};

/* A picture shows one layer as an image viewer shows a page: of the other two axes, the first runs to the
 * right and the second down. Values go from dark blue through red to yellow, evenly in lightness. Inactive
 * cells are grey; NaN and infinity are green. Start from tufa_slice_defaults. */
typedef struct {
    int axis;      /* normal to the picture; by default 2, for z */
    int32_t layer; /* the coordinate along that axis; by default TUFA_MIDDLE_LAYER */
    int component;
    tufa_range range; /* the ends of the colour map; by default both 0, for the layer's own range */
    int zoom;         /* pixels along a cell's edge; by default 0, for as many as fit 800 pixels, or 1 */
} tufa_slice;

/* The slice that passing NULL to the functions below selects. */
tufa_slice tufa_slice_defaults(void);

/* Whether the slice could be drawn of a grid or volume with this box, to learn that before a long run. */
tufa_status tufa_slice_check(tufa_context *context, const tufa_slice *slice, const tufa_box *box);

/* Writes a PNG of one layer; only that layer leaves the device. Unless `drawn` is NULL, it receives the
 * slice with the layer, range and zoom that were used. */
tufa_status tufa_field_save_png(const tufa_field *field, const char *path, const tufa_slice *slice,
                                tufa_slice *drawn);

/* The same for a volume. Its inactive cells are those that hold NaN, as in a saved field, and those where
 * `mask` is false. The mask is a boolean volume of the same extents, or NULL. */
tufa_status tufa_volume_save_png(const tufa_volume *volume, const tufa_volume *mask, const char *path,
                                 const tufa_slice *slice, tufa_slice *drawn);

/* Writes the grid's box as a NumPy array, indexed [z, y, x], [y, x] or [x]. A field of several components
 * is always [f, z, y, x]. Inactive cells are NaN, or 0 in an integer field. The box may hold 2^40 cells.
 * For an unbounded grid, this and a picture cover tufa_grid_bounds. */
tufa_status tufa_field_save_npy(const tufa_field *field, const char *path);

/* A picture of particles has a slice's axes and colours. The caller sets the first two members. */
typedef struct {
    int axis;           /* to look along */
    double period[3];   /* positions wrap into [0, period) along each axis where this is above 0 */
    tufa_range view[2]; /* the coordinates that were drawn: from left to right, and from top to bottom */
    tufa_range range;   /* the masses in a unit area at the ends of the colour map */
} tufa_projection;

/* Writes a PNG of the projected density, on a logarithmic scale. The view leaves out far strays. If no
 * particle has mass, each counts as 1. */
tufa_status tufa_particles_save_png(tufa_particles *particles, const char *path, tufa_projection *projection);

TUFA_END_DECLS

#endif
