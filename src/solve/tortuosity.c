/* Tortuosity from the energy that steady diffusion dissipates. That equals the flow times the drop, but its
 * error is the square of the field's, so it needs half the iterations, and it can only be too high. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "solve/sample.h"
#include "solve/tortuosity_elements.h"

/* The energy's error is the square of the field's. */
constexpr double field_tolerance = 1e-10;
/* About what a solve takes for each cell. */
constexpr double bytes_a_cell = 67;

typedef struct {
    tufa_context *context;
    tufa_tortuosity_options options;
    tf_sample sample;
    tf_goal goal;
    /* The ends are held at the length and 0, so that an open box has whole numbers throughout and gives
     * exactly 1. */
    double length;
    tufa_diffusion *diffusion;
} problem;

tufa_tortuosity_options tufa_tortuosity_defaults(void)
{
    return (tufa_tortuosity_options){.axis = 0};
}

static tufa_status check_input(problem *p)
{
    const tufa_tortuosity_options *options = &p->options;
    TF_TRY(tf_sample_check(&p->sample));
    if ((unsigned)options->convention > TUFA_CONVENTION_CENTRE)
        return TF_FAIL(p->context, TUFA_INVALID, "the convention is not known");
    p->length =
        p->sample.volume->array.box.hi[options->axis] - (options->convention == TUFA_CONVENTION_CENTRE);
    if (options->convention == TUFA_CONVENTION_CENTRE && p->length < 2)
        return TF_FAIL(p->context, TUFA_INVALID,
                       "the centre convention needs 3 layers or more along the axis");
    TF_TRY(tf_goal_init(p->context, options->tolerance, 1e-4, options->max_iterations, &p->goal));
    p->goal.of_energy = true;
    return TUFA_OK;
}

static tufa_status create_solver(problem *p)
{
    const int axis = p->options.axis;
    double k_by_label[256];
    tufa_boundary ends[2 * TF_PHASE_LABELS] = {
        {.place = TUFA_AT_X_LOW + 2 * axis, .condition = TUFA_FIXED_WALL, .value = p->length},
        {.place = TUFA_AT_X_HIGH + 2 * axis, .condition = TUFA_FIXED_WALL}};
    tufa_diffusion_options options = {
        .k_by_label = k_by_label, .boundaries = ends, .labels = p->sample.labels};
    options.boundary_count = p->options.convention == TUFA_CONVENTION_FACE ? 2 : 0;
    for (int label = 0; label < 256; label++) {
        k_by_label[label] = p->sample.connected[label] ? tf_sample_diffusivity(&p->sample, label) : 0;
        if (label >= TF_INLET && p->sample.connected[label])
            ends[options.boundary_count++] = (tufa_boundary){TUFA_AT_REGION, TUFA_FIXED_VALUE,
                                                             label < TF_OUTLET ? p->length : 0, 0, label};
    }
    if (tf_sample_has_voxel(&p->sample))
        memcpy(options.spacing, p->sample.volume->voxel, sizeof options.spacing);
    return tufa_diffusion_create(p->sample.grid, &options, &p->diffusion);
}

static tufa_status keep_fields(const problem *p, tufa_tortuosity_result *result)
{
    TF_TRY(tufa_field_create(p->sample.grid, TUFA_F32, 1, &result->concentration));
    TF_TRY(tufa_field_fill(result->concentration, 0, NAN));
    TF_TRY(tf_diffusion_export(p->diffusion, 0, 1 / p->length, result->concentration));
    TF_TRY(tufa_field_create(p->sample.grid, TUFA_F32, p->sample.volume->dims, &result->flux));
    return tf_diffusion_write_flux(p->diffusion, 1 / p->length, p->options.axis, result->flux);
}

/* Conductances that vary are held in float. */
static double rounding_of(const problem *p)
{
    return p->diffusion->medium.k_varies ? FLT_EPSILON : 64 * DBL_EPSILON;
}

static void conclude(const problem *p, const tf_progress *progress, tufa_tortuosity_result *result)
{
    const tf_medium *medium = &p->diffusion->medium;
    const int axis = p->options.axis;
    const double area =
        (double)tufa_box_volume(&p->sample.volume->array.box) / p->sample.volume->array.box.hi[axis];
    const double spacing = medium->spacing[axis];
    const double phases = tf_sample_average(
        &p->sample, p->options.convention == TUFA_CONVENTION_FACE ? p->sample.all : p->sample.connected,
        true);
    result->relative_diffusivity =
        progress->energy * (spacing * spacing / medium->scale) / (area * p->length);
    result->formation_factor = 1 / result->relative_diffusivity;
    result->tortuosity = phases / result->relative_diffusivity;
    result->error_estimate = progress->error + rounding_of(p);
}

static tufa_status solve(problem *p, tufa_tortuosity_result *result)
{
    TF_TRY(create_solver(p));
    const bool on_faces = p->options.convention == TUFA_CONVENTION_FACE;
    const guess_args guess = {p->diffusion->medium, p->options.axis, p->length - (on_faces ? 0.5 : 0),
                              p->diffusion->x};
    TF_TRY(TF_FOR_EACH(p->context, guess_word,
                       (int64_t)p->sample.grid->topology.block_count * TUFA_BLOCK_WORDS, &guess));
    TF_TRY(tf_multigrid_shift(&p->diffusion->multigrid, 0));
    if (!p->options.keep_fields) {
        /* Nothing goes back to the grid, so the iteration may have this memory. */
        tufa_memory_free(p->context, p->diffusion->medium.nodes);
        p->diffusion->medium.nodes = nullptr;
    }

    const double tolerance = TF_MAX(p->goal.tolerance - rounding_of(p), p->goal.tolerance / 16);
    p->goal.tolerance = p->options.keep_fields ? TF_MIN(tolerance, field_tolerance) : tolerance;
    tf_progress progress;
    tufa_status status = tf_diffusion_iterate(p->diffusion, nullptr, &p->goal, &progress);
    if (status == TUFA_NOT_CONVERGED && progress.error <= tolerance)
        status = TUFA_OK;
    result->iterations = progress.iterations;
    result->outcome = tf_outcome_of(status);
    if (status != TUFA_OK && status != TUFA_NOT_CONVERGED)
        return status;
    conclude(p, &progress, result);
    if (p->options.keep_fields)
        TF_TRY(keep_fields(p, result));
    return status;
}

static tufa_status measure(problem *p, tufa_tortuosity_result *result)
{
    TF_TRY(check_input(p));
    TF_TRY(tf_sample_load(&p->sample, bytes_a_cell));
    result->porosity = tf_sample_average(&p->sample, p->sample.all, false);
    result->connected_porosity = tf_sample_average(&p->sample, p->sample.connected, false);
    if (result->connected_porosity > 0)
        return solve(p, result);
    result->outcome = TUFA_OUTCOME_BLOCKED;
    result->tortuosity = result->formation_factor = INFINITY;
    result->relative_diffusivity = result->error_estimate = 0;
    return TUFA_OK;
}

tufa_status tufa_tortuosity_solve(tufa_context *context, const tufa_volume *volume,
                                  const tufa_tortuosity_options *options, tufa_tortuosity_result *result)
{
    problem p = {.context = context, .options = options ? *options : tufa_tortuosity_defaults()};
    p.sample = (tf_sample){context,
                           volume,
                           p.options.phases,
                           p.options.phase_count,
                           p.options.axis,
                           p.options.periodic,
                           .holds_ends = p.options.convention == TUFA_CONVENTION_CENTRE};
    *result = (tufa_tortuosity_result){
        TUFA_OUTCOME_NOT_CONVERGED, NAN, NAN, NAN, NAN, NAN, NAN, 0, nullptr, nullptr};
    const tufa_status status = measure(&p, result);
    if (status != TUFA_OK && status != TUFA_NOT_CONVERGED) {
        tufa_field_destroy(result->concentration);
        tufa_field_destroy(result->flux);
        result->concentration = result->flux = nullptr;
    }
    tufa_diffusion_destroy(p.diffusion);
    tf_sample_unload(&p.sample);
    return status;
}
