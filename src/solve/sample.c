/* From a volume to a labelled grid of the cells that conduct. */
#include <math.h>

#include <tufa/components.h>

#include "solve/sample_elements.h"

static tufa_status check_phases(const tf_sample *sample)
{
    if (!sample->phases || sample->phase_count < 1 || sample->phase_count > TUFA_MAX_PHASES)
        return TF_FAIL(sample->context, TUFA_INVALID, "name the phases that conduct: from 1 to %d of them",
                       TUFA_MAX_PHASES);
    for (const tufa_phase *phase = sample->phases; phase < sample->phases + sample->phase_count; phase++) {
        if (!(phase->values.lo <= phase->values.hi))
            return TF_FAIL(sample->context, TUFA_INVALID, "a phase needs a range from low to high");
        if (!(phase->diffusivity >= 0 && isfinite(phase->diffusivity)))
            return TF_FAIL(sample->context, TUFA_INVALID,
                           "a phase needs a finite diffusivity that is not negative");
    }
    return TUFA_OK;
}

tufa_status tf_sample_check(tf_sample *sample)
{
    static const tufa_phase true_cells = {{1, 1}, 1};
    if (!sample->volume)
        return TF_FAIL(sample->context, TUFA_INVALID, "the volume is NULL");
    if (sample->axis < 0 || sample->axis >= sample->volume->dims)
        return TF_FAIL(sample->context, TUFA_INVALID, "the axis must be one of the volume's %d",
                       sample->volume->dims);
    if (!sample->phase_count && sample->volume->boolean) {
        sample->phases = &true_cells;
        sample->phase_count = 1;
    }
    return check_phases(sample);
}

/* Makes the grid and the labels field from a host array with room for the labels. */
static tufa_status load_labels(tf_sample *sample, const tufa_dense *labels)
{
    const bool has_bytes = sample->volume->array.type == TUFA_U8;
    uint8_t by_byte[256];
    for (int value = 0; value < 256; value++)
        by_byte[value] = label_of(sample->phases, sample->phase_count, value);
    const classify_args args = {sample->volume->array,
                                sample->phases,
                                sample->phase_count,
                                has_bytes ? by_byte : nullptr,
                                sample->holds_ends ? sample->axis : -1,
                                labels->data};
    TF_TRY(TF_FOR_EACH_IN(sample->context, TUFA_HOST_MEMORY, classify_row,
                          (int64_t)labels->box.hi[1] * labels->box.hi[2], &args));

    tufa_grid_options shape = {.dims = sample->volume->dims};
    for (int axis = 0; axis < shape.dims; axis++)
        shape.periodic[axis] = sample->periodic[axis] && axis != sample->axis;
    TF_TRY(tufa_grid_from_mask(sample->context, &shape, labels, &sample->grid));
    TF_TRY(tufa_field_create(sample->grid, TUFA_U8, 1, &sample->labels));
    return sample->phase_count == 1 && !sample->holds_ends ? tufa_field_fill(sample->labels, 0, 1)
                                                           : tufa_field_import(sample->labels, 0, labels);
}

static tufa_status classify(tf_sample *sample)
{
    const tufa_dense_format format = {.box = sample->volume->array.box, .type = TUFA_U8};
    void *labels = nullptr;
    TF_TRY(tf_allocate_in(sample->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, tufa_dense_bytes(&format), 1,
                          &labels));
    const tufa_dense array = tufa_dense_make(labels, &format);
    const tufa_status status = load_labels(sample, &array);
    tufa_memory_free(sample->context, labels);
    return status;
}

static tufa_status tally(const tf_sample *sample, int64_t counts[256])
{
    tufa_context *context = sample->context;
    const size_t bytes = 256 * sizeof *counts;
    tally_args args = {sample->grid->topology, sample->labels->data, nullptr};
    TF_TRY(tf_allocate(context, TUFA_OWNER_SCRATCH, 1, bytes, &args.counts));
    tufa_status status = context->backend->fill(context, args.counts, 0, bytes);
    if (status == TUFA_OK)
        status = TF_FOR_EACH(context, tally_labels, tf_divide_up(args.topology.block_count, 4), &args);
    if (status == TUFA_OK)
        status = tufa_memory_copy(context, counts, args.counts, bytes);
    tufa_memory_free(context, args.counts);
    return status;
}

/* Gives label 0 to the cells that are on no path between the faces. */
static tufa_status prune(tf_sample *sample)
{
    tufa_components *components = nullptr;
    TF_TRY(tally(sample, sample->all));
    TF_TRY(tufa_components_find(sample->grid, &components));
    const tufa_status status = tufa_components_keep_spanning(components, sample->axis, sample->labels);
    tufa_components_destroy(components);
    TF_TRY(status);
    return tally(sample, sample->connected);
}

tufa_status tf_sample_load(tf_sample *sample, double bytes_a_cell)
{
    TF_TRY(classify(sample));
    tf_pool_reserve(sample->context, (size_t)(bytes_a_cell * (double)sample->grid->active_count));
    return prune(sample);
}

void tf_sample_unload(tf_sample *sample)
{
    tufa_field_destroy(sample->labels);
    tufa_grid_destroy(sample->grid);
    sample->labels = nullptr;
    sample->grid = nullptr;
}

double tf_sample_diffusivity(const tf_sample *sample, int label)
{
    const int phase = label % TF_PHASE_LABELS - 1;
    return phase >= 0 && phase < sample->phase_count ? sample->phases[phase].diffusivity : 0;
}

double tf_sample_average(const tf_sample *sample, const int64_t counts[256], bool weighted)
{
    double sum = 0;
    for (int label = 1; label < 256; label++)
        sum += (double)counts[label] * (weighted ? tf_sample_diffusivity(sample, label) : 1);
    return sum / (double)tufa_box_volume(&sample->volume->array.box);
}

bool tf_sample_has_voxel(const tf_sample *sample)
{
    bool has_voxel = true;
    for (int axis = 0; axis < sample->volume->dims; axis++)
        has_voxel &= sample->volume->voxel[axis] != 0;
    return has_voxel;
}

tufa_outcome tf_outcome_of(tufa_status status)
{
    return status == TUFA_OK         ? TUFA_OUTCOME_CONVERGED
           : status == TUFA_DIVERGED ? TUFA_OUTCOME_DIVERGED
                                     : TUFA_OUTCOME_NOT_CONVERGED;
}

const char *tufa_outcome_name(tufa_outcome outcome)
{
    static const char *const names[] = {"converged", "blocked", "not_converged", "diverged"};
    return (unsigned)outcome <= TUFA_OUTCOME_DIVERGED ? names[outcome] : "unknown";
}
