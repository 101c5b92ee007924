#include "solve/diffusion_plain.h"

#include <math.h>
#include <string.h>

/* Through a face, a unit of volume gains  inflow + conductance (u[other] - u),  where a missing u is 0. */
typedef struct {
    int64_t other;
    double conductance, inflow;
} face;

typedef struct {
    face faces[6];
    bool unknown;
    double c, source;
    int64_t part; /* its first cell */
} row;

/* Sums over a connected part, kept at its first cell. */
typedef struct {
    double cells, hold, source, drift;
} part_sums;

static const tufa_boundary *boundary_at(const medium *medium, tufa_place place, int label)
{
    for (int i = medium->options.boundary_count - 1; i >= 0; i--)
        if (medium->boundaries[i].place == place && medium->boundaries[i].label == label)
            return &medium->boundaries[i];
    return nullptr;
}

static const tufa_boundary *region_of(const medium *medium, int64_t i)
{
    return medium->labels ? boundary_at(medium, TUFA_AT_REGION, (int)medium->labels[i]) : nullptr;
}

static bool fixes_value(const tufa_boundary *boundary)
{
    return boundary && (boundary->condition == TUFA_FIXED_VALUE || boundary->condition == TUFA_FIXED_WALL);
}

static double k_of(const medium *medium, int64_t i)
{
    const tufa_diffusion_options *options = &medium->options;
    return (options->k ? options->k : 1) * (medium->k ? medium->k[i] : 1) *
           (options->k_by_label && medium->labels ? options->k_by_label[(int)medium->labels[i]] : 1);
}

static face boundary_face(const tufa_boundary *boundary, double k, double h)
{
    if (fixes_value(boundary)) {
        const double conductance = k / (h * (boundary->condition == TUFA_FIXED_WALL ? h / 2 : h));
        return (face){OUTSIDE, conductance, conductance * boundary->value};
    }
    return (face){OUTSIDE, 0, boundary && boundary->condition == TUFA_FIXED_FLUX ? boundary->value / h : 0};
}

static face face_of(const medium *medium, int64_t i, int side)
{
    const scene *scene = &medium->scene;
    const double h = medium_spacing(medium, side / 2), k = k_of(medium, i);
    tufa_point cell = scene_point(scene, i);
    cell.at[side / 2] += side % 2 ? 1 : -1;
    const int64_t other = scene_index(scene, cell);
    if (other == OUTSIDE)
        return boundary_face(boundary_at(medium, TUFA_AT_X_LOW + side, 0), k, h);
    if (!scene->active[other])
        return boundary_face(boundary_at(medium, TUFA_AT_INACTIVE, 0), k, h);
    const tufa_boundary *region = region_of(medium, other);
    const double behind = k_of(medium, other), mean = 2 * k * behind / (k + behind);
    if (region) /* a value held at its centre lies behind half a cell of its own k, if it has one */
        return boundary_face(region, region->condition == TUFA_FIXED_VALUE && behind > 0 ? mean : k, h);
    return (face){behind > 0 ? other : OUTSIDE, mean / (h * h), 0};
}

static void flood(row *rows, int64_t first, int64_t *stack)
{
    int64_t count = 0;
    rows[first].part = stack[count++] = first;
    while (count) {
        const face *faces = rows[stack[--count]].faces;
        for (int side = 0; side < 6; side++)
            if (faces[side].other != OUTSIDE && rows[faces[side].other].part == OUTSIDE) {
                rows[faces[side].other].part = first;
                stack[count++] = faces[side].other;
            }
    }
}

static row row_of(const medium *medium, int64_t i)
{
    row made = {.unknown = medium->scene.active[i] && !region_of(medium, i) && k_of(medium, i) > 0,
                .c = medium->options.c + (medium->c ? medium->c[i] : 0),
                .source = medium->f[i],
                .part = OUTSIDE};
    for (int side = 0; side < 6; side++) {
        const bool exists = made.unknown && side < 2 * medium->scene.options.dims;
        made.faces[side] = exists ? face_of(medium, i, side) : (face){.other = OUTSIDE};
        made.source += made.faces[side].inflow;
    }
    return made;
}

static row *assemble(const medium *medium)
{
    const int64_t cells = medium->scene.cells;
    row *rows = test_allocate(cells, sizeof *rows);
    int64_t *stack = test_allocate(cells, sizeof *stack);
    for (int64_t i = 0; i < cells; i++)
        rows[i] = row_of(medium, i);
    for (int64_t i = 0; i < cells; i++)
        if (rows[i].part == OUTSIDE)
            flood(rows, i, stack);
    free(stack);
    return rows;
}

bool *plain_spanning(const medium *medium, int axis)
{
    const scene *scene = &medium->scene;
    const tufa_box *box = &scene->options.box;
    row *rows = assemble(medium);
    uint8_t *ends = test_allocate(scene->cells, 1);
    bool *spans = test_allocate(scene->cells, sizeof *spans);
    for (int64_t i = 0; i < scene->cells; i++) {
        const int32_t at = scene_point(scene, i).at[axis];
        ends[rows[i].part] |= (at == box->lo[axis]) + 2 * (at == box->hi[axis] - 1);
    }
    for (int64_t i = 0; i < scene->cells; i++)
        spans[i] = rows[i].unknown && ends[rows[i].part] == 3;
    free(ends);
    free(rows);
    return spans;
}

static double loss_through(const face *face, const double *u, int64_t i)
{
    return face->conductance * (u[i] - (face->other == OUTSIDE ? 0 : u[face->other]));
}

static double apply(const row *rows, const double *u, int64_t i)
{
    double sum = rows[i].c * u[i];
    for (int side = 0; side < 6; side++)
        sum += loss_through(&rows[i].faces[side], u, i);
    return sum;
}

static part_sums *sum_parts(const medium *medium, const row *rows, const double *u)
{
    part_sums *sums = test_allocate(medium->scene.cells, sizeof *sums);
    for (int64_t i = 0; i < medium->scene.cells; i++) {
        part_sums *part = &sums[rows[i].part];
        part->cells++;
        part->source += rows[i].source;
        part->drift += u[i] - medium->u[i];
        part->hold += rows[i].c + !rows[i].unknown;
        for (int side = 0; side < 6; side++)
            part->hold += rows[i].faces[side].other == OUTSIDE ? rows[i].faces[side].conductance : 0;
    }
    return sums;
}

int plain_balance(medium *medium)
{
    row *rows = assemble(medium);
    part_sums *sums = sum_parts(medium, rows, medium->u);
    int floating = 0;
    for (int64_t i = 0; i < medium->scene.cells; i++) {
        const part_sums *part = &sums[rows[i].part];
        if (part->hold > 0)
            continue;
        floating += rows[i].part == i;
        medium->f[i] -= part->source / part->cells;
    }
    free(sums);
    free(rows);
    return floating;
}

static double diagonal_of(const row *row)
{
    double sum = row->c;
    for (int side = 0; side < 6; side++)
        sum += row->faces[side].conductance;
    return sum;
}

/* Conjugate gradients scaled by the diagonal, from zero and down to rounding. Uses up the sources. */
static double *iterate(const medium *medium, row *rows)
{
    const int64_t cells = medium->scene.cells;
    double *u = medium_array(medium, 1), *p = medium_array(medium, 3), *q = p + cells, *scale = q + cells;
    for (int64_t i = 0; i < cells; i++)
        scale[i] = rows[i].unknown ? 1 / diagonal_of(&rows[i]) : 0;
    double first = 0, last = INFINITY;
    for (int64_t round = 0; round < 100 * cells; round++) {
        double size = 0, curvature = 0;
        for (int64_t i = 0; i < cells; i++)
            size += rows[i].source * scale[i] * rows[i].source;
        first = round ? first : size;
        if (size <= 1e-28 * first)
            break;
        for (int64_t i = 0; i < cells; i++)
            p[i] = scale[i] * rows[i].source + size / last * p[i];
        for (int64_t i = 0; i < cells; i++) {
            q[i] = apply(rows, p, i);
            curvature += p[i] * q[i];
        }
        for (int64_t i = 0; i < cells; i++) {
            u[i] += size / curvature * p[i];
            rows[i].source -= size / curvature * q[i];
        }
        last = size;
    }
    free(p);
    for (int64_t i = 0; i < cells; i++)
        if (!rows[i].unknown)
            u[i] = fixes_value(region_of(medium, i)) ? region_of(medium, i)->value : medium->u[i];
    return u;
}

double *plain_solve(const medium *medium)
{
    row *rows = assemble(medium);
    part_sums *before = sum_parts(medium, rows, medium->u);
    /* A sink in one cell of a balanced part draws nothing, and only settles the part's constant. */
    for (int64_t i = 0; i < medium->scene.cells; i++)
        if (before[rows[i].part].hold == 0) {
            rows[i].source -= before[rows[i].part].source / before[rows[i].part].cells;
            rows[i].c = rows[i].part == i ? 1 + diagonal_of(&rows[i]) : 0;
        }
    double *u = iterate(medium, rows);
    part_sums *after = sum_parts(medium, rows, u);
    for (int64_t i = 0; i < medium->scene.cells; i++)
        if (before[rows[i].part].hold == 0)
            u[i] -= after[rows[i].part].drift / after[rows[i].part].cells;
    free(before);
    free(after);
    free(rows);
    return u;
}

double *plain_step(const medium *medium, double dt, tufa_time_scheme scheme)
{
    const double implicit = scheme == TUFA_CRANK_NICOLSON ? 0.5 : 1;
    row *rows = assemble(medium);
    for (int64_t i = 0; i < medium->scene.cells; i++) {
        rows[i].source += medium->u[i] / dt - (1 - implicit) * apply(rows, medium->u, i);
        rows[i].source /= implicit;
        rows[i].c += 1 / (implicit * dt);
    }
    double *u = iterate(medium, rows);
    free(rows);
    return u;
}

double *plain_flux(const medium *medium, const double *u)
{
    const int dims = medium->scene.options.dims;
    row *rows = assemble(medium);
    double *flux = medium_array(medium, dims);
    for (int64_t i = 0; i < medium->scene.cells; i++)
        for (int side = 0; side < 2 * dims; side++) {
            const face *face = &rows[i].faces[side];
            const double outflow =
                (loss_through(face, u, i) - face->inflow) * medium_spacing(medium, side / 2);
            flux[side / 2 * medium->scene.cells + i] += (side % 2 ? outflow : -outflow) / 2;
        }
    free(rows);
    return flux;
}
