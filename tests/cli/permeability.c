/* tufa permeability, on volumes whose answers are known in closed form. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "shell.h"

enum {
    LENGTH = 8,
    SIDE = 12, /* of the duct, and the gap of the slit */
    HEIGHT = 16,
    DEPTH = 14,
};

#define DUCT (0.0351442537 * SIDE * SIDE * SIDE * SIDE / (HEIGHT * DEPTH))
#define SLIT (SIDE * SIDE * SIDE / (12.0 * HEIGHT))
#define MILLIDARCY 9.869233e-16

/* Along x, beside one isolated pore. */
static bool duct(int x, int y, int z)
{
    return (y < SIDE && z < SIDE) || (x == 4 && y == 14 && z == 5);
}

static bool slit(int x [[maybe_unused]], int y, int z [[maybe_unused]])
{
    return y < SIDE;
}

static void write_samples(void)
{
    write_mask("duct.npy", 3, (int32_t[]){LENGTH, HEIGHT, DEPTH}, duct);
    write_mask("slit.npy", 3, (int32_t[]){LENGTH, HEIGHT, 4}, slit);
    write_mask("plane.npy", 2, (int32_t[]){LENGTH, HEIGHT, 1}, slit);
}

static json_t *solve(int exit_status, const char *arguments)
{
    write_samples();
    const outcome ran = tufa_exits(exit_status, "", "permeability %s --json", arguments);
    return parse_output(&ran);
}

BACKEND_TEST(cli_permeability, solves_every_axis_and_a_blocked_one_is_an_answer)
{
    write_samples();
    json_t *report = tufa_reports("permeability duct.npy %s", backend_option(backend));
    assert_member_near(report, "porosity", (SIDE * SIDE * LENGTH + 1.0) / (LENGTH * HEIGHT * DEPTH), 1e-12);
    assert_json(json_object_get(report, "sides"), "\"no-slip\"");

    const json_t *open = along(report, "x"), *blocked = along(report, "z");
    assert_json(json_object_get(open, "status"), "\"converged\"");
    assert_member_near(open, "permeability_voxel2", DUCT, 0.02);
    assert_json(json_object_get(open, "permeability_m2"), "null");
    assert_json(json_object_get(open, "permeability_md"), "null");
    cr_assert(number_in(open, "error_estimate") <= 0.005 && number_in(open, "seconds") > 0);
    cr_assert_gt(json_integer_value(json_object_get(open, "steps")), 0);
    assert_json(json_object_get(blocked, "status"), "\"blocked\"");
    assert_json(json_object_get(blocked, "permeability_voxel2"), "0.0");
    json_decref(report);
}

Test(cli_permeability, options_reach_the_solver)
{
    /* The mean over h cell centres exceeds the slit's own by 1 / (2 h^2). */
    static const struct {
        const char *arguments;
        double voxel2, tolerance;
    } cases[] = {
        {"slit.npy --periodic z", SLIT, 0.01},
        {"plane.npy --periodic z --precision f16", SLIT, 0.02},
        {"plane.npy --precision f64 --tolerance 1e-6 --relaxation-time 0.8", SLIT, 0.004},
        {"plane.npy --refine 3 --tolerance 1e-4", SLIT, 0.001},
        {"plane.npy --crop :,:12", SLIT * HEIGHT / SIDE, 0.01},
        {"plane.npy --voxel 1,2,1um", 4 * SLIT, 0.01},
    };
    write_samples();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        json_t *report = tufa_reports("permeability %s --axis x", cases[i].arguments);
        assert_member_near(along(report, "x"), "permeability_voxel2", cases[i].voxel2, cases[i].tolerance);
        json_decref(report);
    }
}

Test(cli_permeability, reports_its_settings)
{
    json_t *report = solve(0, "slit.npy --axis x --periodic xyz --relaxation-time 1.25 --precision f64");
    assert_json(json_object_get(report, "sides"), "\"periodic\"");
    assert_json(json_object_get(along(report, "x"), "precision"), "\"f64\"");
    assert_json(json_object_get(along(report, "x"), "relaxation_time"), "1.25");
    json_decref(report);
    report = solve(0, "slit.npy --periodic z");
    assert_json(json_object_get(report, "sides"), "\"mixed\"");
    assert_json(json_object_get(along(report, "z"), "sides"), "\"no-slip\"");
    json_decref(report);
}

/* At a magic number M, the mean over a slit of h cells is (h^2 - 1 + 8 M) / 12. */
Test(cli_permeability, the_magic_number_moves_the_walls)
{
    static const struct {
        const char *option;
        double magic;
    } cases[] = {{"", 3.0 / 16}, {"--magic 0.05", 0.05}, {"--magic 1", 1}};
    write_samples();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        json_t *report =
            tufa_reports("permeability plane.npy --axis x --crop :,:3 --tolerance 1e-5 %s", cases[i].option);
        assert_member_near(along(report, "x"), "magic", cases[i].magic, 1e-12);
        assert_member_near(along(report, "x"), "permeability_voxel2", (3 * 3 - 1 + 8 * cases[i].magic) / 12,
                           1e-4);
        json_decref(report);
    }
}

Test(cli_permeability, physical_units_come_only_with_a_voxel_size_and_its_origin)
{
    json_t *report = solve(0, "plane.npy --axis x --voxel 2um");
    const double m2 = number_in(along(report, "x"), "permeability_voxel2") * 4e-12;
    assert_member_near(along(report, "x"), "permeability_m2", m2, 1e-12);
    assert_member_near(along(report, "x"), "permeability_md", m2 / MILLIDARCY, 1e-6);
    assert_json(json_object_get(report, "voxel_source"), "\"option\"");
    json_decref(report);

    outcome ran = tufa_exits(0, "back end: cpu", "permeability plane.npy --voxel 2um");
    cr_assert(strstr(ran.out, "2 um, from --voxel") && strstr(ran.out, " mD"), "%s", ran.out);
    ran = tufa_succeeds("permeability plane.npy");
    cr_assert(strstr(ran.out, "voxel unknown") && strstr(ran.out, "voxel^2") && !strstr(ran.out, "mD"), "%s",
              ran.out);
}

Test(cli_permeability, stopping_short_exits_with_1_and_writes_no_field)
{
    json_t *report = solve(1, "duct.npy --axis x --max-steps 4 --save p.npy");
    assert_json(json_object_get(along(report, "x"), "status"), "\"not_converged\"");
    cr_assert_leq(number_in(along(report, "x"), "steps"), 4);
    cr_assert_not(exists("p.npy"));
    json_decref(report);
}

Test(cli_permeability, a_batch_carries_on_past_a_bad_file)
{
    write_file(scratch_path("bad.npy").text, "no volume", 9);
    json_t *report = solve(2, "bad.npy plane.npy --csv table.csv --png p.png");
    assert_member_near(along(json_array_get(json_object_get(report, "files"), 1), "x"), "permeability_voxel2",
                       SLIT, 0.01);
    json_decref(report);
    assert_holds("table.csv", "file,axis,status,permeability_voxel2,permeability_m2,permeability_md,");
    assert_holds("table.csv", "\nbad.npy,,failed,,");
    assert_holds("table.csv", "\nplane.npy,y,blocked,0,,,0.75,0,no-slip,1,f32,");
    cr_assert(exists("p-plane-x.png") && !exists("p-plane-y.png"));
}

Test(cli_permeability, writes_the_pressure_and_the_velocity)
{
    json_decref(solve(0, "plane.npy --axis x --save p.npy --save-velocity u.npy"));
    tufa_volume *pressure = read_result("p.npy"), *velocity = read_result("u.npy");
    for (int x = 0; x < LENGTH; x++)
        cr_assert_float_eq(value_at(pressure, x, 3, 0, 0), 1 - (x + 0.5) / LENGTH, 0.01);
    for (int y = 0; y < SIDE; y++) {
        const double share = (y + 0.5) / SIDE;
        cr_assert_float_eq(value_at(velocity, 2, y, 0, 0), 6 * share * (1 - share) * HEIGHT / SIDE, 0.02);
    }
    cr_assert(isnan(value_at(velocity, 2, SIDE, 0, 0)));
    tufa_volume_destroy(pressure);
    tufa_volume_destroy(velocity);
}

Test(cli_permeability, a_layer_counts_voxels_also_on_a_refined_grid)
{
    json_decref(
        solve(0, "duct.npy --axis x --crop :4,8:,8: --refine 2 --png-velocity u.png --layer 4 --zoom 1"));
    const test_image image = read_png(scratch_path("u.png").text);
    cr_assert(image.width == 8 && image.height == 16 && pixel_at(&image, 1, 1) == GREY);
    free(image.pixels);
}

Test(cli_permeability, bad_input_is_refused_and_loses_nothing)
{
    static const char *const cases[][2] = {
        {"", "usage"},
        {"absent.tif --json --csv old.csv", "absent.tif"},
        {"duct.npy --phase 7", "no cell is in the phase"},
        {"duct.npy --tolerance 1", "between 0 and 1"},
        {"duct.npy --max-steps 0", "from 1"},
        {"duct.npy --refine 0", "from 1"},
        {"duct.npy --relaxation-time 0.5", "above 0.5"},
        {"duct.npy --relaxation-time 2e4 --csv old.csv", "up to 10000"},
        {"duct.npy --magic 2 --csv old.csv", "from 0.01 to 1"},
        {"duct.npy --precision u8", "f16, f32 or f64"},
        {"plane.npy --axis z", "no z axis"},
        {"duct.npy --png a.png --layer 99", "no layer 99"},
        {"duct.npy --axis x --save-velocity duct.npy", "named twice"},
    };
    write_samples();
    write_file(scratch_path("old.csv").text, "kept", 4);
    for (int i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(tufa_exits(2, cases[i][1], "permeability %s", cases[i][0]).out[0], '\0');
    assert_holds("old.csv", "kept");
    tufa_exits(2, "too many", "permeability duct.npy --axis x --refine 2000");
}
