/* What --set can say about a flow. All is in lattice units. */
#ifndef TOOLS_FLOW_PARAMETERS_H
#define TOOLS_FLOW_PARAMETERS_H

#include <jansson.h>

#include "../options.h"

#define FLOW_MODEL "flow"

typedef enum {
    CAVITY_CASE,
    CYLINDER_CASE,
    VOLUME_CASE,
    CASE_COUNT,
} flow_case;

typedef struct {
    int count; /* 1 for a force along the flow's axis */
    double values[3];
} force_list;

/* Zero in any member means that it was not given, unless its comment says otherwise. */
typedef struct {
    int kind;      /* a flow_case, or NOT_GIVEN */
    int collision; /* a tufa_collision, or NOT_GIVEN */
    const tufa_velocity_set *lattice;
    double reynolds, velocity, viscosity, smagorinsky;
    double pressure_drop; /* or NaN */
    force_list force;
} flow_parameters;

/* Applies each NAME=VALUE. Fails on a bad one. */
flow_parameters parse_flow_parameters(const text_list *settings);

/* The entry in `tufa run`'s list of models, on standard output or in JSON. */
void print_flow_model(void);
json_t *flow_model_to_json(void);

const char *case_name(flow_case kind);
const char *collision_name(tufa_collision collision);
const char *lattice_name(const tufa_velocity_set *lattice);

const char *parse_case(const char *text, void *target); /* int: a flow_case */

#endif
