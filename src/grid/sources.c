/* The four ways to say which cells are active. Each checks its input and turns it into patches. */
#include <stdckdint.h>

#include "grid/sources_elements.h"

/* A predicate is asked about every cell, so a larger box would run for hours. */
constexpr int64_t max_predicate_cells = (int64_t)1 << 40;

static const tufa_box no_cells = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};

tufa_grid_options tufa_grid_defaults(void)
{
    return (tufa_grid_options){.dims = 3};
}

static int dims_of(const tufa_grid_options *options)
{
    return options && options->dims ? options->dims : 3;
}

tufa_box tf_box_complete(tufa_box box, int dims)
{
    for (int axis = TF_MAX(dims, 1); axis < 3; axis++)
        if (box.lo[axis] == 0 && box.hi[axis] == 0)
            box.hi[axis] = 1;
    return box;
}

static bool has_box(const tufa_grid_options *options)
{
    return options && memcmp(&options->box, &(tufa_box){.lo = {0}}, sizeof options->box) != 0;
}

static void widen_box(tufa_box *bounds, const tufa_box *box)
{
    for (int axis = 0; axis < 3; axis++) {
        bounds->lo[axis] = TF_MIN(bounds->lo[axis], box->lo[axis]);
        bounds->hi[axis] = TF_MAX(bounds->hi[axis], box->hi[axis]);
    }
}

static tufa_status check_axis(tufa_context *context, const tufa_topology *shape, int axis,
                              const tufa_box *input)
{
    const int32_t lo = shape->box.lo[axis], hi = shape->box.hi[axis];
    const char name = "xyz"[axis];
    if (axis >= shape->dims && (lo != 0 || hi != 1 || shape->periodic[axis]))
        return TF_FAIL(context, TUFA_INVALID,
                       "a %dD grid has no %c axis: %c must be 0, and cannot be periodic", shape->dims, name,
                       name);
    if (lo >= hi)
        return TF_FAIL(context, TUFA_INVALID, "the grid's box is empty along %c", name);
    if (lo < -TUFA_MAX_COORDINATE || hi > TUFA_MAX_COORDINATE)
        return TF_FAIL(context, TUFA_INVALID, "%c spans [%d, %d); the limit is %d either side of 0", name, lo,
                       hi, TUFA_MAX_COORDINATE);
    if (shape->dims == 3 && hi - lo > TUFA_MAX_EXTENT_3D)
        return TF_FAIL(context, TUFA_INVALID, "%c spans %d cells; the limit in 3D is %d", name, hi - lo,
                       TUFA_MAX_EXTENT_3D);
    if (input->lo[axis] < lo || input->hi[axis] > hi)
        return TF_FAIL(context, TUFA_INVALID,
                       "the input spans [%d, %d) along %c, outside the grid's box, [%d, %d)", input->lo[axis],
                       input->hi[axis], name, lo, hi);
    return TUFA_OK;
}

/* Settles the grid's shape from the options and the bounds of the input. */
static tufa_status choose_shape(tufa_context *context, const tufa_grid_options *options,
                                const tufa_box *input, tufa_topology *shape)
{
    *shape = (tufa_topology){.dims = dims_of(options), .box = *input};
    if (shape->dims < 1 || shape->dims > 3)
        return TF_FAIL(context, TUFA_INVALID, "a grid has 1, 2 or 3 dimensions, not %d", shape->dims);
    if (options && options->unbounded) {
        if (has_box(options) || options->periodic[0] || options->periodic[1] || options->periodic[2])
            return TF_FAIL(context, TUFA_INVALID, "an unbounded grid has no box and no periodic axis");
        shape->box = tf_largest_box(shape->dims);
    } else if (has_box(options))
        shape->box = tf_box_complete(options->box, shape->dims);
    else if (!tufa_box_volume(input))
        return TF_FAIL(context, TUFA_INVALID,
                       "the input gives the grid no extent: set the box in its options");
    for (int axis = 0; axis < 3; axis++) {
        shape->periodic[axis] = options && options->periodic[axis];
        TF_TRY(check_axis(context, shape, axis, input));
    }
    return TUFA_OK;
}

static tf_tiling blocks_over(const tufa_topology *shape, const tufa_box *box)
{
    const int dims = shape->dims;
    const int32_t edges[3] = {tufa_block_edge(dims, 0), tufa_block_edge(dims, 1), tufa_block_edge(dims, 2)};
    return tufa_box_volume(box) ? tf_tile_box(box, shape->box.lo, edges) : (tf_tiling){.count = 0};
}

/* Adds the patches of a mask to those that there are, which have room for them. */
static tufa_status cover(tufa_context *context, const tufa_topology *shape, const tufa_dense *mask,
                         tf_patches *patches)
{
    const cover_args args = {shape->dims, *mask, blocks_over(shape, &mask->box),
                             patches->cells + patches->count,
                             patches->masks + patches->count * TUFA_BLOCK_WORDS};
    patches->count += args.blocks.count;
    TF_TRY(TF_FOR_EACH_IN(context, patches->space, place_patch, args.blocks.count, &args));
    return TF_FOR_EACH_IN(context, patches->space, cover_word, args.blocks.count * TUFA_BLOCK_WORDS, &args);
}

/* Makes room for `capacity` patches, keeping those that there are. */
static tufa_status reserve(tufa_context *context, tufa_space space, int64_t capacity, tf_patches *patches)
{
    tf_patches old = *patches;
    const tufa_status status = tf_patches_allocate(context, space, capacity, patches);
    patches->count = old.count;
    if (status == TUFA_OK && old.count) {
        memcpy(patches->cells, old.cells, (size_t)old.count * sizeof *old.cells);
        memcpy(patches->masks, old.masks, (size_t)old.count * TUFA_BLOCK_WORDS * sizeof *old.masks);
    }
    tf_patches_free(context, &old);
    return status;
}

tufa_status tf_patches_cover_box(tufa_context *context, const tufa_topology *shape, const tufa_box *box,
                                 tf_patches *patches)
{
    TF_TRY(reserve(context, context->backend->space, blocks_over(shape, box).count, patches));
    return cover(context, shape, &(tufa_dense){.box = *box}, patches);
}

/* Makes the grid if listing the patches succeeded, and frees them. */
static tufa_status finish(tufa_context *context, tufa_status listed, const tufa_topology *shape,
                          tf_patches *patches, tufa_grid **grid)
{
    const tufa_status status = listed == TUFA_OK ? tf_grid_create(context, shape, patches, grid) : listed;
    tf_patches_free(context, patches);
    return status;
}

static tufa_status check_list(tufa_context *context, const void *items, int64_t count)
{
    if (count < 0 || (count > 0 && !items))
        return TF_FAIL(context, TUFA_INVALID, "the list is NULL, or its length is negative");
    return TUFA_OK;
}

tufa_status tufa_grid_from_mask(tufa_context *context, const tufa_grid_options *options,
                                const tufa_dense *mask, tufa_grid **grid)
{
    *grid = nullptr;
    tufa_topology shape;
    TF_TRY(tf_dense_check(context, mask));
    TF_TRY(choose_shape(context, options, &mask->box, &shape));
    tf_patches patches = {.count = 0};
    tufa_status status = reserve(context, mask->space, blocks_over(&shape, &mask->box).count, &patches);
    if (status == TUFA_OK)
        status = cover(context, &shape, mask, &patches);
    return finish(context, status, &shape, &patches, grid);
}

tufa_status tufa_grid_from_points(tufa_context *context, const tufa_grid_options *options,
                                  const tufa_point *points, int64_t count, tufa_grid **grid)
{
    *grid = nullptr;
    TF_TRY(check_list(context, points, count));
    tufa_box bounds = no_cells;
    for (int64_t i = 0; i < count; i++) {
        tufa_box cell;
        for (int axis = 0; axis < 3; axis++) {
            cell.lo[axis] = TF_MIN(points[i].at[axis], INT32_MAX - 1);
            cell.hi[axis] = cell.lo[axis] + 1;
        }
        widen_box(&bounds, &cell);
    }
    tufa_topology shape;
    TF_TRY(choose_shape(context, options, &bounds, &shape));
    const tf_patches patches = {.space = TUFA_HOST_MEMORY, .count = count, .cells = (tufa_point *)points};
    return tf_grid_create(context, &shape, &patches, grid);
}

tufa_status tufa_grid_from_boxes(tufa_context *context, const tufa_grid_options *options,
                                 const tufa_box *boxes, int64_t count, tufa_grid **grid)
{
    *grid = nullptr;
    TF_TRY(check_list(context, boxes, count));
    tufa_box bounds = no_cells;
    for (int64_t i = 0; i < count; i++) {
        const tufa_box box = tf_box_complete(boxes[i], dims_of(options));
        if (box.lo[0] > box.hi[0] || box.lo[1] > box.hi[1] || box.lo[2] > box.hi[2])
            return TF_FAIL(context, TUFA_INVALID, "box %lld has its low corner above its high one",
                           (long long)i);
        if (tufa_box_volume(&box))
            widen_box(&bounds, &box);
    }
    tufa_topology shape;
    TF_TRY(choose_shape(context, options, &bounds, &shape));

    int64_t capacity = 0;
    for (int64_t i = 0; i < count; i++) {
        const tufa_box box = tf_box_complete(boxes[i], shape.dims);
        if (ckd_add(&capacity, capacity, blocks_over(&shape, &box).count))
            capacity = INT64_MAX;
    }
    /* Many small boxes would each cost a kernel launch on the device. */
    const tufa_space space = capacity / 1024 > count ? context->backend->space : TUFA_HOST_MEMORY;
    tf_patches patches = {.count = 0};
    tufa_status status = reserve(context, space, capacity, &patches);
    for (int64_t i = 0; i < count && status == TUFA_OK; i++)
        status =
            cover(context, &shape, &(tufa_dense){.box = tf_box_complete(boxes[i], shape.dims)}, &patches);
    return finish(context, status, &shape, &patches, grid);
}

uint64_t tf_word_ask(int dims, tufa_point origin, int word, uint64_t cells, tufa_predicate_fn predicate,
                     void *user)
{
    uint64_t accepted = 0;
    for (uint64_t rest = cells; rest; rest &= rest - 1) {
        const tufa_point cell = tf_cell_of(dims, origin, word * TF_WORD_CELLS + tf_lowest_bit(rest));
        accepted |= predicate(cell.at[0], cell.at[1], cell.at[2], user) ? rest & -rest : 0;
    }
    return accepted;
}

/* Fills a block's masks, and returns whether any cell is active. */
static bool ask_block(const tufa_topology *shape, tufa_point origin, tufa_predicate_fn predicate, void *user,
                      uint64_t *masks)
{
    uint64_t any = 0;
    for (int word = 0; word < TUFA_BLOCK_WORDS; word++) {
        const uint64_t in_box = tf_word_in_box(shape->dims, origin, word, &shape->box);
        any |= masks[word] = tf_word_ask(shape->dims, origin, word, in_box, predicate, user);
    }
    return any;
}

static tufa_status ask_predicate(tufa_context *context, const tufa_topology *shape,
                                 tufa_predicate_fn predicate, void *user, tf_patches *patches)
{
    const tf_tiling blocks = blocks_over(shape, &shape->box);
    int64_t capacity = 0;
    for (int64_t block = 0; block < blocks.count; block++) {
        if (patches->count == capacity) {
            capacity = TF_MAX(2 * capacity, 64);
            TF_TRY(reserve(context, TUFA_HOST_MEMORY, capacity, patches));
        }
        const tufa_point origin = patches->cells[patches->count] = tf_tile_origin(&blocks, block);
        patches->count +=
            ask_block(shape, origin, predicate, user, patches->masks + patches->count * TUFA_BLOCK_WORDS);
    }
    return TUFA_OK;
}

tufa_status tufa_grid_from_predicate(tufa_context *context, const tufa_grid_options *options,
                                     tufa_predicate_fn predicate, void *user, tufa_grid **grid)
{
    *grid = nullptr;
    if (!predicate)
        return TF_FAIL(context, TUFA_INVALID, "the predicate is NULL");
    tufa_topology shape;
    TF_TRY(choose_shape(context, options, &no_cells, &shape));
    if (tufa_box_volume(&shape.box) > max_predicate_cells)
        return TF_FAIL(context, TUFA_INVALID,
                       "a predicate's box may hold at most 2^40 cells; list boxes or points instead");
    tf_patches patches = {.count = 0};
    return finish(context, ask_predicate(context, &shape, predicate, user, &patches), &shape, &patches, grid);
}
