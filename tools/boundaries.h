/* --fix PLACE=VALUE: fixed values on faces, walls and labelled regions. */
#ifndef TOOLS_BOUNDARIES_H
#define TOOLS_BOUNDARIES_H

#include "models.h"

typedef struct {
    int count;
    tufa_boundary items[MAX_REPEATS * MAX_MODEL_COMPONENTS];
    int region_count;
    tufa_range regions[MAX_REPEATS]; /* the stored values that become label 1, 2 and so on */
} boundary_list;

/* Fails on a malformed one. */
boundary_list parse_boundaries(const model *model, const text_list *fixes);

/* The volume of region labels, which is 0 elsewhere; NULL if no region is named. */
tufa_volume *label_regions(const boundary_list *boundaries, const tufa_volume *geometry,
                           const tufa_volume *mask);

#endif
