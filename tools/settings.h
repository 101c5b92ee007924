/* The numbers that --set NAME=VALUE changes. */
#ifndef TOOLS_SETTINGS_H
#define TOOLS_SETTINGS_H

#include <jansson.h>

#include "options.h"

typedef struct {
    const char *name; /* NULL ends a list */
    size_t offset;    /* of a double among the values */
    double initial;
    const char *help;
} model_parameter;

/* Gives each parameter its initial value, and then applies the settings. Messages name the `owner`. */
void apply_settings(const char *owner, const model_parameter *parameters, const text_list *settings,
                    void *values);

double parameter_value(const model_parameter *parameter, const void *values);

json_t *settings_to_json(const model_parameter *parameters, const void *values);

#endif
