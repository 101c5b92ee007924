/* From --geometry, --phase and their companions to a volume and a mask. */
#ifndef TOOLS_GEOMETRY_H
#define TOOLS_GEOMETRY_H

#include "command.h"
#include "options.h"

typedef struct {
    int count;
    tufa_range ranges[64];
} phase_list;

/* Zero in any member but `source` means that it was not given. */
typedef struct {
    const char *source; /* a file, or the name of a generated geometry */
    extents size;       /* of a generated geometry, which needs it */
    extents shape;      /* of a raw file */
    tufa_type dtype;    /* of a raw file; GEOMETRY_DEFAULTS marks it as not given */
    phase_list phase;
    tufa_box crop;
    double voxel[3];
} geometry_options;

#define GEOMETRY_DEFAULTS ((geometry_options){.dtype = TUFA_TYPE_COUNT})

/* The generated geometry of this name, or TUFA_GEOMETRY_COUNT. */
tufa_geometry find_geometry(const char *name);

/* Whether --crop was given. */
bool has_crop(const geometry_options *options);

/* Reads or generates the source, and applies --crop and --voxel. */
tufa_volume *load_volume(tufa_context *context, const geometry_options *options);

/* The boolean volume of the cells that --phase selects. Fails, listing the labels, if there are none. */
tufa_volume *select_phase(const tufa_volume *volume, const geometry_options *options);

/* The same two for a caller that carries on: they return NULL after a failure. */
tufa_volume *try_load_volume(tufa_context *context, const geometry_options *options, failure *failure);
tufa_volume *try_select_phase(const tufa_volume *volume, const geometry_options *options, failure *failure);

/* Says which of several values in --phase no cell holds: a typing error, or a sample without that phase. */
void note_absent_values(const tufa_volume *volume, const geometry_options *options);

/* Fails unless --shape and --dtype come together. */
void check_raw_options(const geometry_options *options);

/* load_volume, then select_phase. */
tufa_volume *load_mask(tufa_context *context, const geometry_options *options);

/* The number of true cells, in all or within a part of the mask's box. */
int64_t count_active(const tufa_volume *mask);
int64_t count_active_in(const tufa_volume *mask, const tufa_box *box);

/* The grid of a mask's true cells, with the mask's box and dimensions. The mask may be another context's. */
tufa_grid *build_grid(tufa_context *context, const tufa_volume *mask, const bool periodic[3]);

typedef struct {
    char text[80];
} shape_text;

/* "400 x 300", or the like. */
shape_text describe_shape(const tufa_volume *volume);

/* "option" or "file", for a table; NULL if the size is unknown. */
const char *voxel_source(const tufa_volume *volume, const geometry_options *options);

/* "1 x 1 x 2 um, from the file", or "unknown". */
shape_text describe_voxel(const tufa_volume *volume, const geometry_options *options);

/* [x, y, z]; a voxel size that is unknown is null. */
json_t *shape_to_json(const tufa_box *box);
json_t *voxel_to_json(const double voxel[3]);

const char *parse_phase(const char *text, void *target); /* phase_list */
const char *parse_crop(const char *text, void *target);  /* tufa_box */
const char *parse_voxel(const char *text, void *target); /* double[3], in metres */

/* Table rows, given a pointer to geometry_options: for reading any volume, for choosing its cells, and for
 * naming it with an option. */
// clang-format off
#define VOLUME_OPTIONS(geometry) \
    {"crop", "X0:X1,Y0:Y1,Z0:Z1", "keep these half-open ranges", parse_crop, &(geometry)->crop}, \
    {"shape", "X,Y[,Z]", "the extents of a headerless raw file", parse_extents, &(geometry)->shape}, \
    {"dtype", "u8|u16|f32|...", "the type of its little-endian values", parse_type, &(geometry)->dtype}, \
    {"voxel", "SIZE", "one cell edge or three, with a unit: 5.345um, 1,1,2mm", parse_voxel, (geometry)->voxel}
#define PHASE_OPTION(geometry) \
    {"phase", "V|LO:HI[,...]", "the stored values that are active", parse_phase, &(geometry)->phase}
#define GEOMETRY_OPTIONS(geometry) \
    {"geometry", "FILE|NAME", "a volume, or full, ball, shell or pack", parse_text, &(geometry)->source}, \
    {"size", "N|X,Y[,Z]", "the extents of a generated geometry", parse_extents, &(geometry)->size}, \
    PHASE_OPTION(geometry), \
    VOLUME_OPTIONS(geometry)
// clang-format on

#endif
