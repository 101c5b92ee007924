/* `tufa run` on the wave, box and allen-cahn models, and their benchmarks on rough geometry. */
#include "shell.h"

static const json_t *first_field(const json_t *report)
{
    return json_array_get(json_object_get(report, "fields"), 0);
}

static bool is_everywhere(int x, int y, int z)
{
    return x + y + z >= 0;
}

static bool is_left(int x, int y [[maybe_unused]], int z [[maybe_unused]])
{
    return x < 20;
}

Test(cli_gallery, wave_places_its_source_and_layer_and_reads_speeds)
{
    write_mask("ones.npy", 2, (int32_t[]){60, 50, 1}, is_everywhere);
    json_t *uniform = tufa_reports("run wave --size 60,50 --steps 60");
    json_t *from_file = tufa_reports("run wave --speed ones.npy --steps 60");
    assert_member_near(json_object_get(uniform, "parameters"), "x", 30, 0);
    assert_member_near(json_object_get(uniform, "parameters"), "layer", 12, 0);
    cr_assert_gt(number_in(first_field(uniform), "max"), 0.05);
    cr_assert(json_equal(first_field(uniform), first_field(from_file)));
    json_decref(uniform);
    json_decref(from_file);
}

Test(cli_gallery, wave_refuses_what_cannot_work)
{
    write_mask("left.npy", 2, (int32_t[]){60, 50, 1}, is_left);
    tufa_exits(2, "positive", "run wave --speed left.npy");
    tufa_exits(2, "geometry is", "run wave --speed left.npy --size 20,20");
    tufa_exits(2, "unstable", "run wave --size 16 --set courant=0.46");
    tufa_exits(2, "between 0 and 15", "run wave --size 16 --set y=16");
    tufa_exits(2, "layer", "run wave --size 16 --set layer=8");
    tufa_exits(2, "--fix", "run wave --size 16 --fix x-=1,1");
    tufa_exits(2, "--speed", "run heat --speed left.npy");
}

Test(cli_gallery, phases_part_and_box_carries_heat_between_fixed_faces)
{
    json_t *phases = tufa_reports("run allen-cahn --size 90,90");
    assert_member_near(first_field(phases), "min", -1, 0.01);
    assert_member_near(first_field(phases), "max", 1, 0.01);
    json_t *heat = tufa_reports("run box --size 9,8 --fix x-=1 --fix x+=0");
    assert_member_near(first_field(heat), "max", 0.9, 1e-4);
    assert_member_near(first_field(heat), "min", 0.1, 1e-4);
    json_decref(phases);
    json_decref(heat);
}

Test(cli_gallery, a_start_that_would_overshoot_the_phases_is_refused)
{
    const float fours[] = {4, 4, 4, 4, 4, 4}; /* a step of 0.1 would take these to -2 */
    write_npy(scratch_path("fours.npy").text, "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)}",
              fours, sizeof fours);
    tufa_exits(2, "--set dt=0.019", "run allen-cahn --init fours.npy");
    json_t *report = tufa_reports("run allen-cahn --init fours.npy --set dt=0.019");
    assert_member_near(first_field(report), "min", 1, 1e-3);
    json_decref(report);
}

BACKEND_TEST(gallery, benchmarks_match_the_plain_loop_in_a_pack)
{
    json_t *report =
        tufa_reports("bench wave box --geometry pack --size 61,50 --steps 1 %s", backend_option(backend));
    for (size_t i = 0; i < 2; i++) {
        const json_t *row = json_array_get(json_object_get(report, "results"), i);
        assert_json(json_object_get(row, "verified"), "true");
        cr_assert_gt(number_in(row, "share_of_limit"), 0);
    }
    json_decref(report);
}
