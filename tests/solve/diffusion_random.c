/* Seeded random problems on awkward grids, against the plain loop. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "solve/diffusion_plain.h"

enum {
    LABELS = 6, /* the last two may be regions */
    DRAWS = 12,
};

static const double conductivities[256] = {1, 0.125, 7, 0, 2, 0.5};

static int pick(uint64_t *random, int count)
{
    return (int)(random_bits(random) % count);
}

static double *draw_cells(const medium *medium, uint64_t *random, double floor, double zeros)
{
    double *values = medium_array(medium, 1);
    for (int64_t i = 0; i < medium->scene.cells; i++)
        values[i] = random_fraction(random) < zeros ? 0 : (float)(floor + random_fraction(random));
    return values;
}

static void draw_coefficients(medium *medium, uint64_t *random)
{
    tufa_diffusion_options *options = &medium->options;
    if (pick(random, 2))
        for (int axis = 0; axis < 3; axis++)
            options->spacing[axis] = 0.3 + random_fraction(random);
    options->k = pick(random, 2) ? 0.2 + 3 * random_fraction(random) : 0;
    options->c = pick(random, 4) ? 0 : random_fraction(random);
    if (!pick(random, 3))
        medium->k = draw_cells(medium, random, 0.05, 0.1 * pick(random, 2));
    if (!pick(random, 4))
        medium->c = draw_cells(medium, random, 0, 0.9);
    if (pick(random, 2))
        return;
    medium->labels = medium_array(medium, 1);
    for (int64_t i = 0; i < medium->scene.cells; i++)
        medium->labels[i] = pick(random, 8) ? pick(random, 3) : pick(random, LABELS);
    options->k_by_label = pick(random, 2) ? conductivities : nullptr;
}

static bool touches(const medium *medium, tufa_place place, int label)
{
    const scene *scene = &medium->scene;
    if (place == TUFA_AT_INACTIVE)
        return scene_active_count(scene) < scene->cells;
    const int side = (int)(place - TUFA_AT_X_LOW);
    if (place == TUFA_AT_REGION ? !medium->labels : side >= 2 * scene->options.dims)
        return false;
    for (int64_t i = 0; i < scene->cells; i++) {
        tufa_point cell = scene_point(scene, i);
        if (place != TUFA_AT_REGION)
            cell.at[side / 2] += side % 2 ? 1 : -1;
        if (scene->active[i] &&
            (place == TUFA_AT_REGION ? medium->labels[i] == label : scene_index(scene, cell) == OUTSIDE))
            return true;
    }
    return false;
}

static void draw_boundaries(medium *medium, uint64_t *random)
{
    const bool holds = pick(random, 4);
    for (int i = 0; i < TUFA_AT_REGION + 2; i++) {
        const tufa_condition condition = holds ? pick(random, 4) : TUFA_FIXED_FLUX;
        const double value = (pick(random, 64) - 20) / 16.0;
        const int label = LABELS - 2 + i % 2;
        if (pick(random, 2))
            continue;
        if (i < TUFA_AT_REGION && touches(medium, i, 0))
            medium_bound(medium, i, condition, value);
        if (i >= TUFA_AT_REGION && touches(medium, TUFA_AT_REGION, label))
            medium_bound_region(medium, label, condition, value);
    }
}

static medium draw_medium(const scene_spec *spec, int draw)
{
    medium made = medium_make(spec, draw % 3 ? TUFA_F64 : TUFA_F32);
    uint64_t random = 1000 * made.scene.cells + draw;
    const size_t named = strlen(made.scene.name);
    snprintf(made.scene.name + named, sizeof made.scene.name - named, ", draw %d", draw);
    draw_coefficients(&made, &random);
    draw_boundaries(&made, &random);
    for (int64_t i = 0; i < made.scene.cells; i++) {
        made.u[i] = (float)random_fraction(&random);
        made.f[i] = (float)(random_fraction(&random) - 0.3);
    }
    return made;
}

static double accuracy_of(const medium *medium)
{
    if (medium->type == TUFA_F32)
        return 2e-5;
    /* The solver holds varying coefficients in float. */
    return medium->k || medium->c || medium->options.k_by_label ? 2e-6 : 1e-7;
}

/* Compares u with an answer, which it frees, and makes u the medium's next starting point. */
static void compare_and_go_on(const bed *bed, medium *medium, double *expected, const char *what)
{
    const double size = fmax(medium_largest(medium, expected), medium_largest(medium, medium->u));
    free(medium->u);
    medium->u = bed_values(bed);
    scene_assert_close(&medium->scene, 1, medium->u, expected, accuracy_of(medium) * size, what);
    free(expected);
}

static void compare_flux(const bed *bed, const medium *medium)
{
    const int dims = medium->scene.options.dims;
    double *actual = bed_flux(bed), *expected = plain_flux(medium, medium->u), size = 1;
    for (int axis = 0; axis < dims; axis++)
        size = fmax(size, medium_largest(medium, expected + axis * medium->scene.cells));
    scene_assert_close(&medium->scene, dims, actual, expected, accuracy_of(medium) * size, "the flux");
    free(actual);
    free(expected);
}

/* One solver takes short and long steps before and after a steady solve. */
static void try_medium(tufa_context *context, medium *medium)
{
    plain_balance(medium);
    bed bed = bed_make(context, medium);
    bed_step(&bed, 0.3, TUFA_CRANK_NICOLSON);
    compare_and_go_on(&bed, medium, plain_step(medium, 0.3, TUFA_CRANK_NICOLSON), "a short step");
    compare_flux(&bed, medium);
    bed_step(&bed, 40, TUFA_BACKWARD_EULER);
    compare_and_go_on(&bed, medium, plain_step(medium, 40, TUFA_BACKWARD_EULER), "a long step");
    bed_solve(&bed);
    compare_and_go_on(&bed, medium, plain_solve(medium), "the steady state");
    bed_step(&bed, 2, TUFA_BACKWARD_EULER);
    compare_and_go_on(&bed, medium, plain_step(medium, 2, TUFA_BACKWARD_EULER), "a step at rest");
    bed_free(&bed);
}

static void try_scenes(tufa_backend backend, const scene_spec *specs, int count)
{
    tufa_context *context = test_context(backend);
    for (int i = 0; i < count * DRAWS; i++) {
        medium medium = draw_medium(&specs[i / DRAWS], i % DRAWS);
        try_medium(context, &medium);
        medium_free(&medium);
    }
    tufa_context_destroy(context);
}

#define TRY_SCENES(...)                       \
    const scene_spec specs[] = {__VA_ARGS__}; \
    try_scenes(backend, specs, COUNT_OF(specs))

BACKEND_TEST(diffusion_random, one_dimension)
{
    TRY_SCENES({{37}, .pattern = FULL}, {{530}, FULL, .origin = {-300}}, {{515}, FULL, .periodic = "x"},
               {{700}, NEARLY_FULL, "x", {-9}}, {{90}, .pattern = SCATTERED});
}

BACKEND_TEST(diffusion_random, two_dimensions)
{
    TRY_SCENES({{33, 19}, .pattern = FULL}, {{70, 41}, BLOBS, .origin = {-35, -7}},
               {{35, 21}, NEARLY_FULL, .periodic = "xy"}, {{32, 32}, FULL, .periodic = "xy"},
               {{45, 38}, SCATTERED, "y", {3, -50}});
}

BACKEND_TEST(diffusion_random, three_dimensions)
{
    TRY_SCENES({{17, 9, 11}, .pattern = FULL}, {{27, 18, 13}, BLOBS, .origin = {-13, -1, 5}},
               {{19, 14, 12}, SCATTERED, .origin = {-3, -20, -7}}, {{16, 16, 8}, .pattern = NEARLY_FULL});
}

BACKEND_TEST(diffusion_random, periodic_seams)
{
    TRY_SCENES({{13, 9, 11}, FULL, .periodic = "xyz"}, {{16, 8, 16}, NEARLY_FULL, .periodic = "xz"},
               {{10, 21, 7}, SCATTERED, "yz", {-5, -4, -3}}, {{18, 12, 10}, NEARLY_FULL, "xy", {1, -1, 0}});
}

BACKEND_TEST(diffusion_random, tiny_extents)
{
    TRY_SCENES({{1}, .pattern = FULL}, {{1}, FULL, .periodic = "x"}, {{2}, FULL, .periodic = "x"},
               {{1, 1, 1}, .pattern = FULL}, {{2, 2, 2}, FULL, .periodic = "xyz"},
               {{3, 3, 3}, FULL, .periodic = "xyz"}, {{40, 1}, FULL, .periodic = "y"},
               {{2, 45}, NEARLY_FULL, "x", {-1, -1}}, {{1, 20, 19}, NEARLY_FULL, .periodic = "x"},
               {{21, 2, 17}, SCATTERED, .periodic = "yz"}, {{1, 2, 70}, .pattern = FULL},
               {{9, 9, 9}, .pattern = ONE_CELL});
}

BACKEND_TEST(diffusion_random, each_floating_part_keeps_its_own_mean)
{
    tufa_context *context = test_context(backend);
    medium medium = medium_make(&(scene_spec){{60, 50}, .pattern = SCATTERED}, TUFA_F64);
    uint64_t random = 1;
    for (int64_t i = 0; i < medium.scene.cells; i++) {
        medium.u[i] = 10 * random_fraction(&random);
        medium.f[i] = random_fraction(&random);
    }
    medium_bound(&medium, TUFA_AT_X_LOW, TUFA_FIXED_WALL, 1);
    cr_assert_gt(plain_balance(&medium), 50);
    bed bed = bed_make(context, &medium);
    bed_solve(&bed);
    compare_and_go_on(&bed, &medium, plain_solve(&medium), "the steady state");
    bed_free(&bed);
    medium_free(&medium);
    tufa_context_destroy(context);
}

Test(cpu_diffusion_random, any_thread_count_gives_the_same_bits)
{
    const scene_spec spec = {{42, 33, 29}, SCATTERED, .periodic = "z"};
    for (int draw = 0; draw < 3; draw++) {
        medium medium = draw_medium(&spec, draw);
        plain_balance(&medium);
        double *first = nullptr;
        for (int threads = 1; threads <= 5; threads += 2) {
            tufa_context *context =
                test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = threads});
            bed bed = bed_make(context, &medium);
            bed_step(&bed, 3, TUFA_CRANK_NICOLSON);
            bed_solve(&bed);
            first = first ? first : bed_values(&bed);
            scene_assert_field(&medium.scene, bed.u, first, 0);
            bed_free(&bed);
            tufa_context_destroy(context);
        }
        free(first);
        medium_free(&medium);
    }
}
