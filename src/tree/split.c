/* Splits sorted particles into nodes, a level at a time. Where the keys run out, as they do in a cluster that
 * is tiny beside the whole set, the crowded nodes' particles get new keys at their own scale. */
#include "tree/split_elements.h"

enum {
    COUNTING_LEVELS = 12, /* enough to split TUFA_MAX_PARTICLES by count */
};

constexpr double largest_coordinate = 1e100; /* whose squares and sums stay finite */

static tufa_status find_root_cube(const tufa_particles *particles, cube *root)
{
    double hi[3];
    TF_TRY(tufa_particles_bounds(particles, root->lo, hi));
    root->edge = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (root->lo[axis] < -largest_coordinate || hi[axis] > largest_coordinate)
            return TF_FAIL(particles->context, TUFA_INVALID,
                           "the particles span %g to %g along %c, but a tree takes coordinates up to %g",
                           root->lo[axis], hi[axis], "xyz"[axis], largest_coordinate);
        root->edge = fmax(root->edge, hi[axis] - root->lo[axis]);
    }
    return TUFA_OK;
}

static tufa_status sort_crowded(tufa_context *context, split_args *args)
{
    int32_t crowded = 0;
    TF_TRY(TF_FOR_EACH(context, count_crowded, args->count, args));
    TF_TRY(context->backend->fill(context, args->offsets + args->count, 0, sizeof crowded));
    TF_TRY(context->backend->scan_counts(context, args->offsets, args->count + 1));
    TF_TRY(tufa_memory_copy(context, &crowded, args->offsets + args->count, sizeof crowded));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, crowded, sizeof *args->new_keys + sizeof *args->new_order,
                       &args->new_keys));
    args->new_order = (int32_t *)(args->new_keys + crowded);
    args->digits = (63 - tf_highest_bit((uint64_t)args->count)) / 3;
    TF_TRY(TF_FOR_EACH(context, measure_crowded, crowded, args));
    TF_TRY(TF_FOR_EACH(context, key_crowded, crowded, args));
    TF_TRY(context->backend->sort(context, args->new_keys, args->new_order, crowded, 64));
    return TF_FOR_EACH(context, return_crowded, crowded, args);
}

static tufa_status renew_keys(tufa_context *context, split_args args)
{
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args.count + 1,
                       sizeof *args.reaches + sizeof *args.offsets, &args.reaches));
    args.offsets = (int32_t *)(args.reaches + args.count);
    const tufa_status status = sort_crowded(context, &args);
    tufa_memory_free(context, args.new_keys);
    tufa_memory_free(context, args.reaches);
    return status;
}

typedef struct {
    int32_t children, needs_keys;
} level_outcome;

static tufa_status find_children(tufa_context *context, const split_args *args, level_outcome *outcome)
{
    const int64_t octants = 8 * (int64_t)args->count;
    TF_TRY(context->backend->fill(context, args->children + octants, 0, sizeof *outcome));
    TF_TRY(TF_FOR_EACH(context, find_octant, octants, args));
    TF_TRY(context->backend->scan_counts(context, args->children, octants + 1));
    return tufa_memory_copy(context, outcome, args->children + octants, sizeof *outcome);
}

static tufa_status make_room(tufa_tree *tree, int64_t nodes, int64_t *capacity)
{
    tufa_context *context = tree->particles->context;
    if (nodes > TF_MAX_NODES)
        return TF_FAIL(context, TUFA_INVALID, "the tree would have more than %d nodes: use larger leaves",
                       TF_MAX_NODES);
    if (nodes <= *capacity)
        return TUFA_OK;
    tf_links *old = tree->links;
    *capacity = TF_MAX(nodes + nodes / 2, 4 * tree->count / tree->leaf_size);
    tufa_status status = tf_allocate(context, TUFA_OWNER_TREE, *capacity, sizeof *old, &tree->links);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, tree->links, old, (size_t)tree->node_count * sizeof *old);
    tufa_memory_free(context, old);
    return status;
}

static tufa_status split_level(tufa_tree *tree, split_args *args, int64_t *capacity)
{
    tufa_context *context = tree->particles->context;
    level_outcome outcome = {0, args->is_too_deep};
    if (!outcome.needs_keys)
        TF_TRY(find_children(context, args, &outcome));
    if (outcome.needs_keys) {
        TF_TRY(renew_keys(context, *args));
        TF_TRY(find_children(context, args, &outcome));
    }
    TF_TRY(make_room(tree, tree->node_count + outcome.children, capacity));
    args->links = tree->links;
    tree->node_count += outcome.children;
    return TF_FOR_EACH(context, link_octant, outcome.children ? 8 * (int64_t)args->count : 0, args);
}

tufa_status tf_tree_split(tufa_tree *tree, uint64_t *keys)
{
    tufa_context *context = tree->particles->context;
    TF_TRY(tf_allocate(context, TUFA_OWNER_TREE, tree->count, sizeof *tree->order, &tree->order));
    const tf_links root = {.count = (int32_t)tree->count, .parent = TF_NO_NODE, .next = TF_NO_NODE};
    int64_t capacity = 0;
    TF_TRY(make_room(tree, 1, &capacity));
    TF_TRY(tufa_memory_copy(context, tree->links, &root, sizeof root));
    tree->node_count = 1;

    split_args args = {.positions = tf_particles_column(tree->particles, TUFA_POSITION),
                       .keys = keys,
                       .order = tree->order,
                       .links = tree->links,
                       .leaf_size = tree->leaf_size};
    TF_TRY(find_root_cube(tree->particles, &args.root));
    TF_TRY(TF_FOR_EACH(context, key_particle, tree->count, &args));
    TF_TRY(context->backend->sort(context, keys, tree->order, tree->count, 3 * KEY_DIGITS));
    for (; args.first < tree->node_count; args.first += args.count) {
        args.count = (int32_t)tree->node_count - args.first;
        args.is_too_deep = tree->levels == TUFA_MAX_TREE_LEVELS - COUNTING_LEVELS;
        tree->level_starts[++tree->levels] = tree->node_count;
        TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 16 * (int64_t)args.count + 2, sizeof *args.starts,
                           &args.starts));
        args.children = args.starts + 8 * (int64_t)args.count;
        const tufa_status status = split_level(tree, &args, &capacity);
        tufa_memory_free(context, args.starts);
        TF_TRY(status);
    }
    return TUFA_OK;
}
