/* Gravity and magnetic dipoles with open boundaries, on an octree or by direct sums. */
#ifndef TUFA_LONG_RANGE_H
#define TUFA_LONG_RANGE_H

#include <tufa/tree.h>

TUFA_BEGIN_DECLS

#define TUFA_FINEST_ACCURACY 1e-10
#define TUFA_COARSEST_ACCURACY 0.1

/* How the far field is approximated. Zero in any member selects its default. */
typedef struct {
    /* The relative error that 99 % of the accelerations stay within, or that the root mean squares of the
     * dipoles' forces and torques do. By default 1e-3. Trials on a sample of the particles find how finely
     * to sum. */
    double accuracy;
    /* In place of an accuracy, up to 1: two nodes interact as wholes when their radii together are less than
     * this times their distance. */
    double opening_angle;
    bool direct; /* in place of either: sums every pair, in double. Small sets always do */

    const tufa_tree *tree; /* a tree of these particles as they are now; by default one is built */
    bool accumulate;       /* adds to the attributes that it would otherwise replace */
} tufa_summation;

typedef struct {
    double constant;  /* G; by default 1 */
    double softening; /* Plummer's: a pair's potential is -G m / sqrt(r^2 + softening^2) */
    tufa_summation summation;
} tufa_gravity_options;

typedef struct {
    double prefactor; /* mu0 / 4 pi; by default 1 */
    tufa_summation summation;
} tufa_dipole_options;

typedef struct {
    double energy;
    double error; /* as `accuracy` defines it, measured on the sample; 0 for direct sums */
    int trials;
} tufa_long_range_report;

/* Sets TUFA_ACCELERATION and TUFA_POTENTIAL; the energy is half the sum of mass x potential. `options` and
 * `report` may be NULL. Without softening, particles that coincide are an error that names two of them. */
tufa_status tufa_gravity_compute(tufa_particles *particles, const tufa_gravity_options *options,
                                 tufa_long_range_report *report);

/* Sets TUFA_FORCE and TUFA_TORQUE, m x B, from TUFA_DIPOLE in a 3D set; the energy is minus half the sum of
 * m . B. Particles that coincide are an error. */
tufa_status tufa_dipoles_compute(tufa_particles *particles, const tufa_dipole_options *options,
                                 tufa_long_range_report *report);

TUFA_END_DECLS

#endif
