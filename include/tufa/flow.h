/* Incompressible flow by the lattice Boltzmann method, in 2D and 3D. See docs/flow.md.
 *
 * All is in lattice units: a cell's edge, a step and the density at rest are 1. <tufa/units.h> converts. */
#ifndef TUFA_FLOW_H
#define TUFA_FLOW_H

#include <tufa/lattice.h>

TUFA_BEGIN_DECLS

typedef struct tufa_flow tufa_flow;

typedef enum {
    TUFA_TRT,         /* two relaxation times: walls stay in place at every viscosity */
    TUFA_BGK,         /* one */
    TUFA_REGULARIZED, /* for high Reynolds numbers: damps what the grid cannot resolve */
} tufa_collision;

/* Each holds half-way between a fluid cell and the missing one. */
typedef enum {
    TUFA_FLOW_WALL,     /* no slip, at rest or moving with `velocity` or `profile` */
    TUFA_FLOW_INLET,    /* fluid enters (or leaves) with `velocity` or `profile` */
    TUFA_FLOW_PRESSURE, /* `pressure`, with the flow at right angles. Developed flow passes undisturbed */
    TUFA_FLOW_OUTFLOW,  /* velocity and stress go on unchanged, into `pressure` half a cell further out */
    TUFA_FLOW_SLIP,     /* no flow through it and no friction: a plane of symmetry */
} tufa_flow_condition;

/* Gives the velocity at a point of a boundary. Cell (x, y, z) has its centre at (x + 0.5, y + 0.5, z + 0.5).
 * It is called while the flow is created, on the calling thread. */
typedef void (*tufa_profile_fn)(const double position[3], double velocity[3], void *user);

/* Places that no boundary names are walls at rest, and periodic axes wrap. */
typedef struct {
    tufa_place place;
    tufa_flow_condition condition;
    int label; /* for TUFA_AT_REGION: those cells hold no fluid */
    double velocity[3];
    tufa_profile_fn profile; /* replaces `velocity` */
    void *profile_user;
    double pressure; /* above that at rest: (density - 1) / 3 */
} tufa_flow_boundary;

/* Zero in any member selects its default. */
typedef struct {
    const tufa_velocity_set *velocities; /* &tufa_d2q9 in 2D; in 3D &tufa_d3q19 (default) or &tufa_d3q27 */
    tufa_type type;                      /* of the populations: TUFA_F32, TUFA_F64 or TUFA_F16 */
    tufa_collision collision;
    double viscosity;   /* kinematic: (relaxation time - 1/2) / 3. By default 1/6 */
    double magic;       /* TRT's product of the two relaxation times less 1/2; by default 3/16 */
    double smagorinsky; /* the constant of the eddy viscosity, commonly 0.1 to 0.2; by default none */
    double force[3];    /* on each unit of volume, by Guo's scheme */
    bool creeping;      /* leaves inertia out (Stokes flow), so that all is linear. Needs TRT or BGK */

    /* It is an error if one matches no cell, a place is named twice, or inlets have no outlet. */
    const tufa_flow_boundary *boundaries;
    int boundary_count; /* up to TUFA_MAX_LATTICE_BOUNDARIES */
    tufa_field *labels; /* one TUFA_U8 a cell, for TUFA_AT_REGION; must then stay as it is */
} tufa_flow_options;

typedef enum {
    TUFA_FLUID_DENSITY,
    TUFA_FLUID_PRESSURE,  /* (density - 1) / 3, which keeps more digits in float */
    TUFA_FLUID_VELOCITY,  /* a component for each dimension */
    TUFA_FLUID_VORTICITY, /* one component in 2D, three in 3D */
} tufa_flow_quantity;

/* The options that passing NULL to tufa_flow_create selects. */
tufa_flow_options tufa_flow_defaults(void);

/* Creates a flow at rest. */
tufa_status tufa_flow_create(tufa_grid *grid, const tufa_flow_options *options, tufa_flow **flow);

/* Frees the flow. */
void tufa_flow_destroy(tufa_flow *flow);

/* Starts again at step 0, in equilibrium with float or double fields of pressure and velocity. NULL is 0. */
tufa_status tufa_flow_start(tufa_flow *flow, tufa_field *pressure, tufa_field *velocity);

/* Adds to the pressure and the velocity, and keeps the stresses. NULL is 0. */
tufa_status tufa_flow_add(tufa_flow *flow, tufa_field *pressure, tufa_field *velocity);

/* Takes steps. TUFA_DIVERGED names the step in which a cell reached the lattice's speed of sound, or
 * overflowed, and gives advice. Nothing can then be measured until the next start. */
tufa_status tufa_flow_run(tufa_flow *flow, int64_t steps);

/* The number of the next step. */
int64_t tufa_flow_step(const tufa_flow *flow);

/* Changes the body force. */
tufa_status tufa_flow_set_force(tufa_flow *flow, const double force[3]);

/* From now on, multiplies the velocity or pressure that a boundary was given, for ramps and pulses. The
 * factor is held in float. */
tufa_status tufa_flow_scale_boundary(tufa_flow *flow, int boundary, double factor);

/* The components that a field needs to hold a quantity. */
int tufa_flow_components(const tufa_flow *flow, tufa_flow_quantity quantity);

/* Writes a quantity into a float or double field. The cells of regions read as fluid at rest. */
tufa_status tufa_flow_measure(tufa_flow *flow, tufa_flow_quantity quantity, tufa_field *field);

/* The force of the fluid on a wall or an inlet in the last step, by momentum exchange. The pressure at rest
 * is left out. `boundary` counts in the options' list. */
tufa_status tufa_flow_force(tufa_flow *flow, int boundary, double force[3]);

/* The volume that left through a boundary in the last step; negative where fluid enters. */
tufa_status tufa_flow_rate(tufa_flow *flow, int boundary, double *rate);

/* The grid that the flow lives on. */
tufa_grid *tufa_flow_grid(const tufa_flow *flow);

/* The options in force, with defaults filled in. The flow owns what they point to. */
const tufa_flow_options *tufa_flow_settings(const tufa_flow *flow);

/* Lends the lattice. Its populations are (f - weight) * TUFA_FLOW_SCALE, which suits half precision. */
tufa_lattice *tufa_flow_lattice(tufa_flow *flow);

#define TUFA_FLOW_SCALE 4096

/* Compiles a flow's steps for a compute capability, as tufa_stencil_compile does; by default in 3D. */
tufa_status tufa_flow_compile(tufa_context *context, const tufa_flow_options *options,
                              int compute_capability);

TUFA_END_DECLS

#endif
