/* tufa info and tufa slice. */
#include <stdlib.h>
#include <string.h>

#include "shell.h"

/* 4 x 3 x 2, with a row of 5s along x and one 9 among zeros. */
static void write_labels(void)
{
    const uint8_t labels[2][3][4] = {[0][1] = {5, 5, 5, 5}, [1][1][2] = 9};
    write_file(scratch_path("labels.raw").text, labels, sizeof labels);
}

#define LABELS "labels.raw --shape 4,3,2 --dtype u8"

Test(cli_info, lists_labels_with_their_fractions_and_spans)
{
    write_labels();
    outcome info = tufa_succeeds("info " LABELS " --crop :,1:3 --phase 5:9 --voxel 1,2,4m --json");
    json_t *object = parse_output(&info);
    assert_json(json_object_get(object, "shape"), "[4, 2, 2]");
    assert_json(json_object_get(object, "voxel_m"), "[1.0, 2.0, 4.0]");
    assert_json(json_object_get(object, "labels"),
                "[{\"value\": 0, \"count\": 11, \"fraction\": 0.6875, \"spans\": [\"x\", \"y\", \"z\"]},"
                " {\"value\": 5, \"count\": 4, \"fraction\": 0.25, \"spans\": [\"x\"]},"
                " {\"value\": 9, \"count\": 1, \"fraction\": 0.0625, \"spans\": []}]");
    assert_json(json_object_get(json_object_get(object, "phase"), "spans"), "[\"x\", \"z\"]");
    json_decref(object);

    info = tufa_succeeds("info " LABELS " --voxel 5.345um");
    cr_assert(strstr(info.out, "4 x 3 x 2") && strstr(info.out, "5.345 um, from --voxel") &&
                  strstr(info.out, "0.166667  x\n"),
              "%s", info.out);
}

Test(cli_info, gives_grey_volumes_a_range_and_a_histogram)
{
    link_data("formats/ij_hyperstack_2c5z_u16.tif", "grey.tif");
    const outcome info = tufa_succeeds("info grey.tif --component 1 --json");
    json_t *object = parse_output(&info);
    assert_json(json_object_get(object, "shape"), "[23, 17, 5]");
    assert_json(json_object_get(object, "labels"), "[]");
    assert_json(json_object_get(object, "voxel_m"), "null");
    assert_json(json_object_get(object, "range"), "[8192.0, 12822.0]");
    cr_assert_eq(json_array_size(json_object_get(object, "histogram")), TUFA_HISTOGRAM_BINS);
    json_decref(object);
    tufa_exits(2, "grey values from 0 to 4630", "run heat --geometry grey.tif");
}

Test(cli_slice, draws_each_axis_with_other_phases_in_grey)
{
    write_labels();
    tufa_exits(0, "layer y = 1, from 5 (dark blue) to 9",
               "slice " LABELS " --phase 5,9 --axis all --zoom 2 -o a.png");
    static const struct {
        const char *name;
        int width, height, nine[2];
    } views[] = {{"a-x.png", 6, 4, {2, 2}}, {"a-y.png", 8, 4, {4, 2}}, {"a-z.png", 8, 6, {4, 2}}};
    for (int axis = 0; axis < 3; axis++) {
        const test_image image = read_png(scratch_path(views[axis].name).text);
        cr_assert(image.width == views[axis].width && image.height == views[axis].height);
        cr_assert_neq(pixel_at(&image, views[axis].nine[0], views[axis].nine[1]), GREY);
        cr_assert_eq(pixel_at(&image, 0, image.height - 1), GREY);
        free(image.pixels);
    }
}

Test(cli_slice, a_saved_field_gives_the_picture_that_the_run_gave)
{
    tufa_succeeds("run gray-scott --geometry pack --size 40,30,20 --steps 50 --save field.npy --png run.png");
    tufa_succeeds("slice field.npy --component 1 -o slice.png");
    cr_assert_eq(run_program("cmp", "run.png slice.png").status, 0);
}
