/* Bad input is refused by name, and changes nothing. */
#include "lattice/twin.h"

static twin *prepared(tufa_backend backend)
{
    const lattice_spec spec = {&model_d2q9, .with_rule = true, .boundary_count = 1,
                               .boundaries = {{.place = TUFA_AT_Y_LOW}}};
    return twin_prepare(test_context(backend), &spec, &(scene_spec){{20, 12}, FULL, .periodic = "x"});
}

static void finish(twin *twin)
{
    tufa_context_destroy(twin->context);
    twin_free(twin);
}

/* Tries the twin's options with one change. */
#define ASSERT_REFUSED(twin, change, words)                                                                \
    do {                                                                                                   \
        tufa_lattice_options options = (twin)->options;                                                    \
        tufa_lattice *lattice = nullptr;                                                                   \
        (change);                                                                                          \
        ASSERT_FAILS((twin)->context, tufa_lattice_create((twin)->grid, &options, &lattice), TUFA_INVALID, \
                     words);                                                                               \
        cr_assert_null(lattice);                                                                           \
    } while (0)

static tufa_field *field_on(tufa_grid *grid, tufa_type type, int components)
{
    tufa_field *field = nullptr;
    ASSERT_OK(tufa_grid_context(grid), tufa_field_create(grid, type, components, &field));
    return field;
}

static tufa_field *field_on_another_grid(const twin *twin, tufa_type type, int components)
{
    tufa_grid *grid = scene_grid(&twin->plain.scene, twin->context);
    tufa_field *field = field_on(grid, type, components);
    tufa_grid_destroy(grid);
    return field;
}

BACKEND_TEST(lattice_input, a_bad_velocity_set_is_refused)
{
    twin *twin = prepared(backend);
    tufa_velocity_set sets[6] = {tufa_d2q9, tufa_d2q9, tufa_d2q9, tufa_d2q9, tufa_d2q9, tufa_d2q9};
    sets[0].directions[0].velocity[0] = 1;
    sets[1].directions[2].velocity[1] = 1;
    sets[2].directions[1].velocity[0] = 2, sets[2].directions[2].velocity[0] = -2;
    sets[3].directions[1].velocity[2] = 1, sets[3].directions[2].velocity[2] = -1;
    sets[4].directions[3] = sets[4].directions[1], sets[4].directions[4] = sets[4].directions[2];
    sets[5].count = TUFA_MAX_DIRECTIONS + 2;
    for (int i = 0; i < COUNT_OF(sets); i++)
        ASSERT_REFUSED(twin, options.velocities = &sets[i], "direction");
    ASSERT_REFUSED(twin, options.velocities = nullptr, "velocit");
    ASSERT_REFUSED(twin,
                   (options.velocities = &tufa_d3q19, options.collision = &stir19, options.rule = &stamp19),
                   "dimension");
    finish(twin);
}

BACKEND_TEST(lattice_input, callbacks_and_fields_must_fit)
{
    twin *twin = prepared(backend);
    tufa_field *foreign = field_on_another_grid(twin, TUFA_F32, 1);
    ASSERT_FAILS(twin->context, tufa_lattice_create(twin->grid, nullptr, &twin->lattice), TUFA_INVALID, "");
    ASSERT_REFUSED(twin, options.collision = nullptr, "collision");
    ASSERT_REFUSED(twin, options.collision = &stir5, "stir5");
    ASSERT_REFUSED(twin, options.rule = &stamp5, "stamp5");
    ASSERT_REFUSED(twin, options.rule = &stir9, "stir9");
    ASSERT_REFUSED(twin, options.type = TUFA_I32, "i32");
    ASSERT_REFUSED(twin, options.type = TUFA_TYPE_COUNT, "");
    ASSERT_REFUSED(twin, options.coefficients[1] = nullptr, "coefficient");
    ASSERT_REFUSED(twin, options.coefficients[2] = options.labels, "coefficient");
    ASSERT_REFUSED(twin, options.coefficients[1] = foreign, "grid");
    tufa_field_destroy(foreign);
    finish(twin);
}

BACKEND_TEST(lattice_input, a_boundary_without_links_or_named_twice_is_refused)
{
    const struct {
        tufa_lattice_boundary second;
        const char *words;
    } cases[] = {
        {{.place = TUFA_AT_X_LOW}, "periodic"},
        {{.place = TUFA_AT_Z_HIGH}, "z face"},
        {{.place = TUFA_AT_INACTIVE}, "inactive"},
        {{TUFA_AT_REGION, .label = 3}, "label 3"},
        {{TUFA_AT_REGION, .label = 256 + LABEL_BRICK}, "label"},
        {{TUFA_AT_REGION, .label = -1}, "label"},
        {{.place = TUFA_AT_REGION + 1}, "place"},
        {{TUFA_AT_Y_LOW, .mirror = true}, "place"},
    };
    twin *twin = prepared(backend);
    twin->options.boundary_count = 2;
    for (int i = 0; i < COUNT_OF(cases); i++)
        ASSERT_REFUSED(twin, twin->plain.spec.boundaries[1] = cases[i].second, cases[i].words);
    ASSERT_REFUSED(twin, options.boundary_count = -1, "boundar");
    ASSERT_REFUSED(twin, options.boundary_count = TUFA_MAX_LATTICE_BOUNDARIES + 1, "boundar");
    ASSERT_REFUSED(twin, options.boundaries = nullptr, "boundar");
    finish(twin);
}

BACKEND_TEST(lattice_input, a_region_needs_one_byte_of_label_a_cell)
{
    twin *twin = prepared(backend);
    tufa_field *wrong[] = {nullptr, field_on(twin->grid, TUFA_I32, 1), field_on(twin->grid, TUFA_U8, 2),
                           field_on_another_grid(twin, TUFA_U8, 1)};
    twin->plain.spec.boundaries[0] = (tufa_lattice_boundary){TUFA_AT_REGION, .label = LABEL_BRICK};
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        ASSERT_REFUSED(twin, options.labels = wrong[i], "label");
        tufa_field_destroy(wrong[i]);
    }
    finish(twin);
}

BACKEND_TEST(lattice_input, a_refused_call_leaves_the_populations_as_they_were)
{
    twin *twin = prepared(backend);
    tufa_context *context = twin->context;
    twin_start(twin);
    twin_run(twin, 1);
    tufa_lattice *lattice = twin->lattice;
    tufa_field *sound = field_on(twin->grid, TUFA_F32, 9), *few = field_on(twin->grid, TUFA_F32, 8),
               *bytes = field_on(twin->grid, TUFA_U8, 9), *foreign = field_on_another_grid(twin, TUFA_F32, 9);
    tufa_exchange exchange;

    ASSERT_FAILS(context, tufa_lattice_run(lattice, &stirring, -1), TUFA_INVALID, "step");
    ASSERT_FAILS(context, tufa_lattice_run(lattice, nullptr, 1), TUFA_INVALID, "param");
    ASSERT_FAILS(context, tufa_lattice_exchange(lattice, 1, &exchange), TUFA_INVALID, "boundary");
    ASSERT_FAILS(context, tufa_lattice_exchange(lattice, -1, &exchange), TUFA_INVALID, "boundary");
    ASSERT_FAILS(context, tufa_lattice_read(lattice, &blend9, nullptr, sound), TUFA_INVALID, "param");
    ASSERT_FAILS(context, tufa_lattice_read(lattice, &stir9, &stirring, sound), TUFA_INVALID, "stir9");
    ASSERT_FAILS(context, tufa_lattice_read(lattice, &blend9, &stirring, few), TUFA_INVALID, "component");
    ASSERT_FAILS(context, tufa_lattice_read(lattice, &blend9, &stirring, bytes), TUFA_INVALID, "");
    ASSERT_FAILS(context, tufa_lattice_read(lattice, &blend9, &stirring, foreign), TUFA_INVALID, "grid");
    ASSERT_FAILS(context, tufa_lattice_write(lattice, &blend19, &stirring, (tufa_field *[]){sound, nullptr}),
                 TUFA_INVALID, "blend19");
    ASSERT_FAILS(context, tufa_lattice_write(lattice, &blend9, &stirring, (tufa_field *[]){few, nullptr}),
                 TUFA_INVALID, "coefficient");
    ASSERT_FAILS(context, tufa_lattice_write(lattice, &blend9, &stirring, (tufa_field *[]){foreign, nullptr}),
                 TUFA_INVALID, "grid");

    twin_run(twin, 2);
    twin_assert_same(twin);
    tufa_field_destroy(sound);
    tufa_field_destroy(few);
    tufa_field_destroy(bytes);
    tufa_field_destroy(foreign);
    finish(twin);
}
