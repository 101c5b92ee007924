/* Counts the solid edges that jut into a sample's connected pores. */
#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_topology topology;
    const uint8_t *labels;
    double edges[3]; /* a voxel's, as multiples of the shortest */
    double *counts;  /* of each word */
} ledge_args;

/* Such an edge has three open cells around it, and the middle one counts its length over the voxel's volume.
 */
TF_INLINE double ledges_at(const ledge_args *args, int32_t block, int offset)
{
    const tufa_topology *topology = &args->topology;
    bool open[3][2];
    for (int a = 0; a < topology->dims; a++)
        for (int d = -1; d <= 1; d += 2)
            open[a][d > 0] = tufa_block_neighbor_slot(topology, block, offset, d * (a == 0), d * (a == 1),
                                                      d * (a == 2)) >= 0;
    double count = 0;
    for (int a = 0; a < topology->dims; a++) {
        for (int b = 0; b < a; b++) {
            for (int corner = 0; corner < 4; corner++) {
                int to[3] = {0, 0, 0};
                to[a] = corner & 1 ? 1 : -1;
                to[b] = corner & 2 ? 1 : -1;
                if (open[a][to[a] > 0] && open[b][to[b] > 0] &&
                    tufa_block_neighbor_slot(topology, block, offset, to[0], to[1], to[2]) < 0)
                    count += 1 / (args->edges[a] * args->edges[b]);
            }
        }
    }
    return count;
}

TF_ELEMENT(count_ledges, ledge_args)
{
    double count = 0;
    for (uint64_t rest = tf_own_mask(&args->topology, i); rest; rest &= rest - 1) {
        const int bit = tf_lowest_bit(rest);
        if (args->labels[tufa_word_slot(args->topology.words[i], bit)])
            count += ledges_at(args, (int32_t)(i / TUFA_BLOCK_WORDS),
                               (int)(i % TUFA_BLOCK_WORDS) * TF_WORD_CELLS + bit);
    }
    args->counts[i] = count;
}
