/* The cells that a particle's cloud covers, and their shares. */
#ifndef TF_CLOUD_H
#define TF_CLOUD_H

#include <math.h>

#include <tufa/coupling.h>

#include "grid/grid.h"
#include "particles/particles.h"

TUFA_BEGIN_DECLS

/* The particles, as a grid sees them. */
typedef struct {
    tufa_coupling options; /* with its defaults filled in */
    tufa_topology topology;
    tf_column positions, masses; /* the masses are 1 unless the options ask for them */
} tf_clouds;

/* Checks the options, and leaves the topology for the caller to set. */
tufa_status tf_clouds_init(const tufa_particles *particles, const tufa_coupling *options, tf_clouds *clouds);

/* Readies the clouds for moving an attribute to or from a field, or refuses to. */
tufa_status tf_clouds_on_field(const tufa_particles *particles, tufa_attribute attribute,
                               const tufa_field *field, const tufa_coupling *options, tf_clouds *clouds);

/* Refuses positions that are not finite and, unless clouds are clipped, a cloud that has no active cell or,
 * with `in_box`, no cell of the box. */
tufa_status tf_clouds_check(const tufa_particles *particles, const tf_clouds *clouds, bool in_box);

TUFA_END_DECLS

/* A smaller share counts as none, so that the product of three cannot underflow. */
#define TF_LEAST_SHARE 0x1p-300

enum {
    TF_CLOUD_CELLS = 27,
};

/* A cloud along one axis: the cells of the box that have a share, and the blocks that they lie in. */
typedef struct {
    int count, block_count;
    double shares[3];
    int32_t offsets[3]; /* this axis's part of each cell's number within its block */
    int32_t blocks[3];  /* which of the origins is that block's */
    int32_t origins[3];
} tf_span;

typedef struct {
    tf_span x, y, z;
} tf_spans;

/* Returns the lowest cell of a cloud at x, and gives the shares from there on. */
TUFA_INLINE double tf_cloud_shares(const tufa_coupling *options, int axis, double x, double shares[3])
{
    const double exact = (x - options->origin[axis]) / options->spacing[axis];
    const double at = TF_MAX(-0x1p51, TF_MIN(exact, 0x1p51));
    if (options->cloud == TUFA_CLOUD_IN_CELL) {
        const double first = floor(at - 0.5), past = at - 0.5 - first;
        shares[0] = 1 - past, shares[1] = past, shares[2] = 0;
        return first;
    }
    const double home = floor(at), past = at - home;
    shares[0] = (1 - past) * (1 - past) / 2, shares[1] = 0.5 + past * (1 - past), shares[2] = past * past / 2;
    return home - 1;
}

TUFA_INLINE void tf_cloud_span(const tf_clouds *clouds, int axis, int64_t slot, tf_span *span)
{
    const tufa_topology *topology = &clouds->topology;
    const bool periodic = topology->periodic[axis];
    const int32_t lo = topology->box.lo[axis], extent = topology->box.hi[axis] - lo;
    double shares[3] = {1, 0, 0}, first = 0;
    if (axis < topology->dims)
        first =
            tf_cloud_shares(&clouds->options, axis, tf_column_get(&clouds->positions, axis, slot), shares) -
            lo;
    if (periodic && (first < 0 || first >= extent))
        first -= extent * floor(first / extent);

    /* Arrays are indexed by constants alone, which keeps them in registers. */
    int64_t cell = (int64_t)first;
    for (int k = 0; k < 2 && (shares[0] < TF_LEAST_SHARE || cell < 0); k++) {
        shares[0] = shares[1], shares[1] = shares[2], shares[2] = 0;
        cell = periodic && cell + 1 == extent ? 0 : cell + 1;
    }
    const int32_t within = tufa_block_edge(topology->dims, axis) - 1;
    const int32_t stride = tufa_block_offset(topology->dims, axis == 0, axis == 1, axis == 2);
    int count = 0;
    int64_t origins[3];
    for (int k = 0; k < 3; k++) {
        count += count == k && shares[k] >= TF_LEAST_SHARE && cell >= 0 && cell < extent;
        span->shares[k] = shares[k];
        span->offsets[k] = (int32_t)(cell & within) * stride;
        origins[k] = lo + (cell & ~(int64_t)within);
        cell = periodic && cell + 1 == extent ? 0 : cell + 1;
    }
    const int second = count > 1 && origins[1] != origins[0];
    const int third = second + (count > 2 && origins[2] != origins[1]);
    span->count = count;
    span->block_count = count ? third + 1 : 0;
    span->blocks[0] = 0, span->blocks[1] = second, span->blocks[2] = third;
    span->origins[0] = (int32_t)origins[0];
    span->origins[1] = (int32_t)(second ? origins[1] : origins[2]);
    span->origins[2] = (int32_t)origins[2];
}

/* Returns whether any of the cloud is in the box. */
TUFA_INLINE bool tf_cloud_spans(const tf_clouds *clouds, int64_t slot, tf_spans *spans)
{
    tf_cloud_span(clouds, 0, slot, &spans->x);
    tf_cloud_span(clouds, 1, slot, &spans->y);
    tf_cloud_span(clouds, 2, slot, &spans->z);
    return spans->x.count && spans->y.count && spans->z.count;
}

/* Loops over a cloud's cells or blocks, as `member` is count or block_count. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TF_FOR_SPANS(i, j, k, spans, member)            \
    for (int k = 0; (k) < (spans)->z.member; (k)++)     \
        for (int j = 0; (j) < (spans)->y.member; (j)++) \
            for (int i = 0; (i) < (spans)->x.member; (i)++)
// NOLINTEND(bugprone-macro-parentheses)

TUFA_INLINE tufa_point tf_spans_origin(const tf_spans *spans, int i, int j, int k)
{
    const tufa_point origin = {{spans->x.origins[i], spans->y.origins[j], spans->z.origins[k]}};
    return origin;
}

TUFA_INLINE int tf_spans_offset(const tf_spans *spans, int i, int j, int k)
{
    return spans->x.offsets[i] + spans->y.offsets[j] + spans->z.offsets[k];
}

/* A cloud's active cells. */
typedef struct {
    int count;
    int64_t slots[TF_CLOUD_CELLS];
    double shares[TF_CLOUD_CELLS];
    double scale; /* on each share, to make up for missing cells */
} tf_cloud;

TUFA_INLINE void tf_cloud_find(const tf_clouds *clouds, int64_t slot, tf_cloud *cloud)
{
    tf_spans spans;
    int32_t blocks[3][3][3];
    (void)tf_cloud_spans(clouds, slot, &spans);
    TF_FOR_SPANS (i, j, k, &spans, block_count)
        blocks[k][j][i] = tufa_topology_find(&clouds->topology, tf_spans_origin(&spans, i, j, k));

    double covered = 0;
    int count = 0;
    TF_FOR_SPANS (i, j, k, &spans, count) {
        const int32_t block = blocks[spans.z.blocks[k]][spans.y.blocks[j]][spans.x.blocks[i]];
        const int64_t found = tufa_block_slot(&clouds->topology, block, tf_spans_offset(&spans, i, j, k));
        if (found == TUFA_ABSENT)
            continue;
        const double share = spans.x.shares[i] * (spans.y.shares[j] * spans.z.shares[k]);
        cloud->slots[count] = found;
        cloud->shares[count++] = share;
        covered += share;
    }
    cloud->count = count;
    cloud->scale = clouds->options.clip || !count ? 1 : 1 / covered;
}

/* What the options multiply a particle's values by. */
TUFA_INLINE double tf_cloud_factor(const tf_clouds *clouds, int64_t slot)
{
    return clouds->options.factor * tf_column_get(&clouds->masses, 0, slot);
}

#endif
