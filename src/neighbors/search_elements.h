/* Counts neighbours. */
#include "neighbors/search.h"

typedef struct {
    tf_search search;
    int32_t stride; /* between the indices that are counted for */
    int32_t *counts;
} counting_args;

TF_ELEMENT(count_near_points, counting_args)
{
    tufa_cell_walk walk = tufa_cell_walk_from(&args->search.cells, (int32_t)i * args->stride);
    int32_t count = 0;
    for (tf_hits hits; tf_next_hits(&args->search, &walk, &hits);)
        count += tf_count_hits(&hits);
    args->counts[i] = count;
}
