/* The checks that covering, depositing and interpolating share. */
#include "coupling/cloud_elements.h"

tufa_status tf_clouds_init(const tufa_particles *particles, const tufa_coupling *options, tf_clouds *clouds)
{
    tufa_context *context = particles->context;
    *clouds = (tf_clouds){.positions = tf_particles_column(particles, TUFA_POSITION), .masses.otherwise = 1};
    tufa_coupling *settled = &clouds->options;
    if (options)
        *settled = *options;
    if (settled->by_mass)
        clouds->masses = tf_particles_column(particles, TUFA_MASS);
    if (settled->factor == 0)
        settled->factor = 1;
    if ((unsigned)settled->cloud > TUFA_TRIANGULAR_CLOUD)
        return TF_FAIL(context, TUFA_INVALID, "there is no kind of cloud %d", (int)settled->cloud);
    if (!isfinite(settled->factor))
        return TF_FAIL(context, TUFA_INVALID, "the factor must be finite, not %g", settled->factor);
    for (int axis = 0; axis < particles->dims; axis++) {
        if (settled->spacing[axis] == 0)
            settled->spacing[axis] = 1;
        if (!isfinite(settled->origin[axis]) || !isfinite(settled->spacing[axis]) ||
            settled->spacing[axis] < 0)
            return TF_FAIL(context, TUFA_INVALID,
                           "cells need a finite origin and a positive spacing, not %g and %g along %c",
                           settled->origin[axis], settled->spacing[axis], "xyz"[axis]);
    }
    return TUFA_OK;
}

tufa_status tf_clouds_on_field(const tufa_particles *particles, tufa_attribute attribute,
                               const tufa_field *field, const tufa_coupling *options, tf_clouds *clouds)
{
    tufa_context *context = particles->context;
    TF_TRY(tf_clouds_init(particles, options, clouds));
    TF_TRY(tf_particles_check(particles, attribute));
    if (!field || field->grid->context != context)
        return TF_FAIL(context, TUFA_INVALID, "the field is NULL, or not in the particles' context");
    clouds->topology = field->grid->topology;
    if (clouds->topology.dims != particles->dims)
        return TF_FAIL(context, TUFA_INVALID, "the particles are %dD, but the grid is %dD", particles->dims,
                       clouds->topology.dims);
    TF_TRY(tf_field_check_components(field, clouds->options.first_component,
                                     particles->attributes[attribute].components));
    return tf_clouds_check(particles, clouds, false);
}

tufa_status tf_clouds_check(const tufa_particles *particles, const tf_clouds *clouds, bool in_box)
{
    tufa_context *context = particles->context;
    stray_args args = {*clouds, in_box, nullptr};
    int64_t stray = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, sizeof stray, &args.stray));
    tufa_status status = context->backend->fill(context, args.stray, 0, sizeof stray);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, find_stray_cloud, particles->count, &args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, &stray, args.stray, sizeof stray);
    tufa_memory_free(context, args.stray);
    if (status != TUFA_OK || !stray)
        return status;

    TF_TRY(tf_particles_check_values(particles, TUFA_POSITION, -INFINITY));
    if (clouds->options.by_mass)
        TF_TRY(tf_particles_check_values(particles, TUFA_MASS, -INFINITY));
    return TF_FAIL(context, TUFA_INVALID, "particle %lld lies outside the grid's %s; `clip` allows that",
                   tf_particles_id_at(particles, stray - 1), in_box ? "box" : "active cells");
}
