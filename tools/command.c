#include "command.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_message(const char *prefix, const char *format, va_list arguments)
{
    fputs(prefix, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_message("", format, arguments);
    va_end(arguments);
}

void fail(int exit_status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_message("tufa: ", format, arguments);
    va_end(arguments);
    fflush(stdout);
    _Exit(exit_status); /* without exit handlers: a leak checker would report all that the caller holds */
}

void check(const tufa_context *context, tufa_status status)
{
    if (status != TUFA_OK)
        fail(status == TUFA_INVALID || status == TUFA_UNSUPPORTED ? EXIT_BAD_INPUT : EXIT_RUN_FAILED, "%s",
             tufa_context_error(context));
}

/* 0, or the errno that writing would meet. A regular file is written beside its target and renamed. */
static int obstacle_to_writing(const char *path)
{
    struct stat facts;
    const bool exists = stat(path, &facts) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return errno;
    if (exists && !S_ISREG(facts.st_mode))
        return S_ISDIR(facts.st_mode) ? EISDIR : 0;

    char probe[PATH_MAX];
    snprintf(probe, sizeof probe, "%s.XXXXXXXXXXXX", path);
    const int descriptor = mkstemp(probe);
    if (descriptor < 0)
        return errno;
    close(descriptor);
    unlink(probe);
    return 0;
}

void check_writable(const char *path)
{
    const int obstacle = path ? obstacle_to_writing(path) : 0;
    if (obstacle)
        fail(EXIT_RUN_FAILED, "cannot write %s: %s", path, strerror(obstacle));
}

void check_distinct(const char *output, const char *other)
{
    struct stat a, b;
    if (output && other &&
        (strcmp(output, other) == 0 ||
         (stat(output, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino)))
        fail(EXIT_BAD_INPUT, "%s is named twice, and writing it would destroy the other", output);
}

static tufa_context *create_context(tufa_backend backend, double expected_updates)
{
    tufa_context_options options = tufa_context_defaults();
    options.backend = backend;
    options.expected_updates = expected_updates;
    tufa_context *context;
    const tufa_status status = tufa_context_create(&options, &context);
    check(context, status);
    return context;
}

tufa_context *open_host_context(void)
{
    return create_context(TUFA_BACKEND_CPU, 0);
}

tufa_context *open_context(tufa_backend backend, double expected_updates)
{
    tufa_context *context = create_context(backend, expected_updates);
    say("back end: %s (%s)", backend_name(tufa_context_backend(context)), tufa_context_device_name(context));
    return context;
}

const char *backend_name(tufa_backend backend)
{
    return backend == TUFA_BACKEND_CPU ? "cpu" : backend == TUFA_BACKEND_CUDA ? "cuda" : "auto";
}

json_t *number_to_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

void print_json(json_t *object)
{
    if (!object)
        fail(EXIT_RUN_FAILED, "cannot build the JSON output");
    json_dumpf(object, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(object);
}
