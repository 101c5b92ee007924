#include "permeability/solve.h"

#include <math.h>

tufa_permeability_options flow_along(int axis, double tolerance)
{
    static const tufa_range pores = {1, 1};
    return (tufa_permeability_options){&pores, 1, axis, .tolerance = tolerance};
}

tufa_permeability_result flow_converge(tufa_context *context, const tufa_volume *volume,
                                       tufa_permeability_options options)
{
    tufa_permeability_result result;
    ASSERT_OK(context, tufa_permeability_solve(context, volume, &options, &result));
    cr_assert_str_eq(tufa_outcome_name(result.outcome), "converged");
    cr_assert(result.error_estimate > 0 &&
                  result.error_estimate <= (options.tolerance ? options.tolerance : 0.005),
              "converged with an estimate of %g", result.error_estimate);
    cr_assert(result.connected_porosity > 0 && result.connected_porosity <= result.porosity);
    cr_assert(result.voxel2 > 0 && isfinite(result.voxel2) && result.steps > 0 &&
              result.relaxation_time > 0.5);
    cr_assert(!result.pressure == !options.keep_fields && !result.velocity == !options.keep_fields);
    return result;
}

tufa_volume *open_sample(tufa_context *context, int32_t x, int32_t y, int32_t z)
{
    tufa_volume *volume = sample_solid(context, x, y, z);
    sample_fill(volume, volume->array.box, 1);
    return volume;
}

tufa_volume *rubble_sample(tufa_context *context, int32_t x, int32_t y, int32_t z, uint64_t seed)
{
    tufa_volume *volume = open_sample(context, x, y, z);
    const tufa_box *whole = &volume->array.box;
    const double porosity = volume->dims == 3 ? 0.45 : 0.7;
    while ((double)count_value(volume, 1) > porosity * (double)tufa_box_volume(whole)) {
        tufa_box box;
        for (int axis = 0; axis < 3; axis++) {
            box.hi[axis] = 1 + (int32_t)(random_bits(&seed) % whole->hi[axis]);
            box.lo[axis] = box.hi[axis] - 2 - (int32_t)(random_bits(&seed) % 5);
        }
        sample_fill(volume, box, 0);
    }
    sample_wander(volume, seed);
    return volume;
}

void add_baffle(tufa_volume *volume, tufa_point corner, int32_t layers, int32_t hole)
{
    const int32_t *at = corner.at;
    sample_fill(volume, (tufa_box){{at[0], 0, 0}, {at[0] + layers, INT32_MAX, INT32_MAX}}, 0);
    sample_fill(volume, (tufa_box){{at[0], at[1], at[2]}, {at[0] + layers, at[1] + hole, at[2] + hole}}, 1);
}
