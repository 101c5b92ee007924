/* Dense arrays in the caller's memory, and their XYZ accessor, for the host and the device. */
#ifndef TUFA_DENSE_H
#define TUFA_DENSE_H

#include <tufa/base.h>
#include <tufa/half.h>

/* The order of an array's indices, slowest first; f is the component. */
typedef enum {
    TUFA_FZYX,
    TUFA_ZYXF,
} tufa_layout;

/* Describes an array without owning it. Fill it in by hand for a layout that tufa_dense_make lacks. */
typedef struct {
    void *data; /* component 0 of the cell at box.lo */
    tufa_space space;
    tufa_type type;
    int components;
    tufa_box box;       /* the cells that transfers move; ghost layers lie outside it */
    int64_t strides[4]; /* bytes between neighbours along x, y, z and f */
} tufa_dense;

/* Zero in any member but `box` selects its default: one float a cell, on the host, with no padding. */
typedef struct {
    tufa_box box;
    tufa_type type;
    int components;
    tufa_layout layout;
    tufa_space space;
    int ghosts[3]; /* extra cells on both sides of each axis */
    int64_t pitch; /* bytes from one row of x to the next */
} tufa_dense_format;

/* The dense accessor: a position in an array. */
typedef struct {
    char *cell, *data;
    int32_t origin[3];
    int64_t strides[4];
} tufa_dense_accessor;

/* The bytes from one row to the next. */
TUFA_INLINE int64_t tufa_dense_pitch(const tufa_dense_format *format)
{
    const int interleaved = format->layout == TUFA_ZYXF && format->components ? format->components : 1;
    const int64_t cells = tufa_box_extent(&format->box, 0) + 2 * (int64_t)format->ghosts[0];
    return format->pitch ? format->pitch : cells * interleaved * tufa_type_size(format->type);
}

/* The bytes that an array of this format takes, ghost layers included. */
TUFA_INLINE int64_t tufa_dense_bytes(const tufa_dense_format *format)
{
    int64_t bytes = tufa_dense_pitch(format);
    for (int axis = 1; axis < 3; axis++)
        bytes *= tufa_box_extent(&format->box, axis) + 2 * (int64_t)format->ghosts[axis];
    return format->layout == TUFA_FZYX && format->components ? bytes * format->components : bytes;
}

/* Describes the tufa_dense_bytes bytes at `memory`. */
TUFA_INLINE tufa_dense tufa_dense_make(void *memory, const tufa_dense_format *format)
{
    const int64_t size = tufa_type_size(format->type);
    tufa_dense array = {memory, format->space, format->type, 1, format->box, {size, 0, 0, size}};
    if (format->components)
        array.components = format->components;
    array.strides[1] = tufa_dense_pitch(format);
    array.strides[2] = array.strides[1] * (tufa_box_extent(&format->box, 1) + 2 * (int64_t)format->ghosts[1]);
    if (format->layout == TUFA_ZYXF)
        array.strides[0] = size * array.components;
    else
        array.strides[3] = tufa_dense_bytes(format) / array.components;
    for (int axis = 0; memory && axis < 3; axis++)
        array.data = (char *)array.data + format->ghosts[axis] * array.strides[axis];
    return array;
}

/* An accessor at the low corner of the array's box. */
TUFA_INLINE tufa_dense_accessor tufa_dense_access(const tufa_dense *array)
{
    const tufa_dense_accessor accessor = {
        (char *)array->data,
        (char *)array->data,
        {array->box.lo[0], array->box.lo[1], array->box.lo[2]},
        {array->strides[0], array->strides[1], array->strides[2], array->strides[3]},
    };
    return accessor;
}

/* Moves to a cell of the box or of its ghost layers. */
TUFA_INLINE void tufa_dense_set(tufa_dense_accessor *accessor, int32_t x, int32_t y, int32_t z)
{
    accessor->cell = accessor->data + (((int64_t)x - accessor->origin[0]) * accessor->strides[0] +
                                       ((int64_t)y - accessor->origin[1]) * accessor->strides[1] +
                                       ((int64_t)z - accessor->origin[2]) * accessor->strides[2]);
}

#ifdef __CUDACC__
/* Moves to the cell of this CUDA thread, counted from the low corner. False if that is outside the box. */
static __device__ __forceinline__ bool tufa_dense_set_thread(tufa_dense_accessor *accessor,
                                                             const tufa_box *box)
{
    const int32_t x = box->lo[0] + blockIdx.x * blockDim.x + threadIdx.x;
    const int32_t y = box->lo[1] + blockIdx.y * blockDim.y + threadIdx.y;
    const int32_t z = box->lo[2] + blockIdx.z * blockDim.z + threadIdx.z;
    tufa_dense_set(accessor, x, y, z);
    return tufa_box_contains(box, x, y, z);
}
#endif

/* The address of component f of the cell (dx, dy, dz) away. */
TUFA_INLINE void *tufa_dense_address(const tufa_dense_accessor *accessor, int dx, int dy, int dz, int f)
{
    const int64_t *strides = accessor->strides;
    return accessor->cell + (dx * strides[0] + dy * strides[1] + dz * strides[2] + f * strides[3]);
}

/* Component f of the cell, or of one near it, to read or assign. T is the array's C type. */
#define tufa_dense_get(T, accessor, f) tufa_dense_neighbor(T, accessor, 0, 0, 0, f)
#define tufa_dense_neighbor(T, accessor, dx, dy, dz, f) (*(T *)tufa_dense_address(accessor, dx, dy, dz, f))

/* The value of any type at an address. */
TUFA_INLINE double tufa_value_load(const void *address, tufa_type type)
{
    switch (type) {
    case TUFA_F32: return *(const float *)address;
    case TUFA_F64: return *(const double *)address;
    case TUFA_F16: return tufa_half_to_float(*(const uint16_t *)address);
    case TUFA_I32: return *(const int32_t *)address;
    case TUFA_U8: return *(const uint8_t *)address;
    case TUFA_I8: return *(const int8_t *)address;
    case TUFA_U16: return *(const uint16_t *)address;
    case TUFA_I16: return *(const int16_t *)address;
    case TUFA_U32: return *(const uint32_t *)address;
    case TUFA_I64: return (double)*(const int64_t *)address;
    default: return (double)*(const uint64_t *)address;
    }
}

/* The value limited to [lo, hi], with NaN as 0. */
TUFA_INLINE double tufa_value_clamp(double value, double lo, double hi)
{
    return value >= lo ? (value <= hi ? value : hi) : value < lo ? lo : 0;
}

/* Stores a value as any type. Integers round toward zero and saturate, and take NaN as 0. */
TUFA_INLINE void tufa_value_store(void *address, tufa_type type, double value)
{
    const double below_2_63 = 9223372036854774784.0;
    switch (type) {
    case TUFA_F32: *(float *)address = (float)value; break;
    case TUFA_F64: *(double *)address = value; break;
    case TUFA_F16: *(uint16_t *)address = tufa_half_from_float((float)value); break;
    case TUFA_I32: *(int32_t *)address = (int32_t)tufa_value_clamp(value, INT32_MIN, INT32_MAX); break;
    case TUFA_U8: *(uint8_t *)address = (uint8_t)tufa_value_clamp(value, 0, UINT8_MAX); break;
    case TUFA_I8: *(int8_t *)address = (int8_t)tufa_value_clamp(value, INT8_MIN, INT8_MAX); break;
    case TUFA_U16: *(uint16_t *)address = (uint16_t)tufa_value_clamp(value, 0, UINT16_MAX); break;
    case TUFA_I16: *(int16_t *)address = (int16_t)tufa_value_clamp(value, INT16_MIN, INT16_MAX); break;
    case TUFA_U32: *(uint32_t *)address = (uint32_t)tufa_value_clamp(value, 0, UINT32_MAX); break;
    case TUFA_I64: *(int64_t *)address = (int64_t)tufa_value_clamp(value, -0x1p63, below_2_63); break;
    default: *(uint64_t *)address = (uint64_t)tufa_value_clamp(value, 0, 2 * below_2_63); break;
    }
}

#endif
