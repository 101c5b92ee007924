/* Field algebra, against plain loops over the dense scene. */
#include <math.h>

#include "scene.h"

enum {
    COMPONENTS = 3,
};

typedef struct {
    tufa_context *context;
    scene scene;
    double *xs, *ys;
    tufa_field *x, *y;
} pair;

/* Every slot that is not an active cell's holds NaN. */
static tufa_field *poisoned_field(const scene *scene, tufa_grid *grid, tufa_type type, const double *values)
{
    tufa_context *context = tufa_grid_context(grid);
    const tufa_dense array = scene_array(scene, values, TUFA_F64, COMPONENTS);
    tufa_field *field = nullptr;
    ASSERT_OK(context, tufa_field_create(grid, type, COMPONENTS, &field));
    for (int f = 0; f < COMPONENTS; f++)
        ASSERT_OK(context, tufa_field_fill(field, f, NAN));
    ASSERT_OK(context, tufa_field_import(field, 0, &array));
    return field;
}

static pair pair_make(tufa_context *context, const scene_spec *spec, tufa_type type)
{
    pair made = {.context = context, .scene = scene_make(spec)};
    made.xs = scene_random_values(&made.scene, type, COMPONENTS, 1);
    made.ys = scene_random_values(&made.scene, type, COMPONENTS, 2);
    for (int64_t i = 0; i < COMPONENTS * made.scene.cells; i++)
        made.xs[i] *= i % 3 ? 1 : -2;
    tufa_grid *grid = scene_grid(&made.scene, context);
    made.x = poisoned_field(&made.scene, grid, type, made.xs);
    made.y = poisoned_field(&made.scene, grid, type, made.ys);
    tufa_grid_destroy(grid);
    return made;
}

static void pair_free(pair *pair)
{
    tufa_field_destroy(pair->x);
    tufa_field_destroy(pair->y);
    free(pair->xs);
    free(pair->ys);
    scene_free(&pair->scene);
    tufa_context_destroy(pair->context);
}

static double norm_of(const tufa_field *field, tufa_norm kind)
{
    double norm = -1;
    ASSERT_OK(tufa_grid_context(tufa_field_grid(field)), tufa_field_norm(field, kind, &norm));
    return norm;
}

static double dot_of(const pair *pair)
{
    double dot = -1;
    ASSERT_OK(pair->context, tufa_field_dot(pair->x, pair->y, &dot));
    return dot;
}

static void check_sums(const pair *pair)
{
    long double dot = 0, magnitudes = 0, squares = 0;
    double largest = 0;
    for (int64_t i = 0; i < COMPONENTS * pair->scene.cells; i++) {
        const double x = pair->scene.active[i % pair->scene.cells] ? pair->xs[i] : 0;
        dot += x * pair->ys[i];
        magnitudes += fabs(x);
        squares += x * x;
        largest = fmax(largest, fabs(x));
    }
    const char *name = pair->scene.name;
    cr_assert_leq(fabsl(dot_of(pair) - dot), 1e-14 * magnitudes, "%s", name);
    cr_assert_leq(fabsl(norm_of(pair->x, TUFA_NORM_1) - magnitudes), 1e-14 * magnitudes, "%s", name);
    cr_assert_leq(fabsl(norm_of(pair->x, TUFA_NORM_2) - sqrtl(squares)), 1e-14 * sqrtl(squares), "%s", name);
    cr_assert_eq(norm_of(pair->x, TUFA_NORM_MAX), largest, "%s", name);
}

/* Checks that y has become a x + b y. */
static void assert_combined(pair *pair, double a, double b)
{
    for (int64_t i = 0; i < COMPONENTS * pair->scene.cells; i++)
        pair->ys[i] = a * pair->xs[i] + b * pair->ys[i];
    scene_assert_field(&pair->scene, pair->y, pair->ys, tufa_field_type(pair->y) == TUFA_F64 ? 1e-14 : 4e-6);
}

static void check_updates(pair *pair)
{
    ASSERT_OK(pair->context, tufa_field_axpby(0.3, pair->x, -1.7, pair->y));
    assert_combined(pair, 0.3, -1.7);
    ASSERT_OK(pair->context, tufa_field_axpy(-0.9, pair->x, pair->y));
    assert_combined(pair, -0.9, 1);
    ASSERT_OK(pair->context, tufa_field_scale(0.6, pair->y));
    assert_combined(pair, 0, 0.6);
    ASSERT_OK(pair->context, tufa_field_axpy(0.5, pair->y, pair->y));
    assert_combined(pair, 0, 1.5);
    ASSERT_OK(pair->context, tufa_field_copy(pair->x, pair->y));
    scene_assert_field(&pair->scene, pair->y, pair->xs, 0);
}

static const scene_spec rock = {{45, 30, 41}, SCATTERED, .periodic = "xz", .origin = {-9, -1, 0}};

BACKEND_TEST(algebra, matches_plain_loops_whatever_gaps_and_images_hold)
{
    const scene_spec specs[] = {rock,
                                {{32, 16, 16}, .pattern = FULL},
                                {{150, 70}, BLOBS, .periodic = "y"},
                                {{3000}, NEARLY_FULL, .periodic = "x"},
                                {{20, 20, 20}, .pattern = ONE_CELL},
                                {{20, 20}, .pattern = NO_CELL}};
    for (int i = 0; i < 2 * COUNT_OF(specs); i++) {
        pair pair = pair_make(test_context(backend), &specs[i / 2], i % 2 ? TUFA_F64 : TUFA_F32);
        check_sums(&pair);
        check_updates(&pair);
        pair_free(&pair);
    }
}

Test(cpu_algebra, sums_have_the_same_bits_at_any_thread_count)
{
    double sums[3][2];
    for (int i = 0; i < 3; i++) {
        const tufa_context_options options = {.backend = TUFA_BACKEND_CPU, .threads = 1 + 2 * i};
        pair pair = pair_make(test_context_with(options), &rock, TUFA_F64);
        sums[i][0] = dot_of(&pair);
        sums[i][1] = norm_of(pair.x, TUFA_NORM_2);
        cr_assert(sums[i][0] == sums[0][0] && sums[i][1] == sums[0][1]);
        pair_free(&pair);
    }
}

BACKEND_TEST(algebra, the_2_norm_survives_squares_out_of_range)
{
    pair pair = pair_make(test_context(backend), &rock, TUFA_F64);
    const double plain = norm_of(pair.x, TUFA_NORM_2), factors[] = {1e-300, 1e-160, 1e160, 1e300};
    for (int i = 0; i < COUNT_OF(factors); i++) {
        ASSERT_OK(pair.context, tufa_field_axpby(factors[i], pair.x, 0, pair.y));
        cr_assert_float_eq(norm_of(pair.y, TUFA_NORM_2) / factors[i] / plain, 1, 1e-14);
    }
    pair_free(&pair);
}

BACKEND_TEST(algebra, nan_shows_in_every_norm_and_a_factor_of_zero_removes_it)
{
    pair pair = pair_make(test_context(backend), &rock, TUFA_F32);
    ASSERT_OK(pair.context, tufa_field_fill(pair.y, 0, INFINITY));
    for (tufa_norm kind = TUFA_NORM_1; kind <= TUFA_NORM_MAX; kind++)
        cr_assert(isinf(norm_of(pair.y, kind)));
    ASSERT_OK(pair.context, tufa_field_fill(pair.y, 1, NAN));
    for (tufa_norm kind = TUFA_NORM_1; kind <= TUFA_NORM_MAX; kind++)
        cr_assert(isnan(norm_of(pair.y, kind)));
    ASSERT_OK(pair.context, tufa_field_axpy(0, pair.y, pair.x));
    scene_assert_field(&pair.scene, pair.x, pair.xs, 0);
    ASSERT_OK(pair.context, tufa_field_scale(0, pair.y));
    cr_assert_eq(norm_of(pair.y, TUFA_NORM_MAX), 0);
    pair_free(&pair);
}

BACKEND_TEST(algebra, refuses_fields_that_are_unlike_or_not_real)
{
    pair pair = pair_make(test_context(backend), &rock, TUFA_F32);
    tufa_context *context = pair.context;
    tufa_grid *other = scene_grid(&pair.scene, context);
    tufa_field *stranger = scene_field(&pair.scene, other, TUFA_F32, COMPONENTS, pair.xs);
    tufa_field *single = scene_field(&pair.scene, tufa_field_grid(pair.x), TUFA_F32, 1, pair.xs);
    tufa_field *whole = scene_field(&pair.scene, tufa_field_grid(pair.x), TUFA_I32, COMPONENTS, pair.xs);
    double sum = 0;
    ASSERT_FAILS(context, tufa_field_copy(stranger, pair.y), TUFA_INVALID, "different grids");
    ASSERT_FAILS(context, tufa_field_axpy(1, single, pair.y), TUFA_INVALID, "1 f32 and 3 f32");
    ASSERT_FAILS(context, tufa_field_dot(whole, pair.y, &sum), TUFA_INVALID, "3 i32 and 3 f32");
    ASSERT_FAILS(context, tufa_field_norm(whole, TUFA_NORM_1, &sum), TUFA_INVALID, "not i32");
    ASSERT_FAILS(context, tufa_field_norm(pair.x, (tufa_norm)3, &sum), TUFA_INVALID, "no norm");
    scene_assert_field(&pair.scene, pair.y, pair.ys, 0);
    tufa_field_destroy(stranger);
    tufa_field_destroy(single);
    tufa_field_destroy(whole);
    tufa_grid_destroy(other);
    pair_free(&pair);
}
