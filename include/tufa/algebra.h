/* Fields as vectors: each component of each active cell is an entry. The fields in one call hold float or
 * double, and have the same grid, type and number of components. One field may be given twice.
 *
 * All arithmetic is in double. Sums give the same bits at any thread count. */
#ifndef TUFA_ALGEBRA_H
#define TUFA_ALGEBRA_H

#include <tufa/field.h>

TUFA_BEGIN_DECLS

typedef enum {
    TUFA_NORM_1,   /* the sum of magnitudes */
    TUFA_NORM_2,   /* the root of the sum of squares, also where those overflow or underflow */
    TUFA_NORM_MAX, /* the largest magnitude */
} tufa_norm;

/* y = x. */
tufa_status tufa_field_copy(const tufa_field *x, tufa_field *y);

/* y = a y. */
tufa_status tufa_field_scale(double a, tufa_field *y);

/* y = a x + y. */
tufa_status tufa_field_axpy(double a, const tufa_field *x, tufa_field *y);

/* y = a x + b y. Here and above, a term whose factor is 0 is left out, even if its field holds NaN. */
tufa_status tufa_field_axpby(double a, const tufa_field *x, double b, tufa_field *y);

/* The sum of the products of x's and y's entries. */
tufa_status tufa_field_dot(const tufa_field *x, const tufa_field *y, double *dot);

/* A norm of x: NaN if any entry is, and 0 on a grid without cells. */
tufa_status tufa_field_norm(const tufa_field *x, tufa_norm kind, double *norm);

TUFA_END_DECLS

#endif
