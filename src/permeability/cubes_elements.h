/* Gives each cube the value of the voxel that holds its centre. */
#include "core/element.h"

typedef struct {
    int32_t voxels[3], cubes[3]; /* the extents */
    const uint8_t *from;
    uint8_t *to;
} resample_args;

TF_INLINE int64_t voxel_at(const resample_args *args, int axis, int64_t cube)
{
    return (2 * cube + 1) * args->voxels[axis] / (2 * (int64_t)args->cubes[axis]);
}

TF_ELEMENT(resample_row, resample_args)
{
    const int64_t y = voxel_at(args, 1, i % args->cubes[1]), z = voxel_at(args, 2, i / args->cubes[1]);
    const uint8_t *from = args->from + (z * args->voxels[1] + y) * args->voxels[0];
    for (int64_t x = 0; x < args->cubes[0]; x++)
        args->to[i * args->cubes[0] + x] = from[voxel_at(args, 0, x)];
}
