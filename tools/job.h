/* A run's command line, and all that is worked out from it on the host before a back end is chosen. */
#ifndef TOOLS_JOB_H
#define TOOLS_JOB_H

#include "boundaries.h"
#include "geometry.h"
#include "pictures.h"

typedef struct {
    geometry_options geometry;
    bool periodic[3];
    int64_t steps; /* or NOT_GIVEN */
    text_list settings, fixes;
    tufa_type precision; /* or TUFA_TYPE_COUNT */
    const char *init, *save;
    picture_options picture; /* its component may be NOT_GIVEN */
    tufa_backend backend;
    tufa_method method;
    bool json;
} run_options;

typedef struct {
    const model *model;
    model_params params;
    int64_t steps;
    tufa_type precision;
    boundary_list boundaries;
    picture_list pictures;
    double voxel[3];
    tufa_volume *mask;
    tufa_volume *labels, *start; /* each may be NULL */
} job;

/* Reads the inputs and fills in the defaults. Fails if anything is amiss, the outputs included. */
job prepare_job(const model *model, const run_options *options);

/* Frees the volumes, which a run no longer needs once its fields exist. */
void release_volumes(job *job);

#endif
