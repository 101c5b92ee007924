#include "check.h"

#include <float.h>
#include <math.h>

#include "noise.h"
#include "windows.h"

/* A cell and its six face neighbours, laid out for bench_update: -z, -y, -x, the cell, +x, +y, +z. */
enum {
    STAR_CENTRE = 3,
    STAR_CELLS = 7,
    STAR_VALUES = STAR_CELLS * BENCH_MAX_COMPONENTS,
};
static const bench_strides star_strides = {.y = 2, .z = 3, .f = STAR_CELLS};

/* Gives component f of the cell one step (-1 or 1) along an axis, or of the cell itself (0). NaN if that is
 * inactive. */
typedef double (*read_fn)(const void *source, int axis, int step, int f);

/* A window with all the cells that it depends on, unrolled across periodic faces. Inactive cells are NaN. */
typedef struct {
    const bench_scene *scene;
    bench_equation equation;
    tufa_box window;
    tufa_dense now, next;
} patch;

bool bench_agrees(double found, double expected, tufa_type type, int steps)
{
    const double tolerance = 4 * steps * (type == TUFA_F32 ? FLT_EPSILON : DBL_EPSILON);
    return isnan(expected) ? isnan(found) : fabs(found - expected) <= tolerance;
}

/* A neighbour that is inactive, or on an unused axis, reads as the cell itself and so carries no flux. */
TUFA_INLINE void step_cell(bench_equation equation, int dims, read_fn read, const void *source,
                           double *values)
{
    double star[STAR_VALUES], stepped[STAR_VALUES] = {0};
    for (int f = 0; f < bench_components(equation); f++) {
        double *centre = &star[f * STAR_CELLS + STAR_CENTRE];
        *centre = read(source, 0, 0, f);
        for (int axis = 0; axis < 3; axis++)
            for (int step = -1; step <= 1; step += 2) {
                const double value = axis < dims ? read(source, axis, step, f) : NAN;
                centre[step * (axis + 1)] = isnan(value) ? *centre : value;
            }
    }
    bench_update(equation, TUFA_F64, star, stepped, STAR_CENTRE, star_strides);
    for (int f = 0; f < bench_components(equation); f++)
        values[f] = stepped[f * STAR_CELLS + STAR_CENTRE];
}

static double read_noise(const void *source, int axis, int step, int f)
{
    tufa_point cell = *(const tufa_point *)source;
    cell.at[axis] += step;
    return bench_noise(cell.at[0], cell.at[1], cell.at[2], f);
}

static double read_array(const void *source, int axis, int step, int f)
{
    const tufa_dense_accessor *cell = source;
    return tufa_dense_neighbor(double, cell, step *(axis == 0), step *(axis == 1), step *(axis == 2), f);
}

void bench_first_step(bench_equation equation, int dims, tufa_point cell, double *values)
{
    step_cell(equation, dims, read_noise, &cell, values);
}

static tufa_box widened(tufa_box box, int dims, int cells)
{
    for (int axis = 0; axis < dims; axis++) {
        box.lo[axis] -= cells;
        box.hi[axis] += cells;
    }
    return box;
}

/* The components of a cell of a patch, which lie side by side. */
static double *values_at(const tufa_dense *array, int32_t x, int32_t y, int32_t z)
{
    tufa_dense_accessor cell = tufa_dense_access(array);
    tufa_dense_set(&cell, x, y, z);
    return &tufa_dense_get(double, &cell, 0);
}

static double starting_value(const bench_scene *scene, tufa_point cell, int f)
{
    const int32_t *size = scene->mask->array.box.hi;
    for (int axis = 0; axis < 3; axis++) {
        if (cell.at[axis] >= 0 && cell.at[axis] < size[axis])
            continue;
        if (!scene->periodic[axis])
            return NAN;
        cell.at[axis] = (cell.at[axis] % size[axis] + size[axis]) % size[axis];
    }
    return bench_is_active(scene->mask, cell) ? read_noise(&cell, 0, 0, f) : NAN;
}

static void patch_start(const patch *part)
{
    const tufa_box box = part->now.box;
#pragma omp parallel for collapse(2)
    for (int32_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int32_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int32_t x = box.lo[0]; x < box.hi[0]; x++)
                for (int f = 0; f < part->now.components; f++)
                    values_at(&part->now, x, y, z)[f] =
                        starting_value(part->scene, (tufa_point){{x, y, z}}, f);
}

/* Steps the cells that the window still depends on, with so many steps to come after this one. */
static void patch_step(patch *part, int steps_left)
{
    const int dims = part->scene->mask->dims;
    const tufa_box box = widened(part->window, dims, steps_left);
    const tufa_dense from = part->now, to = part->next;
#pragma omp parallel for collapse(2)
    for (int32_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int32_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int32_t x = box.lo[0]; x < box.hi[0]; x++) {
                tufa_dense_accessor cell = tufa_dense_access(&from);
                tufa_dense_set(&cell, x, y, z);
                step_cell(part->equation, dims, read_array, &cell, values_at(&to, x, y, z));
            }
    part->now = to;
    part->next = from;
}

static bool arrays_agree(const tufa_dense *found, const tufa_dense *expected, tufa_type type, int steps)
{
    const tufa_box box = found->box;
    for (int32_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int32_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int32_t x = box.lo[0]; x < box.hi[0]; x++)
                for (int f = 0; f < found->components; f++)
                    if (!bench_agrees(values_at(found, x, y, z)[f], values_at(expected, x, y, z)[f], type,
                                      steps))
                        return false;
    return true;
}

static tufa_status check_window(const bench_scene *scene, const tufa_field *field, bench_equation equation,
                                int steps, tufa_box window, bool *verified)
{
    tufa_context *context = tufa_grid_context(scene->grid);
    tufa_dense_format format = {.box = widened(window, scene->mask->dims, steps),
                                .type = TUFA_F64,
                                .components = bench_components(equation),
                                .layout = TUFA_ZYXF};
    const int64_t bytes = tufa_dense_bytes(&format);
    void *memory;
    BENCH_TRY(tufa_memory_allocate(context, TUFA_HOST_MEMORY, 2 * bytes, &memory));

    patch part = {scene, equation, window, tufa_dense_make(memory, &format),
                  tufa_dense_make((char *)memory + bytes, &format)};
    patch_start(&part);
    for (int steps_left = steps - 1; steps_left >= 0; steps_left--)
        patch_step(&part, steps_left);

    format.box = window;
    const tufa_dense found = tufa_dense_make(part.next.data, &format);
    const tufa_status status = tufa_field_export(field, 0, &found, NAN);
    *verified = status == TUFA_OK && arrays_agree(&found, &part.now, tufa_field_type(field), steps);
    tufa_memory_free(context, memory);
    return status;
}

/* Both equations keep every value positive, which is cheap to test outside the windows too. */
static tufa_status check_positive(const tufa_field *field, bool *verified)
{
    *verified = true;
    for (int f = 0; f < tufa_field_components(field) && *verified; f++) {
        tufa_field_summary summary;
        BENCH_TRY(tufa_field_summarize(field, f, &summary));
        *verified = summary.nonfinite == 0 && summary.min > 0;
    }
    return TUFA_OK;
}

tufa_status bench_check_field(const bench_scene *scene, const tufa_field *field, bench_equation equation,
                              int steps, bool *verified)
{
    tufa_box windows[BENCH_MAX_WINDOWS];
    const int count = bench_place_windows(scene->mask, windows);
    BENCH_TRY(check_positive(field, verified));
    for (int w = 0; w < count && *verified; w++)
        BENCH_TRY(check_window(scene, field, equation, steps, windows[w], verified));
    return TUFA_OK;
}
