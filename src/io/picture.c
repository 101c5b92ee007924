/* PNG pictures of one layer of a field or a volume. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <png.h>

#include <tufa/save.h>

#include "core/file.h"
#include "grid/grid.h"
#include "io/colours.h"
#include "io/volume.h"

enum {
    DEFAULT_EDGE = 800,    /* pixels */
    MIN_STRIP_HEIGHT = 32, /* pixels, so that a single row of cells can be seen */
};

/* Marks inactive cells among a layer's values. NaN cannot: an active cell may hold that. */
#define INACTIVE (-DBL_MAX)

typedef struct {
    tufa_context *context;
    tufa_slice slice; /* with its defaults worked out */
    int64_t columns, rows;
    int64_t width, height; /* in pixels */
    tufa_dense layer;      /* doubles, row by row */
    tf_colour *pixels;
} picture;

tufa_slice tufa_slice_defaults(void)
{
    return (tufa_slice){.axis = 2, .layer = TUFA_MIDDLE_LAYER};
}

/* Narrows the box to the slice's layer. */
static tufa_status choose_layer(tufa_context *context, tufa_slice *slice, tufa_box *box)
{
    if (slice->axis < 0 || slice->axis > 2)
        return TF_FAIL(context, TUFA_INVALID, "a slice's axis is 0, 1 or 2, not %d", slice->axis);
    const int32_t lo = box->lo[slice->axis], hi = box->hi[slice->axis];
    if (slice->layer == TUFA_MIDDLE_LAYER)
        slice->layer = lo + (hi - lo) / 2;
    if (slice->layer < lo || slice->layer >= hi || tufa_box_volume(box) == 0)
        return TF_FAIL(context, TUFA_INVALID,
                       "there is no layer %" PRId32 ": along %c they go from %" PRId32 " to %" PRId32,
                       slice->layer, "xyz"[slice->axis], lo, hi - 1);
    box->lo[slice->axis] = slice->layer;
    box->hi[slice->axis] = slice->layer + 1;
    return TUFA_OK;
}

static tufa_status choose_size(picture *picture, const tufa_box *box)
{
    tufa_slice *slice = &picture->slice;
    picture->columns = tufa_box_extent(box, slice->axis == 0 ? 1 : 0);
    picture->rows = tufa_box_extent(box, slice->axis == 2 ? 1 : 2);
    const int64_t longest = TF_MAX(picture->columns, picture->rows);
    if (slice->zoom == 0)
        slice->zoom = (int)TF_MAX(DEFAULT_EDGE / longest, 1);
    picture->width = picture->columns * slice->zoom;
    picture->height = TF_MAX(picture->rows * slice->zoom, picture->rows == 1 ? MIN_STRIP_HEIGHT : 0);
    if (slice->zoom < 0 || longest * slice->zoom > TUFA_MAX_PICTURE_EDGE ||
        picture->width * picture->height > TUFA_MAX_PICTURE_PIXELS)
        return TF_FAIL(picture->context, TUFA_INVALID,
                       "cannot draw %" PRId64 " x %" PRId64
                       " pixels: the limits are %d an edge and %d in all",
                       picture->width, picture->height, TUFA_MAX_PICTURE_EDGE, TUFA_MAX_PICTURE_PIXELS);
    return TUFA_OK;
}

/* Works out all that needs no values, and narrows the box to the layer. */
static tufa_status plan_picture(picture *picture, const tufa_slice *slice, tufa_box *box)
{
    picture->slice = slice ? *slice : tufa_slice_defaults();
    const tufa_range range = picture->slice.range;
    if (!isfinite(range.lo) || !isfinite(range.hi) || range.lo > range.hi)
        return TF_FAIL(picture->context, TUFA_INVALID,
                       "a picture's range must be finite and rise, unlike %g:%g", range.lo, range.hi);
    TF_TRY(choose_layer(picture->context, &picture->slice, box));
    return choose_size(picture, box);
}

tufa_status tufa_slice_check(tufa_context *context, const tufa_slice *slice, const tufa_box *box)
{
    tufa_box layer = *box;
    return plan_picture(&(picture){.context = context}, slice, &layer);
}

/* Makes room for the layer, which the caller fills. close_picture follows, whatever the status. */
static tufa_status open_picture(picture *picture, const tufa_slice *slice, tufa_box box)
{
    tufa_context *context = picture->context;
    TF_TRY(plan_picture(picture, slice, &box));
    picture->layer = tufa_dense_make(nullptr, &(tufa_dense_format){.box = box, .type = TUFA_F64});
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, tufa_box_volume(&box),
                          sizeof(double), &picture->layer.data));
    return tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, picture->width * picture->height,
                          sizeof *picture->pixels, &picture->pixels);
}

static tufa_range layer_range(const picture *picture)
{
    const double *values = picture->layer.data;
    tufa_range range = {INFINITY, -INFINITY};
    for (int64_t i = 0; i < picture->columns * picture->rows; i++)
        if (isfinite(values[i]) && values[i] != INACTIVE)
            range = (tufa_range){TF_MIN(range.lo, values[i]), TF_MAX(range.hi, values[i])};
    return range.lo <= range.hi ? range : (tufa_range){0, 0};
}

static void paint(picture *picture)
{
    tufa_slice *slice = &picture->slice;
    if (slice->range.lo == 0 && slice->range.hi == 0)
        slice->range = layer_range(picture);
    tf_colour map[TF_COLOUR_LEVELS];
    tf_make_colour_map(map);

    tf_colour *pixel = picture->pixels;
    for (int64_t y = 0; y < picture->height; y++) {
        const double *row =
            (const double *)picture->layer.data + y * picture->rows / picture->height * picture->columns;
        for (int64_t x = 0; x < picture->columns; x++) {
            const tf_colour colour = row[x] == INACTIVE ? TF_INACTIVE_COLOUR
                                     : isfinite(row[x])
                                         ? map[tf_range_bin(slice->range, row[x], TF_COLOUR_LEVELS)]
                                         : TF_NONFINITE_COLOUR;
            for (int repeat = 0; repeat < slice->zoom; repeat++)
                *pixel++ = colour;
        }
    }
}

/* libpng's simplified interface neither prints nor jumps. */
static tufa_status write_png(tufa_context *context, FILE *stream, void *user)
{
    const picture *picture = user;
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = picture->width,
        .height = picture->height,
        .format = PNG_FORMAT_RGB,
    };
    /* tf_file_replace has the better message for a stream that failed. */
    if (!png_image_write_to_stdio(&image, stream, false, picture->pixels, 0, nullptr) && !ferror(stream))
        return TF_FAIL(context, TUFA_WRITE_FAILED, "libpng could not write the picture: %s", image.message);
    return TUFA_OK;
}

/* Writes the picture if all has gone well so far, and frees it. */
static tufa_status close_picture(picture *picture, tufa_status status, const char *path, tufa_slice *drawn)
{
    if (status == TUFA_OK) {
        paint(picture);
        status = tf_file_replace(picture->context, path, write_png, picture);
    }
    if (status == TUFA_OK && drawn)
        *drawn = picture->slice;
    tufa_memory_free(picture->context, picture->pixels);
    tufa_memory_free(picture->context, picture->layer.data);
    return status;
}

tufa_status tufa_field_save_png(const tufa_field *field, const char *path, const tufa_slice *slice,
                                tufa_slice *drawn)
{
    const tufa_grid *grid = tufa_field_grid(field);
    tufa_box box;
    TF_TRY(tf_grid_saved_box(grid, &box));
    picture picture = {.context = tufa_grid_context(grid)};
    tufa_status status =
        open_picture(&picture, slice, tufa_box_volume(&box) ? box : tufa_box_of_size(1, 1, 1));
    if (status == TUFA_OK)
        status = tufa_field_export(field, picture.slice.component, &picture.layer, INACTIVE);
    return close_picture(&picture, status, path, drawn);
}

static tufa_status copy_layer(picture *picture, const tufa_volume *volume, const tufa_volume *mask)
{
    TF_TRY(tf_volume_check_component(volume, picture->slice.component));
    for (int axis = 0; mask && axis < 3; axis++)
        if (!mask->boolean || mask->array.box.hi[axis] != volume->array.box.hi[axis])
            return TF_FAIL(picture->context, TUFA_INVALID,
                           "the mask is not boolean with the volume's extents");

    const tufa_box *box = &picture->layer.box;
    double *to = picture->layer.data;
    for (int32_t z = box->lo[2]; z < box->hi[2]; z++)
        for (int32_t y = box->lo[1]; y < box->hi[1]; y++) {
            const char *row = tf_volume_row(volume, y, z, picture->slice.component);
            for (int32_t x = box->lo[0]; x < box->hi[0]; x++) {
                const double value = tufa_value_load(row + x * volume->array.strides[0], volume->array.type);
                *to++ = isnan(value) || (mask && !tf_volume_row(mask, y, z, 0)[x]) ? INACTIVE : value;
            }
        }
    return TUFA_OK;
}

tufa_status tufa_volume_save_png(const tufa_volume *volume, const tufa_volume *mask, const char *path,
                                 const tufa_slice *slice, tufa_slice *drawn)
{
    picture picture = {.context = volume->context};
    tufa_status status = open_picture(&picture, slice, volume->array.box);
    if (status == TUFA_OK)
        status = copy_layer(&picture, volume, mask);
    return close_picture(&picture, status, path, drawn);
}
