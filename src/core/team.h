/* Reductions at the speed of memory, in one launch and one wait. Each element takes packs of 16 bytes from
 * its arrays, and each team of elements leaves a row of partial results, which the host combines. */
#ifndef TF_TEAM_H
#define TF_TEAM_H

#include <tufa/kernel/engine.h>

#include "core/element.h"

TUFA_BEGIN_DECLS

enum {
    TF_GPU_TEAM = 256, /* the threads of a block; on the CPU each element is a team */
    TF_MOST_TEAM_COLUMNS = 6,
};

typedef struct {
    int64_t count, packs, elements;
    int columns;
    double *rows;
} tf_teams;

/* Plans for arrays of `count` floats or doubles, which can be read up to the end of their last pack. */
tufa_status tf_teams_begin(tufa_context *context, int64_t count, tufa_type type, int columns,
                           tf_teams *teams);

/* Combines the rows, unless `status` is a failure, and frees them. The order depends on the count alone. */
tufa_status tf_teams_end(tufa_context *context, tufa_status status, tf_teams *teams, tufa_reduction reduction,
                         double *results);

TUFA_END_DECLS

typedef union __attribute__((aligned(16))) {
    float narrow[4];
    double wide[2];
} tf_pack;

TUFA_INLINE int tf_pack_lanes(bool wide)
{
    return wide ? 2 : 4;
}

/* Converts nothing, so that a thread can start all its loads before it needs the first. */
TF_INLINE tf_pack tf_pack_load(const void *values, int64_t index, bool wide, float without_values)
{
    tf_pack pack;
    for (int lane = 0; lane < tf_pack_lanes(wide); lane++) {
        if (wide)
            pack.wide[lane] = without_values;
        else
            pack.narrow[lane] = without_values;
    }
    if (values)
        pack = ((const tf_pack *)values)[index];
    return pack;
}

/* The last pack may reach past the last value. */
TF_INLINE bool tf_pack_holds(const tf_teams *teams, int64_t pack, int lane, bool wide)
{
    return lane == 0 || pack * tf_pack_lanes(wide) + lane < teams->count;
}

TF_INLINE double tf_pack_get(const tf_pack *pack, int lane, bool wide)
{
    return wide ? pack->wide[lane] : pack->narrow[lane];
}

#ifdef __CUDACC__

#define TF_FOR_PACKS(pack, i, teams) for (int64_t pack = (i); pack < (teams).packs; pack += (teams).elements)

/* Every element calls this once, with a constant number of columns. */
TF_INLINE void tf_team_store(const tf_teams *teams, int64_t i, tufa_reduction reduction, const double *values,
                             int columns)
{
    __shared__ double by_warp[TF_GPU_TEAM / 32][TF_MOST_TEAM_COLUMNS];
#pragma unroll
    for (int column = 0; column < columns; column++) {
        double value = values[column];
        for (int apart = 16; apart > 0; apart /= 2)
            value = tufa_reduction_combine_(reduction, value, __shfl_down_sync(~0U, value, apart));
        if (threadIdx.x % 32 == 0)
            by_warp[threadIdx.x / 32][column] = value;
    }
    __syncthreads();
    if ((int)threadIdx.x < columns) {
        double value = by_warp[0][threadIdx.x];
        for (int warp = 1; warp < TF_GPU_TEAM / 32; warp++)
            value = tufa_reduction_combine_(reduction, value, by_warp[warp][threadIdx.x]);
        teams->rows[i / TF_GPU_TEAM * columns + threadIdx.x] = value;
    }
}

#else

#define TF_FOR_PACKS(pack, i, teams)                                  \
    for (int64_t pack = (i) * (teams).packs / (teams).elements,       \
                 end_ = ((i) + 1) * (teams).packs / (teams).elements; \
         (pack) < end_; (pack)++)

TF_INLINE void tf_team_store(const tf_teams *teams, int64_t i, tufa_reduction reduction, const double *values,
                             int columns)
{
    (void)reduction;
    for (int column = 0; column < columns; column++)
        teams->rows[i * columns + column] = values[column];
}

#endif

#endif
