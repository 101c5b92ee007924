/* A grid that covers just the particles' clouds. */
#include <string.h>

#include "coupling/cover_elements.h"

static tufa_status bound_clouds(const tufa_particles *particles, const tufa_coupling *coupling, tufa_box *box)
{
    double lo[3], hi[3], shares[3];
    TF_TRY(tufa_particles_bounds(particles, lo, hi));
    for (int axis = 0; axis < particles->dims; axis++) {
        const double first = tf_cloud_shares(coupling, axis, lo[axis], shares);
        const double last = tf_cloud_shares(coupling, axis, hi[axis], shares);
        const double end = last + 1 + (shares[1] >= TF_LEAST_SHARE) + (shares[2] >= TF_LEAST_SHARE);
        if (first < -TUFA_MAX_COORDINATE || end > TUFA_MAX_COORDINATE)
            return TF_FAIL(particles->context, TUFA_INVALID,
                           "the particles span %g to %g along %c, more than %d cells from the origin",
                           lo[axis], hi[axis], "xyz"[axis], TUFA_MAX_COORDINATE);
        box->lo[axis] = (int32_t)first;
        box->hi[axis] = (int32_t)end;
    }
    return TUFA_OK;
}

/* A grid without cells checks the options, and settles the shape. */
static tufa_status create_frame(const tufa_particles *particles, const tufa_coupling *coupling,
                                tufa_grid_options options, tufa_grid **frame)
{
    tufa_context *context = particles->context;
    if (options.dims && options.dims != particles->dims)
        return TF_FAIL(context, TUFA_INVALID, "the particles are %dD, but the grid is to be %dD",
                       particles->dims, options.dims);
    options.dims = particles->dims;
    if (!options.unbounded && memcmp(&options.box, &(tufa_box){.lo = {0}}, sizeof options.box) == 0) {
        if (options.periodic[0] || options.periodic[1] || options.periodic[2])
            return TF_FAIL(context, TUFA_INVALID, "a periodic grid around particles needs a box");
        TF_TRY(bound_clouds(particles, coupling, &options.box));
    }
    return tufa_grid_from_points(context, &options, nullptr, 0, frame);
}

static tufa_status make_patches(const tufa_particles *particles, cover_args *args)
{
    tufa_context *context = particles->context;
    int64_t keys = 0;
    TF_TRY(tf_clouds_check(particles, &args->clouds, true));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, particles->count, sizeof *args->first_keys,
                       &args->first_keys));
    TF_TRY(TF_FOR_EACH(context, key_cloud_blocks, particles->count, args));
    TF_TRY(context->backend->scan(context, args->first_keys, particles->count, &keys));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, keys, sizeof *args->keys, &args->keys));
    TF_TRY(TF_FOR_EACH(context, key_cloud_blocks, particles->count, args));
    TF_TRY(context->backend->sort_unique(context, args->keys, &keys));
    TF_TRY(tf_patches_allocate(context, context->backend->space, keys, &args->patches));
    TF_TRY(TF_FOR_EACH(context, open_cloud_patch, keys, args));
    return TF_FOR_EACH(context, mark_cloud_cells, particles->count, args);
}

tufa_status tufa_grid_from_particles(const tufa_particles *particles, const tufa_coupling *coupling,
                                     const tufa_grid_options *options, tufa_grid **grid)
{
    tufa_context *context = particles->context;
    cover_args args = {.keys = nullptr};
    tufa_grid *frame = *grid = nullptr;
    TF_TRY(tf_clouds_init(particles, coupling, &args.clouds));
    TF_TRY(create_frame(particles, &args.clouds.options, options ? *options : (tufa_grid_options){}, &frame));
    args.clouds.topology = frame->topology;

    tufa_status status = make_patches(particles, &args);
    tufa_memory_free(context, args.first_keys);
    tufa_memory_free(context, args.keys);
    if (status == TUFA_OK)
        status = tf_grid_create(context, &frame->topology, &args.patches, grid);
    tf_patches_free(context, &args.patches);
    tufa_grid_destroy(frame);
    return status;
}
