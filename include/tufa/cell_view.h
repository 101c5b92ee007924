/* A cell list as loops and kernels read it, on the host and on the device:
 *
 *   tufa_cell_walk walk = tufa_cell_walk_from(&view, index);
 *   for (tufa_neighbor_info neighbor; tufa_cell_walk_next(&view, &walk, &neighbor);)
 *       sum += mass[neighbor.slot] / neighbor.distance_squared;
 */
#ifndef TUFA_CELL_VIEW_H
#define TUFA_CELL_VIEW_H

#include <tufa/cells.h>
#include <tufa/verlet_view.h>

/* Points are stored bucket by bucket, and by slot within one. A bucket is a cell, numbered by its id, unless
 * cells far outnumber particles: then distant cells share buckets. Pointers lead into the context's space. */
typedef struct {
    tufa_points points;
    tufa_cell_grid grid; /* always of three axes; an unused one has one cell */
    bool shared;         /* whether cells share buckets */
    int32_t bucket_count;
    const int32_t *starts;           /* each bucket's first index, and then the count */
    double edges[3][3], duals[3][3]; /* duals[a] . x counts edges[a]; both are 0 for an open axis */
} tufa_cell_view;

/* Moves a position by whole edges, to its image nearest to a target. */
TUFA_INLINE void tufa_cell_wrap(const tufa_cell_view *view, double x[3], const double target[3])
{
    const double d[3] = {x[0] - target[0], x[1] - target[1], x[2] - target[2]};
    for (int a = 0; a < 3; a++) {
        if (!view->grid.periodic[a])
            continue;
        const double turns =
            rint(view->duals[a][0] * d[0] + view->duals[a][1] * d[1] + view->duals[a][2] * d[2]);
        for (int c = 0; c < 3; c++)
            x[c] = fma(-turns, view->edges[a][c], x[c]);
    }
}

/* The point that the list would keep for a position. */
TUFA_INLINE void tufa_cell_make_point(const tufa_cell_view *view, double x[3])
{
    const double zero[3] = {0, 0, 0};
    tufa_cell_wrap(view, x, zero);
    for (int a = 0; a < 3; a++)
        x[a] = view->points.wide ? x[a] : (float)x[a];
}

/* Finds the cell nearest to a point. Returns whether the point lies within the open axes' cells. */
TUFA_INLINE bool tufa_cell_locate(const tufa_cell_view *view, const double x[3], int64_t cell[3])
{
    /* Restating what holds for every list lets the compiler drop the other cases. */
    tufa_cell_grid grid = view->grid;
    grid.dims = 3;
    grid.transform = TUFA_CELLS_AFFINE;
    grid.width[0] = grid.width[1] = grid.width[2] = 1;
    bool inside = true;
    for (int a = 0; a < 3; a++) {
        const int64_t e = tufa_cell_coordinate(&grid, x, a), last = grid.extents[a] - 1;
        cell[a] = e < 0 ? 0 : e > last ? last : e;
        inside &= cell[a] == e || grid.periodic[a];
    }
    return inside;
}

/* The bucket of a cell in the grid. Shared buckets keep rows along x together, and start them at multiples of
 * two irrational fractions of the table, so that cells up to 2 apart never meet in one. */
TUFA_INLINE int32_t tufa_cell_bucket(const tufa_cell_view *view, const int64_t cell[3])
{
    if (!view->shared)
        return (int32_t)cell[0] + (int32_t)view->grid.extents[0] *
                                      ((int32_t)cell[1] + (int32_t)view->grid.extents[1] * (int32_t)cell[2]);
    const uint64_t fraction =
        (uint64_t)cell[1] * 0xC13FA9A902A6328FU + (uint64_t)cell[2] * 0x91E10DA5C79E7B1DU;
    const uint64_t size = (uint64_t)view->bucket_count;
    return (int32_t)((((fraction >> 32) * size >> 32) + (uint64_t)cell[0]) % size);
}

typedef struct {
    double centre[3];
    int64_t cell[3];
    int32_t self;      /* the index to leave out, or -1 */
    int step;          /* the next of the 27 cells around */
    int32_t next, end; /* the run of candidates at hand, */
    int image;         /* and which image of them is near */
} tufa_cell_walk;

TUFA_INLINE tufa_cell_walk tufa_cell_walk_start_(const tufa_cell_view *view, const double x[3], int32_t self)
{
    tufa_cell_walk walk = {{x[0], x[1], x[2]}, {0, 0, 0}, self, 0, 0, 0, 0};
    (void)tufa_cell_locate(view, x, walk.cell);
    return walk;
}

/* Starts a walk over the other particles that are nearer to one than the cutoff. */
TUFA_INLINE tufa_cell_walk tufa_cell_walk_from(const tufa_cell_view *view, int32_t index)
{
    double x[3];
    tufa_point_position(&view->points, index, x);
    return tufa_cell_walk_start_(view, x, index);
}

/* The same around any position, with 0 for unused axes. */
TUFA_INLINE tufa_cell_walk tufa_cell_walk_around(const tufa_cell_view *view, double x, double y, double z)
{
    double point[3] = {x, y, z};
    tufa_cell_make_point(view, point);
    return tufa_cell_walk_start_(view, point, -1);
}

/* Moves on to the next run of candidates, which may be empty: up to three cells in a row. */
TUFA_INLINE bool tufa_cell_walk_next_run(const tufa_cell_view *view, tufa_cell_walk *walk)
{
    while (walk->step < 27) {
        const int step = walk->step, along = step % 3;
        int64_t cell[3] = {walk->cell[0] + along - 1, walk->cell[1] + step / 3 % 3 - 1,
                           walk->cell[2] + step / 9 - 1};
        const int64_t ahead = cell[0] < 0 ? 0 : view->grid.extents[0] - cell[0];
        int length = ahead < 1 ? 1 : ahead < 3 - along ? (int)ahead : 3 - along, image = 0;
        bool exists = true;
        for (int a = 2; a >= 0; a--) {
            const int64_t extent = view->grid.extents[a];
            const int digit = cell[a] < 0 ? 2 : cell[a] == extent;
            cell[a] = digit == 2 ? extent - 1 : digit ? 0 : cell[a];
            exists &= !digit || view->grid.periodic[a];
            image = 3 * image + digit;
        }
        if (!exists) {
            walk->step += length;
            continue;
        }
        const int32_t bucket = tufa_cell_bucket(view, cell);
        length = length < view->bucket_count - bucket ? length : view->bucket_count - bucket;
        walk->step += length;
        walk->next = view->starts[bucket];
        walk->end = view->starts[bucket + length];
        walk->image = image;
        return true;
    }
    return false;
}

/* Describes the next neighbour, or returns false after the last. Each comes once, in a fixed order. */
TUFA_INLINE bool tufa_cell_walk_next(const tufa_cell_view *view, tufa_cell_walk *walk,
                                     tufa_neighbor_info *neighbor)
{
    do {
        while (walk->next < walk->end) {
            const int32_t index = walk->next++;
            if (index != walk->self &&
                tufa_point_measure(&view->points, walk->centre, index, walk->image, neighbor))
                return true;
        }
    } while (tufa_cell_walk_next_run(view, walk));
    return false;
}

#endif
