/* tufa tortuosity: steady diffusion through a phase. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "batch.h"

enum {
    UPDATES_A_CELL = 1500,
};

typedef struct {
    int count;
    tufa_phase items[TUFA_MAX_PHASES];
} diffusivity_list;

static const char *const convention_names[] = {[TUFA_CONVENTION_FACE] = "face",
                                               [TUFA_CONVENTION_CENTRE] = "centre"};

static const char *const columns[] = {
    "file",
    "axis",
    "status",
    "tortuosity",
    "relative_diffusivity",
    "formation_factor",
    "porosity",
    "connected_porosity",
    "convention",
    "error_estimate",
    "iterations",
    "seconds",
    LAST_BATCH_COLUMNS,
};

static const char *parse_convention(const char *text, void *target)
{
    const char *name = strcmp(text, "center") == 0 ? "centre" : text;
    for (int convention = 0; convention < COUNT_OF(convention_names); convention++)
        if (strcmp(name, convention_names[convention]) == 0) {
            *(tufa_convention *)target = convention;
            return nullptr;
        }
    return "face or centre";
}

static void add_phase(diffusivity_list *list, tufa_phase phase)
{
    if (list->count == TUFA_MAX_PHASES)
        fail(EXIT_BAD_INPUT, "--phase and --diffusivity may name at most %d values or ranges",
             TUFA_MAX_PHASES);
    list->items[list->count++] = phase;
}

static const char *parse_diffusivity(const char *text, void *target)
{
    const char *const expected = "V=D or LO:HI=D, between commas, with a finite D from 0 up";
    do {
        tufa_phase phase;
        if (!scan_range(&text, &phase.values) || !scan_word(&text, "=") ||
            !scan_number(&text, &phase.diffusivity) || phase.diffusivity < 0 || isinf(phase.diffusivity))
            return expected;
        add_phase(target, phase);
    } while (scan_word(&text, ","));
    return *text ? expected : nullptr;
}

/* What --phase names conducts with 1, unless --diffusivity says otherwise. */
static diffusivity_list merge_phases(const phase_list *phase, const diffusivity_list *given)
{
    diffusivity_list all = {};
    for (int i = 0; i < phase->count; i++)
        add_phase(&all, (tufa_phase){phase->ranges[i], 1});
    for (int i = 0; i < given->count; i++)
        add_phase(&all, given->items[i]);
    return all;
}

static phase_list conducting_values(const diffusivity_list *phases)
{
    phase_list values = {};
    for (int i = 0; i < phases->count; i++)
        if (phases->items[i].diffusivity > 0)
            values.ranges[values.count++] = phases->items[i].values;
    if (phases->count && !values.count)
        fail(EXIT_BAD_INPUT, "nothing conducts: every --diffusivity is 0, and there is no --phase");
    return values;
}

static json_t *result_to_json(const tufa_tortuosity_result *result)
{
    json_t *object = json_object();
    json_object_set_new(object, "status", json_string(tufa_outcome_name(result->outcome)));
    json_object_set_new(object, "tortuosity", number_to_json(result->tortuosity));
    json_object_set_new(object, "relative_diffusivity", number_to_json(result->relative_diffusivity));
    json_object_set_new(object, "formation_factor", number_to_json(result->formation_factor));
    json_object_set_new(object, "porosity", number_to_json(result->porosity));
    json_object_set_new(object, "connected_porosity", number_to_json(result->connected_porosity));
    json_object_set_new(object, "error_estimate", number_to_json(result->error_estimate));
    json_object_set_new(object, "iterations", json_integer(result->iterations));
    return object;
}

static void put_in_words(const tufa_tortuosity_result *result, tufa_convention convention,
                         axis_answer *answer)
{
    snprintf(answer->words, sizeof answer->words,
             "tortuosity %.6g (%s), relative diffusivity %.6g, formation factor %.6g\n"
             "     porosity %.6g, connected %.6g; %s, error estimate %.1e, %d iterations",
             result->tortuosity, convention_names[convention], result->relative_diffusivity,
             result->formation_factor, result->porosity, result->connected_porosity,
             tufa_outcome_name(result->outcome), result->error_estimate, result->iterations);
}

static tufa_status solve(const void *settings, tufa_context *context, const tufa_volume *volume, int axis,
                         axis_answer *answer)
{
    tufa_tortuosity_options options = *(const tufa_tortuosity_options *)settings;
    options.axis = axis;
    drop_absent_axes(options.periodic, volume->dims);
    tufa_tortuosity_result result;
    const tufa_status status = tufa_tortuosity_solve(context, volume, &options, &result);
    if (!has_result(status))
        return status;
    answer->report = result_to_json(&result);
    put_in_words(&result, options.convention, answer);
    answer->fields[SCALAR_FIELD] = result.concentration;
    answer->fields[VECTOR_FIELD] = result.flux;
    return status;
}

static double cost(const void *settings [[maybe_unused]], const tufa_volume *mask)
{
    return (double)count_active(mask) * UPDATES_A_CELL;
}

static void summarize(const void *settings, const json_t *axes [[maybe_unused]], json_t *report)
{
    const tufa_tortuosity_options *options = settings;
    json_object_set_new(report, "convention", json_string(convention_names[options->convention]));
}

int command_tortuosity(int argc, char **argv)
{
    batch_options batch = batch_defaults();
    tufa_tortuosity_options settings = tufa_tortuosity_defaults();
    diffusivity_list given = {};
    const option_spec options[] = {
        PHASE_OPTION(&batch.geometry),
        {"diffusivity", "V=D[,...]", "values or ranges that conduct, and how well; may be repeated",
         parse_diffusivity, &given},
        {"convention", "face|centre", "where the two ends are held (default: face)", parse_convention,
         &settings.convention},
        SIDES_OPTION(settings.periodic),
        {"tolerance", "E", "the relative error allowed (default: 1e-4)", parse_tolerance,
         &settings.tolerance},
        {"max-iterations", "N", "give up after so many (default: 200)", parse_limit,
         &settings.max_iterations},
        BATCH_OPTIONS(&batch),
        FIELD_OPTIONS(&batch.fields, "concentration", "flux"),
    };
    const command_spec command = {
        "tortuosity FILE... [OPTION...]",
        "Solves steady diffusion between opposite faces of each volume, and carries on past a bad "
        "file.\n" BATCH_NAMES_HELP "  tufa tortuosity rock.tif --phase 0 --axis z --png rock.png\n"
        "  tufa tortuosity scans/*.tif --diffusivity 0=1,170=0.1 --csv table.csv",
        options,
        COUNT_OF(options),
        argc,
    };
    parse_batch_command(&command, argc, argv, &batch);

    const diffusivity_list phases = merge_phases(&batch.geometry.phase, &given);
    batch.geometry.phase = conducting_values(&phases);
    settings.phases = phases.count ? phases.items : nullptr;
    settings.phase_count = phases.count;
    settings.keep_fields = wants_fields(&batch.fields);
    return run_batch(&batch, &(batch_solver){&settings, OPEN_ITERATIONS, columns, cost, solve, summarize});
}
