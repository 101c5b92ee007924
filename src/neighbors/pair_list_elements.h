/* Lists each pair once, by place. */
#include "neighbors/search.h"

typedef struct {
    tf_search search;
    const int32_t *slot_places;
    int32_t *places; /* by index; before that, each one's number of pairs */
    int64_t *starts; /* by index */
    tufa_place_pair *pairs;
} pairing_args;

TF_ELEMENT(prepare_point_pairs, pairing_args)
{
    args->starts[i] = args->places[i];
    args->places[i] = args->slot_places[tufa_point_slot(&args->search.cells.points, (int32_t)i)];
}

TF_ELEMENT(list_point_pairs, pairing_args)
{
    tufa_cell_walk walk = tufa_cell_walk_from(&args->search.cells, (int32_t)i);
    const int32_t *places = args->places, own = places[i];
    tufa_place_pair *pair = args->pairs + args->starts[i];
    for (tf_hits hits; tf_next_hits(&args->search, &walk, &hits);) {
        for (; hits.mask; pair++) {
            const int32_t other = places[tf_take_hit(&hits)];
            const tufa_place_pair found = {TF_MIN(own, other), TF_MAX(own, other)};
            *pair = found;
        }
    }
}
