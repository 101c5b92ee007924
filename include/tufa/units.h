/* Converts between physical units and a flow's lattice units, in which a cell's edge, a step and the density
 * at rest are 1. The comments name SI units, but any consistent system serves. See docs/flow.md. */
#ifndef TUFA_UNITS_H
#define TUFA_UNITS_H

#include <tufa/context.h>

TUFA_BEGIN_DECLS

typedef struct {
    double cell_size; /* m */
    double viscosity; /* kinematic: m^2/s */
    double density;   /* kg/m^3 */

    /* Either of these two sets the length of a step. The other is left 0. */
    double relaxation_time; /* above 1/2 */
    double speed;           /* m/s: a typical speed of the flow, best its greatest */

    /* What `speed` becomes, in cells a step; by default 0.05. Errors from compressibility grow with its
     * square. */
    double lattice_speed;
} tufa_units_options;

typedef struct {
    double length, time, density; /* of a cell's edge, a step and the fluid at rest */
    double lattice_viscosity;     /* for tufa_flow_options */
    double relaxation_time;
} tufa_units;

/* In 2D, a volume, a force and a flow rate are those of a layer one cell deep. */
typedef enum {
    TUFA_UNIT_LENGTH,        /* m */
    TUFA_UNIT_VOLUME,        /* m^3 */
    TUFA_UNIT_TIME,          /* s */
    TUFA_UNIT_VELOCITY,      /* m/s */
    TUFA_UNIT_VORTICITY,     /* 1/s */
    TUFA_UNIT_VISCOSITY,     /* kinematic: m^2/s */
    TUFA_UNIT_DIFFUSIVITY,   /* m^2/s */
    TUFA_UNIT_DENSITY,       /* kg/m^3 */
    TUFA_UNIT_PRESSURE,      /* Pa */
    TUFA_UNIT_FORCE,         /* N */
    TUFA_UNIT_FORCE_DENSITY, /* N/m^3: a body force, or a pressure gradient */
    TUFA_UNIT_FLOW_RATE,     /* m^3/s */
    TUFA_UNIT_PERMEABILITY,  /* m^2 */
    TUFA_UNIT_COUNT,
} tufa_unit;

/* Finds the scales. The context only takes the message if the options are refused. */
tufa_status tufa_units_choose(tufa_context *context, const tufa_units_options *options, tufa_units *units);

/* Convert a value each way. They give NaN for an unknown unit. */
double tufa_units_to_lattice(const tufa_units *units, tufa_unit unit, double physical);
double tufa_units_to_physical(const tufa_units *units, tufa_unit unit, double lattice);

TUFA_END_DECLS

#endif
