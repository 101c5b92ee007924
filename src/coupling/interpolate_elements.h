/* Takes a field's mean over a cloud. */
#include "core/element.h"
#include "coupling/cloud.h"

typedef struct {
    tf_clouds clouds;
    const char *cells; /* the first component to read */
    tufa_type cell_type;
    tf_attribute target;
} interpolate_args;

TF_ELEMENT(interpolate_cloud, interpolate_args)
{
    const tufa_type type = args->target.type;
    const double factor = tf_cloud_factor(&args->clouds, i);
    tf_cloud cloud;
    tf_cloud_find(&args->clouds, i, &cloud);
    for (int c = 0; c < args->target.components; c++) {
        double mean = 0;
        for (int k = 0; k < cloud.count; k++) {
            const int64_t index = c * args->clouds.topology.slot_count + cloud.slots[k];
            mean += cloud.shares[k] * cloud.scale *
                    tufa_value_load(args->cells + index * tufa_type_size(args->cell_type), args->cell_type);
        }
        char *value = (char *)args->target.arrays[c] + i * tufa_type_size(type);
        const double before = args->clouds.options.accumulate ? tufa_value_load(value, type) : 0;
        tufa_value_store(value, type, before + factor * mean);
    }
}
