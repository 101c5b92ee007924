#include <math.h>
#include <string.h>

#include "baseline.h"
#include "check.h"
#include "measures.h"
#include "timing.h"

typedef struct {
    tufa_context *context;
    tufa_grid_options options;
    tufa_dense mask; /* in the context's memory */
    tufa_grid *grid;
    tufa_field *field;
} builder;

static tufa_status build_and_drop(void *state, int64_t times)
{
    const builder *build = state;
    for (int64_t done = 0; done < times; done++) {
        tufa_grid *grid;
        BENCH_TRY(tufa_grid_from_mask(build->context, &build->options, &build->mask, &grid));
        tufa_grid_destroy(grid);
    }
    return TUFA_OK;
}

static tufa_status copy_mask(builder *build, const tufa_dense *mask)
{
    const int64_t bytes = tufa_box_volume(&mask->box);
    build->mask = *mask;
    build->mask.data = nullptr;
    build->mask.space = tufa_context_space(build->context);
    BENCH_TRY(tufa_memory_allocate(build->context, build->mask.space, bytes, &build->mask.data));
    return tufa_memory_copy(build->context, build->mask.data, mask->data, bytes);
}

/* Builds a grid and a field to keep, and reports what they add to the pool. */
static tufa_status build_and_weigh(builder *build, tufa_type type, bench_result *result)
{
    tufa_context *context = build->context;
    const size_t other_grids = bench_bytes_held(context, TUFA_OWNER_GRID);
    const size_t other_fields = bench_bytes_held(context, TUFA_OWNER_FIELD);
    BENCH_TRY(tufa_grid_from_mask(context, &build->options, &build->mask, &build->grid));
    BENCH_TRY(tufa_field_create(build->grid, type, 1, &build->field));

    result->bytes = bench_bytes_held(context, TUFA_OWNER_GRID) - other_grids;
    const double field_bytes = bench_bytes_held(context, TUFA_OWNER_FIELD) - other_fields;
    const double blocks = tufa_grid_topology(build->grid)->block_count;
    const double active_bytes = tufa_grid_active_count(build->grid) * tufa_type_size(type);
    result->figures[0] = (bench_figure){"topology_bytes_per_block", "B a block", result->bytes / blocks};
    result->figures[1] = (bench_figure){"field_overhead", "x active bytes", field_bytes / active_bytes};
    return TUFA_OK;
}

static tufa_status check_and_time(bench_suite *suite, const bench_scene *scene, builder *build,
                                  tufa_type type, bench_result *result)
{
    BENCH_TRY(copy_mask(build, &scene->mask->array));
    BENCH_TRY(build_and_weigh(build, type, result));

    /* Noise comes back out of the field, after no steps, only if the grid has the mask's cells. */
    BENCH_TRY(bench_noise_import(suite, build->field));
    BENCH_TRY(bench_check_field(scene, build->field, BENCH_HEAT, 0, &result->verified));
    result->verified = result->verified && tufa_grid_active_count(build->grid) == scene->active;

    bench_timing builds;
    BENCH_TRY(bench_time(suite, (bench_work){.run = build_and_drop, .state = build, .granule = 1}, &builds));
    result->timing = (bench_timing){.steps = 1, .seconds = builds.seconds / builds.steps};
    result->rate = bench_rate(result->timing, scene->active);
    result->baseline_rate = NAN;
    return TUFA_OK;
}

tufa_status bench_measure_grid(bench_suite *suite, const bench_scene *scene,
                               const void *data [[maybe_unused]], bench_setting setting, bench_result *result)
{
    if (!bench_setting_is_plain(setting))
        return bench_refuse(suite, "a grid is built in only one way");
    builder build = {.context = suite->context, .options.dims = scene->mask->dims};
    memcpy(build.options.periodic, scene->periodic, sizeof scene->periodic);
    const tufa_status status = check_and_time(suite, scene, &build, setting.type, result);
    tufa_field_destroy(build.field);
    tufa_grid_destroy(build.grid);
    tufa_memory_free(build.context, build.mask.data);
    return status;
}
