#include "timing.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum {
    FEW_RUNS = 3,
    MAX_RUNS = 5,
    MAX_GROWTH = 100, /* a very short run says too little about a long one */
};

typedef struct {
    int runs;
    double seconds; /* that a run should last */
} schedule;

/* A GPU has no other work to disturb it, so its times vary less. */
static const schedule cpu_schedule = {MAX_RUNS, 0.1}, gpu_schedule = {FEW_RUNS, 0.06};

/* A warm-up that lasts this long has lost nothing worth knowing to being cold, and is itself the result. */
constexpr double long_seconds = 30;

static tufa_status time_once(const bench_work *work, int64_t steps, double *seconds)
{
    const double start = omp_get_wtime();
    const tufa_status status = work->run(work->state, steps);
    *seconds = omp_get_wtime() - start;
    return status;
}

/* Lengthens the run until it lasts about as long as wanted. */
static tufa_status time_first_run(const bench_work *work, double wanted, bench_timing *run)
{
    run->steps = work->steps ? work->steps : work->granule;
    for (;;) {
        BENCH_TRY(time_once(work, run->steps, &run->seconds));
        if (work->steps || run->seconds >= 0.75 * wanted)
            return TUFA_OK;
        const double steps = run->steps * fmin(wanted / run->seconds, MAX_GROWTH);
        run->steps = (int64_t)ceil(steps / work->granule) * work->granule;
    }
}

static int compare_values(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_percentile(double *values, int count, int percent)
{
    qsort(values, count, sizeof *values, compare_values);
    return values[count * percent / 100];
}

tufa_status bench_time(const bench_suite *suite, bench_work work, bench_timing *median)
{
    const bool on_gpu = tufa_context_backend(suite->context) == TUFA_BACKEND_CUDA;
    const schedule plan = on_gpu ? gpu_schedule : cpu_schedule;
    median->steps = work.steps ? work.steps : work.granule;
    BENCH_TRY(time_once(&work, median->steps, &median->seconds));
    if (work.slow && median->seconds > long_seconds)
        return TUFA_OK;
    BENCH_TRY(time_first_run(&work, plan.seconds, median));

    const int runs = work.slow ? FEW_RUNS : plan.runs;
    double seconds[MAX_RUNS] = {median->seconds};
    for (int run = 1; run < runs; run++)
        BENCH_TRY(time_once(&work, median->steps, &seconds[run]));
    median->seconds = bench_percentile(seconds, runs, 50);
    return TUFA_OK;
}

double bench_rate(bench_timing timing, double each_step)
{
    return each_step * timing.steps / timing.seconds;
}
