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

/* Copies a path, with the tag before the extension if it has that one, and otherwise at the end. */
void tag_path(char tagged[PATH_MAX], const char *path, const char *extension, const char *tag);

/* "-x" and so on where the user chose ALL_AXES, and otherwise nothing. */
const char *axis_tag(int chosen, int axis);

/* The axis to look along, so that the picture holds this one. */
int view_showing(int axis);

/* The pictures that the options ask for; with ALL_AXES, OUT.png becomes OUT-x.png and so on. Fails now if
 * one would not fit the volume, could not be written, or would replace the file `input`. */
picture_list plan_pictures(const picture_options *options, const tufa_volume *volume, const char *input);

/* Says which layer and range a written picture shows, and returns the same in JSON. */
json_t *report_picture(const picture *drawn);

const char *parse_range(const char *text, void *target); /* tufa_range: finite, with lo < hi */

/* Table rows, given a pointer to a tufa_slice and to picture_options. */
// clang-format off
#define LAYER_OPTIONS(slice) \
    {"layer", "N", "the layer along that axis", parse_index, &(slice)->layer}, \
    {"zoom", "N", "pixels along a cell's edge (default: to fit 800)", parse_index, &(slice)->zoom}
#define PICTURE_OPTIONS(options) \
    {"axis", "x|y|z|all", "the axis that the picture looks along (default: z)", \
     parse_axis, &(options)->slice.axis}, \
    LAYER_OPTIONS(&(options)->slice), \
    {"component", "N", "the component to draw, from 0", parse_index, &(options)->slice.component}, \
    {"range", "LO:HI", "the ends of the colour map (default: the layer's)", \
     parse_range, &(options)->slice.range}
// clang-format on

#endif
