#include "sweep/reference.h"

#include <math.h>
#include <string.h>

tufa_place reference_place(const scene *scene, tufa_point cell)
{
    const tufa_box *box = &scene->options.box;
    for (int axis = 0; axis < 3; axis++)
        if (!scene->options.periodic[axis] &&
            (cell.at[axis] < box->lo[axis] || cell.at[axis] >= box->hi[axis]))
            return TUFA_AT_X_LOW + 2 * axis + (cell.at[axis] >= box->hi[axis]);
    return TUFA_AT_INACTIVE;
}

/* The last boundary that names a place and any of these components, or NULL. */
static const tufa_boundary *find_boundary(const problem *problem, tufa_place place, int label,
                                          uint64_t components)
{
    for (int i = problem->boundary_count - 1; i >= 0; i--) {
        const tufa_boundary *boundary = &problem->spec.boundaries[i];
        if (boundary->place == place && (place != TUFA_AT_REGION || boundary->label == label) &&
            (!boundary->components || boundary->components & components))
            return boundary;
    }
    return nullptr;
}

static const tufa_boundary *region_boundary(const problem *problem, int64_t index, uint64_t components)
{
    if (!problem->has_regions || !problem->scene.active[index])
        return nullptr;
    return find_boundary(problem, TUFA_AT_REGION, (int)problem->labels[index], components);
}

static bool is_present(const problem *problem, int64_t index)
{
    return index != OUTSIDE && problem->scene.active[index] && !region_boundary(problem, index, UINT64_MAX);
}

static int64_t index_at(const reference_cell *cell, int dx, int dy, int dz)
{
    const scene *scene = &cell->problem->scene;
    return scene_index(scene, scene_moved(scene, cell->position, dx, dy, dz));
}

double reference_get(const reference_cell *cell, int f)
{
    return cell->now[f * cell->problem->scene.cells + cell->index];
}

static double neighbor_or(const reference_cell *cell, int dx, int dy, int dz, int f, double own)
{
    const problem *problem = cell->problem;
    const scene *scene = &problem->scene;
    const int64_t index = index_at(cell, dx, dy, dz);
    if (is_present(problem, index))
        return cell->now[f * scene->cells + index];

    const uint64_t component = (uint64_t)1 << f;
    const tufa_place place = reference_place(scene, scene_moved(scene, cell->position, dx, dy, dz));
    const tufa_boundary *boundary = index != OUTSIDE && scene->active[index]
                                        ? region_boundary(problem, index, component)
                                        : find_boundary(problem, place, 0, component);
    if (!boundary || boundary->condition == TUFA_ZERO_FLUX)
        return own;
    return boundary->condition == TUFA_FIXED_VALUE ? boundary->value : 2 * boundary->value - own;
}

double reference_neighbor(const reference_cell *cell, int dx, int dy, int dz, int f)
{
    return neighbor_or(cell, dx, dy, dz, f, reference_get(cell, f));
}

static double coefficient(const reference_cell *cell, int dx, int dy, int dz, int c)
{
    const int64_t index = index_at(cell, dx, dy, dz);
    return cell->problem->coefficients[c][is_present(cell->problem, index) ? index : cell->index];
}

void reference_set(reference_cell *cell, int f, double value)
{
    const problem *problem = cell->problem;
    cell->next->values[f * problem->scene.cells + cell->index] =
        problem->spec.type == TUFA_U8 ? (uint8_t)(int32_t)value : value;
}

static void reduce(reference_cell *cell, int index, double value)
{
    const tufa_reduction kind = cell->problem->spec.stencil->spec.reductions[index];
    double *result = &cell->next->reductions[index];
    *result = kind == TUFA_SUM   ? *result + value
              : kind == TUFA_MIN ? fmin(*result, value)
                                 : fmax(*result, value);
}

#define TUFA_TYPED(name) name
#define tufa_cell reference_cell
#define tufa_value double
#define tufa_get reference_get
#define tufa_set reference_set
#define tufa_neighbor reference_neighbor
#define tufa_neighbor_or neighbor_or
#define tufa_coefficient coefficient
#define tufa_reduce reduce
#define tufa_has_neighbor(cell, ...) is_present((cell)->problem, index_at(cell, __VA_ARGS__))
#define tufa_coordinate(cell, axis) ((cell)->position.at[axis])
#define tufa_step(cell) ((cell)->step)
#define tufa_dims(cell) ((cell)->problem->scene.options.dims)
#include "stencils/mix_rule.h"

void reference_mix(reference_cell *cell, const void *params)
{
    const problem_spec *spec = &cell->problem->spec;
    mix(cell, params, mix_form_of(&spec->stencil->spec, !tufa_type_is_real(spec->type)));
}

static void hold_regions(const problem *problem, double *values)
{
    for (int f = 0; f < problem->components; f++)
        for (int64_t i = 0; i < problem->scene.cells; i++) {
            const tufa_boundary *boundary = region_boundary(problem, i, (uint64_t)1 << f);
            if (boundary && boundary->condition != TUFA_ZERO_FLUX)
                values[f * problem->scene.cells + i] = boundary->value;
        }
}

static void take_step(reference_cell cell, reference_rule rule, const void *params)
{
    const problem *problem = cell.problem;
    for (int i = 0; i < TUFA_MAX_REDUCTIONS; i++) {
        const tufa_reduction kind = problem->spec.stencil->spec.reductions[i];
        cell.next->reductions[i] = kind == TUFA_MIN ? INFINITY : kind == TUFA_MAX ? -INFINITY : 0;
    }
    for (cell.index = 0; cell.index < problem->scene.cells; cell.index++)
        if (is_present(problem, cell.index)) {
            cell.position = scene_point(&problem->scene, cell.index);
            rule(&cell, params);
        }
}

outcome reference_run(const problem *problem, reference_rule rule, const void *params)
{
    const size_t bytes = problem->components * problem->scene.cells * sizeof(double);
    double *now = test_allocate(1, bytes);
    outcome result = {.values = memcpy(test_allocate(1, bytes), problem->initial, bytes)};
    hold_regions(problem, result.values);
    for (int step = 0; step < problem->spec.steps; step++) {
        memcpy(now, result.values, bytes);
        take_step((reference_cell){problem, now, &result, .step = problem->spec.first_step + step}, rule,
                  params);
    }
    free(now);
    return result;
}
