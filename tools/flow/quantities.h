/* The fields that can be saved and drawn of a flow. */
#ifndef TOOLS_FLOW_QUANTITIES_H
#define TOOLS_FLOW_QUANTITIES_H

#include <tufa/tufa.h>

typedef enum {
    DENSITY = TUFA_FLUID_DENSITY,
    PRESSURE = TUFA_FLUID_PRESSURE,
    VELOCITY = TUFA_FLUID_VELOCITY,
    VORTICITY = TUFA_FLUID_VORTICITY,
    SPEED,
    QUANTITY_COUNT,
} quantity;

const char *quantity_name(quantity which);

/* In each cell. */
int count_values(quantity which, int dims);

/* A field of zeros that suits the flow's precision. */
tufa_field *create_quantity(tufa_flow *flow, quantity which);

/* The same, filled in. */
tufa_field *measure_quantity(tufa_flow *flow, quantity which);

const char *parse_quantity(const char *text, void *target); /* int: a quantity */

#endif
