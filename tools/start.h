/* The values that a run starts from. */
#ifndef TOOLS_START_H
#define TOOLS_START_H

#include "geometry.h"
#include "models.h"

/* Reads --init, which must have the model's components. */
tufa_volume *load_start(tufa_context *context, const model *model, const geometry_options *file);

/* The same for a velocity, which has a component for each of its two or three dimensions. */
tufa_volume *load_velocity(tufa_context *context, const geometry_options *file);

/* Reads --speed, which has one value a cell. */
tufa_volume *load_speeds(tufa_context *context, const char *path);

/* The cells of a start that are not NaN. */
tufa_volume *mask_of_start(const tufa_volume *start, const char *path);

/* Fails unless the start has the mask's shape. */
void check_start_fits(const tufa_volume *start, const char *path, const tufa_volume *mask);

/* Copies a start into the field, and fails unless every active cell then has finite values. */
void import_start(tufa_field *field, const tufa_volume *start, const char *path);

/* Fails if an Allen-Cahn start lies so far from the phases that a step would overshoot them. */
void check_phase_start(const tufa_field *field, const tufa_allen_cahn_params *params, const char *path);

/* Gives the field the model's own start. */
void generate_start(tufa_field *field, const model *model);

#endif
