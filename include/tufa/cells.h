/* The space that particles live in, and the numbering of its cells, on the host and on the device. */
#ifndef TUFA_CELLS_H
#define TUFA_CELLS_H

#include <math.h>

#include <tufa/base.h>

/* A box, upright or triclinic. All zeros is open space. Particles need not lie inside: along a periodic axis
 * they stand for all their images, and along an open one the box only saves measuring where they are. */
typedef struct {
    double origin[3];   /* a corner */
    double edges[3][3]; /* edges[a] is the vector along axis a */
    bool periodic[3];
} tufa_domain;

/* The upright box from 0 with these sides, periodic along each that is not 0. */
TUFA_INLINE tufa_domain tufa_periodic_box(double x, double y, double z)
{
    const tufa_domain domain = {{0, 0, 0}, {{x, 0, 0}, {0, y, 0}, {0, 0, z}}, {x != 0, y != 0, z != 0}};
    return domain;
}

typedef enum {
    TUFA_CELLS_IDENTITY, /* t = x */
    TUFA_CELLS_SHIFT,    /* t = x - origin */
    TUFA_CELLS_AFFINE,   /* t = matrix (x - origin) */
} tufa_cell_transform;

/* A position x lies in the cell e = floor(t / width) + padding, whose id is e0 + n0 (e1 + n1 e2).
 * Members for axes from `dims` on are not read. */
typedef struct {
    int dims;
    int64_t extents[3]; /* n: the cells along each axis, with the padding on both sides */
    int64_t padding[3];
    double width[3];
    tufa_cell_transform transform;
    double origin[3], matrix[3][3];
    bool periodic[3]; /* the cells between the paddings repeat */
} tufa_cell_grid;

/* Coordinates stop here, so that any position has some. NaN gets the negative. */
#define TUFA_CELL_LIMIT ((int64_t)1 << 61)

/* The id of the cell with coordinates e, or -1 outside the grid. */
TUFA_INLINE int64_t tufa_cell_id(const tufa_cell_grid *grid, const int64_t *e)
{
    uint64_t id = 0;
    for (int a = 2; a >= 0; a--) {
        if (a >= grid->dims)
            continue;
        if (e[a] < 0 || e[a] >= grid->extents[a])
            return -1;
        id = id * (uint64_t)grid->extents[a] + (uint64_t)e[a];
    }
    return (int64_t)id;
}

/* A position's cell coordinate along one axis, neither wrapped nor checked against the extent. */
TUFA_INLINE int64_t tufa_cell_coordinate(const tufa_cell_grid *grid, const double *x, int axis)
{
    double t = 0;
    if (grid->transform == TUFA_CELLS_AFFINE) {
        for (int a = 0; a < 3; a++)
            if (a < grid->dims)
                t += grid->matrix[axis][a] * (x[a] - grid->origin[a]);
    } else {
        t = grid->transform == TUFA_CELLS_SHIFT ? x[axis] - grid->origin[axis] : x[axis];
    }
    if (grid->width[axis] != 1)
        t /= grid->width[axis];
    if (fabs(t) < (double)TUFA_CELL_LIMIT)
        return (int64_t)floor(t) + grid->padding[axis];
    return t > 0 ? TUFA_CELL_LIMIT : -TUFA_CELL_LIMIT;
}

/* The id of the cell that holds a position: floored, then wrapped along periodic axes. It is -1 outside the
 * grid, and for a position that is not finite. */
TUFA_INLINE int64_t tufa_cell_id_at(const tufa_cell_grid *grid, const double *x)
{
    int64_t e[3] = {0, 0, 0};
    for (int a = 0; a < 3; a++) {
        if (a >= grid->dims)
            continue;
        e[a] = tufa_cell_coordinate(grid, x, a);
        if (e[a] == TUFA_CELL_LIMIT || e[a] == -TUFA_CELL_LIMIT)
            return -1;
        const int64_t padding = grid->padding[a], period = grid->extents[a] - 2 * padding;
        if (grid->periodic[a] && period > 0 && (e[a] < padding || e[a] >= padding + period))
            e[a] = ((e[a] - padding) % period + period) % period + padding;
    }
    return tufa_cell_id(grid, e);
}

#endif
