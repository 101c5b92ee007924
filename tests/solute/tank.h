/* A tank is a scene with a flow and a solute in it. Its functions end the test if a call fails. */
#ifndef TESTS_SOLUTE_TANK_H
#define TESTS_SOLUTE_TANK_H

#include "scene.h"

typedef struct {
    tufa_context *context;
    scene scene;
    tufa_grid *grid;
    tufa_flow *flow;
    tufa_field *concentration;
    tufa_solute *solute;
    double *values; /* of the concentration, as last read; 0 at first */
} tank;

/* Makes the scene and its grid. */
tank tank_make(tufa_backend backend, const scene_spec *spec);
void tank_free(tank *tank);

/* Creates the flow, at rest. */
void tank_fill(tank *tank, const tufa_flow_options *options);

/* Starts the flow with a velocity that is the same everywhere. */
void tank_drift(tank *tank, const double velocity[3]);

/* Creates the solute, from the tank's values. */
void tank_dissolve(tank *tank, tufa_type type, double diffusivity);

/* Advances the solute, and reads its values. */
void tank_advance(tank *tank, double duration);

double tank_amount(const tank *tank);
tufa_solute_outflow tank_outflow(const tank *tank, int boundary);

#endif
