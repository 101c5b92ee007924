#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A sum of plane waves, each a few blocks long. */
static double swell(const double phases[3], tufa_point cell)
{
    const double x = cell.at[0], y = cell.at[1], z = cell.at[2];
    return sin(0.11 * x + 0.03 * y + phases[0]) + sin(0.09 * y - 0.04 * z + phases[1]) +
           sin(0.08 * z + 0.02 * x + phases[2]);
}

static void carve_blobs(scene *scene, uint64_t *random)
{
    double phases[3];
    for (int wave = 0; wave < 3; wave++)
        phases[wave] = 2 * M_PI * random_fraction(random);
    /* A level just below the middle cell's makes even a small scene partly active. */
    const double level = fmin(swell(phases, scene_point(scene, scene->cells / 2)) - 0.2, 0.3);
    for (int64_t i = 0; i < scene->cells; i++)
        scene->active[i] = swell(phases, scene_point(scene, i)) > level;
}

static void scatter(scene *scene, uint64_t *random, double share)
{
    for (int64_t i = 0; i < scene->cells; i++)
        scene->active[i] = random_fraction(random) < share;
}

static void draw(scene *scene, scene_pattern pattern)
{
    uint64_t random = scene->cells + pattern;
    switch (pattern) {
    case BLOBS: carve_blobs(scene, &random); break;
    case SCATTERED: scatter(scene, &random, 0.55); break;
    case NEARLY_FULL: scatter(scene, &random, 1 - 6.0 / (double)(scene->cells + 12)); break;
    case FULL: memset(scene->active, 1, scene->cells); break;
    case ONE_CELL: scene->active[random_bits(&random) % scene->cells] = 1; break;
    case NO_CELL: break;
    }
}

scene scene_make(const scene_spec *spec)
{
    const char *periodic = spec->periodic ? spec->periodic : "";
    scene made = {.cells = 1};
    for (int axis = 0; axis < 3; axis++) {
        const int32_t extent = spec->size[axis] ? spec->size[axis] : 1;
        made.options.dims += spec->size[axis] > 0;
        made.options.box.lo[axis] = spec->origin[axis];
        made.options.box.hi[axis] = spec->origin[axis] + extent;
        made.options.periodic[axis] = spec->size[axis] && strchr(periodic, 'x' + axis);
        made.cells *= extent;
    }
    snprintf(made.name, sizeof made.name, "%d x %d x %d, pattern %d, periodic \"%s\"", spec->size[0],
             spec->size[1], spec->size[2], spec->pattern, periodic);
    made.active = test_allocate(made.cells, 1);
    draw(&made, spec->pattern);
    return made;
}

void scene_free(scene *scene)
{
    free(scene->active);
}

tufa_point scene_point(const scene *scene, int64_t index)
{
    const tufa_box *box = &scene->options.box;
    tufa_point cell;
    for (int axis = 0; axis < 3; axis++) {
        cell.at[axis] = box->lo[axis] + (int32_t)(index % tufa_box_extent(box, axis));
        index /= tufa_box_extent(box, axis);
    }
    return cell;
}

int64_t scene_index(const scene *scene, tufa_point cell)
{
    int64_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int64_t extent = tufa_box_extent(&scene->options.box, axis);
        int64_t at = (int64_t)cell.at[axis] - scene->options.box.lo[axis];
        if (at < 0 || at >= extent) {
            if (!scene->options.periodic[axis])
                return OUTSIDE;
            at = (at % extent + extent) % extent;
        }
        index = index * extent + at;
    }
    return index;
}

tufa_point scene_moved(const scene *scene, tufa_point cell, int dx, int dy, int dz)
{
    const int dims = scene->options.dims;
    return (tufa_point){
        {cell.at[0] + dx, cell.at[1] + (dims > 1 ? dy : 0), cell.at[2] + (dims > 2 ? dz : 0)}};
}

bool scene_is_active(const scene *scene, tufa_point cell)
{
    const int64_t index = scene_index(scene, cell);
    return index != OUTSIDE && scene->active[index];
}

int64_t scene_active_count(const scene *scene)
{
    int64_t count = 0;
    for (int64_t i = 0; i < scene->cells; i++)
        count += scene->active[i];
    return count;
}

tufa_dense scene_array(const scene *scene, const void *data, tufa_type type, int components)
{
    const tufa_dense_format format = {.box = scene->options.box, .type = type, .components = components};
    return tufa_dense_make((void *)data, &format);
}

tufa_grid *scene_grid(const scene *scene, tufa_context *context)
{
    const tufa_dense mask = scene_array(scene, scene->active, TUFA_U8, 1);
    tufa_grid *grid = nullptr;
    ASSERT_OK(context, tufa_grid_from_mask(context, &scene->options, &mask, &grid));
    return grid;
}

double *scene_random_values(const scene *scene, tufa_type type, int components, uint64_t seed)
{
    double *values = test_allocate(components * scene->cells, sizeof *values);
    for (int64_t i = 0; i < components * scene->cells; i++) {
        const double fraction = random_fraction(&seed);
        values[i] = type == TUFA_F64 ? fraction : type == TUFA_F32 ? (float)fraction : floor(251 * fraction);
    }
    return values;
}

tufa_field *scene_field(const scene *scene, tufa_grid *grid, tufa_type type, int components,
                        const double *values)
{
    const tufa_dense array = scene_array(scene, values, TUFA_F64, components);
    tufa_field *field = nullptr;
    ASSERT_OK(tufa_grid_context(grid), tufa_field_create(grid, type, components, &field));
    ASSERT_OK(tufa_grid_context(grid), tufa_field_import(field, 0, &array));
    return field;
}

void scene_read(const scene *scene, const tufa_field *field, double *values)
{
    const tufa_dense array = scene_array(scene, values, TUFA_F64, tufa_field_components(field));
    ASSERT_OK(tufa_grid_context(tufa_field_grid(field)), tufa_field_export(field, 0, &array, 0));
}

void scene_assert_close(const scene *scene, int components, const double *actual, const double *expected,
                        double tolerance, const char *what)
{
    for (int64_t i = 0; i < components * scene->cells; i++) {
        const bool same = actual[i] == expected[i] || (isnan(actual[i]) && isnan(expected[i]));
        if (same || fabs(actual[i] - expected[i]) <= tolerance || !scene->active[i % scene->cells])
            continue;
        const tufa_point cell = scene_point(scene, i % scene->cells);
        cr_assert_fail("%s on %s: component %d of (%d, %d, %d) is %.17g, not %.17g", what, scene->name,
                       (int)(i / scene->cells), cell.at[0], cell.at[1], cell.at[2], actual[i], expected[i]);
    }
}

void scene_assert_field(const scene *scene, const tufa_field *field, const double *expected, double tolerance)
{
    const int components = tufa_field_components(field);
    double *actual = test_allocate(components * scene->cells, sizeof *actual);
    scene_read(scene, field, actual);
    scene_assert_close(scene, components, actual, expected, tolerance, "the field");
    free(actual);
}
