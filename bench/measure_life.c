/* A square soup on an unbounded grid. */
#include <math.h>
#include <omp.h>
#include <string.h>

#include "measures.h"

enum {
    CHECKED_GENERATIONS = 24,
    TIMED_GENERATIONS = 256,
    WINDOW = 160, /* about the soup's corner */
};

typedef uint8_t window[WINDOW][WINDOW];

static tufa_status read_window(const tufa_field *cells, window values)
{
    const tufa_box box = {{-WINDOW / 3, -WINDOW / 3}, {WINDOW - WINDOW / 3, WINDOW - WINDOW / 3, 1}};
    const tufa_dense array = tufa_dense_make(values, &(tufa_dense_format){.box = box, .type = TUFA_U8});
    return tufa_field_export(cells, 0, &array, 0);
}

static void step_plainly(window cells)
{
    window next = {};
    for (int y = 1; y < WINDOW - 1; y++)
        for (int x = 1; x < WINDOW - 1; x++) {
            int around = -cells[y][x];
            for (int k = 0; k < 9; k++)
                around += cells[y + k / 3 - 1][x + k % 3 - 1];
            next[y][x] = around == 3 || (around == 2 && cells[y][x]);
        }
    memcpy(cells, next, sizeof next);
}

/* What the window lacks from beyond its rim spoils one more cell in each generation. */
static tufa_status check_corner(tufa_life *life, const tufa_field *cells, bool *verified)
{
    window expected, found;
    BENCH_TRY(read_window(cells, expected));
    BENCH_TRY(tufa_life_run(life, CHECKED_GENERATIONS));
    BENCH_TRY(read_window(cells, found));
    for (int generation = 0; generation < CHECKED_GENERATIONS; generation++)
        step_plainly(expected);
    *verified = true;
    for (int y = 0; y < WINDOW - CHECKED_GENERATIONS; y++)
        *verified = *verified && memcmp(expected[y], found[y], WINDOW - CHECKED_GENERATIONS) == 0;
    return TUFA_OK;
}

/* A soup thins as it runs, so no run could be repeated for a median. */
static tufa_status time_soup(tufa_context *context, tufa_life *life, int64_t generations,
                             bench_result *result)
{
    tufa_life_census before, after;
    BENCH_TRY(tufa_life_take_census(life, &before));
    const double start = omp_get_wtime();
    BENCH_TRY(tufa_life_run(life, generations));
    result->timing = (bench_timing){generations, omp_get_wtime() - start};
    BENCH_TRY(tufa_life_take_census(life, &after));
    result->rate = (after.cell_steps - before.cell_steps) / result->timing.seconds;
    result->baseline_rate = NAN;
    result->bytes = tufa_memory_query(context, tufa_context_space(context)).total.peak;
    result->figures[0] = (bench_figure){"population", "alive", (double)after.population};
    return TUFA_OK;
}

tufa_status bench_measure_life(bench_suite *suite, const bench_scene *scene,
                               const void *data [[maybe_unused]], bench_setting setting, bench_result *result)
{
    if (!bench_setting_is_plain(setting) || setting.type != TUFA_F32)
        return bench_refuse(suite, "Life runs in only one way");
    const tufa_life_soup soup = {(int32_t)scene->active, (int32_t)scene->active, .density = 0.35, .seed = 1};
    tufa_context *context = nullptr;
    tufa_field *cells = nullptr;
    tufa_life *life = nullptr;
    tufa_status status = bench_open_own_context(suite, &context);
    if (status == TUFA_OK)
        status = tufa_life_make_soup(context, nullptr, &soup, &cells);
    if (status == TUFA_OK)
        status = tufa_life_create(cells, nullptr, &life);
    if (status == TUFA_OK)
        status = check_corner(life, cells, &result->verified);
    if (status == TUFA_OK)
        status = time_soup(context, life, suite->steps ? suite->steps : TIMED_GENERATIONS, result);
    tufa_life_destroy(life);
    tufa_field_destroy(cells);
    result->type = "u8";
    return bench_close_own_context(suite, context, status);
}
