/* One pass of a pointwise callback over a lattice, as each back end's inner code sees it. The GPU's run-time
 * compiler reads this file too, so it uses public headers only.
 *
 * Steps alternate between two ways of reaching the one copy of the populations. In each, a cell writes just
 * the places that it read, so cells may run in any order.
 *
 *   TF_VISIT_SLOTS  finds population q in array q at the cell itself, and leaves it in the opposite array.
 *   TF_VISIT_LINKS  finds it in the opposite array one cell back, and leaves it in array q one cell on.
 *
 * So both places of direction a are in array a, one cell along a. Where that cell is missing, they are in the
 * opposite array at the cell itself, which is bounce-back. */
#ifndef TF_VISIT_H
#define TF_VISIT_H

#include <tufa/topology.h>
#include <tufa/velocities.h>

typedef enum {
    TF_VISIT_SLOTS,
    TF_VISIT_LINKS,
    TF_VISIT_LIST, /* the populations that listed cells have just written, wherever those lie */
} tf_visit;

/* What a block and its neighbours hold. An idle cell is stored but not stepped: an image, or in a region. */
typedef enum {
    TF_AMID_FULL,
    TF_AMID_RAGGED,
    TF_AMID_IDLE,
} tf_surroundings;

typedef struct {
    tufa_topology topology;
    const uint64_t *stepped;     /* a bit for each slot */
    const uint8_t *surroundings; /* of each block */

    /* For each direction in turn, each listed cell's place in that direction's array. */
    const int64_t *places;
    int64_t listed;
    bool swapped; /* the last visit was by slots, so only the places of direction 0 hold */

    int64_t step;
    unsigned long long *outcome; /* the first step to write NaN or infinity; NULL if that is no failure */
} tf_visit_pass;

TUFA_INLINE bool tf_is_stepped(const uint64_t *stepped, int64_t slot)
{
    return stepped[slot >> 6] >> (slot & 63) & 1;
}

/* The slot of the stepped cell that a link leads straight to, or TUFA_ABSENT. */
TUFA_INLINE int64_t tf_link_slot(const tufa_topology *topology, const uint64_t *stepped, int32_t block,
                                 int offset, const int *velocity)
{
    const int64_t slot =
        tufa_block_neighbor_slot(topology, block, offset, velocity[0], velocity[1], velocity[2]);
    return slot != TUFA_ABSENT && tf_is_stepped(stepped, slot) ? slot : TUFA_ABSENT;
}

/* From a place in a direction's array to the same slot of the opposite array. */
TUFA_INLINE int64_t tf_to_opposite(int direction, int64_t slot_count)
{
    return (tufa_opposite(direction) - direction) * slot_count;
}

/* Where a listed cell's population lies, counted from the start of its direction's array. */
TUFA_INLINE int64_t tf_listed_place(const tf_visit_pass *pass, int direction, int64_t cell)
{
    return pass->swapped ? pass->places[cell] + tf_to_opposite(direction, pass->topology.slot_count)
                         : pass->places[direction * pass->listed + cell];
}

#endif
