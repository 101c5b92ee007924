/* The range and spread of a volume's values. */
#include <math.h>

#include <tufa/census.h>

#include "io/volume.h"

tufa_status tufa_volume_histogram(const tufa_volume *volume, int component, tufa_histogram *histogram)
{
    TF_TRY(tf_volume_check_component(volume, component));
    const tufa_type type = volume->array.type;
    const int64_t cells = tufa_box_volume(&volume->array.box), size = tufa_type_size(type);
    const char *values = tf_volume_row(volume, 0, 0, component);

    double lo = INFINITY, hi = -INFINITY;
#pragma omp parallel for num_threads(volume->context->threads) reduction(min : lo) reduction(max : hi)
    for (int64_t i = 0; i < cells; i++) {
        const double value = tufa_value_load(values + i * size, type);
        if (isfinite(value)) {
            lo = TF_MIN(lo, value);
            hi = TF_MAX(hi, value);
        }
    }

    *histogram = (tufa_histogram){.range = {lo, hi}, .nonfinite = cells};
    int64_t *counts = histogram->counts;
#pragma omp parallel for num_threads(volume->context->threads) reduction(+ : counts[ : TUFA_HISTOGRAM_BINS])
    for (int64_t i = 0; i < cells; i++) {
        const double value = tufa_value_load(values + i * size, type);
        if (isfinite(value))
            counts[tf_range_bin(histogram->range, value, TUFA_HISTOGRAM_BINS)]++;
    }
    for (int bin = 0; bin < TUFA_HISTOGRAM_BINS; bin++)
        histogram->nonfinite -= counts[bin];
    return TUFA_OK;
}
