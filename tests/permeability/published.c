/* Against published permeabilities. The CPU takes a few of the cases, and the GPU all. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/shell.h"
#include "permeability/solve.h"

enum {
    BLOCKS = 9,
    BLOCK_EDGE = 128,
};

/* Of a simple cubic array, over the square of its period. The faces are planes of symmetry. */
static double sphere_array(tufa_context *context, int32_t n, double solid_fraction)
{
    const double radius = n * cbrt(solid_fraction * 3 / (4 * acos(-1))), centre = (n - 1) / 2.0;
    tufa_volume *volume = sample_solid(context, n, n, n);
    FOR_EACH_VOXEL(volume)
    {
        *sample_cell(volume, x, y, z) = hypot(hypot(x - centre, y - centre), z - centre) > radius;
    }
    tufa_permeability_options options = flow_along(0, 0);
    options.periodic[1] = options.periodic[2] = true;
    const double permeability = flow_converge(context, volume, options).voxel2;
    tufa_volume_destroy(volume);
    return permeability / n / n;
}

BACKEND_TEST(permeability_published, coarse_spheres_of_zick_and_homsy)
{
    tufa_context *context = test_context(backend);
    ASSERT_NEAR(sphere_array(context, 32, 0.216), 0.01915, 0.05);
    tufa_context_destroy(context);
}

BACKEND_TEST(permeability_large, spheres_of_zick_and_homsy)
{
    const double fractions[] = {0.5236, 0.45, 0.343, 0.216, 0.125, 0.064, 0.027};
    const double published[] = {0.00252, 0.00397, 0.00793, 0.01915, 0.03985, 0.07608, 0.1420};
    tufa_context *context = test_context(backend);
    for (int i = 0; i < (backend == TUFA_BACKEND_CUDA ? COUNT_OF(fractions) : 1); i++)
        ASSERT_NEAR(sphere_array(context, 128, fractions[i]), published[i], 0.02);
    tufa_context_destroy(context);
}

static tufa_permeability_result berea_along(tufa_context *context, const tufa_volume *volume, int axis,
                                            int refinement)
{
    static const tufa_range zeros = {0, 0};
    return flow_converge(context, volume,
                         (tufa_permeability_options){&zeros, 1, axis, .refinement = refinement});
}

/* A row of the table: block, z, y, x, connected porosity, and the permeability along x, y and z. */
static void read_row(const char **line, double row[8])
{
    *line = strchr(*line, '\n');
    cr_assert_not_null(*line);
    for (int column = 0; column < 8; column++)
        row[column] = strtod(*line + 1, (char **)line);
}

/* Finite differences gave those values. */
BACKEND_TEST(permeability_large, the_blocks_of_berea)
{
    link_data("volumes/berea.zip", "volume.zip");
    char *table = read_file(data_path("volumes/berea_blocks_permeability.csv").text, nullptr);
    const char *line = table;
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_unzip(context, "berea.tif");
    for (int block = 0; block < BLOCKS; block++) {
        double row[8];
        tufa_box box;
        read_row(&line, row);
        for (int axis = 0; axis < 3; axis++)
            box.hi[axis] = (box.lo[axis] = (int32_t)row[3 - axis]) + BLOCK_EDGE;
        tufa_volume *crop = nullptr;
        ASSERT_OK(context, tufa_volume_crop(volume, &box, &crop));
        for (int axis = 0; axis < 3; axis++)
            if (backend == TUFA_BACKEND_CUDA || axis == block % 3)
                ASSERT_NEAR(berea_along(context, crop, axis, 1).voxel2, row[5 + axis], 0.25);
        tufa_volume_destroy(crop);
    }
    free(table);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

Test(cuda_permeability_large, the_whole_of_berea)
{
    const double published[] = {1360, 1304, 1193};
    link_data("volumes/berea.zip", "volume.zip");
    tufa_context *context = test_context(TUFA_BACKEND_CUDA);
    skip_without_memory(context, 4);
    tufa_volume *volume = sample_unzip(context, "berea.tif");
    volume->voxel[0] = volume->voxel[1] = volume->voxel[2] = 5.345e-6;
    for (int axis = 0; axis < 3; axis++) {
        const tufa_permeability_result result = berea_along(context, volume, axis, 1);
        ASSERT_NEAR(result.millidarcy, published[axis], 0.25);
        cr_assert(result.type == TUFA_F32 && result.steps <= 200);
    }
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}

/* The error of the voxels is of first order, so two refinements at the usual magic number give its limit. */
BACKEND_TEST(permeability_large, the_chosen_magic_number_lies_nearer_to_fine_cells)
{
    static const tufa_range zeros = {0, 0};
    link_data("volumes/berea.zip", "volume.zip");
    tufa_context *context = test_context(backend);
    tufa_volume *volume = sample_unzip(context, "berea.tif"), *crop = nullptr;
    ASSERT_OK(context, tufa_volume_crop(volume, &(tufa_box){{0, 0, 0}, {64, 64, 64}}, &crop));
    double usual[2];
    for (int i = 0; i < 2; i++)
        usual[i] =
            flow_converge(context, crop,
                          (tufa_permeability_options){&zeros, 1, .refinement = i + 1, .magic = 3.0 / 16})
                .voxel2;
    const double limit = 2 * usual[1] - usual[0];
    const tufa_permeability_result chosen = berea_along(context, crop, 0, 1);
    cr_assert(fabs(chosen.voxel2 - limit) < 0.7 * fabs(usual[0] - limit));
    cr_assert_eq(berea_along(context, crop, 0, 2).magic, chosen.magic);
    tufa_volume_destroy(crop);
    tufa_volume_destroy(volume);
    tufa_context_destroy(context);
}
