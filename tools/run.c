/* tufa run: steps a model, and writes what comes of it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "flow/run.h"
#include "fronts/run.h"
#include "job.h"
#include "run_report.h"
#include "start.h"
#include "wave.h"

typedef struct {
    tufa_context *context;
    tufa_grid *grid;
    tufa_field *field;
    tufa_sweep *sweep;
    run_facts facts;
    tufa_field_summary summaries[MAX_MODEL_COMPONENTS];
} simulation;

static void create_field(simulation *run, const job *job, const run_options *options)
{
    const model *model = job->model;
    check(run->context, tufa_field_create(run->grid, job->precision, count_components(model), &run->field));
    if (job->start)
        import_start(run->field, job->start, options->init);
    else if (model->start && (!model->has_inlet || job->boundaries.count == 0))
        generate_start(run->field, model);
    if (job->start && model->stencil == &tufa_allen_cahn)
        check_phase_start(run->field, &job->params.allen_cahn, options->init);
}

static void create_sweep(simulation *run, const job *job, tufa_method method, tufa_field *coefficient)
{
    tufa_sweep_options options = tufa_sweep_defaults(run->field);
    options.boundaries = job->boundaries.items;
    options.boundary_count = job->boundaries.count;
    options.method = method;
    options.coefficients[0] = coefficient;
    if (job->labels) {
        check(run->context, tufa_field_create(run->grid, TUFA_U8, 1, &options.labels));
        check(run->context, tufa_field_import(options.labels, 0, &job->labels->array));
    }
    check(run->context, tufa_sweep_create(run->grid, job->model->stencil, &options, &run->sweep));
    tufa_field_destroy(options.labels);
}

static simulation set_up(job *job, const run_options *options)
{
    announce_grid(job->mask, options->periodic);
    simulation run = {.context =
                          open_context(options->backend, (double)count_active(job->mask) * job->steps)};
    run.grid = build_grid(run.context, job->mask, options->periodic);
    run.facts = (run_facts){
        .model = job->model->name, .grid = run.grid, .precision = job->precision, .steps = job->steps};
    memcpy(run.facts.voxel, job->mask->voxel, sizeof run.facts.voxel);
    create_field(&run, job, options);
    tufa_field *speeds =
        job->model->stencil == &tufa_wave ? create_wave_speeds(job, options, run.grid) : nullptr;
    create_sweep(&run, job, options->method, speeds);
    tufa_field_destroy(speeds);
    release_volumes(job);
    return run;
}

static void step(simulation *run, const job *job)
{
    progress_meter meter;
    progress_start(&meter, run->context, tufa_grid_active_count(run->grid));
    const tufa_status status = tufa_sweep_run(run->sweep, &job->params, job->steps);
    run->facts.seconds = progress_stop(&meter, run->context);
    check(run->context, status);
    for (int f = 0; f < count_components(job->model); f++)
        check(run->context, tufa_field_summarize(run->field, f, &run->summaries[f]));
}

static void print_outcome(const simulation *run, const job *job)
{
    printf("%s, %s: %" PRId64 " steps in %.3g s, %.3g G updates/s (%s sweep)\n", job->model->name,
           tufa_type_name(job->precision), job->steps, run->facts.seconds, update_rate(&run->facts) * 1e-9,
           tufa_method_name(tufa_sweep_method(run->sweep)));
    for (int f = 0; f < count_components(job->model); f++)
        printf("%s: min %.6g, max %.6g, sum %.10g\n", job->model->components[f], run->summaries[f].min,
               run->summaries[f].max, run->summaries[f].sum);
}

static json_t *outcome_to_json(const simulation *run, const job *job, json_t *pictures)
{
    json_t *fields = json_array();
    for (int f = 0; f < count_components(job->model); f++) {
        const tufa_field_summary *summary = &run->summaries[f];
        json_array_append_new(fields,
                              json_pack("{s:s, s:o, s:o, s:o}", "name", job->model->components[f], "min",
                                        number_to_json(summary->min), "max", number_to_json(summary->max),
                                        "sum", number_to_json(summary->sum)));
    }
    json_t *object = facts_to_json(&run->facts);
    json_object_set_new(object, "parameters", settings_to_json(job->model->parameters, &job->params));
    json_object_set_new(object, "method", json_string(tufa_method_name(tufa_sweep_method(run->sweep))));
    json_object_set_new(object, "fields", fields);
    json_object_set(object, "pictures", pictures);
    return object;
}

static void run_model(const model *model, const run_options *options)
{
    job job = prepare_job(model, options);
    simulation run = set_up(&job, options);
    step(&run, &job);
    save_field(run.field, options->save);
    json_t *pictures = draw_field(run.field, &job.pictures);
    if (options->json)
        print_json(outcome_to_json(&run, &job, pictures));
    else
        print_outcome(&run, &job);
    json_decref(pictures);
    tufa_sweep_destroy(run.sweep);
    tufa_field_destroy(run.field);
    tufa_grid_destroy(run.grid);
    tufa_context_destroy(run.context);
}

int command_run(int argc, char **argv)
{
    run_options run = {
        .geometry = GEOMETRY_DEFAULTS,
        .steps = NOT_GIVEN,
        .precision = TUFA_TYPE_COUNT,
        .picture = {.slice = tufa_slice_defaults()},
        .flow = {.kind = NOT_GIVEN, .quantity = NOT_GIVEN, .view = NOT_GIVEN},
    };
    run.picture.slice.axis = run.picture.slice.component = NOT_GIVEN;
    const option_spec options[] = {
        GEOMETRY_OPTIONS(&run.geometry),
        {"periodic", "xyz", "the axes that wrap (default: none)", parse_periodic, run.periodic},
        {"steps", "N", "how many steps to take", parse_count, &run.steps},
        {"set", "NAME=VALUE", "a parameter of the model; may be repeated", parse_repeated, &run.settings},
        {"fix", "PLACE=VALUE", "hold a value at x-, x+, ..., z+, walls or label:V; may be repeated",
         parse_repeated, &run.fixes},
        {"precision", "f16|f32|f64", "by default f32, or f64 if --init is; f16 is for flow", parse_storage,
         &run.precision},
        {"init", "FILE.npy", "start from this field; NaN marks inactive cells", parse_text, &run.init},
        {"speed", "FILE", "for wave: the speed of sound in each cell (default: 1)", parse_text, &run.speed},
        {"save", "FILE.npy", "write the last field", parse_text, &run.save},
        {"png", "FILE.png", "draw one layer of it", parse_text, &run.picture.path},
        PICTURE_OPTIONS(&run.picture),
        FLOW_OPTIONS(&run.flow),
        FRONT_OPTIONS(&run.front),
        BACKEND_OPTION(&run.backend),
        METHOD_OPTION(&run.method),
        JSON_OPTION(&run.json),
    };
    const command_spec command = {
        "run [MODEL] [OPTION...]",
        "Steps a model. Without MODEL, lists the models and their parameters.\n\n"
        "  tufa run heat --geometry rock.tif --phase 0 --steps 2000 --png heat.png\n"
        "  tufa run gray-scott --size 400,400 --periodic xy --png pattern.png\n"
        "  tufa run level-set --size 128 --png sphere.png\n"
        "  tufa run life --pattern r-pentomino --steps 1103 --png life.png\n"
        "  tufa run flow --case cylinder --set reynolds=100 --quantity vorticity --png wake.png\n"
        "  tufa run flow --geometry rock.tif --phase 0 --axis z --save velocity.npy",
        options,
        COUNT_OF(options),
        1,
    };
    const char *name = argv[parse_command_line(&command, argc, argv)];
    if (name)
        refuse_front_options(name, &run);
    refuse_if(run.speed && name && strcmp(name, "wave") != 0, "--speed", name);
    if (name && strcmp(name, FLOW_MODEL) == 0)
        run_flow(&run);
    else if (name && find_front_model(name))
        find_front_model(name)->run(&run);
    else if (name)
        run_model(find_model(name), &run);
    else if (argc > 1 + run.json)
        fail(EXIT_BAD_INPUT, "name a model to run; 'tufa run' lists them");
    else
        list_models(run.json);
    return EXIT_ANSWERED;
}
