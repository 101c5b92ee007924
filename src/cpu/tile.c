#include "cpu/tile.h"

/* Hands out the next array, with a spare cache line on each side for reads just past its ends. */
static void *carve(char *memory, size_t *used, size_t bytes)
{
    char *array = memory ? memory + *used + TF_CACHE_LINE : nullptr;
    *used += (size_t)(tf_divide_up((int64_t)bytes, TF_CACHE_LINE) + 2) * TF_CACHE_LINE;
    return array;
}

size_t tf_tile_lay_out(tf_tile *tile, const tf_tile_shape *shape, char *memory)
{
    const tf_problem *problem = shape->problem;
    const size_t rows = (size_t)shape->block_rows * (size_t)tufa_block_edge(problem->dims, 1),
                 groups = rows * (size_t)shape->row_groups;
    const size_t stride = (size_t)shape->component_stride, component = stride * tf_lane_size(problem);
    size_t used = 0;
    *tile = (tf_tile){.shape = shape};
    for (tf_plane *plane = tile->planes; plane < tile->planes + shape->plane_count; plane++) {
        for (int parity = 0; parity < 2; parity++)
            plane->values[parity] =
                carve(memory, &used, component * (size_t)problem->stencil.spec.components);
        plane->coefficients = carve(memory, &used, component * (size_t)problem->stencil.spec.coefficients);
        plane->gaps = carve(memory, &used, groups * sizeof(tf_gaps));
        plane->nearby = carve(memory, &used, groups * sizeof(tf_gaps));
        for (int edges = 0; edges < TUFA_EDGES_COUNT_; edges++) {
            plane->spans[edges] = carve(memory, &used, groups * sizeof(tufa_span_));
            plane->row_starts[edges] = carve(memory, &used, (rows + 1) * sizeof(int));
        }
    }
    tile->terms = carve(memory, &used, stride * (size_t)problem->reductions * sizeof(double));
    tile->scratch = carve(memory, &used, groups * sizeof(tf_gaps));
    tile->kinds = carve(memory, &used, groups);
    tile->xs = carve(memory, &used, (size_t)shape->row_groups * TF_GROUP_CELLS * sizeof(int32_t));
    tile->ys = carve(memory, &used, rows * sizeof(int32_t));
    const size_t blocks = (size_t)shape->block_rows * (size_t)shape->block_columns;
    tile->sites = carve(memory, &used, groups / TF_WORD_GROUPS * sizeof(tf_site));
    const size_t arrays =
        2 * (size_t)problem->stencil.spec.components + (size_t)problem->stencil.spec.coefficients;
    tile->pieces =
        carve(memory, &used,
              arrays * groups * TF_GROUP_CELLS * sizeof(double) / TUFA_PIECE_BYTES_ * sizeof(char *));
    for (int layer = 0; layer < TF_MOST_LAYERS; layer++)
        tile->layers[layer] = carve(memory, &used, blocks * sizeof(tf_tile_block));
    return used;
}

static void start_run(tf_tile *tile, const tufa_box *run)
{
    const tf_tile_shape *shape = tile->shape;
    const tufa_topology *topology = &tile->pass->topology;
    tile->run = *run;
    tile->loaded = *run;
    for (int axis = 0; axis < 3 && axis < topology->dims; axis++) {
        const int edge = tufa_block_edge(topology->dims, axis),
                  blocks = (int)tf_divide_up(tufa_box_extent(run, axis), edge);
        const int halo = axis < 2 ? edge : tile->pass->steps * tf_reach(shape->problem, axis);
        tile->loaded.lo[axis] -= halo;
        tile->loaded.hi[axis] = axis == 0 ? tile->loaded.lo[0] + shape->block_columns * edge
                                          : (axis == 1 ? run->lo[1] + blocks * edge : run->hi[2]) + halo;
    }
    tf_tile_list_sites(tile);
    for (int32_t x = tile->loaded.lo[0]; x < tile->loaded.hi[0]; x++)
        tile->xs[x - tile->loaded.lo[0]] = tf_coordinate_in_box(topology, 0, x);
    for (int32_t y = tile->loaded.lo[1]; y < tile->loaded.hi[1]; y++)
        tile->ys[y - tile->loaded.lo[1]] = tf_coordinate_in_box(topology, 1, y);
}

static tufa_job_ describe_job(tf_tile *tile, int step, int32_t z)
{
    const tf_tile_shape *shape = tile->shape;
    const tf_problem *problem = shape->problem;
    const tf_pass *pass = tile->pass;
    tufa_job_ job = {
        .next = tf_tile_plane(tile, z)->values[step % 2],
        .terms = pass->partials ? tile->terms : nullptr,
        .row_stride = problem->dims > 1 ? shape->row_groups * TF_GROUP_CELLS : 0,
        .component_stride = shape->component_stride,
        .ahead = &tile->ahead,
        .xs = tile->xs,
        .ys = tile->ys,
        .z = tf_coordinate_in_box(&pass->topology, 2, z),
        .dims = problem->dims,
        .step = pass->first_step + step - 1,
        .rules = pass->boundaries.rules,
        .params = tile->operands->params,
        .stencil = &problem->stencil,
        .type = problem->type,
        .requires_outputs = shape->loop == shape->loops->checked,
        .column_end = tile->run.hi[0] - tile->loaded.lo[0],
        .fault = &tile->fault,
        .appender = &pass->appender,
    };
    for (int dz = -problem->stencil.spec.radius; dz <= problem->stencil.spec.radius; dz++) {
        const tf_plane *plane = tf_tile_plane(tile, problem->dims > 2 ? z + dz : z);
        job.values[TUFA_MAX_RADIUS + dz] = plane->values[(step - 1) % 2];
        job.coefficients[TUFA_MAX_RADIUS + dz] = plane->coefficients;
    }
    return job;
}

/* Finds the groups that insert, and lets the checking loop, which is much slower, retake only those. */
static void make_inserts(const tf_tile *tile, const tufa_job_ *job)
{
    tufa_span_ group;
    tufa_job_ part = *job;
    part.spans = &group;
    part.span_count = 1;
    for (const tufa_span_ *span = job->spans; span < job->spans + job->span_count; span++) {
        group = *span;
        for (group.groups = 1; group.first_group < span->first_group + span->groups; group.first_group++)
            if (!tile->shape->loop(&part) && !tile->shape->loops->checked(&part))
                return;
    }
}

/* Takes plane z through a step, counted from 1. */
static void step_plane(tf_tile *tile, int step, int32_t z)
{
    const tf_plane *plane = tf_tile_plane(tile, z);
    const int begin = tf_tile_row(tile, step, false), end = tf_tile_row(tile, step, true);
    tufa_job_ job = describe_job(tile, step, z);
    for (job.edges = 0; job.edges < TUFA_EDGES_COUNT_ && !tile->fault.kind; job.edges++) {
        if (!(plane->kinds >> job.edges & 1))
            continue;
        const int *starts = plane->row_starts[job.edges];
        job.spans = plane->spans[job.edges] + starts[begin];
        job.span_count = starts[end] - starts[begin];
        if (!job.span_count || tile->shape->loop(&job) || tile->fault.kind)
            continue;
        /* The fast loop does not say what went wrong, and may have tripped in the halo. The sweep
         * repeats a failed pass a step at a time, and only then is the answer exact. */
        if (tile->pass->steps > 1)
            tile->fault.kind = TUFA_FAULT_OFFSET_;
        else if (tile->shape->problem->stencil.spec.inserts)
            make_inserts(tile, &job);
        else
            tile->shape->loops->checked(&job);
    }
}

void tf_tile_run(tf_tile *tile, const tufa_box *run)
{
    start_run(tile, run);
    const int steps = tile->pass->steps, reach = tf_reach(tile->shape->problem, 2);
    const int32_t first = tile->loaded.lo[2];
    tf_tile_find_blocks(tile, first);
    for (int32_t z = first; z < tile->loaded.hi[2] && !tile->fault.kind; z++) {
        if (z + 1 < tile->loaded.hi[2] && tf_tile_first_word(tile, z + 1) == 0)
            tf_tile_find_blocks(tile, z + 1);
        tf_tile_load(tile, z);
        const int ready = reach ? TF_MIN((z - first) / (2 * reach), steps) : steps;
        if (ready == 0)
            continue;
        tf_tile_find_spans(tile, z - reach);
        tf_tile_look_ahead(tile, z, ready);
        for (int step = 1; step <= ready; step++)
            step_plane(tile, step, z - step * reach);
        if (ready == steps)
            tf_tile_store(tile, z - steps * reach);
    }
}
