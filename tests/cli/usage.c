/* Help, bad usage and exit statuses. */
#include <stdlib.h>
#include <string.h>

#include "shell.h"

Test(cli_usage, explains_itself)
{
    static const char *const cases[][2] = {
        {"--version", TUFA_VERSION},   {"--help", "slice"},
        {"run --help", "--periodic"},  {"info -h", "--crop"},
        {"slice --help", "--output"},  {"run", "gray-scott"},
        {"run --json", "\"alpha\""},   {"tortuosity -h", "--save-flux"},
        {"run", "smagorinsky"},        {"run --json", "\"flow\""},
        {"run flow --help", "--case"}, {"permeability -h", "--save-velocity"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        cr_assert(strstr(tufa_succeeds("%s", cases[i][0]).out, cases[i][1]), "tufa %s", cases[i][0]);
}

Test(cli_usage, bad_input_exits_with_2_and_names_its_cause)
{
    static const char *const cases[][2] = {
        {"", "Usage"},
        {"walk", "no command 'walk'"},
        {"run cold", "no model 'cold'"},
        {"run --steps 3", "name a model"},
        {"run heat heat", "too many"},
        {"run heat --stpes 3", "'--stpes' is not an option"},
        {"run heat -o x", "'-o' is not an option"},
        {"run heat --steps", "needs a value"},
        {"run heat --steps -1", "--steps takes"},
        {"run heat --steps 3x", "--steps takes"},
        {"run heat --size 4,0", "--size takes"},
        {"run heat --size 4,4,4,4", "--size takes"},
        {"run heat --precision u8", "f32 or f64"},
        {"run heat --precision f16", "heat runs in f32 or f64"},
        {"run heat --case cavity", "--case does not apply to heat"},
        {"run heat --backend tpu", "auto, cpu or cuda"},
        {"run heat --periodic w", "xyz"},
        {"run heat --voxel 5", "--voxel takes"},
        {"run heat --voxel 1,2um", "--voxel takes"},
        {"run heat --phase 3:1", "--phase takes"},
        {"run heat --phase 1", "--geometry"},
        {"run heat --set beta=1", "heat has: alpha"},
        {"run heat --set alpha=nan", "finite"},
        {"run heat --size 8 --set alpha=0.2 --json", "alpha"},
        {"run heat --fix top=1", "--fix takes"},
        {"run gray-scott --fix x-=1", "2 finite values"},
        {"run heat --size 8 --fix walls=1", "no cell"},
        {"run heat --size 8 --png a.png --layer 8", "no layer 8"},
        {"run heat --size 8 --png a.png --component 1", "no component 1"},
        {"run heat --size 8 --save u.TIF", "would hold a .npy"},
        {"run heat --size 8 --png u.npy", "would hold a .png"},
        {"run heat --geometry labels.npy --phase 1 --fix label:7=1", "label:7 matches no cell"},
        {"run heat --geometry absent.tif", "absent.tif"},
        {"run heat --geometry labels.npy", "labels 1 (50 %), 7 (50 %)"},
        {"run heat --geometry labels.npy --phase 2", "no cell is in the phase"},
        {"run heat --geometry labels.npy --phase 1 --size 8", "--size is for"},
        {"run heat --geometry labels.npy --phase 1 --save ./labels.npy", "named twice"},
        {"run heat --geometry full --size 3,2 --init labels.npy", "2 x 2 but the geometry is 3 x 2"},
        {"info", "usage"},
        {"info labels.npy --crop 0:3", "0:3 along x"},
        {"info labels.npy --crop 0:1,0:1,0:2", "2D"},
        {"info labels.npy --shape 4", "--dtype"},
        {"info labels.npy --dtype u8", "--shape"},
        {"slice labels.npy", "usage"},
        {"slice labels.npy -o labels.npy", "named twice"},
        {"slice labels.npy -o a.png --range 1:1", "--range takes"},
    };
    write_npy(scratch_path("labels.npy").text, "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2)}",
              "\1\7\1\7", 4);
    for (int i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(tufa_exits(2, cases[i][1], "%s", cases[i][0]).out[0], '\0');
}

Test(cli_usage, cuda_without_a_gpu_is_an_error_and_auto_takes_the_cpu)
{
    setenv("CUDA_VISIBLE_DEVICES", "", true);
    tufa_exits(2, "CUDA", "run heat --size 8 --backend cuda");
    tufa_exits(0, "back end: cpu", "run heat --size 8");
}

Test(cli_usage, outputs_are_checked_before_the_run, .timeout = 20)
{
    tufa_exits(1, "cannot write no/field.npy", "run heat --size 8 --steps 999999999999 --save no/field.npy");
    tufa_exits(1, "cannot write .", "run heat --size 8 --steps 999999999999 --png .");
}

Test(cli_usage, a_failed_run_exits_with_1_and_keeps_earlier_outputs)
{
    write_file(scratch_path("field.npy").text, "kept", 4);
    tufa_exits(1, "step", "run gray-scott --size 16 --set feed=50 --save field.npy");
    tufa_exits(1, "bytes", "run heat --size 100000 --save field.npy");
    char *contents = read_file(scratch_path("field.npy").text, nullptr);
    cr_assert_str_eq(contents, "kept");
    free(contents);
}
