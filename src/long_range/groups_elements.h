/* Readies a tree for walks: its probes, and the groups that walk it. */
#include <float.h>

#include "long_range/sums.h"

typedef struct {
    const tf_links *links;
    const tufa_tree_node *nodes;
    const tf_body *bodies;
    int64_t count;
    double root_radius, per_strength, softening;
    tf_column dipole_column;
    const int32_t *order;

    tf_probe *probes;
    tf_body *dipoles;
    int64_t *chances, all_chances; /* of dipoles to be sampled; after the scan, of those before each */
    int32_t *numbers;              /* 1 for a node that starts a group; after the scan, that group's number */
    tf_group *groups;
    int samples, copies;
    bool needs_pulls;
} group_args;

/* Strong dipoles make most of a root mean square, so each is sampled in proportion to its size. */
TF_ELEMENT(gather_dipole, group_args)
{
    tf_body dipole = {{0, 0, 0}, 0};
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        dipole.at[axis] = tf_column_get(&args->dipole_column, axis, args->order[i]) * args->per_strength;
        square += dipole.at[axis] * dipole.at[axis];
    }
    dipole.mass = ceil(sqrt(square) * 0x1p30);
    args->dipoles[i] = dipole;
    args->chances[i] = (int64_t)dipole.mass;
}

TF_INLINE float unless_zero(double share)
{
    return share > 0 ? (float)fmax(share, (double)FLT_MIN) : 0;
}

/* The bodies in the group that a node starts, or 0. Small siblings join by halves or quarters of their
 * parent, which keeps groups both full and compact. */
TF_INLINE int32_t group_size(const tf_links *links, int64_t index)
{
    const tf_links node = links[index];
    if (node.count > TF_GROUP_SIZE || index == 0)
        return node.count > TF_GROUP_SIZE ? 0 : node.count;
    const tf_links parent = links[node.parent];
    if (parent.count <= TF_GROUP_SIZE)
        return 0;
    for (int shift = 2; shift > 0; shift--) {
        int32_t count = 0, start = node.start;
        for (int32_t sibling = parent.first_child; sibling < parent.first_child + parent.child_count;
             sibling++) {
            if (links[sibling].octant >> shift == node.octant >> shift) {
                count += links[sibling].count;
                start = TF_MIN(start, links[sibling].start);
            }
        }
        if (count <= TF_GROUP_SIZE)
            return start == node.start ? count : 0;
    }
    return node.count;
}

TF_ELEMENT(make_probe, group_args)
{
    const tufa_tree_node *node = &args->nodes[i];
    const tf_probe probe = {
        {node->center[0], node->center[1], node->center[2]},
        unless_zero(node->radius / args->root_radius),
        args->dipoles ? 1 : unless_zero(node->weight * args->per_strength),
        node->start,
        node->count,
        node->child_count ? (uint32_t)node->first_child << 3 | (uint32_t)(node->child_count - 1) : 0,
        args->links[i].next,
    };
    args->probes[i] = probe;
    args->numbers[i] = group_size(args->links, i) > 0;
}

TF_INLINE void set_bodies(tf_group *group, int32_t start, int32_t count, int64_t row)
{
    group->start = start;
    group->count = count;
    group->row = (int32_t)row;
}

/* One body from each equal share of the sorted order, off any rhythm that a lattice has there. */
TF_ELEMENT(list_sample, group_args)
{
    const double golden = 0.6180339887498949 * (double)(i + 1);
    const double share = ((double)i + golden - floor(golden)) / args->samples;
    int64_t body = args->dipoles ? 0 : (int64_t)(share * (double)args->count);
    if (args->dipoles)
        TF_BISECT(body, args->count - 1,
                  (double)args->chances[middle + 1] <= share * (double)args->all_chances)
    set_bodies(&args->groups[i], (int32_t)body, 1, args->count + i);
}

/* Each copy has rows of its own, since two samples may lie in one group. */
TF_ELEMENT(list_group, group_args)
{
    if (args->numbers[i + 1] == args->numbers[i])
        return;
    const int32_t start = args->links[i].start, count = group_size(args->links, i);
    set_bodies(&args->groups[args->samples + args->copies + args->numbers[i]], start, count, start);
    int sample = 0;
    TF_BISECT(sample, args->copies, args->groups[middle].start < start)
    for (; sample < args->copies && args->groups[sample].start < start + count; sample++)
        set_bodies(&args->groups[args->samples + sample], start, count,
                   args->count + args->samples + (int64_t)sample * TF_GROUP_SIZE);
}

/* The radius of the smallest node about a body that has one. */
TF_INLINE double radius_around(const group_args *args, int32_t body)
{
    double radius = args->root_radius;
    for (int32_t index = 0; index != TF_NO_NODE;) {
        const tf_probe *node = &args->probes[index];
        const bool holds = body < node->start + node->count;
        if (holds && node->radius > 0)
            radius = node->radius * args->root_radius;
        index = !holds ? node->next : node->children ? tf_first_child(node->children) : TF_NO_NODE;
    }
    return radius;
}

TF_INLINE void measure_group(const group_args *args, tf_group *group)
{
    const tf_body *bodies = args->bodies + group->start;
    tf_body lo = bodies[0], hi = bodies[0];
    for (int j = 1; j < group->count; j++) {
        const tf_body body = bodies[j];
        for (int axis = 0; axis < 3; axis++) {
            lo.at[axis] = TF_MIN(lo.at[axis], body.at[axis]);
            hi.at[axis] = TF_MAX(hi.at[axis], body.at[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        group->center[axis] = (lo.at[axis] + hi.at[axis]) / 2;
    double greatest = 0;
    for (int j = 0; j < group->count; j++) {
        const tf_body body = bodies[j];
        const double x = body.at[0] - group->center[0], y = body.at[1] - group->center[1],
                     z = body.at[2] - group->center[2];
        greatest = TF_MAX(greatest, x * x + y * y + z * z);
    }
    group->unit = fmax(greatest > 0 ? sqrt(greatest) : radius_around(args, group->start), args->softening);
    group->radius = (float)(sqrt(greatest) / group->unit);
    for (int axis = 0; axis < 3; axis++)
        group->half[axis] = (float)((hi.at[axis] - lo.at[axis]) / 2 / group->unit);
}

/* A rough acceleration at the group's centre, in its units. Where the pulls nearly cancel, a share of their
 * sizes stands in, since the group's particles then lie all around the point of balance. */
TF_INLINE float estimate_pull(const group_args *args, const tf_group *group)
{
    const double per_unit = 1 / group->unit;
    const float root_radius = (float)(args->root_radius * per_unit), least_share = 0.1F;
    float pull[3] = {0, 0, 0}, sizes = 0;
    for (int32_t index = 0; index != TF_NO_NODE;) {
        const tf_probe node = args->probes[index];
        float offset[3], square = 1;
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = (float)((node.center[axis] - group->center[axis]) * per_unit);
            square += offset[axis] * offset[axis];
        }
        const float radius = node.radius * root_radius;
        const bool holds_group =
            node.start < group->start + group->count && group->start < node.start + node.count;
        const bool opens = node.children && (holds_group || radius * radius > square);
        index = opens ? tf_first_child(node.children) : node.next;
        if (opens || holds_group)
            continue;
        const float g = 1 / sqrtf(square), size = node.weight * g * g;
        for (int axis = 0; axis < 3; axis++)
            pull[axis] += size * (offset[axis] * g);
        sizes += size;
    }
    return fmaxf(hypotf(hypotf(pull[0], pull[1]), pull[2]), least_share * sizes);
}

TF_ELEMENT(ready_group, group_args)
{
    tf_group group = args->groups[i];
    measure_group(args, &group);
    group.pull = args->needs_pulls ? estimate_pull(args, &group) : 0;
    args->groups[i] = group;
}
