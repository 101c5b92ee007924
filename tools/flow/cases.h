/* The ready cases. Each turns the user's options into a problem: cells, boundaries, driving and time scales.
 */
#ifndef TOOLS_FLOW_CASES_H
#define TOOLS_FLOW_CASES_H

#include "../job.h"
#include "parameters.h"

#define SOUND_SPEED 0.57735026918962576 /* in cells a step: the root of 1/3 */
#define MOST_MACH 0.3                   /* of a flow that counts as incompressible */

/* Where the cases keep these in their list of boundaries. */
enum {
    DRIVING_BOUNDARY, /* the lid, or the face that the fluid enters by */
    OUTLET_BOUNDARY,
    CYLINDER_BOUNDARY,
    MAX_CASE_BOUNDARIES,
};

/* It points into itself, so it is never copied. */
typedef struct {
    /* What a case is given. */
    const run_options *request;
    flow_parameters given;
    tufa_context *host;
    tufa_volume *start; /* a velocity, or NULL */

    /* What it lays out. */
    tufa_volume *mask;
    int axis; /* that the fluid is driven along */
    tufa_flow_options options;
    tufa_flow_boundary boundaries[MAX_CASE_BOUNDARIES];
    double velocity;       /* of the lid, or the mean at the inlet; 0 if there is neither */
    double pressure_drop;  /* between pressure faces; 0 if there are none */
    double length;         /* in the Reynolds number */
    double expected_speed; /* roughly the greatest */
    bool blocked;          /* no path joins the faces along the axis */

    /* In steps. */
    double ramp;     /* over which the inlet opens */
    double interval; /* over which an unsteady flow visibly changes */
    double patience; /* after which to stop waiting for a steady one */
} flow_problem;

void lay_out_cavity(flow_problem *problem);
void lay_out_cylinder(flow_problem *problem);
void lay_out_volume(flow_problem *problem);

/* The benchmark's three numbers, as a JSON object. */
json_t *measure_cylinder(const flow_problem *problem, tufa_flow *flow, const tufa_field *pressure);

/* For the cases' own use. */

/* The box of --size or --init, or else the default of the lattice's dimensions, or else of `dims`. */
extents choose_size(const flow_problem *problem, int dims, extents flat, extents solid);

/* Sets the velocity and the viscosity, so that velocity * length / viscosity is the Reynolds number. These
 * defaults fill in what the user left open. */
void choose_velocity_and_viscosity(flow_problem *problem, double reynolds, double velocity, double length);

/* The steps over which to open the inlet of a channel this long, so that it rings little. */
double quiet_ramp(double length);

tufa_place face_of(int axis, bool high);

#endif
