/* Field algebra for solvers: unchecked, queued where it can be, and with its scratch memory kept. */
#ifndef TF_ALGEBRA_H
#define TF_ALGEBRA_H

#include <tufa/algebra.h>

#include "grid/grid.h"

TUFA_BEGIN_DECLS

/* What sums over a grid's fields need. */
typedef struct {
    uint8_t *skipped; /* a bit for each slot, set for image cells and the gaps between blocks */
    double *partials;
} tf_summer;

TUFA_INLINE bool tf_summer_skips(const tf_summer *summer, int64_t slot)
{
    return summer->skipped[slot >> 3] >> (slot & 7) & 1;
}

/* tf_summer_free gives the memory back, also after a failure. */
tufa_status tf_summer_init(const tufa_grid *grid, tufa_owner owner, tf_summer *summer);
void tf_summer_free(tufa_context *context, tf_summer *summer);

/* Refuses two fields unless they are real and alike. `names` says which they are, as in "x and y". */
tufa_status tf_check_alike(const tufa_field *x, const tufa_field *y, const char *names);

tufa_status tf_field_clear(tufa_field *y);
tufa_status tf_field_axpby(double a, const tufa_field *x, double b, tufa_field *y);
tufa_status tf_field_dot(const tf_summer *summer, const tufa_field *x, const tufa_field *y, double *dot);
tufa_status tf_field_norm(const tf_summer *summer, const tufa_field *x, tufa_norm kind, double *norm);

TUFA_END_DECLS

#endif
