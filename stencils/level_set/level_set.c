/* A level set's life, and its size. */
#include <math.h>
#include <stdlib.h>

#include "state.h"

constexpr double default_cfl = 0.9;

/* NaN or infinite if any member is, and 0 only if it moves nothing. */
static double strength_of(const tufa_level_set_flow *flow)
{
    double sum = fabs(flow->deformation);
    for (int axis = 0; axis < 3; axis++)
        sum += fabs(flow->translation[axis]) + fabs(flow->rotation[axis]) + 0 * flow->centre[axis];
    return sum;
}

static const char *find_objection(const tufa_field *phi, const tufa_level_set_options *options)
{
    const tufa_field *velocity = options->velocity;
    const double flow = strength_of(&options->flow);
    if (!tufa_type_is_real(tufa_field_type(phi)) || tufa_field_components(phi) != 1)
        return "phi must be a float or double field of 1 component";
    if (velocity && (tufa_field_grid(velocity) != tufa_field_grid(phi) ||
                     tufa_field_components(velocity) != 3 || !tufa_type_is_real(tufa_field_type(velocity))))
        return "the velocity must be a float or double field of 3 components, on phi's grid";
    if (!isfinite(flow + options->normal_speed + options->curvature + options->reversal +
                  options->unsteady_bound))
        return "a level set's parameters must be finite";
    if (options->curvature < 0)
        return "motion by curvature is unstable unless its coefficient is 0 or more";
    if (options->reversal < 0 || options->unsteady_bound < 0 || options->flow.deformation < 0)
        return "neither the reversal time, the velocity's bound nor the deformation's edge may be negative";
    if (!(options->cfl >= 0 && options->cfl <= 1))
        return "the step is unstable unless cfl lies between 0 and 1";
    if (flow > 0 && (velocity || options->set_velocity))
        return "the velocity comes from the built-in flow or from you, not from both";
    if (options->unsteady_bound > 0 && !options->set_velocity)
        return "an unsteady velocity needs set_velocity";
    return nullptr;
}

/* A band is too thin for the GPU's other sweeps, which would take time to find that out after each edit. */
static tufa_status bind(const tufa_level_set *set, const tufa_stencil *stencil, tufa_sweep_options options,
                        tufa_sweep **sweep)
{
    const bool on_gpu = tufa_context_backend(set->context) == TUFA_BACKEND_CUDA;
    options.method = on_gpu ? TUFA_METHOD_INDEX_TILE : TUFA_METHOD_ONE_STEP;
    return tufa_sweep_create(set->grid, stencil, &options, sweep);
}

static tufa_status bind_sweeps(tufa_level_set *set)
{
    const tufa_level_set_options *options = &set->options;
    const bool stirs = strength_of(&options->flow) > 0;
    const bool carries = stirs || options->velocity || options->set_velocity;
    const tufa_stencil *step = &tf_level_move;
    if (options->normal_speed == 0 && !(carries && options->curvature > 0))
        step = carries ? &tf_level_advect : &tf_level_smooth;

    typedef tufa_sweep_options binding;
    tufa_field *velocity = step->spec.coefficients ? set->velocity : nullptr;
    TRY(bind(set, step, (binding){.fields = {set->phi, set->scratch}, .coefficients = {velocity}},
             &set->sweeps[STEPPER]));
    TRY(bind(set, &tf_level_redistance, tufa_sweep_defaults(set->phi), &set->sweeps[REDISTANCER]));
    TRY(bind(set, &tf_level_survey,
             (binding){.fields = {set->scratch}, .coefficients = {set->phi, set->velocity}},
             &set->sweeps[SURVEYOR]));
    return stirs ? bind(set, &tf_level_flow, tufa_sweep_defaults(set->velocity), &set->sweeps[STIRRER])
                 : TUFA_OK;
}

static tufa_status set_up(tufa_level_set *set)
{
    const tufa_level_set_options *options = &set->options;
    const tufa_type type = tufa_field_type(set->phi);
    const tufa_filling nearest = {.from_nearest = true};
    tufa_field_summary summary;
    TRY(tufa_field_summarize(set->phi, 0, &summary));
    if (summary.nonfinite)
        return tufa_context_fail(set->context, TUFA_INVALID, "phi is NaN or infinite in %lld cells",
                                 (long long)summary.nonfinite);
    TRY(tufa_field_set_filling(set->phi, 0, nearest));
    TRY(tufa_field_create(set->grid, type, 1, &set->scratch));
    if (options->velocity)
        set->velocity = tufa_field_retain(options->velocity);
    else
        TRY(tufa_field_create(set->grid, type, 3, &set->velocity));
    for (int axis = 0; options->velocity && !options->set_velocity && axis < 3; axis++)
        TRY(tufa_field_set_filling(set->velocity, axis, nearest));
    TRY(bind_sweeps(set));

    if (!options->fixed_grid)
        return options->is_distance ? tf_level_move_band(set) : tufa_level_set_redistance(set);
    TRY(tf_level_set_velocity(set, 0));
    return tf_level_take_survey(set);
}

tufa_status tufa_level_set_create(tufa_field *phi, const tufa_level_set_options *options,
                                  tufa_level_set **level_set)
{
    *level_set = nullptr;
    tufa_grid *grid = tufa_field_grid(phi);
    tufa_context *context = tufa_grid_context(grid);
    tufa_level_set_options settings = options ? *options : (tufa_level_set_options){};
    const char *objection = find_objection(phi, &settings);
    if (objection)
        return tufa_context_fail(context, TUFA_INVALID, "%s", objection);
    settings.cfl = settings.cfl > 0 ? settings.cfl : default_cfl;

    tufa_level_set *made = malloc(sizeof *made);
    if (!made)
        return tufa_context_fail(context, TUFA_OUT_OF_MEMORY, "a level set needs %zu bytes on the host",
                                 sizeof *made);
    *made = (tufa_level_set){.context = context, .grid = grid, .options = settings, .phi = phi};
    const tufa_status status = set_up(made);
    made->state = (tufa_level_set_state){.vanished = made->state.vanished};
    if (status == TUFA_OK)
        *level_set = made;
    else
        tufa_level_set_destroy(made);
    return status;
}

void tufa_level_set_destroy(tufa_level_set *set)
{
    if (!set)
        return;
    for (int i = 0; i < SWEEP_COUNT; i++)
        tufa_sweep_destroy(set->sweeps[i]);
    tufa_field_destroy(set->scratch);
    tufa_field_destroy(set->velocity);
    free(set);
}

tufa_level_set_state tufa_level_set_query(const tufa_level_set *set)
{
    return set->state;
}

static tufa_status add_up(tufa_level_set *set, tufa_sweep *passes[2], tufa_level_set_size *size)
{
    const tufa_sweep_options options = {.fields = {set->scratch}, .coefficients = {set->phi}};
    level_size_params params = {tufa_grid_topology(set->grid)->box};
    double whole = 1;
    for (int axis = 0; axis < 3; axis++)
        whole *= (double)tufa_box_extent(&params.box, axis);
    if (tufa_grid_is_unbounded(set->grid)) {
        params.box = (tufa_box){.hi = {INT32_MAX}}; /* counting from 0 keeps the sums small */
        whole = INFINITY;
    }
    TRY(bind(set, &tf_level_share, options, &passes[0]));
    TRY(bind(set, &tf_level_size, options, &passes[1]));
    TRY(tufa_sweep_run(passes[0], nullptr, 1));
    TRY(tufa_sweep_run(passes[1], &params, 1));

    /* A corner beyond the band is wholly inside or outside, and only one of those gives a volume above 0. */
    const double volume = tufa_sweep_reduction(passes[1], LEVEL_VOLUME);
    const bool lacks_corner = !(tufa_sweep_reduction(passes[1], LEVEL_HAS_CORNER) > 0);
    *size = set->state.vanished ? (tufa_level_set_size){set->filled ? whole : 0, 0}
                                : (tufa_level_set_size){lacks_corner && volume < 0 ? volume + whole : volume,
                                                        tufa_sweep_reduction(passes[1], LEVEL_AREA)};
    return TUFA_OK;
}

tufa_status tufa_level_set_measure(tufa_level_set *set, tufa_level_set_size *size)
{
    tufa_sweep *passes[2] = {};
    TRY(tf_level_take_survey(set));
    const tufa_status status = add_up(set, passes, size);
    tufa_sweep_destroy(passes[0]);
    tufa_sweep_destroy(passes[1]);
    return status;
}

tufa_status tufa_level_set_compile(tufa_context *context, tufa_type type, int dims, int compute_capability)
{
    const tufa_stencil *const stencils[] = {&tf_level_advect,     &tf_level_smooth, &tf_level_move,
                                            &tf_level_redistance, &tf_level_flow,   &tf_level_survey,
                                            &tf_level_share,      &tf_level_size};
    for (size_t i = 0; i < sizeof stencils / sizeof *stencils; i++)
        TRY(tufa_stencil_compile(context, stencils[i], type, dims, compute_capability));
    return TUFA_OK;
}
