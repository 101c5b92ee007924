/* Runs that end early: by a callback's fault, by divergence, or on request. */
#include <math.h>
#include <stdio.h>

#include "stencils/odd.h"
#include "sweep/rig.h"

enum {
    FIRST_STEP = 100,
};

/* Whole numbers, which stay exact while the saboteur counts them up. */
static problem counting_problem(void)
{
    const scene_spec scene = {{40, 24, 24}, FULL, .origin = {-3, 0, 0}};
    problem made = problem_make(&(problem_spec){&saboteur, TUFA_F32, .first_step = FIRST_STEP}, &scene);
    for (int64_t i = 0; i < 2 * made.scene.cells; i++)
        made.initial[i] = (double)(i % 1000);
    return made;
}

static saboteur_params plot(misdeed misdeed, int64_t steps_from_now)
{
    return (saboteur_params){misdeed, FIRST_STEP + steps_from_now, {13, 11, 12}};
}

static void assert_counted(const rig *rig, int64_t steps)
{
    const problem *problem = rig->problem;
    cr_assert_eq(tufa_sweep_step(rig->sweep), FIRST_STEP + steps, "%s stopped after %ld steps, not %ld",
                 tufa_method_name(rig->options.method), (long)tufa_sweep_step(rig->sweep) - FIRST_STEP,
                 (long)steps);
    double *expected = test_allocate(2 * problem->scene.cells, sizeof *expected);
    for (int64_t i = 0; i < 2 * problem->scene.cells; i++)
        expected[i] = problem->initial[i] + (double)steps;
    scene_assert_field(&problem->scene, rig->options.fields[0], expected, 0);
    free(expected);
}

/* Every method must stop just before the misdeed, and be able to go on from there. */
static void assert_every_method_stops(tufa_context *context, misdeed misdeed, int64_t good_steps,
                                      tufa_status status, const char *words)
{
    problem problem = counting_problem();
    const saboteur_params guilty = plot(misdeed, good_steps), innocent = plot(BEHAVE, 0);
    rig rig = rig_make(context, &problem);
    for (int cursor = 0; rig_start_next(&rig, &cursor);) {
        ASSERT_FAILS(context, tufa_sweep_run(rig.sweep, &guilty, good_steps + 6), status, words);
        cr_assert(isnan(tufa_sweep_reduction(rig.sweep, 0)));
        assert_counted(&rig, good_steps);
        ASSERT_OK(context, tufa_sweep_run(rig.sweep, &innocent, 5));
        assert_counted(&rig, good_steps + 5);
    }
    rig_free(&rig);
    problem_free(&problem);
}

BACKEND_TEST(stops, every_method_reports_a_broken_declaration)
{
    tufa_context *context = test_context(backend);
    for (misdeed misdeed = READ_TOO_FAR; misdeed <= FEED_NO_SUCH_REDUCTION; misdeed++)
        assert_every_method_stops(context, misdeed, 2 * misdeed - 2, TUFA_BAD_STENCIL, "saboteur");
    tufa_context_destroy(context);
}

BACKEND_TEST(stops, divergence_names_its_step_and_leaves_the_one_before)
{
    tufa_context *context = test_context(backend);
    const int good_steps[] = {0, 1, 3, 4, 10, 301};
    for (int i = 0; i < COUNT_OF(good_steps); i++) {
        char words[32];
        snprintf(words, sizeof words, "tep %d", FIRST_STEP + good_steps[i]);
        assert_every_method_stops(context, i % 2 ? WRITE_NAN : WRITE_INFINITY, good_steps[i], TUFA_DIVERGED,
                                  words);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(stops, divergence_can_be_allowed)
{
    tufa_context *context = test_context(backend);
    problem problem = counting_problem();
    const saboteur_params params = plot(WRITE_NAN, 2);
    rig rig = rig_make(context, &problem);
    rig.options.allow_nonfinite = true;
    for (int cursor = 0; rig_start_next(&rig, &cursor);) {
        tufa_field_summary summary;
        ASSERT_OK(context, tufa_sweep_run(rig.sweep, &params, 9));
        ASSERT_OK(context, tufa_field_summarize(rig.options.fields[0], 1, &summary));
        cr_assert_eq(summary.nonfinite, 1);
        cr_assert_eq(tufa_sweep_step(rig.sweep), FIRST_STEP + 9);
    }
    rig_free(&rig);
    problem_free(&problem);
    tufa_context_destroy(context);
}

Test(cpu_stops, the_checking_mode_names_the_fault_and_the_cell)
{
    const struct {
        misdeed misdeed;
        const char *words;
    } faults[] = {
        {READ_TOO_FAR, "(0, -2, 0)"},
        {READ_DIAGONAL, "(1, 1, 0)"},
        {READ_NO_SUCH_COMPONENT, "component 2"},
        {READ_NO_SUCH_COEFFICIENT, "coefficient 0"},
        {FEED_NO_SUCH_REDUCTION, "reduction 1"},
        {WRITE_NOTHING, "component 1"},
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    problem problem = counting_problem();
    rig rig = rig_make(context, &problem);
    for (int i = 0; i < COUNT_OF(faults); i++) {
        const saboteur_params params = plot(faults[i].misdeed, 2);
        rig_start(&rig, TUFA_METHOD_CHECKED);
        ASSERT_FAILS(context, tufa_sweep_run(rig.sweep, &params, 5), TUFA_BAD_STENCIL, faults[i].words);
        ASSERT_FAILS(context, tufa_sweep_run(rig.sweep, &params, 5), TUFA_BAD_STENCIL, "(13, 11, 12)");
        assert_counted(&rig, 2);
    }
    rig_free(&rig);
    problem_free(&problem);
    tufa_context_destroy(context);
}

static bool cancel_once_under_way(int64_t done, int64_t total, void *user)
{
    cr_assert(done >= 0 && done <= total);
    *(int64_t *)user = done;
    return done == 0;
}

BACKEND_TEST(stops, a_cancelled_run_leaves_the_step_that_it_reported)
{
    tufa_context *context = test_context(backend);
    problem problem = counting_problem();
    const saboteur_params params = plot(BEHAVE, 0);
    rig rig = rig_make(context, &problem);
    rig_start(&rig, TUFA_METHOD_AUTO);

    int64_t done = 0;
    tufa_context_set_progress(context, cancel_once_under_way, &done);
    ASSERT_FAILS(context, tufa_sweep_run(rig.sweep, &params, 10000000), TUFA_CANCELLED, "");
    tufa_context_set_progress(context, nullptr, nullptr);
    cr_assert_gt(done, 0);
    assert_counted(&rig, done);
    ASSERT_OK(context, tufa_sweep_run(rig.sweep, &params, 3));
    assert_counted(&rig, done + 3);

    rig_free(&rig);
    problem_free(&problem);
    tufa_context_destroy(context);
}
