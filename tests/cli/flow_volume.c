/* tufa run flow through a volume: against Poiseuille's law, and on geometry that could upset its defaults. */
#include <math.h>
#include <stdlib.h>

#include "shell.h"

enum {
    GAP = 10,
    LENGTH = 20,
};

/* Along z, beside a pore that is open to the low face only. */
static bool slit(int x, int y, int z)
{
    return y < GAP || (x == 0 && y == GAP + 1 && z < 3);
}

static void write_slit(void)
{
    write_mask("slit.npy", 3, (int32_t[]){2, GAP + 3, LENGTH}, slit);
}

#define SLIT "run flow --geometry slit.npy --axis z --set viscosity=0.1"

BACKEND_TEST(cli_flow_volume, each_way_of_driving_gives_poiseuille_flow)
{
    static const char *const drives[] = {
        "--periodic x --set pressure_drop=2e-4", "--periodic x --set force=1e-5",
        "--periodic xz --set force=0,0,1e-5",    "--periodic xz --set pressure_drop=2e-4",
        "--periodic x --set velocity=8.333e-4",  "--periodic x --set reynolds=0.16667",
    };
    write_slit();
    const double mean = 1e-5 * GAP * GAP / (12 * 0.1);
    for (int i = 0; i < COUNT_OF(drives); i++) {
        json_t *report = tufa_reports(SLIT " %s %s", drives[i], backend_option(backend));
        assert_json(json_object_get(report, "status"), "\"steady\"");
        assert_member_near(report, "flow_rate", mean * 2 * GAP, 0.01);
        assert_member_near(report, "max_speed", 1.5 * mean, 0.03);
        if (i < 2)
            assert_member_near(report, "reynolds", mean * 2 * GAP / 0.1, 0.01);
        json_decref(report);
    }
}

Test(cli_flow_volume, pores_off_the_path_are_left_out_and_pictures_hold_the_axis)
{
    write_slit();
    tufa_exits(0, "left out: 3 cells", SLIT " --periodic x --save u.npy --png u.png --zoom 1");
    tufa_volume *velocity = read_result("u.npy");
    cr_assert(isnan(value_at(velocity, 0, GAP + 1, 0, 2)) && value_at(velocity, 0, 4, 0, 2) > 0);
    tufa_volume_destroy(velocity);
    const test_image image = read_png(scratch_path("u.png").text);
    cr_assert(image.width == 2 && image.height == LENGTH);
    free(image.pixels);
    tufa_exits(0, "400 active cells", "run flow --case volume --init u.npy --axis z --steps 2");
}

static bool pinhole(int x, int y, int z [[maybe_unused]])
{
    return x != 8 || y == 8;
}

static bool speck(int x, int y, int z)
{
    return x != 4 || y != 4 || z != 0;
}

static bool wide_orifice(int x, int y, int z [[maybe_unused]])
{
    return x != 8 || y > 2;
}

Test(cli_flow_volume, the_default_driving_is_gentle_in_any_geometry)
{
    static const char *const geometries[] = {
        "full --size 12",
        "full --size 3,40",
        "full --size 60,2",
        "pack --size 20",
        "pack --size 20 --periodic xyz",
        "pack --size 20 --set reynolds=1",
        "pinhole.npy",
        "pinhole.npy --set reynolds=1",
        "orifice.npy --periodic xy",
        "speck.npy --periodic xyz",
        "flat-speck.npy --periodic y",
    };
    write_mask("pinhole.npy", 2, (int32_t[]){16, 16, 1}, pinhole);
    write_mask("orifice.npy", 2, (int32_t[]){32, 16, 1}, wide_orifice);
    write_mask("speck.npy", 3, (int32_t[]){8, 8, 8}, speck);
    write_mask("flat-speck.npy", 2, (int32_t[]){16, 16, 1}, speck);
    for (int i = 0; i < COUNT_OF(geometries); i++) {
        json_t *report = tufa_reports("run flow --geometry %s", geometries[i]);
        assert_json(json_object_get(report, "status"), "\"steady\"");
        cr_assert(number_in(report, "flow_rate") > 0 && number_in(report, "max_speed") < 0.04 &&
                      number_in(report, "density_spread") < 0.04,
                  "%s", geometries[i]);
        json_decref(report);
    }
}

Test(cli_flow_volume, a_blocked_volume_is_an_answer)
{
    json_t *report = tufa_reports("run flow --geometry ball --size 40 --set velocity=0.01");
    assert_json(json_object_get(report, "status"), "\"blocked\"");
    assert_json(json_object_get(report, "flow_rate"), "0.0");
    json_decref(report);
}

BACKEND_TEST(cli_flow_volume, a_shear_wave_from_a_file_decays_at_its_known_rate)
{
    enum {
        EDGE = 32,
        STEPS = 200
    };
    const double wavenumber = 2 * M_PI / EDGE;
    double velocity[2][EDGE][2] = {};
    for (int y = 0; y < EDGE; y++)
        velocity[0][y][0] = velocity[0][y][1] = 0.01 * cos(wavenumber * y);
    write_npy(scratch_path("wave.npy").text, "{'descr': '=f8', 'fortran_order': False, 'shape': (2, 32, 2)}",
              velocity, sizeof velocity);
    json_t *report =
        tufa_reports("run flow --case volume --init wave.npy --periodic xy --set viscosity=0.1 --steps %d %s",
                     STEPS, backend_option(backend));
    assert_member_near(report, "max_speed", 0.01 * exp(-0.1 * wavenumber * wavenumber * STEPS), 0.01);
    json_decref(report);
}

Test(cli_flow_volume, bad_input_exits_with_2_and_names_its_cause)
{
    static const char *const cases[][2] = {
        {"absent.tif", "absent.tif"},
        {"slit.npy --phase 3", "no cell is in the phase"},
        {"slit.npy --size 8", "--size is for"},
        {"slit.npy --save slit.npy", "named twice"},
        {"slit.npy --axis all", "one direction"},
        {"slit.npy --voxel 1,1,2um", "cubes"},
        {"slit.npy --set force=1e-6,0", "2 components"},
        {"slit.npy --set force=1,2,3,4", "--set force takes"},
        {"slit.npy --set velocity=0.01 --set pressure_drop=0.001", "only one"},
        {"slit.npy --set velocity=0.01 --periodic x", "set force"},
        {"full --size 8,8 --axis z", "2D"},
    };
    write_slit();
    for (int i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(tufa_exits(2, cases[i][1], "run flow --geometry %s", cases[i][0]).out[0], '\0');
}
