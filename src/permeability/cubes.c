#include "permeability/cubes.h"

#include <math.h>
#include <string.h>

#include "permeability/cubes_elements.h"

/* To fit a voxel exactly, the default goes this far. */
constexpr int most_default_refinement = 4;
constexpr double most_default_cubes = 32;
/* Voxel sizes in files are often rounded to three digits. */
constexpr double fitting_slack = 2e-3;
/* The box's mask takes a byte a cube. */
constexpr double most_cubes = 0x1p36;

/* Finds the voxel's edges over its shortest. */
static tufa_status find_shape(const tf_sample *sample, double *shortest, double shape[3])
{
    const tufa_volume *volume = sample->volume;
    *shortest = INFINITY;
    for (int axis = 0; axis < volume->dims; axis++) {
        if (!(volume->voxel[axis] >= 0 && isfinite(volume->voxel[axis])))
            return TF_FAIL(sample->context, TUFA_INVALID,
                           "the voxel's edges must be finite and not negative");
        *shortest = TF_MIN(*shortest, volume->voxel[axis]);
    }
    for (int axis = 0; axis < volume->dims; axis++)
        shape[axis] = tf_sample_has_voxel(sample) ? volume->voxel[axis] / *shortest : 1;
    return TUFA_OK;
}

static bool is_whole(double cubes)
{
    return fabs(cubes - round(cubes)) <= fitting_slack * cubes;
}

/* The least that cuts a voxel into whole cubes, or 1 if those would be many. */
static int default_refinement(const double shape[3], int dims)
{
    for (int refinement = 1; refinement <= most_default_refinement; refinement++) {
        bool fits = true;
        double cubes = 1;
        for (int axis = 0; axis < dims; axis++) {
            fits &= is_whole(refinement * shape[axis]);
            cubes *= round(refinement * shape[axis]);
        }
        if (fits && cubes <= most_default_cubes)
            return refinement;
    }
    return 1;
}

tufa_status tf_cubes_plan(const tf_sample *sample, int refinement, tf_cubes *cubes)
{
    const int dims = sample->volume->dims;
    double shortest = 0, shape[3] = {1, 1, 1}, extents[3] = {1, 1, 1};
    TF_TRY(find_shape(sample, &shortest, shape));
    cubes->refinement = refinement ? refinement : default_refinement(shape, dims);
    cubes->edge = shortest / cubes->refinement;
    for (int axis = 0; axis < dims; axis++) {
        const double along = cubes->refinement * shape[axis];
        extents[axis] = round((is_whole(along) ? round(along) : along) * sample->volume->array.box.hi[axis]);
    }
    const double longest = fmax(extents[0], fmax(extents[1], extents[2]));
    if (extents[0] * extents[1] * extents[2] > most_cubes ||
        longest > (dims == 3 ? TUFA_MAX_EXTENT_3D : TUFA_MAX_COORDINATE))
        return TF_FAIL(sample->context, TUFA_INVALID,
                       "the sample would be %g x %g x %g cubic cells, which is too many: check the voxel's "
                       "edges and the refinement",
                       extents[0], extents[1], extents[2]);
    cubes->box = tufa_box_of_size((int32_t)extents[0], (int32_t)extents[1], (int32_t)extents[2]);
    return TUFA_OK;
}

static tufa_status allocate_mask(tufa_context *context, const tufa_box *box, tufa_dense *mask)
{
    const tufa_dense_format format = {.box = *box, .type = TUFA_U8, .space = tufa_context_space(context)};
    void *memory = nullptr;
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, tufa_dense_bytes(&format), 1, &memory));
    *mask = tufa_dense_make(memory, &format);
    return TUFA_OK;
}

/* Replaces a mask by one that has another number of cells. */
static tufa_status resample(tufa_context *context, const tufa_box *box, tufa_dense *mask)
{
    const tufa_dense voxels = *mask;
    TF_TRY(allocate_mask(context, box, mask));
    resample_args args = {.from = voxels.data, .to = mask->data};
    memcpy(args.voxels, voxels.box.hi, sizeof args.voxels);
    memcpy(args.cubes, box->hi, sizeof args.cubes);
    const tufa_status status = TF_FOR_EACH(context, resample_row, (int64_t)box->hi[1] * box->hi[2], &args);
    tufa_memory_free(context, voxels.data);
    return status;
}

tufa_status tf_cubes_make_grid(const tf_sample *sample, const tf_cubes *cubes, tufa_grid **grid)
{
    tufa_context *context = sample->context;
    const tufa_topology *voxels = &sample->grid->topology;
    tufa_grid_options shape = {.dims = voxels->dims};
    memcpy(shape.periodic, voxels->periodic, sizeof shape.periodic);

    tufa_dense mask;
    TF_TRY(allocate_mask(context, &voxels->box, &mask));
    tufa_status status = tufa_field_export(sample->labels, 0, &mask, 0);
    if (status == TUFA_OK && tufa_box_volume(&cubes->box) != tufa_box_volume(&voxels->box))
        status = resample(context, &cubes->box, &mask);
    if (status == TUFA_OK)
        status = tufa_grid_from_mask(context, &shape, &mask, grid);
    tufa_memory_free(context, mask.data);
    return status;
}
