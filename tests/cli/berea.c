/* The command on a real rock: the 400^3 Berea sandstone. */
#include <math.h>
#include <stdlib.h>

#include "shell.h"

#define HEAT "run heat --geometry berea.tif --phase 0"

static void unpack_berea(void)
{
    link_data("volumes/berea.zip", "berea.zip");
    cr_assert_eq(run_program("python3", "-m zipfile -e berea.zip .").status, 0);
}

Test(cli_berea, has_its_published_porosity)
{
    unpack_berea();
    const outcome info = tufa_succeeds("info berea.tif --json");
    json_t *object = parse_output(&info);
    const json_t *pores = json_array_get(json_object_get(object, "labels"), 0);
    assert_json(json_object_get(object, "shape"), "[400, 400, 400]");
    assert_json(json_object_get(pores, "value"), "0");
    assert_json(json_object_get(pores, "spans"), "[\"x\", \"y\", \"z\"]");
    cr_assert_float_eq(json_real_value(json_object_get(pores, "fraction")), 0.196453, 1e-6);
    json_decref(object);
}

Test(cli_berea, a_corner_has_its_known_tortuosity)
{
    unpack_berea();
    const outcome ran = tufa_succeeds("tortuosity berea.tif --phase 0 --crop :128,:128,:128 --axis y --json");
    json_t *object = parse_output(&ran);
    const json_t *along_y = json_object_get(json_object_get(object, "axes"), "y");
    cr_assert_float_eq(json_real_value(json_object_get(along_y, "tortuosity")) / 4.60531, 1, 1e-4);
    json_decref(object);
}

static double brightest_pore(const test_image *image, int x)
{
    double brightest = 0;
    for (int y = 0; y < image->height; y++)
        if (pixel_at(image, x, y) != GREY)
            brightest = fmax(brightest, brightness_at(image, x, y));
    return brightest;
}

Test(cli_berea, the_picture_shows_heat_entering_from_the_left)
{
    unpack_berea();
    tufa_succeeds(HEAT " --backend cpu --steps 20 --png heat.png");
    const test_image image = read_png(scratch_path("heat.png").text);
    cr_assert(image.width == 800 && image.height == 800);
    cr_assert_gt(brightest_pore(&image, 0), 0.8);
    cr_assert_lt(brightest_pore(&image, 100), 0.05);
    free(image.pixels);
}

Test(cuda_cli_berea, both_back_ends_give_the_same_field)
{
    tufa_context_destroy(test_context(TUFA_BACKEND_CUDA));
    unpack_berea();
    tufa_exits(0, "back end: cpu", HEAT " --steps 2000 --backend cpu --save cpu.npy");
    tufa_exits(0, "back end: cuda", HEAT " --steps 2000 --save cuda.npy");
    tufa_volume *cpu = read_result("cpu.npy"), *cuda = read_result("cuda.npy");
    int64_t wrong = 0, warm = 0;
    FOR_EACH_VOXEL(cpu)
    {
        const double expected = value_at(cpu, x, y, z, 0), actual = value_at(cuda, x, y, z, 0);
        wrong += isnan(expected) ? !isnan(actual) : !(fabs(actual - expected) < 1e-5);
        warm += expected > 0.5;
    }
    cr_assert_eq(wrong, 0);
    cr_assert_gt(warm, 100000);
    tufa_volume_destroy(cpu);
    tufa_volume_destroy(cuda);
}
