/* Particle files in XYZ and .npy. */
#include <stdlib.h>

#include "../particles/swarm.h"
#include "tables.h"

Test(io_tables, extended_xyz_keeps_its_box_keys_and_properties)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_table *table = read_table(
        context,
        write_text(
            "in",
            " 2\r\nnote=\"a \\\"b\\\" pbc=1\" Lattice = [[4, 0, 0], [1, 5, 0], [0, 0, 6]] pbc=\"T F T\" "
            "properties=species:S:1:Z:I:1:pos:R:3:momenta:R:3:mass:R:1:q:R:2:ok:L:1 energy=-1 flag\r\n"
            "Ar 18 0 1 2 2 4 6 2 0.5 1e-30 T\r\n\"x 1 3 4 5 0 0 1 4 1 2 false\r\n\r\n")
            .text);
    assert_saved_as(context, table, "out.xyz",
                    "2\nLattice=\"4.0 0.0 0.0 1.0 5.0 0.0 0.0 0.0 6.0\" "
                    "Properties=species:S:1:pos:R:3:masses:R:1:momenta:R:3:Z:I:1:q:R:2:ok:L:1 energy=-1.0 "
                    "pbc=\"T F T\" note=\"a \\\"b\\\" pbc=1\" flag\n"
                    "Ar 0 1 2 2 2 4 6 18 0.5 1e-30 T\n\"x 3 4 5 4 0 0 1 1 1 2 F\n");
    tufa_particles *particles;
    ASSERT_OK(context, tufa_particles_create(context, 3, TUFA_F64, 2, &particles));
    ASSERT_OK(context, tufa_particles_import(particles, table));
    double *velocities = swarm_read(particles, TUFA_VELOCITY);
    cr_assert(velocities[2] == 3 && velocities[5] == 0.25);
    ASSERT_OK(context, tufa_particles_fill(particles, TUFA_VELOCITY, 5));
    ASSERT_OK(context, tufa_particles_export(particles, TUFA_VELOCITY, table));
    cr_assert_eq(tufa_table_describe(table, 5).numbers[1], 20);
    free(velocities);
    tufa_particles_destroy(particles);
    tufa_table_destroy(table);

    table = read_table(context, write_text("in", "1\nit's \"water\nO 1 2 3 -0.8").text);
    assert_saved_as(context, table, "out.xyz",
                    "1\nProperties=species:S:1:pos:R:3:column5:R:1 pbc=\"F F F\" comment=\"it's "
                    "\\\"water\"\nO 1 2 3 -0.8\n");
    tufa_table_destroy(table);

    table = read_table(context, write_text("in", "x,y,z,m*\n1,2,3,4\n").text);
    assert_saved_as(context, table, "out.xyz",
                    "1\nProperties=species:S:1:pos:R:3:column4_m_:I:1 pbc=\"F F F\"\nX 1 2 3 4\n");
    tufa_table_destroy(table);
    tufa_context_destroy(context);
}

Test(io_tables, a_bad_xyz_names_its_cause)
{
    static const char *const cases[][2] = {
        {"99999999999999999999\n\nH 0 0 0\n", "truncated"},
        {"1\n\nH 0 0 0\n1\n\nH 1 0 0\n", "line 4 follows"},
        {"1\nLattice=\"1 2\"\nH 0 0 0\n", "the box needs"},
        {"1\npbc=\"T T T\"\nH 0 0 0\n", "no Lattice"},
        {"1\nProperties=pos:R\n0 0 0\n", "Properties"},
        {"1\nProperties=a:R:99999999999\n0\n", "more than 256 columns"},
        {"1\nProperties=species:S:1\nH\n", "no column holds positions"},
        {"2\n\nH 0 0 0\nH 0 0\n", "line 4 has 3 fields"},
    };
    assert_tables_refused(cases, COUNT_OF(cases));
}

Test(io_tables, plain_arrays_have_their_documented_columns)
{
    static const float values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    static const struct {
        const char *dictionary;
        tufa_table_options options;
        const char *csv;
    } cases[] = {
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 4)}", {0}, "x,y,z,m\n1,2,3,4\n5,6,7,8\n"},
        {"{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3)}", {0}, "x,y,z\n1,3,5\n2,4,6\n"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (0, 7)}", {0}, "x,y,z,m,vx,vy,vz\n"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (1, 6)}",
         {.dipoles = true},
         "x,y,z,mx,my,mz\n1,2,3,4,5,6\n"},
        {"{'descr': '<f4', 'fortran_order': False, 'shape': (1, 5)}",
         {.columns = "q,m,x,y,z"},
         "q,m,x,y,z\n1,2,3,4,5\n"},
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const test_path path = scratch_path("in.npy");
    tufa_table *table;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_npy(path.text, cases[i].dictionary, values, sizeof values);
        ASSERT_OK(context, tufa_table_read(context, path.text, &cases[i].options, &table));
        assert_saved_as(context, table, "out.csv", cases[i].csv);
        tufa_table_destroy(table);
    }
    ASSERT_FAILS(context, tufa_table_read(context, path.text, nullptr, &table), TUFA_INVALID, "5 columns");
    write_npy(path.text, "{'descr': '<f4', 'fortran_order': False, 'shape': (500000000, 3)}", values,
              sizeof values);
    ASSERT_FAILS(context, tufa_table_read(context, path.text, nullptr, &table), TUFA_INVALID, "truncated");
    tufa_context_destroy(context);
}

Test(io_tables, structured_arrays_keep_their_fields)
{
    static const char row[] = "\0\1\0\2\xff\xfd"
                              "pad"
                              "\xe9\0\0\0\0\xf6\1\0"
                              "07"
                              "\xff\xff\xff\xff\xff\xff\xff\x7f"
                              "\1";
    const char *const expected =
        "x,y,z,n\xc3\xa4me,shape,id,ok\n1,2,-3,\xc3\xa9\xf0\x9f\x98\x80,07,9223372036854775807,True\n";
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const test_path path = scratch_path("in.npy");
    write_npy(
        path.text,
        "{'descr': [('pos', '>i2', (3,)), ('', '|V3'), ('n\xe4me', '<U2'), ('shape', '|S2'), ('id', '<i8'), "
        "('ok', '|b1')], 'fortran_order': False, 'shape': (1,), }",
        row, sizeof row - 1);
    tufa_table *table = read_table(context, path.text);
    assert_saved_as(context, table, "out.csv", expected);
    ASSERT_OK(context, tufa_table_save(table, path.text));
    tufa_table_destroy(table);
    table = read_table(context, path.text);
    assert_saved_as(context, table, "out.csv", expected);
    tufa_table_destroy(table);
    tufa_context_destroy(context);
}
