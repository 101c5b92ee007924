/* What compiled callbacks and the sweep engines agree on. Nothing here is for users. */
#ifndef TUFA_KERNEL_ENGINE_H
#define TUFA_KERNEL_ENGINE_H

#include <math.h>

#include <tufa/appender.h>
#include <tufa/stencil.h>

/* Changes whenever a stencil built with older headers would not work. */
#define TUFA_KERNEL_ABI_ 2

/* The parameter type of a stencil that has none. */
typedef struct {
    char unused;
} tufa_no_params;

/* A missing cell has a code, which picks its boundary rule. */
enum {
    TUFA_CODE_PLAIN_ = 0,  /* inactive, or past a face with the same rule */
    TUFA_CODE_FACE_ = 1,   /* plus 2 axis + side */
    TUFA_CODE_REGION_ = 8, /* plus the label */
    TUFA_CODE_COUNT_ = TUFA_CODE_REGION_ + 256,
};

/* Tiles hold each value in a lane of 32 bits (float, uint8) or 64 (double, int32). The first component of a
 * missing cell is a marker plus its code: a signalling NaN, which no arithmetic produces, and out of range
 * for the integer types. So activity travels with the values. */
#define TUFA_MARKER_narrow 0x7fa5a400U
#define TUFA_MARKER_wide 0x7ff4a5a5a5a5a400ULL

/* Which missing cells may be within reach. Each sweep is compiled once for each, to skip needless tests. */
typedef enum {
    TUFA_EDGES_NONE_,
    TUFA_EDGES_PLAIN_,
    TUFA_EDGES_ANY_,
    TUFA_EDGES_COUNT_,
} tufa_edges_;

typedef enum {
    TUFA_FAULT_NONE_,
    TUFA_FAULT_OFFSET_,
    TUFA_FAULT_COMPONENT_,
    TUFA_FAULT_COEFFICIENT_,
    TUFA_FAULT_REDUCTION_,
    TUFA_FAULT_UNWRITTEN_,
    TUFA_FAULT_INSERT_COUNT_,
    TUFA_FAULT_INSERT_OFFSET_,
    TUFA_FAULT_INSERT_COMPONENT_,
} tufa_fault_kind_;

/* How a callback broke its declaration. */
typedef struct {
    tufa_fault_kind_ kind;
    int index, offset[3];
    int32_t cell[3];
} tufa_fault_;

TUFA_INLINE bool tufa_shape_holds_(tufa_shape shape, int radius, int dx, int dy, int dz)
{
    const bool near =
        dx >= -radius && dx <= radius && dy >= -radius && dy <= radius && dz >= -radius && dz <= radius;
    return near && (shape == TUFA_BOX || (dx != 0) + (dy != 0) + (dz != 0) <= 1);
}

/* Ranks one step's inserts into a cell: by the z, y and x of the cell that made them, and then by call. The
 * offset stands for that cell, and takes fewer bits. */
TUFA_INLINE uint32_t tufa_insert_order_(int dx, int dy, int dz, int call)
{
    const int most = TUFA_MAX_INSERT_OFFSET;
    return (uint32_t)(((most - dz) << 16) + ((most - dy) << 8) + most - dx) * TUFA_MAX_INSERTS +
           (uint32_t)call;
}

TUFA_INLINE double tufa_reduction_identity_(tufa_reduction reduction)
{
    return reduction == TUFA_MIN ? (double)INFINITY : reduction == TUFA_MAX ? -(double)INFINITY : 0;
}

TUFA_INLINE double tufa_reduction_combine_(tufa_reduction reduction, double a, double b)
{
    if (reduction == TUFA_SUM)
        return a + b;
    return (reduction == TUFA_MIN ? b < a : b > a) || b != b ? b : a;
}

#endif
