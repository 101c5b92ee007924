/* Labels, spans and histograms. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"

/* Spreads from the low face, one cell at a time, until nothing changes. */
static bool spans_by_flooding(const tufa_volume *volume, double label, int axis)
{
    const int32_t *size = volume->array.box.hi;
    const int64_t step[3] = {1, size[0], size[0] * size[1]};
    bool *wet = test_allocate(tufa_box_volume(&volume->array.box), sizeof *wet), spans = false;
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_VOXEL(volume)
        {
            const int32_t at[3] = {x, y, z};
            bool *cell = wet + x + y * step[1] + z * step[2], reached = at[axis] == 0;
            for (int a = 0; a < 3; a++)
                reached |= (at[a] > 0 && cell[-step[a]]) || (at[a] < size[a] - 1 && cell[step[a]]);
            if (reached && !*cell && value_at(volume, x, y, z, 0) == label) {
                *cell = changed = true;
                spans |= at[axis] == size[axis] - 1;
            }
        }
    }
    free(wet);
    return spans;
}

/* Three labels whose fractions lie about the thresholds of percolation, where paths wind most. */
static tufa_volume *random_labels(tufa_context *context, uint64_t *seed)
{
    const tufa_type type = random_bits(seed) % TUFA_TYPE_COUNT;
    int32_t size[3];
    for (int axis = 0; axis < 3; axis++)
        size[axis] = 1 + (int32_t)(random_bits(seed) % 18);
    tufa_volume *volume =
        new_volume(context, 1 + (int)(random_bits(seed) % 3), size[0], size[1], size[2], type);
    const double first = 0.3 + 0.4 * random_fraction(seed);
    for (int64_t i = 0; i < tufa_box_volume(&volume->array.box); i++)
        tufa_value_store((char *)volume->array.data + i * tufa_type_size(type), type,
                         random_fraction(seed) < first ? 9
                         : random_fraction(seed) < 0.6 ? 0
                                                       : 4);
    return volume;
}

Test(census, matches_flooding_on_random_volumes)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        tufa_volume *volume = random_labels(context, &seed);
        tufa_census census;
        ASSERT_OK(context, tufa_volume_census(volume, 0, &census));
        int64_t cells = 0;
        for (const tufa_label *label = census.labels; label < census.labels + census.count; label++) {
            cr_assert(label == census.labels || label[-1].value < label->value);
            cr_assert_eq(label->count, count_value(volume, label->value));
            for (int axis = 0; axis < 3; axis++)
                cr_assert_eq(label->spans[axis],
                             axis < volume->dims && spans_by_flooding(volume, label->value, axis),
                             "trial %d, label %g, axis %d", trial, label->value, axis);
            cells += label->count;
        }
        cr_assert_eq(cells, tufa_box_volume(&volume->array.box));
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

Test(census, joins_both_zeros_and_leaves_nan_out)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = new_volume(context, 2, 3, 2, 1, TUFA_F64);
    memcpy(volume->array.data, (double[]){0.0, -0.0, 0.0, NAN, NAN, INFINITY}, 6 * sizeof(double));
    tufa_census census;
    ASSERT_OK(context, tufa_volume_census(volume, 0, &census));
    cr_assert(census.count == 1 && census.labels[0].count == 3);
    cr_assert(census.labels[0].spans[0] && !census.labels[0].spans[1]);
    ASSERT_FAILS(context, tufa_volume_census(volume, 1, &census), TUFA_INVALID, "component 1");
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

Test(census, gives_grey_volumes_a_histogram_and_no_labels)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = new_volume(context, 1, 162, 1, 1, TUFA_F32);
    for (int x = 0; x < 162; x++)
        ((float *)volume->array.data)[x] = x < 161 ? x - 20 : NAN;
    tufa_census census;
    tufa_histogram histogram;
    ASSERT_OK(context, tufa_volume_census(volume, 0, &census));
    ASSERT_OK(context, tufa_volume_histogram(volume, 0, &histogram));
    cr_assert_eq(census.count, 0);
    cr_assert(histogram.range.lo == -20 && histogram.range.hi == 140 && histogram.nonfinite == 1);
    for (int bin = 0; bin < TUFA_HISTOGRAM_BINS; bin++)
        cr_assert_eq(histogram.counts[bin], bin < TUFA_HISTOGRAM_BINS - 1 ? 10 : 11);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
