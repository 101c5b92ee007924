#include "parameters.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../command.h"

static const char summary[] =
    "incompressible flow by lattice Boltzmann, in lattice units; defaults suit the case";

static const char *const case_names[] = {
    [CAVITY_CASE] = "cavity", [CYLINDER_CASE] = "cylinder", [VOLUME_CASE] = "volume"};

static const char *const collision_names[] = {
    [TUFA_TRT] = "trt", [TUFA_BGK] = "bgk", [TUFA_REGULARIZED] = "regularized"};

static const char *const lattice_names[] = {"d2q9", "d3q19", "d3q27"};
static const tufa_velocity_set *const lattices[] = {&tufa_d2q9, &tufa_d3q19, &tufa_d3q27};

const char *case_name(flow_case kind)
{
    return case_names[kind];
}

const char *collision_name(tufa_collision collision)
{
    return collision_names[collision];
}

const char *lattice_name(const tufa_velocity_set *lattice)
{
    int i = COUNT_OF(lattice_names) - 1;
    while (i > 0 && lattices[i]->count != lattice->count)
        i--;
    return lattice_names[i];
}

const char *parse_case(const char *text, void *target)
{
    return find_name(text, case_names, CASE_COUNT, target) ? nullptr : "cavity, cylinder or volume";
}

static const char *parse_collision(const char *text, void *target)
{
    return find_name(text, collision_names, COUNT_OF(collision_names), target) ? nullptr
                                                                               : "trt, bgk or regularized";
}

static const char *parse_lattice(const char *text, void *target)
{
    int index;
    if (!find_name(text, lattice_names, COUNT_OF(lattice_names), &index))
        return "d2q9, d3q19 or d3q27";
    *(const tufa_velocity_set **)target = lattices[index];
    return nullptr;
}

static const char *parse_amount(const char *text, void *target)
{
    double *value = target;
    return scan_number(&text, value) && !*text && *value >= 0 && isfinite(*value)
               ? nullptr
               : "a finite number from 0 up";
}

static const char *parse_force(const char *text, void *target)
{
    const char *const expected = "one finite number, or one for each axis between commas";
    force_list force = {};
    do {
        double *value = &force.values[force.count];
        if (force.count++ == 3 || !scan_number(&text, value) || isinf(*value))
            return expected;
    } while (scan_word(&text, ","));
    *(force_list *)target = force;
    return *text ? expected : nullptr;
}

static const struct parameter {
    const char *name, *help;
    option_parser parse;
    size_t offset;
} parameters[] = {
    {"case", "cavity, cylinder, or volume (the default with --geometry); also --case", parse_case,
     offsetof(flow_parameters, kind)},
    {"reynolds", "velocity * length / viscosity; give at most two of the three", parse_positive,
     offsetof(flow_parameters, reynolds)},
    {"velocity", "of the lid, or the mean at the inlet; keep it below 0.15", parse_positive,
     offsetof(flow_parameters, velocity)},
    {"viscosity", "kinematic: (relaxation time - 1/2) / 3", parse_positive,
     offsetof(flow_parameters, viscosity)},
    {"pressure_drop", "from one face of a volume to the other", parse_amount,
     offsetof(flow_parameters, pressure_drop)},
    {"force", "on each cell of a volume: along --axis, or X,Y[,Z]", parse_force,
     offsetof(flow_parameters, force)},
    {"collision", "trt, bgk or regularized", parse_collision, offsetof(flow_parameters, collision)},
    {"smagorinsky", "the constant of the eddy viscosity, such as 0.15", parse_amount,
     offsetof(flow_parameters, smagorinsky)},
    {"lattice", "d2q9, d3q19 or d3q27", parse_lattice, offsetof(flow_parameters, lattice)},
};

static void apply_setting(const char *setting, flow_parameters *values)
{
    char names[256] = "";
    for (const struct parameter *row = parameters; row < parameters + COUNT_OF(parameters); row++) {
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s", row->name);
        const char *text = setting;
        if (!scan_word(&text, row->name) || !scan_word(&text, "="))
            continue;
        const char *expected = row->parse(text, (char *)values + row->offset);
        if (expected)
            fail(EXIT_BAD_INPUT, "--set %s takes %s, not '%s'", row->name, expected, text);
        return;
    }
    fail(EXIT_BAD_INPUT, "--set takes NAME=VALUE, not '%s'; flow has:%s", setting, names);
}

flow_parameters parse_flow_parameters(const text_list *settings)
{
    flow_parameters values = {.kind = NOT_GIVEN, .collision = NOT_GIVEN, .pressure_drop = NAN};
    for (int i = 0; i < settings->count; i++)
        apply_setting(settings->items[i], &values);
    if (values.reynolds && values.velocity && values.viscosity)
        fail(EXIT_BAD_INPUT, "set at most two of reynolds, velocity and viscosity: they fix the third");
    return values;
}

void print_flow_model(void)
{
    printf("%-12s%s\n", FLOW_MODEL, summary);
    for (int i = 0; i < COUNT_OF(parameters); i++)
        printf("%12s%-15s%s\n", "", parameters[i].name, parameters[i].help);
}

json_t *flow_model_to_json(void)
{
    json_t *defaults = json_object();
    for (int i = 0; i < COUNT_OF(parameters); i++)
        json_object_set_new(defaults, parameters[i].name, json_null());
    return json_pack("{s:s, s:s, s:o}", "name", FLOW_MODEL, "summary", summary, "parameters", defaults);
}
