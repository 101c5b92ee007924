#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "command.h"

#define BAR "########################"
#define CLEAR_LINE "\r\033[K"

enum {
    MAX_WORDS = 128,
};

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static bool is_due(progress_meter *meter)
{
    const double now = seconds_now(), interval = meter->terminal ? 0.2 : 5;
    if (now - meter->shown < interval)
        return false;
    meter->shown = now;
    return true;
}

static void show(progress_meter *meter, double share_done, const char *words, double seconds_left)
{
    const int width = sizeof BAR - 1;
    meter->drawn = meter->terminal;
    if (meter->terminal)
        fprintf(stderr, CLEAR_LINE "[%-*.*s] ", width, (int)(share_done * width), BAR);
    fputs(words, stderr);
    if (seconds_left >= 0)
        fprintf(stderr, ", %.0f s left", seconds_left);
    if (!meter->terminal)
        fputc('\n', stderr);
}

static bool show_steps(int64_t done, int64_t total, void *user)
{
    progress_meter *meter = user;
    done += meter->steps_before;
    total = meter->steps_in_all ? meter->steps_in_all : total;
    if (done <= 0 || done >= total || !is_due(meter))
        return true;
    const double steps_a_second = done / (meter->shown - meter->started);
    char words[MAX_WORDS];
    snprintf(words, sizeof words, "step %" PRId64 " of %" PRId64 ", %.3g G updates/s", done, total,
             meter->cells * steps_a_second * 1e-9);
    show(meter, (double)done / total, words, (total - done) / steps_a_second);
    return true;
}

/* The time left is unknown until there is a share to judge it by. */
static void show_solve(progress_meter *meter, const char *unit, int64_t done, double share_of_solve)
{
    const double seconds = meter->shown - meter->started;
    const double share = meter->batch.share_done + meter->batch.share_a_solve * share_of_solve;
    const double seconds_for_share = meter->batch.seconds + (share_of_solve > 0 ? seconds : 0);
    char words[MAX_WORDS];
    snprintf(words, sizeof words, "%s %" PRId64 ", %.3g a second", unit, done, done / seconds);
    show(meter, share, words, share > 0 ? seconds_for_share / share - meter->batch.seconds - seconds : NAN);
}

static bool show_iterations(int64_t done, int64_t total, void *user)
{
    if (done > 0 && done < total && is_due(user))
        show_solve(user, "iteration", done, 0);
    return true;
}

static bool show_forecast(int64_t done, int64_t total, void *user)
{
    if (done > 0 && done < total && is_due(user))
        show_solve(user, "step", done, (double)done / total);
    return true;
}

static void start(progress_meter *meter, tufa_context *context, tufa_progress_fn callback)
{
    meter->started = meter->shown = seconds_now();
    meter->terminal = isatty(STDERR_FILENO);
    tufa_context_set_progress(context, callback, meter);
}

void progress_start(progress_meter *meter, tufa_context *context, int64_t cells)
{
    *meter = (progress_meter){.cells = cells};
    start(meter, context, show_steps);
}

void progress_continue(progress_meter *meter, int64_t steps_before, int64_t steps_in_all)
{
    meter->steps_before = steps_before;
    meter->steps_in_all = steps_in_all;
    show_steps(0, 0, meter);
}

void progress_start_solve(progress_meter *meter, tufa_context *context, solve_progress kind,
                          batch_position batch)
{
    *meter = (progress_meter){.batch = batch};
    start(meter, context, kind == FORECAST_STEPS ? show_forecast : show_iterations);
}

double progress_stop(progress_meter *meter, tufa_context *context)
{
    tufa_context_set_progress(context, nullptr, nullptr);
    if (meter->drawn)
        fputs(CLEAR_LINE, stderr);
    return seconds_now() - meter->started;
}
