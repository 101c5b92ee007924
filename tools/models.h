/* The models that `tufa run` steps. A new one is a row in the table in models.c. */
#ifndef TOOLS_MODELS_H
#define TOOLS_MODELS_H

#include "settings.h"

enum {
    MAX_MODEL_COMPONENTS = 4,
    MAX_MODEL_PARAMETERS = 8,
    CHOSEN_TO_FIT = -1,
};

/* The wave's own parameters, and the settings that they are worked out from. */
typedef struct {
    tufa_wave_params params;
    double courant, wavelength;
    double layer, at[3]; /* each may be CHOSEN_TO_FIT */
} wave_settings;

/* Room for any model's parameters. */
typedef union {
    tufa_heat_params heat;
    tufa_gray_scott_params gray_scott;
    tufa_box_heat_params box;
    tufa_allen_cahn_params allen_cahn;
    wave_settings wave;
} model_params;

typedef struct {
    const char *name, *summary;
    const tufa_stencil *stencil;
    const char *components[MAX_MODEL_COMPONENTS];
    int drawn; /* the component that a picture shows */
    int64_t steps;
    model_parameter parameters[MAX_MODEL_PARAMETERS + 1];

    /* Whether it starts from zero, fed by the value 1 past the low-x face, wherever that face is open. */
    bool has_inlet;
    /* Its start otherwise; NULL for zero. */
    void (*start)(const tufa_box *box, tufa_point cell, float *values);
    const char *start_in_words;
} model;

/* Fails if there is none of that name. */
const model *find_model(const char *name);

/* The values in each cell. */
int count_components(const model *model);

/* Lists the models and their parameters on standard output. */
void list_models(bool json);

/* The model's defaults, changed by each NAME=VALUE. */
model_params set_parameters(const model *model, const text_list *settings);

#endif
