/* Adds up the shares of one component in fixed point, where their order does not matter. */
#include "core/element.h"
#include "coupling/cloud.h"

enum {
    SIZE_COLUMNS = 3, /* the largest size, the least above 0 negated, and the last slot that is not finite */
};

typedef struct {
    tf_clouds clouds;
    int64_t count;
    const char *values; /* NULL: each is `otherwise` */
    tufa_type type;
    double otherwise;
    double *sizes;

    /* A cell's sum is (coarse + fine / fine_unit) / 2^shift. */
    int64_t *coarse, *fine; /* by the grid's slot; `fine` may be NULL */
    int shift;
    double fine_unit;
    tf_column cells;
} deposit_args;

TF_INLINE double deposited_value(const deposit_args *args, int64_t slot)
{
    const double value = args->values
                             ? tufa_value_load(args->values + slot * tufa_type_size(args->type), args->type)
                             : args->otherwise;
    return value * tf_cloud_factor(&args->clouds, slot);
}

TF_ELEMENT(size_deposits, deposit_args)
{
    double largest = 0, least = INFINITY, bad = -1;
    TF_FOR_CHUNK (slot, i, args->count) {
        const double size = fabs(deposited_value(args, slot));
        largest = TF_MAX(largest, size);
        least = size > 0 ? TF_MIN(least, size) : least;
        bad = isfinite(size) ? bad : (double)slot;
    }
    double *row = args->sizes + i * SIZE_COLUMNS;
    row[0] = largest, row[1] = -least, row[2] = bad;
}

TF_ELEMENT(deposit_cloud, deposit_args)
{
    const double value = ldexp(deposited_value(args, i), args->shift);
    tf_cloud cloud;
    tf_cloud_find(&args->clouds, i, &cloud);
    for (int k = 0; k < cloud.count; k++) {
        const double share = value * (cloud.shares[k] * cloud.scale), whole = rint(share);
        tf_atomic_add(&args->coarse[cloud.slots[k]], (int64_t)whole);
        if (args->fine)
            tf_atomic_add(&args->fine[cloud.slots[k]], (int64_t)rint((share - whole) * args->fine_unit));
    }
}

TF_ELEMENT(store_deposit, deposit_args)
{
    const double fraction = args->fine ? (double)args->fine[i] / args->fine_unit : 0;
    const double before = args->clouds.options.accumulate ? tf_column_get(&args->cells, 0, i) : 0;
    tf_column_set(&args->cells, 0, i, before + ldexp((double)args->coarse[i] + fraction, -args->shift));
}
