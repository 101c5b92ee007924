/* Nothing spreads faster than a cell a generation, so a grid that reaches n cells past the live ones serves
 * for n generations. */
#include <stdlib.h>

#include <tufa/edit.h>
#include <tufa/life.h>
#include <tufa/sweep.h>

#include "../try.h"
#include "generation.h"

extern const tufa_stencil tf_life_generation;

static const tufa_life_rule conway = {.born = 1 << 3, .survives = 1 << 2 | 1 << 3};

struct tufa_life {
    tufa_field *cells;
    tufa_sweep *sweep; /* which keeps the cells alive */
    life_params params;
    double cell_steps;
};

static tufa_status check_input(tufa_field *cells, const tufa_life_rule *rule)
{
    const tufa_grid *grid = tufa_field_grid(cells);
    tufa_context *context = tufa_grid_context(grid);
    if (tufa_grid_topology(grid)->dims != 2 || tufa_field_type(cells) != TUFA_U8 ||
        tufa_field_components(cells) != 1)
        return tufa_context_fail(context, TUFA_INVALID, "Life needs one u8 a cell, on a 2D grid");
    if ((rule->born | rule->survives) >> LIFE_COUNTS)
        return tufa_context_fail(context, TUFA_INVALID, "a rule counts 8 neighbours at most");
    if (rule->born & 1)
        return tufa_context_fail(context, TUFA_INVALID, "a rule with B0 would fill all of empty space");
    return TUFA_OK;
}

static tufa_status check_values(const tufa_field *cells)
{
    tufa_field_summary summary;
    TRY(tufa_field_summarize(cells, 0, &summary));
    return summary.max <= 1 ? TUFA_OK
                            : tufa_context_fail(tufa_grid_context(tufa_field_grid(cells)), TUFA_INVALID,
                                                "Life's cells hold 0 or 1, not %g", summary.max);
}

tufa_status tufa_life_create(tufa_field *cells, const tufa_life_rule *rule, tufa_life **life)
{
    *life = nullptr;
    tufa_grid *grid = tufa_field_grid(cells);
    rule = rule ? rule : &conway;
    TRY(check_input(cells, rule));
    TRY(check_values(cells));
    TRY(tufa_field_set_filling(cells, 0, (tufa_filling){}));
    tufa_life *made = malloc(sizeof *made);
    if (!made)
        return tufa_context_fail(tufa_grid_context(grid), TUFA_OUT_OF_MEMORY,
                                 "Life needs %zu bytes on the host", sizeof *made);
    *made = (tufa_life){.cells = cells, .params = {rule->born | rule->survives << LIFE_COUNTS}};
    const tufa_sweep_options options = tufa_sweep_defaults(cells);
    const tufa_status status = tufa_sweep_create(grid, &tf_life_generation, &options, &made->sweep);
    if (status == TUFA_OK)
        *life = made;
    else
        free(made);
    return status;
}

void tufa_life_destroy(tufa_life *life)
{
    if (life)
        tufa_sweep_destroy(life->sweep);
    free(life);
}

static tufa_status keep_near_life(tufa_life *life, int radius)
{
    const tufa_selection alive = {.field = life->cells, .lo = 1, .hi = UINT8_MAX};
    return tufa_grid_keep_near(tufa_field_grid(life->cells), &alive, (tufa_reach){TUFA_BOX, radius});
}

tufa_status tufa_life_run(tufa_life *life, int64_t generations)
{
    const tufa_grid *grid = tufa_field_grid(life->cells);
    if (generations < 0)
        return tufa_context_fail(tufa_grid_context(grid), TUFA_INVALID, "cannot take %lld generations",
                                 (long long)generations);
    TRY(check_values(life->cells));
    for (int64_t left = generations; left > 0; left -= TUFA_MAX_EDIT_RADIUS) {
        const int leg = left < TUFA_MAX_EDIT_RADIUS ? (int)left : TUFA_MAX_EDIT_RADIUS;
        TRY(keep_near_life(life, leg));
        TRY(tufa_sweep_run(life->sweep, &life->params, leg));
        life->cell_steps += (double)tufa_grid_active_count(grid) * leg;
    }
    return TUFA_OK;
}

tufa_status tufa_life_take_census(tufa_life *life, tufa_life_census *census)
{
    const tufa_grid *grid = tufa_field_grid(life->cells);
    TRY(keep_near_life(life, 0));
    *census = (tufa_life_census){.generation = tufa_sweep_step(life->sweep),
                                 .population = tufa_grid_active_count(grid),
                                 .cell_steps = life->cell_steps};
    return tufa_grid_bounds(grid, &census->bounds);
}

tufa_status tufa_life_compile(tufa_context *context, int compute_capability)
{
    return tufa_stencil_compile(context, &tf_life_generation, TUFA_U8, 2, compute_capability);
}
