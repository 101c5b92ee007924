/* Creating, cropping and thresholding volumes, and raw files. */
#include <math.h>
#include <string.h>

#include "files.h"

Test(volume, belongs_to_the_pool_and_outlives_its_context_handle)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = new_volume(context, 3, 30, 20, 10, TUFA_U16);
    cr_assert_geq(tufa_memory_query(context, TUFA_HOST_MEMORY).by_owner[TUFA_OWNER_VOLUME].in_use, 12000);
    tufa_context_destroy(context);
    memset(volume->array.data, 0, 12000);
    cr_assert_eq(count_value(volume, 0), 6000);
    tufa_volume_destroy(volume);
}

Test(volume, refuses_impossible_sizes)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const int32_t empty[3] = {4, 0, 4}, vast[3] = {1 << 29, 1 << 29, 1 << 29};
    tufa_volume *volume;
    ASSERT_FAILS(context, tufa_volume_create(context, 3, empty, TUFA_U8, 1, &volume), TUFA_INVALID,
                 "along y");
    ASSERT_FAILS(context, tufa_volume_create(context, 4, empty, TUFA_U8, 1, &volume), TUFA_INVALID,
                 "dimensions");
    ASSERT_FAILS(context, tufa_volume_create(context, 3, vast, TUFA_F64, 9, &volume), TUFA_OUT_OF_MEMORY, "");
    cr_assert_null(volume);
    tufa_context_destroy(context);
}

Test(volume, crops_half_open_ranges)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *whole = new_volume(context, 3, 7, 6, 5, TUFA_I32), *part;
    int32_t *next = whole->array.data;
    FOR_EACH_VOXEL(whole)
    {
        *next++ = x + 10 * y + 100 * z;
    }
    whole->voxel[2] = 2e-6;

    ASSERT_OK(context, tufa_volume_crop(whole, &(tufa_box){{1, 2, 3}, {7, 4, 4}}, &part));
    assert_extents(part, 3, 6, 2, 1);
    FOR_EACH_VOXEL(part)
    {
        cr_assert_eq(value_at(part, x, y, z, 0), 321 + x + 10 * y);
    }
    cr_assert_eq(part->voxel[2], 2e-6);
    tufa_volume_destroy(part);
    ASSERT_FAILS(context, tufa_volume_crop(whole, &(tufa_box){{0, 0, 0}, {7, 7, 5}}, &part), TUFA_INVALID,
                 "0:7 along y");
    tufa_volume_destroy(whole);
    tufa_context_destroy(context);
}

Test(volume, selects_ranges_with_both_ends_in_every_type)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (tufa_type type = 0; type < TUFA_TYPE_COUNT; type++) {
        tufa_volume *volume = new_volume(context, 1, 100, 1, 1, type), *mask;
        for (int x = 0; x < 100; x++)
            tufa_value_store((char *)volume->array.data + x * tufa_type_size(type), type, x);
        ASSERT_OK(context, tufa_volume_select(volume, (tufa_range[]){{3, 3}, {50, 60}}, 2, &mask));
        FOR_EACH_VOXEL(mask)
        {
            cr_assert_eq(value_at(mask, x, y, z, 0), x == 3 || (x >= 50 && x <= 60), "%s",
                         tufa_type_name(type));
        }
        tufa_volume_destroy(mask);
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

Test(volume, selects_a_float_by_its_decimal_value_and_never_nan)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = new_volume(context, 1, 3, 1, 1, TUFA_F32), *mask;
    memcpy(volume->array.data, (float[]){0.1f, NAN, 0.2f}, 3 * sizeof(float));
    ASSERT_OK(context, tufa_volume_select(volume, &(tufa_range){-INFINITY, 0.1}, 1, &mask));
    cr_assert_arr_eq(mask->array.data, "\1\0\0", 3);
    tufa_volume_destroy(mask);
    ASSERT_FAILS(context, tufa_volume_select(volume, &(tufa_range){2, 1}, 1, &mask), TUFA_INVALID, "2:1");
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

Test(volume, reads_raw_files_of_exactly_the_right_size)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const test_path path = scratch_path("values.raw");
    write_file(path.text, "\1\0\2\0\3\0\4\0\5\0\0\1", 12);
    tufa_volume *volume;
    ASSERT_OK(context, tufa_volume_read_raw(context, path.text, 2, (int32_t[]){3, 2, 1}, TUFA_U16, &volume));
    cr_assert(value_at(volume, 0, 1, 0, 0) == 4 && value_at(volume, 2, 1, 0, 0) == 256);
    tufa_volume_destroy(volume);
    ASSERT_FAILS(context, tufa_volume_read_raw(context, path.text, 2, (int32_t[]){3, 2, 1}, TUFA_U8, &volume),
                 TUFA_INVALID, "6 bytes, but the file has 12");
    ASSERT_FAILS(context, tufa_volume_read(context, path.text, &volume), TUFA_INVALID, "shape and type");
    ASSERT_FAILS(context, tufa_volume_read(context, scratch_path("").text, &volume), TUFA_INVALID, "regular");
    ASSERT_FAILS(context, tufa_volume_read(context, scratch_path("absent").text, &volume), TUFA_INVALID,
                 "absent");
    tufa_context_destroy(context);
}
