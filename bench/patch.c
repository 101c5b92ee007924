#include "patch.h"

#include <math.h>

#include "windows.h"

/* A window with all the cells that it depends on, unrolled across periodic faces. */
typedef struct {
    const bench_scene *scene;
    const bench_model *model;
    tufa_box window;
    tufa_dense now, next;
} patch;

/* The cells that so many steps of a box depend on. */
static tufa_box widened(tufa_box box, const bench_scene *scene, const bench_model *model, int steps)
{
    const int cells = steps * model->radius;
    for (int axis = 0; axis < scene->mask->dims; axis++) {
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

/* Brings a cell into the scene's box, and says whether it is active. */
static bool wrap_to_active(const bench_scene *scene, tufa_point *cell)
{
    const int32_t *size = scene->mask->array.box.hi;
    for (int axis = 0; axis < 3; axis++) {
        if (cell->at[axis] >= 0 && cell->at[axis] < size[axis])
            continue;
        if (!scene->periodic[axis])
            return false;
        cell->at[axis] = (cell->at[axis] % size[axis] + size[axis]) % size[axis];
    }
    return bench_is_active(scene->mask, *cell);
}

static void start_cell(const patch *part, int32_t x, int32_t y, int32_t z)
{
    double *now = values_at(&part->now, x, y, z), *next = values_at(&part->next, x, y, z);
    for (int f = 0; f < part->model->components; f++)
        now[f] = next[f] = NAN;
    tufa_point cell = {{x, y, z}};
    if (wrap_to_active(part->scene, &cell))
        part->model->start(part->model->data, cell, now);
}

static void patch_start(const patch *part)
{
    const tufa_box box = part->now.box;
#pragma omp parallel for collapse(2)
    for (int32_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int32_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int32_t x = box.lo[0]; x < box.hi[0]; x++)
                start_cell(part, x, y, z);
}

/* Steps the cells that the window still depends on, with so many steps to come after this one. */
static void patch_step(patch *part, int steps_left)
{
    const tufa_box box = widened(part->window, part->scene, part->model, steps_left);
    const tufa_dense from = part->now, to = part->next;
#pragma omp parallel for collapse(2)
    for (int32_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int32_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int32_t x = box.lo[0]; x < box.hi[0]; x++) {
                tufa_dense_accessor cell = tufa_dense_access(&from);
                tufa_dense_set(&cell, x, y, z);
                if (!isnan(tufa_dense_get(double, &cell, 0)))
                    part->model->step(part->model->data, &cell, values_at(&to, x, y, z));
            }
    part->now = to;
    part->next = from;
}

static bool values_agree(double found, double expected, double tolerance)
{
    return isnan(expected) ? isnan(found) : fabs(found - expected) <= tolerance;
}

static bool arrays_agree(const tufa_dense *found, const tufa_dense *expected, int first, double tolerance)
{
    const tufa_box box = found->box;
    for (int32_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int32_t y = box.lo[1]; y < box.hi[1]; y++)
            for (int32_t x = box.lo[0]; x < box.hi[0]; x++)
                for (int f = 0; f < found->components; f++)
                    if (!values_agree(values_at(found, x, y, z)[f], values_at(expected, x, y, z)[first + f],
                                      tolerance))
                        return false;
    return true;
}

/* Exports each field into the array that the patch has finished with. */
static tufa_status compare_fields(const patch *part, const bench_claim *claim, bool *verified)
{
    const int room = sizeof claim->fields / sizeof(tufa_field *);
    for (int i = 0, first = 0; i < room && claim->fields[i] && *verified; i++) {
        const tufa_dense_format format = {.box = part->window,
                                          .type = TUFA_F64,
                                          .components = tufa_field_components(claim->fields[i]),
                                          .layout = TUFA_ZYXF};
        const tufa_dense found = tufa_dense_make(part->next.data, &format);
        BENCH_TRY(tufa_field_export(claim->fields[i], 0, &found, NAN));
        *verified = arrays_agree(&found, &part->now, first, claim->tolerance);
        first += format.components;
    }
    return TUFA_OK;
}

static tufa_status check_window(const bench_scene *scene, const bench_model *model, const bench_claim *claim,
                                tufa_box window, bool *verified)
{
    tufa_context *context = tufa_grid_context(scene->grid);
    const tufa_dense_format format = {.box = widened(window, scene, model, claim->steps),
                                      .type = TUFA_F64,
                                      .components = model->components,
                                      .layout = TUFA_ZYXF};
    const int64_t bytes = tufa_dense_bytes(&format);
    void *memory;
    BENCH_TRY(tufa_memory_allocate(context, TUFA_HOST_MEMORY, 2 * bytes, &memory));

    patch part = {scene, model, window, tufa_dense_make(memory, &format),
                  tufa_dense_make((char *)memory + bytes, &format)};
    patch_start(&part);
    for (int steps_left = claim->steps - 1; steps_left >= 0; steps_left--)
        patch_step(&part, steps_left);

    const tufa_status status = compare_fields(&part, claim, verified);
    tufa_memory_free(context, memory);
    return status;
}

tufa_status bench_check_windows(const bench_scene *scene, const bench_model *model, const bench_claim *claim,
                                bool *verified)
{
    tufa_box windows[BENCH_MAX_WINDOWS];
    const int count = bench_place_windows(scene->mask, windows);
    *verified = true;
    for (int w = 0; w < count && *verified; w++)
        BENCH_TRY(check_window(scene, model, claim, windows[w], verified));
    return TUFA_OK;
}
