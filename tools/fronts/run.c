#include "run.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const front_model *const models[] = {&level_set_model, &life_model};

void refuse_front_options(const char *name, const run_options *options)
{
    const front_model *model = find_front_model(name);
    refuse_if(options->front.motion && model != &level_set_model, "--motion", name);
    refuse_if(options->front.pattern && model != &life_model, "--pattern", name);
    refuse_if(options->front.rule && model != &life_model, "--rule", name);
}

const front_model *find_front_model(const char *name)
{
    for (int i = 0; i < COUNT_OF(models); i++)
        if (strcmp(name, models[i]->name) == 0)
            return models[i];
    return nullptr;
}

void print_front_models(void)
{
    for (int i = 0; i < COUNT_OF(models); i++) {
        printf("%-12s%s\n", models[i]->name, models[i]->summary);
        for (const model_parameter *parameter = models[i]->parameters; parameter->name; parameter++)
            printf("%12s%-15s%s\n", "", parameter->name, parameter->help);
    }
}

void append_front_models(json_t *list)
{
    for (int i = 0; i < COUNT_OF(models); i++) {
        json_t *defaults = json_object();
        for (const model_parameter *parameter = models[i]->parameters; parameter->name; parameter++)
            json_object_set_new(defaults, parameter->name, number_to_json(parameter->initial));
        json_array_append_new(list, json_pack("{s:s, s:s, s:o}", "name", models[i]->name, "summary",
                                              models[i]->summary, "parameters", defaults));
    }
}

void check_front_options(const front_model *model, const run_options *options)
{
    refuse_if(options->fixes.count, "--fix", model->name);
    refuse_if(options->method != TUFA_METHOD_AUTO, "--method", model->name);
    refuse_if(options->picture.slice.component > 0, "--component", model->name);
    refuse_if(options->init && options->geometry.source, "--geometry", "a run from --init");
    refuse_if(options->init && options->geometry.size.dims, "--size", "a run from --init");
    refuse_if(!options->init && !geometry_file(options) && has_crop(&options->geometry), "--crop",
              "a run without a file");
    refuse_flow_options(model->name, options);
    check_run_options(options);
}

tufa_volume *load_front(tufa_context *context, const front_model *model, const run_options *options)
{
    const geometry_options file = start_file(options);
    tufa_volume *start = load_volume(context, &file);
    if (start->array.components != 1)
        fail(EXIT_BAD_INPUT, "%s starts from 1 value a cell, but %s has %d", model->name, options->init,
             start->array.components);
    say("start: %s", options->init);
    return start;
}

picture_list plan_front_pictures(tufa_context *context, const run_options *options, tufa_box box,
                                 tufa_range range)
{
    picture_options picture = options->picture;
    picture.slice.component = 0;
    if (picture.slice.axis == NOT_GIVEN)
        picture.slice.axis = tufa_slice_defaults().axis;
    if (picture.slice.range.lo == picture.slice.range.hi)
        picture.slice.range = range;
    return plan_pictures(&picture, &(tufa_volume){.array.box = box, .context = context},
                         options->init ? options->init : geometry_file(options));
}

void start_front_progress(progress_meter *meter, const tufa_grid *grid)
{
    progress_start(meter, tufa_grid_context(grid), tufa_grid_active_count(grid));
    tufa_context_set_progress(tufa_grid_context(grid), nullptr, nullptr);
}

json_t *report_front(const run_facts *facts, double cell_steps, const tufa_field *field,
                     const run_options *options, picture_list *pictures)
{
    tufa_box bounds;
    check(tufa_grid_context(facts->grid), tufa_grid_bounds(facts->grid, &bounds));
    for (picture *drawn = pictures->items; drawn < pictures->items + pictures->count; drawn++) {
        const int axis = drawn->slice.axis;
        if (drawn->slice.layer == TUFA_MIDDLE_LAYER && tufa_box_volume(&bounds))
            drawn->slice.layer = bounds.lo[axis] + (int32_t)(tufa_box_extent(&bounds, axis) / 2);
    }
    save_field(field, options->save);
    json_t *report = facts_to_json(facts);
    json_object_set_new(report, "pictures", draw_field(field, pictures));
    json_object_set_new(report, "rate", number_to_json(cell_steps / facts->seconds));
    json_object_set_new(report, "bounds",
                        json_pack("{s:[iii], s:[iii]}", "lo", bounds.lo[0], bounds.lo[1], bounds.lo[2], "hi",
                                  bounds.hi[0], bounds.hi[1], bounds.hi[2]));
    if (tufa_grid_is_unbounded(facts->grid))
        json_object_set_new(report, "shape", shape_to_json(&bounds));
    return report;
}
