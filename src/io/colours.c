/* The colour map is a helix in Björn Ottosson's Oklab space, where equal distances look about equal. */
#include "io/colours.h"

#include <math.h>

#include <tufa/dense.h>

static double cube(double x)
{
    return x * x * x;
}

static uint8_t encode_srgb(double linear)
{
    const double light = tufa_value_clamp(linear, 0, 1);
    return (uint8_t)lround(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

static tf_colour from_oklab(double lightness, double a, double b)
{
    const double l = cube(lightness + 0.396338 * a + 0.215804 * b);
    const double m = cube(lightness - 0.105561 * a - 0.063854 * b);
    const double s = cube(lightness - 0.089484 * a - 1.291486 * b);
    return (tf_colour){
        encode_srgb(4.076742 * l - 3.307712 * m + 0.230970 * s),
        encode_srgb(-1.268438 * l + 2.609757 * m - 0.341319 * s),
        encode_srgb(-0.004196 * l - 0.703419 * m + 1.707615 * s),
    };
}

void tf_make_colour_map(tf_colour map[TF_COLOUR_LEVELS])
{
    const double chroma = 0.15; /* about the most that stays within sRGB all the way */
    for (int level = 0; level < TF_COLOUR_LEVELS; level++) {
        const double along = level / (TF_COLOUR_LEVELS - 1.0);
        const double hue = (268 + 206 * along) * M_PI / 180;
        map[level] = from_oklab(0.25 + 0.70 * along, chroma * cos(hue), chroma * sin(hue));
    }
}
