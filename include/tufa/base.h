/* The vocabulary that host code, CUDA code and stencil callbacks share. */
#ifndef TUFA_BASE_H
#define TUFA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TUFA_VERSION "0.1.0"

#ifdef __cplusplus
#define TUFA_BEGIN_DECLS extern "C" {
#define TUFA_END_DECLS }
#else
#define TUFA_BEGIN_DECLS
#define TUFA_END_DECLS
#endif

/* Marks a function that is inlined wherever it is used, on the host and on the device. */
#if defined(__CUDACC_RTC__)
#define TUFA_INLINE static __device__ __forceinline__
#elif defined(__CUDACC__)
#define TUFA_INLINE static __host__ __device__ __forceinline__
#else
#define TUFA_INLINE static inline __attribute__((always_inline, unused))
#endif

/* Where memory lies. */
typedef enum {
    TUFA_HOST_MEMORY,
    TUFA_DEVICE_MEMORY,
} tufa_space;

/* Fields hold the first four types, or TUFA_F16; dense arrays hold any. */
typedef enum {
    TUFA_F32,
    TUFA_F64,
    TUFA_I32,
    TUFA_U8,
    TUFA_I8,
    TUFA_U16,
    TUFA_I16,
    TUFA_U32,
    TUFA_I64,
    TUFA_U64,
    TUFA_F16, /* IEEE half precision. Lattices step it; sweeps and solvers do not */
    TUFA_TYPE_COUNT,
} tufa_type;

/* The cells with lo[a] <= coordinate < hi[a] along x, y and z. An axis that is not used spans [0, 1). */
typedef struct {
    int32_t lo[3], hi[3];
} tufa_box;

/* The bytes in one value. */
TUFA_INLINE int tufa_type_size(tufa_type type)
{
    switch (type) {
    case TUFA_U8:
    case TUFA_I8: return 1;
    case TUFA_F16:
    case TUFA_U16:
    case TUFA_I16: return 2;
    case TUFA_F64:
    case TUFA_I64:
    case TUFA_U64: return 8;
    default: return 4;
    }
}

/* Whether the type is float or double. */
TUFA_INLINE bool tufa_type_is_real(tufa_type type)
{
    return type == TUFA_F32 || type == TUFA_F64;
}

/* Whether the type is one of those, or half precision. */
TUFA_INLINE bool tufa_type_is_floating(tufa_type type)
{
    return tufa_type_is_real(type) || type == TUFA_F16;
}

/* The box from the origin with these extents. */
TUFA_INLINE tufa_box tufa_box_of_size(int32_t x, int32_t y, int32_t z)
{
    const tufa_box box = {{0, 0, 0}, {x, y, z}};
    return box;
}

/* The number of cells along an axis. */
TUFA_INLINE int64_t tufa_box_extent(const tufa_box *box, int axis)
{
    return (int64_t)box->hi[axis] - box->lo[axis];
}

/* The number of cells: 0 for an empty box, INT64_MAX for one too large to count. */
TUFA_INLINE int64_t tufa_box_volume(const tufa_box *box)
{
    int64_t volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t extent = tufa_box_extent(box, axis);
        if (extent <= 0)
            return 0;
        volume = volume > INT64_MAX / extent ? INT64_MAX : volume * extent;
    }
    return volume;
}

/* Whether the cell lies in the box. */
TUFA_INLINE bool tufa_box_contains(const tufa_box *box, int32_t x, int32_t y, int32_t z)
{
    return x >= box->lo[0] && x < box->hi[0] && y >= box->lo[1] && y < box->hi[1] && z >= box->lo[2] &&
           z < box->hi[2];
}

#endif
