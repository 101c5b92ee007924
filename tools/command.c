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

bool record_failure(failure *failure, int exit_status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->exit_status = exit_status;
    return false;
}

bool try_status(const tufa_context *context, tufa_status status, failure *failure)
{
    if (status == TUFA_OK)
        return true;
    const bool bad_input = status == TUFA_INVALID || status == TUFA_UNSUPPORTED;
    return record_failure(failure, bad_input ? EXIT_BAD_INPUT : EXIT_RUN_FAILED, "%s",
                          tufa_context_error(context));
}

void check_failure(const failure *failure)
{
    if (failure->exit_status)
        fail(failure->exit_status, "%s", failure->message);
}

void check(const tufa_context *context, tufa_status status)
{
    failure failure;
    if (!try_status(context, status, &failure))
        check_failure(&failure);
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

void check_writable(const char *path, const char *extension)
{
    static const char *const formats[] = {".csv", ".h5",   ".jpg", ".json", ".mha",  ".mhd",
                                          ".npy", ".npz",  ".pdf", ".png",  ".raw",  ".svg",
                                          ".tif", ".tiff", ".vti", ".vtk",  ".xlsx", ".zip"};
    if (!path)
        return;
    const char *given = strrchr(path, '.');
    for (size_t i = 0; given && i < sizeof formats / sizeof *formats; i++)
        if (strcasecmp(given, formats[i]) == 0 && strcasecmp(given, extension) != 0)
            fail(EXIT_BAD_INPUT, "%s would hold a %s file: name it so", path, extension);
    const int obstacle = obstacle_to_writing(path);
    if (obstacle)
        fail(EXIT_RUN_FAILED, "cannot write %s: %s", path, strerror(obstacle));
}

/* The same text for every name of one file: its inode, or if it is yet to be written, its folder's. */
static void identify_file(const char *path, char identity[PATH_MAX])
{
    struct stat facts = {};
    const char *name = "";
    if (stat(path, &facts) != 0) {
        char folder[PATH_MAX];
        name = basename(path);
        snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
        if (stat(folder, &facts) != 0)
            name = path;
    }
    snprintf(identity, PATH_MAX, "%ju:%ju/%s", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino, name);
}

/* Whether the file is new to the set. */
static bool add_file(json_t *files, const char *path)
{
    char identity[PATH_MAX];
    identify_file(path, identity);
    const bool known = json_object_get(files, identity) != nullptr;
    json_object_set_new_nocheck(files, identity, json_null());
    return !known;
}

void claim_input(json_t *files, const char *path)
{
    if (path)
        add_file(files, path);
}

void claim_output(json_t *files, const char *path)
{
    if (path && !add_file(files, path))
        fail(EXIT_BAD_INPUT, "%s is named twice, and writing it would destroy the other", path);
}

void check_distinct(const char *output, const char *other)
{
    json_t *files = json_object();
    claim_input(files, other);
    claim_output(files, output);
    json_decref(files);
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
    tufa_context *context = create_context(backend, fmax(expected_updates, 1)); /* 0 would mean many */
    say("back end: %s (%s)", backend_name(tufa_context_backend(context)), tufa_context_device_name(context));
    return context;
}

/* Each population moves through memory as a scalar does, but without the gain of several steps a pass. */
double cost_of_lattice(const tufa_velocity_set *velocities, double cells, double steps)
{
    return 2.0 * velocities->count * cells * steps;
}

const char *backend_name(tufa_backend backend)
{
    return backend == TUFA_BACKEND_CPU ? "cpu" : backend == TUFA_BACKEND_CUDA ? "cuda" : "auto";
}

json_t *number_to_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *plain_number_to_json(double value)
{
    const bool whole = value == trunc(value) && fabs(value) < 0x1p63;
    return whole ? json_integer((json_int_t)value) : number_to_json(value);
}

json_t *text_to_json(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? nullptr : strdup(text);
    if (!ascii)
        return string;
    for (char *letter = ascii; *letter; letter++)
        if ((unsigned char)*letter > SCHAR_MAX)
            *letter = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

void print_json(json_t *object)
{
    if (!object)
        fail(EXIT_RUN_FAILED, "cannot build the JSON output");
    json_dumpf(object, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(object);
}
