#include "io/imagej.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tufa/volume.h>

enum {
    MAX_PLAUSIBLE_CHANNELS = 8,
};

/* The text after "KEY=" at the start of a line, or NULL. */
static const char *find_value(const char *description, const char *key)
{
    const size_t length = strlen(key);
    for (const char *line = description; line && (line = strchr(line, '\n')); line++)
        if (strncmp(line + 1, key, length) == 0 && line[1 + length] == '=')
            return line + 2 + length;
    return nullptr;
}

/* A positive number, read with a decimal point whatever locale the program has set. */
static double find_number(const char *description, const char *key, double otherwise)
{
    const char *text = find_value(description, key);
    const locale_t plain = text ? newlocale(LC_NUMERIC_MASK, "C", nullptr) : nullptr;
    if (!plain)
        return otherwise;
    const double value = strtod_l(text, nullptr, plain);
    freelocale(plain);
    return value > 0 ? value : otherwise;
}

static int32_t find_count(const char *description, const char *key, int32_t least)
{
    return (int32_t)tufa_value_clamp(find_number(description, key, least), least, INT32_MAX);
}

/* "inch" is not among the known units: ImageJ writes it for any image that once had a print resolution. */
static double find_unit(const char *description, const char *key, double otherwise)
{
    const char *text = find_value(description, key);
    char unit[16];
    return text && sscanf(text, "%15s", unit) == 1 ? tufa_unit_metres(unit) : otherwise;
}

tf_imagej tf_imagej_parse(const char *description)
{
    if (description && strncmp(description, "ImageJ=", strlen("ImageJ=")) != 0)
        description = nullptr;
    const double unit = find_unit(description, "unit", 0);
    tf_imagej imagej = {
        .images = find_count(description, "images", 0),
        .channels = find_count(description, "channels", 1),
        .slices = find_count(description, "slices", 1),
        .frames = find_count(description, "frames", 1),
        .units = {unit, find_unit(description, "yunit", unit), find_unit(description, "zunit", unit)},
        .spacing = find_number(description, "spacing", 1),
    };
    /* Unless told the axes, tifffile calls the layers of a [z, y, x] array channels. */
    if (imagej.channels > MAX_PLAUSIBLE_CHANNELS && imagej.slices == 1 && imagej.frames == 1) {
        imagej.slices = imagej.channels;
        imagej.channels = 1;
    }
    return imagej;
}
