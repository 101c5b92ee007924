#include "grid/runs.h"

#include <stdlib.h>

#include "grid/runs_elements.h"

/* Lists on the host, in order, the keys of the layers that hold a block. */
static tufa_status list_layers(tufa_context *context, layer_args *args, uint64_t **keys, int64_t *count)
{
    *count = 2 * (int64_t)args->topology.block_count;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, *count, sizeof *args->keys, &args->keys));
    TF_TRY(TF_FOR_EACH(context, key_layer, *count, args));
    TF_TRY(context->backend->sort_unique(context, args->keys, count));
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, *count, sizeof **keys, keys));
    return tufa_memory_copy(context, *keys, args->keys, (size_t)*count * sizeof **keys);
}

static tufa_box box_of_layers(const layer_args *args, uint64_t key, int64_t count)
{
    tufa_box box;
    for (int turn = 0; turn < 3; turn++) {
        const int axis = (args->axis + turn) % 3;
        const int32_t edge = args->layers.edges[axis];
        box.lo[axis] =
            args->layers.first.at[axis] + (int32_t)(key % (uint64_t)args->layers.counts[axis]) * edge;
        box.hi[axis] = box.lo[axis] + (int32_t)(turn ? 1 : count) * edge;
        key /= (uint64_t)args->layers.counts[axis];
    }
    return tf_box_overlap(&box, &args->topology.box);
}

static int compare_boxes(const void *first, const void *second)
{
    const tufa_box *a = first, *b = second;
    for (int axis = 2; axis >= 0; axis--)
        if (a->lo[axis] != b->lo[axis])
            return a->lo[axis] < b->lo[axis] ? -1 : 1;
    return 0;
}

/* Cuts each stretch of consecutive layers into runs of nearly equal length. */
static void cut_runs(const layer_args *args, const uint64_t *keys, int64_t longest, tf_runs *runs)
{
    const uint64_t column = (uint64_t)args->layers.counts[args->axis];
    for (int64_t begin = 0, end = 1; begin < runs->layers; end++) {
        if (end < runs->layers && keys[end] == keys[end - 1] + 1 && keys[end] % column != 0)
            continue;
        for (int64_t pieces = tf_divide_up(end - begin, longest); pieces > 0; pieces--) {
            const int64_t length = tf_divide_up(end - begin, pieces);
            runs->boxes[runs->count++] = box_of_layers(args, keys[begin], length);
            begin += length;
        }
    }
    qsort(runs->boxes, (size_t)runs->count, sizeof *runs->boxes, compare_boxes);
}

tufa_status tf_runs_plan(const tufa_grid *grid, const tf_run_shape *shape, tf_runs *runs)
{
    tufa_context *context = grid->context;
    const tufa_topology *topology = &grid->topology;
    int32_t edges[3] = {shape->edges[0], shape->edges[1], shape->edges[2]};
    edges[shape->axis] = tufa_block_edge(topology->dims, shape->axis);
    layer_args args = {*topology, tf_tile_box(&topology->box, topology->box.lo, edges), shape->axis, nullptr};

    *runs = (tf_runs){.count = 0};
    uint64_t *keys = nullptr;
    tufa_status status = list_layers(context, &args, &keys, &runs->layers);
    if (status == TUFA_OK)
        status = tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SWEEP, runs->layers,
                                sizeof *runs->boxes, &runs->boxes);
    if (status == TUFA_OK)
        cut_runs(&args, keys, TF_MAX(TF_MIN(runs->layers / shape->fewest, shape->most_layers), 1), runs);
    tufa_memory_free(context, args.keys);
    tufa_memory_free(context, keys);
    return status;
}
