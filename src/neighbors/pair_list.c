#include <stdlib.h>

#include "neighbors/pair_list_elements.h"
#include "neighbors/sieve.h"

struct tufa_pair_list {
    tufa_particles *particles;
    int64_t particle_count, next_id; /* adding or removing changes one of them */
    int64_t count;
    tufa_place_pair *pairs;
};

static void store_pairs(const void *shared, int32_t index, int32_t before, const uint32_t *found, int count)
{
    const pairing_args *args = shared;
    const int32_t *places = args->places, own = places[index];
    tufa_place_pair *pairs = args->pairs + args->starts[index] + before;
    for (int k = 0; k < count; k++)
        pairs[k] = pair_of(own, places[found[k]]);
}

static tufa_status find_pairs(tufa_pair_list *list, pairing_args *args)
{
    tufa_context *context = list->particles->context;
    const int64_t count = list->particle_count;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *args->places, &args->places));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *args->starts, &args->starts));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, count, sizeof *args->counts, &args->counts));
    TF_TRY(tf_search_count(context, &args->search, args->counts));
    TF_TRY(TF_FOR_EACH(context, prepare_point_pairs, count, args));
    TF_TRY(context->backend->scan(context, args->starts, count, &list->count));
    TF_TRY(tf_allocate(context, TUFA_OWNER_NEIGHBORS, list->count, sizeof *list->pairs, &list->pairs));
    args->pairs = list->pairs;
    if (tf_sieve_serves(context))
        return tf_sieve(context, &args->search, args->counts, store_pairs, args);
    TF_TRY(TF_FOR_EACH(context, list_point_pairs, count, args));
    return context->backend->finish(context);
}

tufa_status tufa_pair_list_create(const tufa_cell_list *cells, tufa_pair_list **list)
{
    tufa_particles *particles = cells->particles;
    pairing_args args = {.slot_places = particles->places};
    *list = nullptr;
    TF_TRY(tf_search_start(cells, true, &args.search));
    tufa_pair_list *made = tf_new(particles->context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    *made =
        (tufa_pair_list){tufa_particles_retain(particles), particles->count, particles->next_id, 0, nullptr};
    const tufa_status status = find_pairs(made, &args);
    tufa_memory_free(particles->context, args.counts);
    tufa_memory_free(particles->context, args.starts);
    tufa_memory_free(particles->context, args.places);
    if (status == TUFA_OK)
        *list = made;
    else
        tufa_pair_list_destroy(made);
    return status;
}

void tufa_pair_list_destroy(tufa_pair_list *list)
{
    if (!list)
        return;
    tufa_memory_free(list->particles->context, list->pairs);
    tufa_particles_destroy(list->particles);
    free(list);
}

int64_t tufa_pair_list_count(const tufa_pair_list *list)
{
    return list->count;
}

tufa_status tufa_pair_list_access(const tufa_pair_list *list, const tufa_place_pair **pairs)
{
    *pairs = nullptr;
    if (list->particles->count != list->particle_count || list->particles->next_id != list->next_id)
        return TF_FAIL(list->particles->context, TUFA_INVALID,
                       "the pair list is out of date: particles were added or removed");
    *pairs = list->pairs;
    return TUFA_OK;
}

tufa_status tufa_pair_list_read(const tufa_pair_list *list, tufa_place_pair *pairs)
{
    const tufa_place_pair *own = nullptr;
    TF_TRY(tufa_pair_list_access(list, &own));
    return tufa_memory_copy(list->particles->context, pairs, own, (size_t)list->count * sizeof *pairs);
}
