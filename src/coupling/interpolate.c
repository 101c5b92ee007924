/* A field to particles. */
#include "coupling/interpolate_elements.h"

tufa_status tufa_particles_interpolate(tufa_particles *particles, tufa_attribute attribute,
                                       const tufa_field *field, const tufa_coupling *coupling)
{
    tufa_context *context = particles->context;
    interpolate_args args;
    TF_TRY(tf_clouds_on_field(particles, attribute, field, coupling, &args.clouds));
    TF_TRY(tf_particles_store(particles, attribute));
    args.cells = (const char *)field->data +
                 (size_t)args.clouds.options.first_component * tf_field_component_bytes(field);
    args.cell_type = field->type;
    args.target = particles->attributes[attribute];
    TF_TRY(TF_FOR_EACH(context, interpolate_cloud, particles->count, &args));
    return context->backend->finish(context);
}
