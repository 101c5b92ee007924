/* Edits of a grid that has a field and a sweep, measured in single steps of heat on the same grid. */
#include <math.h>
#include <omp.h>
#include <string.h>

#include "baseline.h"
#include "check.h"
#include "measures.h"
#include "timing.h"

enum {
    BLOCKS_APART = 100,
    LISTED_A_BLOCK = 64,
    CHECKED_STEPS = 3,
    ROUNDS = 9,
};

/* A round of these ends with the cells that it began with. */
typedef enum {
    REMOVE,
    STEP_AFTER_REMOVING,
    ADD,
    STEP_AFTER_ADDING,
    STEP,
    DILATE,
    TRIM,
    ACTIONS,
} action;

typedef struct {
    const bench_scene *scene;
    tufa_context *context;
    tufa_grid *grid;
    tufa_field *field, *noise;
    tufa_sweep *sweep;
    tufa_point *cells; /* in the context's memory */
    int64_t count;
} editor;

static tufa_status act(const editor *edit, action what)
{
    const tufa_space space = tufa_context_space(edit->context);
    switch (what) {
    case REMOVE: return tufa_grid_remove_cells(edit->grid, edit->cells, edit->count, space);
    case ADD: return tufa_grid_add_cells(edit->grid, edit->cells, edit->count, space);
    case DILATE: return tufa_grid_dilate(edit->grid, (tufa_reach){TUFA_STAR, 1});
    case TRIM: return tufa_grid_intersect(edit->grid, edit->scene->grid);
    default: return tufa_sweep_run(edit->sweep, &(tufa_heat_params){BENCH_ALPHA}, 1);
    }
}

static bool mask_has(const bench_scene *scene, tufa_point cell)
{
    const tufa_box *box = &scene->mask->array.box;
    const bool *mask = scene->mask->array.data;
    return tufa_box_contains(box, cell.at[0], cell.at[1], cell.at[2]) &&
           mask[cell.at[0] + box->hi[0] * (cell.at[1] + (int64_t)box->hi[1] * cell.at[2])];
}

/* Lists the first active cells of every hundredth block. */
static tufa_status list_cells(editor *edit, tufa_point *origins, tufa_point *cells)
{
    tufa_topology topology = *tufa_grid_topology(edit->grid);
    BENCH_TRY(
        tufa_memory_copy(edit->context, origins, topology.origins, topology.block_count * sizeof *origins));
    topology.origins = origins;
    for (int32_t block = topology.block_count / 2 % BLOCKS_APART; block < topology.block_count;
         block += BLOCKS_APART)
        for (int offset = 0, listed = 0; offset < TUFA_BLOCK_CELLS && listed < LISTED_A_BLOCK; offset++) {
            const tufa_point cell = tufa_block_cell(&topology, block, offset);
            if (mask_has(edit->scene, cell)) {
                cells[edit->count++] = cell;
                listed++;
            }
        }
    const size_t bytes = edit->count * sizeof *cells;
    BENCH_TRY(
        tufa_memory_allocate(edit->context, tufa_context_space(edit->context), bytes, (void **)&edit->cells));
    return tufa_memory_copy(edit->context, edit->cells, cells, bytes);
}

static tufa_status set_up(bench_suite *suite, editor *edit, tufa_type type)
{
    tufa_grid_options options = {.dims = edit->scene->mask->dims, .box = edit->scene->mask->array.box};
    memcpy(options.periodic, edit->scene->periodic, sizeof options.periodic);
    BENCH_TRY(tufa_grid_from_points(edit->context, &options, nullptr, 0, &edit->grid));
    BENCH_TRY(tufa_grid_unite(edit->grid, edit->scene->grid));
    BENCH_TRY(tufa_field_create(edit->grid, type, 1, &edit->field));
    BENCH_TRY(bench_noise_import(suite, edit->field));
    BENCH_TRY(tufa_sweep_create(edit->grid, &tufa_heat, &(tufa_sweep_options){.fields = {edit->field}},
                                &edit->sweep));

    const size_t blocks = tufa_grid_topology(edit->grid)->block_count;
    tufa_point *points;
    BENCH_TRY(tufa_memory_allocate(edit->context, TUFA_HOST_MEMORY,
                                   (2 * blocks + LISTED_A_BLOCK) * sizeof *points, (void **)&points));
    const tufa_status status = list_cells(edit, points, points + blocks);
    tufa_memory_free(edit->context, points);
    return status;
}

static int64_t count_dilated(const bench_scene *scene)
{
    const tufa_topology *topology = tufa_grid_topology(scene->grid);
    const int32_t *size = scene->mask->array.box.hi;
    int64_t count = 0;
#pragma omp parallel for collapse(2) reduction(+ : count)
    for (int32_t z = 0; z < size[2]; z++)
        for (int32_t y = 0; y < size[1]; y++)
            for (int32_t x = 0; x < size[0]; x++) {
                bool near = mask_has(scene, (tufa_point){{x, y, z}});
                for (int face = 0; face < 6 && !near; face++) {
                    tufa_point cell = {{x, y, z}};
                    cell.at[face / 2] =
                        tufa_topology_wrap(topology, face / 2, cell.at[face / 2] + face % 2 * 2 - 1);
                    near = mask_has(scene, cell);
                }
                count += near;
            }
    return count;
}

/* Each edit leaves the right number of cells. After all, those that were listed hold NaN, and the others
 * still hold their noise. */
static tufa_status check_edits(bench_suite *suite, editor *edit, bool *verified)
{
    const int64_t active = edit->scene->active;
    const action edits[] = {REMOVE, ADD, DILATE, TRIM};
    const int64_t counts[] = {active - edit->count, active, count_dilated(edit->scene), active};
    *verified = true;
    BENCH_TRY(tufa_field_set_filling(edit->field, 0, (tufa_filling){.value = NAN}));
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        BENCH_TRY(act(edit, edits[i]));
        *verified = *verified && tufa_grid_active_count(edit->grid) == counts[i];
    }
    tufa_field_summary change;
    BENCH_TRY(tufa_field_create(edit->grid, tufa_field_type(edit->field), 1, &edit->noise));
    BENCH_TRY(bench_noise_import(suite, edit->noise));
    BENCH_TRY(tufa_field_axpy(-1, edit->noise, edit->field));
    BENCH_TRY(tufa_field_summarize(edit->field, 0, &change));
    *verified = *verified && change.nonfinite == edit->count && change.min >= 0 && change.max <= 0;

    BENCH_TRY(tufa_field_copy(edit->noise, edit->field));
    tufa_field_destroy(edit->noise);
    edit->noise = nullptr;
    return tufa_field_set_filling(edit->field, 0, (tufa_filling){});
}

static tufa_status check(bench_suite *suite, editor *edit, bool *verified)
{
    BENCH_TRY(check_edits(suite, edit, verified));
    for (int step = 0; step < CHECKED_STEPS; step++)
        BENCH_TRY(act(edit, STEP));
    return *verified ? bench_check_field(edit->scene, edit->field, BENCH_HEAT, CHECKED_STEPS, verified)
                     : TUFA_OK;
}

static tufa_status time_rounds(const editor *edit, double medians[ACTIONS])
{
    double seconds[ACTIONS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (action what = 0; what < ACTIONS; what++) {
            const double start = omp_get_wtime();
            BENCH_TRY(act(edit, what));
            seconds[what][round] = omp_get_wtime() - start;
        }
    for (action what = 0; what < ACTIONS; what++)
        medians[what] = bench_percentile(seconds[what], ROUNDS, 50);
    return TUFA_OK;
}

static tufa_status check_and_time(bench_suite *suite, editor *edit, tufa_type type, bench_result *result)
{
    double seconds[ACTIONS];
    BENCH_TRY(set_up(suite, edit, type));
    BENCH_TRY(check(suite, edit, &result->verified));
    BENCH_TRY(time_rounds(edit, seconds));

    const double step = seconds[STEP];
    const double replan = (seconds[STEP_AFTER_REMOVING] + seconds[STEP_AFTER_ADDING]) / 2 - step;
    result->timing = (bench_timing){.steps = 1, .seconds = fmax(seconds[ADD], seconds[REMOVE])};
    result->rate = bench_rate(result->timing, edit->scene->active);
    result->baseline_rate = NAN;
    result->bytes =
        bench_bytes_held(edit->context, TUFA_OWNER_FIELD) + bench_bytes_held(edit->context, TUFA_OWNER_SWEEP);
    result->figures[0] = (bench_figure){"add_in_steps", "steps to add", seconds[ADD] / step};
    result->figures[1] = (bench_figure){"remove_in_steps", "to remove", seconds[REMOVE] / step};
    result->figures[2] = (bench_figure){"replan_in_steps", "to replan", replan / step};
    result->figures[3] = (bench_figure){"dilate_in_steps", "to dilate", seconds[DILATE] / step};
    result->figures[4] = (bench_figure){"step_ms", "ms a step", step * 1e3};
    return TUFA_OK;
}

tufa_status bench_measure_edit(bench_suite *suite, const bench_scene *scene,
                               const void *data [[maybe_unused]], bench_setting setting, bench_result *result)
{
    if (!bench_setting_is_plain(setting))
        return bench_refuse(suite, "a grid is edited in only one way");
    editor edit = {scene, .context = suite->context};
    const tufa_status status = check_and_time(suite, &edit, setting.type, result);
    tufa_sweep_destroy(edit.sweep);
    tufa_field_destroy(edit.field);
    tufa_field_destroy(edit.noise);
    tufa_grid_destroy(edit.grid);
    tufa_memory_free(edit.context, edit.cells);
    return status;
}
