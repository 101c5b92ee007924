/* Helpers for code that walks volumes. */
#ifndef TF_VOLUME_H
#define TF_VOLUME_H

#include <tufa/volume.h>

#include "core/context.h"

#define TF_HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* TUFA_INVALID unless the volume has this component. */
tufa_status tf_volume_check_component(const tufa_volume *volume, int component);

/* The first value of a row. The rest of the component follows it without gaps. */
static inline char *tf_volume_row(const tufa_volume *volume, int64_t y, int64_t z, int component)
{
    const int64_t *strides = volume->array.strides;
    return (char *)volume->array.data + y * strides[1] + z * strides[2] + component * strides[3];
}

/* Which of `bins` equal parts of a range is nearest to a value. Halving keeps the differences finite. */
static inline int tf_range_bin(tufa_range range, double value, int bins)
{
    return (int)tufa_value_clamp((value / 2 - range.lo / 2) / (range.hi / 2 - range.lo / 2) * bins, 0,
                                 bins - 1);
}

/* Passes on a status; after a failure, destroys the half-made volume first. */
static inline tufa_status tf_volume_keep_if_ok(tufa_status status, tufa_volume **volume)
{
    if (status != TUFA_OK) {
        tufa_volume_destroy(*volume);
        *volume = nullptr;
    }
    return status;
}

#endif
