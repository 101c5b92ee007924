/* What ImageJ and Fiji record in a TIFF's description, as lines of KEY=VALUE. */
#ifndef TF_IMAGEJ_H
#define TF_IMAGEJ_H

#include <stdint.h>

typedef struct {
    int32_t images; /* planes in all; 0 if it is not stated */
    int32_t channels, slices, frames;
    double units[3]; /* metres along x, y and z, or 0 */
    double spacing;  /* from slice to slice, in the unit of z */
} tf_imagej;

/* Another program's description, or NULL, gives one uncalibrated channel. */
tf_imagej tf_imagej_parse(const char *description);

#endif
