/* A flow and a solute in physical units: water carries a reagent through a bed of posts, where it decays.
 *   cc reactor.c -o reactor $(pkg-config --cflags --libs tufa) */
#include <tufa/kernel.h>

#if TUFA_ONCE
typedef struct {
    double surviving; /* the share that outlasts an interval */
} reactor_params;
#endif

TUFA_STENCIL(reactor, reactor_params, .radius = 0)
{
    tufa_set(cell, 0, tufa_get(cell, 0) * (tufa_real)params->surviving);
}

#if TUFA_HOST
#include <stdio.h>
#include <tufa/tufa.h>

enum {
    INLET,
    OUTLET
};

/* In SI units. */
static const tufa_units_options water = {
    .cell_size = 10e-6, .viscosity = 1e-6, .density = 1000, .relaxation_time = 1};
static const double pressure_drop = 4, diffusivity = 1e-8, half_life = 1, interval = 0.005;

typedef struct {
    tufa_context *context;
    tufa_units units;
    tufa_grid *grid;
    tufa_flow *flow;
    tufa_field *concentration;
    tufa_solute *solute;
    tufa_sweep *reaction;
} bed;

static bool is_open(int32_t x, int32_t y, int32_t z __attribute__((unused)),
                    void *user __attribute__((unused)))
{
    return hypot(x % 24 - 11.5, y - 11.5) > 7;
}

/* These three return whether they failed. */
static bool settle_flow(bed *bed)
{
    const tufa_grid_options strip = {
        .dims = 2, .box = tufa_box_of_size(96, 24, 1), .periodic = {false, true}};
    const double pressure = tufa_units_to_lattice(&bed->units, TUFA_UNIT_PRESSURE, pressure_drop);
    const tufa_flow_boundary ends[] = {
        [INLET] = {.place = TUFA_AT_X_LOW, .condition = TUFA_FLOW_PRESSURE, .pressure = pressure},
        [OUTLET] = {.place = TUFA_AT_X_HIGH, .condition = TUFA_FLOW_PRESSURE},
    };
    const tufa_flow_options options = {
        .viscosity = bed->units.lattice_viscosity, .boundaries = ends, .boundary_count = 2};
    return tufa_grid_from_predicate(bed->context, &strip, is_open, NULL, &bed->grid) ||
           tufa_flow_create(bed->grid, &options, &bed->flow) || tufa_flow_run(bed->flow, 5000);
}

static bool start_feeding(bed *bed)
{
    const double d = tufa_units_to_lattice(&bed->units, TUFA_UNIT_DIFFUSIVITY, diffusivity);
    return tufa_field_create(bed->grid, TUFA_F32, 1, &bed->concentration) ||
           tufa_solute_create(bed->flow, bed->concentration, d, &bed->solute) ||
           tufa_solute_set_boundary(bed->solute, INLET, TUFA_SOLUTE_CARRIED, 1) ||
           tufa_sweep_create(bed->grid, &reactor, &(tufa_sweep_options){.fields = {bed->concentration}},
                             &bed->reaction);
}

/* Transport and reaction take turns. */
static bool report_effluent(bed *bed)
{
    const double duration = tufa_units_to_lattice(&bed->units, TUFA_UNIT_TIME, interval);
    const reactor_params params = {exp2(-interval / half_life)};
    tufa_solute_outflow before = {0, 0}, after;
    for (int turn = 1; turn <= 100; turn++, before = after) {
        if (tufa_solute_advance(bed->solute, duration) || tufa_sweep_run(bed->reaction, &params, 1) ||
            tufa_solute_measure_outflow(bed->solute, OUTLET, &after))
            return true;
        if (turn % 25 == 0)
            printf("after %.3f s the effluent holds %.2f of the feed\n", turn * interval,
                   (after.amount - before.amount) / (after.volume - before.volume));
    }
    return false;
}

int main(void)
{
    bed bed = {NULL};
    const bool failed = tufa_context_create(NULL, &bed.context) ||
                        tufa_units_choose(bed.context, &water, &bed.units) || settle_flow(&bed) ||
                        start_feeding(&bed) || report_effluent(&bed);
    if (failed)
        fprintf(stderr, "%s\n", tufa_context_error(bed.context));
    tufa_sweep_destroy(bed.reaction);
    tufa_solute_destroy(bed.solute);
    tufa_field_destroy(bed.concentration);
    tufa_flow_destroy(bed.flow);
    tufa_grid_destroy(bed.grid);
    tufa_context_destroy(bed.context);
    return failed;
}
#endif
