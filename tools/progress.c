#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "command.h"

#define BAR "########################"
#define CLEAR_LINE "\r\033[K"

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static bool show_progress(int64_t done, int64_t total, void *user)
{
    progress_meter *meter = user;
    const double now = seconds_now(), interval = meter->terminal ? 0.2 : 5;
    if (done <= 0 || done >= total || now - meter->shown < interval)
        return true;
    meter->shown = now;
    meter->drawn = meter->terminal;

    const int width = sizeof BAR - 1;
    const double steps_a_second = done / (now - meter->started);
    if (meter->terminal)
        fprintf(stderr, CLEAR_LINE "[%-*.*s] ", width, (int)((double)done / total * width), BAR);
    fprintf(stderr, "step %" PRId64 " of %" PRId64 ", %.3g G updates/s, %.0f s left%s", done, total,
            meter->cells * steps_a_second * 1e-9, (total - done) / steps_a_second,
            meter->terminal ? "" : "\n");
    return true;
}

void progress_start(progress_meter *meter, tufa_context *context, int64_t cells)
{
    const double now = seconds_now();
    *meter =
        (progress_meter){.cells = cells, .started = now, .shown = now, .terminal = isatty(STDERR_FILENO)};
    tufa_context_set_progress(context, show_progress, meter);
}

double progress_stop(progress_meter *meter, tufa_context *context)
{
    tufa_context_set_progress(context, NULL, NULL);
    if (meter->drawn)
        fputs(CLEAR_LINE, stderr);
    return seconds_now() - meter->started;
}
