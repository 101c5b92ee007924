/* The state of one long-range call. groups.c readies it, results.c judges and stores what a walk found, and
 * long_range.c decides what to try. */
#ifndef TF_SUMS_H
#define TF_SUMS_H

#include "long_range/walk.h"

enum {
    TF_SAMPLES = 1024,
};

typedef struct {
    const tufa_tree *tree;
    bool of_dipoles;
    bool needs_pulls; /* as criteria with a tolerance do */
    double strength;  /* the total mass, or the largest component of a dipole */
    double constant;

    tf_walk_args walk;
    const tf_law *law; /* that the moments belong to */

    /* The groups are the sample's single particles, then a copy of the group that each lies in, then all. A
     * trial walks the first two kinds. A small set has no copies, and a trial walks all its groups. */
    int samples, copies;
    int64_t group_count;
} tf_sums;

typedef struct {
    double energy;
    double force; /* the mean size of a force or an acceleration */
} tf_totals;

/* Takes `tree`, `of_dipoles`, `needs_pulls`, `samples` and the softening as they are set, and readies the
 * rest. */
tufa_status tf_sums_prepare(tf_sums *sums);
void tf_sums_release(const tf_sums *sums);

tufa_status tf_sums_find_moments(tf_sums *sums, const tf_law *law);

/* Walks the groups of a trial, or those that the last trial left. */
tufa_status tf_sums_walk(tf_sums *sums, const tf_law *law, tf_criterion criterion, bool is_trial);

/* The error of a trial, and the totals once all groups have walked. The error and the energy are NaN unless
 * all is finite. */
tufa_status tf_sums_find_error(const tf_sums *sums, double *error);
tufa_status tf_sums_find_totals(const tf_sums *sums, tf_totals *totals);

tufa_status tf_sums_store(const tf_sums *sums, bool accumulate);

#endif
