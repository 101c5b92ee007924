/* tufa particles. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../io/tables.h"
#include "shell.h"

/* Runs a force on a file's text, and checks the potential energy. */
static void assert_energy(tufa_backend backend, const char *arguments, const char *text, double expected,
                          double tolerance)
{
    if (text)
        write_text("in.csv", text);
    json_t *report =
        tufa_reports("particles %s --input in.csv --save out.csv %s", arguments, backend_option(backend));
    const double energy = number_in(report, "potential_energy");
    cr_assert_leq(fabs(energy - expected), tolerance * fabs(expected), "%s gives %.17g", arguments, energy);
    json_decref(report);
}

/* The root mean square difference between two files' columns, over that of the second's values. */
static double difference(const char *name, const char *reference, int first_column, int count)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_table *tables[] = {read_table(context, scratch_path(name).text),
                            read_table(context, scratch_path(reference).text)};
    double error = 0, size = 0;
    for (int i = first_column; i < first_column + count; i++)
        for (int64_t row = 0; row < tufa_table_rows(tables[1]); row++) {
            double values[2];
            for (int t = 0; t < 2; t++) {
                const tufa_table_column column = tufa_table_describe(tables[t], i);
                values[t] = column.numbers ? column.numbers[row] : strtod(column.texts[row], nullptr);
            }
            error += pow(values[0] - values[1], 2);
            size += pow(values[1], 2);
        }
    tufa_table_destroy(tables[0]);
    tufa_table_destroy(tables[1]);
    tufa_context_destroy(context);
    return sqrt(error / size);
}

BACKEND_TEST(cli_particles, match_nist_and_espresso)
{
    static const struct {
        int file, cutoff, pairs;
        double energy, virial;
    } cases[] = {
        {1, 3, 35677, -4351.5401945, -568.6654653}, {1, 4, 85488, -4467.4957249, -1263.8833719},
        {2, 3, 5038, -690.0040452, -568.4573407},   {2, 4, 11215, -704.6033197, -655.9875607},
        {4, 3, 129, -16.7903213, -46.2491967},
    };
    link_data("particles", "data");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        json_t *report = tufa_reports("particles lj --input data/lj-%d.xyz --cutoff %d %s", cases[i].file,
                                      cases[i].cutoff, backend_option(backend));
        assert_member_near(report, "potential_energy", cases[i].energy, 1e-8);
        assert_member_near(report, "virial", cases[i].virial, 1e-8);
        cr_assert_eq(number_in(report, "pairs"), cases[i].pairs);
        json_decref(report);
    }
    json_t *report =
        tufa_reports("particles dipoles --input data/dipoles20.csv --set prefactor=1.2 --save out.csv %s",
                     backend_option(backend));
    assert_member_near(report, "potential_energy", 1.4904295511158532, 1e-10);
    cr_assert_lt(difference("out.csv", "data/dipoles20.csv", 6, 6), 1e-10);
    json_decref(report);
}

BACKEND_TEST(cli_particles, none_one_or_two_are_exact)
{
    assert_energy(backend, "gravity --png none.png", "x,y,z\n", 0, 0);
    assert_energy(backend, "lj --box 6 --steps 3", "x,y,z\n", 0, 0);
    assert_energy(backend, "dipoles --steps 3 --png one.png", "x,y,z,mx,my,mz\n1,2,3,0,0,1\n", 0, 0);
    assert_energy(backend, "dipoles", "x,y,z,mx,my,mz\n0,0,0,0,0,1\n0,0,2,0,0,4\n", -1, 1e-15);
    write_text("in.csv", "name,x,y,z,m,vx,vy,vz\nSun,1,0,0,4,0,0.5,0\n@home,3,0,0,1,0,0,3\n");
    json_t *report =
        tufa_reports("particles gravity --input in.csv --set G=2 --save out.csv %s", backend_option(backend));
    assert_member_near(report, "potential_energy", -4, 1e-15);
    assert_member_near(report, "kinetic_energy", 5, 1e-15);
    assert_json(json_object_get(report, "momentum"), "[0.0, 2.0, 3.0]");
    assert_json(json_object_get(report, "angular_momentum"), "[0.0, -9.0, 2.0]");
    assert_holds(
        "out.csv",
        "name,x,y,z,m,vx,vy,vz,fx,fy,fz\nSun,1,0,0,4,0,0.5,0,2,0,0\n\"'@home\",3,0,0,1,0,0,3,-2,0,0\n");
    json_decref(report);
}

/* Random particles in a cube that starts at `shift`, after some rows of text. */
static void write_cluster(const char *rows, int count, double shift, double edge)
{
    uint64_t random = 1;
    FILE *stream = fopen(scratch_path("in.csv").text, "w");
    cr_assert_not_null(stream);
    fprintf(stream, "x,y,z\n%s", rows);
    for (int i = 0; i < 3 * count; i++)
        fprintf(stream, "%.17g%c", shift + edge * random_fraction(&random), i % 3 < 2 ? ',' : '\n');
    fclose(stream);
}

BACKEND_TEST(cli_particles, gravity_copes_with_one_point_and_with_far_ones)
{
    write_cluster("", 10000, 0.5, 0);
    assert_energy(backend, "gravity --set softening=0.5", nullptr, -10000.0 * 9999, 1e-4);
    tufa_exits(2, "coincide", "particles gravity --input in.csv %s", backend_option(backend));
    write_cluster("1e12,0,0\n", 6001, 1e6, 1);
    tufa_succeeds("particles gravity --input in.csv --save tree.csv %s", backend_option(backend));
    tufa_succeeds("particles gravity --input in.csv --direct --save direct.csv %s", backend_option(backend));
    cr_assert_lt(difference("tree.csv", "direct.csv", 3, 3), 1e-3);
}

BACKEND_TEST(cli_particles, lj_counts_each_pair_once_wherever_it_lies)
{
    const double at_two = 4 * (pow(2, -12) - pow(2, -6));
    assert_energy(backend, "lj --box 10 --cutoff 4", "x,y,z\n10,5,-5e-17\n-32,5,0\n", at_two, 1e-12);
    assert_energy(backend, "lj --box 10 --cutoff 5", "x,y,z\n-0.3,0,0\n1.7,10,0\n", at_two, 1e-12);
    assert_energy(backend, "lj --box 25000", "x,y,z\n1,0,0\n24999,0,0\n9000,9000,9000\n", at_two, 1e-12);
    assert_energy(backend, "lj --set sigma=2 --set epsilon=3", "x,y,z\n0,0,0\n0,4,0\n", 3 * at_two, 1e-12);
    assert_energy(backend, "lj --box 7", "2\ncell: 20 20 20\nH 0 0 0\nH 5 0 0\n", at_two, 1e-12);
}

/* The fcc lattice sum at this density and cutoff is -6.77336805 an atom. */
BACKEND_TEST(cli_particles, the_melt_starts_as_published_and_resumes_from_its_file)
{
    const char *where = backend_option(backend);
    json_t *start = tufa_reports("particles lj --generate lattice:500 %s", where);
    assert_member_near(start, "potential_energy", -6.77336805 * 500, 1e-8);
    assert_member_near(start, "kinetic_energy", 1.5 * 1.44 * 499, 1e-12);
    json_t *whole =
        tufa_reports("particles lj --generate lattice:500 --steps 50 --png a.png --axis all %s", where);
    cr_assert(number_in(whole, "energy_drift") < 1e-3 && exists("a-x.png") && exists("a-z.png"));
    tufa_succeeds("particles lj --generate lattice:500 --steps 25 --save half.xyz %s", where);
    json_t *resumed = tufa_reports("particles lj --input half.xyz --steps 25 %s", where);
    assert_member_near(resumed, "kinetic_energy", number_in(whole, "kinetic_energy"), 1e-10);
    tufa_succeeds("particles lj --generate lattice:500 --box 9 --precision f32 --save box.xyz %s", where);
    assert_holds("box.xyz", "Lattice=\"9.0 0.0 0.0 0.0 9.0 ");
    tufa_exits(1, "atoms that overlap", "particles lj --generate plummer:500 --steps 1000 --save lost.csv %s",
               where);
    cr_assert(!exists("lost.csv"));
    json_decref(start);
    json_decref(whole);
    json_decref(resumed);
}

BACKEND_TEST(cli_particles, stars_and_dipoles_move_and_keep_their_energy)
{
    const char *where = backend_option(backend);
    json_t *stars =
        tufa_reports("particles gravity --generate plummer:2e3 --steps 12 --set softening=0.02 %s", where);
    assert_member_near(stars, "potential_energy", -3 * M_PI / 32, 0.06);
    cr_assert_lt(number_in(stars, "energy_drift"), 1e-4);
    json_t *whole = tufa_reports("particles dipoles --generate lattice:64 --steps 40 %s", where);
    cr_assert(number_in(whole, "kinetic_energy") > 0.1 && number_in(whole, "energy_drift") < 1e-4);
    tufa_succeeds("particles dipoles --generate lattice:64 --steps 20 --save half.npy %s", where);
    json_t *resumed = tufa_reports("particles dipoles --input half.npy --steps 20 %s", where);
    assert_member_near(resumed, "kinetic_energy", number_in(whole, "kinetic_energy"), 1e-10);
    json_decref(stars);
    json_decref(whole);
    json_decref(resumed);
}

BACKEND_TEST(cli_particles, random_cubes_take_steps_under_defaults)
{
    static const char *const laws[] = {"lj", "dipoles", "gravity"};
    for (int i = 0; i < COUNT_OF(laws); i++) {
        json_t *report =
            tufa_reports("particles %s --generate cube:1000 --steps 10 %s", laws[i], backend_option(backend));
        cr_assert_lt(number_in(report, "energy_drift"), 0.01, "%s", laws[i]);
        json_decref(report);
    }
    json_t *report = tufa_reports("particles gravity --generate cube:1000 --box 3 --set G=2");
    assert_member_near(report, "kinetic_energy", -number_in(report, "potential_energy") / 2, 0.03);
    json_decref(report);
}

BACKEND_TEST(cli_particles, floats_keep_a_far_cluster_apart)
{
    write_cluster("1e12,0,0\n", 1000, 1e6, 1);
    tufa_succeeds("particles gravity --input in.csv --precision f32 --save near.csv %s",
                  backend_option(backend));
    tufa_succeeds("particles gravity --input in.csv --direct --save exact.csv");
    cr_assert_lt(difference("near.csv", "exact.csv", 3, 3), 1e-3);

    write_text("in.csv", "x,y,z,vx,vy,vz\n1000000000.25,0,0,0,2,0\n");
    json_t *report = tufa_reports(
        "particles gravity --input in.csv --precision f32 --steps 1 --set dt=1 --save moved.csv %s",
        backend_option(backend));
    assert_json(json_object_get(report, "angular_momentum"), "[0.0, 0.0, 2000000000.5]");
    assert_holds("moved.csv", "\n1000000000.25,2,0,0,2,0,");
    json_decref(report);
}

Test(cli_particles, a_file_without_z_lies_in_a_plane)
{
    assert_energy(TUFA_BACKEND_CPU, "gravity", "x,y,vx,vy,m\n0,0,1,2,4\n0,2,3,4,1\n", -2, 1e-15);
    assert_holds("out.csv", "x,y,vx,vy,m,z,vz,fx,fy,fz\n0,0,1,2,4,0,0,0,1,0\n");
    cr_assert(strstr(tufa_succeeds("particles gravity --input in.csv --save out.xyz").err, "no column z"));
}

Test(cli_particles, bad_input_is_refused_before_the_run)
{
    static const char *const cases[][2] = {
        {"--steps 1", "name a force"},
        {"coulomb", "no force"},
        {"gravity", "either --input"},
        {"gravity --generate cube:1.5", "--generate takes"},
        {"gravity --generate cube:9 --set G=0", "G must be above 0"},
        {"gravity --generate cube:9 --set sigma=1", "gravity has: G"},
        {"gravity --generate cube:9 --cutoff 2", "--cutoff is for lj"},
        {"gravity --generate cube:9 --direct --set accuracy=0.01", "only one of"},
        {"gravity --generate plummer:9 --set temperature=1", "cube or lattice"},
        {"gravity --generate cube:9 --save a.png", "name it so"},
        {"gravity --input two.csv --box 5", "only open boundaries"},
        {"gravity --input two.csv --save two.csv", "named twice"},
        {"gravity --input nan.csv", "line 3: particle 1 has nan"},
        {"gravity --input half.csv", "no column vz"},
        {"gravity --input negative.csv", "particle 0 has -1 in its mass"},
        {"gravity --input bare.txt --columns x,y", "line 2 has 3 fields"},
        {"dipoles --input two.csv", "mx, my and mz"},
        {"lj --input two.csv --box 10 --cutoff 5.01", "half"},
        {"lj --input bare.txt --columns x,y,z", "particle"},
    };
    write_text("two.csv", "x,y,z\n0,0,0\n1,0,0\n");
    write_text("nan.csv", "x,y,z\n0,0,0\nnan,0,0\n");
    write_text("half.csv", "x,y,z,vx,vy,v3\n0,0,0,1,1,1\n");
    write_text("negative.csv", "x,y,z,m\n0,0,0,-1\n");
    write_text("bare.txt", "# twins\n1 2 3\n1 2 3\n");
    for (int i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(tufa_exits(2, cases[i][1], "particles %s", cases[i][0]).out[0], '\0');
    tufa_exits(1, "cannot write",
               "particles lj --generate lattice:500 --steps 1000000000 --save nowhere/a.csv");
    cr_assert(strstr(tufa_succeeds("particles").out, "softening"));
}
