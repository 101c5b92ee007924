/* Copies the inputs into the list's order, so that one load finds all of a neighbour's. */
#include <tufa/dense.h>

#include "core/element.h"
#include "pairs/pass.h"

typedef struct {
    const void *values; /* NULL: all are `otherwise` */
    tufa_type type;
    double otherwise;
} pair_source;

typedef struct {
    tufa_points points;
    int stride;
    pair_source sources[TUFA_MAX_PAIR_INPUTS];
    void *inputs;
} pair_inputs_args;

TF_ELEMENT(collect_pair_inputs, pair_inputs_args)
{
    const int64_t slot = tufa_point_slot(&args->points, (int32_t)i);
    for (int f = 0; f < args->stride; f++) {
        const pair_source *source = &args->sources[f];
        double value = source->otherwise;
        if (source->values)
            value = tufa_value_load((const char *)source->values + slot * tufa_type_size(source->type),
                                    source->type);
        if (args->points.wide)
            ((double *)args->inputs)[i * args->stride + f] = value;
        else
            ((float *)args->inputs)[i * args->stride + f] = (float)value;
    }
}
