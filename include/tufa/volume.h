/* A volume is a dense image in a context's host pool: read from a file, or generated. To make a grid of it,
 * select a phase and pass that mask's array to tufa_grid_from_mask, in this context or in any other. */
#ifndef TUFA_VOLUME_H
#define TUFA_VOLUME_H

#include <tufa/context.h>
#include <tufa/dense.h>

TUFA_BEGIN_DECLS

/* Only the functions below make one. Its values and `voxel` may be changed; the rest is for reading. */
typedef struct {
    tufa_dense array; /* from the origin, in TUFA_FZYX order, with no padding */
    int dims;         /* 1, 2 or 3; the other axes are one cell long */
    bool boolean;     /* the values are 0 and 1, and mean false and true */
    double voxel[3];  /* a cell's edges in metres, or 0 where that is unknown */
    tufa_context *context;
} tufa_volume;

/* The values from lo to hi, both included. */
typedef struct {
    double lo, hi;
} tufa_range;

/* Lengths are in cells, and n is the shortest edge of the box. Where n is below 32, 16 becomes n / 4. */
typedef enum {
    TUFA_GEOMETRY_FULL,  /* every cell */
    TUFA_GEOMETRY_BALL,  /* a central ball of radius 0.48 n */
    TUFA_GEOMETRY_SHELL, /* the outer 16 cells of that ball */
    TUFA_GEOMETRY_PACK,  /* the quarter of a periodic box that random solid spheres of radius 16 leave open */
    TUFA_GEOMETRY_COUNT,
} tufa_geometry;

/* Creates a volume with unset values. Extents past `dims` are ignored, here and below. */
tufa_status tufa_volume_create(tufa_context *context, int dims, const int32_t size[3], tufa_type type,
                               int components, tufa_volume **volume);

/* Copies a host array of any layout. The low corner of its box becomes the origin. */
tufa_status tufa_volume_from_dense(tufa_context *context, int dims, const tufa_dense *array,
                                   tufa_volume **volume);

/* Reads a TIFF stack or a NumPy .npy file, whatever its name ends in. Values are the stored ones: never
 * inverted, scaled or looked up in a palette. The channels of an image become components. */
tufa_status tufa_volume_read(tufa_context *context, const char *path, tufa_volume **volume);

/* Reads a file that holds nothing but little-endian values, with x fastest. */
tufa_status tufa_volume_read_raw(tufa_context *context, const char *path, int dims, const int32_t size[3],
                                 tufa_type type, tufa_volume **volume);

/* Generates a boolean volume, the same on every machine. */
tufa_status tufa_volume_generate(tufa_context *context, tufa_geometry geometry, int dims,
                                 const int32_t size[3], tufa_volume **volume);

/* Copies the cells in a box, which must lie within the volume. Its low corner becomes the origin. */
tufa_status tufa_volume_crop(const tufa_volume *volume, const tufa_box *box, tufa_volume **cropped);

/* Makes a boolean volume that is true where component 0 lies in any of the ranges. NaN lies in none. */
tufa_status tufa_volume_select(const tufa_volume *volume, const tufa_range *ranges, int count,
                               tufa_volume **mask);

/* Frees the volume. */
void tufa_volume_destroy(tufa_volume *volume);

/* "full", "ball", "shell" or "pack". */
const char *tufa_geometry_name(tufa_geometry geometry);

/* The metres in "nm", "um", "µm", "micron", "mm", "cm", "m" and the like; 0 for any other word. */
double tufa_unit_metres(const char *unit);

TUFA_END_DECLS

#endif
