/* Finds the cells near a surface by halving boxes, and dropping those that lie too far from it. */
#include <math.h>

#include <tufa/memory.h>

#include "state.h"

enum {
    LEAF_EDGE = 8,
    TILE_CELLS = 1 << 18, /* are sent to the field at once */
};

/* A surface this large would need more memory than any machine has, as a plane in an unbounded grid does. */
constexpr int64_t most_leaves = 1 << 25;

typedef struct {
    tufa_context *context;
    tufa_distance_fn distance;
    const void *user;
    tufa_box whole;
    bool periodic[3];

    int64_t count;
    tufa_box *leaves; /* these two are NULL until the search that fills them */
    tufa_field *phi;
    tufa_dense tile;
} sampler;

double tufa_ball_distance(const double point[3], const void *ball)
{
    const tufa_ball *shape = ball;
    double square = 0;
    for (int axis = 0; axis < 3; axis++)
        square += (point[axis] - shape->centre[axis]) * (point[axis] - shape->centre[axis]);
    return sqrt(square) - shape->radius;
}

/* A shape that crosses a periodic face and does not come back at the other has no inside. */
static tufa_status check_seams(const sampler *search, tufa_point cell)
{
    for (int axis = 0; axis < 3; axis++) {
        const int32_t lo = search->whole.lo[axis], hi = search->whole.hi[axis];
        if (!search->periodic[axis] || (cell.at[axis] > lo && cell.at[axis] < hi - 1))
            continue;
        double point[3] = {cell.at[0], cell.at[1], cell.at[2]}, at_face[2];
        for (int side = 0; side < 2; side++) {
            point[axis] = (side ? hi : lo) - 0.5;
            at_face[side] = search->distance(point, search->user);
        }
        if (at_face[0] * at_face[1] < 0 && fabs(at_face[0] - at_face[1]) > 1)
            return tufa_context_fail(search->context, TUFA_INVALID,
                                     "the surface crosses one periodic face along %c, but not the other",
                                     "xyz"[axis]);
    }
    return TUFA_OK;
}

static tufa_status visit_leaf(sampler *search, const tufa_box *box)
{
    if (!search->phi) {
        if (search->leaves)
            search->leaves[search->count] = *box;
        return ++search->count <= most_leaves
                   ? TUFA_OK
                   : tufa_context_fail(search->context, TUFA_INVALID,
                                       "the surface passes more than %lld blocks", (long long)most_leaves);
    }
    tufa_dense_accessor cell = tufa_dense_access(&search->tile);
    for (int32_t z = box->lo[2]; z < box->hi[2]; z++)
        for (int32_t y = box->lo[1]; y < box->hi[1]; y++)
            for (int32_t x = box->lo[0]; x < box->hi[0]; x++) {
                TRY(check_seams(search, (tufa_point){{x, y, z}}));
                tufa_dense_set(&cell, x, y, z);
                tufa_dense_get(double, &cell, 0) = search->distance((double[]){x, y, z}, search->user);
            }
    return TUFA_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves an axis
static tufa_status visit(sampler *search, const tufa_box *box, bool in_tile)
{
    double centre[3], square = 0;
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = (box->lo[axis] + (box->hi[axis] - 1.0)) / 2;
        square += (centre[axis] - box->lo[axis]) * (centre[axis] - box->lo[axis]);
        longest = tufa_box_extent(box, axis) > tufa_box_extent(box, longest) ? axis : longest;
    }
    const double distance = search->distance(centre, search->user);
    if (isnan(distance))
        return tufa_context_fail(search->context, TUFA_INVALID, "the distance is NaN at (%g, %g, %g)",
                                 centre[0], centre[1], centre[2]);
    if (fabs(distance) > sqrt(square) + BAND_CORE + sqrt(3) * BAND_REACH)
        return TUFA_OK;

    if (search->phi && !in_tile && tufa_box_volume(box) <= TILE_CELLS) {
        search->tile =
            tufa_dense_make(search->tile.data, &(tufa_dense_format){.box = *box, .type = TUFA_F64});
        TRY(visit(search, box, true));
        return tufa_field_import(search->phi, 0, &search->tile);
    }
    const int64_t leaves = (tufa_box_extent(box, longest) + LEAF_EDGE - 1) / LEAF_EDGE;
    if (leaves == 1)
        return visit_leaf(search, box);
    tufa_box low = *box, high = *box;
    low.hi[longest] = high.lo[longest] = box->lo[longest] + (int32_t)(leaves / 2 * LEAF_EDGE);
    TRY(visit(search, &low, in_tile));
    return visit(search, &high, in_tile);
}

static tufa_status sample(sampler *search, const tufa_grid_options *options, tufa_type type, tufa_grid **grid)
{
    tufa_context *context = search->context;
    if (!search->distance || !tufa_type_is_real(type))
        return tufa_context_fail(context, TUFA_INVALID, "phi needs a distance, and is float or double");
    TRY(tufa_grid_from_boxes(context, options, nullptr, 0, grid));
    const tufa_box whole = search->whole = tufa_grid_topology(*grid)->box;
    for (int axis = 0; axis < tufa_grid_topology(*grid)->dims; axis++)
        search->periodic[axis] = tufa_grid_topology(*grid)->periodic[axis];
    tufa_grid_destroy(*grid);
    *grid = nullptr;

    TRY(visit(search, &whole, false));
    if (search->count == 0)
        return tufa_context_fail(context, TUFA_INVALID, "the surface does not come near the grid's box");
    TRY(tufa_memory_allocate(context, TUFA_HOST_MEMORY, (size_t)search->count * sizeof whole,
                             (void **)&search->leaves));
    search->count = 0;
    TRY(visit(search, &whole, false));
    TRY(tufa_grid_from_boxes(context, options, search->leaves, search->count, grid));

    TRY(tufa_memory_allocate(context, TUFA_HOST_MEMORY, TILE_CELLS * sizeof(double), &search->tile.data));
    TRY(tufa_field_create(*grid, type, 1, &search->phi));
    return visit(search, &whole, false);
}

tufa_status tufa_level_set_sample(tufa_context *context, const tufa_grid_options *options, tufa_type type,
                                  tufa_distance_fn distance, const void *user, tufa_field **phi)
{
    sampler search = {.context = context, .distance = distance, .user = user};
    tufa_grid *grid = nullptr;
    const tufa_status status = sample(&search, options, type, &grid);
    tufa_memory_free(context, search.leaves);
    tufa_memory_free(context, search.tile.data);
    tufa_grid_destroy(grid);
    *phi = status == TUFA_OK ? search.phi : nullptr;
    if (status != TUFA_OK)
        tufa_field_destroy(search.phi);
    return status;
}
