/* PNG slices. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"

static test_image draw(const tufa_volume *volume, const tufa_volume *mask, tufa_slice *slice)
{
    const test_path path = scratch_path("slice.png");
    ASSERT_OK(volume->context, tufa_volume_save_png(volume, mask, path.text, slice, slice));
    return read_png(path.text);
}

Test(pictures, each_axis_shows_its_layer_the_right_way_up)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = new_volume(context, 3, 9, 7, 5, TUFA_U16);
    const int32_t spot[3] = {6, 2, 1}, *size = volume->array.box.hi;
    uint16_t *next = volume->array.data;
    FOR_EACH_VOXEL(volume)
    {
        *next++ = x == spot[0] && y == spot[1] && z == spot[2];
    }
    for (int axis = 0; axis < 3; axis++) {
        const int across = axis == 0 ? 1 : 0, down = axis == 2 ? 1 : 2;
        const test_image image =
            draw(volume, nullptr, &(tufa_slice){.axis = axis, .layer = spot[axis], .zoom = 3});
        cr_assert(image.width == 3 * size[across] && image.height == 3 * size[down]);
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                cr_assert_eq(brightness_at(&image, x, y) > 0.5, x / 3 == spot[across] && y / 3 == spot[down]);
        free(image.pixels);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

Test(pictures, lightness_rises_evenly_along_the_colour_map)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = new_volume(context, 1, 16, 1, 1, TUFA_I32);
    for (int x = 0; x < 16; x++)
        ((int32_t *)volume->array.data)[x] = x - 4;
    tufa_slice slice = tufa_slice_defaults();
    const test_image image = draw(volume, nullptr, &slice);
    cr_assert(slice.range.lo == -4 && slice.range.hi == 11 && slice.zoom == 50 && slice.layer == 0);
    for (int x = 50; x < image.width; x += 50)
        cr_assert_float_eq(cbrt(brightness_at(&image, x, 0)) - cbrt(brightness_at(&image, x - 50, 0)), 0.047,
                           0.015);
    free(image.pixels);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

BACKEND_TEST(pictures, inactive_and_nonfinite_cells_stand_apart)
{
    tufa_context *context = test_context(backend);
    const tufa_grid_options options = {.box = {{-2, 0, 0}, {3, 1, 3}}};
    const tufa_box active = {{-1, 0, 1}, {3, 1, 2}};
    float values[] = {5, NAN, -INFINITY, 7};
    const tufa_dense array = tufa_dense_make(values, &(tufa_dense_format){.box = active});
    tufa_grid *grid;
    tufa_field *field;
    ASSERT_OK(context, tufa_grid_from_boxes(context, &options, &active, 1, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F32, 2, &field));
    ASSERT_OK(context, tufa_field_import(field, 1, &array));

    const test_path path = scratch_path("field.png");
    tufa_slice slice = {.axis = 2, .layer = TUFA_MIDDLE_LAYER, .component = 1, .zoom = 1};
    ASSERT_OK(context, tufa_field_save_png(field, path.text, &slice, &slice));
    const test_image image = read_png(path.text);
    cr_assert(slice.layer == 1 && slice.range.lo == 5 && slice.range.hi == 7);
    cr_assert(pixel_at(&image, 0, 0) == GREY && pixel_at(&image, 2, 0) == GREEN &&
              pixel_at(&image, 3, 0) == GREEN);
    cr_assert(brightness_at(&image, 1, 0) < 0.05 && brightness_at(&image, 4, 0) > 0.8);
    free(image.pixels);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}

Test(pictures, a_volume_is_inactive_where_it_is_nan_or_masked)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = new_volume(context, 1, 3, 1, 1, TUFA_F64), *mask;
    memcpy(volume->array.data, (double[]){NAN, 1, 2}, 3 * sizeof(double));
    ASSERT_OK(context, tufa_volume_select(volume, &(tufa_range){1, 1}, 1, &mask));
    for (int masked = 0; masked < 2; masked++) {
        const test_image image = draw(volume, masked ? mask : nullptr, &(tufa_slice){.axis = 2, .zoom = 1});
        cr_assert(pixel_at(&image, 0, 0) == GREY && pixel_at(&image, 1, 0) != GREY);
        cr_assert_eq(pixel_at(&image, 2, 0) == GREY, masked);
        free(image.pixels);
    }
    tufa_volume_destroy(mask);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

Test(pictures, a_bad_slice_leaves_an_earlier_file_alone)
{
    static const struct {
        tufa_slice slice;
        const char *words;
    } cases[] = {
        {{.axis = 3}, "axis"},          {{.layer = 4}, "no layer 4"},  {{.component = 1}, "component 1"},
        {{.range = {2, 1}}, "range"},   {{.zoom = 1 << 30}, "limits"}, {{.zoom = -1}, "limits"},
        {{.range = {0, NAN}}, "range"},
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = new_volume(context, 3, 4, 4, 4, TUFA_U8);
    const test_path path = scratch_path("kept.png");
    write_file(path.text, "kept", 4);
    for (int i = 0; i < COUNT_OF(cases); i++)
        ASSERT_FAILS(context, tufa_volume_save_png(volume, nullptr, path.text, &cases[i].slice, nullptr),
                     TUFA_INVALID, cases[i].words);
    char *contents = read_file(path.text, nullptr);
    cr_assert_str_eq(contents, "kept");
    free(contents);
    tufa_volume_destroy(volume);
    cr_assert_eq(tufa_memory_query(context, TUFA_HOST_MEMORY).total.in_use, 0);
    tufa_context_destroy(context);
}
