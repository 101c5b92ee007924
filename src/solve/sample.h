/* What tortuosity and permeability share: a volume's phases as a grid, and which of its cells lie on a path
 * between two opposite faces. */
#ifndef TF_SAMPLE_H
#define TF_SAMPLE_H

#include <tufa/tortuosity.h>

#include "grid/grid.h"

TUFA_BEGIN_DECLS

enum {
    /* A cell's label is 0, or its phase counted from 1, plus one of these in an end layer that is held. */
    TF_PHASE_LABELS = TUFA_MAX_PHASES + 1,
    TF_INLET = TF_PHASE_LABELS,
    TF_OUTLET = 2 * TF_PHASE_LABELS,
};

typedef struct {
    tufa_context *context;
    const tufa_volume *volume;
    const tufa_phase *phases;
    int phase_count, axis;
    const bool *periodic; /* the entry for `axis` is ignored */
    bool holds_ends;

    /* Set by tf_sample_load. */
    tufa_grid *grid;
    tufa_field *labels;               /* 0 off the paths */
    int64_t all[256], connected[256]; /* cells by label */
} tf_sample;

/* Refuses a bad volume, axis or phase. A boolean volume without phases gets its true cells. */
tufa_status tf_sample_check(tf_sample *sample);

/* Builds the grid and the labels. It first readies the pool for `bytes_a_cell`, which is quicker than asking
 * piece by piece, and wastes less. tf_sample_unload frees both, also after a failure. */
tufa_status tf_sample_load(tf_sample *sample, double bytes_a_cell);
void tf_sample_unload(tf_sample *sample);

double tf_sample_diffusivity(const tf_sample *sample, int label);

/* The share of the box that these cells fill, or their mean diffusivity over it. */
double tf_sample_average(const tf_sample *sample, const int64_t counts[256], bool weighted);

/* Whether the volume gives the voxel's edge along each of its axes. */
bool tf_sample_has_voxel(const tf_sample *sample);

/* The outcome of a solve that was not blocked. */
tufa_outcome tf_outcome_of(tufa_status status);

TUFA_END_DECLS

#endif
