/* Looks for particles that the grid cannot take. */
#include "core/element.h"
#include "coupling/cloud.h"

typedef struct {
    tf_clouds clouds;
    bool in_box;
    int64_t *stray; /* 1 + the last such slot */
} stray_args;

TF_INLINE bool has_cells(const stray_args *args, int64_t slot)
{
    const tf_clouds *clouds = &args->clouds;
    tf_spans spans;
    if (!tf_cloud_spans(clouds, slot, &spans))
        return false;
    if (args->in_box)
        return true;

    /* The first cell nearly always settles it. */
    const int32_t block = tufa_topology_find(&clouds->topology, tf_spans_origin(&spans, 0, 0, 0));
    if (tufa_block_slot(&clouds->topology, block, tf_spans_offset(&spans, 0, 0, 0)) != TUFA_ABSENT)
        return true;
    tf_cloud cloud;
    tf_cloud_find(clouds, slot, &cloud);
    return cloud.count > 0;
}

TF_ELEMENT(find_stray_cloud, stray_args)
{
    bool finite = isfinite(tf_column_get(&args->clouds.masses, 0, i));
    for (int axis = 0; axis < 3; axis++)
        finite &= (bool)isfinite(tf_column_get(&args->clouds.positions, axis, i));
    if (!finite || (!args->clouds.options.clip && !has_cells(args, i)))
        tf_atomic_max(args->stray, i + 1);
}
