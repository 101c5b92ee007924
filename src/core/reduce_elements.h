/* One level of a reduction tree. */
#include <tufa/kernel/engine.h>

#include "core/element.h"

typedef struct {
    tufa_reduction reduction;
    double *values;
    int64_t count, kept;
} fold_args;

TF_ELEMENT(fold_values, fold_args)
{
    double result = args->values[i];
    for (int64_t other = i + args->kept; other < args->count; other += args->kept)
        result = tufa_reduction_combine_(args->reduction, result, args->values[other]);
    args->values[i] = result;
}
