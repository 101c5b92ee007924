/* Reading and writing the populations between runs, which in place may find them half-way through a move. */
#include <string.h>

#include "lattice/twin.h"

static twin *twin_with_every_kind_of_link(tufa_context *context, int dims, tufa_type type)
{
    const lattice_spec spec = {dims == 2 ? &model_d2q9 : &model_d3q19, type, .with_rule = true,
                               .boundary_count = 4,
                               .boundaries = {{TUFA_AT_Y_LOW, .mirror = true},
                                              {.place = TUFA_AT_Y_HIGH},
                                              {TUFA_AT_REGION, LABEL_BRICK, .mirror = true},
                                              {TUFA_AT_REGION, .label = LABEL_GRIT}}};
    const scene_spec flat = {{37, 20}, NEARLY_FULL, .periodic = "x"},
                     solid = {{11, 9, 8}, NEARLY_FULL, .periodic = "xz"};
    return twin_make(context, &spec, dims == 2 ? &flat : &solid);
}

static const tufa_pointwise *blend_for(const twin *twin)
{
    return twin->options.velocities->count == 9 ? &blend9 : &blend19;
}

static int64_t value_count(const twin *twin)
{
    return twin->options.velocities->count * twin->plain.scene.cells;
}

/* What blend9 and blend19 do in the stepped cells, for `keep` of 0 or 1 and a whole `feed`. */
static void blend_plainly(const plain_lattice *plain, tufa_type type, const stir_params *params,
                          const double *coefficients, double *values)
{
    const tufa_type precision = type == TUFA_F64 ? TUFA_F64 : TUFA_F32;
    for (int64_t i = 0; i < plain->spec.model->velocities->count * plain->scene.cells; i++) {
        if (!plain_is_stepped(plain, scene_point(&plain->scene, i % plain->scene.cells)))
            continue;
        const double sum = rounded_to(precision, params->keep * values[i] + coefficients[i]);
        values[i] = rounded_to(type, rounded_to(precision, sum + params->feed * (double)plain->step));
    }
}

static void assert_read(const twin *twin, tufa_type type, const stir_params *params)
{
    const scene *scene = &twin->plain.scene;
    const int count = twin->options.velocities->count;
    double *expected = scene_random_values(scene, type, count, 5);
    tufa_field *output = scene_field(scene, twin->grid, type, count, expected);
    ASSERT_OK(twin->context, tufa_lattice_read(twin->lattice, blend_for(twin), params, output));
    blend_plainly(&twin->plain, type, params, twin->plain.populations, expected);
    scene_assert_field(scene, output, expected, 0);
    tufa_field_destroy(output);
    free(expected);
}

static void write_to_both(twin *twin, const stir_params *params)
{
    const scene *scene = &twin->plain.scene;
    const int count = twin->options.velocities->count;
    double *values = scene_random_values(scene, TUFA_F32, count, 6);
    tufa_field *inputs[] = {scene_field(scene, twin->grid, TUFA_F64, 2, values),
                            scene_field(scene, twin->grid, TUFA_F32, count - 2, values + 2 * scene->cells),
                            nullptr};
    ASSERT_OK(twin->context, tufa_lattice_write(twin->lattice, blend_for(twin), params, inputs));
    blend_plainly(&twin->plain, twin->plain.spec.type, params, values, twin->plain.populations);
    tufa_field_destroy(inputs[0]);
    tufa_field_destroy(inputs[1]);
    free(values);
}

static void change_the_lent_field(twin *twin)
{
    for (int64_t i = 0; i < value_count(twin); i += 3)
        twin->plain.populations[i] = 0.25;
    twin_import(twin, twin_populations(twin), twin->plain.populations);
}

static void act_at_random(twin *twin, uint64_t *random)
{
    const tufa_type precision = twin->plain.spec.type == TUFA_F64 ? TUFA_F64 : TUFA_F32;
    switch (random_bits(random) % 8) {
    case 0: twin_assert_same(twin); break;
    case 1: twin_assert_exchanges(twin); break;
    case 2: assert_read(twin, precision, &(stir_params){.keep = 1, .feed = 1}); break;
    case 3: write_to_both(twin, &(stir_params){.keep = 1, .feed = 1}); break;
    case 4: change_the_lent_field(twin); break;
    default: twin_run(twin, (int64_t)(random_bits(random) % 4));
    }
}

BACKEND_TEST(lattice_access, runs_reads_and_writes_mix_in_any_order)
{
    const tufa_type types[] = {TUFA_F32, TUFA_F64, TUFA_F16};
    tufa_context *context = test_context(backend);
    uint64_t random = 1;
    for (int dims = 2; dims <= 3; dims++)
        for (int t = 0; t < COUNT_OF(types); t++) {
            twin *twin = twin_with_every_kind_of_link(context, dims, types[t]);
            for (int act = 0; act < 80; act++)
                act_at_random(twin, &random);
            twin_assert_same(twin);
            twin_free(twin);
        }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_access, a_long_run_equals_its_parts)
{
    const int parts[][4] = {{301, 0, 0, 0}, {1, 1, 298, 1}, {64, 65, 0, 172}};
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(parts); i++) {
        twin *twin = twin_with_every_kind_of_link(context, 2, TUFA_F32);
        for (int part = 0; part < 4; part++)
            ASSERT_OK(context, tufa_lattice_run(twin->lattice, &stirring, parts[i][part]));
        plain_lattice_run(&twin->plain, 301);
        twin_assert_same(twin);
        twin_free(twin);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_access, any_storage_is_read_into_float_or_double)
{
    const tufa_type types[] = {TUFA_F32, TUFA_F64, TUFA_F16};
    tufa_context *context = test_context(backend);
    for (int t = 0; t < COUNT_OF(types); t++) {
        twin *twin = twin_with_every_kind_of_link(context, 2, types[t]);
        twin_run(twin, 1);
        assert_read(twin, TUFA_F32, &(stir_params){});
        assert_read(twin, TUFA_F64, &(stir_params){});
        twin_free(twin);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_access, a_new_or_cleared_lattice_holds_zeros)
{
    tufa_context *context = test_context(backend);
    twin *twin = twin_with_every_kind_of_link(context, 3, TUFA_F32);
    plain_lattice *plain = &twin->plain;
    tufa_lattice_destroy(twin->lattice);
    ASSERT_OK(context, tufa_lattice_create(twin->grid, &twin->options, &twin->lattice));
    for (int steps = 1; steps <= 3; steps++) {
        memset(plain->populations, 0, value_count(twin) * sizeof *plain->populations);
        memset(plain->exchanges, 0, sizeof plain->exchanges);
        plain->step = 0;
        twin_assert_same(twin);
        twin_run(twin, steps);
        assert_read(twin, TUFA_F32, &(stir_params){});
        ASSERT_OK(context, tufa_lattice_clear(twin->lattice));
    }
    twin_free(twin);
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_access, a_lattice_outlives_the_handles_and_options_that_it_was_given)
{
    tufa_context *context = test_context(backend);
    twin *twin = twin_with_every_kind_of_link(context, 2, TUFA_F32);
    tufa_lattice *lattice = twin->lattice;
    plain_lattice plain = twin->plain;
    twin->lattice = nullptr;
    twin->plain = (plain_lattice){};
    twin_free(twin);
    tufa_context_destroy(context);

    tufa_field *populations = nullptr;
    cr_assert_eq(tufa_lattice_run(lattice, &stirring, 3), TUFA_OK);
    cr_assert_eq(tufa_lattice_populations(lattice, &populations), TUFA_OK);
    plain_lattice_run(&plain, 3);
    scene_assert_field(&plain.scene, populations, plain.populations, 0);
    tufa_lattice_destroy(lattice);
    plain_lattice_free(&plain);
}
