/* The colours of pictures. */
#ifndef TF_COLOURS_H
#define TF_COLOURS_H

#include <stdint.h>

enum {
    TF_COLOUR_LEVELS = 256,
};

/* In sRGB. */
typedef struct {
    uint8_t red, green, blue;
} tf_colour;

/* The map holds neither a grey nor a green. */
#define TF_INACTIVE_COLOUR ((tf_colour){176, 176, 176})
#define TF_NONFINITE_COLOUR ((tf_colour){0, 255, 0})

/* From dark blue through red to yellow, with perceived lightness rising evenly. */
void tf_make_colour_map(tf_colour map[TF_COLOUR_LEVELS]);

#endif
