#include "permeability/ledges.h"

#include <math.h>

#include "core/reduce.h"
#include "permeability/ledges_elements.h"

/* The first puts flat walls exactly half-way. Below the second, slits come out too narrow. */
constexpr double flat_magic = 3.0 / 16;
constexpr double least_magic = 1.0 / 20;
/* The ledges a cell that halve the magic number. Berea sandstone at 5 microns has 0.37, and a sphere that
 * fills 64^3 has 0.09: its ledges add about as much drag as the links take away. */
constexpr double halving_density = 0.29;

tufa_status tf_ledges_choose_magic(const tf_sample *sample, const tf_cubes *cubes, double *magic)
{
    tufa_context *context = sample->context;
    ledge_args args = {sample->grid->topology, sample->labels->data, {0, 0, 0}, nullptr};
    for (int axis = 0; axis < args.topology.dims; axis++)
        args.edges[axis] = (double)cubes->box.hi[axis] / cubes->refinement / args.topology.box.hi[axis];
    const int64_t words = (int64_t)args.topology.block_count * TUFA_BLOCK_WORDS;
    double ledges = 0;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, words, sizeof *args.counts, &args.counts));
    tufa_status status = TF_FOR_EACH(context, count_ledges, words, &args);
    if (status == TUFA_OK)
        status = tf_reduce(context, TUFA_SUM, args.counts, words, &ledges);
    tufa_memory_free(context, args.counts);

    const double cells =
        tf_sample_average(sample, sample->connected, false) * (double)tufa_box_volume(&args.topology.box);
    const double roughness = ledges / cells / halving_density;
    *magic = TF_MAX(flat_magic / (1 + pow(roughness, 4)), least_magic);
    return status;
}
