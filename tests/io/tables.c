/* Particle files in CSV, and their numbers. */
#include "tables.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tufa_table *read_table(tufa_context *context, const char *path)
{
    tufa_table *table;
    ASSERT_OK(context, tufa_table_read(context, path, nullptr, &table));
    return table;
}

void assert_saved_as(tufa_context *context, const tufa_table *table, const char *name, const char *expected)
{
    ASSERT_OK(context, tufa_table_save(table, scratch_path(name).text));
    char *text = read_file(scratch_path(name).text, nullptr);
    cr_assert_str_eq(text, expected);
    free(text);
}

void assert_tables_refused(const char *const cases[][2], int count)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int i = 0; i < count; i++) {
        tufa_table *table;
        ASSERT_FAILS(context, tufa_table_read(context, write_text("bad", cases[i][0]).text, nullptr, &table),
                     TUFA_INVALID, cases[i][1]);
        cr_assert_null(table);
    }
    cr_assert_eq(tufa_memory_query(context, TUFA_HOST_MEMORY).total.in_use, 0);
    tufa_context_destroy(context);
}

Test(io_tables, files_as_users_save_them_read_as_the_clean_one)
{
    static const char *const files[] = {
        "x,y,z,m\n1.5,2,-3,0.25\n4,5e-1,6,1\n",
        "\xef\xbb\xbf\"M\",\"Z\",\"Y\",\"X\"\r\n\"0.25\",-3,2,1.5\r\n\r\n1,6,.5,+4\r\n,,,\r\n",
        "sep=;\nx;y;z;m;\n1,5;2;-3;0,25;\n;;;;\n4;5,0E-01;6;1;",
        "Run 7, x, y, z\n\n# SI\nx [m]\ty [m]\tz [m]\tMass (kg)\n1,5\t2\t-3\t0,25\n4\t0,5\t6\t1\n",
        "# x y z m\n  1.5   2 \t -3  2.5D-1 \n# half way, \"x y\"\n  4 0.5 6 1\n\n",
        "pos_x, pos_y, pos_z, mass\r1.5, 2, -3, 0.25\r4, 0.5, 6, 1\r",
        "x,y,z,m\n# x, y in metres\n\"1,5\",2,-3,\"0,25\"\n4,\"0,5\",6,1\n",
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int i = 0; i < COUNT_OF(files); i++) {
        tufa_table *table = read_table(context, write_text("in.csv", files[i]).text), *clean;
        tufa_particles *particles;
        ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F64, 2, &particles));
        ASSERT_OK(context, tufa_particles_import(particles, table));
        ASSERT_OK(context, tufa_table_create(context, 2, &clean));
        ASSERT_OK(context, tufa_particles_export(particles, TUFA_POSITION, clean));
        ASSERT_OK(context, tufa_particles_export(particles, TUFA_MASS, clean));
        assert_saved_as(context, clean, "out.csv", "x,y,z,m\n1.5,2,-3,0.25\n4,0.5,6,1\n");
        tufa_particles_destroy(particles);
        tufa_table_destroy(table);
        tufa_table_destroy(clean);
    }
    tufa_context_destroy(context);
}

Test(io_tables, a_bad_or_ambiguous_csv_names_its_cause_and_line)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"\xff\xfex", "UTF-16"},
        {"1,2,3\n4,5,6\n", "no header"},
        {"x,y,z\n1,2,3\n\n4,5\n", "line 4 has 2 fields"},
        {"x,y,z\n1,5,2,5,3,5\n", "decimal commas need"},
        {"x;y;z\n1,234;0;0\n0.5;0;0\n", "line 2 has a comma in a number and line 3 a point"},
        {"x;y;z\n1.234,5;0;0\n", "line 2: '1.234,5' in column x"},
        {"x,y,z\nm,m,m\n1,2,3\n", "line 2: 'm' in column x"},
        {"x,y,z\n1,,3\n", "line 2: '' in column y"},
        {"x,y,z,note\n1,2,3,\"two\nlines\"\n1,-inf,3,\n", "line 4: particle 1 has -inf in column y"},
        {"x,y,z\n1,2,1e999\n", "particle 0 has 1e999"},
        {"x,y,z,note\n1,2,3,\"open\n4,5,6,b\n", "line 2: a quoted field"},
        {"id,x,y,z\n1,1,2,3\n2,4,5,6\nTotal,5,7,9\n", "last row is labelled 'Total'"},
        {"x,y,z,m,Mass\n", "'m' and 'Mass' both mean m"},
        {"name,x,y,z\n#1,0,0,0\n", "line 2 could be a comment or a particle"},
    };
    assert_tables_refused(cases, COUNT_OF(cases));
}

BACKEND_TEST(tables, other_columns_survive_and_results_keep_the_files_order)
{
    tufa_context *context = test_context(backend);
    tufa_table *table =
        read_table(context, write_text("in.csv", ";id;FY;x;y;z;m;Z;name;q\n"
                                                 "0;9007199254740993;old;9;0;0;2;8;=1+1;1,10\n"
                                                 "1;-4;;0,5;0;0;4;1;\"a \"\"b\"\";\nc\";-2\n"
                                                 "2;3;;-7;0;0;1;6;007;3\n")
                                .text);
    tufa_particles *particles;
    tufa_attribute own;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F32, 3, &particles));
    ASSERT_OK(context, tufa_particles_import(particles, table));
    ASSERT_OK(context, tufa_particles_sort(particles));
    ASSERT_OK(context, tufa_particles_fill(particles, TUFA_ACCELERATION, 1));
    ASSERT_OK(context, tufa_particles_fill(particles, TUFA_FORCE, 0.5));
    ASSERT_OK(context, tufa_particles_define(particles, "own", TUFA_I32, 1, &own));
    ASSERT_OK(context, tufa_particles_export(particles, TUFA_FORCE, table));
    ASSERT_OK(context, tufa_particles_export(particles, own, table));
    const char *const expected = ",id,FY,x,y,z,m,Z,name,q,fx,fz,own\n"
                                 "0,9007199254740993,2.5,9,0,0,2,8,\"'=1+1\",1.10,2.5,2.5,0\n"
                                 "1,-4,4.5,0.5,0,0,4,1,\"a \"\"b\"\";\nc\",-2,4.5,4.5,0\n"
                                 "2,3,1.5,-7,0,0,1,6,007,3,1.5,1.5,0\n";
    assert_saved_as(context, table, "out.csv", expected);
    ASSERT_FAILS(context, tufa_table_save(table, scratch_path("out.xyz").text), TUFA_INVALID,
                 "particle 1's 'name'");
    tufa_table *again = read_table(context, scratch_path("out.csv").text);
    cr_assert_str_eq(tufa_table_describe(again, 8).texts[0], "=1+1");
    assert_saved_as(context, again, "again.csv", expected);
    tufa_table_destroy(again);
    tufa_table_destroy(table);
    tufa_particles_destroy(particles);
    tufa_context_destroy(context);
}

/* Powers of two and their neighbours, halfway cases, any bits, and ordinary numbers. */
static void write_awkward_number(FILE *stream, int i, uint64_t *random)
{
    static const char *const fixed[] = {"9007199254740993",
                                        "1e23",
                                        "4.9e-324",
                                        "-0",
                                        "1.7976931348623157e308",
                                        "0.1000000000000000124900090270330110597658",
                                        "9999999999999999999e27"};
    const double fraction = random_fraction(random), power = ldexp(1, i / 4 % 200 - 100);
    if (i < COUNT_OF(fixed))
        fputs(fixed[i], stream);
    else if (i % 4 == 0)
        fprintf(stream, "%.17g", fraction < 0.4 ? power : nextafter(power, fraction < 0.7 ? 0 : DBL_MAX));
    else if (i % 4 == 1)
        fprintf(stream, "%.17g", ldexp(fraction, (int)(random_bits(random) % 2090) - 1070));
    else
        fprintf(stream, "%.*g", i % 21, (fraction - 0.5) * pow(10, 40 * random_fraction(random) - 20));
}

Test(io_tables, numbers_are_read_and_written_as_the_c_library_would)
{
    const int count = 60000;
    uint64_t random = 3;
    FILE *stream = fopen(scratch_path("in.csv").text, "w");
    cr_assert_not_null(stream);
    fputs("x,y", stream);
    for (int i = 0; i < count; i++) {
        fputs("\n0,", stream);
        write_awkward_number(stream, i, &random);
    }
    fclose(stream);
    tufa_context *context = test_context_with((tufa_context_options){TUFA_BACKEND_CPU, .threads = 3});
    tufa_table *table = read_table(context, scratch_path("in.csv").text);
    ASSERT_OK(context, tufa_table_save(table, scratch_path("out.csv").text));
    const double *numbers = tufa_table_describe(table, 1).numbers;
    for (int written = 0; written < 2; written++) {
        char *text = read_file(scratch_path(written ? "out.csv" : "in.csv").text, nullptr),
             *at = text + strlen("x,y");
        for (int i = 0; i < count; i++) {
            const double expected = strtod(at + strlen("\n0,"), &at);
            if (numbers[i] != expected || !signbit(numbers[i]) != !signbit(expected))
                cr_assert_fail("row %d has %a for %a", i, numbers[i], expected);
        }
        free(text);
    }
    tufa_table_destroy(table);
    tufa_context_destroy(context);
}
