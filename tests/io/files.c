#include "files.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

test_path data_path(const char *relative)
{
    const char *folder = getenv("TUFA_DATA");
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder ? folder : "", relative);
    if (!folder || access(path.text, R_OK) != 0)
        cr_skip_test("TUFA_DATA does not name a folder that holds %s", relative);
    return path;
}

void write_file(const char *path, const void *bytes, size_t count)
{
    remove(path); /* some file systems flush a file that is truncated, which is slow */
    FILE *stream = fopen(path, "wb");
    cr_assert(stream && fwrite(bytes, 1, count, stream) == count && fclose(stream) == 0, "writing %s", path);
}

test_path write_text(const char *name, const char *text)
{
    const test_path path = scratch_path(name);
    write_file(path.text, text, strlen(text));
    return path;
}

char *read_file(const char *path, size_t *count)
{
    FILE *stream = fopen(path, "rb");
    cr_assert(stream && fseek(stream, 0, SEEK_END) == 0, "opening %s", path);
    const size_t size = ftell(stream);
    char *bytes = test_allocate((int64_t)size + 1, 1);
    cr_assert(fseek(stream, 0, SEEK_SET) == 0, "rewinding %s", path);
    cr_assert(fread(bytes, 1, size, stream) == size && fclose(stream) == 0, "reading %s", path);
    if (count)
        *count = size;
    return bytes;
}

void write_npy(const char *path, const char *dictionary, const void *values, size_t bytes)
{
    const int header_bytes = ((int)strlen(dictionary) + 10) / 128 * 128 + 128;
    char *file = test_allocate(header_bytes + (int64_t)bytes + 1, 1);
    sprintf(file, "\x93NUMPY\1%c%c%c%-*s\n", 0, header_bytes - 10, 0, header_bytes - 11, dictionary);
    memcpy(file + header_bytes, values, bytes);
    write_file(path, file, header_bytes + bytes);
    free(file);
}

tufa_volume *read_volume(tufa_context *context, const char *path)
{
    tufa_volume *volume;
    ASSERT_OK(context, tufa_volume_read(context, path, &volume));
    return volume;
}

test_image read_png(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_file(&png, path), "%s: %s", path, png.message);
    png.format = PNG_FORMAT_RGB;
    const test_image image = {(int)png.width, (int)png.height, test_allocate(PNG_IMAGE_SIZE(png), 1)};
    cr_assert(png_image_finish_read(&png, nullptr, image.pixels, 0, nullptr), "%s: %s", path, png.message);
    return image;
}

tufa_volume *new_volume(tufa_context *context, int dims, int32_t x, int32_t y, int32_t z, tufa_type type)
{
    tufa_volume *volume;
    ASSERT_OK(context, tufa_volume_create(context, dims, (int32_t[]){x, y, z}, type, 1, &volume));
    return volume;
}

double value_at(const tufa_volume *volume, int32_t x, int32_t y, int32_t z, int f)
{
    tufa_dense_accessor cell = tufa_dense_access(&volume->array);
    tufa_dense_set(&cell, x, y, z);
    return tufa_value_load(tufa_dense_address(&cell, 0, 0, 0, f), volume->array.type);
}

int64_t count_value(const tufa_volume *volume, double value)
{
    int64_t count = 0;
    FOR_EACH_VOXEL(volume)
    {
        count += value_at(volume, x, y, z, 0) == value;
    }
    return count;
}

void assert_extents(const tufa_volume *volume, int dims, int32_t x, int32_t y, int32_t z)
{
    const int32_t *size = volume->array.box.hi;
    cr_assert(volume->dims == dims && size[0] == x && size[1] == y && size[2] == z, "it is %dD, %d x %d x %d",
              volume->dims, size[0], size[1], size[2]);
}

int pixel_at(const test_image *image, int x, int y)
{
    const uint8_t *pixel = image->pixels[y * image->width + x];
    return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

double brightness_at(const test_image *image, int x, int y)
{
    const uint8_t *pixel = image->pixels[y * image->width + x];
    return 0.2126 * pow(pixel[0] / 255.0, 2.2) + 0.7152 * pow(pixel[1] / 255.0, 2.2) +
           0.0722 * pow(pixel[2] / 255.0, 2.2);
}
