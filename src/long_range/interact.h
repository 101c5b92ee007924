/* What a group does with a node or a particle. The back ends' walks only schedule these. */
#ifndef TF_INTERACT_H
#define TF_INTERACT_H

#include "long_range/expansion.h"

enum {
    RESULTS = TF_DIPOLES ? TF_DIPOLE_RESULTS : TF_GRAVITY_RESULTS,
    LEAST_MID_COUNT = 16, /* fewer particles are cheaper one by one */
};

/* A group, with what turns the tree's numbers into its own. */
typedef struct {
    tf_group group;
    double per_unit;
    real root_radius, softening2;
    real angle2, allowance; /* the latter for each node's error */
} frame;

/* The sample is summed with errors too small to matter beside those that it measures. */
TF_INLINE frame frame_of(const tf_walk_args *args, int64_t index)
{
    const tf_group group = args->groups[index];
    const bool is_sample = index < args->samples, by_angle = args->criterion.tolerance == 0;
    const double per_unit = 1 / group.unit, softening = args->softening * per_unit;
    const real finer = by_angle && !TF_DIPOLES ? (real)0.3 : (real)0.6;
    const real angle = (real)args->criterion.angle * (is_sample ? finer : 1);
    const real tolerance = (real)args->criterion.tolerance / (is_sample ? 16 : 1);
    const frame made = {group,
                        per_unit,
                        (real)(args->root_radius * per_unit),
                        (real)(softening * softening),
                        angle * angle,
                        by_angle ? INFINITY : tolerance * group.pull};
    return made;
}

TF_INLINE double offset_of(const frame *f, const double at[3], int axis)
{
    return (at[axis] - f->group.center[axis]) * f->per_unit;
}

typedef enum {
    SKIP,
    OPEN,
    FAR,
    MID,
    NEAR
} verdict;

/* Estimates the first terms that the expansions leave out. Those of different nodes' multipoles mostly
 * cancel. Those of the group's expansion add up, so a node may take only its solid angle's share of the
 * allowance: otherwise opening it would merely hide its error among its children. */
TF_INLINE bool is_far_enough(const frame *f, const tf_probe *node, real own_radius, real square)
{
    const real radius = node->radius * f->root_radius, reach = own_radius + radius;
    if (!(reach * reach < square * f->angle2))
        return false;
    const real g = inverse_root(square), ours = own_radius * g, theirs = radius * g;
    const real share = TF_MAX(ours, theirs) * TF_MAX(ours, theirs);
    real our_error = 1, their_error = (real)0.2 * share;
    UNROLLED
    for (int n = 0; n < TF_ORDER; n++) {
        our_error *= ours;
        their_error *= theirs;
    }
    return !(node->weight * g * g * (our_error + their_error) > f->allowance * share);
}

/* A group's own particles are summed apart. */
TF_INLINE verdict judge(const frame *f, const tf_probe *node)
{
    const tf_group *group = &f->group;
    const int32_t before = group->start - node->start, after = node->count - before - group->count;
    const verdict closer = node->children ? OPEN : NEAR;
    if (node->weight == 0 || (before <= 0 && after <= 0))
        return SKIP;
    if (before >= 0 && after >= 0)
        return closer;

    real to_center = f->softening2, to_box = f->softening2;
    FOR_AXES (axis) {
        const real offset = (real)offset_of(f, node->center, axis);
        const real gap = TF_MAX(TF_MAX(offset, -offset) - group->half[axis], (real)0);
        to_center += offset * offset;
        to_box += gap * gap;
    }
    /* Only the angle holds dipoles' errors down, so a node may never have more than half of it. */
    const real radius = node->radius * f->root_radius;
    const bool is_small = radius < group->radius;
    if (is_far_enough(f, node, TF_DIPOLES && !is_small ? radius : group->radius, to_center))
        return FAR;
    to_box /= TF_DIPOLES ? 4 : 1;
    return is_small && node->count >= LEAST_MID_COUNT && is_far_enough(f, node, 0, to_box) ? MID : closer;
}

TF_INLINE void load_moments(const tf_walk_args *args, int32_t node, int lane, multipole *into)
{
    (void)lane;
    UNROLLED
    for (int q = 0; q < MOMENT_QUADS; q++) {
        const quad four = ((const quad *)args->moments)[q * args->node_count + node];
        UNROLLED
        for (int k = 0; k < 4; k++)
            LANE(into->moments[4 * q + k], lane) = four.at[k];
    }
}

TF_INLINE void load_node(const tf_walk_args *args, const frame *f, int32_t node, int lane, multipole *into)
{
    const tf_probe probe = args->probes[node];
    FOR_AXES (axis)
        LANE(into->offset[axis], lane) = (real)offset_of(f, probe.center, axis);
    LANE(into->radius, lane) = probe.radius * f->root_radius;
    load_moments(args, node, lane, into);
}

/* A particle in a group's frame. `rest` is what rounding took from its position: close pairs need it, which
 * for gravity are those within the group, while dipoles' forces are too steep to go without. */
typedef struct {
    quad at; /* and its mass */
    quad rest;
#if TF_DIPOLES
    quad dipole;
#endif
} point;

/* The same, for a lane of targets each. */
typedef struct {
    lanes at[3], rest[3], dipole[3];
} targets;

TF_INLINE point load_point(const tf_walk_args *args, const frame *f, int32_t index)
{
    const tf_body body = args->bodies[index];
    point made;
    memset(&made, 0, sizeof made);
    FOR_AXES (axis) {
        const double offset = offset_of(f, body.at, axis);
        made.at.at[axis] = (real)offset;
        made.rest.at[axis] = (real)(offset - made.at.at[axis]);
#if TF_DIPOLES
        made.dipole.at[axis] = (real)args->dipoles[index].at[axis];
#endif
    }
    made.at.at[3] = (real)(body.mass * args->per_strength);
    return made;
}

/* A source without strength, where no target lies. */
TF_INLINE point inert_point(void)
{
    point made;
    memset(&made, 0, sizeof made);
    made.at.at[0] = 16;
    return made;
}

/* A particle of the sample shares its leaf with its sources. */
TF_INLINE point load_source(const tf_walk_args *args, const frame *f, int32_t index)
{
    return index == f->group.start ? inert_point() : load_point(args, f, index);
}

TF_INLINE void set_target(targets *t, int lane, const point *from)
{
    (void)lane;
    FOR_AXES (axis) {
        LANE(t->at[axis], lane) = from->at.at[axis];
        LANE(t->rest[axis], lane) = from->rest.at[axis];
#if TF_DIPOLES
        LANE(t->dipole[axis], lane) = from->dipole.at[axis];
#endif
    }
}

/* `is_self` is 1 in a lane whose target is the source, which happens only if `is_own`. */
TF_INLINE void add_source(const targets *t, const point *source, real softening2, bool is_own, lanes is_self,
                          lanes sums[RESULTS])
{
    lanes d[3];
    FOR_AXES (axis) {
        d[axis] = source->at.at[axis] - t->at[axis];
        if (!TF_WIDE && (is_own || TF_DIPOLES))
            d[axis] += source->rest.at[axis] - t->rest[axis];
    }
    const lanes square = softening2 + d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    const lanes g = is_own ? inverse_roots(square + is_self) * (1 - is_self) : inverse_roots(square);
#if TF_DIPOLES
    const real *m = source->dipole.at;
    const lanes u[3] = {d[0] * g, d[1] * g, d[2] * g}, g3 = g * g * g, g4 = -3 * g * g3;
    const lanes theirs = m[0] * u[0] + m[1] * u[1] + m[2] * u[2], ours = dot(t->dipole, u);
    const lanes along = m[0] * t->dipole[0] + m[1] * t->dipole[1] + m[2] * t->dipole[2] - 5 * theirs * ours;
    FOR_AXES (axis) {
        sums[axis] += g4 * (theirs * t->dipole[axis] + ours * m[axis] + along * u[axis]);
        sums[3 + axis] += g3 * (3 * theirs * u[axis] - m[axis]);
    }
#else
    const lanes potential = source->at.at[3] * g, pull = potential * (g * g);
    FOR_AXES (axis)
        sums[axis] += pull * d[axis];
    sums[3] += potential;
#endif
}

/* The derivatives are with respect to minus the target's position. */
TF_INLINE void add_derivatives(const targets *t, const lanes derivatives[], lanes sums[RESULTS])
{
#if TF_DIPOLES
    FOR_AXES (axis) {
        FOR_AXES (other)
            sums[axis] -= t->dipole[other] * derivatives[product_of(1 + axis, 1 + other)];
        sums[3 + axis] += derivatives[1 + axis];
    }
#else
    (void)t;
    FOR_AXES (axis)
        sums[axis] -= derivatives[1 + axis];
    sums[3] += derivatives[0];
#endif
}

TF_INLINE void add_mid(const targets *t, const multipole *node, real softening2, lanes sums[RESULTS])
{
    lanes s[3], derivatives[TERMS_UP_TO(NEEDED)];
    FOR_AXES (axis)
        s[axis] = node->offset[axis] - t->at[axis];
    FOR_TERMS (k, 0, NEEDED)
        derivatives[k] = every_lane(-(real)0);
    add_local(node, s, softening2, false, derivatives);
    add_derivatives(t, derivatives, sums);
}

TF_INLINE void add_far(const targets *t, const real local[TERMS], lanes sums[RESULTS])
{
    lanes derivatives[TERMS_UP_TO(NEEDED)];
    evaluate_local(local, t->at, derivatives);
    add_derivatives(t, derivatives, sums);
}

/* Takes a target's result out of the group's units. */
TF_INLINE void store_result(const tf_walk_args *args, const frame *f, int target, int result, real sum)
{
    const int lengths = (TF_DIPOLES ? 3 : 1) + (result < 3);
    double value = sum;
    UNROLLED
    for (int n = 0; n < lengths; n++)
        value *= f->per_unit;
    args->results[((int64_t)f->group.row + target) * RESULTS + result] = value;
}

#endif
