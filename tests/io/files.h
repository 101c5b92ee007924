/* Files and volumes for the tests of input, output and the command. */
#ifndef TESTS_IO_FILES_H
#define TESTS_IO_FILES_H

#include "../support.h"

typedef struct {
    int width, height;
    uint8_t (*pixels)[3]; /* for free() */
} test_image;

/* The colours of inactive and of non-finite cells, as pixel_at gives them. */
enum {
    GREY = 0xb0b0b0,
    GREEN = 0x00ff00,
};

/* A file under $TUFA_DATA. Skips the test if it is not there. */
test_path data_path(const char *relative);

void write_file(const char *path, const void *bytes, size_t count);

/* Writes a file of the scratch folder, and returns its path. */
test_path write_text(const char *name, const char *text);

/* The contents with a null after them, for free(). `count` may be NULL. */
char *read_file(const char *path, size_t *count);

/* Writes a version-1 .npy file around a header's dictionary. */
void write_npy(const char *path, const char *dictionary, const void *values, size_t bytes);

/* These end the test on a failure. */
tufa_volume *read_volume(tufa_context *context, const char *path);
test_image read_png(const char *path);

/* A volume of one component, whose values the caller sets. */
tufa_volume *new_volume(tufa_context *context, int dims, int32_t x, int32_t y, int32_t z, tufa_type type);

double value_at(const tufa_volume *volume, int32_t x, int32_t y, int32_t z, int f);

/* The cells of component 0 that hold a value. */
int64_t count_value(const tufa_volume *volume, double value);

void assert_extents(const tufa_volume *volume, int dims, int32_t x, int32_t y, int32_t z);

/* 0xRRGGBB. */
int pixel_at(const test_image *image, int x, int y);

/* A pixel's luminance, which rises along the colour map. */
double brightness_at(const test_image *image, int x, int y);

/* Loops x, y and z over a volume's cells, in memory order. */
#define FOR_EACH_VOXEL(volume)                                  \
    for (int32_t z = 0; z < (volume)->array.box.hi[2]; z++)     \
        for (int32_t y = 0; y < (volume)->array.box.hi[1]; y++) \
            for (int32_t x = 0; x < (volume)->array.box.hi[0]; x++)

#endif
