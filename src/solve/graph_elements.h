/* The finite-volume scheme: from a medium's cells and faces to a graph, and from a solution to its flux. Each
 * element takes a word of the grid. */
#include "solve/diffusion.h"

typedef struct {
    tf_medium medium;
    tf_level level;
    int64_t *counts; /* of each word's red and black nodes, and then of their edges */
    uint32_t black_edge;
    uint32_t *cells;
    double *inflow;
    double *k_range; /* each word's least k above 0, and then each one's greatest */

    const double *x;
    tf_values flux;
    double factor;
    int held_axis;
} graph_args;

typedef struct {
    int32_t node; /* behind it; TF_NO_NODE if none conducts */
    double weight, inflow;
} cell_face;

/* A cell with the slots behind its faces: low x, high x, low y and so on. */
typedef struct {
    tufa_point at;
    int64_t slot, around[6];
} face_cell;

TF_INLINE double k_at(const tf_medium *medium, int64_t slot)
{
    const double by_label = medium->tables->k_by_label[medium->labels ? medium->labels[slot] : 0];
    return medium->k.data ? by_label * tf_values_load(medium->k, slot) : by_label;
}

TF_INLINE bool is_black(const tufa_topology *topology, tufa_point cell)
{
    const int32_t *lo = topology->box.lo;
    return ((cell.at[0] - lo[0]) ^ (cell.at[1] - lo[1]) ^ (cell.at[2] - lo[2])) & 1;
}

TF_INLINE int absent_code(const tufa_topology *topology, tufa_point cell, int side)
{
    const int axis = side / 2;
    const bool at_face = cell.at[axis] == (side % 2 ? topology->box.hi[axis] - 1 : topology->box.lo[axis]);
    return at_face && !topology->periodic[axis] ? TUFA_CODE_FACE_ + side : TUFA_CODE_PLAIN_;
}

TF_INLINE cell_face face_of(const tf_medium *medium, const face_cell *cell, int side)
{
    const int64_t behind = cell->around[side];
    const int32_t node =
        behind == TUFA_ABSENT ? absent_code(&medium->topology, cell->at, side) : medium->nodes[behind];
    cell_face face = {TF_NO_NODE, 0, 0};
    if (node == TF_NO_NODE || node == medium->nodes[cell->slot])
        return face;
    const tufa_condition condition = node < TF_GHOSTS ? medium->tables->conditions[node] : TUFA_FIXED_VALUE;
    if (condition == TUFA_FIXED_FLUX)
        face.inflow = medium->tables->values[node] * medium->scale / medium->spacing[side / 2];
    if (condition == TUFA_FIXED_FLUX || condition == TUFA_ZERO_FLUX)
        return face;

    face.node = condition == TUFA_FIXED_WALL ? TF_WALL_GHOSTS + node : node;
    face.weight = medium->axis_weights[side / 2] * (condition == TUFA_FIXED_WALL ? 2 : 1);
    if (medium->k_varies) {
        const double own = k_at(medium, cell->slot);
        const double other = behind == TUFA_ABSENT || condition == TUFA_FIXED_WALL ? 0 : k_at(medium, behind);
        face.weight *= other > 0 ? 2 * (own * other) / (own + other) : own;
    }
    return face;
}

/* Walks a word's nodes. The words around it are looked up once for each group of 8 cells. */
typedef struct {
    int32_t block;
    int first_offset, group;
    uint64_t rest;
    tufa_word own, beside[4];
    int bits[4];
} word_walk;

TF_INLINE word_walk start_walk(const tufa_topology *topology, int64_t word)
{
    word_walk walk;
    walk.block = (int32_t)(word / TUFA_BLOCK_WORDS);
    walk.first_offset = (int)(word % TUFA_BLOCK_WORDS) * TF_WORD_CELLS;
    walk.group = -1;
    walk.rest = tf_own_mask(topology, word);
    walk.own = topology->words[word];
    return walk;
}

TF_INLINE void enter_group(const tufa_topology *topology, word_walk *walk, int dims)
{
    const int offset = walk->first_offset + walk->group * TF_GROUP_CELLS;
    for (int i = 0; i < 2 * (dims - 1); i++) {
        const int step = i % 2 ? 1 : -1;
        const tufa_location place =
            tufa_block_locate(dims, tufa_block_coordinate(dims, offset, 0),
                              tufa_block_coordinate(dims, offset, 1) + (i < 2 ? step : 0),
                              tufa_block_coordinate(dims, offset, 2) + (i < 2 ? 0 : step));
        const int64_t block =
            place.outside ? tufa_block_neighbor(topology, walk->block, place.neighbor) : walk->block;
        const tufa_word none = {0, 0};
        walk->beside[i] = block == TUFA_ABSENT
                              ? none
                              : topology->words[block * TUFA_BLOCK_WORDS + place.offset / TF_WORD_CELLS];
        walk->bits[i] = place.offset % TF_WORD_CELLS;
    }
}

TF_INLINE int64_t slot_in(tufa_word word, int bit)
{
    return word.mask >> bit & 1 ? tufa_word_slot(word, bit) : TUFA_ABSENT;
}

TF_INLINE bool next_cell(const tufa_topology *topology, word_walk *walk, face_cell *cell, int dims)
{
    if (!walk->rest)
        return false;
    const int bit = tf_lowest_bit(walk->rest), x = bit % TF_GROUP_CELLS, offset = walk->first_offset + bit;
    walk->rest &= walk->rest - 1;
    if (walk->group != bit / TF_GROUP_CELLS) {
        walk->group = bit / TF_GROUP_CELLS;
        enter_group(topology, walk, dims);
    }
    cell->at = tf_cell_of(dims, topology->origins[walk->block], offset);
    cell->slot = tufa_word_slot(walk->own, bit);
    cell->around[0] = x > 0 ? slot_in(walk->own, bit - 1)
                            : tufa_block_neighbor_slot(topology, walk->block, offset, -1, 0, 0);
    cell->around[1] = x < TF_GROUP_CELLS - 1
                          ? slot_in(walk->own, bit + 1)
                          : tufa_block_neighbor_slot(topology, walk->block, offset, 1, 0, 0);
    for (int i = 0; i < 2 * (dims - 1); i++)
        cell->around[2 + i] = slot_in(walk->beside[i], walk->bits[i] + x);
    return true;
}

TF_ELEMENT(bound_k, graph_args)
{
    const tufa_topology *topology = &args->medium.topology;
    double least = INFINITY, most = 0;
    for (uint64_t rest = tf_own_mask(topology, i); rest; rest &= rest - 1) {
        const double k = k_at(&args->medium, tufa_word_slot(topology->words[i], tf_lowest_bit(rest)));
        least = k > 0 ? TF_MIN(least, k) : least;
        most = TF_MAX(most, k);
    }
    args->k_range[i] = least;
    args->k_range[(int64_t)topology->block_count * TUFA_BLOCK_WORDS + i] = most;
}

/* Counts a word's nodes, and numbers them too once the level's size is known. */
TF_ELEMENT(number_nodes, graph_args)
{
    const tf_medium *medium = &args->medium;
    const tufa_topology *topology = &medium->topology;
    const bool writes = args->cells;
    const int bits = tf_cell_bits(topology->dims);
    int32_t red = writes ? TF_GHOSTS + (int32_t)tf_unpack_count(args->counts[i], false) : 0;
    int32_t black = writes ? args->level.black + (int32_t)tf_unpack_count(args->counts[i], true) : 0;
    for (uint64_t rest = tf_own_mask(topology, i); rest; rest &= rest - 1) {
        const int64_t slot = tufa_word_slot(topology->words[i], tf_lowest_bit(rest));
        if (medium->has_regions && medium->tables->is_region[medium->labels[slot]]) {
            medium->nodes[slot] = TUFA_CODE_REGION_ + medium->labels[slot];
            continue;
        }
        if (!(k_at(medium, slot) > 0))
            continue;
        const tufa_point cell =
            tufa_block_cell(topology, (int32_t)(i / TUFA_BLOCK_WORDS),
                            (int)(i % TUFA_BLOCK_WORDS) * TF_WORD_CELLS + tf_lowest_bit(rest));
        const bool is_second = is_black(topology, cell);
        const int32_t node = is_second ? black : red;
        black += is_second;
        red += !is_second;
        if (!writes)
            continue;
        uint32_t packed = 0;
        for (int axis = 0; axis < topology->dims; axis++)
            packed |= ((uint32_t)(cell.at[axis] - topology->box.lo[axis]) & ((1U << bits) - 1))
                      << axis * bits;
        medium->nodes[slot] = node;
        args->cells[node] = packed;
    }
    if (!writes)
        args->counts[i] = tf_pack_counts(red, black);
}

/* Returns one past the node's last edge. */
TF_INLINE uint32_t link_cell(const graph_args *args, const face_cell *cell, int32_t node, uint32_t edge,
                             bool writes, int dims)
{
    const tf_medium *medium = &args->medium;
    const tf_level *level = &args->level;
    double inflow = 0;
    if (writes)
        level->rows[node] = edge;
    for (int side = 0; side < 2 * dims; side++) {
        const cell_face face = face_of(medium, cell, side);
        inflow += face.inflow;
        if (writes && face.node != TF_NO_NODE) {
            level->links[edge] = (uint32_t)face.node << 2 | (uint32_t)side / 2;
            if (level->weights)
                level->weights[edge] = (float)face.weight;
        }
        edge += face.node != TF_NO_NODE;
    }
    if (writes && args->inflow)
        args->inflow[node] = inflow;
    if (writes && level->sinks)
        level->sinks[node] = (float)(tf_values_load(medium->c, cell->slot) * medium->scale);
    return edge;
}

TF_INLINE void link_word(const graph_args *args, int64_t word, bool writes, int dims)
{
    const tufa_topology *topology = &args->medium.topology;
    uint32_t red = writes ? tf_unpack_count(args->counts[word], false) : 0;
    uint32_t black = writes ? args->black_edge + tf_unpack_count(args->counts[word], true) : 0;
    word_walk walk = start_walk(topology, word);
    for (face_cell cell; next_cell(topology, &walk, &cell, dims);) {
        const int32_t node = args->medium.nodes[cell.slot];
        if (node < TF_GHOSTS)
            continue;
        const bool is_second = node >= args->level.black;
        const uint32_t end = link_cell(args, &cell, node, is_second ? black : red, writes, dims);
        black = is_second ? end : black;
        red = is_second ? red : end;
    }
    if (!writes)
        args->counts[word] = tf_pack_counts(red, black);
}

/* Counts a word's edges, and writes them too once they have their place. Constants let the common case
 * unroll. */
TF_ELEMENT(link_nodes, graph_args)
{
    if (args->medium.topology.dims < 3)
        link_word(args, i, args->level.links, args->medium.topology.dims);
    else if (args->level.links)
        link_word(args, i, true, 3);
    else
        link_word(args, i, false, 3);
}

TF_ELEMENT(write_flux, graph_args)
{
    const tf_medium *medium = &args->medium;
    const tufa_topology *topology = &medium->topology;
    word_walk walk = start_walk(topology, i);
    for (face_cell cell; next_cell(topology, &walk, &cell, topology->dims);) {
        const int32_t node = medium->nodes[cell.slot];
        for (int axis = 0; axis < topology->dims; axis++) {
            const bool is_held = axis == args->held_axis && node != TF_NO_NODE && node < TF_GHOSTS;
            double flow = 0;
            for (int side = 2 * axis; (node >= TF_GHOSTS || is_held) && side < 2 * axis + 2; side++) {
                const cell_face face = face_of(medium, &cell, side);
                const double inward = face.node == TF_NO_NODE
                                          ? face.inflow
                                          : face.weight * (args->x[face.node] - args->x[node]);
                flow += side % 2 ? -inward : inward;
            }
            tf_values_store(args->flux, axis * topology->slot_count + cell.slot,
                            flow / (is_held ? 1 : 2) * medium->spacing[axis] / medium->scale * args->factor);
        }
    }
}
