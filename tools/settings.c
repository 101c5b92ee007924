#include "settings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "command.h"

static void apply_setting(const char *owner, const model_parameter *parameters, const char *setting,
                          char *values)
{
    for (const model_parameter *parameter = parameters; parameter->name; parameter++) {
        const char *text = setting;
        if (!scan_word(&text, parameter->name) || !scan_word(&text, "="))
            continue;
        double value;
        if (!scan_number(&text, &value) || *text || isinf(value))
            fail(EXIT_BAD_INPUT, "--set %s: the value is not a finite number", setting);
        memcpy(values + parameter->offset, &value, sizeof value);
        return;
    }
    char names[256] = "";
    for (const model_parameter *parameter = parameters; parameter->name; parameter++)
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s", parameter->name);
    fail(EXIT_BAD_INPUT, "--set takes NAME=VALUE, not '%s'; %s has:%s", setting, owner, names);
}

void apply_settings(const char *owner, const model_parameter *parameters, const text_list *settings,
                    void *values)
{
    for (const model_parameter *parameter = parameters; parameter->name; parameter++)
        memcpy((char *)values + parameter->offset, &parameter->initial, sizeof parameter->initial);
    for (int i = 0; i < settings->count; i++)
        apply_setting(owner, parameters, settings->items[i], values);
}

double parameter_value(const model_parameter *parameter, const void *values)
{
    double value;
    memcpy(&value, (const char *)values + parameter->offset, sizeof value);
    return value;
}

json_t *settings_to_json(const model_parameter *parameters, const void *values)
{
    json_t *object = json_object();
    for (const model_parameter *parameter = parameters; parameter->name; parameter++)
        json_object_set_new(object, parameter->name, number_to_json(parameter_value(parameter, values)));
    return object;
}
