/* A counting sort into buckets. Particles claim room in whatever order they arrive, and are then ranked by
 * slot within their bucket, so every run gives the same list. */
#include "core/element.h"
#include "neighbors/cell_list.h"

enum {
    MOST_RANKED = UINT8_MAX, /* ranking is quadratic, so a fuller bucket calls for a radix sort */
};

typedef struct {
    int32_t not_finite, outside, crowded;
} binning_flags;

typedef struct {
    tufa_cell_view view;
    tf_column positions;
    void *points;
    int32_t *starts; /* until the scan, counts */
    binning_flags *flags;

    int32_t *buckets;  /* by slot */
    uint8_t *arrivals; /* by slot: how many reached its bucket before it */
    int32_t *slots;    /* bucket by bucket */
    uint64_t *keys;
} binning_args;

/* Adds one to a bucket's count, and returns what it was. On the GPU, adjacent threads with the same bucket
 * share one atomic addition. */
TF_INLINE int32_t join_bucket(int32_t *counts, int32_t bucket)
{
#ifdef __CUDACC__
    const unsigned active = __activemask(), lane = threadIdx.x % 32, up_to_me = ~0U >> (31 - lane);
    const bool follows = __shfl_up_sync(active, bucket, 1) == bucket && (active << 1 >> lane & 1);
    const unsigned followers = __ballot_sync(active, follows);
    const int leader = 31 - __clz((int)(~followers & up_to_me));
    int32_t first = 0;
    if (!follows)
        first = atomicAdd(&counts[bucket], __ffs((int)~(followers >> lane >> 1)));
    return __shfl_sync(active, first, leader) + (int)lane - leader;
#else
    return (int32_t)tf_atomic_increment((uint32_t *)&counts[bucket]);
#endif
}

TF_ELEMENT(bin_particle, binning_args)
{
    double x[3];
    int64_t cell[3];
    tf_position_load(&args->positions, i, x);
    if (!isfinite(x[0]) || !isfinite(x[1]) || !isfinite(x[2]))
        tf_atomic_store(&args->flags->not_finite, 1);
    tufa_cell_make_point(&args->view, x);
    if (!tufa_cell_locate(&args->view, x, cell))
        tf_atomic_store(&args->flags->outside, 1);
    const int32_t bucket = tufa_cell_bucket(&args->view, cell), arrival = join_bucket(args->starts, bucket);
    if (arrival == MOST_RANKED)
        tf_atomic_store(&args->flags->crowded, 1);
    args->buckets[i] = bucket;
    args->arrivals[i] = (uint8_t)arrival;
}

TF_ELEMENT(seat_binned_particle, binning_args)
{
    const int32_t seat = args->starts[args->buckets[i]] + args->arrivals[i];
    if (!args->flags->crowded)
        args->slots[seat] = (int32_t)i;
}

TF_ELEMENT(rank_binned_particle, binning_args)
{
    const int32_t slot = (int32_t)i, bucket = args->buckets[i];
    double x[3];
    tf_position_load(&args->positions, slot, x);
    const int32_t start = args->starts[bucket], end = args->starts[bucket + 1];
    if (args->flags->crowded)
        return;
    int32_t index = start;
    for (int32_t k = start; k < end; k++)
        index += args->slots[k] < slot;
    tufa_cell_make_point(&args->view, x);
    tf_point_store(args->points, args->view.points.wide, index, x, slot);
}

TF_ELEMENT(key_binned_particle, binning_args)
{
    args->keys[i] = (uint64_t)args->buckets[i];
    args->slots[i] = (int32_t)i;
}

TF_ELEMENT(copy_binned_particle, binning_args)
{
    double x[3];
    tf_position_load(&args->positions, args->slots[i], x);
    tufa_cell_make_point(&args->view, x);
    tf_point_store(args->points, args->view.points.wide, i, x, args->slots[i]);
}

TF_ELEMENT(read_point_slot, binning_args)
{
    args->slots[i] = tufa_point_slot(&args->view.points, (int32_t)i);
}

TF_ELEMENT(reset_point_slot, binning_args)
{
    double x[3];
    tufa_point_position(&args->view.points, (int32_t)i, x);
    tf_point_store(args->points, args->view.points.wide, i, x, (int32_t)i);
}
