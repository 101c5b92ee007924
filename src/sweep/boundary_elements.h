/* The cells of labelled regions. */
#include <math.h>
#include <string.h>

#include "core/element.h"
#include "grid/grid.h"
#include "grid/pass.h"

typedef struct {
    tf_boundaries boundaries;
    const double *pins; /* this component's, `stride` apart */
    int stride;
    tufa_type type;
    char *values, *spare;
} pin_args;

TF_ELEMENT(pin_slot, pin_args)
{
    if (!tf_region_code(&args->boundaries, i))
        return;
    const int size = tufa_type_size(args->type);
    const double pin = args->pins[(int64_t)args->boundaries.labels[i] * args->stride];
    if (!isnan(pin))
        tufa_value_store(args->values + i * size, args->type, pin);
    memcpy(args->spare + i * size, args->values + i * size, (size_t)size);
}
