/* What a volume holds: its labels and the axes that they span, or the spread of its grey values. */
#ifndef TUFA_CENSUS_H
#define TUFA_CENSUS_H

#include <tufa/volume.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_LABELS = 64, /* a volume with more distinct values counts as grey */
    TUFA_HISTOGRAM_BINS = 16,
};

typedef struct {
    double value;
    int64_t count;
    bool spans[3]; /* a path through its cells' faces joins the two ends of this axis; false past `dims` */
} tufa_label;

typedef struct {
    int count; /* 0 for a grey volume */
    tufa_label labels[TUFA_MAX_LABELS];
} tufa_census;

typedef struct {
    tufa_range range; /* of the finite values; with none, infinity to -infinity */
    int64_t nonfinite;
    int64_t counts[TUFA_HISTOGRAM_BINS]; /* in equal parts of the range, the last of which includes its end */
} tufa_histogram;

/* Lists the distinct finite values of one component, in increasing order. Works in the memory of two layers.
 */
tufa_status tufa_volume_census(const tufa_volume *volume, int component, tufa_census *census);

/* Finds the range of one component, and how its values are spread over that. */
tufa_status tufa_volume_histogram(const tufa_volume *volume, int component, tufa_histogram *histogram);

TUFA_END_DECLS

#endif
