/* Spreads cells over their reach, a word of 64 at a time. */
#include "core/element.h"
#include "edit/edit.h"

/* How a word's cells lie along an axis. */
typedef struct {
    int extent, stride;
    uint64_t lines; /* a bit at the start of each extent * stride bits */
} word_axis;

typedef struct {
    tufa_topology topology;
    tufa_reach reach;
    word_axis axes[3];
    const uint64_t *sources; /* masks of the grid's blocks */
    bool spreads_gaps;       /* in their place, the cells that they lack */

    /* The fringe is the absent blocks beside the grid's. For each block's each neighbour: 1 if it lists one
     * of those, and after the scan its number. Then follow their total, and whether one lies outside the box.
     */
    int32_t *numbers;
    int32_t *fringe_neighbors;
    tf_patches patches; /* the grid's blocks, then the fringe */

    char *tags;
    tufa_type tag_type;
} reach_args;

/* A block's neighbour, wrapped where blocks do wrap. False if it holds no cell of the box. */
TF_INLINE bool find_fringe_origin(const tufa_topology *topology, int64_t link, tufa_point *origin)
{
    const int count = tufa_neighbor_count(topology->dims);
    *origin = tf_origin_beside(topology->dims, topology->origins[link / count], (int)(link % count));
    for (int axis = 0; axis < 3; axis++)
        if (!topology->seam[axis])
            origin->at[axis] = tufa_topology_wrap(topology, axis, origin->at[axis]);
    return tufa_box_contains(&topology->box, origin->at[0], origin->at[1], origin->at[2]);
}

/* Of the blocks around an absent one, the first lists it. */
TF_ELEMENT(claim_fringe_block, reach_args)
{
    const tufa_topology *topology = &args->topology;
    const int count = tufa_neighbor_count(topology->dims);
    tufa_point origin;
    bool claims = topology->neighbors[i] == TUFA_ABSENT;
    if (claims && !find_fringe_origin(topology, i, &origin)) {
        tf_atomic_store(&args->numbers[(int64_t)topology->block_count * count + 1], 1);
        claims = false;
    }
    for (int k = 0; claims && k < count - 1 - i % count; k++)
        claims = tufa_topology_find(topology, tf_origin_beside(topology->dims, origin, k)) == TUFA_ABSENT;
    args->numbers[i] = claims;
}

TF_ELEMENT(list_fringe_block, reach_args)
{
    if (args->numbers[i + 1] > args->numbers[i])
        find_fringe_origin(&args->topology, i,
                           &args->patches.cells[args->topology.block_count + args->numbers[i]]);
}

TF_ELEMENT(link_fringe_block, reach_args)
{
    const tufa_topology *topology = &args->topology;
    const int count = tufa_neighbor_count(topology->dims);
    const tufa_point origin = args->patches.cells[topology->block_count + i / count];
    args->fringe_neighbors[i] =
        tufa_topology_find(topology, tf_origin_beside(topology->dims, origin, i % count));
}

/* Moves a word's cells along an axis, by less than its extent. Those that leave it are lost. */
TF_INLINE uint64_t move_along(uint64_t cells, const word_axis *axis, int distance, bool down)
{
    const int bits = distance * axis->stride;
    const uint64_t staying =
        (UINT64_MAX >> (TF_WORD_CELLS - axis->extent * axis->stride + bits)) * axis->lines;
    return down ? cells >> bits & staying : (cells & staying) << bits;
}

/* All such moves from `first` to `last`, by doubling. */
TF_INLINE uint64_t smear(uint64_t cells, const word_axis *axis, int first, int last, bool down)
{
    first = TF_MAX(first, 0);
    const int count = TF_MIN(last, axis->extent - 1) - first + 1;
    if (count <= 0)
        return 0;
    cells = move_along(cells, axis, first, down);
    for (int done = 1; done < count; done *= 2)
        cells |= move_along(cells, axis, TF_MIN(done, count - done), down);
    return cells;
}

/* The cells of a word that are within `radius`, along an axis, of those of a word `words` further on. */
TF_INLINE uint64_t spread_along(uint64_t cells, const word_axis *axis, int words, int radius)
{
    const int middle = words * axis->extent;
    return cells ? smear(cells, axis, middle - radius, middle + radius, false) |
                       smear(cells, axis, -middle - radius, radius - middle, true)
                 : 0;
}

TF_INLINE uint64_t source_word(const reach_args *args, int dims, const int32_t *neighbors, int x, int y,
                               int z)
{
    const tufa_location where = tufa_block_locate(dims, x, y, z);
    const int64_t block = neighbors[where.neighbor];
    const uint64_t cells =
        block == TUFA_ABSENT ? 0 : args->sources[block * TUFA_BLOCK_WORDS + where.offset / TF_WORD_CELLS];
    return args->spreads_gaps ? ~cells : cells;
}

/* A box spreads along one axis after the other. */
TF_INLINE uint64_t spread_box(const reach_args *args, int dims, const int32_t *neighbors, int word,
                              const int radii[3])
{
    const word_axis *axes = args->axes;
    int first[3], words[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = tufa_block_coordinate(dims, word * TF_WORD_CELLS, axis);
        words[axis] = (radii[axis] + axes[axis].extent - 1) / axes[axis].extent;
    }
    uint64_t box = 0;
    for (int turn = 0; turn <= 2 * words[0] && box != UINT64_MAX; turn++) {
        const int x = turn % 2 ? -(turn + 1) / 2 : turn / 2; /* the word's own column is often enough */
        uint64_t sheet = 0, near = 0; /* the latter of words that are wholly within reach */
        for (int y = -words[1]; y <= words[1]; y++) {
            uint64_t line = 0; /* a word is one cell deep */
            for (int z = -words[2]; z <= words[2]; z++)
                line |= source_word(args, dims, neighbors, first[0] + x * axes[0].extent,
                                    first[1] + y * axes[1].extent, first[2] + z);
            if (((y < 0 ? -y : y) + 1) * axes[1].extent - 1 <= radii[1])
                near |= line;
            else
                sheet |= spread_along(line, &axes[1], y, radii[1]);
        }
        sheet |= spread_along(near, &axes[1], 0, radii[1]);
        box |= spread_along(sheet, &axes[0], x, radii[0]);
    }
    return box;
}

TF_INLINE uint64_t spread(const reach_args *args, int64_t patch, int word)
{
    const tufa_topology *topology = &args->topology;
    const int dims = topology->dims, count = tufa_neighbor_count(dims), radius = args->reach.radius;
    const int32_t *neighbors = patch < topology->block_count
                                   ? topology->neighbors + patch * count
                                   : args->fringe_neighbors + (patch - topology->block_count) * count;
    const bool is_box = args->reach.shape == TUFA_BOX;
    uint64_t reached = 0;
    for (int arm = 0; arm < (is_box ? 1 : dims); arm++) {
        int radii[3];
        for (int axis = 0; axis < 3; axis++)
            radii[axis] = axis < dims && (is_box || axis == arm) ? radius : 0;
        /* As a constant, `dims` spares most of the work of finding a word. */
        reached |= dims == 3   ? spread_box(args, 3, neighbors, word, radii)
                   : dims == 2 ? spread_box(args, 2, neighbors, word, radii)
                               : spread_box(args, 1, neighbors, word, radii);
    }
    return reached;
}

TF_ELEMENT(dilate_word, reach_args)
{
    const tufa_topology *topology = &args->topology;
    const int64_t patch = i / TUFA_BLOCK_WORDS;
    const int word = (int)(i % TUFA_BLOCK_WORDS);
    const bool is_old = patch < topology->block_count;
    const tufa_point origin = is_old ? topology->origins[patch] : args->patches.cells[patch];
    const uint64_t reached =
        is_old && args->sources[i] == UINT64_MAX ? UINT64_MAX : spread(args, patch, word);
    args->patches.masks[i] = reached & tf_word_in_box(topology->dims, origin, word, &topology->box);
    if (is_old && word == 0)
        args->patches.cells[patch] = origin;
}

TF_ELEMENT(erode_word, reach_args)
{
    const uint64_t own = tf_own_mask(&args->topology, i);
    args->patches.masks[i] = own ? own & ~spread(args, i / TUFA_BLOCK_WORDS, i % TUFA_BLOCK_WORDS) : 0;
}

/* From what an erosion would leave. */
TF_ELEMENT(tag_padding_group, reach_args)
{
    const tufa_word word = args->topology.words[i / TF_GROUP_CELLS];
    const int first = (int)(i % TF_GROUP_CELLS) * TF_GROUP_CELLS, size = tufa_type_size(args->tag_type);
    const unsigned inner = ((const uint8_t *)args->patches.masks)[i];
    char *address = args->tags + tufa_word_slot(word, first) * size;
    for (unsigned rest = word.mask >> first & 0xff; rest; rest &= rest - 1, address += size)
        tufa_value_store(address, args->tag_type, !(inner & rest & -rest));
}
