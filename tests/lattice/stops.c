/* Runs that end early: by divergence, or on request. */
#include <math.h>
#include <stdio.h>

#include "lattice/twin.h"

static double one_link_only(const tufa_link *link, void *user)
{
    (void)user;
    return link->cell.at[0] == 13 && link->cell.at[1] == 5;
}

/* The collision can spoil one cell, and the rule one link. */
static twin *spoilable_twin(tufa_context *context, tufa_type type, tufa_point victim)
{
    const lattice_spec spec = {&model_d3q7, type, .boundary_count = 1,
                               .boundaries = {{.place = TUFA_AT_Z_LOW}}};
    twin *twin = twin_prepare(context, &spec, &(scene_spec){{27, 24, 24}, FULL, .periodic = "x"});
    const scene *scene = &twin->plain.scene;
    for (int64_t i = 0; i < scene->cells; i++)
        twin->plain.coefficients[i] = i == scene_index(scene, victim);
    twin_import(twin, twin->options.coefficients[0], twin->plain.coefficients);
    twin_replace_collision(twin, &spoil7);
    twin->options.rule = &spoil_links7;
    twin->options.link_value = one_link_only;
    twin_start(twin);
    return twin;
}

static void assert_stops(const twin *twin, const spoil_params *params, int64_t steps)
{
    char words[32];
    snprintf(words, sizeof words, "tep %ld ", (long)params->step);
    ASSERT_FAILS(twin->context, tufa_lattice_run(twin->lattice, params, steps), TUFA_DIVERGED, words);
    cr_assert_eq(tufa_lattice_step(twin->lattice), params->step);
}

BACKEND_TEST(lattice_stops, divergence_names_its_step)
{
    const tufa_type types[] = {TUFA_F32, TUFA_F64, TUFA_F16};
    const tufa_point victims[] = {{{12, 12, 12}}, {{26, 23, 0}}};
    /* The GPU's own NaN has every bit set, which rounding could carry into the sign. */
    const double poisons[] = {NAN, INFINITY, nan("0x7ffffffffffff"), -INFINITY};
    const int steps[] = {0, 1, 2, 3, 10, 65, 130};
    tufa_context *context = test_context(backend);
    for (int round = 0; round < 6; round++) {
        twin *twin = spoilable_twin(context, types[round % 3], victims[round % 2]);
        for (int i = 0; i < COUNT_OF(steps); i++) {
            const spoil_params params = {steps[i], i, .poison = poisons[(i + round) % 4]};
            ASSERT_OK(context, tufa_lattice_run(twin->lattice, &params, steps[i] / 2));
            assert_stops(twin, &params, steps[i] - steps[i] / 2 + (round < 3 ? 1 : 6));
            ASSERT_OK(context, tufa_lattice_clear(twin->lattice));
        }
        twin_free(twin);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_stops, a_rule_can_diverge_too)
{
    tufa_context *context = test_context(backend);
    for (int step = 0; step < 4; step++) {
        twin *twin = spoilable_twin(context, step < 2 ? TUFA_F32 : TUFA_F16, (tufa_point){{0}});
        assert_stops(twin, &(spoil_params){step, .by_rule = true, .poison = nan("0x7ffffffffffff")}, 4);
        twin_free(twin);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_stops, a_value_too_large_for_half_precision_is_infinity)
{
    tufa_context *context = test_context(backend);
    twin *twin = spoilable_twin(context, TUFA_F16, (tufa_point){{12, 12, 12}});
    ASSERT_OK(context, tufa_lattice_run(twin->lattice, &(spoil_params){1, 2, .poison = 65000}, 4));
    assert_stops(twin, &(spoil_params){6, 2, .poison = -65536}, 3);
    ASSERT_OK(context, tufa_lattice_clear(twin->lattice));
    assert_stops(twin, &(spoil_params){2, .by_rule = true, .poison = 65536}, 3);
    twin_free(twin);
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_stops, a_diverged_lattice_refuses_all_until_it_is_cleared)
{
    tufa_context *context = test_context(backend);
    twin *twin = twin_make(
        context, &(lattice_spec){&model_d2q9, .boundary_count = 1, .boundaries = {{.place = TUFA_AT_X_LOW}}},
        &(scene_spec){{20, 20}, .pattern = FULL});
    tufa_lattice *lattice = twin->lattice;
    tufa_field *field = nullptr, *lent = nullptr;
    tufa_exchange exchange;
    ASSERT_OK(context, tufa_field_create(twin->grid, TUFA_F32, 9, &field));
    ASSERT_OK(context, tufa_lattice_run(lattice, &stirring, 3));
    ASSERT_FAILS(context, tufa_lattice_run(lattice, &(stir_params){.feed = NAN}, 5), TUFA_DIVERGED, "tep 3");

    ASSERT_FAILS(context, tufa_lattice_run(lattice, &stirring, 1), TUFA_DIVERGED, "tep 3");
    ASSERT_FAILS(context, tufa_lattice_read(lattice, &blend9, &stirring, field), TUFA_DIVERGED, "tep 3");
    ASSERT_FAILS(context, tufa_lattice_populations(lattice, &lent), TUFA_DIVERGED, "tep 3");
    ASSERT_FAILS(context, tufa_lattice_exchange(lattice, 0, &exchange), TUFA_DIVERGED, "tep 3");
    cr_assert_eq(tufa_lattice_step(lattice), 3);

    ASSERT_OK(context, tufa_lattice_clear(lattice));
    twin_import(twin, twin_populations(twin), twin->plain.populations);
    twin_run(twin, 3);
    twin_assert_same(twin);
    tufa_field_destroy(field);
    twin_free(twin);
    tufa_context_destroy(context);
}

static bool cancel_once_under_way(int64_t done, int64_t total, void *user)
{
    cr_assert(done >= 0 && done <= total);
    *(int64_t *)user = done;
    return done == 0;
}

BACKEND_TEST(lattice_stops, a_cancelled_run_leaves_the_step_that_it_reported)
{
    tufa_context *context = test_context(backend);
    const lattice_spec spec = {&model_d2q5, .with_rule = true, .boundary_count = 1,
                               .boundaries = {{.place = TUFA_AT_Y_LOW}}};
    twin *twin = twin_make(context, &spec, &(scene_spec){{9, 5}, FULL, .periodic = "x"});
    twin_run(twin, 1);

    int64_t done = 0;
    tufa_context_set_progress(context, cancel_once_under_way, &done);
    ASSERT_FAILS(context, tufa_lattice_run(twin->lattice, &stirring, 1000000000), TUFA_CANCELLED, "");
    tufa_context_set_progress(context, nullptr, nullptr);
    cr_assert_gt(done, 0);
    plain_lattice_run(&twin->plain, done);
    twin_assert_same(twin);
    twin_run(twin, 3);
    twin_assert_same(twin);
    twin_free(twin);
    tufa_context_destroy(context);
}
