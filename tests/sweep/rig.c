#include "sweep/rig.h"

#include <math.h>
#include <stdio.h>

rig rig_make(tufa_context *context, const problem *problem)
{
    const problem_spec *spec = &problem->spec;
    const scene *scene = &problem->scene;
    rig made = {.problem = problem, .context = context, .grid = scene_grid(scene, context)};
    tufa_sweep_options *options = &made.options;
    for (int c = 0; c < spec->stencil->spec.coefficients; c++)
        options->coefficients[c] =
            scene_field(scene, made.grid, spec->coefficient_types[c], 1, problem->coefficients[c]);
    if (problem->has_regions)
        options->labels = scene_field(scene, made.grid, TUFA_U8, 1, problem->labels);
    options->boundaries = spec->boundaries;
    options->boundary_count = problem->boundary_count;
    options->first_step = spec->first_step;
    return made;
}

static void stop(rig *rig)
{
    tufa_sweep_destroy(rig->sweep);
    rig->sweep = nullptr;
    for (int i = 0; i < 2; i++) {
        tufa_field_destroy(rig->options.fields[i]);
        rig->options.fields[i] = nullptr;
    }
}

void rig_free(rig *rig)
{
    stop(rig);
    tufa_field_destroy(rig->options.coefficients[0]);
    tufa_field_destroy(rig->options.coefficients[1]);
    tufa_field_destroy(rig->options.labels);
    tufa_grid_destroy(rig->grid);
}

static tufa_status restart(rig *rig, tufa_method method)
{
    const problem *problem = rig->problem;
    const problem_spec *spec = &problem->spec;
    const int first = problem->components - spec->split;
    stop(rig);
    rig->options.fields[0] = scene_field(&problem->scene, rig->grid, spec->type, first, problem->initial);
    if (spec->split)
        rig->options.fields[1] = scene_field(&problem->scene, rig->grid, spec->type, spec->split,
                                             problem->initial + first * problem->scene.cells);
    rig->options.method = method;
    return tufa_sweep_create(rig->grid, spec->stencil, &rig->options, &rig->sweep);
}

void rig_start(rig *rig, tufa_method method)
{
    ASSERT_OK(rig->context, restart(rig, method));
}

static bool gpu_can_fuse(const problem *problem)
{
    const tufa_stencil_spec *declared = &problem->spec.stencil->spec;
    const int lane = problem->spec.type == TUFA_F32 || problem->spec.type == TUFA_U8 ? 4 : 8;
    return problem->scene.options.dims > 1 && (declared->radius == 1 || declared->radius == 2) &&
           (problem->components + declared->coefficients) * lane <= 16;
}

static bool serves(const rig *rig, tufa_method method)
{
    const bool on_gpu = tufa_context_backend(rig->context) == TUFA_BACKEND_CUDA;
    switch (method) {
    case TUFA_METHOD_FUSED: return !on_gpu || gpu_can_fuse(rig->problem);
    case TUFA_METHOD_INDEX_TILE:
    case TUFA_METHOD_WHOLE_BLOCK: return on_gpu;
    case TUFA_METHOD_CHECKED: return !on_gpu;
    default: return true;
    }
}

bool rig_start_next(rig *rig, int *cursor)
{
    static const tufa_method methods[] = {TUFA_METHOD_INDEX_TILE, TUFA_METHOD_WHOLE_BLOCK,
                                          TUFA_METHOD_ONE_STEP,   TUFA_METHOD_FUSED,
                                          TUFA_METHOD_CHECKED,    TUFA_METHOD_AUTO};
    while (*cursor < COUNT_OF(methods)) {
        const tufa_method method = methods[(*cursor)++];
        if (serves(rig, method)) {
            rig_start(rig, method);
            return true;
        }
        ASSERT_FAILS(rig->context, restart(rig, method), TUFA_UNSUPPORTED, "");
    }
    return false;
}

outcome rig_outcome(const rig *rig)
{
    const problem *problem = rig->problem;
    const scene *scene = &problem->scene;
    outcome result = {.values = test_allocate(problem->components * scene->cells, sizeof(double))};
    scene_read(scene, rig->options.fields[0], result.values);
    if (problem->spec.split)
        scene_read(scene, rig->options.fields[1],
                   result.values + (problem->components - problem->spec.split) * scene->cells);
    for (int i = 0; i < TUFA_MAX_REDUCTIONS && problem->spec.stencil->spec.reductions[i]; i++)
        result.reductions[i] = tufa_sweep_reduction(rig->sweep, i);
    return result;
}

void rig_assert_outcome(const rig *rig, const outcome *expected, double tolerance)
{
    const problem *problem = rig->problem;
    const tufa_stencil *stencil = problem->spec.stencil;
    char what[256];
    snprintf(what, sizeof what, "%s in %s by %s (%s), %d steps, %d boundaries, tolerance %g,", stencil->name,
             tufa_type_name(problem->spec.type), tufa_method_name(rig->options.method),
             tufa_context_device_name(rig->context), problem->spec.steps, problem->boundary_count, tolerance);

    const outcome actual = rig_outcome(rig);
    scene_assert_close(&problem->scene, problem->components, actual.values, expected->values, tolerance,
                       what);
    free(actual.values);
    for (int i = 0; i < TUFA_MAX_REDUCTIONS; i++) {
        const double terms = stencil->spec.reductions[i] == TUFA_SUM ? (double)problem->scene.cells : 1;
        const double got = actual.reductions[i], wanted = expected->reductions[i];
        if (got != wanted && !(fabs(got - wanted) <= tolerance * terms))
            cr_assert_fail("%s on %s: reduction %d is %.17g, not %.17g", what, problem->scene.name, i, got,
                           wanted);
    }
}
