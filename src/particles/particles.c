/* A particle set's life, and its attributes. */
#include "particles/particles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void name_attribute(tufa_particles *particles, const char *name, tufa_type type, int components)
{
    tf_attribute *attribute = &particles->attributes[particles->attribute_count++];
    *attribute = (tf_attribute){.type = type, .components = components};
    (void)snprintf(attribute->name, sizeof attribute->name, "%s", name);
}

tufa_status tufa_particles_create(tufa_context *context, int dims, tufa_type type, int64_t count,
                                  tufa_particles **particles)
{
    static const char *const names[TUFA_FIRST_OWN_ATTRIBUTE] = {"position", "velocity", "acceleration",
                                                                "force",    "mass",     "potential",
                                                                "dipole",   "torque",   "angular_velocity"};
    *particles = nullptr;
    if (dims < 1 || dims > 3)
        return TF_FAIL(context, TUFA_INVALID, "particles have 1, 2 or 3 dimensions, not %d", dims);
    if (!tufa_type_is_real(type))
        return TF_FAIL(context, TUFA_INVALID, "particles are f32 or f64, not %s", tufa_type_name(type));
    tufa_particles *made = tf_new(context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->references = 1;
    made->context = tf_context_retain(context);
    made->dims = dims;
    made->type = type;
    for (tufa_attribute a = 0; a < TUFA_FIRST_OWN_ATTRIBUTE; a++)
        name_attribute(made, names[a], type, a < TUFA_MASS ? dims : a < TUFA_DIPOLE ? 1 : 3);

    tufa_status status = tf_particles_store(made, TUFA_POSITION);
    if (status == TUFA_OK)
        status = tufa_particles_add(made, count);
    if (status == TUFA_OK)
        *particles = made;
    else
        tufa_particles_destroy(made);
    return status;
}

tufa_particles *tufa_particles_retain(tufa_particles *particles)
{
    particles->references++;
    return particles;
}

static void release(tufa_context *context, tf_attribute *attribute)
{
    for (int c = 0; c < attribute->components; c++) {
        tufa_memory_free(context, attribute->arrays[c]);
        attribute->arrays[c] = nullptr;
    }
}

void tufa_particles_destroy(tufa_particles *particles)
{
    if (!particles || --particles->references > 0)
        return;
    for (tufa_attribute a = 0; a < particles->attribute_count; a++)
        release(particles->context, &particles->attributes[a]);
    tufa_memory_free(particles->context, particles->places);
    tufa_memory_free(particles->context, particles->ids);
    tufa_context_destroy(particles->context);
    free(particles);
}

tufa_context *tufa_particles_context(const tufa_particles *particles)
{
    return particles->context;
}

int tufa_particles_dims(const tufa_particles *particles)
{
    return particles->dims;
}

tufa_type tufa_particles_type(const tufa_particles *particles)
{
    return particles->type;
}

int64_t tufa_particles_count(const tufa_particles *particles)
{
    return particles->count;
}

double tufa_particles_seconds(const tufa_particles *particles)
{
    return particles->seconds;
}

const int32_t *tufa_particles_places(const tufa_particles *particles)
{
    return particles->places;
}

int64_t tufa_particles_layout(const tufa_particles *particles)
{
    return particles->layout;
}

tufa_status tf_particles_finish(tufa_particles *particles, double started, tufa_status status)
{
    if (status == TUFA_OK)
        status = particles->context->backend->finish(particles->context);
    particles->seconds = tf_clock() - started;
    return status;
}

tufa_status tf_particles_check(const tufa_particles *particles, tufa_attribute attribute)
{
    return attribute >= 0 && attribute < particles->attribute_count
               ? TUFA_OK
               : TF_FAIL(particles->context, TUFA_INVALID, "the particles have no attribute %d", attribute);
}

tufa_status tf_particles_store(tufa_particles *particles, tufa_attribute attribute)
{
    TF_TRY(tf_particles_check(particles, attribute));
    tf_attribute *stored = &particles->attributes[attribute];
    if (stored->arrays[0])
        return TUFA_OK;
    tufa_status status = TUFA_OK;
    for (int c = 0; c < stored->components && status == TUFA_OK; c++)
        status = tf_allocate(particles->context, TUFA_OWNER_PARTICLES, particles->capacity,
                             (size_t)tufa_type_size(stored->type), &stored->arrays[c]);
    if (status == TUFA_OK)
        status = tf_particles_fill_from(particles, attribute, 0, tf_attribute_default(attribute));
    if (status == TUFA_OK)
        status = particles->context->backend->finish(particles->context);
    if (status != TUFA_OK)
        release(particles->context, stored);
    return status;
}

tufa_attribute tufa_particles_find(const tufa_particles *particles, const char *name)
{
    for (tufa_attribute a = 0; name && a < particles->attribute_count; a++)
        if (strcmp(particles->attributes[a].name, name) == 0)
            return a;
    return -1;
}

tufa_attribute_info tufa_particles_describe(const tufa_particles *particles, tufa_attribute attribute)
{
    if (attribute < 0 || attribute >= particles->attribute_count)
        return (tufa_attribute_info){.name = ""};
    const tf_attribute *found = &particles->attributes[attribute];
    return (tufa_attribute_info){found->name, found->type, found->components, found->arrays[0] != nullptr};
}

static tufa_status check_definition(const tufa_particles *particles, const char *name, tufa_type type,
                                    int components)
{
    tufa_context *context = particles->context;
    if (!name || !*name || strlen(name) >= sizeof particles->attributes->name)
        return TF_FAIL(context, TUFA_INVALID, "an attribute needs a name of 1 to 63 bytes");
    if ((unsigned)type >= TUFA_TYPE_COUNT || components < 1 || components > TUFA_MAX_ATTRIBUTE_COMPONENTS)
        return TF_FAIL(context, TUFA_INVALID, "attribute %s needs a known type and 1 to %d components", name,
                       TUFA_MAX_ATTRIBUTE_COMPONENTS);
    const tufa_attribute_info old = tufa_particles_describe(particles, tufa_particles_find(particles, name));
    if (old.components && (old.type != type || old.components != components))
        return TF_FAIL(context, TUFA_INVALID, "attribute %s already exists, with %d of type %s", name,
                       old.components, tufa_type_name(old.type));
    if (!old.components && particles->attribute_count == TUFA_MAX_ATTRIBUTES)
        return TF_FAIL(context, TUFA_INVALID, "a set has at most %d attributes", TUFA_MAX_ATTRIBUTES);
    return TUFA_OK;
}

tufa_status tufa_particles_define(tufa_particles *particles, const char *name, tufa_type type, int components,
                                  tufa_attribute *attribute)
{
    *attribute = -1;
    TF_TRY(check_definition(particles, name, type, components));
    if (tufa_particles_find(particles, name) < 0) {
        name_attribute(particles, name, type, components);
        const tufa_status status = tf_particles_store(particles, particles->attribute_count - 1);
        particles->attribute_count -= status != TUFA_OK;
        TF_TRY(status);
    }
    *attribute = tufa_particles_find(particles, name);
    return TUFA_OK;
}

tufa_status tufa_particles_access(tufa_particles *particles, tufa_attribute attribute, int component,
                                  void **values)
{
    *values = nullptr;
    TF_TRY(tf_particles_check(particles, attribute));
    const tf_attribute *found = &particles->attributes[attribute];
    if (component < 0 || component >= found->components)
        return TF_FAIL(particles->context, TUFA_INVALID, "there is no component %d: %s has %d", component,
                       found->name, found->components);
    TF_TRY(tf_particles_store(particles, attribute));
    *values = found->arrays[component];
    return TUFA_OK;
}

tf_column tf_particles_column(const tufa_particles *particles, tufa_attribute attribute)
{
    const tf_attribute *found = &particles->attributes[attribute];
    return (tf_column){{found->arrays[0], found->arrays[1], found->arrays[2]},
                       found->type == TUFA_F64,
                       tf_attribute_default(attribute)};
}
