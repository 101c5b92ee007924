#include "core/reduce.h"

#include "core/reduce_elements.h"

enum {
    FAN_IN = 32,
};

tufa_status tf_reduce_rows(tufa_context *context, tufa_reduction reduction, double *values, int64_t rows,
                           int columns, double *results)
{
    for (int column = 0; column < columns; column++)
        results[column] = tufa_reduction_identity_(reduction);
    fold_args args = {.reduction = reduction, .values = values, .count = rows * columns};
    for (; args.count > columns; args.count = args.kept) {
        args.kept = tf_divide_up(args.count / columns, FAN_IN) * columns;
        TF_TRY(TF_FOR_EACH(context, fold_values, args.kept, &args));
    }
    return rows ? context->backend->copy(context, results, values, (size_t)columns * sizeof *results)
                : TUFA_OK;
}

tufa_status tf_reduce(tufa_context *context, tufa_reduction reduction, double *values, int64_t count,
                      double *result)
{
    return tf_reduce_rows(context, reduction, values, count, 1, result);
}
