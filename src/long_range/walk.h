/* Long-range sums. Each small *group* of targets walks the tree once, and takes a node in one of three ways:
 *
 *   far    its multipoles go into one Taylor expansion about the group's centre;
 *   mid    its multipoles act on each target, since the group is too wide for that expansion;
 *   near   it is a leaf, whose particles act on each target.
 *
 * A group works in units of its own size, about its own centre, so float serves at any scale and offset. */
#ifndef TF_WALK_H
#define TF_WALK_H

#include <math.h>

#include "core/element.h"
#include "tree/tree.h"

enum {
    TF_GROUP_SIZE = 64,
    TF_GROUP_ELEMENTS = 32, /* of a walk, for each group: a warp */
    TF_FLOAT_ORDER = 5,     /* of the expansions */
    TF_DOUBLE_ORDER = 6,
    TF_GRAVITY_RESULTS = 4,
    TF_DIPOLE_RESULTS = 6,
};

/* What a walk needs of a node. */
typedef struct __attribute__((aligned(16))) {
    double center[3];
    float radius, weight; /* as shares of the root's; 0 only if they are */
    int32_t start, count;
    uint32_t children; /* the first times 8, plus their number less 1; 0 for a leaf */
    int32_t next;
} tf_probe;

/* Consecutive bodies: a node, some siblings, or one particle of the sample. */
typedef struct {
    double center[3], unit;
    float half[3], radius; /* of its box and its sphere, in its unit */
    float pull;            /* a rough acceleration, for gravity */
    int32_t start, count;
    int32_t row; /* of its first result */
} tf_group;

/* When a node is far enough. */
typedef struct {
    double angle;     /* bounds the sum of the radii over the distance; 0: never */
    double tolerance; /* bounds a node's error over the acceleration; 0: the angle alone decides */
} tf_criterion;

typedef struct {
    tf_criterion criterion;
    int samples; /* the first groups, which are summed more finely */

    int64_t node_count;
    double root_radius, softening;
    double per_strength; /* scales masses or dipoles to about 1 */

    const tf_body *bodies;
    const tf_body *dipoles; /* in the bodies' order and scaled, with the chance of being sampled as `mass` */
    const tf_probe *probes;
    const tf_group *groups;
    void *moments; /* in fours: the first four of every node, then the next four */

    /* A row for each target, from scaled sources: the acceleration and minus the potential, or the force and
     * the field. */
    double *results;

    tf_tier tier;
} tf_walk_args;

/* One kind of source at one precision. law.h defines these. */
typedef struct {
    bool is_wide;
    int order, results;
    int moment_bytes; /* of a node */
    tufa_status (*find_moments)(tufa_context *context, const tf_backend *backend, int64_t count,
                                const tf_walk_args *args);
    tf_element walk;
} tf_law;

extern const tf_law tf_gravity_float, tf_gravity_double, tf_dipoles_float, tf_dipoles_double;

TF_INLINE int32_t tf_first_child(uint32_t children)
{
    return (int32_t)(children >> 3);
}

TF_INLINE int tf_child_count(uint32_t children)
{
    return (int)(children & 7) + 1;
}

#endif
