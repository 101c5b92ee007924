/* The steps of adding image cells past seams, and of refreshing them. */
#include "core/element.h"
#include "grid/grid.h"

typedef struct {
    tufa_topology topology;
    int64_t *starts; /* of each block's patches, or of each word's images */
    tf_patches patches;
    tf_image *images;
} images_args;

/* The origins, along one axis, of the blocks that may hold a block's cells or their images. */
TF_INLINE int list_holders(const tufa_topology *topology, int axis, int32_t origin, int32_t holders[4])
{
    const int32_t lo = topology->box.lo[axis], hi = topology->box.hi[axis];
    const int32_t edge = tufa_block_edge(topology->dims, axis);
    int count = 0;
    holders[count++] = origin;
    if (topology->seam[axis] && origin + edge > hi - TUFA_IMAGE_DEPTH)
        holders[count++] = lo - edge;
    if (topology->seam[axis] && origin == lo) {
        holders[count++] = lo + (hi - lo) / edge * edge;
        holders[count++] = lo + (hi - lo) / edge * edge + edge;
    }
    return count;
}

/* Counts a block's holders, and lists them too unless `origins` is NULL. */
TF_INLINE int list_holder_origins(const tufa_topology *topology, int64_t block, tufa_point *origins)
{
    int32_t holders[3][4];
    int counts[3];
    for (int axis = 0; axis < 3; axis++)
        counts[axis] = list_holders(topology, axis, topology->origins[block].at[axis], holders[axis]);
    const int count = counts[0] * counts[1] * counts[2];
    for (int k = 0; origins && k < count; k++)
        for (int axis = 0, rest = k; axis < 3; rest /= counts[axis++])
            origins[k].at[axis] = holders[axis][rest % counts[axis]];
    return count;
}

TF_ELEMENT(count_holders, images_args)
{
    args->starts[i] = list_holder_origins(&args->topology, i, nullptr);
}

TF_ELEMENT(place_holders, images_args)
{
    list_holder_origins(&args->topology, i, args->patches.cells + args->starts[i]);
}

/* The slot of the cell that one of a block's cells wraps to. */
TF_INLINE int64_t source_slot(const tufa_topology *topology, tufa_point origin, int offset)
{
    return tf_cell_slot(topology, tf_cell_of(topology->dims, origin, offset));
}

TF_ELEMENT(mask_holder, images_args)
{
    const tufa_topology *topology = &args->topology;
    const tufa_point origin = args->patches.cells[i / TUFA_BLOCK_WORDS];
    const int word = (int)(i % TUFA_BLOCK_WORDS);
    tufa_box widened = topology->box;
    for (int axis = 0; axis < 3; axis++) {
        widened.lo[axis] -= topology->seam[axis] ? TUFA_IMAGE_DEPTH : 0;
        widened.hi[axis] += topology->seam[axis] ? TUFA_IMAGE_DEPTH : 0;
    }

    const int64_t block = tufa_topology_find(topology, origin);
    uint64_t mask = block == TUFA_ABSENT ? 0 : topology->words[block * TUFA_BLOCK_WORDS + word].mask;
    uint64_t skin = tf_word_in_box(topology->dims, origin, word, &widened) &
                    ~tf_word_in_box(topology->dims, origin, word, &topology->box);
    for (; skin; skin &= skin - 1)
        if (source_slot(topology, origin, word * TF_WORD_CELLS + tf_lowest_bit(skin)) != TUFA_ABSENT)
            mask |= skin & -skin;
    args->patches.masks[i] = mask;
}

TF_INLINE uint64_t image_mask(const tufa_topology *topology, int64_t word)
{
    return topology->words[word].mask & ~tf_own_mask(topology, word);
}

TF_ELEMENT(count_images, images_args)
{
    args->starts[i] = tufa_popcount(image_mask(&args->topology, i));
}

TF_ELEMENT(pair_images, images_args)
{
    const tufa_topology *topology = &args->topology;
    tf_image *image = args->images + args->starts[i];
    for (uint64_t rest = image_mask(topology, i); rest; rest &= rest - 1, image++) {
        const int bit = tf_lowest_bit(rest), offset = (int)(i % TUFA_BLOCK_WORDS) * TF_WORD_CELLS + bit;
        image->image = tufa_word_slot(topology->words[i], bit);
        image->source = source_slot(topology, topology->origins[i / TUFA_BLOCK_WORDS], offset);
    }
}

typedef struct {
    const tf_image *images;
    void *data;
    int64_t slot_count;
    int size, components;
} refresh_args;

TF_ELEMENT(refresh_image, refresh_args)
{
    int64_t to = args->images[i].image, from = args->images[i].source;
    for (int f = 0; f < args->components; f++, to += args->slot_count, from += args->slot_count)
        tf_copy_value(args->data, to, args->data, from, args->size);
}
