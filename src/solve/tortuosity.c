/* Tortuosity from the energy that steady diffusion dissipates. That equals the flow times the drop, but its
 * error is the square of the field's, so it needs half the iterations, and it can only be too high. */
#include <float.h>
#include <math.h>
#include <string.h>

#include <tufa/components.h>

#include "solve/tortuosity_elements.h"

/* The energy's error is the square of the field's. */
static const double field_tolerance = 1e-10;
/* About what a solve takes for each cell. Asking for it at once is quicker than piece by piece, and wastes
 * less. */
static const double bytes_a_cell = 67;

typedef struct {
    tufa_context *context;
    const tufa_volume *volume;
    tufa_tortuosity_options options;
    tf_goal goal;
    /* The ends are held at the length and 0, so that an open box has whole numbers throughout and gives
     * exactly 1. */
    double length;

    tufa_grid *grid;
    tufa_field *labels;
    int64_t all[256], connected[256]; /* cells by label */
    tufa_diffusion *diffusion;
} sample;

tufa_tortuosity_options tufa_tortuosity_defaults(void)
{
    return (tufa_tortuosity_options){.axis = 0};
}

const char *tufa_outcome_name(tufa_outcome outcome)
{
    static const char *const names[] = {"converged", "blocked", "not_converged", "diverged"};
    return (unsigned)outcome <= TUFA_OUTCOME_DIVERGED ? names[outcome] : "unknown";
}

static tufa_status check_phases(tufa_context *context, const tufa_tortuosity_options *options)
{
    if (!options->phases || options->phase_count < 1 || options->phase_count > TUFA_MAX_PHASES)
        return TF_FAIL(context, TUFA_INVALID, "name the phases that conduct: from 1 to %d of them",
                       TUFA_MAX_PHASES);
    for (const tufa_phase *phase = options->phases; phase < options->phases + options->phase_count; phase++)
        if (!(phase->values.lo <= phase->values.hi && phase->diffusivity >= 0 &&
              isfinite(phase->diffusivity)))
            return TF_FAIL(
                context, TUFA_INVALID,
                "a phase needs a range from low to high, and a finite diffusivity that is not negative");
    return TUFA_OK;
}

static tufa_status check_input(sample *s)
{
    static const tufa_phase true_cells = {{1, 1}, 1};
    tufa_tortuosity_options *options = &s->options;
    if (!s->volume)
        return TF_FAIL(s->context, TUFA_INVALID, "the volume is NULL");
    if (options->axis < 0 || options->axis >= s->volume->dims ||
        (unsigned)options->convention > TUFA_CONVENTION_CENTRE)
        return TF_FAIL(s->context, TUFA_INVALID,
                       "the axis must be one of the volume's %d, and the convention known", s->volume->dims);
    if (!options->phase_count && s->volume->boolean) {
        options->phases = &true_cells;
        options->phase_count = 1;
    }
    TF_TRY(check_phases(s->context, options));
    s->length = s->volume->array.box.hi[options->axis] - (options->convention == TUFA_CONVENTION_CENTRE);
    if (options->convention == TUFA_CONVENTION_CENTRE && s->length < 2)
        return TF_FAIL(s->context, TUFA_INVALID,
                       "the centre convention needs 3 layers or more along the axis");
    TF_TRY(tf_goal_init(s->context, options->tolerance, 1e-4, options->max_iterations, &s->goal));
    s->goal.of_energy = true;
    return TUFA_OK;
}

/* Makes the grid and the labels field from a host array with room for the labels. */
static tufa_status load_labels(sample *s, const tufa_dense *labels)
{
    const tufa_tortuosity_options *options = &s->options;
    const bool is_held = options->convention == TUFA_CONVENTION_CENTRE,
               has_bytes = s->volume->array.type == TUFA_U8;
    uint8_t by_byte[256];
    for (int value = 0; value < 256; value++)
        by_byte[value] = label_of(options->phases, options->phase_count, value);
    const classify_args args = {s->volume->array,
                                options->phases,
                                options->phase_count,
                                has_bytes ? by_byte : NULL,
                                is_held ? options->axis : -1,
                                labels->data};
    TF_TRY(TF_FOR_EACH_IN(s->context, TUFA_HOST_MEMORY, classify_row,
                          (int64_t)labels->box.hi[1] * labels->box.hi[2], &args));

    tufa_grid_options shape = {.dims = s->volume->dims};
    for (int axis = 0; axis < shape.dims; axis++)
        shape.periodic[axis] = options->periodic[axis] && axis != options->axis;
    TF_TRY(tufa_grid_from_mask(s->context, &shape, labels, &s->grid));
    TF_TRY(tufa_field_create(s->grid, TUFA_U8, 1, &s->labels));
    return options->phase_count == 1 && !is_held ? tufa_field_fill(s->labels, 0, 1)
                                                 : tufa_field_import(s->labels, 0, labels);
}

static tufa_status load(sample *s)
{
    const tufa_dense_format format = {.box = s->volume->array.box, .type = TUFA_U8};
    void *labels = NULL;
    TF_TRY(tf_allocate_in(s->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, tufa_dense_bytes(&format), 1,
                          &labels));
    const tufa_dense array = tufa_dense_make(labels, &format);
    const tufa_status status = load_labels(s, &array);
    tufa_memory_free(s->context, labels);
    return status;
}

static tufa_status tally(const sample *s, int64_t counts[256])
{
    tufa_context *context = s->context;
    const size_t bytes = 256 * sizeof *counts;
    tally_args args = {s->grid->topology, s->labels->data, NULL};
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
static tufa_status prune(sample *s)
{
    tufa_components *components = NULL;
    tf_pool_reserve(s->context, (size_t)(bytes_a_cell * (double)s->grid->active_count));
    TF_TRY(tally(s, s->all));
    TF_TRY(tufa_components_find(s->grid, &components));
    const tufa_status status = tufa_components_keep_spanning(components, s->options.axis, s->labels);
    tufa_components_destroy(components);
    TF_TRY(status);
    return tally(s, s->connected);
}

static double diffusivity_of(const sample *s, int label)
{
    const int phase = label % PHASE_LABELS - 1;
    return phase >= 0 && phase < s->options.phase_count ? s->options.phases[phase].diffusivity : 0;
}

/* The share of the box that conducts, or its mean diffusivity. */
static double average(const sample *s, const int64_t counts[256], bool weighted)
{
    double sum = 0;
    for (int label = 1; label < 256; label++)
        sum += (double)counts[label] * (weighted ? diffusivity_of(s, label) : 1);
    return sum / (double)tufa_box_volume(&s->volume->array.box);
}

static tufa_status create_solver(sample *s)
{
    const int axis = s->options.axis;
    double k_by_label[256];
    tufa_boundary ends[2 * PHASE_LABELS] = {
        {.place = TUFA_AT_X_LOW + 2 * axis, .condition = TUFA_FIXED_WALL, .value = s->length},
        {.place = TUFA_AT_X_HIGH + 2 * axis, .condition = TUFA_FIXED_WALL}};
    tufa_diffusion_options options = {.k_by_label = k_by_label, .boundaries = ends, .labels = s->labels};
    options.boundary_count = s->options.convention == TUFA_CONVENTION_FACE ? 2 : 0;
    for (int label = 0; label < 256; label++) {
        k_by_label[label] = s->connected[label] ? diffusivity_of(s, label) : 0;
        if (label >= INLET && s->connected[label])
            ends[options.boundary_count++] =
                (tufa_boundary){TUFA_AT_REGION, TUFA_FIXED_VALUE, label < OUTLET ? s->length : 0, 0, label};
    }
    bool has_voxel = true;
    for (int other = 0; other < s->volume->dims; other++)
        has_voxel &= s->volume->voxel[other] != 0;
    if (has_voxel)
        memcpy(options.spacing, s->volume->voxel, sizeof options.spacing);
    return tufa_diffusion_create(s->grid, &options, &s->diffusion);
}

static tufa_status keep_fields(const sample *s, tufa_tortuosity_result *result)
{
    TF_TRY(tufa_field_create(s->grid, TUFA_F32, 1, &result->concentration));
    TF_TRY(tufa_field_fill(result->concentration, 0, NAN));
    TF_TRY(tf_diffusion_export(s->diffusion, 0, 1 / s->length, result->concentration));
    TF_TRY(tufa_field_create(s->grid, TUFA_F32, s->volume->dims, &result->flux));
    return tf_diffusion_write_flux(s->diffusion, 1 / s->length, s->options.axis, result->flux);
}

/* Conductances that vary are held in float. */
static double rounding_of(const sample *s)
{
    return s->diffusion->medium.k_varies ? FLT_EPSILON : 64 * DBL_EPSILON;
}

static void conclude(const sample *s, const tf_progress *progress, tufa_tortuosity_result *result)
{
    const tf_medium *medium = &s->diffusion->medium;
    const int axis = s->options.axis;
    const double area = (double)tufa_box_volume(&s->volume->array.box) / s->volume->array.box.hi[axis];
    const double spacing = medium->spacing[axis];
    const double phases =
        average(s, s->options.convention == TUFA_CONVENTION_FACE ? s->all : s->connected, true);
    result->relative_diffusivity =
        progress->energy * (spacing * spacing / medium->scale) / (area * s->length);
    result->formation_factor = 1 / result->relative_diffusivity;
    result->tortuosity = phases / result->relative_diffusivity;
    result->error_estimate = progress->error + rounding_of(s);
}

static tufa_status solve(sample *s, tufa_tortuosity_result *result)
{
    TF_TRY(create_solver(s));
    const bool on_faces = s->options.convention == TUFA_CONVENTION_FACE;
    const guess_args guess = {s->diffusion->medium, s->options.axis, s->length - (on_faces ? 0.5 : 0),
                              s->diffusion->x};
    TF_TRY(TF_FOR_EACH(s->context, guess_word, (int64_t)s->grid->topology.block_count * TUFA_BLOCK_WORDS,
                       &guess));
    TF_TRY(tf_multigrid_shift(&s->diffusion->multigrid, 0));
    if (!s->options.keep_fields) {
        /* Nothing goes back to the grid, so the iteration may have this memory. */
        tufa_memory_free(s->context, s->diffusion->medium.nodes);
        s->diffusion->medium.nodes = NULL;
    }

    const double tolerance = TF_MAX(s->goal.tolerance - rounding_of(s), s->goal.tolerance / 16);
    s->goal.tolerance = s->options.keep_fields ? TF_MIN(tolerance, field_tolerance) : tolerance;
    tf_progress progress;
    tufa_status status = tf_diffusion_iterate(s->diffusion, NULL, &s->goal, &progress);
    if (status == TUFA_NOT_CONVERGED && progress.error <= tolerance)
        status = TUFA_OK;
    result->iterations = progress.iterations;
    result->outcome = status == TUFA_OK         ? TUFA_OUTCOME_CONVERGED
                      : status == TUFA_DIVERGED ? TUFA_OUTCOME_DIVERGED
                                                : TUFA_OUTCOME_NOT_CONVERGED;
    if (status != TUFA_OK && status != TUFA_NOT_CONVERGED)
        return status;
    conclude(s, &progress, result);
    if (s->options.keep_fields)
        TF_TRY(keep_fields(s, result));
    return status;
}

static tufa_status measure(sample *s, tufa_tortuosity_result *result)
{
    TF_TRY(check_input(s));
    TF_TRY(load(s));
    TF_TRY(prune(s));
    result->porosity = average(s, s->all, false);
    result->connected_porosity = average(s, s->connected, false);
    if (result->connected_porosity > 0)
        return solve(s, result);
    result->outcome = TUFA_OUTCOME_BLOCKED;
    result->tortuosity = result->formation_factor = INFINITY;
    result->relative_diffusivity = result->error_estimate = 0;
    return TUFA_OK;
}

tufa_status tufa_tortuosity_solve(tufa_context *context, const tufa_volume *volume,
                                  const tufa_tortuosity_options *options, tufa_tortuosity_result *result)
{
    sample s = {
        .context = context, .volume = volume, .options = options ? *options : tufa_tortuosity_defaults()};
    *result =
        (tufa_tortuosity_result){TUFA_OUTCOME_NOT_CONVERGED, NAN, NAN, NAN, NAN, NAN, NAN, 0, NULL, NULL};
    const tufa_status status = measure(&s, result);
    if (status != TUFA_OK && status != TUFA_NOT_CONVERGED) {
        tufa_field_destroy(result->concentration);
        tufa_field_destroy(result->flux);
        result->concentration = result->flux = NULL;
    }
    tufa_diffusion_destroy(s.diffusion);
    tufa_field_destroy(s.labels);
    tufa_grid_destroy(s.grid);
    return status;
}
