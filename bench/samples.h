/* Images with known answers. They belong to others, so they are looked for in $TUFA_DATA. */
#ifndef BENCH_SAMPLES_H
#define BENCH_SAMPLES_H

#include <limits.h>

typedef enum {
    BENCH_TORTUOSITY,   /* in the face convention */
    BENCH_PERMEABILITY, /* in voxel^2 */
    BENCH_PROPERTY_COUNT,
} bench_property;

typedef struct {
    double value;         /* 0 if there is none */
    double allowed_error; /* relative */
    bool other_scheme;    /* gave it, so it says nothing of how far a solve has converged */
} bench_known;

typedef struct {
    const char *name, *file;
    const char *archive; /* that the file is distributed in, or NULL */
    double pore;         /* the stored value of the active cells */
    int axis;
    bench_known known[BENCH_PROPERTY_COUNT]; /* along that axis */
} bench_sample;

typedef struct {
    char text[256];
} bench_reason;

/* The sample of this name, or NULL. */
const bench_sample *bench_find_sample(const char *name);

/* Whether the sample's image is there, and if so where. */
bool bench_locate_sample(const bench_sample *sample, char path[PATH_MAX]);

/* Why it is not, and what to do about that. */
bench_reason bench_explain_absence(const bench_sample *sample);

#endif
