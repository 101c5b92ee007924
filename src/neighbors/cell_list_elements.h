/* A counting sort into buckets. Particles claim room in whatever order they arrive, and are then ranked by
 * slot within their bucket, so every run gives the same list. */
#include "core/element.h"
#include "neighbors/cell_list.h"

enum {
    MOST_RANKED = UINT8_MAX, /* ranking is quadratic, so a fuller bucket calls for a radix sort */
    FLIGHT = 2,              /* items that an element loads together, or a GPU would mostly wait */
};

/* Marks the first slot of each bucket. */
#define OPENS_BUCKET INT32_MIN

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument
#define FOR_FLIGHT(k) TF_UNROLLED for (int k = 0; (k) < FLIGHT; (k)++)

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

TF_INLINE void record_arrival(const binning_args *args, int32_t slot, int32_t arrival)
{
    if (arrival == MOST_RANKED)
        tf_atomic_store(&args->flags->crowded, 1);
    args->arrivals[slot] = (uint8_t)arrival;
}

#ifdef __CUDACC__
/* Adds one to a bucket's count, and returns what it was. Adjacent threads with the same bucket share one
 * atomic addition. */
TF_INLINE int32_t join_bucket(int32_t *counts, int32_t bucket)
{
    const unsigned active = __activemask(), lane = threadIdx.x % 32, up_to_me = ~0U >> (31 - lane);
    const bool follows = __shfl_up_sync(active, bucket, 1) == bucket && (active << 1 >> lane & 1);
    const unsigned followers = __ballot_sync(active, follows);
    const int leader = 31 - __clz((int)(~followers & up_to_me));
    int32_t first = 0;
    if (!follows)
        first = atomicAdd(&counts[bucket], __ffs((int)~(followers >> lane >> 1)));
    return __shfl_sync(active, first, leader) + (int)lane - leader;
}
#endif

/* Past the last item, a flight repeats it. */
TF_INLINE int32_t item_to_load(const binning_args *args, int64_t i, int k)
{
    return (int32_t)TF_MIN(tf_item_of(i, k, FLIGHT), args->view.points.count - 1);
}

TF_INLINE bool has_item(const binning_args *args, int64_t i, int k)
{
    return tf_item_of(i, k, FLIGHT) < args->view.points.count;
}

/* With the type and the axes decided once, no load waits for another. */
TF_INLINE void load_flight(const tf_column *positions, const int32_t slots[FLIGHT], double x[FLIGHT][3])
{
    if (positions->wide || !positions->at[2]) {
        FOR_FLIGHT (k)
            tf_position_load(positions, slots[k], x[k]);
        return;
    }
    FOR_FLIGHT (k)
        for (int a = 0; a < 3; a++)
            x[k][a] = ((const float *)positions->at[a])[slots[k]];
}

TF_ELEMENT(bin_particles, binning_args)
{
    int32_t slots[FLIGHT];
    double x[FLIGHT][3];
    FOR_FLIGHT (k)
        slots[k] = item_to_load(args, i, k);
    load_flight(&args->positions, slots, x);
    FOR_FLIGHT (k) {
        int64_t cell[3];
        if (!has_item(args, i, k))
            break;
        if (!isfinite(x[k][0]) || !isfinite(x[k][1]) || !isfinite(x[k][2]))
            tf_atomic_store(&args->flags->not_finite, 1);
        tufa_cell_make_point(&args->view, x[k]);
        if (!tufa_cell_locate(&args->view, x[k], cell))
            tf_atomic_store(&args->flags->outside, 1);
        [[maybe_unused]] const int32_t bucket = args->buckets[slots[k]] = tufa_cell_bucket(&args->view, cell);
#ifdef __CUDACC__
        record_arrival(args, slots[k], join_bucket(args->starts, bucket));
#endif
    }
}

TF_ELEMENT(seat_binned_particles, binning_args)
{
    int32_t arrivals[FLIGHT], seats[FLIGHT];
    FOR_FLIGHT (k) {
        arrivals[k] = args->arrivals[item_to_load(args, i, k)];
        seats[k] = args->starts[args->buckets[item_to_load(args, i, k)]] + arrivals[k];
    }
    if (args->flags->crowded)
        return;
    FOR_FLIGHT (k)
        if (has_item(args, i, k))
            args->slots[seats[k]] = item_to_load(args, i, k) | (arrivals[k] ? 0 : OPENS_BUCKET);
}

/* Where a seat's particle goes when its bucket is in the order of slots, as on the CPU it already is. */
TF_INLINE int32_t rank_of([[maybe_unused]] const binning_args *args, int32_t seat,
                          [[maybe_unused]] int32_t entry)
{
#ifndef __CUDACC__
    return seat;
#else
    const int32_t slot = entry & INT32_MAX;
    int32_t index = seat;
    for (int32_t before = seat - 1; entry >= 0; before--) {
        entry = args->slots[before];
        index -= (entry & INT32_MAX) > slot;
    }
    for (int32_t after = seat + 1; after < args->view.points.count && args->slots[after] >= 0; after++)
        index += args->slots[after] < slot;
    return index;
#endif
}

#ifndef __CUDACC__
/* A CPU does not look far enough ahead to reach the next flights' loads by itself. */
TF_INLINE void prefetch_flight(const binning_args *args, int64_t i)
{
    const size_t size = args->positions.wide ? sizeof(double) : sizeof(float);
    FOR_FLIGHT (k) {
        const int32_t slot = args->slots[item_to_load(args, i, k)] & INT32_MAX;
        for (int a = 0; a < 3 && args->positions.at[a]; a++)
            __builtin_prefetch((const char *)args->positions.at[a] + slot * size);
    }
}
#endif

/* Goes seat by seat, since scattered reads cost far less than scattered writes. */
TF_ELEMENT(rank_binned_particles, binning_args)
{
    int32_t entries[FLIGHT], slots[FLIGHT];
    double x[FLIGHT][3];
    if (args->flags->crowded)
        return;
    FOR_FLIGHT (k) {
        entries[k] = args->slots[item_to_load(args, i, k)];
        slots[k] = entries[k] & INT32_MAX;
    }
#ifndef __CUDACC__
    prefetch_flight(args, i + 8);
#endif
    load_flight(&args->positions, slots, x);
    FOR_FLIGHT (k) {
        if (!has_item(args, i, k))
            break;
        tufa_cell_make_point(&args->view, x[k]);
        tf_point_store(args->points, args->view.points.wide,
                       rank_of(args, item_to_load(args, i, k), entries[k]), x[k], slots[k]);
    }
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
