/* What the pair models' callbacks and their host code agree on. */
#ifndef PAIRS_CALLBACKS_H
#define PAIRS_CALLBACKS_H

#include <tufa/embed.h>
#include <tufa/pair_callback.h>

TUFA_EMBED(__FILE__)

/* With s = sigma^2 / r^2, the force is s^4 (repulsion s^3 - attraction) times the separation. */
typedef struct {
    double sigma2, repulsion, attraction;
    double half_well; /* 2 epsilon: each atom takes half of a pair's energy */
} lj_params;

/* The sums after the force's three. */
enum {
    LJ_ENERGY = 3,
    LJ_VIRIAL,
    LJ_NEIGHBORS,
    LJ_SUMS,
};

extern const tufa_pair_callback tf_lj_forces, tf_lj_survey;

/* W = root_scale^2 x shape(r / cutoff). A float may not hold the scale itself, which goes as 1 / cutoff^3. */
typedef struct {
    double root_scale, per_cutoff;
} sph_kernel_params;

typedef struct {
    double stiffness, rest_density, exponent, rest_pressure;
} sph_state_params;

/* The inputs of the forces. The density takes the first alone. */
enum {
    SPH_MASS,
    SPH_DENSITY,
    SPH_PRESSURE,
    SPH_INPUTS,
};

extern const tufa_pair_callback tf_sph_spline_density, tf_sph_spline_forces;
extern const tufa_pair_callback tf_sph_wendland_density, tf_sph_wendland_forces;
extern const tufa_pair_callback tf_sph_state;

#endif
