#include "solve/tortuosity_sample.h"

#include <float.h>
#include <math.h>

#include "cli/shell.h"

sample_phases phases_of(double first, double second, double third)
{
    return (sample_phases){{{{1, 1}, first}, {{2, 2}, second}, {{3, 3}, third}}};
}

tufa_tortuosity_options pores_along(int axis)
{
    static const tufa_phase pores = {{1, 1}, 1};
    return (tufa_tortuosity_options){&pores, 1, .axis = axis};
}

uint8_t *sample_cell(const tufa_volume *volume, int32_t x, int32_t y, int32_t z)
{
    const int64_t *strides = volume->array.strides;
    return (uint8_t *)volume->array.data + x * strides[0] + y * strides[1] + z * strides[2];
}

void sample_fill(tufa_volume *volume, tufa_box box, int label)
{
    FOR_EACH_VOXEL(volume)
    {
        if (tufa_box_contains(&box, x, y, z))
            *sample_cell(volume, x, y, z) = label;
    }
}

tufa_volume *sample_solid(tufa_context *context, int32_t x, int32_t y, int32_t z)
{
    tufa_volume *volume = new_volume(context, 1 + (y > 0) + (z > 0), x, y, z, TUFA_U8);
    sample_fill(volume, volume->array.box, 0);
    return volume;
}

void sample_scatter(tufa_volume *volume, double share, int labels, uint64_t seed)
{
    FOR_EACH_VOXEL(volume)
    {
        *sample_cell(volume, x, y, z) = random_fraction(&seed) < share ? 1 + random_bits(&seed) % labels : 0;
    }
}

void sample_wander(tufa_volume *volume, uint64_t seed)
{
    const int32_t *size = volume->array.box.hi;
    for (int32_t at[3] = {0, size[1] / 2, size[2] / 2}; at[0] < size[0];) {
        uint8_t *cell = sample_cell(volume, at[0], at[1], at[2]);
        *cell = *cell ? *cell : 1;
        const int move = (int)(random_bits(&seed) % 5), axis = (move + 1) / 2;
        const int32_t next = at[axis] + (move % 2 ? -1 : 1);
        at[axis] = axis == 0 || (next >= 0 && next < size[axis]) ? next : at[axis];
    }
}

tufa_volume *sample_unzip(tufa_context *context, const char *name)
{
    cr_assert_eq(run_program("python3", "-m zipfile -e volume.zip .").status, 0);
    return read_volume(context, scratch_path(name).text);
}

void assert_near(double actual, double expected, double tolerance, const char *file, int line)
{
    cr_assert(fabs(actual - expected) <= tolerance * fabs(expected), "%s:%d: %.12g is not %.12g within %g",
              file, line, actual, expected, tolerance);
}

tufa_tortuosity_result sample_converge(tufa_context *context, const tufa_volume *volume,
                                       tufa_tortuosity_options options)
{
    tufa_tortuosity_result result;
    ASSERT_OK(context, tufa_tortuosity_solve(context, volume, &options, &result));
    cr_assert_str_eq(tufa_outcome_name(result.outcome), "converged");
    /* The estimate includes the rounding of conductances to float, which no iteration removes. */
    const double promised = fmax(options.tolerance ? options.tolerance : 1e-4, 2 * FLT_EPSILON);
    cr_assert(result.error_estimate >= 0 && result.error_estimate <= promised,
              "converged with an estimate of %g", result.error_estimate);
    cr_assert(result.connected_porosity > 0 && result.connected_porosity <= result.porosity);
    cr_assert(result.tortuosity > 0.999 && isfinite(result.tortuosity), "a tortuosity of %g",
              result.tortuosity);
    ASSERT_NEAR(result.formation_factor * result.relative_diffusivity, 1, 1e-12);
    cr_assert(!result.concentration == !options.keep_fields && !result.flux == !options.keep_fields);
    return result;
}
