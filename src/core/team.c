#include "core/team.h"

enum {
    GPU_TEAMS = 396, /* three on each of 132 multiprocessors: all run at once, with enough loads in flight */
    CPU_TEAMS = 32768,
    CPU_PACKS = 32, /* that are worth a row */
};

static int team_size(const tufa_context *context)
{
    return context->backend->id == TUFA_BACKEND_CUDA ? TF_GPU_TEAM : 1;
}

tufa_status tf_teams_begin(tufa_context *context, int64_t count, tufa_type type, int columns, tf_teams *teams)
{
    const int size = team_size(context);
    const int64_t packs = tf_divide_up(count, tf_pack_lanes(type == TUFA_F64));
    const int64_t rows = size > 1 ? TF_MIN(tf_divide_up(packs, size), GPU_TEAMS)
                                  : TF_MIN(tf_divide_up(packs, CPU_PACKS), CPU_TEAMS);
    *teams = (tf_teams){count, packs, rows * size, columns, nullptr};
    return tf_allocate(context, TUFA_OWNER_SCRATCH, rows * columns, sizeof *teams->rows, &teams->rows);
}

tufa_status tf_teams_end(tufa_context *context, tufa_status status, tf_teams *teams, tufa_reduction reduction,
                         double *results)
{
    const int columns = teams->columns;
    const int64_t rows = teams->elements / team_size(context);
    for (int column = 0; column < columns; column++)
        results[column] = tufa_reduction_identity_(reduction);
    for (int64_t first = 0; first < rows && status == TUFA_OK; first += GPU_TEAMS) {
        double batch[GPU_TEAMS * TF_MOST_TEAM_COLUMNS];
        const int64_t count = TF_MIN(rows - first, GPU_TEAMS) * columns;
        status = context->backend->copy(context, batch, teams->rows + first * columns,
                                        (size_t)count * sizeof *batch);
        for (int column = 0; column < columns && status == TUFA_OK; column++) {
            double value = batch[column];
            for (int64_t other = column + columns; other < count; other += columns)
                value = tufa_reduction_combine_(reduction, value, batch[other]);
            results[column] = tufa_reduction_combine_(reduction, results[column], value);
        }
    }
    tufa_memory_free(context, teams->rows);
    return status;
}
