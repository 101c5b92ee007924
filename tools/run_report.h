/* What `tufa run` says and writes of every model. */
#ifndef TOOLS_RUN_REPORT_H
#define TOOLS_RUN_REPORT_H

#include "geometry.h"
#include "pictures.h"

typedef struct {
    const char *model;
    const tufa_grid *grid;
    double voxel[3];
    tufa_type precision;
    int64_t steps;
    double seconds;
} run_facts;

/* Says what the grid will be. */
void announce_grid(const tufa_volume *mask, const bool periodic[3]);

/* Cell updates a second. */
double update_rate(const run_facts *facts);

/* The keys that all models share. */
json_t *facts_to_json(const run_facts *facts);

/* Writes the field, unless the path is NULL. */
void save_field(const tufa_field *field, const char *path);

/* Draws the pictures, if there are any, and returns their descriptions. */
json_t *draw_field(const tufa_field *field, picture_list *pictures);

#endif
