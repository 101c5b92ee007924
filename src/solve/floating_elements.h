/* Finds the parts of a graph that touch no fixed value, and sums over each. */
#include <math.h>

#include "solve/level.h"
#include "solve/union_find.h"

typedef struct {
    tf_level level;
    int32_t *parts;
    int64_t *ranks;
} parts_args;

TF_ELEMENT(start_part, parts_args)
{
    args->parts[i] = i < TF_GHOSTS ? 0 : (int32_t)i;
}

/* All that is held becomes one set, whose root is ghost 0. */
TF_ELEMENT(merge_parts, parts_args)
{
    const int32_t node = (int32_t)(TF_GHOSTS + i);
    if (tf_node_sink(&args->level, node) > 0)
        tf_unite(args->parts, node, 0);
    TF_FOR_EDGES (edge, &args->level, node)
        if (tf_edge_target(&args->level, edge) < node)
            tf_unite(args->parts, node, tf_edge_target(&args->level, edge));
}

TF_ELEMENT(flag_part, parts_args)
{
    args->ranks[i] = tf_flatten(args->parts, (int32_t)i) == i && i >= TF_GHOSTS;
}

TF_ELEMENT(number_part, parts_args)
{
    args->parts[i] = args->parts[i] ? (int32_t)args->ranks[args->parts[i]] : TF_NO_NODE;
}

/* Sums are taken in two integers of 31 fractional bits each, so that their order does not matter. */
#define LIMB 2147483648.0

typedef struct {
    int32_t size;
    const int32_t *parts;
    double *values; /* NULL: ones */
    bool absolute;
    double largest;
    double *partials;
    int64_t *limbs;
    const double *sizes;
    double *means;
    const double *magnitudes;
    double negligible;
} part_sum_args;

TF_ELEMENT(find_largest, part_sum_args)
{
    double largest = 0;
    TF_FOR_CHUNK (item, i, args->size)
        if (args->parts[TF_GHOSTS + item] != TF_NO_NODE && isfinite(args->values[TF_GHOSTS + item]))
            largest = TF_MAX(largest, fabs(args->values[TF_GHOSTS + item]));
    args->partials[i] = largest;
}

TF_INLINE void flush_limbs(const part_sum_args *args, int64_t part, int64_t limbs[2])
{
    for (int k = 0; k < 2; limbs[k++] = 0)
        if (part != TF_NO_NODE)
            tf_atomic_add(&args->limbs[2 * part + k], limbs[k]);
}

/* Takes 64 nodes, which mostly share their part. What is not finite is left for the solver to find. */
TF_ELEMENT(add_to_parts, part_sum_args)
{
    int32_t part = TF_NO_NODE;
    int64_t limbs[2] = {0, 0};
    for (int64_t node = TF_GHOSTS + 64 * i, end = TF_MIN(node + 64, TF_GHOSTS + (int64_t)args->size);
         node < end; node++) {
        if (args->parts[node] != part)
            flush_limbs(args, part, limbs);
        part = args->parts[node];
        const double value = args->values ? args->values[node] : 1;
        if (part == TF_NO_NODE || !isfinite(value))
            continue;
        const double high = (args->absolute ? fabs(value) : value) / args->largest * LIMB;
        limbs[0] += (int64_t)high;
        limbs[1] += (int64_t)((high - trunc(high)) * LIMB);
    }
    flush_limbs(args, part, limbs);
}

TF_ELEMENT(finish_mean, part_sum_args)
{
    const double sum =
        ((double)args->limbs[2 * i] + (double)args->limbs[2 * i + 1] / LIMB) / LIMB * args->largest;
    args->means[i] = args->sizes ? sum / args->sizes[i] : sum;
}

TF_ELEMENT(rate_imbalance, part_sum_args)
{
    args->partials[i] = fabs(args->means[i]) / (args->magnitudes[i] + args->negligible);
}

typedef struct {
    const int32_t *parts;
    double *values;
    const double *found, *wanted; /* the latter NULL for 0 */
} part_shift_args;

TF_ELEMENT(shift_to_mean, part_shift_args)
{
    const int32_t part = args->parts[TF_GHOSTS + i];
    if (part != TF_NO_NODE)
        args->values[TF_GHOSTS + i] += (args->wanted ? args->wanted[part] : 0) - args->found[part];
}
