/* tufa run and tufa bench, for the level set and Life. */
#include <math.h>
#include <stdio.h>

#include "shell.h"

BACKEND_TEST(run_fronts, a_level_set_reports_its_loss_and_goes_on_from_a_saved_band)
{
    const char *where = backend_option(backend);
    json_t *report =
        tufa_reports("run level-set --size 96,96 --set period=1 --save phi.npy --png phi.png %s", where);
    assert_member_near(report, "start_volume", M_PI * 14.4 * 14.4, 2e-3);
    assert_member_near(report, "time", 1, 1e-12);
    cr_assert_lt(fabs(number_in(report, "volume_loss")), 0.02);
    cr_assert(exists("phi.png"));
    const double volume = number_in(report, "volume");
    json_decref(report);

    report = tufa_reports("run level-set --init phi.npy --set curvature=10 --set time=5 %s", where);
    assert_member_near(report, "volume", volume - 2 * M_PI * 10 * 5, 0.01);
    json_decref(report);
    report = tufa_reports("run level-set --init phi.npy --motion translation --steps 100000 %s", where);
    cr_assert(json_is_true(json_object_get(report, "vanished")));
    assert_json(json_object_get(report, "volume_loss"), "1.0");
    json_decref(report);
}

BACKEND_TEST(run_fronts, a_geometry_is_the_level_sets_inside_and_lifes_box)
{
    const char *where = backend_option(backend);
    json_t *report = tufa_reports("run heat --geometry ball --size 48,48 --steps 0 --backend cpu");
    const double cells = number_in(report, "active_cells");
    json_decref(report);
    report =
        tufa_reports("run level-set --geometry ball --size 48,48,1 --set speed=-1 --set time=8 %s", where);
    assert_member_near(report, "start_volume", cells, 0.005);
    assert_member_near(report, "volume", M_PI * pow(sqrt(cells / M_PI) - 8, 2), 0.03);
    json_decref(report);

    report = tufa_reports("run life --geometry full --size 12 --pattern glider --steps 100 %s", where);
    assert_json(json_object_get(report, "population"), "4"); /* a block, in the corner */
    assert_json(json_object_get(report, "bounds"), "{\"lo\": [10, 10, 0], \"hi\": [12, 12, 1]}");
    json_decref(report);
}

BACKEND_TEST(run_fronts, life_saves_its_live_cells_and_goes_on_from_them)
{
    const char *where = backend_option(backend);
    tufa_succeeds("run life --pattern r-pentomino --steps 500 --save cells.npy --png cells.png %s", where);
    json_t *report = tufa_reports("run life --init cells.npy --steps 603 %s", where);
    assert_json(json_object_get(report, "population"), "116");
    assert_json(json_object_get(report, "shape"), "[501, 525, 1]");
    json_decref(report);

    FILE *file = fopen(scratch_path("seeds.rle").text, "w");
    cr_assert(file && fputs("x = 1, y = 1, rule = B1/S\no!\n", file) >= 0 && fclose(file) == 0);
    report = tufa_reports("run life --pattern seeds.rle --steps 1 %s", where);
    assert_json(json_object_get(report, "bounds"), "{\"lo\": [-1, -1, 0], \"hi\": [2, 2, 1]}");
    json_decref(report);
    tufa_succeeds("run life --pattern seeds.rle --rule B3/S23 --save none.npy --png none.png %s", where);
}

Test(run_fronts, refuse_what_does_not_apply)
{
    tufa_exits(2, "--pattern does not apply to heat", "run heat --pattern glider");
    tufa_exits(2, "only --geometry is full", "run life --geometry ball");
    tufa_exits(2, "radius does not apply", "run level-set --geometry ball --size 32,32 --set radius=3");
    tufa_exits(2, "give --motion", "run level-set --motion none --steps 3");
    tufa_exits(2, "--motion takes", "run level-set --motion up");
    tufa_exits(2, "unstable", "run level-set --size 32,32 --set cfl=2");
    tufa_exits(2, "no surface", "run level-set --size 32,32 --set radius=0.1 --motion none");
    tufa_exits(2, "--pattern takes", "run life --pattern slider");
    tufa_exits(2, "B0", "run life --rule B03/S23");
    tufa_exits(2, "life is 2D", "run life --size 8,9,10");
    tufa_exits(2, "no such geometry", "bench gravity life --geometry enright --backend cpu");
}

BACKEND_TEST(bench_fronts_large, both_cases_are_verified)
{
    json_t *report = tufa_reports("bench level-set life --size 64 --steps 16 %s", backend_option(backend));
    const json_t *rows = json_object_get(report, "results");
    cr_assert_eq(json_array_size(rows), 2);
    cr_assert_lt(number_in(json_array_get(rows, 0), "band_share"), 1);
    assert_json(json_object_get(json_array_get(rows, 1), "precision"), "\"u8\"");
    json_decref(report);
}
