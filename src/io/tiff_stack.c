/* Reading a TIFF file's pages as the layers, and perhaps the channels, of one volume. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "io/imagej.h"
#include "io/tiff_page.h"

/* Read, without mapping the file (whose truncation would then be a signal) or cutting its strips up. */
#define OPEN_MODE "rmc"

typedef struct {
    tf_page_format page;
    tf_imagej imagej;
    int64_t planes;  /* layers times channels */
    bool contiguous; /* ImageJ's layout above 4 GB: one directory, and each plane right after the last */
} stack;

#if TIFFLIB_VERSION >= 20221213 /* 4.5 */
static int keep_error(TIFF *handle, void *user, const char *module, const char *format, va_list arguments)
{
    (void)handle, (void)module;
    tf_tiff *tiff = user;
    if (tiff && !tiff->complaint[0])
        vsnprintf(tiff->complaint, sizeof tiff->complaint, format, arguments);
    return true;
}

static void open_quietly(tf_tiff *tiff)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return;
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_error, nullptr);
    tiff->handle = TIFFFdOpenExt(tiff->input->descriptor, tiff->input->path, OPEN_MODE, options);
    TIFFOpenOptionsFree(options);
}
#else
/* Older versions have only handlers for the whole process, and by default those print. */
static void open_quietly(tf_tiff *tiff)
{
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
    tiff->handle = TIFFFdOpen(tiff->input->descriptor, tiff->input->path, OPEN_MODE);
}
#endif

static bool is_thumbnail(const tf_tiff *tiff)
{
    uint32_t kind = 0;
    TIFFGetField(tiff->handle, TIFFTAG_SUBFILETYPE, &kind);
    return kind & FILETYPE_REDUCEDIMAGE;
}

/* Moves to the next page that is no thumbnail, if there is one. */
static tufa_status turn_page(const tf_tiff *tiff, bool *found)
{
    for (*found = false; !*found && !TIFFLastDirectory(tiff->handle); *found = !is_thumbnail(tiff))
        if (!TIFFReadDirectory(tiff->handle))
            return tf_tiff_refuse(tiff);
    return TUFA_OK;
}

static tufa_status check_page(const tf_tiff *tiff, const tf_page_format *first, int64_t number)
{
    tf_page_format page;
    TF_TRY(tf_tiff_describe_page(tiff, &page));
    if (page.width != first->width || page.height != first->height)
        return TF_REFUSE(tiff->input,
                         "its pages differ in size: the first is %d x %d, but page %" PRId64 " is %d x %d",
                         first->width, first->height, number + 1, page.width, page.height);
    if (page.samples != first->samples || page.bits != first->bits || page.type != first->type)
        return TF_REFUSE(tiff->input, "page %" PRId64 " holds another type of value than the first",
                         number + 1);
    return TUFA_OK;
}

/* Checks each page against the first, counts them, and goes back to the first. */
static tufa_status count_pages(const tf_tiff *tiff, const tf_page_format *first, int64_t *pages)
{
    *pages = 0;
    for (bool found = true; found; ++*pages) {
        TF_TRY(check_page(tiff, first, *pages));
        TF_TRY(turn_page(tiff, &found));
    }
    return TIFFSetDirectory(tiff->handle, 0) ? TUFA_OK : tf_tiff_refuse(tiff);
}

static tufa_status check_hyperstack(const tf_tiff *tiff, const stack *stack)
{
    const tf_imagej *imagej = &stack->imagej;
    if (imagej->images && imagej->images != stack->planes)
        return TF_REFUSE(tiff->input, "it describes %d images, but has %" PRId64 " pages", imagej->images,
                         stack->planes);
    if (stack->planes % imagej->channels != 0 || (int64_t)imagej->channels * stack->page.samples > UINT16_MAX)
        return TF_REFUSE(tiff->input, "its %" PRId64 " pages do not make %d channels", stack->planes,
                         imagej->channels);
    /* Frames alone are a stack: Fiji often labels slices that way. */
    if (imagej->frames > 1 && imagej->slices > 1)
        return TF_REFUSE(tiff->input, "a time series of %d volumes; save one of them", imagej->frames);
    return TUFA_OK;
}

static tufa_status describe_stack(const tf_tiff *tiff, stack *stack)
{
    const char *description = nullptr;
    TIFFGetField(tiff->handle, TIFFTAG_IMAGEDESCRIPTION, &description);
    if (description && strstr(description, "\"truncated\": true"))
        return TF_REFUSE(tiff->input, "tifffile left out all pages but the first; write it without truncate");
    stack->imagej = tf_imagej_parse(description);
    const tf_page_format *page = &stack->page;
    TF_TRY(tf_tiff_describe_page(tiff, &stack->page));
    TF_TRY(count_pages(tiff, page, &stack->planes));

    const bool plain = tf_tiff_page_is_plain(tiff);
    stack->contiguous = stack->planes == 1 && stack->imagej.images > 1 && plain &&
                        !TIFFIsTiled(tiff->handle) && page->samples == 1 &&
                        page->bits == 8 * tufa_type_size(page->type);
    if (stack->contiguous)
        stack->planes = stack->imagej.images;
    TF_TRY(check_hyperstack(tiff, stack));

    /* Only the first page need be this plain, so only it is sure to take this much. */
    const double page_bytes = (double)page->width * page->height * page->samples * page->bits / 8;
    const double least_bytes = !plain              ? 0
                               : stack->contiguous ? page_bytes * (double)stack->planes
                                                   : page_bytes;
    return tf_input_require(tiff->input, least_bytes);
}

static void read_voxel_size(const tf_tiff *tiff, const tf_imagej *imagej, double voxel[3])
{
    float per_unit[2] = {1, 1};
    TIFFGetField(tiff->handle, TIFFTAG_XRESOLUTION, &per_unit[0]);
    if (!TIFFGetField(tiff->handle, TIFFTAG_YRESOLUTION, &per_unit[1]))
        per_unit[1] = per_unit[0];
    const double edges[3] = {imagej->units[0] / per_unit[0], imagej->units[1] / per_unit[1],
                             imagej->units[2] * imagej->spacing};
    for (int axis = 0; axis < 3; axis++)
        if (!(edges[axis] > 0 && isfinite(edges[axis])))
            return;
    memcpy(voxel, edges, sizeof edges);
}

/* ImageJ orders planes with the channel fastest. */
static tufa_status read_plane(const tf_tiff *tiff, const stack *stack, int64_t plane, tufa_volume *volume)
{
    const int32_t z = (int32_t)(plane / stack->imagej.channels);
    const int component = (int)(plane % stack->imagej.channels) * stack->page.samples;
    if (stack->contiguous) {
        const uint64_t start = TIFFGetStrileOffset(tiff->handle, 0);
        TF_TRY(tf_input_require(tiff->input, (double)start));
        return tf_input_read_values(tiff->input, (int64_t)start + plane * volume->array.strides[2],
                                    (int64_t)stack->page.width * stack->page.height,
                                    tufa_type_size(stack->page.type), TIFFIsBigEndian(tiff->handle),
                                    tf_volume_row(volume, 0, z, component));
    }
    bool found = true;
    if (plane > 0)
        TF_TRY(turn_page(tiff, &found));
    return found ? tf_tiff_read_page(tiff, &stack->page, volume, z, component) : tf_tiff_refuse(tiff);
}

static tufa_status read_stack(const tf_tiff *tiff, tufa_volume **volume)
{
    stack stack;
    TF_TRY(describe_stack(tiff, &stack));
    const int32_t size[3] = {stack.page.width, stack.page.height,
                             (int32_t)(stack.planes / stack.imagej.channels)};
    TF_TRY(tufa_volume_create(tiff->input->context, size[2] > 1 ? 3 : 2, size, stack.page.type,
                              stack.imagej.channels * stack.page.samples, volume));
    (*volume)->boolean = stack.page.bits == 1;
    read_voxel_size(tiff, &stack.imagej, (*volume)->voxel);
    for (int64_t plane = 0; plane < stack.planes; plane++)
        TF_TRY(read_plane(tiff, &stack, plane, *volume));
    return TUFA_OK;
}

tufa_status tf_read_tiff(const tf_input *input, tufa_volume **volume)
{
    tf_tiff tiff = {.input = input};
    open_quietly(&tiff);
    if (!tiff.handle)
        return tf_tiff_refuse(&tiff);
    const tufa_status status = read_stack(&tiff, volume);
    TIFFCleanup(tiff.handle); /* leaves the descriptor open */
    return status;
}
