/* tufa run flow: the cavity and the cylinder against published numbers, and what all cases share. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "shell.h"

#define SMALL "run flow --size 24,24"

static const json_t *parameter(const json_t *report, const char *name)
{
    return json_object_get(json_object_get(report, "parameters"), name);
}

/* Ghia, Ghia and Shin's u along the vertical centre line, at Reynolds numbers 100 and 1000. */
static void assert_like_ghia(const char *name, const json_t *report, int column)
{
    static const double table[][3] = {
        {0.0547, -0.03717, -0.18109}, {0.1719, -0.10150, -0.38289}, {0.4531, -0.21090, -0.10648},
        {0.7344, 0.00332, 0.18719},   {0.8516, 0.23151, 0.33304},   {0.9531, 0.68717, 0.46604},
    };
    assert_json(json_object_get(report, "status"), "\"steady\"");
    tufa_volume *velocity = read_result(name);
    const int edge = velocity->array.box.hi[0];
    for (int i = 0; i < COUNT_OF(table); i++) {
        const double y = table[i][0] * edge - 0.5;
        double u = 0;
        for (int corner = 0; corner < 4; corner++) {
            const int row = (int)y + corner / 2;
            u += (1 - fabs(y - row)) * value_at(velocity, edge / 2 - corner % 2, row, 0, 0) / 2;
        }
        u /= json_number_value(parameter(report, "velocity"));
        cr_assert_float_eq(u, table[i][column], 0.02, "%g at y = %g", u, table[i][0]);
    }
    tufa_volume_destroy(velocity);
}

BACKEND_TEST(cli_flow, the_cavity_settles_to_ghias_profile_and_keeps_its_mass)
{
    json_t *report = tufa_reports("run flow --size 32,32 --save u.npy %s", backend_option(backend));
    assert_like_ghia("u.npy", report, 1);
    assert_member_near(report, "reynolds", 100, 1e-12);
    assert_member_near(report, "relaxation_time", 0.5 + 3 * 0.1 * 32 / 100, 1e-12);
    assert_member_near(report, "mass", 32 * 32, 1e-5);
    assert_json(json_object_get(report, "flow_rate"), "null");
    assert_member_near(report, "max_speed", 0.095, 0.1);
    assert_member_near(report, "mach", number_in(report, "max_speed") * sqrt(3), 1e-12);
    assert_member_near(report, "rate", 32 * 32 * number_in(report, "steps") / number_in(report, "seconds"),
                       1e-9);
    json_decref(report);
}

BACKEND_TEST(cli_flow_large, the_cavity_needs_no_options)
{
    json_t *report = tufa_reports("run flow --save u.npy %s", backend_option(backend));
    assert_like_ghia("u.npy", report, 1);
    json_decref(report);
}

BACKEND_TEST(cli_flow_large, the_cavity_at_reynolds_1000)
{
    json_t *report = tufa_reports("run flow --set reynolds=1000 --save u.npy %s", backend_option(backend));
    assert_like_ghia("u.npy", report, 2);
    json_decref(report);
}

static void assert_like_schaefer_and_turek(json_t *report, double tolerance)
{
    assert_json(json_object_get(report, "status"), "\"steady\"");
    assert_member_near(report, "reynolds", 20, 1e-12);
    assert_member_near(report, "drag_coefficient", 5.5795, tolerance);
    assert_member_near(report, "pressure_difference", 0.11752, 2 * tolerance);
    cr_assert_lt(fabs(number_in(report, "lift_coefficient")), 0.05);
    const double inflow =
        json_number_value(parameter(report, "velocity")) * 4.1 * number_in(report, "length");
    assert_member_near(report, "flow_rate", inflow, 0.01);
    json_decref(report);
}

BACKEND_TEST(cli_flow, a_coarse_cylinder_is_near_the_benchmark)
{
    assert_like_schaefer_and_turek(
        tufa_reports("run flow --set case=cylinder --size 80,41 %s", backend_option(backend)), 0.08);
}

BACKEND_TEST(cli_flow_large, the_cylinder_needs_no_options)
{
    assert_like_schaefer_and_turek(tufa_reports("run flow --case cylinder %s", backend_option(backend)),
                                   0.02);
}

/* With x periodic, the lid shears the fluid evenly, whatever the model. */
BACKEND_TEST(cli_flow, every_model_gives_couette_flow)
{
    static const char *const cases[][3] = {
        {"--size 4,8 --set collision=bgk", "collision", "\"bgk\""},
        {"--size 4,8 --set collision=regularized --precision f64", "collision", "\"regularized\""},
        {"--size 4,8 --set smagorinsky=0.125", "smagorinsky", "0.125"},
        {"--size 4,8 --precision f16", "lattice", "\"d2q9\""},
        {"--size 4,8,1", "lattice", "\"d3q19\""},
        {"--size 4,8,1 --set lattice=d3q27", "lattice", "\"d3q27\""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        json_t *report = tufa_reports("run flow %s --periodic xz --set velocity=0.04 --set viscosity=0.1 %s",
                                      cases[i][0], backend_option(backend));
        assert_json(parameter(report, cases[i][1]), cases[i][2]);
        assert_member_near(report, "flow_rate", 0.04 * 8 / 2, 0.01);
        assert_member_near(report, "max_speed", 0.04 * 7.5 / 8, 0.01);
        json_decref(report);
    }
}

Test(cli_flow, a_closed_cavity_prints_no_flow_rate)
{
    cr_assert_null(strstr(tufa_succeeds(SMALL " --steps 10").out, "flow rate"));
    cr_assert_not_null(strstr(tufa_succeeds(SMALL " --steps 10 --periodic x").out, "flow rate"));
}

Test(cli_flow, a_force_that_drives_the_flow_too_fast_gets_a_warning)
{
    const char *const slit = "run flow --geometry full --size 4,8 --periodic x --set viscosity=0.1";
    tufa_exits(0, "not incompressible", "%s --set force=0.003", slit);
    cr_assert_null(strstr(tufa_succeeds("%s --set force=0.001", slit).err, "incompressible"));
}

Test(cli_flow, any_two_of_reynolds_velocity_and_viscosity_fix_the_third)
{
    static const struct {
        const char *settings, *collision;
        double velocity, viscosity;
    } cases[] = {
        {"--set reynolds=48 --set viscosity=0.02", "\"trt\"", 0.04, 0.02},
        {"--set reynolds=48 --set velocity=0.04", "\"trt\"", 0.04, 0.02},
        {"--set reynolds=1", "\"trt\"", 1.0 / 144, 1.0 / 6},
        {"--set reynolds=2400", "\"regularized\"", 0.1, 0.001},
        {"--set viscosity=0.001 --set collision=trt", "\"trt\"", 0.1, 0.001},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        json_t *report = tufa_reports(SMALL " --steps 3 %s", cases[i].settings);
        assert_member_near(json_object_get(report, "parameters"), "velocity", cases[i].velocity, 1e-12);
        assert_member_near(json_object_get(report, "parameters"), "viscosity", cases[i].viscosity, 1e-12);
        assert_json(parameter(report, "collision"), cases[i].collision);
        assert_json(json_object_get(report, "steps"), "3");
        assert_json(json_object_get(report, "status"), "\"unsteady\"");
        json_decref(report);
    }
}

static tufa_volume *quantity_of_small_cube(const char *name, int components)
{
    tufa_succeeds("run flow --size 8,6,5 --steps 50 --precision f64 --quantity %s --save q.npy", name);
    tufa_volume *volume = read_result("q.npy");
    assert_extents(volume, 3, 8, 6, 5);
    cr_assert(volume->array.components == components && volume->array.type == TUFA_F64, "%s", name);
    return volume;
}

Test(cli_flow, the_quantities_agree_with_each_other)
{
    tufa_volume *u = quantity_of_small_cube("velocity", 3), *speed = quantity_of_small_cube("speed", 1),
                *density = quantity_of_small_cube("density", 1),
                *pressure = quantity_of_small_cube("pressure", 1),
                *vorticity = quantity_of_small_cube("vorticity", 3);
    FOR_EACH_VOXEL(u)
    {
        const double in_plane = hypot(value_at(u, x, y, z, 0), value_at(u, x, y, z, 1));
        cr_assert_float_eq(value_at(speed, x, y, z, 0), hypot(in_plane, value_at(u, x, y, z, 2)), 1e-15);
        cr_assert_float_eq(value_at(density, x, y, z, 0), 1 + 3 * value_at(pressure, x, y, z, 0), 1e-14);
    }
    const double curl =
        value_at(u, 5, 4, 2, 1) - value_at(u, 3, 4, 2, 1) - value_at(u, 4, 5, 2, 0) + value_at(u, 4, 3, 2, 0);
    cr_assert_float_eq(value_at(vorticity, 4, 4, 2, 2), curl / 2, 1e-12);
    tufa_volume *const all[] = {u, speed, density, pressure, vorticity};
    for (int i = 0; i < COUNT_OF(all); i++)
        tufa_volume_destroy(all[i]);
}

Test(cli_flow, tells_people_and_draws_the_speed)
{
    const outcome ran = tufa_exits(0, "lid: the high-y face", SMALL " --png u.png --zoom 1");
    static const char *const words[] = {
        "d2q9 trt f32",          "updates/s", "\nsteady",     "Reynolds number 100", "Mach",
        "relaxation time 0.572", "mass 57",   "largest speed"};
    for (int i = 0; i < COUNT_OF(words); i++)
        cr_assert(strstr(ran.out, words[i]), "no %s in:\n%s", words[i], ran.out);
    const test_image image = read_png(scratch_path("u.png").text);
    cr_assert(image.width == 24 && brightness_at(&image, 12, 23) > 0.8 && brightness_at(&image, 0, 0) < 0.05);
    free(image.pixels);
}

Test(cli_flow, each_picture_of_the_vorticity_shows_it_about_the_line_of_sight)
{
    json_t *report = tufa_reports("run flow --size 6 --steps 9 --quantity vorticity --view all --png w.png");
    for (int axis = 0; axis < 3; axis++)
        cr_assert_eq(number_in(json_array_get(json_object_get(report, "pictures"), axis), "component"), axis);
    json_decref(report);
}

Test(cli_flow, a_wake_that_sheds_vortices_is_an_answer_and_is_called_unsteady)
{
    const outcome ran = tufa_exits(0, "still changing",
                                   "run flow --case cylinder --size 70,33 --set reynolds=150 --save u.npy");
    cr_assert(strstr(ran.out, "regularized") && strstr(ran.out, "\nunsteady") && exists("u.npy"), "%s",
              ran.out);
}

Test(cli_flow, goes_on_from_a_saved_velocity)
{
    json_t *steady = tufa_reports(SMALL " --precision f64 --save u.npy");
    json_t *again = tufa_reports("run flow --init u.npy --steps 0 --save u.npy");
    assert_json(json_object_get(again, "shape"), "[24, 24, 1]");
    assert_json(json_object_get(again, "precision"), "\"f64\"");
    assert_member_near(again, "max_speed", number_in(steady, "max_speed"), 1e-12);
    json_decref(steady);
    json_decref(again);
}

BACKEND_TEST(cli_flow, divergence_names_the_step_gives_advice_and_writes_nothing)
{
    write_file(scratch_path("u.npy").text, "kept", 4);
    const outcome ran = tufa_exits(
        1, "step ",
        SMALL
        " --set velocity=0.3 --set viscosity=1e-5 --set collision=bgk --save u.npy --png u.png --json %s",
        backend_option(backend));
    cr_assert(strstr(ran.err, "viscosity") && !ran.out[0] && !exists("u.png"), "%s", ran.err);
    assert_holds("u.npy", "kept");
}

Test(cli_flow, bad_input_exits_with_2_and_names_its_cause)
{
    static const char *const cases[][2] = {
        {"--case pipe", "cavity, cylinder or volume"},
        {"--case cavity --set case=cylinder", "disagree"},
        {"--set alpha=1", "flow has: case reynolds"},
        {"--set reynolds=0", "above 0"},
        {"--set velocity=1e-30", "give --steps"},
        {"--set viscosity=inf", "finite"},
        {"--set smagorinsky=-1", "from 0 up"},
        {"--set collision=mrt", "trt, bgk or regularized"},
        {"--set reynolds=1 --set velocity=0.1 --set viscosity=1", "at most two"},
        {"--size 8 --set lattice=d2q9", "2D lattice"},
        {"--set force=1e-6", "does not apply to the cavity"},
        {"--case cylinder --geometry pack", "does not apply to the cylinder"},
        {"--case cylinder --size 64", "2D"},
        {"--case cylinder --size 20,40", "as long again"},
        {"--case cylinder --periodic x", "--periodic"},
        {"--periodic y", "lid"},
        {"--axis y", "--view"},
        {"--fix x-=1", "--fix does not apply"},
        {"--quantity heat", "velocity, speed"},
        {"--png a.png --component 1", "speed has no component 1"},
        {"--png a.png --layer 1", "no layer 1"},
        {"--init scalar.npy", "starts from a velocity"},
        {"--init fast.npy --size 4,4", "2 x 1 but the geometry is 4 x 4"},
        {"--init fast.npy", "speed of sound"},
    };
    const float values[] = {0, 3, 0, 0};
    write_npy(scratch_path("scalar.npy").text, "{'descr': '=f4', 'fortran_order': False, 'shape': (2, 2)}",
              values, sizeof values);
    write_npy(scratch_path("fast.npy").text, "{'descr': '=f4', 'fortran_order': False, 'shape': (2, 1, 2)}",
              values, sizeof values);
    for (int i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(tufa_exits(2, cases[i][1], "run flow %s", cases[i][0]).out[0], '\0');
    tufa_exits(1, "cannot write no/u.npy", "run flow --save no/u.npy");
}
