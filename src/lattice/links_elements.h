/* Lists the cells whose links do more than bounce back, and describes those links. */
#include "lattice/route.h"

typedef struct {
    tf_terrain terrain;
    const uint8_t *surroundings;
    tufa_type real_type;
    tf_links links;

    uint64_t *marks;      /* of each word: its cells to list */
    int64_t *starts;      /* of each word's listed cells */
    int64_t *numbers;     /* of each listed cell, over all blocks */
    int64_t *swap_starts; /* of each listed cell's swaps */
    tufa_point *cells;
} links_args;

TF_INLINE bool may_have_routes(const links_args *args, int32_t block)
{
    const tufa_topology *topology = &args->terrain.topology;
    const uint8_t *boundaries = args->terrain.places.boundaries, *face = boundaries + TUFA_CODE_FACE_;
    bool may = args->surroundings[block] == TF_AMID_IDLE || boundaries[TUFA_CODE_PLAIN_];
    for (int axis = 0; axis < 3; axis++, face += 2) {
        const int32_t lo = topology->origins[block].at[axis], hi = lo + tufa_block_edge(topology->dims, axis);
        may |= (face[0] && lo <= topology->box.lo[axis]) || (face[1] && hi >= topology->box.hi[axis]);
    }
    return may && args->surroundings[block] != TF_AMID_FULL;
}

/* A link of the cell with this number. *next is the slot that it leads straight to, if any. */
TF_INLINE tf_route route_of(const tf_terrain *terrain, int64_t number, int direction, int64_t *next)
{
    const int32_t block = (int32_t)(number / TUFA_BLOCK_CELLS);
    const int offset = (int)(number % TUFA_BLOCK_CELLS);
    const tf_route straight = {{TUFA_NO_BOUNDARY, direction, direction}, TUFA_ABSENT};
    *next = tf_link_slot(&terrain->topology, terrain->stepped, block, offset,
                         terrain->velocities.directions[direction].velocity);
    return *next != TUFA_ABSENT
               ? straight
               : tf_find_route(terrain, tufa_block_cell(&terrain->topology, block, offset), direction);
}

TF_INLINE bool has_routes(const tf_terrain *terrain, int64_t number)
{
    for (int q = 1; q < terrain->velocities.count; q++) {
        int64_t next;
        const tf_route route = route_of(terrain, number, q, &next);
        if (route.end.boundary != TUFA_NO_BOUNDARY || route.to != TUFA_ABSENT)
            return true;
    }
    return false;
}

TF_ELEMENT(mark_linked_cells, links_args)
{
    const tufa_word word = args->terrain.topology.words[i];
    uint64_t marks = 0, rest = may_have_routes(args, (int32_t)(i / TUFA_BLOCK_WORDS)) ? word.mask : 0;
    for (; rest; rest &= rest - 1) {
        const int bit = tf_lowest_bit(rest);
        if (tf_is_stepped(args->terrain.stepped, tufa_word_slot(word, bit)) &&
            has_routes(&args->terrain, i * TF_WORD_CELLS + bit))
            marks |= (uint64_t)1 << bit;
    }
    args->marks[i] = marks;
    args->starts[i] = tufa_popcount(marks);
}

TF_ELEMENT(list_linked_cells, links_args)
{
    int64_t *number = args->numbers + args->starts[i];
    for (uint64_t rest = args->marks[i]; rest; rest &= rest - 1)
        *number++ = i * TF_WORD_CELLS + tf_lowest_bit(rest);
}

/* Counts a listed cell's swaps, and writes them too unless `swaps` is NULL. Each joins two links, and belongs
 * to the one that comes first in memory. */
TF_INLINE int list_swaps(const tf_terrain *terrain, int64_t number, tf_swap *swaps)
{
    const int64_t stride = terrain->topology.slot_count;
    int64_t slot, next;
    route_of(terrain, number, 0, &slot);
    int count = 0;
    for (int q = 1; q < terrain->velocities.count; q++) {
        const tf_route route = route_of(terrain, number, q, &next);
        const tf_swap swap = {tufa_opposite(q) * stride + slot, route.end.returns * stride + route.to};
        if (route.to == TUFA_ABSENT || swap.first >= swap.second)
            continue;
        if (swaps)
            swaps[count] = swap;
        count++;
    }
    return count;
}

TF_ELEMENT(count_link_swaps, links_args)
{
    args->swap_starts[i] = list_swaps(&args->terrain, args->numbers[i], nullptr);
}

TF_ELEMENT(place_link_swaps, links_args)
{
    list_swaps(&args->terrain, args->numbers[i], args->links.swaps + args->swap_starts[i]);
}

TF_ELEMENT(describe_links, links_args)
{
    const tf_terrain *terrain = &args->terrain;
    const tf_links *links = &args->links;
    const int64_t number = args->numbers[i];
    args->cells[i] = tufa_block_cell(&terrain->topology, (int32_t)(number / TUFA_BLOCK_CELLS),
                                     (int)(number % TUFA_BLOCK_CELLS));
    for (int q = 0; q < terrain->velocities.count; q++) {
        const int64_t entry = q * links->listed + i;
        int64_t next;
        const tf_route route = route_of(terrain, number, q, &next);
        links->places[entry] =
            next != TUFA_ABSENT ? next : links->places[i] + tf_to_opposite(q, terrain->topology.slot_count);
        tufa_value_store(links->coefficients + entry * tufa_type_size(args->real_type), args->real_type,
                         tufa_link_pack_(route.end));
    }
}
