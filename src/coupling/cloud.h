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
    int32_t blocks[3], offsets[3]; /* along this axis: the cell's block, and its part of the cell's number */
    double shares[3];
} tf_span;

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

    int count = 0;
    int64_t cell = (int64_t)first;
    for (int k = 0; k < 3; k++) {
        if (shares[k] > 0 && cell >= 0 && cell < extent) {
            const int32_t at = (int32_t)cell;
            span->cells[count] = lo + at;
            span->blocks[count] = at >> tufa_block_shift(topology->dims, axis);
            span->offsets[count] =
                tufa_block_offset(topology->dims, axis == 0 ? at : 0, axis == 1 ? at : 0, axis == 2 ? at : 0);
            span->shares[count++] = shares[k];
        }
        cell = periodic && cell + 1 == extent ? 0 : cell + 1;
    }
    span->count = count;
}

TUFA_INLINE void tf_cloud_spans(const tf_clouds *clouds, int64_t slot, tf_span *x, tf_span *y, tf_span *z)
{
    tf_cloud_span(clouds, 0, slot, x);
    tf_cloud_span(clouds, 1, slot, y);
    tf_cloud_span(clouds, 2, slot, z);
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

/* Finds a cloud's active cells, but stops once it has `enough`. */
TUFA_INLINE void tf_cloud_find(const tf_clouds *clouds, int64_t slot, int enough, tf_cloud *cloud)
{
    tf_span x, y, z;
    tf_cloud_spans(clouds, slot, &x, &y, &z);
    int32_t block = TUFA_ABSENT, known[3] = {-1, -1, -1}; /* where that block lies */
    double covered = 0;
    int count = 0;
    for (int k = 0; k < z.count && count < enough; k++) {
        for (int j = 0; j < y.count && count < enough; j++) {
            for (int i = 0; i < x.count && count < enough; i++) {
                if (x.blocks[i] != known[0] || y.blocks[j] != known[1] || z.blocks[k] != known[2]) {
                    const tufa_point cell = {{x.cells[i], y.cells[j], z.cells[k]}};
                    block = tufa_topology_find(&clouds->topology, cell);
                    known[0] = x.blocks[i], known[1] = y.blocks[j], known[2] = z.blocks[k];
                }
                const int64_t found =
                    tufa_block_slot(&clouds->topology, block, x.offsets[i] + y.offsets[j] + z.offsets[k]);
                const double share = x.shares[i] * y.shares[j] * z.shares[k];
                if (found == TUFA_ABSENT || share < DBL_MIN)
                    continue;
                cloud->slots[count] = found;
                cloud->shares[count++] = share;
                covered += share;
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
