/* Starts the reductions. Blocks that hold only image cells keep this value. */
#include <tufa/kernel/engine.h>

#include "core/element.h"

typedef struct {
    tufa_stencil_spec spec;
    int64_t blocks;
    double *partials;
} partial_args;

TF_ELEMENT(clear_partial, partial_args)
{
    args->partials[i] = tufa_reduction_identity_(args->spec.reductions[i / args->blocks]);
}
