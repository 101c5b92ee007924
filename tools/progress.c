#include <inttypes.h>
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
    if (done <= 0 || done >= total || !is_due(meter))
        return true;
    const double steps_a_second = done / (meter->shown - meter->started);
    char words[MAX_WORDS];
    snprintf(words, sizeof words, "step %" PRId64 " of %" PRId64 ", %.3g G updates/s", done, total,
             meter->cells * steps_a_second * 1e-9);
    show(meter, (double)done / total, words, (total - done) / steps_a_second);
    return true;
}

static bool show_iterations(int64_t done, int64_t total, void *user)
{
    progress_meter *meter = user;
    if (done <= 0 || done >= total || !is_due(meter))
        return true;
    const double seconds = meter->shown - meter->started;
    char words[MAX_WORDS];
    snprintf(words, sizeof words, "iteration %" PRId64 ", %.3g a second", done, done / seconds);
    show(meter, meter->share_done, words, meter->seconds_left - seconds);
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

void progress_start_solve(progress_meter *meter, tufa_context *context, double share_done,
                          double seconds_left)
{
    *meter = (progress_meter){.share_done = share_done, .seconds_left = seconds_left};
    start(meter, context, show_iterations);
}

double progress_stop(progress_meter *meter, tufa_context *context)
{
    tufa_context_set_progress(context, NULL, NULL);
    if (meter->drawn)
        fputs(CLEAR_LINE, stderr);
    return seconds_now() - meter->started;
}
