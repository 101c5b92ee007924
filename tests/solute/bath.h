/* A bath is a scene with a flow and a solute in it. Its functions end the test if a call fails. */
#ifndef TESTS_SOLUTE_BATH_H
#define TESTS_SOLUTE_BATH_H

#include "scene.h"

typedef struct {
    tufa_context *context;
    scene scene;
    tufa_grid *grid;
    tufa_flow *flow;
    tufa_field *concentration;
    tufa_solute *solute;
    double *values; /* of the concentration, as last read; 0 at first */
} bath;

/* Makes the scene and its grid. */
bath bath_make(tufa_backend backend, const scene_spec *spec);
void bath_free(bath *bath);

/* Creates the flow, at rest. */
void bath_fill(bath *bath, const tufa_flow_options *options);

/* Starts the flow with a velocity that is the same everywhere. */
void bath_drift(bath *bath, const double velocity[3]);

/* Creates the solute, from the bath's values. */
void bath_dissolve(bath *bath, tufa_type type, double diffusivity);

/* Advances the solute, and reads its values. */
void bath_advance(bath *bath, double duration);

double bath_amount(const bath *bath);
tufa_solute_outflow bath_outflow(const bath *bath, int boundary);

#endif
