/* Copies between grids, restriction and prolongation, against dense loops and closed forms. */
#include <math.h>

#include <tufa/resample.h>

#include "scene.h"

enum {
    COMPONENTS = 2,
};

/* A scene with a field. */
typedef struct {
    scene scene;
    tufa_field *field;
    double *values;
} sheet;

static sheet sheet_on(scene scene, tufa_grid *grid, tufa_type type, uint64_t seed)
{
    sheet made = {
        scene, .values = scene_random_values(&scene, type == TUFA_F64 ? TUFA_F32 : type, COMPONENTS, seed)};
    made.field = scene_field(&scene, grid, type, COMPONENTS, made.values);
    tufa_grid_destroy(grid);
    return made;
}

static sheet sheet_make(tufa_context *context, const scene_spec *spec, tufa_type type, uint64_t seed)
{
    const scene scene = scene_make(spec);
    return sheet_on(scene, scene_grid(&scene, context), type, seed);
}

static void sheet_free(sheet *sheet)
{
    tufa_field_destroy(sheet->field);
    free(sheet->values);
    scene_free(&sheet->scene);
}

static void assert_sheet(const sheet *sheet, double tolerance)
{
    const tufa_grid *grid = tufa_field_grid(sheet->field);
    ASSERT_OK(tufa_grid_context(grid), tufa_grid_validate(grid));
    cr_assert_eq(tufa_grid_active_count(grid), scene_active_count(&sheet->scene), "on %s", sheet->scene.name);
    scene_assert_field(&sheet->scene, sheet->field, sheet->values, tolerance);
}

static bool box_has(const tufa_box *box, tufa_point cell)
{
    return tufa_box_contains(box, cell.at[0], cell.at[1], cell.at[2]);
}

/* `old` holds what `from` did, and is never the target. */
static void check_copy(const sheet *old, const sheet *from, sheet *to, const tufa_box *box,
                       tufa_copy_options options)
{
    tufa_context *context = tufa_grid_context(tufa_field_grid(to->field));
    ASSERT_OK(context, tufa_field_copy_box(from->field, box, to->field, &options));
    for (int64_t i = 0; i < old->scene.cells; i++) {
        const tufa_point cell = scene_point(&old->scene, i);
        const tufa_point moved =
            scene_moved(&old->scene, cell, options.offset[0], options.offset[1], options.offset[2]);
        if (!old->scene.active[i] || (box && !box_has(box, cell)) || !box_has(&to->scene.options.box, moved))
            continue;
        const int64_t index = scene_index(&to->scene, moved);
        to->scene.active[index] |= options.activate;
        for (int f = 0; f < COMPONENTS; f++)
            to->values[f * to->scene.cells + index] = old->values[f * old->scene.cells + i];
    }
    assert_sheet(to, 0);
}

BACKEND_TEST(resample, copies_land_where_a_dense_loop_puts_them)
{
    static const struct {
        scene_spec from, to;
        tufa_box box; /* which the offset keeps within both */
        int32_t offset[3];
    } cases[] = {
        {{{27, 22, 19}, SCATTERED, "xz", {-9, -3, -10}},
         {{30, 24, 17}, BLOBS, "xy", {-4, -5, -9}},
         {{-7, 1, -9}, {11, 17, 3}},
         {5, -3, 4}},
        {{{90, 50}, SCATTERED, .origin = {-40, -7}},
         {{95, 70}, SCATTERED, "y", {-41, -9}},
         {{-5, -6, 0}, {47, 20, 1}},
         {-33, 16}},
        {{{1800}, SCATTERED, "x", {-900}},
         {{2000}, ONE_CELL, .origin = {-1}},
         {{-600, 0, 0}, {290, 1, 1}},
         {601}},
    };
    tufa_context *context = test_context(backend);
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        const tufa_type type = i % 2 ? TUFA_U8 : TUFA_F32;
        sheet old = sheet_make(context, &cases[i / 2].from, type, 1),
              from = sheet_make(context, &cases[i / 2].from, type, 1);
        sheet to = sheet_make(context, &cases[i / 2].to, TUFA_F64, 2);
        const int32_t *offset = cases[i / 2].offset;
        const tufa_copy_options options = {{offset[0], offset[1], offset[2]}, .activate = i % 2};
        const tufa_box *box = i % 2 ? &cases[i / 2].box : nullptr;
        check_copy(&old, &from, &to, box, options);
        check_copy(&old, &from, &from, box, options);
        sheet_free(&old);
        sheet_free(&from);
        sheet_free(&to);
    }
    cr_assert_eq(tufa_memory_query(context, tufa_context_space(context)).total.in_use, 0);
    tufa_context_destroy(context);
}

static tufa_point parent_of(tufa_point cell)
{
    for (int axis = 0; axis < 3; axis++)
        cell.at[axis] = (int32_t)floor(cell.at[axis] / 2.0);
    return cell;
}

/* Coarsens and restricts, and checks both. */
static sheet restricted(tufa_context *context, const scene_spec *spec, const sheet *fine)
{
    scene_spec halved = {.pattern = NO_CELL, .periodic = spec->periodic};
    for (int axis = 0; axis < 3 && spec->size[axis]; axis++) {
        halved.origin[axis] = (int32_t)floor(spec->origin[axis] / 2.0);
        halved.size[axis] =
            (int32_t)ceil((spec->origin[axis] + spec->size[axis]) / 2.0) - halved.origin[axis];
    }
    tufa_grid *grid;
    ASSERT_OK(context, tufa_grid_coarsen(tufa_field_grid(fine->field), &grid));
    sheet coarse = sheet_on(scene_make(&halved), grid, TUFA_F64, 2);
    cr_assert_arr_eq(&tufa_grid_topology(grid)->box, &coarse.scene.options.box, sizeof(tufa_box));
    ASSERT_OK(context, tufa_field_restrict(fine->field, coarse.field));
    for (int64_t i = 0; i < fine->scene.cells; i++) {
        const int64_t parent = scene_index(&coarse.scene, parent_of(scene_point(&fine->scene, i)));
        const int seen = coarse.scene.active[parent] += fine->scene.active[i];
        for (int f = 0; f < COMPONENTS && fine->scene.active[i]; f++) {
            double *mean = &coarse.values[f * coarse.scene.cells + parent];
            *mean += (fine->values[f * fine->scene.cells + i] - *mean) / seen;
        }
    }
    for (int64_t i = 0; i < coarse.scene.cells; i++)
        coarse.scene.active[i] = coarse.scene.active[i] > 0;
    assert_sheet(&coarse, 1e-14);
    return coarse;
}

static double slope_at(const sheet *coarse, const double *values, tufa_point cell, int axis)
{
    tufa_point low = cell, high = cell;
    low.at[axis]--;
    high.at[axis]++;
    low = scene_is_active(&coarse->scene, low) ? low : cell;
    high = scene_is_active(&coarse->scene, high) ? high : cell;
    const double rise = values[scene_index(&coarse->scene, high)] - values[scene_index(&coarse->scene, low)];
    return rise == 0 ? 0 : rise / (high.at[axis] - low.at[axis]);
}

static void check_prolongation(tufa_context *context, const sheet *coarse, sheet *fine,
                               tufa_prolongation kind)
{
    ASSERT_OK(context, tufa_field_prolong(coarse->field, fine->field, kind));
    for (int64_t i = 0; i < COMPONENTS * fine->scene.cells; i++) {
        const tufa_point cell = scene_point(&fine->scene, i % fine->scene.cells), parent = parent_of(cell);
        const double *values = coarse->values + i / fine->scene.cells * coarse->scene.cells;
        fine->values[i] = values[scene_index(&coarse->scene, parent)];
        for (int axis = 0; kind == TUFA_PROLONG_LINEAR && axis < 3; axis++)
            fine->values[i] += slope_at(coarse, values, parent, axis) *
                               ((cell.at[axis] + 0.5) / 2 - (parent.at[axis] + 0.5));
    }
    assert_sheet(fine, 1e-14);
}

/* All children of a parent have its mean. */
static void check_round_trip(tufa_context *context, const sheet *coarse)
{
    tufa_grid *grid;
    tufa_field *children;
    ASSERT_OK(context, tufa_grid_refine(tufa_field_grid(coarse->field), &grid));
    ASSERT_OK(context, tufa_grid_validate(grid));
    cr_assert_eq(tufa_grid_active_count(grid), scene_active_count(&coarse->scene)
                                                   << coarse->scene.options.dims);
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F64, COMPONENTS, &children));
    ASSERT_OK(context, tufa_field_prolong(coarse->field, children, TUFA_PROLONG_LINEAR));
    ASSERT_OK(context, tufa_field_scale(0, coarse->field));
    ASSERT_OK(context, tufa_field_restrict(children, coarse->field));
    assert_sheet(coarse, 1e-14);
    tufa_field_destroy(children);
    tufa_grid_destroy(grid);
}

static void check_levels(tufa_context *context, const scene_spec *spec)
{
    sheet fine = sheet_make(context, spec, TUFA_F64, 1), coarse = restricted(context, spec, &fine);
    check_prolongation(context, &coarse, &fine, TUFA_PROLONG_CONSTANT);
    check_prolongation(context, &coarse, &fine, TUFA_PROLONG_LINEAR);
    check_round_trip(context, &coarse);
    sheet_free(&fine);
    sheet_free(&coarse);
}

BACKEND_TEST(resample, levels_match_dense_loops)
{
    static const scene_spec scenes[] = {
        {{37, 22, 21}, BLOBS, .origin = {-19, -3, -40}},
        {{19, 32, 18}, SCATTERED, "xyz", {-4, -16, -7}},
        {{13, 1, 3}, FULL, .periodic = "xy"},
        {{9, 9, 9}, .pattern = NO_CELL},
        {{131, 67}, SCATTERED, "x", {-65, 3}},
        {{2051}, SCATTERED, "x", {-1025}},
    };
    tufa_context *context = test_context(backend);
    for (int i = 0; i < COUNT_OF(scenes); i++)
        check_levels(context, &scenes[i]);
    tufa_context_destroy(context);
}

BACKEND_TEST(resample, a_linear_field_is_prolonged_exactly_on_unbounded_grids)
{
    tufa_context *context = test_context(backend);
    const scene_spec specs[] = {{{9, 5, 7}, FULL, .origin = {-4, 1000, -2000003}},
                                {{18, 10, 14}, FULL, .origin = {-8, 2000, -4000006}}};
    sheet levels[2];
    tufa_grid *grids[2], *too_fine;
    for (int level = 0; level < 2; level++) {
        const scene scene = scene_make(&specs[level]);
        ASSERT_OK(context, level ? tufa_grid_refine(grids[0], &grids[1])
                                 : tufa_grid_from_boxes(context, &(tufa_grid_options){.unbounded = true},
                                                        &scene.options.box, 1, &grids[0]));
        cr_assert(tufa_grid_is_unbounded(grids[level]));
        levels[level] = sheet_on(scene, grids[level], TUFA_F64, 1);
        for (int64_t i = 0; i < COMPONENTS * scene.cells; i++) {
            const tufa_point cell = scene_point(&scene, i % scene.cells);
            levels[level].values[i] =
                ((cell.at[0] + 0.5) - 2 * (cell.at[1] + 0.5) + 4 * (cell.at[2] + 0.5)) / (1 + level);
        }
    }
    const tufa_dense array = scene_array(&levels[0].scene, levels[0].values, TUFA_F64, COMPONENTS);
    ASSERT_OK(context, tufa_field_import(levels[0].field, 0, &array));
    ASSERT_OK(context, tufa_field_prolong(levels[0].field, levels[1].field, TUFA_PROLONG_LINEAR));
    assert_sheet(&levels[1], 0);

    tufa_grid *finer;
    ASSERT_OK(context, tufa_grid_refine(grids[1], &finer));
    ASSERT_FAILS(context, tufa_grid_refine(finer, &too_fine), TUFA_INVALID, "outside the grid's box");
    tufa_grid_destroy(finer);
    sheet_free(&levels[0]);
    sheet_free(&levels[1]);
    tufa_context_destroy(context);
}

Test(cpu_resample, bad_input_changes_nothing)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    sheet plane = sheet_make(context, &(scene_spec){{9, 9}, .pattern = FULL}, TUFA_F32, 1);
    sheet line = sheet_make(context, &(scene_spec){{9}, .pattern = FULL}, TUFA_F32, 1);
    tufa_field *field = plane.field;
#define REFUSED(call, words) ASSERT_FAILS(context, call, TUFA_INVALID, words)
    REFUSED(tufa_field_copy_box(line.field, nullptr, field, nullptr), "dimensions");
    REFUSED(tufa_field_copy_box(field, &(tufa_box){{3, 0}, {2, 1}}, field, nullptr), "low corner");
    REFUSED(tufa_field_copy_box(field, nullptr, field, &(tufa_copy_options){.offset = {0, 0, 1}}), "along z");
    REFUSED(tufa_field_copy_box(field, nullptr, field, &(tufa_copy_options){.offset = {INT32_MIN}}), "limit");
    REFUSED(tufa_field_copy_box(field, nullptr, field, &(tufa_copy_options){{1}, .activate = true}),
            "9 of the");
    REFUSED(tufa_field_restrict(field, field), "must differ");
    REFUSED(tufa_field_prolong(field, nullptr, TUFA_PROLONG_LINEAR), "same context");
    tufa_grid *frozen = tufa_grid_freeze(tufa_field_grid(field));
    REFUSED(tufa_field_copy_box(field, &(tufa_box){.hi = {4, 4}}, field,
                                &(tufa_copy_options){{1}, .activate = true}),
            "frozen");
#undef REFUSED
    tufa_grid_thaw(frozen);
    assert_sheet(&plane, 0);
    sheet_free(&plane);
    sheet_free(&line);
    tufa_context_destroy(context);
}

Test(cuda_sanitize, resampling)
{
    tufa_context *context =
        test_context_with((tufa_context_options){TUFA_BACKEND_CUDA, .separate_allocations = true});
    check_levels(context, &(scene_spec){{19, 16, 9}, SCATTERED, "xy", {-4, -16, -7}});
    tufa_context_destroy(context);
}
