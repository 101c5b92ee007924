/* Readies a tree for walks, and starts them. */
#include "long_range/groups_elements.h"

enum {
    GROUPS_WORTH_A_COPY = 3,
};

static group_args args_of(const tf_sums *sums)
{
    const tufa_tree *tree = sums->tree;
    return (group_args){.links = tree->links,
                        .nodes = tree->nodes,
                        .bodies = tree->bodies,
                        .order = tree->order,
                        .count = tree->count,
                        .root_radius = sums->walk.root_radius,
                        .softening = sums->walk.softening,
                        .per_strength = sums->walk.per_strength,
                        .dipole_column = tf_particles_column(tree->particles, TUFA_DIPOLE),
                        .probes = (tf_probe *)sums->walk.probes,
                        .samples = sums->samples,
                        .needs_pulls = sums->needs_pulls};
}

static tufa_status find_strength(tf_sums *sums)
{
    double lo[3] = {}, hi[3] = {sums->tree->root.weight};
    if (sums->of_dipoles)
        TF_TRY(tf_particles_range(sums->tree->particles, TUFA_DIPOLE, lo, hi));
    for (int axis = 0; axis < 3; axis++)
        sums->strength = fmax(sums->strength, fmax(-lo[axis], hi[axis]));
    sums->walk.per_strength = sums->strength > 0 ? 1 / sums->strength : 0;
    return TUFA_OK;
}

static tufa_status gather_dipoles(tf_sums *sums, group_args *args)
{
    tufa_context *context = sums->tree->particles->context;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args->count, sizeof *args->dipoles, &args->dipoles));
    sums->walk.dipoles = args->dipoles;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, args->count, sizeof *args->chances, &args->chances));
    TF_TRY(TF_FOR_EACH(context, gather_dipole, args->count, args));
    return context->backend->scan(context, args->chances, args->count, &args->all_chances);
}

static tufa_status list_groups(tf_sums *sums, group_args *args)
{
    tufa_context *context = sums->tree->particles->context;
    const int64_t nodes = sums->walk.node_count;
    int32_t groups = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, nodes + 1, sizeof *args->numbers, &args->numbers));
    TF_TRY(context->backend->fill(context, args->numbers + nodes, 0, sizeof groups));
    TF_TRY(TF_FOR_EACH(context, make_probe, nodes, args));
    TF_TRY(context->backend->scan_counts(context, args->numbers, nodes + 1));
    TF_TRY(tufa_memory_copy(context, &groups, args->numbers + nodes, sizeof groups));
    sums->copies = args->copies = groups > GROUPS_WORTH_A_COPY * sums->samples ? sums->samples : 0;
    sums->group_count = sums->samples + sums->copies + groups;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, sums->group_count, sizeof *args->groups, &args->groups));
    sums->walk.groups = args->groups;
    TF_TRY(TF_FOR_EACH(context, list_sample, sums->samples, args));
    TF_TRY(TF_FOR_EACH(context, list_group, nodes, args));
    return TF_FOR_EACH(context, ready_group, sums->group_count, args);
}

tufa_status tf_sums_prepare(tf_sums *sums)
{
    const tufa_tree *tree = sums->tree;
    tufa_context *context = tree->particles->context;
    tf_walk_args *walk = &sums->walk;
    walk->node_count = tree->node_count;
    walk->root_radius = tree->root.radius > 0 ? tree->root.radius : 1;
    walk->bodies = tree->bodies;
    TF_TRY(find_strength(sums));
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, tree->node_count, sizeof *walk->probes, &walk->probes));

    group_args args = args_of(sums);
    tufa_status status = sums->of_dipoles ? gather_dipoles(sums, &args) : TUFA_OK;
    if (status == TUFA_OK)
        status = list_groups(sums, &args);
    tufa_memory_free(context, args.chances);
    tufa_memory_free(context, args.numbers);
    return status;
}

void tf_sums_release(const tf_sums *sums)
{
    const tf_walk_args *walk = &sums->walk;
    const void *const arrays[] = {walk->probes, walk->dipoles, walk->groups, walk->moments, walk->results};
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++)
        tufa_memory_free(sums->tree->particles->context, (void *)arrays[a]);
}

tufa_status tf_sums_find_moments(tf_sums *sums, const tf_law *law)
{
    tufa_context *context = sums->tree->particles->context;
    tf_walk_args *walk = &sums->walk;
    tufa_memory_free(context, walk->moments);
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, walk->node_count, (size_t)law->moment_bytes,
                       &walk->moments));
    for (int tier = 0; tier < sums->tree->levels; tier++) {
        walk->tier = tf_tree_tier(sums->tree, tier);
        TF_TRY(law->find_moments(context, context->backend, walk->tier.count, walk));
    }
    sums->law = law;
    return TUFA_OK;
}

tufa_status tf_sums_walk(tf_sums *sums, const tf_law *law, tf_criterion criterion, bool is_trial)
{
    tufa_context *context = sums->tree->particles->context;
    tf_walk_args *walk = &sums->walk;
    const int64_t rows = sums->tree->count + sums->samples + sums->copies * TF_GROUP_SIZE;
    if (!walk->results)
        TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, rows * law->results, sizeof *walk->results,
                           &walk->results));
    if (law != sums->law && criterion.angle > 0)
        TF_TRY(tf_sums_find_moments(sums, law));

    const int64_t tried = sums->copies ? sums->samples + sums->copies : sums->group_count;
    const int64_t count = is_trial ? tried : sums->group_count - tried;
    tf_walk_args part = *walk;
    part.criterion = criterion;
    part.samples = is_trial ? sums->samples : 0;
    part.groups += is_trial ? 0 : tried;
    return count ? context->backend->for_each(context, &law->walk, count * TF_GROUP_ELEMENTS, &part)
                 : TUFA_OK;
}
