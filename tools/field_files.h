/* The arrays and pictures that a batch writes: a scalar field and a vector field for each file and axis. */
#ifndef TOOLS_FIELD_FILES_H
#define TOOLS_FIELD_FILES_H

#include "command.h"
#include "pictures.h"

enum {
    SCALAR_FIELD, /* such as a concentration */
    VECTOR_FIELD, /* such as its flux, of which a picture shows the component along the solve's axis */
    FIELD_COUNT,
};

typedef struct {
    const char *arrays[FIELD_COUNT], *pictures[FIELD_COUNT]; /* as the user named them, or NULL */
    tufa_slice slice; /* its axis may be NOT_GIVEN, for a layer that the solve's axis lies in */
} field_options;

/* The files of one solve. Those that were not asked for have empty paths. */
typedef struct {
    char arrays[FIELD_COUNT][PATH_MAX];
    picture pictures[FIELD_COUNT];
} field_files;

field_options field_defaults(void);

bool wants_fields(const field_options *options);

/* The tag goes into each name, to tell this solve's files from the others'. */
field_files plan_field_files(const field_options *options, const char *tag, int axis);

/* Adds the files to the set, as claim_output does, and fails now if one could not be written. */
void claim_field_files(json_t *claimed, const field_files *files);

/* Whether the pictures can be drawn of this volume. */
bool try_fit_pictures(const field_files *files, const tufa_volume *volume, failure *failure);

/* --layer counts the volume's voxels, which a solver may have cut into smaller cells. */
void move_layers_to_cells(field_files *files, const tufa_volume *volume, const tufa_grid *grid);

/* Writes the files, and lists them in the report's "saved" and "pictures". */
bool try_write_fields(tufa_context *context, tufa_field *const fields[FIELD_COUNT], field_files *files,
                      json_t *report, failure *failure);

const char *parse_view(const char *text, void *target); /* int: 0, 1 or 2 */

/* Table rows, given a pointer to field_options and the two fields' names. */
// clang-format off
#define FIELD_OPTIONS(options, scalar, vector) \
    {"save", "FILE.npy", "write the " scalar, parse_text, &(options)->arrays[SCALAR_FIELD]}, \
    {"save-" vector, "FILE.npy", "write the " vector, parse_text, &(options)->arrays[VECTOR_FIELD]}, \
    {"png", "FILE.png", "draw one layer of the " scalar, parse_text, &(options)->pictures[SCALAR_FIELD]}, \
    {"png-" vector, "FILE.png", "and of the " vector " along the axis", \
     parse_text, &(options)->pictures[VECTOR_FIELD]}, \
    {"view", "x|y|z", "the axis that pictures look along (default: z, or y for --axis z)", \
     parse_view, &(options)->slice.axis}, \
    LAYER_OPTIONS(&(options)->slice)
// clang-format on

#endif
