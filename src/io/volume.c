/* Creating, copying and thresholding volumes. */
#include "io/volume.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <tufa/grid.h>

static tufa_status make_box(tufa_context *context, int dims, const int32_t size[3], tufa_box *box)
{
    if (dims < 1 || dims > 3)
        return TF_FAIL(context, TUFA_INVALID, "a volume has 1, 2 or 3 dimensions, not %d", dims);
    *box = tufa_box_of_size(1, 1, 1);
    for (int axis = 0; axis < dims; axis++) {
        if (size[axis] < 1 || size[axis] > TUFA_MAX_COORDINATE)
            return TF_FAIL(context, TUFA_INVALID, "a volume's extent along %c is 1 to %d, not %" PRId32,
                           "xyz"[axis], TUFA_MAX_COORDINATE, size[axis]);
        box->hi[axis] = size[axis];
    }
    return TUFA_OK;
}

tufa_status tufa_volume_create(tufa_context *context, int dims, const int32_t size[3], tufa_type type,
                               int components, tufa_volume **volume)
{
    *volume = nullptr;
    if ((unsigned)type >= TUFA_TYPE_COUNT || components < 1)
        return TF_FAIL(context, TUFA_INVALID, "a volume needs a known type and at least one component");
    tufa_dense_format format = {.type = type, .components = components};
    TF_TRY(make_box(context, dims, size, &format.box));

    void *values;
    TF_TRY(tf_allocate_in(context, TUFA_HOST_MEMORY, TUFA_OWNER_VOLUME, tufa_box_volume(&format.box),
                          (size_t)tufa_type_size(type) * components, &values));
    *volume = tf_new(context, sizeof **volume);
    if (!*volume) {
        tufa_memory_free(context, values);
        return TUFA_OUT_OF_MEMORY;
    }
    (*volume)->array = tufa_dense_make(values, &format);
    (*volume)->dims = dims;
    (*volume)->context = tf_context_retain(context);
    return TUFA_OK;
}

void tufa_volume_destroy(tufa_volume *volume)
{
    if (!volume)
        return;
    tufa_memory_free(volume->context, volume->array.data);
    tufa_context_destroy(volume->context);
    free(volume);
}

tufa_status tf_volume_check_component(const tufa_volume *volume, int component)
{
    if (component < 0 || component >= volume->array.components)
        return TF_FAIL(volume->context, TUFA_INVALID, "there is no component %d: the volume has 0 to %d",
                       component, volume->array.components - 1);
    return TUFA_OK;
}

static void gather_row(char *to, const char *from, int64_t count, int64_t stride, int size)
{
    if (stride == size) {
        memcpy(to, from, count * size);
        return;
    }
    for (int64_t x = 0; x < count; x++)
        for (int byte = 0; byte < size; byte++)
            to[x * size + byte] = from[x * stride + byte];
}

/* z runs inside y so that a transposed source, where z is fastest, is read from the cache. */
static void gather(tufa_volume *volume, const tufa_dense *from)
{
    const int32_t *size = volume->array.box.hi;
    const int64_t *strides = from->strides;
#pragma omp parallel for num_threads(volume->context->threads)
    for (int32_t y = 0; y < size[1]; y++)
        for (int32_t z = 0; z < size[2]; z++)
            for (int f = 0; f < from->components; f++)
                gather_row(tf_volume_row(volume, y, z, f),
                           (const char *)from->data + y * strides[1] + z * strides[2] + f * strides[3],
                           size[0], strides[0], tufa_type_size(from->type));
}

tufa_status tufa_volume_from_dense(tufa_context *context, int dims, const tufa_dense *array,
                                   tufa_volume **volume)
{
    *volume = nullptr;
    if (!array->data || array->space != TUFA_HOST_MEMORY)
        return TF_FAIL(context, TUFA_INVALID, "a volume is copied from an array in host memory");
    int32_t size[3];
    for (int axis = 0; axis < 3; axis++)
        size[axis] = (int32_t)TF_MIN(tufa_box_extent(&array->box, axis), INT32_MAX);
    TF_TRY(tufa_volume_create(context, dims, size, array->type, array->components, volume));
    gather(*volume, array);
    return TUFA_OK;
}

tufa_status tufa_volume_crop(const tufa_volume *volume, const tufa_box *box, tufa_volume **cropped)
{
    *cropped = nullptr;
    tufa_dense part = volume->array;
    for (int axis = 0; axis < volume->dims; axis++) {
        const int32_t lo = box->lo[axis], hi = box->hi[axis], extent = volume->array.box.hi[axis];
        if (lo < 0 || lo >= hi || hi > extent)
            return TF_FAIL(volume->context, TUFA_INVALID,
                           "the crop %" PRId32 ":%" PRId32
                           " along %c is not a part of the volume's 0:%" PRId32,
                           lo, hi, "xyz"[axis], extent);
        part.box.lo[axis] = lo;
        part.box.hi[axis] = hi;
        part.data = (char *)part.data + lo * part.strides[axis];
    }
    TF_TRY(tufa_volume_from_dense(volume->context, volume->dims, &part, cropped));
    (*cropped)->boolean = volume->boolean;
    memcpy((*cropped)->voxel, volume->voxel, sizeof volume->voxel);
    return TUFA_OK;
}

static bool is_selected(double value, tufa_type type, const tufa_range *ranges, int count)
{
    for (int i = 0; i < count; i++)
        if (value >= tf_bound_as_stored(ranges[i].lo, type) &&
            value <= tf_bound_as_stored(ranges[i].hi, type))
            return true;
    return false;
}

static void select_cells(const tufa_volume *volume, const tufa_range *ranges, int count, uint8_t *mask)
{
    const tufa_type type = volume->array.type;
    const int64_t cells = tufa_box_volume(&volume->array.box), size = tufa_type_size(type);
    const uint8_t *values = volume->array.data;
    if (size > 1) {
#pragma omp parallel for num_threads(volume->context->threads)
        for (int64_t i = 0; i < cells; i++)
            mask[i] = is_selected(tufa_value_load(values + i * size, type), type, ranges, count);
        return;
    }
    bool selected[UINT8_MAX + 1];
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        selected[byte] = is_selected(type == TUFA_I8 ? (int8_t)byte : byte, type, ranges, count);
#pragma omp parallel for num_threads(volume->context->threads)
    for (int64_t i = 0; i < cells; i++)
        mask[i] = selected[values[i]];
}

tufa_status tufa_volume_select(const tufa_volume *volume, const tufa_range *ranges, int count,
                               tufa_volume **mask)
{
    *mask = nullptr;
    for (int i = 0; i < count; i++)
        if (!(ranges[i].lo <= ranges[i].hi))
            return TF_FAIL(volume->context, TUFA_INVALID, "the range %g:%g holds no value", ranges[i].lo,
                           ranges[i].hi);
    TF_TRY(tufa_volume_create(volume->context, volume->dims, volume->array.box.hi, TUFA_U8, 1, mask));
    (*mask)->boolean = true;
    memcpy((*mask)->voxel, volume->voxel, sizeof volume->voxel);
    select_cells(volume, ranges, count, (*mask)->array.data);
    return TUFA_OK;
}

double tufa_unit_metres(const char *unit)
{
    static const struct {
        const char *names[6];
        double metres;
    } units[] = {
        {{"nm", "nanometer", "nanometre"}, 1e-9},
        /* With the micro sign, with the Greek letter, and as ImageJ escapes the former. */
        {{"um", "\u00b5m", "\u03bcm", "\\u00B5m", "micron", "microns"}, 1e-6},
        {{"mm", "millimeter", "millimetre"}, 1e-3},
        {{"cm", "centimeter", "centimetre"}, 1e-2},
        {{"m", "meter", "metre"}, 1},
    };
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        for (size_t j = 0; j < sizeof units->names / sizeof *units->names; j++)
            if (units[i].names[j] && strcmp(unit, units[i].names[j]) == 0)
                return units[i].metres;
    return 0;
}
