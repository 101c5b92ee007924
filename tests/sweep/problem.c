#include "sweep/problem.h"

#include "sweep/reference.h"

/* The labels keep to the first half of the cells, so that some tiles meet no region. */
static double *make_labels(const scene *scene)
{
    double *labels = test_allocate(scene->cells, sizeof *labels);
    uint64_t random = 5;
    for (int64_t i = 0; i < scene->cells / 2; i++) {
        const double draw = random_fraction(&random);
        const bool in_slab = i >= scene->cells / 5 && i < scene->cells / 4;
        labels[i] = in_slab ? SLAB : draw < 0.02 ? SPECKS : draw < 0.1 ? BYSTANDERS : 0;
    }
    return labels;
}

static bool touches(const problem *problem, const tufa_boundary *boundary, int64_t index)
{
    if (boundary->place == TUFA_AT_REGION)
        return problem->labels[index] == boundary->label;
    const scene *scene = &problem->scene;
    for (int face = 0; face < 6; face++) {
        int d[3] = {0, 0, 0};
        d[face / 2] = face % 2 ? 1 : -1;
        const tufa_point next = scene_moved(scene, scene_point(scene, index), d[0], d[1], d[2]);
        if (!scene_is_active(scene, next) && reference_place(scene, next) == boundary->place)
            return true;
    }
    return false;
}

static bool matches_a_cell(const problem *problem, const tufa_boundary *boundary)
{
    for (int64_t i = 0; i < problem->scene.cells; i++)
        if (problem->scene.active[i] && touches(problem, boundary, i))
            return true;
    return false;
}

static void keep_matching_boundaries(problem *problem)
{
    for (int i = 0; i < PROBLEM_MAX_BOUNDARIES; i++) {
        const tufa_boundary boundary = problem->spec.boundaries[i];
        if (!boundary.place && !boundary.condition && !boundary.components)
            return;
        if (matches_a_cell(problem, &boundary)) {
            problem->spec.boundaries[problem->boundary_count++] = boundary;
            problem->has_regions |= boundary.place == TUFA_AT_REGION;
        }
    }
}

problem problem_make(const problem_spec *spec, const scene_spec *scene_spec)
{
    const tufa_stencil_spec *declared = &spec->stencil->spec;
    problem made = {.spec = *spec, .scene = scene_make(scene_spec)};
    made.components = declared->components ? declared->components : 1;
    made.initial = scene_random_values(&made.scene, spec->type, made.components, 1);
    for (int c = 0; c < declared->coefficients; c++)
        made.coefficients[c] = scene_random_values(&made.scene, spec->coefficient_types[c], 1, 2 + c);
    made.labels = make_labels(&made.scene);
    keep_matching_boundaries(&made);
    return made;
}

void problem_free(problem *problem)
{
    free(problem->initial);
    free(problem->coefficients[0]);
    free(problem->coefficients[1]);
    free(problem->labels);
    scene_free(&problem->scene);
}
