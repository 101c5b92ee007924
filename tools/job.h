/* A run's command line, and all that is worked out from it on the host before a back end is chosen. */
#ifndef TOOLS_JOB_H
#define TOOLS_JOB_H

#include "boundaries.h"
#include "geometry.h"
#include "pictures.h"

/* The options that only `flow` takes. */
typedef struct {
    int kind, quantity, view; /* each may be NOT_GIVEN */
    double tolerance;         /* or 0 */
} flow_choices;

/* And those of `level-set` and `life`. Each may be NULL. */
typedef struct {
    const char *motion, *pattern, *rule;
} front_choices;

typedef struct {
    geometry_options geometry;
    bool periodic[3];
    int64_t steps; /* or NOT_GIVEN */
    text_list settings, fixes;
    tufa_type precision; /* or TUFA_TYPE_COUNT */
    const char *init, *save, *speed;
    picture_options picture; /* its axis and component may be NOT_GIVEN */
    flow_choices flow;
    front_choices front;
    tufa_backend backend;
    tufa_method method;
    bool json;
} run_options;

/* Fails if the options contradict each other, or an output could not be written. */
void check_run_options(const run_options *options);

/* Fails if an option was given that this model or case has no use for. */
void refuse_if(bool given, const char *option, const char *model);

/* The same for all that only `flow` takes. */
void refuse_flow_options(const char *model, const run_options *options);

/* The file that --geometry names, or NULL. */
const char *geometry_file(const run_options *options);

/* Whether --init stands in for the geometry. */
bool start_is_geometry(const run_options *options);

/* How to read --init. */
geometry_options start_file(const run_options *options);

/* That of --precision, or else of the start, which may be NULL. */
tufa_type choose_precision(const run_options *options, const tufa_volume *start);

/* A run of one stencil. */
typedef struct {
    const model *model;
    model_params params;
    int64_t steps;
    tufa_type precision;
    boundary_list boundaries;
    picture_list pictures;
    tufa_volume *mask;
    tufa_volume *labels, *start, *speeds; /* each may be NULL */
} job;

/* Reads the inputs and fills in the defaults. Fails if anything is amiss, the outputs included. */
job prepare_job(const model *model, const run_options *options);

/* Frees the volumes, which a run no longer needs once its fields exist. */
void release_volumes(job *job);

#endif
