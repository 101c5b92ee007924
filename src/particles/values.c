/* Values in and out of a particle set, and checks on them. */
#include "core/reduce.h"
#include "particles/values_elements.h"

tufa_status tf_particles_fill_from(tufa_particles *particles, tufa_attribute attribute, int64_t first,
                                   double value)
{
    const attribute_args args = {
        .attribute = particles->attributes[attribute], .value = value, .first_slot = first};
    return TF_FOR_EACH(particles->context, fill_particle, particles->count - first, &args);
}

tufa_status tufa_particles_fill(tufa_particles *particles, tufa_attribute attribute, double value)
{
    TF_TRY(tf_particles_store(particles, attribute));
    TF_TRY(tf_particles_fill_from(particles, attribute, 0, value));
    return particles->context->backend->finish(particles->context);
}

static tufa_status settle_format(const tufa_particles *particles, const void *values,
                                 tufa_particle_format *format)
{
    tufa_context *context = particles->context;
    if ((unsigned)format->type >= TUFA_TYPE_COUNT)
        return TF_FAIL(context, TUFA_INVALID, "the array has no known type");
    if (format->first < 0 || format->count < 0 || format->first > particles->count - format->count)
        return TF_FAIL(context, TUFA_INVALID,
                       "the array covers %lld places from %lld on, but the set has %lld",
                       (long long)format->count, (long long)format->first, (long long)particles->count);
    if (!format->count)
        format->count = particles->count - format->first;
    if (format->count && (!values || !context->backend->reaches(context, format->space, values)))
        return TF_FAIL(context, TUFA_INVALID, "the array is NULL, or not in the memory space that it names");
    return TUFA_OK;
}

/* Sets the first slot that may hold one of the array's places, and returns how many may. */
static int64_t find_slots(const tufa_particles *particles, attribute_args *args)
{
    const int64_t first = args->format.first, end = first + args->format.count;
    args->first_slot = first < particles->shuffled ? 0 : first;
    return TF_MAX(end, particles->shuffled) - args->first_slot;
}

/* A host array reaches the device through a copy. */
static tufa_status transfer(const tufa_particles *particles, attribute_args *args, void *values)
{
    tufa_context *context = particles->context;
    const size_t row_bytes = (size_t)args->attribute.components * (size_t)tufa_type_size(args->format.type);
    const size_t bytes = (size_t)args->format.count * row_bytes;
    const int64_t slots = find_slots(particles, args);
    char *staged = nullptr;
    if (args->format.space != context->backend->space)
        TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args->format.count, row_bytes, &staged));
    args->array = staged ? staged : values;
    tufa_status status =
        staged && !args->reading ? tufa_memory_copy(context, staged, values, bytes) : TUFA_OK;
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, transfer_particle, slots, args);
    if (status == TUFA_OK && staged && args->reading)
        status = tufa_memory_copy(context, values, staged, bytes);
    tufa_memory_free(context, staged);
    return status == TUFA_OK ? context->backend->finish(context) : status;
}

static tufa_status prepare(const tufa_particles *particles, tufa_attribute attribute, const void *values,
                           const tufa_particle_format *format, attribute_args *args)
{
    TF_TRY(tf_particles_check(particles, attribute));
    args->format = format ? *format : (tufa_particle_format){.type = TUFA_F64};
    args->value = tf_attribute_default(attribute);
    args->places = particles->places;
    return settle_format(particles, values, &args->format);
}

tufa_status tufa_particles_write(tufa_particles *particles, tufa_attribute attribute, const void *values,
                                 const tufa_particle_format *format)
{
    attribute_args args = {.reading = false};
    TF_TRY(prepare(particles, attribute, values, format, &args));
    TF_TRY(tf_particles_store(particles, attribute));
    args.attribute = particles->attributes[attribute];
    return transfer(particles, &args, (void *)values);
}

tufa_status tufa_particles_read(const tufa_particles *particles, tufa_attribute attribute, void *values,
                                const tufa_particle_format *format)
{
    attribute_args args = {.reading = true};
    TF_TRY(prepare(particles, attribute, values, format, &args));
    args.attribute = particles->attributes[attribute];
    return transfer(particles, &args, values);
}

tufa_status tufa_particles_read_ids(const tufa_particles *particles, int64_t *ids)
{
    return tufa_memory_copy(particles->context, ids, particles->ids, (size_t)particles->count * sizeof *ids);
}

static long long id_of_place(const tufa_particles *particles, int64_t place)
{
    int64_t id = -1;
    (void)tufa_memory_copy(particles->context, &id, particles->ids + place, sizeof id);
    return id;
}

long long tf_particles_id_at(const tufa_particles *particles, int64_t slot)
{
    int32_t place = 0;
    (void)tufa_memory_copy(particles->context, &place, particles->places + slot, sizeof place);
    return id_of_place(particles, place);
}

tufa_status tf_particles_check_values(const tufa_particles *particles, tufa_attribute attribute, double least)
{
    tufa_context *context = particles->context;
    const int64_t chunks = tf_chunk_count(particles->count);
    survey_args args = {tf_particles_column(particles, attribute), particles->places, particles->count, least,
                        nullptr};
    args.values.otherwise = TF_MAX(least, 0);
    double place = INFINITY;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, chunks, sizeof *args.partials, &args.partials));
    tufa_status status = TF_FOR_EACH(context, find_bad_value, chunks, &args);
    if (status == TUFA_OK)
        status = tf_reduce(context, TUFA_MIN, args.partials, chunks, &place);
    tufa_memory_free(context, args.partials);
    if (status != TUFA_OK || isinf(place))
        return status;

    double values[TUFA_MAX_ATTRIBUTE_COMPONENTS] = {};
    const tufa_particle_format one = {.type = TUFA_F64, .first = (int64_t)place, .count = 1};
    TF_TRY(tufa_particles_read(particles, attribute, values, &one));
    int c = 0;
    while (c + 1 < particles->attributes[attribute].components && isfinite(values[c]) && values[c] >= least)
        c++;
    return TF_FAIL(context, TUFA_INVALID, "particle %lld has %g in its %s", id_of_place(particles, one.first),
                   values[c], particles->attributes[attribute].name);
}

tufa_status tf_particles_range(const tufa_particles *particles, tufa_attribute attribute, double lo[3],
                               double hi[3])
{
    tufa_context *context = particles->context;
    bounds_args args = {.values = tf_particles_column(particles, attribute)};
    double bounds[BOUNDS_COLUMNS];
    TF_TRY(tf_teams_begin(context, particles->count, particles->attributes[attribute].type, BOUNDS_COLUMNS,
                          &args.teams));
    tufa_status status = args.values.wide ? TF_FOR_EACH(context, bound_doubles, args.teams.elements, &args)
                                          : TF_FOR_EACH(context, bound_floats, args.teams.elements, &args);
    status = tf_teams_end(context, status, &args.teams, TUFA_MAX, bounds);
    for (int axis = 0; axis < 3 && status == TUFA_OK; axis++) {
        lo[axis] = particles->count ? 0 - bounds[axis] : 0;
        hi[axis] = particles->count ? bounds[3 + axis] : 0;
        if (isnan(lo[axis]))
            status = tf_particles_check_values(particles, attribute, -INFINITY);
    }
    return status;
}

tufa_status tufa_particles_bounds(const tufa_particles *particles, double lo[3], double hi[3])
{
    return tf_particles_range(particles, TUFA_POSITION, lo, hi);
}
