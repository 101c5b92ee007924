/* A sweep that has lived through edits gives the bits of a new one on a new grid. */
#include <math.h>

#include "sweep/rig.h"
#include "sweep/trial.h"

enum {
    ROUNDS = 6,
};

static tufa_status edit_for_round(const rig *rig, int round)
{
    const scene *scene = &rig->problem->scene;
    tufa_box middle = scene->options.box;
    for (int axis = 0; axis < scene->options.dims; axis++) {
        middle.lo[axis] += (int32_t)tufa_box_extent(&middle, axis) / 3;
        middle.hi[axis] -= 1;
    }
    const tufa_selection high = {rig->options.fields[0], .lo = 0.97, .hi = 1};
    switch (round) {
    case 0: return tufa_grid_remove_box(rig->grid, &middle);
    case 1: return tufa_grid_add_box(rig->grid, &scene->options.box);
    case 2:
        return tufa_grid_remove_cells(rig->grid, &(tufa_point){{middle.lo[0], middle.lo[1], middle.lo[2]}}, 1,
                                      TUFA_HOST_MEMORY);
    case 3: return tufa_grid_remove_selected(rig->grid, &high);
    case 4: return tufa_grid_remove_box(rig->grid, &scene->options.box);
    default: return tufa_grid_add_box(rig->grid, &middle);
    }
}

/* Makes the problem's arrays say what the rig now holds. */
static void read_back(const rig *rig, problem *problem)
{
    scene *scene = &problem->scene;
    const tufa_dense first = scene_array(scene, problem->initial, TUFA_F64, 1);
    ASSERT_OK(rig->context, tufa_field_export(rig->options.fields[0], 0, &first, NAN));
    for (int64_t i = 0; i < scene->cells; i++)
        scene->active[i] = !isnan(problem->initial[i]);
    free(problem->initial);
    problem->initial = rig_outcome(rig).values;
    for (int c = 0; c < problem->spec.stencil->spec.coefficients; c++)
        scene_read(scene, rig->options.coefficients[c], problem->coefficients[c]);
    if (problem->has_regions)
        scene_read(scene, rig->options.labels, problem->labels);
    problem->spec.first_step = tufa_sweep_step(rig->sweep);
}

static void assert_same_as_new(const rig *edited, problem *problem)
{
    read_back(edited, problem);
    ASSERT_OK(edited->context, tufa_sweep_run(edited->sweep, &trial_params, problem->spec.steps));
    rig fresh = rig_make(edited->context, problem);
    rig_start(&fresh, edited->options.method);
    ASSERT_OK(edited->context, tufa_sweep_run(fresh.sweep, &trial_params, problem->spec.steps));
    const outcome expected = rig_outcome(&fresh);
    rig_assert_outcome(edited, &expected, 0);
    free(expected.values);
    rig_free(&fresh);
}

static void follow_edits(tufa_context *context, const problem_spec *spec, const scene_spec *scene)
{
    for (int cursor = 0, serves = true; serves;) {
        problem problem = problem_make(spec, scene);
        rig rig = rig_make(context, &problem);
        serves = rig_start_next(&rig, &cursor);
        /* The last rounds leave no cell for a new sweep's boundaries to match. */
        for (int round = 0; serves && round < ROUNDS - (problem.boundary_count ? 2 : 0); round++) {
            assert_same_as_new(&rig, &problem);
            ASSERT_OK(context, edit_for_round(&rig, round));
        }
        if (serves)
            assert_same_as_new(&rig, &problem);
        rig_free(&rig);
        problem_free(&problem);
    }
}

BACKEND_TEST(edit, sweeps_follow_edits)
{
    tufa_context *context = test_context(backend);
    follow_edits(context, &(problem_spec){&real_star1, TUFA_F32, .steps = 5},
                 &(scene_spec){{43, 32, 33}, BLOBS, .origin = {-20, -3, 1}});
    follow_edits(context, &(problem_spec){&real_survey, TUFA_F32, .steps = 5},
                 &(scene_spec){{150, 70}, BLOBS, .periodic = "x"});
    follow_edits(context, &(problem_spec){&real_star4, TUFA_F64, .steps = 2},
                 &(scene_spec){{2100}, FULL, .periodic = "x"});
    tufa_context_destroy(context);
}

BACKEND_TEST(edit, regions_coefficients_and_reductions_follow_edits)
{
    tufa_context *context = test_context(backend);
    const problem_spec spec = {&integer_survey, TUFA_U8, .steps = 5, .coefficient_types = {TUFA_U8},
                               .boundaries = {{TUFA_AT_REGION, TUFA_FIXED_VALUE, .value = 2, .label = SPECKS},
                                              {TUFA_AT_Z_LOW, TUFA_FIXED_WALL, .value = 3}}};
    follow_edits(context, &spec, &(scene_spec){{27, 24, 25}, NEARLY_FULL, .periodic = "xy"});
    tufa_context_destroy(context);
}
