/* A grid is a set of active cells within a box. Its memory follows the blocks that hold any. */
#ifndef TUFA_GRID_H
#define TUFA_GRID_H

#include <tufa/context.h>
#include <tufa/dense.h>
#include <tufa/topology.h>

TUFA_BEGIN_DECLS

enum {
    TUFA_MAX_COORDINATE = 1 << 29,       /* a box lies within plus and minus this */
    TUFA_MAX_EXTENT_3D = (1 << 24) - 32, /* a block's Morton key must fit 63 bits */
};

typedef struct tufa_grid tufa_grid;

/* Zero in any member selects its default. */
typedef struct {
    int dims;     /* 1, 2 or 3 (the default). Coordinates along the other axes are 0 */
    tufa_box box; /* by default, the smallest that holds the input; axes past `dims` may be left zero */
    bool periodic[3];
    bool unbounded; /* in place of those two: the largest box, so that edits can grow the grid any way */
} tufa_grid_options;

/* Says whether a cell is active. */
typedef bool (*tufa_predicate_fn)(int32_t x, int32_t y, int32_t z, void *user);

/* The options that passing NULL to the functions below selects. */
tufa_grid_options tufa_grid_defaults(void);

/* The cells where component 0 of a host or device array is not zero. Its box lies within the grid's. */
tufa_status tufa_grid_from_mask(tufa_context *context, const tufa_grid_options *options,
                                const tufa_dense *mask, tufa_grid **grid);

/* The listed cells, in any order and with any repeats. The list is on the host. */
tufa_status tufa_grid_from_points(tufa_context *context, const tufa_grid_options *options,
                                  const tufa_point *points, int64_t count, tufa_grid **grid);

/* The union of boxes. As in the options, axes past `dims` may be left zero. */
tufa_status tufa_grid_from_boxes(tufa_context *context, const tufa_grid_options *options,
                                 const tufa_box *boxes, int64_t count, tufa_grid **grid);

/* The cells of options->box that a predicate accepts. It is called once a cell, on the calling thread. */
tufa_status tufa_grid_from_predicate(tufa_context *context, const tufa_grid_options *options,
                                     tufa_predicate_fn predicate, void *user, tufa_grid **grid);

/* Gives up the handle; the grid lasts as long as its fields do. */
void tufa_grid_destroy(tufa_grid *grid);

/* The context that the grid was made in. */
tufa_context *tufa_grid_context(const tufa_grid *grid);

/* The grid's layout. Its arrays lie in the context's memory space; the rest can be read anywhere. */
const tufa_topology *tufa_grid_topology(const tufa_grid *grid);

/* The number of active cells. */
int64_t tufa_grid_active_count(const tufa_grid *grid);

/* Whether the grid was made without a box of its own. */
bool tufa_grid_is_unbounded(const tufa_grid *grid);

/* The smallest box that holds the active cells; all zeros if there are none. */
tufa_status tufa_grid_bounds(const tufa_grid *grid, tufa_box *bounds);

/* Counts the active cells within a box. */
tufa_status tufa_grid_count_in_box(const tufa_grid *grid, const tufa_box *box, int64_t *count);

/* Checks the layout's invariants: order, slots, table and neighbours. TUFA_INVALID if one is broken. */
tufa_status tufa_grid_validate(const tufa_grid *grid);

TUFA_END_DECLS

#endif
