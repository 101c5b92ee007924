/* From a volume and options to a grid of the pores that span, and from its flow to the result's units. */
#include <math.h>
#include <string.h>

#include <tufa/diffusion.h>

#include "permeability/cubes.h"
#include "permeability/ledges.h"
#include "permeability/settle.h"

constexpr double m2_a_millidarcy = 9.869233e-16;
/* Far beyond what any sample's pores call for. */
constexpr double longest_relaxation = 1e4;
/* The least that a pore cell takes besides its populations: fields, and the Darcy model's hierarchy. */
constexpr double bytes_a_cell = 96;

typedef struct {
    tufa_context *context;
    tufa_permeability_options options;
    tufa_phase pores[TUFA_MAX_PHASES];
    tf_sample sample;
    tf_cubes cubes;
    tufa_grid *grid;
} problem;

tufa_permeability_options tufa_permeability_defaults(void)
{
    return (tufa_permeability_options){.axis = 0};
}

static tufa_status complete_options(tufa_context *context, tufa_permeability_options *options)
{
    if (!(options->tolerance >= 0 && options->tolerance < 1))
        return TF_FAIL(context, TUFA_INVALID, "the tolerance must lie between 0 and 1");
    if (options->max_steps < 0 || options->refinement < 0)
        return TF_FAIL(context, TUFA_INVALID, "the steps and the refinement must not be negative");
    if (!tufa_type_is_floating(options->type))
        return TF_FAIL(context, TUFA_INVALID, "the populations' type must be f16, f32 or f64");
    if (options->relaxation_time != 0 &&
        !(options->relaxation_time > 0.5 && options->relaxation_time <= longest_relaxation))
        return TF_FAIL(context, TUFA_INVALID, "the relaxation time must be above 1/2, and at most %g",
                       longest_relaxation);
    if (options->magic != 0 && !(options->magic >= 0.01 && options->magic <= 1))
        return TF_FAIL(context, TUFA_INVALID, "the magic number must lie between 0.01 and 1");
    options->tolerance = options->tolerance > 0 ? options->tolerance : 0.005;
    options->max_steps = options->max_steps ? options->max_steps : 1000000;
    return TUFA_OK;
}

static tufa_status check_input(problem *p, const tufa_volume *volume)
{
    const tufa_permeability_options *options = &p->options;
    for (int i = 0; options->pores && i < TF_MIN(options->pore_count, TUFA_MAX_PHASES); i++)
        p->pores[i] = (tufa_phase){options->pores[i], 1};
    p->sample = (tf_sample){p->context,          volume,        options->pores ? p->pores : nullptr,
                            options->pore_count, options->axis, .periodic = options->periodic};
    TF_TRY(tf_sample_check(&p->sample));
    if (volume->dims < 2)
        return TF_FAIL(p->context, TUFA_INVALID, "permeability needs a 2D or 3D volume");
    TF_TRY(complete_options(p->context, &p->options));
    return tf_cubes_plan(&p->sample, options->refinement, &p->cubes);
}

/* Fails at once where the flow could not be set up. */
static tufa_status check_size(const problem *p, double connected_porosity)
{
    const double cells = connected_porosity * (double)tufa_box_volume(&p->cubes.box);
    if (cells > TUFA_MAX_UNKNOWNS)
        return TF_FAIL(
            p->context, TUFA_INVALID,
            "the pores would fill %.0f cells, and the limit is %d: crop the volume, or refine it less", cells,
            TUFA_MAX_UNKNOWNS);
    const int directions = p->sample.volume->dims == 3 ? 19 : 9;
    const double bytes = cells * (bytes_a_cell + directions * tufa_type_size(p->options.type));
    const size_t available = tufa_memory_query(p->context, tufa_context_space(p->context)).available;
    if (bytes > (double)available)
        return TF_FAIL(p->context, TUFA_OUT_OF_MEMORY,
                       "out of memory: flow in %.0f pore cells needs more than %.0f bytes, and %zu are free",
                       cells, bytes, available);
    return TUFA_OK;
}

static tufa_status measure(problem *p, const tufa_volume *volume, tufa_permeability_result *result)
{
    TF_TRY(check_input(p, volume));
    TF_TRY(tf_sample_load(&p->sample, 0));
    result->porosity = tf_sample_average(&p->sample, p->sample.all, false);
    result->connected_porosity = tf_sample_average(&p->sample, p->sample.connected, false);
    result->cell_size = p->cubes.edge;
    result->refinement = p->cubes.refinement;
    memcpy(result->cells, p->cubes.box.hi, sizeof result->cells);
    if (result->connected_porosity == 0) {
        result->outcome = TUFA_OUTCOME_BLOCKED;
        result->voxel2 = result->error_estimate = 0;
        return TUFA_OK;
    }
    TF_TRY(check_size(p, result->connected_porosity));
    if (p->options.magic == 0)
        TF_TRY(tf_ledges_choose_magic(&p->sample, &p->cubes, &p->options.magic));
    result->magic = p->options.magic;
    TF_TRY(tf_cubes_make_grid(&p->sample, &p->cubes, &p->grid));
    tf_sample_unload(&p->sample);
    tf_pool_reserve(p->context, (size_t)(bytes_a_cell * (double)p->grid->active_count));
    const tufa_status status = tf_settle_flow(p->grid, &p->options, result);
    result->outcome = tf_outcome_of(status);
    return status;
}

/* The flow leaves the permeability in the squares of its own cells. */
static void convert(const tf_cubes *cubes, tufa_permeability_result *result)
{
    result->m2 = cubes->edge > 0 ? result->voxel2 * cubes->edge * cubes->edge : NAN;
    result->millidarcy = result->m2 / m2_a_millidarcy;
    result->voxel2 /= (double)cubes->refinement * cubes->refinement;
}

tufa_status tufa_permeability_solve(tufa_context *context, const tufa_volume *volume,
                                    const tufa_permeability_options *options,
                                    tufa_permeability_result *result)
{
    problem p = {.context = context, .options = options ? *options : tufa_permeability_defaults()};
    *result = (tufa_permeability_result){
        TUFA_OUTCOME_NOT_CONVERGED, NAN, NAN, NAN, NAN, NAN, NAN, .relaxation_time = NAN, .magic = NAN,
        .type = p.options.type};
    const tufa_status status = measure(&p, volume, result);
    if (status != TUFA_OK && status != TUFA_NOT_CONVERGED)
        result->voxel2 = result->error_estimate = NAN;
    convert(&p.cubes, result);
    tf_sample_unload(&p.sample);
    tufa_grid_destroy(p.grid);
    return status;
}
