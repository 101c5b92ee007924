/* The cells that a particle's cloud covers, and their shares. */
#ifndef TF_CLOUD_H
#define TF_CLOUD_H

#include <float.h>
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

/* A cloud along one axis: the cells of the box that have a share. */
typedef struct {
    int count;
    int32_t cells[3];
    double shares[3];
} tf_span;

/* Returns the lowest cell of a cloud at x, and gives the shares from there on. */
TUFA_INLINE double tf_cloud_shares(const tufa_coupling *options, int axis, double x, double shares[3])
{
    const double exact = (x - options->origin[axis]) / options->spacing[axis];
    const double at = fmax(-0x1p51, fmin(exact, 0x1p51));
    if (options->cloud == TUFA_CLOUD_IN_CELL) {
        const double first = floor(at - 0.5), past = at - 0.5 - first;
        shares[0] = 1 - past, shares[1] = past, shares[2] = 0;
        return first;
    }
    const double home = floor(at), past = at - home;
    shares[0] = (1 - past) * (1 - past) / 2, shares[1] = 0.5 + past * (1 - past), shares[2] = past * past / 2;
    return home - 1;
}

TUFA_INLINE tf_span tf_cloud_span(const tf_clouds *clouds, int axis, int64_t slot)
{
    tf_span span = {1, {0, 0, 0}, {1, 0, 0}};
    if (axis >= clouds->topology.dims)
        return span;
    const bool periodic = clouds->topology.periodic[axis];
    const double lo = clouds->topology.box.lo[axis], extent = clouds->topology.box.hi[axis] - lo;
    double shares[3];
    double cell =
        tf_cloud_shares(&clouds->options, axis, tf_column_get(&clouds->positions, axis, slot), shares) - lo;
    if (periodic && (cell < 0 || cell >= extent))
        cell -= extent * floor(cell / extent);
    span.count = 0;
    for (int k = 0; k < 3; k++) {
        if (shares[k] > 0 && cell >= 0 && cell < extent) {
            span.cells[span.count] = (int32_t)(lo + cell);
            span.shares[span.count++] = shares[k];
        }
        cell = periodic && cell + 1 == extent ? 0 : cell + 1;
    }
    return span;
}

enum {
    TF_CLOUD_CELLS = 27,
};

/* A cloud's active cells. */
typedef struct {
    int count;
    int64_t slots[TF_CLOUD_CELLS];
    double shares[TF_CLOUD_CELLS];
    double scale; /* on each share, to make up for missing cells */
} tf_cloud;

/* Whether two cells of the box lie in one block along an axis. */
TUFA_INLINE bool tf_share_block(const tufa_topology *topology, int axis, int32_t a, int32_t b)
{
    const int32_t lo = topology->box.lo[axis];
    return ((a - lo) ^ (b - lo)) >> tufa_block_shift(topology->dims, axis) == 0;
}

/* Finds a cloud's active cells, but stops once it has `enough`. */
TUFA_INLINE void tf_cloud_find(const tf_clouds *clouds, int64_t slot, int enough, tf_cloud *cloud)
{
    const tufa_topology *topology = &clouds->topology;
    const tf_span x = tf_cloud_span(clouds, 0, slot), y = tf_cloud_span(clouds, 1, slot),
                  z = tf_cloud_span(clouds, 2, slot);
    tufa_point known = {{0, 0, 0}}; /* a cell of `block` */
    int32_t block = TUFA_ABSENT;
    double covered = 0;
    int count = 0;
    for (int k = 0; k < z.count; k++) {
        for (int j = 0; j < y.count; j++) {
            for (int i = 0; i < x.count && count < enough; i++) {
                const tufa_point cell = {{x.cells[i], y.cells[j], z.cells[k]}};
                bool same_block = block != TUFA_ABSENT;
                for (int axis = 0; axis < 3; axis++)
                    same_block &= tf_share_block(topology, axis, cell.at[axis], known.at[axis]);
                if (!same_block)
                    block = tufa_topology_find(topology, known = cell);
                cloud->slots[count] = tufa_block_slot(topology, block, tufa_topology_offset(topology, cell));
                cloud->shares[count] = x.shares[i] * y.shares[j] * z.shares[k];
                if (cloud->slots[count] != TUFA_ABSENT && cloud->shares[count] >= DBL_MIN)
                    covered += cloud->shares[count++];
            }
        }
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
