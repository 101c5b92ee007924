/* Gravity and dipoles by plain sums over all pairs, and how far a set's results are from them. */
#ifndef TESTS_TREE_PLAIN_H
#define TESTS_TREE_PLAIN_H

#include "tree/cloud.h"

enum {
    TREE_COUNT = 3001, /* too many to be summed directly */
};

typedef struct {
    double (*first)[3];  /* accelerations, or forces */
    double (*second)[3]; /* potentials, or torques */
    double energy;
    double energy_scale; /* the sum of the particles' energies without their signs */
} plain_sums;

plain_sums plain_gravity(const cloud *set, double constant, double softening);
plain_sums plain_dipoles(const cloud *set, double prefactor);
void plain_sums_free(plain_sums *sums);

/* The relative error of an attribute that this percentage of the particles stay within. */
double error_percentile(const cloud *set, tufa_attribute attribute, double (*exact)[3], int percent);

/* The root mean square of an attribute's errors, over that of its exact values. */
double error_rms(const cloud *set, tufa_attribute attribute, double (*exact)[3]);

#endif
