/* A solute's life, its time steps and its accounts.
 *
 * What crosses a boundary is linear in the exposure of the cells beside it: their concentration's integral
 * over time. Steps add to the exposure, and it is settled into the accounts only when they are read or a
 * boundary changes. */
#include "domain.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include <tufa/edit.h>

#include <tufa/algebra.h>

enum {
    STAGES = 2,
};

/* Of the longest step that makes no new extremum. That one would not damp a chequerboard. */
constexpr double step_share = 0.9;

constexpr double most_steps = 1e15;

struct tufa_solute {
    tufa_context *context;
    tufa_grid *grid;
    solute_domain domain;
    double diffusivity, time;

    tufa_field *faces, *coefficients;
    double greatest_weights; /* NaN while the coefficients are out of date */

    tufa_field *concentration, *start, *exposure, *carry;
    tufa_sweep *stages; /* which keeps the concentration, the labels and the grid alive */
    double unsettled_time;
};

static bool is_open(tufa_flow_condition condition)
{
    return condition != TUFA_FLOW_WALL && condition != TUFA_FLOW_SLIP;
}

static void describe_domain(const tufa_flow *flow, solute_domain *domain)
{
    const tufa_flow_options *settings = tufa_flow_settings(flow);
    domain->grid = tufa_flow_grid(flow);
    domain->labels = settings->labels;
    domain->boundary_count = settings->boundary_count;
    for (int b = 0; b < settings->boundary_count; b++) {
        const tufa_flow_boundary *given = &settings->boundaries[b];
        domain->boundaries[b] = (solute_boundary){
            .place = given->place, .label = given->label, .open = is_open(given->condition)};
    }
}

static bool has_domain(const tufa_flow *flow, const solute_domain *domain)
{
    const tufa_flow_options *settings = tufa_flow_settings(flow);
    bool same = tufa_flow_grid(flow) == domain->grid && settings->labels == domain->labels &&
                settings->boundary_count == domain->boundary_count;
    for (int b = 0; same && b < domain->boundary_count; b++) {
        const tufa_flow_boundary *given = &settings->boundaries[b];
        const solute_boundary *own = &domain->boundaries[b];
        same = given->place == own->place && given->label == own->label &&
               is_open(given->condition) == own->open;
    }
    return same;
}

/* Whether the concentration's type holds the value. */
static bool fits(const tufa_solute *solute, double value)
{
    return fabs(value) <= (tufa_field_type(solute->concentration) == TUFA_F32 ? FLT_MAX : DBL_MAX);
}

static tufa_status set_up(tufa_solute *solute, tufa_flow *flow)
{
    tufa_grid *grid = solute->domain.grid;
    const tufa_field *given = solute->concentration;
    if (!given || tufa_field_grid(given) != grid || tufa_field_components(given) != 1 ||
        !tufa_type_is_real(tufa_field_type(given)))
        return tufa_context_fail(
            solute->context, TUFA_INVALID,
            "the concentration must be a float or double field of 1 component, on the flow's grid");
    if (solute->diffusivity < 0 || !fits(solute, 2 * SOLUTE_FACES * solute->diffusivity))
        return tufa_context_fail(solute->context, TUFA_INVALID,
                                 "the diffusivity must be finite and not negative, not %g",
                                 solute->diffusivity);

    const tufa_type type = tufa_field_type(given);
    TRY(tf_solute_find_faces(&solute->domain, flow, type, &solute->faces));
    TRY(tufa_field_create(grid, type, SOLUTE_COEFFICIENTS, &solute->coefficients));
    TRY(tufa_field_create(grid, type, 1, &solute->start));
    TRY(tufa_field_create(grid, type, 1, &solute->exposure));
    TRY(tufa_field_create(grid, type, 1, &solute->carry));
    const tufa_sweep_options options = {
        .fields = {solute->concentration, solute->start, solute->exposure, solute->carry},
        .coefficients = {solute->coefficients}};
    return tf_solute_sweep(&solute->domain, &tf_solute_stage, SOLUTE_READ_OWN, options, &solute->stages);
}

tufa_status tufa_solute_create(tufa_flow *flow, tufa_field *concentration, double diffusivity,
                               tufa_solute **solute)
{
    *solute = nullptr;
    tufa_context *context = tufa_grid_context(tufa_flow_grid(flow));
    tufa_solute *made = calloc(1, sizeof *made);
    if (!made)
        return tufa_context_fail(context, TUFA_OUT_OF_MEMORY, "a solute needs %zu bytes on the host",
                                 sizeof *made);
    made->context = context;
    made->grid = tufa_grid_freeze(tufa_flow_grid(flow));
    made->diffusivity = diffusivity;
    made->greatest_weights = NAN;
    made->concentration = concentration;
    describe_domain(flow, &made->domain);

    const tufa_status status = set_up(made, flow);
    if (status == TUFA_OK)
        *solute = made;
    else
        tufa_solute_destroy(made);
    return status;
}

void tufa_solute_destroy(tufa_solute *solute)
{
    if (!solute)
        return;
    tufa_sweep_destroy(solute->stages);
    tufa_field_destroy(solute->faces);
    tufa_field_destroy(solute->coefficients);
    tufa_field_destroy(solute->start);
    tufa_field_destroy(solute->exposure);
    tufa_field_destroy(solute->carry);
    tufa_grid_thaw(solute->grid);
    free(solute);
}

static tufa_sweep_options tally_options(const tufa_solute *solute)
{
    return (tufa_sweep_options){.fields = {solute->exposure},
                                .coefficients = {solute->faces, solute->concentration}};
}

/* Adds what has left through a boundary since the accounts were last settled. */
static tufa_status add_unsettled(const tufa_solute *solute, tufa_sweep *tally, int b,
                                 tufa_solute_outflow *left)
{
    const solute_boundary *boundary = &solute->domain.boundaries[b];
    if (!boundary->open && boundary->conductance == 0)
        return TUFA_OK;
    TRY(tufa_sweep_run(tally, &(solute_tally_params){b}, 1));
    const double time = solute->unsettled_time, offered = boundary->concentration * time;
    const double rate_in = tufa_sweep_reduction(tally, SOLUTE_RATE_IN);
    const double surplus =
        tufa_sweep_reduction(tally, SOLUTE_EXPOSED_AREA) - tufa_sweep_reduction(tally, SOLUTE_AREA) * offered;
    left->amount +=
        tufa_sweep_reduction(tally, SOLUTE_CARRIED_OUT) - rate_in * offered + boundary->conductance * surplus;
    left->volume += (tufa_sweep_reduction(tally, SOLUTE_RATE_OUT) - rate_in) * time;
    return TUFA_OK;
}

/* Changes the accounts of all boundaries or of none. */
static tufa_status settle(tufa_solute *solute)
{
    if (solute->unsettled_time == 0)
        return TUFA_OK;
    solute_domain settled = solute->domain;
    tufa_sweep *tally;
    tufa_status status =
        tf_solute_sweep(&settled, &tf_solute_tally, SOLUTE_READ_NUMBER, tally_options(solute), &tally);
    for (int b = 0; b < settled.boundary_count && status == TUFA_OK; b++)
        status = add_unsettled(solute, tally, b, &settled.boundaries[b].left);
    tufa_sweep_destroy(tally);
    TRY(status);

    TRY(tufa_field_fill(solute->exposure, 0, 0));
    TRY(tufa_field_fill(solute->carry, 0, 0));
    solute->domain = settled;
    solute->unsettled_time = 0;
    return TUFA_OK;
}

static tufa_status check_boundary(const tufa_solute *solute, int boundary)
{
    if (boundary >= 0 && boundary < solute->domain.boundary_count)
        return TUFA_OK;
    return tufa_context_fail(solute->context, TUFA_INVALID,
                             "there is no boundary %d: the flow's options list %d", boundary,
                             solute->domain.boundary_count);
}

tufa_status tufa_solute_set_boundary(tufa_solute *solute, int boundary, tufa_solute_condition condition,
                                     double concentration)
{
    TRY(check_boundary(solute, boundary));
    solute_boundary *changed = &solute->domain.boundaries[boundary];
    if ((unsigned)condition > TUFA_SOLUTE_HELD || !fits(solute, concentration))
        return tufa_context_fail(solute->context, TUFA_INVALID,
                                 "a boundary's condition must be known, and its concentration finite");
    if (condition == TUFA_SOLUTE_CARRIED && !changed->open && concentration != 0)
        return tufa_context_fail(solute->context, TUFA_INVALID,
                                 "no fluid crosses boundary %d to carry solute in: use TUFA_SOLUTE_HELD",
                                 boundary);
    TRY(settle(solute));
    changed->concentration = concentration;
    /* The boundary lies half a cell away. */
    changed->conductance = condition == TUFA_SOLUTE_HELD ? 2 * solute->diffusivity : 0;
    solute->greatest_weights = NAN;
    return TUFA_OK;
}

tufa_status tufa_solute_follow(tufa_solute *solute, tufa_flow *flow)
{
    if (!has_domain(flow, &solute->domain))
        return tufa_context_fail(
            solute->context, TUFA_INVALID,
            "this flow's grid, labels or boundaries differ from those that the solute was made for");
    tufa_field *faces;
    TRY(settle(solute));
    TRY(tf_solute_find_faces(&solute->domain, flow, tufa_field_type(solute->concentration), &faces));
    tufa_field_destroy(solute->faces);
    solute->faces = faces;
    solute->greatest_weights = NAN;
    return TUFA_OK;
}

static tufa_status prepare(tufa_solute *solute)
{
    const tufa_sweep_options options = {.fields = {solute->coefficients}, .coefficients = {solute->faces}};
    return tf_solute_pass(&solute->domain, &tf_solute_prepare, SOLUTE_READ_SUPPLY, options,
                          &(solute_step_params){.diffusivity = solute->diffusivity},
                          &solute->greatest_weights);
}

/* A run that stops between two stages goes back to the start of that step. */
static tufa_status take_steps(tufa_solute *solute, int64_t steps, double duration)
{
    const solute_step_params params = {solute->diffusivity, duration / steps,
                                       tufa_sweep_step(solute->stages)};
    const tufa_status status = tufa_sweep_run(solute->stages, &params, STAGES * steps);
    const int64_t stages = tufa_sweep_step(solute->stages) - params.first_stage, taken = stages / STAGES;
    const double elapsed = taken == steps ? duration : taken * params.dt;
    solute->time += elapsed;
    solute->unsettled_time += elapsed;
    if (stages % STAGES)
        TRY(tufa_field_copy(solute->start, solute->concentration));
    return status;
}

tufa_status tufa_solute_advance(tufa_solute *solute, double duration)
{
    if (duration < 0 || !fits(solute, duration))
        return tufa_context_fail(solute->context, TUFA_INVALID,
                                 "the duration must be finite and not negative, not %g", duration);
    if (duration == 0)
        return TUFA_OK;
    if (isnan(solute->greatest_weights))
        TRY(prepare(solute));
    const double steps = fmax(ceil(duration * solute->greatest_weights / step_share), 1);
    if (steps > most_steps)
        return tufa_context_fail(solute->context, TUFA_INVALID, "advancing by %g would take %.3g steps",
                                 duration, steps);
    return take_steps(solute, (int64_t)steps, duration);
}

double tufa_solute_time(const tufa_solute *solute)
{
    return solute->time;
}

tufa_status tufa_solute_amount(tufa_solute *solute, double *amount)
{
    return tf_solute_pass(&solute->domain, &tf_solute_tally, SOLUTE_READ_NUMBER, tally_options(solute),
                          &(solute_tally_params){}, amount);
}

tufa_status tufa_solute_measure_outflow(tufa_solute *solute, int boundary, tufa_solute_outflow *outflow)
{
    TRY(check_boundary(solute, boundary));
    TRY(settle(solute));
    *outflow = solute->domain.boundaries[boundary].left;
    return TUFA_OK;
}
