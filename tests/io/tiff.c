/* TIFF stacks: files from ImageJ and tifffile, every layout that libtiff writes, and damaged files. */
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

#include "files.h"

#include <criterion/redirect.h> /* must follow <criterion/criterion.h> */

enum {
    WIDTH = 23,
    HEIGHT = 17,
    TILE_EDGE = 16,
    STRIP_ROWS = 5,
};

typedef struct {
    int pages, samples;
    bool tiled, planar;
    uint16_t compression;
    const char *description;
} layout;

static double ramp(int x, int y, int z, int f)
{
    return x + 32 * y + 1024 * z + 8192 * f;
}

static double ramp_and_a_half(int x, int y, int z, int f)
{
    return ramp(x, y, z, f) + 0.5;
}

static double stripes(int x, int y, int z, int f)
{
    return (x + 2 * y + 3 * z + f) % 4;
}

static double first_stripe(int x, int y, int z, int f)
{
    return stripes(x, y, z, f) == 0;
}

static void assert_pattern(const tufa_volume *volume, int components, double (*pattern)(int, int, int, int))
{
    assert_extents(volume, 3, WIDTH, HEIGHT, 5);
    cr_assert_eq(volume->array.components, components);
    int wrong = 0;
    for (int f = 0; f < components; f++)
        FOR_EACH_VOXEL(volume)
        {
            wrong += value_at(volume, x, y, z, f) != pattern(x, y, z, f);
        }
    cr_assert_eq(wrong, 0);
}

Test(tiff, reads_the_stored_values_of_imagej_and_tifffile)
{
    static const struct {
        const char *name;
        double (*pattern)(int, int, int, int);
        int components;
    } samples[] = {
        {"formats/ij_u16_le.tif", ramp, 1},
        {"formats/ij_u16_be_calibrated.tif", ramp, 1},
        {"formats/ij_f32_be.tif", ramp_and_a_half, 1},
        {"formats/ij_s16_be.tif", ramp, 1},
        {"formats/ij_palette_u8.tif", stripes, 1},
        {"formats/ij_hyperstack_2c5z_u16.tif", ramp, 2},
        {"formats/tf_lzw_pred2_be_u16.tif", ramp, 1},
        {"formats/tf_bigtiff_u16.tif", ramp, 1},
        {"formats/tf_1bit_stack.tif", first_stripe, 1},
        {"formats/tf_imagej_single_ifd_u16.tif", ramp, 1},
    };
    for (int i = 0; i < COUNT_OF(samples); i++) {
        const test_path path = data_path(samples[i].name);
        tufa_context *context = test_context(TUFA_BACKEND_CPU);
        tufa_volume *volume = read_volume(context, path.text);
        assert_pattern(volume, samples[i].components, samples[i].pattern);
        tufa_volume_destroy(volume);
        tufa_context_destroy(context);
    }
}

Test(tiff, reads_other_peoples_files_and_ignores_their_inches)
{
    static const struct {
        const char *name;
        int32_t size[3];
        double value, fraction;
    } samples[] = {
        {"formats/bat-cochlea_sub25.tif", {30, 39, 29}, 255, 0.046508},
        {"formats/CA_QK_004_H1_small_seg.tif", {371, 271, 1}, 255, 0.299808},
        {"formats/microstructure3D_10x10x10.tif", {10, 10, 10}, 255, 0.363},
        {"formats/capitol2.tif", {504, 378, 1}, 1, 0.356487},
        {"volumes/electrode.tiff", {256, 256, 256}, 0, 0.449917},
    };
    for (int i = 0; i < COUNT_OF(samples); i++) {
        const test_path path = data_path(samples[i].name);
        const int32_t *size = samples[i].size;
        tufa_context *context = test_context(TUFA_BACKEND_CPU);
        tufa_volume *volume = read_volume(context, path.text);
        assert_extents(volume, size[2] > 1 ? 3 : 2, size[0], size[1], size[2]);
        cr_assert_float_eq((double)count_value(volume, samples[i].value) /
                               tufa_box_volume(&volume->array.box),
                           samples[i].fraction, 1e-6, "%s", samples[i].name);
        cr_assert_eq(volume->voxel[0], 0);
        tufa_volume_destroy(volume);
        tufa_context_destroy(context);
    }
}

Test(tiff, keeps_calibration_and_palette_indices_and_refuses_uneven_pages)
{
    const test_path calibrated = data_path("formats/ij_u16_be_calibrated.tif");
    const test_path palette = data_path("formats/shapes_lzw_palette.tif");
    const test_path uneven = data_path("formats/shapes_multi_size.tif");
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    tufa_volume *volume = read_volume(context, calibrated.text);
    for (int axis = 0; axis < 3; axis++)
        cr_assert_float_eq(volume->voxel[axis], axis < 2 ? 0.5e-6 : 2e-6, 1e-15);
    tufa_volume_destroy(volume);

    volume = read_volume(context, palette.text);
    tufa_histogram histogram;
    ASSERT_OK(context, tufa_volume_histogram(volume, 0, &histogram));
    cr_assert(histogram.range.lo == 0 && histogram.range.hi == 31);
    tufa_volume_destroy(volume);
    ASSERT_FAILS(context, tufa_volume_read(context, uneven.text, &volume), TUFA_INVALID, "differ in size");
    tufa_context_destroy(context);
}

static void write_chunk(TIFF *tiff, const layout *layout, int x0, int y0, int z, int first)
{
    const int width = layout->tiled ? TILE_EDGE : WIDTH, samples = layout->planar ? 1 : layout->samples;
    const int rows = layout->tiled ? TILE_EDGE : y0 + STRIP_ROWS > HEIGHT ? HEIGHT - y0 : STRIP_ROWS;
    uint16_t values[WIDTH * TILE_EDGE * 3];
    const int count = width * rows * samples;
    for (int i = 0; i < count; i++)
        values[i] = ramp(x0 + i / samples % width, y0 + i / samples / width, z, first + i % samples);
    if (layout->tiled)
        cr_assert_gt(TIFFWriteTile(tiff, values, x0, y0, 0, first), 0);
    else
        cr_assert_gt(TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, y0, first), values, 2 * count), 0);
}

static void write_page(TIFF *tiff, const layout *layout, int z)
{
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, HEIGHT);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, layout->samples);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, layout->samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISWHITE);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, layout->planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, layout->compression);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, layout->description);
    if (layout->tiled) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE_EDGE);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, TILE_EDGE);
    } else {
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, STRIP_ROWS);
    }
    for (int sample = 0; sample < (layout->planar ? layout->samples : 1); sample++)
        for (int y = 0; y < HEIGHT; y += layout->tiled ? TILE_EDGE : STRIP_ROWS)
            for (int x = 0; x < WIDTH; x += layout->tiled ? TILE_EDGE : WIDTH)
                write_chunk(tiff, layout, x, y, z, sample);
    cr_assert(TIFFWriteDirectory(tiff));
}

static test_path write_stack(const layout *layout)
{
    const test_path path = scratch_path("stack.tif");
    TIFF *tiff = TIFFOpen(path.text, "wb");
    cr_assert_not_null(tiff);
    for (int z = 0; z < layout->pages; z++)
        write_page(tiff, layout, z);
    TIFFClose(tiff);
    return path;
}

Test(tiff, reads_strips_and_tiles_of_one_sample_or_several)
{
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int form = 0; form < 16; form++) {
        const layout layout = {
            5, form & 1 ? 3 : 1, form & 2, form & 4, form & 8 ? COMPRESSION_LZW : COMPRESSION_NONE, "a scan"};
        tufa_volume *volume = read_volume(context, write_stack(&layout).text);
        assert_pattern(volume, layout.samples, ramp);
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

Test(tiff, takes_frames_or_very_many_channels_as_layers)
{
    static const char *const descriptions[] = {"ImageJ=1.5\nframes=9\n", "ImageJ=1.5\nchannels=9\n"};
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int i = 0; i < COUNT_OF(descriptions); i++) {
        const test_path path = write_stack(&(layout){9, 1, false, false, COMPRESSION_NONE, descriptions[i]});
        tufa_volume *volume = read_volume(context, path.text);
        assert_extents(volume, 3, WIDTH, HEIGHT, 9);
        tufa_volume_destroy(volume);
    }
    tufa_context_destroy(context);
}

Test(tiff, refuses_descriptions_that_do_not_fit_the_pages)
{
    static const struct {
        int pages;
        const char *description, *words;
    } cases[] = {
        {5, "ImageJ=1.5\nimages=6\n", "describes 6 images"},
        {5, "ImageJ=1.5\nchannels=2\n", "2 channels"},
        {4, "ImageJ=1.5\nslices=2\nframes=2\n", "time series"},
        {1, "ImageJ=1.5\nimages=2000000000\n", "truncated"},
        {1, "{\"shape\": [5, 17, 23], \"truncated\": true}", "tifffile"},
    };
    tufa_context *context = test_context(TUFA_BACKEND_CPU);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const test_path path =
            write_stack(&(layout){cases[i].pages, 1, false, false, COMPRESSION_NONE, cases[i].description});
        tufa_volume *volume;
        ASSERT_FAILS(context, tufa_volume_read(context, path.text, &volume), TUFA_INVALID, cases[i].words);
    }
    tufa_context_destroy(context);
}

Test(tiff, damaged_files_fail_quietly_and_leak_nothing, .init = cr_redirect_stderr)
{
    tufa_context *context = test_context_with(
        (tufa_context_options){.backend = TUFA_BACKEND_CPU, .memory_limit[TUFA_HOST_MEMORY] = 64 << 20});
    const test_path path = write_stack(&(layout){5, 1, false, false, COMPRESSION_LZW, "a scan"});
    size_t bytes;
    char *whole = read_file(path.text, &bytes);
    tufa_volume *volume;
    for (size_t kept = 0; kept < bytes - 100; kept += 7) {
        write_file(path.text, whole, kept);
        ASSERT_FAILS(context, tufa_volume_read(context, path.text, &volume), TUFA_INVALID, "stack.tif");
    }
    for (size_t at = 0; at < bytes; at += 5) {
        whole[at] = (char)~whole[at];
        write_file(path.text, whole, bytes);
        whole[at] = (char)~whole[at];
        const tufa_status status = tufa_volume_read(context, path.text, &volume);
        cr_assert_eq(status == TUFA_OK, volume != nullptr);
        tufa_volume_destroy(volume);
    }
    cr_assert_eq(tufa_memory_query(context, TUFA_HOST_MEMORY).total.in_use, 0);
    free(whole);
    tufa_context_destroy(context);
    fflush(stderr);
    cr_assert_stderr_eq_str("");
}
