/* The options that choose a picture, for `run --png` and `slice`. */
#ifndef TOOLS_PICTURES_H
#define TOOLS_PICTURES_H

#include <jansson.h>
#include <limits.h>

#include "options.h"

typedef struct {
    const char *path; /* NULL for no picture */
    tufa_slice slice; /* its axis may be ALL_AXES */
} picture_options;

typedef struct {
    char path[PATH_MAX];
    tufa_slice slice;
} picture;

typedef struct {
    int count;
    picture items[3];
} picture_list;

/* The pictures that the options ask for; with ALL_AXES, OUT.png becomes OUT-x.png and so on. Fails now if
 * one would not fit the volume, could not be written, or would replace the file `input`. */
picture_list plan_pictures(const picture_options *options, const tufa_volume *volume, const char *input);

/* Says which layer and range a written picture shows, and returns the same in JSON. */
json_t *report_picture(const picture *drawn);

const char *parse_range(const char *text, void *target); /* tufa_range: finite, with lo < hi */

/* Table rows, given a pointer to picture_options. */
// clang-format off
#define PICTURE_OPTIONS(options) \
    {"axis", "x|y|z|all", "the axis that the picture looks along (default: z)", \
     parse_axis, &(options)->slice.axis}, \
    {"layer", "N", "the layer along that axis", parse_index, &(options)->slice.layer}, \
    {"component", "N", "the component to draw, from 0", parse_index, &(options)->slice.component}, \
    {"range", "LO:HI", "the ends of the colour map (default: the layer's)", \
     parse_range, &(options)->slice.range}, \
    {"zoom", "N", "pixels along a cell's edge (default: to fit 800)", parse_index, &(options)->slice.zoom}
// clang-format on

#endif
