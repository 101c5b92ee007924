/* What tufa bench reports, on sizes too small for its times to mean anything. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "shell.h"

typedef struct {
    const char *name, *geometry, *precision, *variant;
} row_name;

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    cr_assert_not_null(text, "\"%s\" is not a string", key);
    return text;
}

static double positive_number_of(const json_t *object, const char *key)
{
    const double number = json_number_value(json_object_get(object, key));
    cr_assert_gt(number, 0, "\"%s\" is not a positive number", key);
    return number;
}

static void assert_row(const json_t *row, row_name expected, const char *shape)
{
    cr_assert_str_eq(text_of(row, "case"), expected.name);
    cr_assert_str_eq(text_of(row, "geometry"), expected.geometry);
    cr_assert_str_eq(text_of(row, "precision"), expected.precision);
    cr_assert_str_eq(text_of(row, "variant"), expected.variant);
    assert_json(json_object_get(row, "shape"), shape);
    cr_assert(json_equal(json_object_get(row, "size"), json_array_get(json_object_get(row, "shape"), 0)));
    assert_json(json_object_get(row, "verified"), "true");
    positive_number_of(row, "bytes");

    const double updates = positive_number_of(row, "active_cells") * positive_number_of(row, "steps");
    cr_assert_float_eq(positive_number_of(row, "rate") * positive_number_of(row, "seconds") / updates, 1,
                       1e-9);
    if (strcmp(expected.name, "tortuosity") == 0) {
        cr_assert_gt(positive_number_of(row, "tortuosity"), 1);
        cr_assert_lt(positive_number_of(row, "error"), 1e-4);
        positive_number_of(row, "iterations");
        return;
    }
    if (strcmp(expected.name, "permeability") == 0) {
        positive_number_of(row, "permeability_voxel2");
        cr_assert_lt(positive_number_of(row, "error"), 5e-3);
        positive_number_of(row, "iterations");
        return;
    }
    assert_json(json_object_get(row, "error"), "null");
    if (strcmp(expected.name, "grid") == 0) {
        assert_json(json_object_get(row, "baseline_rate"), "null");
        positive_number_of(row, "topology_bytes_per_block");
        cr_assert_geq(positive_number_of(row, "field_overhead"), 1);
    } else if (strcmp(expected.name, "edit") == 0) {
        positive_number_of(row, "add_in_steps");
        positive_number_of(row, "remove_in_steps");
        positive_number_of(row, "dilate_in_steps");
    } else if (strcmp(expected.name, "d3q19") == 0) {
        const double bytes = positive_number_of(row, "bytes_per_cell");
        cr_assert_float_eq(bytes * positive_number_of(row, "active_cells"), positive_number_of(row, "bytes"),
                           1);
        cr_assert_geq(bytes, 19 * strtol(expected.precision + 1, nullptr, 10) / 8.0);
        positive_number_of(row, "share_of_limit");
    } else {
        positive_number_of(row, "baseline_rate");
        cr_assert_str_neq(text_of(row, "method"), "auto");
    }
}

/* Runs the command, and expects exactly these rows. */
static void assert_report(tufa_backend backend, const char *arguments, const char *shape,
                          const row_name *rows, int count)
{
    tufa_context_destroy(test_context(backend)); /* skips the test without a GPU */
    const outcome ran = tufa_succeeds("bench %s --steps 2 --json --backend %s", arguments,
                                      backend == TUFA_BACKEND_CPU ? "cpu" : "cuda");
    json_t *report = parse_output(&ran);
    text_of(report, "device");
    positive_number_of(report, "copy_gb_s");
    const json_t *results = json_object_get(report, "results");
    cr_assert_eq(json_array_size(results), (size_t)count, "%s", ran.out);
    for (int i = 0; i < count; i++)
        assert_row(json_array_get(results, i), rows[i], shape);
    json_decref(report);
}

BACKEND_TEST(bench, all_adds_the_variants_on_the_full_box)
{
    const row_name rows[] = {
        {"heat", "full", "f32", "default"},       {"heat", "full", "f32", "outside"},
        {"heat", "full", "f32", "one-step"},      {"heat", "full", "f64", "default"},
        {"gray-scott", "full", "f32", "default"}, {"gray-scott", "full", "f32", "one-step"},
        {"gray-scott", "full", "f64", "default"}, {"wave", "full", "f32", "default"},
        {"box", "full", "f32", "default"},        {"allen-cahn", "full", "f32", "default"},
        {"grid", "full", "f32", "default"},       {"edit", "full", "f32", "default"},
        {"d3q19", "full", "f32", "default"},      {"d3q19", "full", "f16", "default"},
        {"heat", "ball", "f32", "default"},       {"gray-scott", "ball", "f32", "default"},
        {"wave", "ball", "f32", "default"},       {"box", "ball", "f32", "default"},
        {"allen-cahn", "ball", "f32", "default"}, {"grid", "ball", "f32", "default"},
        {"edit", "ball", "f32", "default"},
    };
    assert_report(backend, "--all --geometry full,ball --size 21,10,16", "[21, 10, 16]", rows,
                  COUNT_OF(rows));
}

BACKEND_TEST(bench, forces_methods_on_a_plane_that_is_checked_in_windows)
{
    const row_name rows[] = {
        {"heat", "pack", "f64", "default"},
        {"heat", "pack", "f64", "forced-one-step"},
    };
    assert_report(backend, "heat --geometry pack --size 701,390 --precision f64 --method auto,one-step",
                  "[701, 390, 1]", rows, COUNT_OF(rows));
}

BACKEND_TEST(bench, only_d3q19_has_half_precision_and_is_checked_in_windows)
{
    const row_name rows[] = {{"d3q19", "pack", "f16", "default"}};
    assert_report(backend, "heat d3q19 --geometry pack --size 72,64,61 --precision f16", "[72, 64, 61]", rows,
                  COUNT_OF(rows));
}

BACKEND_TEST(bench, solvers_run_on_the_pack_alone_at_a_given_size)
{
    const row_name rows[] = {{"tortuosity", "pack", "f32", "default"},
                             {"permeability", "pack", "f32", "default"}};
    assert_report(backend, "tortuosity permeability --size 24 --precision f32,f64", "[24, 24, 24]", rows,
                  COUNT_OF(rows));
}

static const json_t *particle_row(const json_t *results, int index, row_name expected)
{
    const json_t *row = json_array_get(results, index);
    cr_assert_str_eq(text_of(row, "case"), expected.name);
    cr_assert_str_eq(text_of(row, "geometry"), expected.geometry);
    cr_assert_str_eq(text_of(row, "precision"), expected.precision);
    cr_assert_str_eq(text_of(row, "variant"), expected.variant);
    assert_json(json_object_get(row, "verified"), "true");
    const double count = positive_number_of(row, "size");
    assert_member_near(row, "rate",
                       count * positive_number_of(row, "steps") / positive_number_of(row, "seconds"), 1e-9);
    assert_member_near(row, "bytes", count * positive_number_of(row, "bytes_per_particle"), 1e-9);
    return row;
}

BACKEND_TEST(bench, particle_cases_report_their_errors)
{
    json_t *report = tufa_reports("bench gravity dipoles cell-list lj reductions --size 5324 --steps 1 %s",
                                  backend_option(backend));
    const json_t *results = json_object_get(report, "results");
    const row_name names[] = {
        {"gravity", "plummer", "f32", "default"}, {"gravity", "cube", "f32", "default"},
        {"cell-list", "cube", "f32", "default"},  {"cell-list", "cube", "f32", "sorted"},
        {"cell-list", "cube", "f32", "pairs"},    {"reductions", "cube", "f32", "default"},
        {"dipoles", "lattice", "f32", "default"}, {"lj", "lattice", "f32", "default"},
    };
    cr_assert_eq(json_array_size(results), (size_t)COUNT_OF(names));
    for (int i = 0; i < COUNT_OF(names); i++) {
        const json_t *row = particle_row(results, i, names[i]);
        assert_json(json_object_get(row, "size"), "5324");
        if (strcmp(names[i].name, "cell-list") != 0)
            cr_assert_leq(number_in(row, "error"), 1.25e-3);
        if (strcmp(names[i].name, "gravity") == 0)
            cr_assert_lt(positive_number_of(row, "median_error"), number_in(row, "error"));
        if (strcmp(names[i].variant, "pairs") == 0) /* half of those in a ball, at a density of 1 */
            assert_member_near(row, "pairs", 5324 * 2 * M_PI / 3 * pow(number_in(row, "cutoff"), 3), 0.02);
        if (strcmp(names[i].name, "reductions") == 0)
            assert_member_near(row, "baseline_rate", number_in(report, "copy_gb_s") * 1e9 / 44, 1e-9);
    }
    json_decref(report);
}

Test(bench, particle_cases_take_options_and_skip_what_cannot_run)
{
    json_t *report = tufa_reports("bench gravity lj heat --geometry cube --size 5000 --precision f64 "
                                  "--accuracy 1e-5 --steps 1 --backend cpu");
    const json_t *results = json_object_get(report, "results");
    cr_assert_eq(json_array_size(results), 1);
    cr_assert_leq(
        number_in(particle_row(results, 0, (row_name){"gravity", "cube", "f64", "default"}), "error"), 1e-5);
    json_decref(report);
    tufa_exits(0, "two cutoffs",
               "bench gravity dipoles cell-list lj reductions --size 1 --steps 1 --backend cpu");
    tufa_exits(2, "one number", "bench gravity --size 10,20 --backend cpu");
    tufa_exits(2, "no such variant", "bench dipoles heat --size 16 --variant sorted --backend cpu");
}

Test(bench, says_which_samples_it_leaves_out_and_why)
{
    write_file(scratch_path("berea.zip").text, "", 0);
    setenv("TUFA_DATA", ".", true);
    tufa_exits(2, "has berea.zip but not berea.tif; unzip it", "bench --geometry berea");
    tufa_exits(2, "electrode.tiff is not in $TUFA_DATA", "bench --geometry electrode");
    tufa_exits(0, "left out grid on berea: --size", "bench grid --size 16 --backend cpu");
    unsetenv("TUFA_DATA");
    tufa_exits(2, "TUFA_DATA is not set", "bench --geometry taufactor500");
}

Test(bench, names_a_file_by_its_stem_and_skips_what_cannot_run)
{
    uint8_t labels[5 * 6 * 7];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT_OF(labels); i++)
        labels[i] = random_bits(&seed) % 3;
    write_npy(scratch_path("rock.npy").text, "{'descr': '|u1', 'fortran_order': False, 'shape': (5, 6, 7)}",
              labels, sizeof labels);

    const row_name rows[] = {{"gray-scott", "rock", "f32", "default"}};
    assert_report(TUFA_BACKEND_CPU, "gray-scott --geometry ./rock.npy --phase 1:2 --variant default,outside",
                  "[7, 6, 5]", rows, COUNT_OF(rows));
    const row_name wrapped[] = {{"heat", "rock", "f64", "default"}, {"d3q19", "rock", "f64", "default"}};
    assert_report(TUFA_BACKEND_CPU, "heat d3q19 --geometry ./rock.npy --phase 1:2 --precision f64",
                  "[7, 6, 5]", wrapped, COUNT_OF(wrapped));
}

Test(bench, prints_a_table_for_people_and_leaves_lengthy_cases_out)
{
    const outcome ran = tufa_succeeds("bench --geometry pack --size 20 --steps 1 --backend cpu");
    cr_assert(strstr(ran.out, "GB/s") && strstr(ran.out, "20 x 20 x 20") && strstr(ran.out, " ok ") &&
                  strstr(ran.out, "B a cell") && strstr(ran.out, "tortuosity") &&
                  !strstr(ran.out, "permeability"),
              "%s", ran.out);
}

Test(bench, refuses_bad_usage)
{
    tufa_exits(2, "the cases are heat, gray-scott, ", "bench haet");
    tufa_exits(2, "'bal'", "bench --geometry full,bal");
    tufa_exits(2, "one-step or outside", "bench --variant default,inside");
    tufa_exits(2, "f16, f32 or f64", "bench --precision f8");
    tufa_exits(2, "needs three dimensions", "bench d3q19 --size 16,16 --backend cpu");
    tufa_exits(2, "at least 1", "bench --steps 0");
}
