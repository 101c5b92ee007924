/* For each of its blocks, the whole-block sweep is given the first slots of the blocks within reach. */
#ifndef TF_WHOLE_TABLE_H
#define TF_WHOLE_TABLE_H

#include <tufa/stencil.h>
#include <tufa/topology.h>

TUFA_INLINE int tf_whole_table_size(tufa_shape shape, int dims)
{
    return shape == TUFA_BOX ? tufa_neighbor_count(dims) : 2 * dims + 1;
}

/* The entry of the block that lies a step of -1, 0 or 1 away along each axis. */
TUFA_INLINE int tf_whole_entry(tufa_shape shape, int dims, int x, int y, int z)
{
    const int along_y = dims > 1 ? (shape == TUFA_BOX ? 3 : 2) * y : 0;
    const int along_z = dims > 2 ? (shape == TUFA_BOX ? 9 : 3) * z : 0;
    return tf_whole_table_size(shape, dims) / 2 + x + along_y + along_z;
}

#endif
