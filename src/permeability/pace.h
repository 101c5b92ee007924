/* How to run a sample's flow, as the Darcy model suggests. */
#ifndef TF_PACE_H
#define TF_PACE_H

#include <tufa/permeability.h>

#include "permeability/darcy.h"

typedef struct {
    double viscosity, force;
    double round; /* the steps in which flow settles within a pore */
    double guess; /* the model's permeability */
    double store; /* the flow's energy, in steps of the force's work, if the guess is right */
} tf_pace;

tufa_status tf_pace_choose(const tf_darcy *darcy, tf_motion guess, double relaxation_time, tf_pace *pace);

/* The relative error that populations of a type may cause, given the permeability as far as it is known. */
double tf_pace_rounding(const tf_pace *pace, tufa_type type, double permeability);

/* The first type, from this one up, whose rounding leaves half of the tolerance to the steps. */
tufa_type tf_pace_type(const tf_pace *pace, tufa_type type, double permeability, double tolerance);

#endif
