/* One page of an open TIFF file. */
#ifndef TF_TIFF_PAGE_H
#define TF_TIFF_PAGE_H

#include <tiffio.h>

#include "io/input.h"

typedef struct {
    const tf_input *input;
    TIFF *handle;
    char complaint[256]; /* libtiff's first error */
} tf_tiff;

/* What all pages of a stack must share. */
typedef struct {
    int32_t width, height;
    int samples, bits; /* samples a pixel, and bits a sample */
    tufa_type type;    /* that holds a sample */
} tf_page_format;

/* Refuses the file, with libtiff's reason. */
static inline tufa_status tf_tiff_refuse(const tf_tiff *tiff)
{
    return TF_REFUSE(tiff->input, "a truncated, corrupt or unsupported TIFF (%s)",
                     tiff->complaint[0] ? tiff->complaint : "libtiff cannot read it");
}

/* Describes the current page, or refuses it. */
tufa_status tf_tiff_describe_page(const tf_tiff *tiff, tf_page_format *format);

/* Whether the current page is stored without compression. */
bool tf_tiff_page_is_plain(const tf_tiff *tiff);

/* Decodes the current page's samples into layer z of the components from `first` on. */
tufa_status tf_tiff_read_page(const tf_tiff *tiff, const tf_page_format *format, tufa_volume *volume,
                              int32_t z, int first);

#endif
