/* A tree's life, and what users read of it. */
#include <stdlib.h>

#include "tree/tree_elements.h"

enum {
    DEFAULT_LEAF_SIZE = 32,
};

static tufa_status sum_up(tufa_tree *tree, const uint64_t *keys)
{
    const tufa_particles *particles = tree->particles;
    tufa_context *context = particles->context;
    tree_args args = {.positions = tf_particles_column(particles, TUFA_POSITION),
                      .masses = tf_particles_column(particles, TUFA_MASS),
                      .count = tree->count,
                      .leaf_size = tree->leaf_size,
                      .keys = keys,
                      .order = tree->order,
                      .links = tree->links};
    TF_TRY(tf_allocate(context, TUFA_OWNER_TREE, tree->count + 1, sizeof *tree->bodies, &tree->bodies));
    TF_TRY(tf_allocate(context, TUFA_OWNER_TREE, tree->node_count, sizeof *tree->nodes, &tree->nodes));
    args.bodies = tree->bodies;
    args.nodes = tree->nodes;
    args.twins = (int64_t *)(tree->bodies + tree->count); /* in the spare one */
    TF_TRY(context->backend->fill(context, args.twins, 0, sizeof *args.twins));
    TF_TRY(TF_FOR_EACH(context, gather_body, tree->count, &args));
    for (int tier = 0; tier < tree->levels; tier++) {
        args.tier = tf_tree_tier(tree, tier);
        TF_TRY(TF_FOR_EACH(context, sum_up_node, args.tier.count, &args));
    }

    int64_t twins = 0;
    TF_TRY(tufa_memory_copy(context, &twins, args.twins, sizeof twins));
    TF_TRY(tufa_memory_copy(context, &tree->root, tree->nodes, sizeof tree->root));
    tree->twins[0] = (int32_t)(twins >> 32);
    tree->twins[1] = (int32_t)(twins & INT32_MAX);
    if (isfinite(tree->root.weight + tree->root.radius))
        return TUFA_OK;
    TF_TRY(tf_particles_check_values(particles, TUFA_MASS, 0));
    return TF_FAIL(context, TUFA_INVALID, "the masses are too large to sum");
}

/* Sorting needs only the order. */
static tufa_status build(tufa_particles *particles, int leaf_size, bool only_order, tufa_tree **tree)
{
    tufa_context *context = particles->context;
    tufa_tree *made = tf_new(context, sizeof *made);
    if (!made)
        return TUFA_OUT_OF_MEMORY;
    made->particles = tufa_particles_retain(particles);
    made->layout = particles->layout;
    made->count = particles->count;
    made->leaf_size = leaf_size;

    uint64_t *keys = nullptr;
    tufa_status status = tf_allocate(context, TUFA_OWNER_SCRATCH, made->count, sizeof *keys, &keys);
    if (status == TUFA_OK && made->count)
        status = tf_tree_split(made, keys);
    if (status == TUFA_OK && made->count && !only_order)
        status = sum_up(made, keys);
    tufa_memory_free(context, keys);
    if (status == TUFA_OK)
        *tree = made;
    else
        tufa_tree_destroy(made);
    return status;
}

tufa_status tufa_tree_create(tufa_particles *particles, const tufa_tree_options *options, tufa_tree **tree)
{
    *tree = nullptr;
    const int leaf_size = options && options->leaf_size ? options->leaf_size : DEFAULT_LEAF_SIZE;
    if (leaf_size < 1 || leaf_size > TUFA_MAX_LEAF_SIZE)
        return TF_FAIL(particles->context, TUFA_INVALID, "a leaf holds 1 to %d particles, not %d",
                       TUFA_MAX_LEAF_SIZE, leaf_size);
    const double started = tf_clock();
    return tf_particles_finish(particles, started, build(particles, leaf_size, false, tree));
}

void tufa_tree_destroy(tufa_tree *tree)
{
    if (!tree)
        return;
    tufa_context *context = tree->particles->context;
    tufa_memory_free(context, tree->order);
    tufa_memory_free(context, tree->bodies);
    tufa_memory_free(context, tree->links);
    tufa_memory_free(context, tree->nodes);
    tufa_particles_destroy(tree->particles);
    free(tree);
}

tufa_status tufa_particles_sort(tufa_particles *particles)
{
    const double started = tf_clock();
    tufa_tree *tree = nullptr;
    tufa_status status = build(particles, TUFA_MAX_LEAF_SIZE, true, &tree);
    if (status == TUFA_OK)
        status = tf_particles_permute(particles, tree->order, tree->count);
    status = tf_particles_finish(particles, started, status);
    tufa_tree_destroy(tree);
    return status;
}

tufa_status tf_tree_check_current(const tufa_tree *tree)
{
    return tree->layout == tree->particles->layout
               ? TUFA_OK
               : TF_FAIL(tree->particles->context, TUFA_INVALID,
                         "particles were added, removed or sorted since the tree was built: build a new one");
}

int64_t tufa_tree_node_count(const tufa_tree *tree)
{
    return tree->node_count;
}

int tufa_tree_levels(const tufa_tree *tree)
{
    return tree->levels;
}

tufa_status tufa_tree_read_nodes(const tufa_tree *tree, tufa_tree_node *nodes)
{
    return tufa_memory_copy(tree->particles->context, nodes, tree->nodes,
                            (size_t)tree->node_count * sizeof *nodes);
}

tufa_status tufa_tree_read_order(const tufa_tree *tree, int32_t *places)
{
    tufa_context *context = tree->particles->context;
    TF_TRY(tf_tree_check_current(tree));
    tree_args args = {.order = tree->order, .places = tree->particles->places};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, tree->count, sizeof *places, &args.sorted_places));
    tufa_status status = TF_FOR_EACH(context, place_body, tree->count, &args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, places, args.sorted_places, (size_t)tree->count * sizeof *places);
    tufa_memory_free(context, args.sorted_places);
    return status;
}
