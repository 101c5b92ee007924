/* tufa tortuosity, on volumes whose answers are known in closed form. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "shell.h"

enum {
    WIDTH = 8,
    HEIGHT = 6,
    DEPTH = 4,
};

typedef int (*labeller)(int x, int y, int z);

/* Label 1 is a duct along x with a quarter of the cross-section, and one isolated pore. */
static int duct(int x, int y, int z)
{
    return (y < 3 && z < 2) || (x == 4 && y == 4 && z == 3);
}

/* Labels 1 and 2 each fill half of x. */
static int layers(int x, int y [[maybe_unused]], int z [[maybe_unused]])
{
    return x < WIDTH / 2 ? 1 : 2;
}

/* Two half ducts along x, which meet only across the y faces. */
static int wrapped_duct(int x, int y, int z)
{
    return z == 0 && ((y == 0 && x <= 4) || (y == HEIGHT - 1 && x >= 4));
}

static void write_sample(const char *name, labeller label)
{
    uint8_t values[DEPTH * HEIGHT * WIDTH];
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = label(i % WIDTH, i / WIDTH % HEIGHT, i / WIDTH / HEIGHT);
    if (strstr(name, ".raw"))
        write_file(scratch_path(name).text, values, sizeof values);
    else
        write_npy(scratch_path(name).text, "{'descr': '|u1', 'fortran_order': False, 'shape': (4, 6, 8)}",
                  values, sizeof values);
}

static json_t *solve(int exit_status, const char *arguments)
{
    const outcome ran = tufa_exits(exit_status, "", "tortuosity %s --json", arguments);
    return parse_output(&ran);
}

static void assert_near(const json_t *object, const char *key, double expected)
{
    assert_member_near(object, key, expected, 1e-4);
}

static void assert_along_x(const char *arguments, const char *key, double expected)
{
    json_t *report = solve(0, arguments);
    assert_near(along(report, "x"), key, expected);
    json_decref(report);
}

BACKEND_TEST(cli_tortuosity, solves_every_axis_and_a_blocked_one_is_an_answer)
{
    write_sample("duct.npy", duct);
    json_t *report = tufa_reports("tortuosity duct.npy --phase 1 %s", backend_option(backend));
    assert_json(json_object_get(report, "convention"), "\"face\"");
    assert_json(json_object_get(report, "voxel_m"), "null");
    assert_near(report, "porosity", 49.0 / 192);
    assert_near(report, "connected_porosity", 0.25);

    const json_t *open = along(report, "x"), *blocked = along(report, "z");
    assert_json(json_object_get(open, "status"), "\"converged\"");
    assert_near(open, "tortuosity", 49.0 / 48);
    assert_near(open, "relative_diffusivity", 0.25);
    assert_near(open, "formation_factor", 4);
    cr_assert(json_is_real(json_object_get(open, "error_estimate")) &&
              json_is_real(json_object_get(open, "seconds")) &&
              json_is_integer(json_object_get(open, "iterations")));
    assert_json(json_object_get(blocked, "status"), "\"blocked\"");
    assert_json(json_object_get(blocked, "tortuosity"), "null");
    assert_json(json_object_get(blocked, "relative_diffusivity"), "0.0");
    assert_json(json_object_get(blocked, "connected_porosity"), "0.0");
    json_decref(report);
}

Test(cli_tortuosity, options_reach_the_solver)
{
    write_sample("duct.npy", duct);
    write_sample("duct.raw", duct);
    write_sample("layers.npy", layers);
    write_sample("wrapped.npy", wrapped_duct);
    assert_along_x("duct.npy --phase 1 --convention center", "tortuosity", 1);
    assert_along_x("duct.npy --phase 1 --crop :,0:3", "relative_diffusivity", 0.5);
    assert_along_x("duct.raw --phase 1 --shape 8,6,4 --dtype u8", "formation_factor", 4);
    assert_along_x("layers.npy --diffusivity 1=1,2=0.25", "relative_diffusivity", 0.4);
    assert_along_x("layers.npy --diffusivity 1=1 --diffusivity 2=0.25", "tortuosity", 0.625 / 0.4);
    assert_along_x("layers.npy --diffusivity 2=0.25 --phase 1:2", "relative_diffusivity", 0.4);
    /* Eight cells' resistance along x, and one step along y, whose own goes with the square of its length. */
    assert_along_x("wrapped.npy --phase 1 --periodic y", "formation_factor", 24.0 * 9 / 8);
    assert_along_x("wrapped.npy --phase 1 --periodic y --voxel 1,2,1um", "formation_factor", 24.0 * 12 / 8);
}

Test(cli_tortuosity, tells_people_what_it_used)
{
    write_sample("duct.npy", duct);
    const outcome ran = tufa_exits(0, "back end: cpu", "tortuosity duct.npy --phase 1,9 --voxel 2um");
    cr_assert(strstr(ran.out, "voxel 2 x 2 x 2 um, from --voxel") &&
                  strstr(ran.out, "x: tortuosity 1.0208") && strstr(ran.out, "blocked"),
              "%s", ran.out);
    cr_assert(strstr(ran.err, "duct.npy has no cell of value 9"), "%s", ran.err);
}

Test(cli_tortuosity, a_boolean_plane_has_two_axes_and_needs_no_phase)
{
    write_npy(scratch_path("plane.npy").text, "{'descr': '|b1', 'fortran_order': False, 'shape': (2, 3)}",
              "\1\1\1\1\1\1", 6);
    json_t *report = solve(0, "plane.npy --periodic xyz --png-flux flux.png");
    cr_assert_eq(json_object_size(json_object_get(report, "axes")), 2);
    assert_near(along(report, "y"), "tortuosity", 1);
    cr_assert(exists("flux-y.png") && !exists("flux-z.png"));
    json_decref(report);
    tufa_exits(2, "no z axis", "tortuosity plane.npy --axis z");
}

Test(cli_tortuosity, stopping_short_exits_with_1_and_writes_no_field)
{
    tufa_succeeds("run heat --geometry pack --size 48 --steps 0 --save pack.npy --backend cpu");
    json_t *report =
        solve(1, "pack.npy --phase 0:1 --axis x --max-iterations 1 --tolerance 1e-8 --save c.npy");
    assert_json(json_object_get(along(report, "x"), "status"), "\"not_converged\"");
    assert_json(json_object_get(along(report, "x"), "iterations"), "1");
    cr_assert_not(exists("c.npy"));
    json_decref(report);
}

Test(cli_tortuosity, a_batch_carries_on_past_a_bad_file)
{
    write_file(scratch_path("=bad.npy").text, "no volume", 9);
    write_sample("a,\"b\".npy", duct);
    write_sample("\xe9.npy", layers);
    json_t *report = solve(2, "=bad.npy a,\"b\".npy \xe9.npy --phase 1 --axis x --voxel 2mm --csv table.csv");
    const json_t *files = json_object_get(report, "files");
    cr_assert_eq(json_array_size(files), 3);
    cr_assert(json_is_string(json_object_get(json_array_get(files, 0), "error")));
    assert_near(along(json_array_get(files, 1), "x"), "formation_factor", 4);
    json_decref(report);

    assert_holds("table.csv", "file,axis,status,tortuosity,relative_diffusivity,");
    assert_holds("table.csv", ",error\n\"'=bad.npy\",,failed,,");
    assert_holds("table.csv", "\n\"a,\"\"b\"\".npy\",x,converged,1.0208");
    assert_holds("table.csv", ",0.002,0.002,0.002,option,\n?.npy,x,blocked,,0,,0.5,0,face,");
}

Test(cli_tortuosity, writes_the_concentration_and_the_flux)
{
    write_sample("duct.npy", duct);
    tufa_succeeds("tortuosity duct.npy --phase 1 --axis x --save c.npy --save-flux j.npy --png c.png --layer "
                  "0 --zoom 1");
    tufa_volume *concentration = read_result("c.npy"), *flux = read_result("j.npy");
    for (int x = 0; x < WIDTH; x++) {
        cr_assert_float_eq(value_at(concentration, x, 1, 1, 0), 1 - (x + 0.5) / WIDTH, 1e-4);
        cr_assert_float_eq(value_at(flux, x, 1, 1, 0), 1.0 / WIDTH, 1e-4);
    }
    cr_assert(isnan(value_at(concentration, 4, 4, 3, 0)));
    tufa_volume_destroy(concentration);
    tufa_volume_destroy(flux);

    const test_image image = read_png(scratch_path("c.png").text);
    cr_assert(image.width == WIDTH && image.height == HEIGHT && pixel_at(&image, 0, HEIGHT - 1) == GREY);
    cr_assert_gt(brightness_at(&image, 0, 0), brightness_at(&image, WIDTH - 1, 0));
    free(image.pixels);
}

Test(cli_tortuosity, outputs_are_named_by_file_and_axis)
{
    cr_assert_eq(mkdir(scratch_path("more").text, 0700), 0);
    write_sample("duct.npy", duct);
    write_sample("layers.npy", layers);
    write_sample("more/duct.npy", duct);
    tufa_exits(0, "no fields to write along y", "tortuosity duct.npy layers.npy --phase 1:2 --save c.npy");
    cr_assert(exists("c-duct-x.npy") && !exists("c-duct-y.npy") && exists("c-layers-z.npy"));
    tufa_succeeds("tortuosity duct.npy more/duct.npy --phase 1 --axis x --png c.png");
    cr_assert(exists("c-1-duct.png") && exists("c-2-duct.png"));
}

Test(cli_tortuosity, bad_input_is_refused_and_loses_nothing)
{
    static const char *const cases[][2] = {
        {"", "usage"},
        {"absent.tif --phase 1 --json --csv old.csv", "absent.tif"},
        {"c-x.npy --csv old.csv", "has the labels 0"},
        {"c-x.npy --phase 7", "no cell is in the phase"},
        {"c-x.npy --diffusivity 1", "--diffusivity takes"},
        {"c-x.npy --diffusivity 1=-2", "--diffusivity takes"},
        {"c-x.npy --diffusivity 1=0", "nothing conducts"},
        {"c-x.npy --convention edge", "face or centre"},
        {"c-x.npy --tolerance 0", "between 0 and 1"},
        {"c-x.npy --max-iterations 0", "from 1"},
        {"c-x.npy --phase 1 --png a.png --layer 9", "no layer 9"},
        {"c-x.npy --phase 1 --save ./c.npy", "named twice"},
        {"c-x.npy --phase 1 --save a.npy --save-flux ./a.npy", "named twice"},
        {"old.csv --phase 1 --csv ./old.csv", "named twice"},
        {"--phase 1 --csv c-x.npy other.npy", "a volume's name"},
        {"--phase 1 --csv rock.zip c-x.npy", "would hold a .csv"},
        {"--phase 1 --axis x --save c-x.npy other.npy", "looks like a sample"},
    };
    write_sample("c-x.npy", duct);
    write_file(scratch_path("old.csv").text, "kept", 4);
    for (int i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(tufa_exits(2, cases[i][1], "tortuosity %s", cases[i][0]).out[0], '\0');
    cr_assert_eq(tufa_exits(1, "cannot write no/c", "tortuosity c-x.npy --phase 1 --save no/c.npy").out[0],
                 '\0');
    assert_holds("old.csv", "kept");
    assert_along_x("c-x.npy --phase 1", "formation_factor", 4);
}
