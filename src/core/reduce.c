#include "core/reduce.h"

#include "core/reduce_elements.h"

enum {
    FAN_IN = 32,
};

tufa_status tf_reduce(tufa_context *context, tufa_reduction reduction, double *values, int64_t count,
                      double *result)
{
    *result = tufa_reduction_identity_(reduction);
    fold_args args = {.reduction = reduction, .values = values, .count = count};
    for (; args.count > 1; args.count = args.kept) {
        args.kept = tf_divide_up(args.count, FAN_IN);
        TF_TRY(TF_FOR_EACH(context, fold_values, args.kept, &args));
    }
    return count ? context->backend->copy(context, result, values, sizeof *result) : TUFA_OK;
}
