/* Links to faces, inactive cells and regions: their owners, rules, mirrors and exchanges. */
#include <string.h>

#include "lattice/twin.h"

static const lattice_model *const diagonal_models[] = {&model_d3q19, &model_d3q27};

BACKEND_TEST(lattice_links, the_cells_of_regions_stay_as_they_are)
{
    tufa_context *context = test_context(backend);
    lattice_spec spec = {
        .model = &model_d3q19,
        .boundary_count = 2,
        .boundaries = {{TUFA_AT_REGION, .label = LABEL_BRICK}, {TUFA_AT_REGION, .label = LABEL_DUST}}};
    twin_trial(context, &spec, &(scene_spec){{33, 26, 25}, FULL, .periodic = "xy"});
    spec.model = &model_d2q9;
    twin_trial(context, &spec, &(scene_spec){{100, 70}, BLOBS, .origin = {-50, -7}});
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_links, a_link_past_several_faces_goes_by_priority_and_then_by_the_list)
{
    tufa_context *context = test_context(backend);
    for (int m = 0; m < COUNT_OF(diagonal_models); m++) {
        const lattice_spec spec = {diagonal_models[m], .with_rule = true, .boundary_count = 5,
                                   .boundaries = {{TUFA_AT_Z_HIGH, .priority = 1},
                                                  {.place = TUFA_AT_Y_LOW},
                                                  {.place = TUFA_AT_X_LOW},
                                                  {TUFA_AT_Y_HIGH, .priority = 200},
                                                  {TUFA_AT_X_HIGH, .mirror = true, .priority = 255}}};
        twin_trial(context, &spec, &(scene_spec){{9, 8, 5}, FULL, .origin = {-4, -8, 1}});
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_links, mirrors_meet_in_edges_and_corners)
{
    tufa_context *context = test_context(backend);
    lattice_spec spec = {.with_rule = true, .boundary_count = 6};
    for (int b = 0; b < 6; b++)
        spec.boundaries[b] = (tufa_lattice_boundary){TUFA_AT_Z_HIGH - b, .mirror = true};
    for (int m = 0; m < COUNT_OF(diagonal_models); m++) {
        spec.model = diagonal_models[m];
        twin_trial(context, &spec, &(scene_spec){{10, 9, 8}, .pattern = FULL});
        twin_trial(context, &spec, &(scene_spec){{10, 1, 9}, .pattern = SCATTERED});
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_links, a_mirror_bounces_back_what_the_set_has_no_direction_for)
{
    const tufa_velocity_set lopsided = {
        2, 5, {{{0, 0, 0}, 0.2}, TUFA_PAIR(1, 0, 0, 0.2), TUFA_PAIR(1, 1, 0, 0.2)}};
    const lattice_spec spec = {&(lattice_model){&lopsided, &stir5, &stamp5}, .with_rule = true,
                               .boundary_count = 1, .boundaries = {{TUFA_AT_Y_LOW, .mirror = true}}};
    tufa_context *context = test_context(backend);
    twin_trial(context, &spec, &(scene_spec){{9, 8}, FULL, .periodic = "x"});
    tufa_context_destroy(context);
}

/* This one needs no plain loop, and so checks its idea of a mirror too. */
BACKEND_TEST(lattice_links, a_population_glances_off_a_mirror)
{
    enum {
        DOWN_AND_RIGHT = 7,
        UP_AND_RIGHT = 5
    };
    tufa_context *context = test_context(backend);
    const lattice_spec spec = {&model_d2q9, .boundary_count = 1,
                               .boundaries = {{TUFA_AT_Y_LOW, .mirror = true}}};
    twin *twin = twin_prepare(context, &spec, &(scene_spec){{5, 4}, FULL, .periodic = "x"});
    const scene *scene = &twin->plain.scene;
    double *populations = twin->plain.populations;
    memset(populations, 0, 9 * scene->cells * sizeof *populations);
    double *from = &populations[DOWN_AND_RIGHT * scene->cells + scene_index(scene, (tufa_point){{3, 1}})];
    *from = 1;
    twin_start(twin);

    ASSERT_OK(context, tufa_lattice_run(twin->lattice, &(stir_params){.keep = 1}, 3));
    *from = 0;
    populations[UP_AND_RIGHT * scene->cells + scene_index(scene, (tufa_point){{1, 1}})] = 1;
    scene_assert_field(scene, twin_populations(twin), populations, 0);
    twin_free(twin);
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_links, each_link_is_asked_for_its_value_once)
{
    tufa_context *context = test_context(backend);
    const lattice_spec spec = {&model_d3q19, .with_rule = true, .boundary_count = 3,
                               .boundaries = {{.place = TUFA_AT_INACTIVE},
                                              {TUFA_AT_REGION, .label = LABEL_GRIT},
                                              {.place = TUFA_AT_Z_LOW}}};
    twin *twin = twin_make(context, &spec, &(scene_spec){{11, 9, 10}, SCATTERED, .periodic = "xy"});
    twin_run(twin, 2);
    int64_t links = 0;
    for (int b = 0; b < spec.boundary_count; b++)
        links += plain_link_count(&twin->plain, b);
    cr_assert_eq(twin->link_value_calls, links);
    twin_free(twin);
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_links, labels_are_read_once)
{
    tufa_context *context = test_context(backend);
    const lattice_spec spec = {&model_d2q9, .with_rule = true, .boundary_count = 1,
                               .boundaries = {{TUFA_AT_REGION, .label = LABEL_BRICK}}};
    twin *twin = twin_make(context, &spec, &(scene_spec){{40, 30}, .pattern = FULL});
    ASSERT_OK(context, tufa_field_fill(twin->options.labels, 0, 0));
    twin_run(twin, 3);
    twin_assert_same(twin);
    twin_free(twin);
    tufa_context_destroy(context);
}

/* Every cell of the odd columns is a region of its own, between two fluid cells. */
BACKEND_TEST(lattice_links, there_may_be_255_boundaries)
{
    enum {
        COUNT = TUFA_MAX_LATTICE_BOUNDARIES
    };
    tufa_context *context = test_context(backend);
    twin *twin = twin_prepare(context, &(lattice_spec){&model_d1q3, .with_rule = true},
                              &(scene_spec){{2 * COUNT + 1}, .pattern = FULL});
    tufa_lattice_boundary boundaries[COUNT];
    double labels[2 * COUNT + 1] = {};
    for (int b = 0; b < COUNT; b++) {
        boundaries[b] = (tufa_lattice_boundary){TUFA_AT_REGION, .label = COUNT - b};
        labels[2 * b + 1] = COUNT - b;
    }
    twin_import(twin, twin->options.labels, labels);
    twin->options.boundaries = boundaries;
    twin->options.boundary_count = COUNT;
    twin->options.link_value = nullptr;
    twin_start(twin);

    ASSERT_OK(context, tufa_field_fill(twin->options.coefficients[0], 0, 0));
    ASSERT_OK(context, tufa_field_fill(twin->options.coefficients[1], 0, 0));
    ASSERT_OK(context, tufa_lattice_run(twin->lattice, &(stir_params){.feed = 1}, 1));
    for (int b = 0; b < COUNT; b++) {
        tufa_exchange exchange;
        ASSERT_OK(context, tufa_lattice_exchange(twin->lattice, b, &exchange));
        cr_assert_eq(exchange.mass, -((32 * b + 1) + (32 * b + 2)));
    }
    twin_free(twin);
    tufa_context_destroy(context);
}

static void choose_boundaries(lattice_spec *spec, uint64_t *random)
{
    tufa_lattice_boundary places[] = {
        {.place = TUFA_AT_INACTIVE},
        {.place = TUFA_AT_X_LOW},
        {.place = TUFA_AT_X_HIGH},
        {.place = TUFA_AT_Y_LOW},
        {.place = TUFA_AT_Y_HIGH},
        {.place = TUFA_AT_Z_LOW},
        {.place = TUFA_AT_Z_HIGH},
        {TUFA_AT_REGION, .label = LABEL_BRICK},
        {TUFA_AT_REGION, .label = LABEL_GRIT},
        {TUFA_AT_REGION, .label = LABEL_DUST},
    };
    for (int left = COUNT_OF(places); left > 2; left--) {
        tufa_lattice_boundary *drawn = &places[random_bits(random) % left];
        drawn->mirror = random_bits(random) % 2;
        drawn->priority = random_bits(random) % 3;
        spec->boundaries[spec->boundary_count++] = *drawn;
        *drawn = places[left - 1];
    }
}

/* Dropping a region frees its cells, which may take the last link from another boundary. */
static void drop_boundaries_without_links(lattice_spec *spec, const scene_spec *scene)
{
    plain_lattice plain = plain_lattice_make(spec, scene);
    for (int b = 0; b < plain.spec.boundary_count; b++)
        if (plain_link_count(&plain, b) == 0) {
            plain.spec.boundaries[b] = plain.spec.boundaries[--plain.spec.boundary_count];
            b = -1;
        }
    *spec = plain.spec;
    plain_lattice_free(&plain);
}

static void try_random_boundaries(tufa_backend backend, const lattice_model *model, int32_t largest_extent)
{
    const tufa_type types[] = {TUFA_F32, TUFA_F64, TUFA_F16};
    const char *periodic[] = {"", "x", "", "y", "xz", "xyz", "z"};
    tufa_context *context = test_context(backend);
    uint64_t random = model->velocities->count;
    for (int round = 0; round < 30; round++) {
        scene_spec scene = {.pattern = random_bits(&random) % (FULL + 1), .periodic = periodic[round % 7]};
        for (int axis = 0; axis < model->velocities->dims; axis++) {
            scene.size[axis] = 1 + (int32_t)(random_bits(&random) % largest_extent);
            scene.origin[axis] = (int32_t)(random_bits(&random) % 21) - 15;
        }
        lattice_spec spec = {model, types[round % 3], .with_rule = round % 5 > 0};
        choose_boundaries(&spec, &random);
        drop_boundaries_without_links(&spec, &scene);
        twin_trial(context, &spec, &scene);
    }
    tufa_context_destroy(context);
}

BACKEND_TEST(lattice_links, random_boundaries_without_diagonals)
{
    try_random_boundaries(backend, &model_d1q3, 1100);
    try_random_boundaries(backend, &model_d2q5, 40);
    try_random_boundaries(backend, &model_d3q7, 14);
}

BACKEND_TEST(lattice_links, random_boundaries_for_d2q9)
{
    try_random_boundaries(backend, &model_d2q9, 50);
}

BACKEND_TEST(lattice_links, random_boundaries_for_d3q19)
{
    try_random_boundaries(backend, &model_d3q19, 14);
}

BACKEND_TEST(lattice_links, random_boundaries_for_d3q27)
{
    try_random_boundaries(backend, &model_d3q27, 14);
}
