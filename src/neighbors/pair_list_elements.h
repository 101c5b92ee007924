/* Lists each pair once, by place. */
#include "neighbors/search.h"

typedef struct {
    tf_search search;
    const int32_t *slot_places;
    int32_t *counts, *places; /* these and the next by index */
    int64_t *starts;
    tufa_place_pair *pairs;
} pairing_args;

TF_ELEMENT(prepare_point_pairs, pairing_args)
{
    args->starts[i] = args->counts[i];
    args->places[i] = args->slot_places[tufa_point_slot(&args->search.cells.points, (int32_t)i)];
}

TF_INLINE tufa_place_pair pair_of(int32_t a, int32_t b)
{
    const tufa_place_pair pair = {TF_MIN(a, b), TF_MAX(a, b)};
    return pair;
}

TF_ELEMENT(list_point_pairs, pairing_args)
{
    tufa_cell_walk walk = tufa_cell_walk_from(&args->search.cells, (int32_t)i);
    const int32_t *places = args->places, own = places[i];
    tufa_place_pair *pair = args->pairs + args->starts[i];
    for (tf_hits hits; tf_next_hits(&args->search, &walk, &hits);)
        while (hits.mask)
            *pair++ = pair_of(own, places[tf_take_hit(&hits)]);
}
