/* Reading and writing NumPy files. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"

static void write_counting_array(const char *path, const char *code, tufa_type type, bool big_endian,
                                 bool fortran)
{
    const int size = tufa_type_size(type);
    char values[24 * sizeof(double)], dictionary[100];
    for (int i = 0; i < 24; i++) {
        double native;
        tufa_value_store(&native, type, i);
        char *to = values + size * (fortran ? i % 4 * 6 + i / 4 % 3 * 2 + i / 12 : i);
        const bool swap = big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
        for (int byte = 0; byte < size; byte++)
            to[byte] = ((char *)&native)[swap ? size - 1 - byte : byte];
    }
    snprintf(dictionary, sizeof dictionary, "{'descr': '%c%s', 'fortran_order': %s, 'shape': (2, 3, 4), }",
             big_endian ? '>' : '<', code, fortran ? "True" : "False");
    write_npy(path, dictionary, values, 24 * size);
}

Test(npy, reads_every_type_in_both_orders_and_byte_orders)
{
    static const char *const codes[] = {"f4", "f8", "i4", "u1", "i1", "u2", "i2", "u4", "i8", "u8"};
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const test_path path = scratch_path("array.npy");
    for (tufa_type type = 0; type < TUFA_F16; type++)
        for (int form = 0; form < 4; form++) {
            write_counting_array(path.text, codes[type], type, form & 1, form & 2);
            tufa_volume *volume = read_volume(context, path.text);
            assert_extents(volume, 3, 4, 3, 2);
            cr_assert_eq(volume->array.type, type);
            FOR_EACH_VOXEL(volume)
            {
                cr_assert_eq(value_at(volume, x, y, z, 0), x + 4 * y + 12 * z, "%s, form %d", codes[type],
                             form);
            }
            tufa_volume_destroy(volume);
        }
    tufa_context_destroy(context);
}

Test(npy, widens_half_floats)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const test_path path = scratch_path("halves.npy");
    write_npy(path.text, "{'descr': '>f2', 'fortran_order': False, 'shape': (4,), }",
              "\x3e\x00\x80\x01\x7b\xff\x7c\x00", 8);
    tufa_volume *volume = read_volume(context, path.text);
    const float expected[] = {1.5f, -0x1p-24f, 65504, INFINITY};
    assert_extents(volume, 1, 4, 1, 1);
    FOR_EACH_VOXEL(volume)
    {
        cr_assert_eq(value_at(volume, x, y, z, 0), expected[x]);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

Test(npy, reads_a_boolean_rock_in_fortran_order)
{
    const test_path array = data_path("formats/berea_z40_y60_x80_bool_fortran.npy");
    const test_path raw = data_path("formats/berea_block0.raw");
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *pores = read_volume(context, array.text), *block;
    ASSERT_OK(context,
              tufa_volume_read_raw(context, raw.text, 3, (int32_t[]){128, 128, 128}, TUFA_U8, &block));
    assert_extents(pores, 3, 80, 60, 40);
    int64_t wrong = 0;
    FOR_EACH_VOXEL(pores)
    {
        wrong += value_at(pores, x, y, z, 0) != (value_at(block, x, y, z, 0) == 0);
    }
    cr_assert(pores->boolean && wrong == 0);
    tufa_volume_destroy(pores);
    tufa_volume_destroy(block);
    tufa_context_destroy(context);
}

Test(npy, refuses_bad_headers_before_it_allocates)
{
    static const char *const cases[][4] = {
        {"'<f4'", "False", "(3,)", "truncated"},
        {"'<f8'", "False", "(500000000, 500000000, 500000000)", "truncated"},
        {"'|u1'", "False", "(99999999999999999999,)", "limits"},
        {"'|u1'", "False", "(0, 2)", "extent of 0"},
        {"'|u1'", "False", "(-2, -2)", "extent of -2"},
        {"'|u1'", "False", "()", "not indexed"},
        {"'|u1'", "False", "(1, 1, 1, 1, 1)", "not indexed"},
        {"'|u1'", "False", "(2, x", "corrupt"},
        {"'|u1'", "False", "2", "no shape"},
        {"'|u1'", "Maybe", "(2,)", "corrupt"},
        {"'<c8'", "False", "(1,)", "dtype"},
        {"'<f16'", "False", "(1,)", "dtype"},
        {"'|O'", "False", "(1,)", "dtype"},
        {"[('a', '<f4')]", "False", "(1,)", "dtype"},
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const test_path path = scratch_path("bad.npy");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char dictionary[118];
        snprintf(dictionary, sizeof dictionary, "{'descr': %s, 'fortran_order': %s, 'shape': %s}",
                 cases[i][0], cases[i][1], cases[i][2]);
        write_npy(path.text, dictionary, "12345678", 8);
        tufa_volume *volume;
        ASSERT_FAILS(context, tufa_volume_read(context, path.text, &volume), TUFA_INVALID, cases[i][3]);
    }
    cr_assert_eq(tufa_memory_query(context, TUFA_HOST_MEMORY).total.peak, 0);
    tufa_context_destroy(context);
}

static bool is_scattered_cell(int32_t x, int32_t y, int32_t z, void *user)
{
    (void)user;
    return (x + 2 * y + 3 * z) % 5 != 0;
}

static void assert_round_trip(tufa_context *context, int dims, tufa_box box, tufa_type type, int components)
{
    const int32_t *lo = box.lo, size[3] = {box.hi[0] - lo[0], box.hi[1] - lo[1], box.hi[2] - lo[2]};
    tufa_volume *values;
    ASSERT_OK(context, tufa_volume_create(context, dims, size, TUFA_U8, components, &values));
    for (int64_t i = 0; i < tufa_box_volume(&box) * components; i++)
        ((uint8_t *)values->array.data)[i] = 1 + i % 251;
    tufa_dense placed = values->array;
    placed.box = box;

    tufa_grid *grid;
    tufa_field *field;
    const tufa_grid_options options = {.dims = dims, .box = box};
    const test_path path = scratch_path("field.npy");
    ASSERT_OK(context, tufa_grid_from_predicate(context, &options, is_scattered_cell, nullptr, &grid));
    ASSERT_OK(context, tufa_field_create(grid, type, components, &field));
    ASSERT_OK(context, tufa_field_import(field, 0, &placed));
    ASSERT_OK(context, tufa_field_save_npy(field, path.text));

    tufa_volume *saved = read_volume(context, path.text);
    assert_extents(saved, dims, size[0], size[1], size[2]);
    cr_assert(saved->array.type == type && saved->array.components == components);
    int64_t wrong = 0;
    for (int f = 0; f < components; f++)
        FOR_EACH_VOXEL(saved)
        {
            const double value = value_at(saved, x, y, z, f);
            if (is_scattered_cell(lo[0] + x, lo[1] + y, lo[2] + z, nullptr))
                wrong += value != value_at(values, x, y, z, f);
            else
                wrong += tufa_type_is_real(type) ? !isnan(value) : value != 0;
        }
    cr_assert_eq(wrong, 0, "%dD, %s", dims, tufa_type_name(type));
    tufa_volume_destroy(saved);
    tufa_volume_destroy(values);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
}

BACKEND_TEST(npy, saved_fields_read_back)
{
    tufa_context *context = test_context(backend);
    assert_round_trip(context, 3, (tufa_box){{-5, 3, -9}, {8, 12, 11}}, TUFA_F32, 1);
    assert_round_trip(context, 3, tufa_box_of_size(13, 1, 70), TUFA_I32, 3);
    assert_round_trip(context, 2, tufa_box_of_size(40, 17, 1), TUFA_F64, 2);
    assert_round_trip(context, 1, tufa_box_of_size(600, 1, 1), TUFA_U8, 1);
    assert_round_trip(context, 3, tufa_box_of_size(250, 200, 90), TUFA_F64, 1); /* more than one slab */
    tufa_context_destroy(context);
}

Test(npy, a_saved_header_is_what_numpy_expects)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    const tufa_box box = tufa_box_of_size(5, 4, 3);
    const test_path path = scratch_path("field.npy");
    tufa_grid *grid;
    tufa_field *field;
    ASSERT_OK(context, tufa_grid_from_boxes(context, nullptr, &box, 1, &grid));
    ASSERT_OK(context, tufa_field_create(grid, TUFA_F32, 2, &field));
    ASSERT_OK(context, tufa_field_save_npy(field, path.text));
    size_t bytes;
    char *file = read_file(path.text, &bytes);
    cr_assert(bytes == 128 + 120 * sizeof(float) && file[8] == 118 && file[127] == '\n');
    cr_assert(strstr(file + 10, "f4', 'fortran_order': False, 'shape': (2,3,4,5,), }"));
    ASSERT_FAILS(context, tufa_field_save_npy(field, scratch_path("no/such.npy").text), TUFA_WRITE_FAILED,
                 "such");
    free(file);
    tufa_field_destroy(field);
    tufa_grid_destroy(grid);
    tufa_context_destroy(context);
}
