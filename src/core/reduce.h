#ifndef TF_REDUCE_H
#define TF_REDUCE_H

#include <tufa/kernel/engine.h>

/* Reduces values in the back end's memory, which it overwrites. The order depends on the count alone. */
tufa_status tf_reduce(tufa_context *context, tufa_reduction reduction, double *values, int64_t count,
                      double *result);

/* The same for each column of a table that is stored row by row. */
tufa_status tf_reduce_rows(tufa_context *context, tufa_reduction reduction, double *values, int64_t rows,
                           int columns, double *results);

#endif
