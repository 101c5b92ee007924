#include "sweep/trial.h"

#include "sweep/rig.h"

const mix_params trial_params = {.keep = 0.9, .bias = 12345};

const scene_spec plain_3d[] = {
    {{37, 22, 41}, BLOBS, .origin = {-19, -3, -40}},
    {{13, 1, 70}, SCATTERED, .origin = {-1, 4, 0}},
    {{32, 24, 24}, NEARLY_FULL, .periodic = "xy"},
    {{9, 17, 9}, .pattern = FULL},
    {{8, 8, 16}, FULL, .periodic = "xyz"},
    {{20, 20, 20}, .pattern = ONE_CELL},
    {{9, 9, 9}, .pattern = NO_CELL},
    {.size = {0}},
};

const scene_spec seamed_3d[] = {
    {{37, 22, 41}, BLOBS, .periodic = "xz", .origin = {-19, -3, -40}},
    {{13, 1, 70}, SCATTERED, .periodic = "xyz"},
    {{9, 17, 9}, FULL, .periodic = "xyz", .origin = {-4, -4, -4}},
    {{24, 31, 16}, NEARLY_FULL, .periodic = "xy"},
    {{3, 2, 1}, FULL, .periodic = "xyz"},
    {{1, 1, 1}, ONE_CELL, .periodic = "xyz"},
    {.size = {0}},
};

const scene_spec large_3d[] = {
    {{150, 70, 140}, BLOBS, .origin = {-75, 0, -3}},
    {{136, 80, 44}, NEARLY_FULL, .periodic = "xy"},
    {.size = {0}},
};

const scene_spec plain_2d[] = {
    {{300, 200}, BLOBS, .origin = {-150, -7}},
    {{288, 96}, NEARLY_FULL, .periodic = "x"},
    {{33, 17}, .pattern = SCATTERED},
    {{32, 16}, FULL, .periodic = "xy"},
    {{1, 1}, .pattern = ONE_CELL},
    {.size = {0}},
};

const scene_spec seamed_2d[] = {
    {{300, 200}, NEARLY_FULL, .periodic = "xy", .origin = {-150, -7}},
    {{95, 70}, BLOBS, .periodic = "y"},
    {{9, 17}, SCATTERED, .periodic = "x"},
    {{2, 3}, FULL, .periodic = "xy"},
    {.size = {0}},
};

const scene_spec plain_1d[] = {
    {{20000}, NEARLY_FULL, .origin = {-9000}},
    {{1024}, SCATTERED, .periodic = "x"},
    {{9}, .pattern = FULL},
    {.size = {0}},
};

const scene_spec seamed_1d[] = {
    {{5000}, BLOBS, .periodic = "x", .origin = {-1}},
    {{513}, FULL, .periodic = "x"},
    {{3}, FULL, .periodic = "x"},
    {.size = {0}},
};

double trial_tolerance(tufa_type type)
{
    return type == TUFA_F32 ? 1e-5 : type == TUFA_F64 ? 1e-13 : 0;
}

/* Takes the problem's steps in runs of 1, 2, 3 and so on. */
static void run_in_pieces(rig *rig, const void *params)
{
    for (int left = rig->problem->spec.steps, piece = 1; left > 0; left -= piece++)
        ASSERT_OK(rig->context, tufa_sweep_run(rig->sweep, params, piece < left ? piece : left));
}

void trial_run(tufa_context *context, const problem *problem, reference_rule rule, const void *params)
{
    const problem_spec *spec = &problem->spec;
    const outcome expected = reference_run(problem, rule, params);
    outcome first = {};
    rig rig = rig_make(context, problem);
    for (int cursor = 0; rig_start_next(&rig, &cursor);) {
        ASSERT_OK(context, tufa_sweep_run(rig.sweep, params, spec->steps));
        cr_assert_eq(tufa_sweep_step(rig.sweep), spec->first_step + spec->steps);
        rig_assert_outcome(&rig, &expected, trial_tolerance(spec->type));
        if (!first.values)
            first = rig_outcome(&rig);
        rig_assert_outcome(&rig, &first, 0);
    }
    rig_start(&rig, TUFA_METHOD_AUTO);
    run_in_pieces(&rig, params);
    rig_assert_outcome(&rig, &first, 0);

    rig_free(&rig);
    free(first.values);
    free(expected.values);
}

void trial_mix(tufa_context *context, const problem_spec *spec, const scene_spec *scene_spec)
{
    problem problem = problem_make(spec, scene_spec);
    trial_run(context, &problem, reference_mix, &trial_params);
    problem_free(&problem);
}

void trial_mix_scenes(tufa_backend backend, const problem_spec *spec, const scene_spec *scenes)
{
    tufa_context *context = test_context(backend);
    for (; scenes->size[0]; scenes++)
        trial_mix(context, spec, scenes);
    tufa_context_destroy(context);
}
