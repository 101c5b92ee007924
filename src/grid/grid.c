/* A grid's life, and questions about it. */
#include <stdlib.h>
#include <string.h>

#include "core/reduce.h"
#include "grid/grid_elements.h"

typedef tufa_status (*query_fn)(tufa_context *, const tf_backend *, int64_t, const query_args *);

static tufa_status query(const tufa_grid *grid, query_fn ask, tufa_box box, tufa_reduction reduction,
                         int columns, double *answer)
{
    tufa_context *context = grid->context;
    const int64_t blocks = grid->topology.block_count;
    query_args args = {grid->topology, box, nullptr};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, blocks * columns, sizeof *args.answers, &args.answers));
    tufa_status status = ask(context, context->backend, blocks, &args);
    if (status == TUFA_OK)
        status = tf_reduce_rows(context, reduction, args.answers, blocks, columns, answer);
    tufa_memory_free(context, args.answers);
    return status;
}

static tufa_status upload_patches(tufa_context *context, const tf_patches *patches, tf_patches *copy)
{
    const size_t count = (size_t)patches->count;
    *copy = (tf_patches){.space = context->backend->space, .count = patches->count};
    if (patches->masks) {
        TF_TRY(tf_patches_allocate(context, copy->space, copy->count, copy));
        TF_TRY(tufa_memory_copy(context, copy->masks, patches->masks,
                                count * TUFA_BLOCK_WORDS * sizeof *copy->masks));
    } else {
        TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, copy->count, sizeof *copy->cells, &copy->cells));
    }
    return tufa_memory_copy(context, copy->cells, patches->cells, count * sizeof *copy->cells);
}

static tufa_topology shape_of(const tufa_topology *topology)
{
    tufa_topology shape = {.dims = topology->dims, .box = topology->box};
    for (int axis = 0; axis < 3; axis++) {
        shape.periodic[axis] = topology->periodic[axis] && axis < shape.dims;
        shape.seam[axis] = shape.periodic[axis] &&
                           tufa_box_extent(&shape.box, axis) % tufa_block_edge(shape.dims, axis) != 0;
    }
    return shape;
}

tufa_status tf_grid_lay_out(tufa_grid *grid, const tf_patches *patches)
{
    tufa_context *context = grid->context;
    grid->topology = shape_of(&grid->topology);
    grid->images = nullptr;
    grid->image_count = 0;
    const bool at_hand = patches->space == context->backend->space;
    tf_patches copy = {.count = 0};
    tufa_status status = at_hand ? TUFA_OK : upload_patches(context, patches, &copy);
    if (status == TUFA_OK)
        status = tf_topology_build(context, at_hand ? patches : &copy, &grid->topology);
    tf_patches_free(context, &copy);
    TF_TRY(status);
    TF_TRY(tf_grid_add_images(grid));
    return tufa_grid_count_in_box(grid, &grid->topology.box, &grid->active_count);
}

void tf_grid_free_layout(tufa_grid *grid)
{
    tf_topology_free(grid->context, &grid->topology);
    tufa_memory_free(grid->context, grid->images);
}

static tufa_status build(tufa_grid *grid, const tf_patches *patches)
{
    tufa_context *context = grid->context;
    TF_TRY(tf_grid_lay_out(grid, patches));
    TF_TRY(tf_allocate(context, TUFA_OWNER_GRID, 1, sizeof grid->version, &grid->live_version));
    TF_TRY(context->backend->fill(context, grid->live_version, 0, sizeof grid->version));
    return context->backend->finish(context);
}

tufa_status tf_grid_create(tufa_context *context, const tufa_topology *shape, const tf_patches *patches,
                           tufa_grid **grid)
{
    tufa_grid *made = tf_new(context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->references = 1;
    made->context = tf_context_retain(context);
    made->topology = *shape;
    const tufa_status status = build(made, patches);
    if (status == TUFA_OK)
        *grid = made;
    else
        tufa_grid_destroy(made);
    return status;
}

tufa_grid *tf_grid_retain(tufa_grid *grid)
{
    grid->references++;
    return grid;
}

void tufa_grid_destroy(tufa_grid *grid)
{
    if (!grid || --grid->references > 0)
        return;
    tf_grid_free_layout(grid);
    tufa_memory_free(grid->context, grid->live_version);
    tufa_context_destroy(grid->context);
    free(grid);
}

tufa_context *tufa_grid_context(const tufa_grid *grid)
{
    return grid->context;
}

const tufa_topology *tufa_grid_topology(const tufa_grid *grid)
{
    return &grid->topology;
}

int64_t tufa_grid_active_count(const tufa_grid *grid)
{
    return grid->active_count;
}

tufa_status tufa_grid_count_in_box(const tufa_grid *grid, const tufa_box *box, int64_t *count)
{
    double sum = 0;
    TF_TRY(query(grid, count_in_box_for_each, tf_box_overlap(box, &grid->topology.box), TUFA_SUM, 1, &sum));
    *count = (int64_t)sum;
    return TUFA_OK;
}

bool tufa_grid_is_unbounded(const tufa_grid *grid)
{
    const tufa_topology *topology = &grid->topology;
    const tufa_box largest = tf_largest_box(topology->dims);
    return memcmp(&topology->box, &largest, sizeof largest) == 0 &&
           !(topology->periodic[0] || topology->periodic[1] || topology->periodic[2]);
}

tufa_status tufa_grid_bounds(const tufa_grid *grid, tufa_box *bounds)
{
    double found[BOUNDS_COLUMNS];
    *bounds = (tufa_box){};
    TF_TRY(query(grid, bound_block_for_each, grid->topology.box, TUFA_MAX, BOUNDS_COLUMNS, found));
    for (int axis = 0; axis < 3 && grid->active_count; axis++) {
        bounds->lo[axis] = (int32_t)-found[axis];
        bounds->hi[axis] = (int32_t)found[3 + axis] + 1;
    }
    return TUFA_OK;
}

tufa_status tf_grid_saved_box(const tufa_grid *grid, tufa_box *box)
{
    *box = grid->topology.box;
    return tufa_grid_is_unbounded(grid) ? tufa_grid_bounds(grid, box) : TUFA_OK;
}

tufa_status tufa_grid_validate(const tufa_grid *grid)
{
    double broken = 0;
    TF_TRY(query(grid, find_broken_block_for_each, grid->topology.box, TUFA_MAX, 1, &broken));
    if (broken >= 0)
        return TF_FAIL(grid->context, TUFA_INVALID, "block %.0f has a wrong order, slot or neighbour",
                       broken);
    return TUFA_OK;
}
