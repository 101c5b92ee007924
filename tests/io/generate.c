/* The generated geometries against their definitions. */
#include <math.h>

#include "files.h"

static tufa_volume *generate(tufa_context *context, tufa_geometry geometry, int dims, const int32_t size[3])
{
    tufa_volume *volume;
    ASSERT_OK(context, tufa_volume_generate(context, geometry, dims, size, &volume));
    cr_assert(volume->boolean);
    return volume;
}

Test(generate, balls_and_shells_hold_the_cells_within_their_radii)
{
    static const struct {
        int dims;
        int32_t size[3], shortest, thickness;
    } boxes[] = {{3, {45, 40, 51}, 40, 16}, {2, {101, 120, 1}, 101, 16}, {3, {12, 13, 14}, 12, 3}};
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int i = 0; i < COUNT_OF(boxes); i++) {
        const int32_t *size = boxes[i].size;
        tufa_volume *ball = generate(context, TUFA_GEOMETRY_BALL, boxes[i].dims, size);
        tufa_volume *shell = generate(context, TUFA_GEOMETRY_SHELL, boxes[i].dims, size);
        int64_t wrong = 0;
        FOR_EACH_VOXEL(ball)
        {
            const double r =
                hypot(hypot(x + 0.5 - size[0] / 2.0, y + 0.5 - size[1] / 2.0), z + 0.5 - size[2] / 2.0);
            const double depth = 0.48 * boxes[i].shortest - r;
            wrong += value_at(ball, x, y, z, 0) != (depth > 0);
            wrong += value_at(shell, x, y, z, 0) != (depth > 0 && depth <= boxes[i].thickness);
        }
        cr_assert_eq(wrong, 0, "box %d", i);
        tufa_volume_destroy(ball);
        tufa_volume_destroy(shell);
    }
    tufa_context_destroy(context);
}

Test(generate, packs_leave_about_a_quarter_open_at_any_size)
{
    static const int32_t sizes[][3] = {{96, 96, 96}, {16, 16, 16}, {70, 9, 33}, {300, 200, 1}};
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        tufa_volume *pack = generate(context, TUFA_GEOMETRY_PACK, sizes[i][2] > 1 ? 3 : 2, sizes[i]);
        const double open = (double)count_value(pack, true) / tufa_box_volume(&pack->array.box);
        cr_assert(open > 0.2 && open <= 0.25, "size %d is %g open", i, open);
        tufa_volume_destroy(pack);
    }
    tufa_context_destroy(context);
}

/* Benchmark figures are comparable only while these cells stay the same. */
Test(generate, cubes_keep_their_checksums)
{
    static const uint64_t checksums[TUFA_GEOMETRY_COUNT] = {88989046875, 41167941479, 34128762852,
                                                            18261355461};
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (tufa_geometry geometry = 0; geometry < TUFA_GEOMETRY_COUNT; geometry++) {
        tufa_volume *volume = generate(context, geometry, 3, (int32_t[]){75, 75, 75});
        uint64_t sum_of_indices = 0;
        FOR_EACH_VOXEL(volume)
        {
            sum_of_indices += value_at(volume, x, y, z, 0) ? x + 75 * (y + 75 * z) : 0;
        }
        cr_assert_eq(sum_of_indices, checksums[geometry], "%s", tufa_geometry_name(geometry));
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}
