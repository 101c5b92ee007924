/* tufa permeability: creeping flow through a phase. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "batch.h"

enum {
    STEPS_A_SOLVE = 300, /* with its multigrid solves counted as steps; pores more cells wide take more */
};

static const char *const columns[] = {
    "file",
    "axis",
    "status",
    "permeability_voxel2",
    "permeability_m2",
    "permeability_md",
    "porosity",
    "connected_porosity",
    "sides",
    "refinement",
    "precision",
    "relaxation_time",
    "magic",
    "error_estimate",
    "steps",
    "seconds",
    LAST_BATCH_COLUMNS,
};

static const char *parse_step_limit(const char *text, void *target)
{
    return !parse_count(text, target) && *(int64_t *)target > 0 ? nullptr : "a whole number from 1 up";
}

static const char *parse_relaxation_time(const char *text, void *target)
{
    const double *time = target;
    return !parse_positive(text, target) && *time > 0.5 && *time <= 1e4 ? nullptr
                                                                        : "a number above 0.5, up to 10000";
}

static const char *parse_magic(const char *text, void *target)
{
    const double *magic = target;
    return !parse_positive(text, target) && *magic >= 0.01 && *magic <= 1 ? nullptr
                                                                          : "a number from 0.01 to 1";
}

static const char *name_sides(const tufa_permeability_options *options, int dims)
{
    int wrapped = 0;
    for (int axis = 0; axis < dims; axis++)
        wrapped += axis != options->axis && options->periodic[axis];
    return wrapped == 0 ? "no-slip" : wrapped == dims - 1 ? "periodic" : "mixed";
}

static json_t *result_to_json(const tufa_permeability_result *result, const char *sides)
{
    json_t *object = json_object();
    json_object_set_new(object, "status", json_string(tufa_outcome_name(result->outcome)));
    json_object_set_new(object, "permeability_voxel2", number_to_json(result->voxel2));
    json_object_set_new(object, "permeability_m2", number_to_json(result->m2));
    json_object_set_new(object, "permeability_md", number_to_json(result->millidarcy));
    json_object_set_new(object, "porosity", number_to_json(result->porosity));
    json_object_set_new(object, "connected_porosity", number_to_json(result->connected_porosity));
    json_object_set_new(object, "sides", json_string(sides));
    json_object_set_new(object, "refinement", json_integer(result->refinement));
    json_object_set_new(object, "precision", json_string(tufa_type_name(result->type)));
    json_object_set_new(object, "relaxation_time", number_to_json(result->relaxation_time));
    json_object_set_new(object, "magic", number_to_json(result->magic));
    json_object_set_new(object, "error_estimate", number_to_json(result->error_estimate));
    json_object_set_new(object, "steps", json_integer(result->steps));
    return object;
}

static void put_in_words(const tufa_permeability_result *result, const char *sides, axis_answer *answer)
{
    char physical[64] = "";
    if (!isnan(result->m2))
        snprintf(physical, sizeof physical, " = %.5g m^2 = %.5g mD", result->m2, result->millidarcy);
    snprintf(answer->words, sizeof answer->words,
             "permeability %.5g voxel^2%s (%s sides)\n"
             "     porosity %.6g, connected %.6g; %s, error estimate %.1e, %" PRId64 " steps in %s",
             result->voxel2, physical, sides, result->porosity, result->connected_porosity,
             tufa_outcome_name(result->outcome), result->error_estimate, result->steps,
             tufa_type_name(result->type));
}

static tufa_status solve(const void *settings, tufa_context *context, const tufa_volume *volume, int axis,
                         axis_answer *answer)
{
    tufa_permeability_options options = *(const tufa_permeability_options *)settings;
    options.axis = axis;
    drop_absent_axes(options.periodic, volume->dims);
    tufa_permeability_result result;
    const tufa_status status = tufa_permeability_solve(context, volume, &options, &result);
    if (!has_result(status))
        return status;
    const char *sides = name_sides(&options, volume->dims);
    answer->report = result_to_json(&result, sides);
    put_in_words(&result, sides, answer);
    answer->fields[SCALAR_FIELD] = result.pressure;
    answer->fields[VECTOR_FIELD] = result.velocity;
    return status;
}

/* The solver cuts each voxel into cubes, --refine of them along its shortest edge. */
static double cells_along_voxel(const tufa_permeability_options *options, const tufa_volume *mask, int axis)
{
    double shortest = INFINITY;
    for (int edge = 0; edge < mask->dims; edge++)
        shortest = fmin(shortest, mask->voxel[edge]);
    return fmax(options->refinement, 1) * (shortest > 0 ? mask->voxel[axis] / shortest : 1);
}

static double cost(const void *settings, const tufa_volume *mask)
{
    const tufa_permeability_options *options = settings;
    double cells = count_active(mask);
    for (int axis = 0; axis < mask->dims; axis++)
        cells *= cells_along_voxel(options, mask, axis);
    const double steps = STEPS_A_SOLVE * fmax(options->refinement, 1);
    return cost_of_lattice(mask->dims == 2 ? &tufa_d2q9 : &tufa_d3q19, cells, steps);
}

static json_t *sides_over_axes(const json_t *axes)
{
    json_t *common = json_null();
    for (int axis = 0; axis < 3; axis++) {
        json_t *sides = json_object_get(json_object_get(axes, axis_name(axis)), "sides");
        if (sides && !json_is_null(common) && !json_equal(sides, common))
            return json_string("mixed");
        common = sides ? sides : common;
    }
    return json_incref(common);
}

static void summarize(const void *settings [[maybe_unused]], const json_t *axes, json_t *report)
{
    json_object_set_new(report, "sides", sides_over_axes(axes));
}

int command_permeability(int argc, char **argv)
{
    batch_options batch = batch_defaults();
    tufa_permeability_options settings = tufa_permeability_defaults();
    const option_spec options[] = {
        PHASE_OPTION(&batch.geometry),
        SIDES_OPTION(settings.periodic),
        {"tolerance", "E", "the relative error allowed (default: 0.005)", parse_tolerance,
         &settings.tolerance},
        {"max-steps", "N", "give up after so many (default: 1000000)", parse_step_limit, &settings.max_steps},
        {"precision", "f16|f32|f64", "of the populations (default: f32)", parse_storage, &settings.type},
        {"refine", "N", "cells along a voxel's shortest edge (default: 1 for cubes)", parse_limit,
         &settings.refinement},
        {"relaxation-time", "T", "above 0.5; it changes only the time taken (default: to suit the sample)",
         parse_relaxation_time, &settings.relaxation_time},
        {"magic", "M", "TRT's magic number (default: 0.1875, and down to 0.05 for coarse voxels)",
         parse_magic, &settings.magic},
        BATCH_OPTIONS(&batch),
        FIELD_OPTIONS(&batch.fields, "pressure", "velocity"),
    };
    const command_spec command = {
        "permeability FILE... [OPTION...]",
        "Solves creeping flow between opposite faces of each volume, and carries on past a bad "
        "file.\n" BATCH_NAMES_HELP
        "  tufa permeability rock.tif --phase 0 --voxel 5.345um --axis z --png-velocity rock.png\n"
        "  tufa permeability scans/*.tif --phase 0 --csv table.csv",
        options,
        COUNT_OF(options),
        argc,
    };
    parse_batch_command(&command, argc, argv, &batch);

    const phase_list *pores = &batch.geometry.phase;
    if (pores->count > TUFA_MAX_PHASES)
        fail(EXIT_BAD_INPUT, "--phase may name at most %d values or ranges", TUFA_MAX_PHASES);
    settings.pores = pores->count ? pores->ranges : nullptr;
    settings.pore_count = pores->count;
    settings.keep_fields = wants_fields(&batch.fields);
    return run_batch(&batch, &(batch_solver){&settings, FORECAST_STEPS, columns, cost, solve, summarize});
}
