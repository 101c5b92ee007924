/* The classic flows that several tests run. */
#ifndef TESTS_FLOW_CASES_H
#define TESTS_FLOW_CASES_H

#include "flow/tank.h"

/* Flow along x between walls at y = 0 and y = gap. */
typedef struct {
    double gap;
    double peak;               /* of the parabola */
    double slip;               /* added everywhere */
    double lid;                /* the upper wall's speed */
    double pressure, gradient; /* at x = 0 */
} slit_flow;

/* Each takes a slit_flow. */
fluid_state slit_state(const double position[3], const void *user);
void slit_profile(const double position[3], double velocity[3], void *user);

/* The force, or fall of pressure, that drives the parabola. */
double slit_drive(const slit_flow *slit, double viscosity);

/* A full box that is periodic along z if the velocity set has that axis, and along x on request. */
tank slit_tank(tufa_context *context, const tufa_velocity_set *set, int32_t length, int32_t gap,
               bool periodic);

/* Taylor and Green's vortices in the plane of x and y. */
typedef struct {
    int32_t size;
    double speed, viscosity, time;
} vortex_flow;

fluid_state vortex_state(const double position[3], const void *user);

/* Starts the vortices at time 0, with their own viscosity in the options' place, and runs until their time.
 */
tank vortex_tank(tufa_context *context, const vortex_flow *vortex, tufa_flow_options options);

/* A square whose lid, at the top of y, moves along x. It has not been run. */
tank cavity_tank(tufa_context *context, int32_t size, double lid, tufa_flow_options options);

#endif
