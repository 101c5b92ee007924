/* Adds, removes and reorders particles. Each takes all the memory it needs before it changes anything. */
#include "particles/edit_elements.h"

enum {
    MOST_ARRAYS = TUFA_MAX_ATTRIBUTES * TUFA_MAX_ATTRIBUTE_COMPONENTS + 2,
    CAPACITY_UNIT = 64, /* so that vector loads may pass the last particle */
};

typedef struct {
    void **values;
    int size;
} array;

/* Those that go by slot come first, and the ids last. */
static int list_arrays(tufa_particles *particles, array *arrays)
{
    int count = 0;
    for (tufa_attribute a = 0; a < particles->attribute_count; a++) {
        tf_attribute *attribute = &particles->attributes[a];
        for (int c = 0; c < attribute->components && attribute->arrays[0]; c++)
            arrays[count++] = (array){&attribute->arrays[c], tufa_type_size(attribute->type)};
    }
    arrays[count++] = (array){(void **)&particles->places, sizeof *particles->places};
    arrays[count++] = (array){(void **)&particles->ids, sizeof *particles->ids};
    return count;
}

static tufa_status grow(tufa_particles *particles, int64_t needed)
{
    tufa_context *context = particles->context;
    const int64_t roomy = TF_MAX(needed, particles->capacity + particles->capacity / 4);
    const int64_t capacity = tf_divide_up(roomy, CAPACITY_UNIT) * CAPACITY_UNIT;
    array arrays[MOST_ARRAYS];
    void *grown[MOST_ARRAYS] = {};
    const int count = list_arrays(particles, arrays);
    tufa_status status = TUFA_OK;
    for (int a = 0; a < count && status == TUFA_OK; a++)
        status = tf_allocate(context, TUFA_OWNER_PARTICLES, capacity, (size_t)arrays[a].size, &grown[a]);
    for (int a = 0; a < count && status == TUFA_OK; a++)
        status = tufa_memory_copy(context, grown[a], *arrays[a].values,
                                  (size_t)particles->count * (size_t)arrays[a].size);
    for (int a = 0; a < count; a++) {
        tufa_memory_free(context, status == TUFA_OK ? *arrays[a].values : grown[a]);
        if (status == TUFA_OK)
            *arrays[a].values = grown[a];
    }
    if (status == TUFA_OK)
        particles->capacity = capacity;
    return status;
}

tufa_status tufa_particles_add(tufa_particles *particles, int64_t count)
{
    tufa_context *context = particles->context;
    const int64_t first = particles->count;
    if (count < 0 || count > TUFA_MAX_PARTICLES - first)
        return TF_FAIL(context, TUFA_INVALID, "cannot add %lld particles to %lld: a set holds at most %d",
                       (long long)count, (long long)first, TUFA_MAX_PARTICLES);
    if (first + count > particles->capacity)
        TF_TRY(grow(particles, first + count));
    const number_args args = {particles->places, particles->ids, first, particles->next_id};
    TF_TRY(TF_FOR_EACH(context, number_particle, count, &args));
    particles->count += count;
    particles->next_id += count;
    particles->layout += count > 0;
    for (tufa_attribute a = 0; a < particles->attribute_count; a++)
        if (particles->attributes[a].arrays[0])
            TF_TRY(tf_particles_fill_from(particles, a, first, tf_attribute_default(a)));
    return context->backend->finish(context);
}

/* Each array is gathered into a spare of its size, and then serves as the next spare. */
tufa_status tf_particles_permute(tufa_particles *particles, const int32_t *order, int64_t count)
{
    tufa_context *context = particles->context;
    array arrays[MOST_ARRAYS];
    const int by_slot = list_arrays(particles, arrays) - 1;
    void *spares[sizeof(uint64_t) + 1] = {};
    tufa_status status = TUFA_OK;
    if (!particles->count)
        return TUFA_OK;
    for (int a = 0; a < by_slot && status == TUFA_OK; a++)
        if (!spares[arrays[a].size])
            status = tf_allocate(context, TUFA_OWNER_PARTICLES, particles->capacity, (size_t)arrays[a].size,
                                 &spares[arrays[a].size]);
    for (int a = 0; a < by_slot && status == TUFA_OK; a++) {
        const gather_args args = {order, *arrays[a].values, spares[arrays[a].size], arrays[a].size};
        status = TF_FOR_EACH(context, gather_particle_value, count, &args);
        spares[args.size] = *arrays[a].values;
        *arrays[a].values = args.to;
    }
    for (size_t size = 1; size <= sizeof(uint64_t); size++)
        tufa_memory_free(context, spares[size]);
    if (status == TUFA_OK) {
        particles->count = particles->shuffled = count;
        particles->layout++;
    }
    return status;
}

static tufa_status close_gaps(tufa_particles *particles, removal_args *args)
{
    tufa_context *context = particles->context;
    int32_t gone = 0;
    TF_TRY(TF_FOR_EACH(context, drop_particle_slot, args->count, args));
    TF_TRY(context->backend->scan_counts(context, args->gone_by_place, args->count + 1));
    TF_TRY(context->backend->scan_counts(context, args->gone_by_slot, args->count + 1));
    TF_TRY(tufa_memory_copy(context, &gone, args->gone_by_slot + args->count, sizeof gone));
    if (!gone)
        return TUFA_OK;
    const int64_t kept = args->count - gone, shuffled = TF_MIN(particles->shuffled, kept);
    TF_TRY(TF_FOR_EACH(context, list_kept_particle, args->count, args));
    TF_TRY(tf_particles_permute(particles, args->order, kept));
    particles->shuffled = shuffled; /* since the order is kept */
    args->places = particles->places;
    TF_TRY(TF_FOR_EACH(context, renumber_particle, kept, args));
    TF_TRY(tufa_memory_copy(context, particles->ids, args->kept_ids, (size_t)kept * sizeof *args->kept_ids));
    return context->backend->finish(context);
}

static tufa_status drop_listed(tufa_context *context, removal_args *args, const int64_t *ids, int64_t count)
{
    int32_t unknown = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *ids, &args->listed));
    TF_TRY(tufa_memory_copy(context, args->listed, ids, (size_t)count * sizeof *ids));
    TF_TRY(TF_FOR_EACH(context, drop_listed_particle, count, args));
    TF_TRY(tufa_memory_copy(context, &unknown, args->unknown, sizeof unknown));
    return unknown ? TF_FAIL(context, TUFA_INVALID, "there is no particle %lld", (long long)ids[unknown - 1])
                   : TUFA_OK;
}

/* Removes those that `ids` lists or, without it, those that `args` marks. */
static tufa_status remove_particles(tufa_particles *particles, removal_args args, const int64_t *ids,
                                    int64_t listed)
{
    tufa_context *context = particles->context;
    const int64_t count = args.count = particles->count, flags = 2 * (count + 1) + 1;
    args.places = particles->places;
    args.ids = particles->ids;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 3 * count + flags, sizeof(int32_t), &args.kept_ids));
    args.order = (int32_t *)(args.kept_ids + count);
    args.gone_by_place = args.order + count;
    args.gone_by_slot = args.gone_by_place + count + 1;
    args.unknown = args.gone_by_slot + count + 1;

    tufa_status status =
        context->backend->fill(context, args.gone_by_place, 0, (size_t)flags * sizeof(int32_t));
    if (status == TUFA_OK)
        status = ids ? drop_listed(context, &args, ids, listed)
                     : TF_FOR_EACH(context, drop_marked_particle, count, &args);
    if (status == TUFA_OK)
        status = close_gaps(particles, &args);
    tufa_memory_free(context, args.listed);
    tufa_memory_free(context, args.kept_ids);
    return status;
}

tufa_status tufa_particles_remove(tufa_particles *particles, const int64_t *ids, int64_t count)
{
    if (count < 0 || count > TUFA_MAX_PARTICLES)
        return TF_FAIL(particles->context, TUFA_INVALID, "cannot remove %lld particles", (long long)count);
    if (count && !ids)
        return TF_FAIL(particles->context, TUFA_INVALID, "the list of ids is NULL");
    return count ? remove_particles(particles, (removal_args){.marks = nullptr}, ids, count) : TUFA_OK;
}

tufa_status tufa_particles_remove_marked(tufa_particles *particles, tufa_attribute mark)
{
    TF_TRY(tf_particles_store(particles, mark));
    const tf_attribute *marks = &particles->attributes[mark];
    return remove_particles(particles, (removal_args){.marks = marks->arrays[0], .mark_type = marks->type},
                            nullptr, 0);
}
